// Finds the tables in a text and reads their rows: CSV, TSV, Markdown, and columns that spaces keep apart.
import { parse } from 'csv-parse/sync'
import { matchAt } from './literals.ts'
import { meaningOf, NAMES_SECRET, SHEET } from './names.ts'
import { type TableCell, TableJudge, USES_VARIABLE } from './tables.ts'
import type { Span } from './values.ts'

/** Gets a row and where the next begins, and says whether the table goes on. */
type RowTaker = (row: TableCell[], next: number) => boolean

const MAX_TITLES = 20_000
const SPACES = '  '
/** These formats have no quoting, so a pattern finds the end of each cell. */
const CELL_ENDS: Readonly<Record<string, RegExp>> = {
  '|': /(?<!\\)[|│]|$/g,
  [SPACES]: /(?<=\S) {2,}|$/g,
  ' ': /(?<=\S) +|$/g,
  ':': /:|$/g,
}
const CELL_MARK = /[|│,;\t]| {2}/
/** Only titles as plain as these make a colon, or one space, a separator. */
const BARE_TITLES = /^(?:user(?:name)?|login|e-?mail|account|usuario)([: ])\p{L}+$/iu
const LINE = /(.*)\r?\n?/y
const CODE_OR_PROSE =
  /[={}<]|\([^()]*,|\w\(['")]|[()>][,;]$|[.:]$|^[+-]? +[\w-]+: |^[+-]?\s*- \w+: |[.?!] {2}|^\s+["'\w].*,(?: |$)|, \w+,$/
/** A comma with a space after it parts clauses, unless all that it parts is as short as a title. */
const CLAUSES = /^(?=.*, [a-z]|.*, \S+ \S+ \S+ )(?:.*, )?(?:[^\s,|;]+ +){3}[^\s,|;]/
const BORDER = /^[-+=─┼├┤ ]+$/
const UNDERLINE = /[ \t]*\|? ?:?-{2,}:? ?\|/y
const DOUBLED_BARS = /\|\|(?:[^|\n]+\|\|)+[ \r]*$/my
/** Stops the parser at a table's end. */
const ENDED = new Error('The table has ended.')

const isSecretName = (cell: string): boolean =>
  cell.trim().split(' ').length <= 8 && !USES_VARIABLE.test(cell) && meaningOf(cell, 'prose') !== undefined

/** A cell with no spaces, quotes or emphasis around it. */
function cellOf(text: string, from: number, to: number): TableCell {
  const raw = text.slice(from, to)
  const trimmed = raw.trim()
  const wrapping = /^("|`|\*\*).*\1$/s.exec(trimmed)?.[1]?.length ?? 0
  const start = from + raw.length - raw.trimStart().length + wrapping
  return { value: trimmed.slice(wrapping, trimmed.length - wrapping), start }
}

/** The cells of a row that the parser has read. A quoted value keeps its delimiters, so counting them finds its end. */
function locate(values: readonly string[], text: string, from: number, to: number, delimiter: string): TableCell[] {
  const pieces = text.slice(from, to).split(delimiter)
  let used = 0
  let cellStart = from
  return values.map((value) => {
    const count = value.split(delimiter).length
    const cellEnd = cellStart + pieces.slice(used, used + count).join(delimiter).length
    const cell = cellOf(text, cellStart, cellEnd)
    used += count
    cellStart = cellEnd + 1
    return cell
  })
}

/** Gives where the table ended. */
function readUnquoted(text: string, start: number, cellEnd: RegExp, take: RowTaker): number {
  let rowStart = start
  while (rowStart < text.length) {
    const [whole = '', line = ''] = matchAt(LINE, text, rowStart) ?? []
    const row: TableCell[] = []
    let cellStart = rowStart
    for (const { 0: mark, index } of line.matchAll(cellEnd)) {
      row.push(cellOf(text, cellStart, rowStart + index))
      cellStart = rowStart + index + mark.length
    }
    const next = rowStart + Math.max(1, whole.length)
    if (!take(row, next)) break
    rowStart = next
  }
  return rowStart
}

/** The same. `bytes` has one byte for each character of the text, so that the parser's positions are the text's. */
function readQuoted(text: string, bytes: Buffer, start: number, delimiter: string, take: RowTaker): number {
  let rowStart = start
  try {
    parse(bytes.subarray(start), {
      delimiter,
      record_delimiter: ['\r\n', '\n', '\r'],
      ltrim: delimiter !== '\t',
      relax_quotes: true,
      relax_column_count: true,
      on_record(values, { bytes: read }) {
        const next = start + read
        if (!take(locate(values, text, rowStart, next, delimiter), next)) throw ENDED
        rowStart = next
        return null
      },
    })
  } catch (error) {
    // A quote that never closes must not hide the rows after it.
    return error === ENDED ? rowStart : readUnquoted(text, rowStart, new RegExp(`${delimiter}|$`, 'g'), take)
  }
  return text.length
}

/** The separator that a line has most of. */
function delimiterOf(line: string, isSheet: boolean): string | undefined {
  const bare = line.replace(/"[^"]*"/g, '').replaceAll('│', '|')
  if (bare.trimStart().startsWith('|')) return '|'
  const bareSeparator = BARE_TITLES.exec(line.trim())?.[1]
  if (bareSeparator) return bareSeparator
  const count = (mark: string): number => bare.split(mark).length - 1
  const [most] = ['|', '\t', ';', ',']
    .filter((mark) => bare.includes(mark))
    .sort((one, other) => count(other) - count(one))
  if (isSheet) return most ?? (line.trim().includes(' ') ? undefined : ',')
  const delimiter = most ?? (bare.trim().includes(SPACES) ? SPACES : undefined)
  const tail = line.trimEnd().slice(-300)
  return delimiter && !CODE_OR_PROSE.test(tail) && !CLAUSES.test(tail) ? delimiter : undefined
}

/** A sheet never ends. Within other text, only quoted cells may have blank lines between their rows. */
function endsTable(row: readonly TableCell[], delimiter: string, followsBlank: boolean): boolean {
  if (delimiter === ' ' || delimiter === ':') return row.length !== 2
  const only = row.length === 1 ? row[0]?.value : undefined
  if (only === undefined) return false
  if (delimiter in CELL_ENDS) return !BORDER.test(only)
  return only !== '' && (followsBlank || /^(?:```|#)/.test(only))
}

/** A table is read if a secret is named in it, from the first of the lines that have its separator. */
export function tableSpans(text: string, file: string): Span[] {
  const isSheet = SHEET.test(file)
  const isDiff = /^@@ .* @@/m.test(text)
  const spans: Span[] = []
  let bytes: Buffer | undefined
  let run = { delimiter: '', start: 0 }
  let readTo = 0
  for (const { 0: line, index } of text.matchAll(/[^\r\n]+/g)) {
    if (index < readTo) continue
    // A diff sets an unchanged line in by one space, which is no sign of code.
    const unindented = isDiff ? line.replace(/^ /, '') : line
    const delimiter = line.length < MAX_TITLES ? delimiterOf(unindented, isSheet) : undefined
    const startsParagraph = !isSheet && /\n\r?\n$/.test(text.slice(Math.max(0, index - 3), index))
    if (delimiter !== run.delimiter || startsParagraph) run = { delimiter: delimiter ?? '', start: index }
    if (!delimiter || !NAMES_SECRET.test(line) || !line.split(CELL_MARK).some(isSecretName)) continue

    const table = new TableJudge(isSheet ? 'settings' : 'prose')
    let followsBlank = false
    const take: RowTaker = (row, next) => {
      const isPastName = next > index + line.length + 2
      if (isPastName && !isSheet && endsTable(row, delimiter, followsBlank)) return false
      // A sheet may open with a line of one word, which says nothing of its separator.
      if (isPastName && isSheet && !line.includes(delimiter) && /[,;\t]/.test(text.slice(row[0]?.start, next)))
        return false
      followsBlank = row.length === 1 && !row[0]?.value
      // Jira and Confluence mark their titles by doubling each bar.
      const hasDoubledBars = delimiter === '|' && matchAt(DOUBLED_BARS, text, row[0]?.start ?? 0) !== null
      const isMarked = hasDoubledBars || (delimiter === '|' && matchAt(UNDERLINE, text, next) !== null)
      const cells = hasDoubledBars ? row.filter((_, column) => column % 2 === 0) : row
      for (const span of table.judge(cells, isMarked)) spans.push(span)
      return true
    }
    const cellEnd = CELL_ENDS[delimiter]
    bytes ??= cellEnd ? undefined : Buffer.from(text.replace(/[^\0-\x7f]/g, 'x'), 'latin1')
    readTo = cellEnd
      ? readUnquoted(text, run.start, cellEnd, take)
      : readQuoted(text, bytes as Buffer, run.start, delimiter, take)
    run = { delimiter: '', start: readTo }
  }
  return spans
}
