import { describe, expect, test } from 'vitest'
import { contentsFrom } from '../../src/core/fence/documents/contents.ts'
import { pdf, pdfOf } from '../fence/documents.ts'
import { paragraph, relationships, run, shape, sheetRow, slides, table, word, workbook } from './office.ts'

const contents = (name: string, data: string | Buffer) =>
  contentsFrom({ name, size: data.length, bytes: () => Buffer.from(data) })
const lines = async (name: string, data: string | Buffer) => (await contents(name, data)).text?.split(/\n+/)

describe('a Word file', () => {
  test('keeps its breaks and tabs, marks what is struck out, and never shows what is hidden or deleted', async () => {
    const styles = `<w:styles><w:style w:styleId="Quiet"><w:rPr><w:vanish/></w:rPr></w:style>
      <w:style w:styleId="Aside"><w:basedOn w:val="Quiet"/></w:style>
      <w:style w:styleId="Ttulo1"><w:name w:val="heading 1"/></w:style></w:styles>`
    const body = [
      paragraph('<w:pPr><w:pStyle w:val="Ttulo1"/><w:tabs><w:tab/></w:tabs></w:pPr>', run('Desks')),
      paragraph('<w:r><w:t>floor 3</w:t><w:br/><w:t>25 desks</w:t><w:tab/><w:t>free</w:t></w:r>'),
      paragraph(run('Within '), run('60', '<w:strike/>'), run('30 days', '<w:strike w:val="0"/>')),
      paragraph(run('We ask 9000.'), run('7000', '<w:vanish/>'), run('6000', '<w:rStyle w:val="Aside"/>')),
      paragraph('<w:pPr><w:pStyle w:val="Aside"/></w:pPr>', run('5000')),
      paragraph(`<w:del>${run('4000')}</w:del><w:moveFrom>${run('3000')}</w:moveFrom><w:ins>${run('Agreed.')}</w:ins>`),
    ]
    expect(await lines('a.docx', word(body.join(''), { 'word/styles.xml': styles }))).toEqual([
      ...['# Desks', 'floor 3', '25 desks\tfree'],
      ...['Within ~~60~~ 30 days', 'We ask 9000.', 'Agreed.'],
    ])
  })

  test('gives its header, links, notes and footer, but no note of deleted text', async () => {
    const body = `${paragraph(
      `<w:hyperlink r:id="l">${run('The form')}</w:hyperlink><w:r><w:footnoteReference w:id="2"/></w:r>`,
      '<w:del><w:r><w:footnoteReference w:id="3"/></w:r></w:del>',
    )}<w:sectPr><w:headerReference r:id="h"/><w:footerReference r:id="f"/></w:sectPr>`
    const note = (id: number, text: string) => `<w:footnote w:id="${id}">${paragraph(run(text))}</w:footnote>`
    const file = word(body, {
      'word/_rels/document.xml.rels': relationships(
        ['l', 'hyperlink', 'https://example.com/form'],
        ['h', 'header', 'header1.xml'],
        ['f', 'footer', 'footer1.xml'],
      ),
      'word/header1.xml': `<w:hdr>${paragraph(run('DRAFT'))}</w:hdr>`,
      'word/footer1.xml': `<w:ftr>${paragraph(run('Internal'))}</w:ftr>`,
      'word/footnotes.xml': `<w:footnotes>${note(2, 'By Friday.')}${note(3, 'Gone.')}</w:footnotes>`,
    })
    expect(await lines('a.docx', file)).toEqual([
      ...['[Page header]', 'DRAFT', 'The form (https://example.com/form) [footnote 2]'],
      ...['[footnote 2]', 'By Friday.', '[Page footer]', 'Internal'],
    ])
  })

  test('gives a table row by row, with its secrets masked by column and by row', async () => {
    const columns = table(['Accounts', ''], ['System', 'Password', 'Notes'], ['Router', 'pumpkin', 'a|b'])
    const rows =
      table(['Password', 'pumpkin']) + paragraph(run('Or:')) + table(['User', 'ana'], ['Password:', 'pumpkin'])
    expect(await lines('a.docx', word(columns + rows))).toEqual([
      ...['| Accounts |  |', '| System | Password | Notes |', '| Router | [masked] | a\\|b |'],
      ...['| Password | [masked] |', 'Or:', '| User | ana |', '| Password: | [masked] |'],
    ])
  })

  test.each([
    ['one endless text', paragraph(run('a'.repeat(3e6))), 'too_large'],
    ['endless nesting', '<w:tbl>'.repeat(1000), 'damaged'],
  ])('of %s is given up', async (_, body, problem) => {
    expect(await contents('a.docx', word(body))).toEqual({ problem })
  })
})

