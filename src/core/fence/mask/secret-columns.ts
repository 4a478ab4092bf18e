// Passwords under a heading, as in an export from a password manager: CSV, TSV and Markdown tables.
import { isFieldSecret, NAME, type Span } from './secret-rules.ts'

/** A header line matches this, ignoring case. It is valid for ripgrep too. */
export const COLUMN_HINT = '(?:pass(?:word|wd|phrase)|pwd|contrase..?a|clave|secret|token|key)["* ]{0,20}(?:[,;\\t|]|$)'

const HINTED = new RegExp(COLUMN_HINT, 'im')
const TITLE = new RegExp(`^(?:[\\p{L}]+[_ -])?${NAME}$`, 'iu')
const LABEL = /^[\p{L}\p{N}_ #./-]{0,40}$/u
const MAX_HEADER = 1000
/** A quoted note may run over several lines. This many that are not rows end a table, and one ends it in Markdown. */
const MAX_GAP = 20
const CELLS = Object.entries({ '|': '\\|', '\t': '\\t', ';': ';', ',': ',' }).map(([mark, source]) => ({
  mark,
  pattern: new RegExp(`(?:^|${source}) *(?:"((?:[^"]|"")*)" *(?=${source}|$)|([^${source}]*))`, 'dg'),
}))

interface Table {
  readonly pattern: RegExp
  readonly width: number
  /** For each column, what its title says if it is named like a secret. */
  readonly fields: readonly (Record<string, string | undefined> | undefined)[]
  readonly maxGap: number
  gap: number
}

function cellsOf(line: string, pattern: RegExp): { text: string; start: number }[] {
  // The space keeps an empty first cell from swallowing the mark after it.
  return [...` ${line}`.matchAll(pattern)].map(({ 1: quoted, 2: bare = '', indices }) => ({
    text: quoted ?? bare.trimEnd(),
    start: ((indices?.[1] ?? indices?.[2])?.[0] ?? 1) - 1,
  }))
}

function tableUnder(line: string): Table | undefined {
  const { pattern } = CELLS.find(({ mark }) => line.includes(mark)) ?? {}
  // Code lists names in this way too, but indents them, or ends on a comma.
  if (!pattern || line.length > MAX_HEADER || /^\s+\w|, \w+,\s*$/.test(line) || !HINTED.test(line)) return undefined
  const titles = cellsOf(line, pattern).map(({ text }) => text.replaceAll('*', ''))
  const fields = titles.map((title) => TITLE.exec(title)?.groups)
  const isHeader = titles.filter(Boolean).length > 1 && titles.every((title) => LABEL.test(title))
  if (!isHeader || !fields.some(Boolean)) return undefined
  return { pattern, width: titles.length, fields, maxGap: line.includes('|') ? 0 : MAX_GAP, gap: 0 }
}

export function* columnSpans(text: string): Generator<Span> {
  if (!HINTED.test(text)) return
  let table: Table | undefined
  for (const { 0: line, index } of text.matchAll(/.+/g)) {
    const cells = table ? cellsOf(line, table.pattern) : []
    if (table && cells.length === table.width) {
      table.gap = 0
      for (const [column, { text: value, start }] of cells.entries()) {
        const field = table.fields[column]
        if (field && isFieldSecret(value, field))
          yield { kind: 'password', start: index + start, end: index + start + value.length }
      }
    } else {
      const ended = table && (/^(?:```|#+ )/.test(line) || ++table.gap > table.maxGap)
      table = tableUnder(line) ?? (ended ? undefined : table)
    }
  }
}
