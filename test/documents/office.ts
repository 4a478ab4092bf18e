// The smallest Office files that hold given parts.
import { strToU8, zipSync } from 'fflate'

export const zip = (parts: Record<string, string>) =>
  Buffer.from(zipSync(Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)]))))

/** Each is an id, a type and a target. */
export const relationships = (...all: string[][]) =>
  `<Relationships>${all
    .map(([id, type, target]) => {
      const mode = type === 'hyperlink' ? ' TargetMode="External"' : ''
      return `<Relationship Id="${id}" Type="http://example.com/${type}" Target="${target}"${mode}/>`
    })
    .join('')}</Relationships>`

export const run = (text: string, format = '') => `<w:r><w:rPr>${format}</w:rPr><w:t>${text}</w:t></w:r>`
export const paragraph = (...runs: string[]) => `<w:p>${runs.join('')}</w:p>`
export const table = (...rows: string[][]) =>
  `<w:tbl>${rows.map((row) => `<w:tr>${row.map((cell) => `<w:tc>${paragraph(run(cell))}</w:tc>`).join('')}</w:tr>`).join('')}</w:tbl>`

export const word = (body: string, parts: Record<string, string> = {}) =>
  zip({ 'word/document.xml': `<w:document><w:body>${body}</w:body></w:document>`, ...parts })

/** A text is a cell of its own string, and XML is taken as it is. */
export const sheetRow = (...cells: string[]) =>
  `<row>${cells.map((cell) => (cell.startsWith('<') ? cell : `<c t="inlineStr"><is><t>${cell}</t></is></c>`)).join('')}</row>`

export function workbook(sheets: { name: string; state?: string; xml: string }[], parts: Record<string, string> = {}) {
  const listed = sheets.map(
    ({ name, state = 'visible' }, at) => `<sheet name="${name}" state="${state}" r:id="s${at}"/>`,
  )
  return zip({
    'xl/workbook.xml': `<workbook><sheets>${listed.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relationships(...sheets.map((_, at) => [`s${at}`, 'worksheet', `/xl/s${at}.xml`])),
    ...Object.fromEntries(sheets.map(({ xml }, at) => [`xl/s${at}.xml`, `<worksheet>${xml}</worksheet>`])),
    ...parts,
  })
}

export const shape = (text: string, properties = '') =>
  `<p:sp><p:cNvPr ${properties}/><p:txBody><a:p><a:r><a:t>${text}</a:t></a:r></a:p></p:txBody></p:sp>`

export const slides = (all: string[], parts: Record<string, string> = {}) =>
  zip({
    'ppt/presentation.xml': `<p:presentation>${all.map((_, at) => `<p:sldId id="9" r:id="s${at}"/>`).join('')}</p:presentation>`,
    'ppt/_rels/presentation.xml.rels': relationships(...all.map((_, at) => [`s${at}`, 'slide', `slides/s${at}.xml`])),
    ...Object.fromEntries(all.map((xml, at) => [`ppt/slides/s${at}.xml`, xml])),
    ...parts,
  })