test('a workbook gives its values as they are shown, less its hidden sheets, columns and rows', async () => {
  const rows = [
    sheetRow('Item', 'Margin', 'Due', 'Rate', 'Password'),
    sheetRow(
      '<c t="s"><v>0</v></c>',
      '41',
      '<c s="1"><v>46023</v></c>',
      '<c s="2"><f>A1</f><v>0.07</v></c>',
      'pumpkin',
    ),
    sheetRow('Dropped').replace('<row>', '<row hidden="1">'),
    sheetRow('<c r="D9"><v>0.30000000000000004</v></c>'),
  ]
  const xml = `<cols><col min="2" max="2" hidden="1"/></cols><sheetData>${rows.join('')}</sheetData>`
  const sheets = ['visible', 'hidden', 'veryHidden'].map((state) => ({ name: state, state, xml }))
  const file = workbook(sheets, {
    'xl/sharedStrings.xml': '<sst><si><r><t>hin</t></r><r><t>ge</t></r><rPh><t>reading</t></rPh></si></sst>',
    'xl/styles.xml': `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="dd/mm/yyyy"/></numFmts>
      <cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="9"/></cellXfs></styleSheet>`,
  })
  expect(await lines('a.XLSX', file)).toEqual([
    ...['# visible', '| Item | Due | Rate | Password |'],
    ...['| hinge | 2026-01-01 | 7% | [masked] |', '|  |  | 0.3 |  |'],
  ])
})

test('slides come in order with their notes, less the hidden ones', async () => {
  const file = slides(
    [
      `<p:sld>${shape('Lowest price', 'hidden="1"')}${shape('Launch')}</p:sld>`,
      `<p:sld show="0">${shape('Layoffs')}</p:sld>`,
      `<p:sld>${table(['City', 'Date'], ['Oslo', 'May'])}</p:sld>`,
    ],
    {
      'ppt/slides/_rels/s0.xml.rels': relationships(['n', 'notesSlide', '../notes/n.xml']),
      'ppt/notes/n.xml': `<p:notes>${shape('Speak slowly')}</p:notes>`,
    },
  )
  expect(await lines('a.pptx', file)).toEqual([
    ...['# Slide 1', 'Launch', '[Notes]', 'Speak slowly'],
    ...['# Slide 3', '| City | Date |', '| Oslo | May |'],
  ])
})

