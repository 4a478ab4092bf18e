// A file that is sent leaves whole, so the scan must see what a reader of it is never shown.
import { zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { contentsFrom } from '../../src/core/fence/documents/contents.ts'
import { screenOutgoing } from '../../src/core/fence/mask/outgoing.ts'
import { pdfOf } from '../fence/documents.ts'
import { paragraph, run, shape, sheetRow, slides, word, workbook } from './office.ts'

const logins = (label: string) => `<sheetData>${sheetRow('User', label)}${sheetRow('ana', 'pumpkin')}</sheetData>`
const line = (label: string) => `${label}: pumpkin`
const annotated = (annotation: string) =>
  pdfOf([
    '<< /Type /Catalog /Pages 2 0 R >>',
    '<< /Type /Pages /Kids [3 0 R] /Count 1 >>',
    `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Annots [<< /Rect [0 0 9 9] ${annotation} >>] >>`,
  ])
/** In this form, as in a packed stream, the file's bytes do not spell the text. */
const hex = (text: string) => `<${Buffer.from(text).toString('hex')}>`

const UNSEEN: Record<string, (label: string) => Buffer> = {
  'hidden sheet.xlsx': (label) => workbook([{ name: 'Logins', state: 'veryHidden', xml: logins(label) }]),
  'hidden column.xlsx': (label) =>
    workbook([{ name: 'Logins', xml: `<cols><col min="2" max="2" hidden="1"/></cols>${logins(label)}` }]),
  'hidden rows.xlsx': (label) =>
    workbook([{ name: 'Logins', xml: logins(label).replaceAll('<row>', '<row hidden="1">') }]),
  'comment.xlsx': (label) =>
    workbook([], { 'xl/comments1.xml': `<comments><comment><text><t>${line(label)}</t></text></comment></comments>` }),
  'hidden text.docx': (label) => word(paragraph(run(line(label), '<w:vanish/>'))),
  'deleted text.docx': (label) => word(paragraph(`<w:del><w:r><w:delText>${line(label)}</w:delText></w:r></w:del>`)),
  'comment.docx': (label) => word('', { 'word/comments.xml': paragraph(run(`${label}: `), run('pumpkin')) }),
  'unused header.docx': (label) => word('', { 'word/header2.xml': paragraph(run(line(label))) }),
  'hidden slide.pptx': (label) => slides([`<p:sld show="0">${shape(line(label))}</p:sld>`]),
  'hidden shape.pptx': (label) => slides([`<p:sld>${shape(line(label), 'hidden="1"')}</p:sld>`]),
  'comment.pptx': (label) =>
    slides([], { 'ppt/comments/comment1.xml': `<p:cm><p:text>${line(label)}</p:text></p:cm>` }),
  'comment.pdf': (label) => annotated(`/Subtype /Text /Contents ${hex(line(label))}`),
  'hidden field.pdf': (label) => annotated(`/Subtype /Widget /FT /Tx /F 2 /T ${hex(label)} /V ${hex('pumpkin')}`),
}

const send = (name: string, bytes: Uint8Array) => screenOutgoing({ files: [{ name, bytes }] })

test.each(Object.entries(UNSEEN))('a password in "%s" stops the file, and no engine reads it', async (name, make) => {
  await expect(send(name, make('Password'))).rejects.toMatchObject({ code: 'holds_secret' })
  const bytes = make('Soup')
  expect((await send(name, bytes)).files).toEqual([{ name, bytes }])
  expect((await contentsFrom({ name, size: bytes.length, bytes: () => bytes })).text ?? '').not.toContain('pumpkin')
})

test('a document inside a zip is scanned as a document', async () => {
  const zipped = (label: string) => zipSync({ 'it/logins.xlsx': workbook([{ name: 'Logins', xml: logins(label) }]) })
  await expect(send('it.zip', zipped('Password'))).rejects.toMatchObject({ code: 'holds_secret' })
  expect((await send('it.zip', zipped('Soup'))).files).toHaveLength(1)
})