describe('a PDF', () => {
  const onePage = (stream: string, font: string, more = '') =>
    pdfOf([
      '<< /Type /Catalog /Pages 2 0 R >>',
      '<< /Type /Pages /Kids [3 0 R] /Count 1 >>',
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F1 5 0 R >> >> /Contents 4 0 R ${more} >>`,
      `<< /Length ${stream.length} >>\nstream\n${stream}\nendstream`,
      `<< /Type /Font ${font} >>`,
    ])
  const HELVETICA = '/Subtype /Type1 /BaseFont /Helvetica'

  test('gives Chinese in a font that only names its table of characters', async () => {
    const inner = `/Type /Font /Subtype /CIDFontType0 /BaseFont /STSong-Light /FontDescriptor << /FontName /STSong-Light /Flags 6 >>
      /CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 2 >>`
    const font = `/Subtype /Type0 /BaseFont /STSong-Light /Encoding /UniGB-UCS2-H /DescendantFonts [<< ${inner} >>]`
    expect(await lines('a.pdf', onePage('BT /F1 12 Tf 50 700 Td <4e2d6587> Tj ET', font))).toEqual(['中文'])
  })

  test('gives what was filled into its form, under the label beside it', async () => {
    const field = (name: string, y: number, value: string) =>
      `<< /Subtype /Widget /FT /Tx /T (${name}) /V (${value}) /Rect [200 ${y - 2} 300 ${y + 12}] >>`
    const fields = `/Annots [${field('city', 700, 'Oslo')} ${field('Text2', 650, 'pumpkin')}]`
    const form = onePage('BT /F1 12 Tf 50 650 Td (Password:) Tj 0 -50 Td (Sign here) Tj ET', HELVETICA, fields)
    expect(await lines('a.pdf', form)).toEqual(['Password:', 'Sign here', 'city: Oslo', 'Password: [masked]'])
  })

  test('keeps its columns apart, so that one of passwords is masked', async () => {
    const stream = 'BT /F1 10 Tf 50 700 Td (User) Tj 99 0 Td (Password) Tj -99 -14 Td (ana) Tj 99 0 Td (pumpkin) Tj ET'
    expect(await lines('a.pdf', onePage(stream, HELVETICA))).toEqual(['User   Password', 'ana   [masked]'])
  })

  test('joins a word that the end of a line breaks', async () => {
    const file = pdf(['The reim-', 'bursement is a one-', 'off, a one-off.'])
    expect(await lines('a.pdf', file)).toEqual(['The reimbursement', 'is a one-off,', 'a one-off.'])
  })
})

describe('a page of HTML', () => {
  test('is read as its text', async () => {
    const page = `<html><head><title>Caf&eacute;</title><style>p{}</style></head><body><script>start()</script>
      <!-- unseen --><p hidden>unseen</p><p style="Visibility: hidden">unseen</p><p>See <a href="https://example.com">this</a>.</p>
      <table><tr><th>User</th><th>Password</th></tr><tr><td><p>ana</p></td><td><b>pumpkin</b></td></tr></table></body></html>`
    expect(await lines('a.html', page)).toEqual([
      ...['# Café', 'See this (https://example.com).'],
      ...['| User | Password |', '| ana | [masked] |'],
    ])
  })

  test.each([
    ['only its source names', '<p>Type <span id="password">pumpkin</span> there.</p>'],
    ['only its text names', '<p>Pass<b>word</b>&#58; <span class="x">pumpkin</span></p>'],
  ])('has a secret masked that %s', async (_, page) => {
    expect((await contents('a.html', page)).text).toMatch(/^(?:Type \[masked\] there\.|Password: \[masked\])$/)
  })

  test.each(['<li *ngFor="let item of items">{{ item }}</li>', '<script src="app.js"></script>'])(
    'that is only code, as %s is, is read as its source',
    async (page) => expect(await contents('a.html', page)).toEqual({ text: page }),
  )
})

test('a notebook is read as its cells and their results', async () => {
  const outputs = [{ text: ['3 rows\n'] }, { data: { 'image/png': 'AAAA', 'text/plain': '<Figure>' } }]
  const cells = [
    { cell_type: 'markdown', source: ['# Año\n', 'Sales'] },
    { cell_type: 'code', source: 'password = "pumpkin"', outputs },
  ]
  expect(await lines('a.ipynb', JSON.stringify({ cells }))).toEqual([
    ...['# Año', 'Sales', '```', 'password = "[masked]"', '```', '3 rows', '<Figure>'],
  ])
})

test("JSON's escapes are spelled out, and a name that they hid still masks its value", async () => {
  const json = String.raw`{"a\u00f1o": "\ud83d\ude00 \\u0041 \u0022\u000a", "contrase\u00f1a": "pumpkin"}`
  expect((await contents('a.json', json)).text).toBe(
    String.raw`{"año": "😀 \\u0041 \u0022\u000a", "contraseña": "[masked]"}`,
  )
})

test('a format that has no parser is named as such', async () => {
  expect(await contents('a.odt', 'PK')).toEqual({ problem: 'format' })
})

test('a header that Word keeps but no longer uses is not shown', async () => {
  const file = (option: string) =>
    word(`${paragraph(run('Offer'))}<w:sectPr><w:headerReference w:type="first" r:id="h"/>${option}</w:sectPr>`, {
      'word/_rels/document.xml.rels': relationships(['h', 'header', 'header1.xml']),
      'word/header1.xml': `<w:hdr>${paragraph(run('For Acme'))}</w:hdr>`,
    })
  expect(await lines('a.docx', file(''))).not.toContain('For Acme')
  expect(await lines('a.docx', file('<w:titlePg/>'))).toContain('For Acme')
})

test('the shapes of a hidden group are not shown', async () => {
  const group = `<p:grpSp><p:nvGrpSpPr><p:cNvPr hidden="1"/></p:nvGrpSpPr>${shape('Lowest price')}</p:grpSp>`
  expect(await lines('a.pptx', slides([`<p:sld>${group}${shape('Launch')}</p:sld>`]))).toEqual(['# Slide 1', 'Launch'])
})

test("a line break in a workbook's cell keeps its words apart", async () => {
  const file = workbook([{ name: 'Desks', xml: `<sheetData>${sheetRow('floor 3_x000D_\n25 desks')}</sheetData>` }])
  expect(await lines('a.xlsx', file)).toContain('| floor 3 25 desks |')
})

test.each([
  ['in the selection pane', '<w:drawing><wp:docPr hidden="1"/><wps:wsp>%</wps:wsp></w:drawing>'],
  [
    'with its group',
    '<w:drawing><wp:docPr hidden="1"/><wpg:wgp><wps:wsp><wps:cNvPr/>%</wps:wsp></wpg:wgp></w:drawing>',
  ],
  [
    'with an inner group',
    '<w:drawing><wpg:grpSp><wpg:cNvPr hidden="1"/><wps:wsp><wps:cNvPr/>%</wps:wsp></wpg:grpSp></w:drawing>',
  ],
  ['with its canvas', '<w:drawing><wp:docPr hidden="1"/><lc:lockedCanvas><a:cNvPr/>%</lc:lockedCanvas></w:drawing>'],
  ['in an older drawing', '<w:pict><v:shape style="width:9pt;visibility:hidden">%</v:shape></w:pict>'],
])("Word's text box is not shown once it is hidden %s", async (_, drawing) => {
  const box = `<w:txbxContent>${paragraph(run('Lowest price'))}</w:txbxContent>`
  const file = (around: string) => word(paragraph(`<w:r>${around.replace('%', box)}</w:r>`, run('Offer')))
  expect(await lines('a.docx', file(drawing))).toEqual(['Offer'])
  expect(await lines('a.docx', file(drawing.replace('hidden', 'other')))).toEqual(['Lowest price', 'Offer'])
})

const FILTER = '<autoFilter ref="A2:A3"><filterColumn colId="0"><filters/></filterColumn></autoFilter>'

test.each([
  ['only those in its range', FILTER, ['| Item |', '| filtered |']],
  ['none while it filters nothing', FILTER.replace('<filters/>', ''), ['| Item |']],
  ['none from a saved view', `<customSheetViews>${FILTER}</customSheetViews>`, ['| Item |']],
])("of a sheet's hidden rows, a filter brings back %s", async (_, filter, shown) => {
  const hidden = (text: string) => sheetRow(text).replace('<row>', '<row hidden="1">')
  const rows = [hidden('above'), sheetRow('Item'), hidden('filtered'), hidden('below')]
  const file = workbook([{ name: 'Costs', xml: `<sheetData>${rows.join('')}</sheetData>${filter}` }])
  expect(await lines('a.xlsx', file)).toEqual(['# Costs', ...shown])
})

test.each([
  [';;;', '| Margin |'],
  [';;;**', '| Margin |'],
  ['0;;;', '| Margin | 41 |'],
])('a cell in the format %s gives the row %s', async (format, shown) => {
  const xml = `<sheetData>${sheetRow('Margin', '<c s="1"><v>41</v></c>')}</sheetData>`
  const styles = `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="${format}"/></numFmts>
    <cellXfs><xf numFmtId="0"/><xf numFmtId="164"/></cellXfs></styleSheet>`
  expect(await lines('a.xlsx', workbook([{ name: 'Costs', xml }], { 'xl/styles.xml': styles }))).toEqual([
    '# Costs',
    shown,
  ])
})

test.each([
  ['color:red;visibility:hidden', ['Offer']],
  ['color: red; visibility: hidden', ['Offer']],
  ['backface-visibility: hidden', ['Offer', 'Card']],
])('a page whose second paragraph has the style "%s" gives %j', async (style, shown) => {
  expect(await lines('a.html', `<p>Offer</p><p style="${style}">Card</p>`)).toEqual(shown)
})
