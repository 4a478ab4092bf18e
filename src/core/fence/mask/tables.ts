// Secrets in a table: under a column's title, or beside a name in their row. CSV, TSV, Markdown, or columns of spaces.
import { parse } from 'csv-parse/sync'
import { type Dialect, type Meaning, meaningOf, NAME_HINT } from './names.ts'
import { isCode, isGenerated, isSecretLiteral, type Span } from './values.ts'

export interface TableCell {
  readonly value: string
  readonly start: number
}

const HINTED = new RegExp(NAME_HINT, 'i')
const TITLE = /^[^={}"]{0,120}$/
/** Beside one of these, "Password" is a column's title, not a row's. */
const USUAL_TITLE =
  /^(?:user ?(?:name)?|login|account|e-?mail|url|host|site|system|service|notes?|owner|type|description|usuario|benutzer)$/i
const VALUE_TITLE = /^(?:value|valor|wert|valeur|default(?: value)?)$/i
const MAX_FIRST_ROW = 20_000
/** Stops the parser at a table's end. */
const ENDED = new Error('The table has ended.')

const filled = (row: readonly TableCell[]): TableCell[] => row.filter((cell) => cell.value)

/** Judges rows in order, and remembers the titles above them. */
export class TableJudge {
  #titles: { name: string; meaning?: Meaning }[] = []
  #widest = 0

  constructor(private readonly dialect: Dialect) {}

  /** `isMarked` says that the format itself makes this row the titles. */
  *judge(row: readonly TableCell[], isMarked = false): Generator<Span> {
    const cells = filled(row)
    const areTitles =
      cells.length > 1 && cells.every(({ value }) => TITLE.test(value.replace(/\s+/g, ' ')) && !isGenerated(value))
    const isFirst = cells.length > this.#widest && !this.#titles.some((title) => title.meaning)
    const isUsual = () =>
      cells.some(({ value }) => USUAL_TITLE.test(value)) && cells.some(({ value }) => this.#meaning(value) === 'secret')
    const isWider = cells.length > this.#widest
    this.#widest = cells.length === 0 && this.#valueColumn() < 0 ? 0 : Math.max(this.#widest, cells.length)
    if (isMarked || (areTitles && (isFirst || (isWider && this.#titles.length < row.length && isUsual())))) {
      this.#titles = row.map(({ value }) => ({ name: value, meaning: this.#meaning(value) }))
      // A table of names and values may have no titles at all.
      const second = cells.length === 2 && !isMarked ? cells[1]?.value : undefined
      if (second && !USUAL_TITLE.test(second) && !VALUE_TITLE.test(second)) yield* this.#beside(row)
      return
    }
    yield* this.#under(row)
    yield* this.#beside(row)
    if (areTitles && isUsual()) this.#addTitles(row)
  }

  /** Another table may have begun. Its columns are masked as well, since nothing says that the first has ended. */
  #addTitles(row: readonly TableCell[]): void {
    for (const [column, { value }] of row.entries())
      if (this.#meaning(value) === 'secret') this.#titles[column] = { name: value, meaning: 'secret' }
  }

  #valueColumn(): number {
    return this.#titles.findIndex((title) => VALUE_TITLE.test(title?.name ?? ''))
  }

  #meaning(title: string): Meaning | undefined {
    return title.length < 80 && HINTED.test(title) ? meaningOf(title, this.dialect) : undefined
  }

  *#under(row: readonly TableCell[]): Generator<Span> {
    // A separator that should have been quoted pushes the later cells to the right.
    const surplus = Math.max(0, row.findLastIndex((cell) => cell.value) + 1 - this.#titles.length)
    for (const [column, title] of this.#titles.entries())
      if (title?.meaning)
        for (const cell of row.slice(column, column + surplus + 1)) yield* masked(title.name, cell, title.meaning)
  }

  *#beside(row: readonly TableCell[]): Generator<Span> {
    const valueColumn = this.#valueColumn()
    for (const [column, { value: name }] of row.entries()) {
      const meaning = TITLE.test(name) && name.split(' ').length <= 4 ? this.#meaning(name) : undefined
      if (!meaning || column === valueColumn) continue
      const isPair = valueColumn >= 0 || filled(row).length === 2 || name.endsWith(':')
      const cell = row[valueColumn] ?? row.slice(column + 1, column + 4).find(({ value }) => value)
      if (cell && !isCode(cell.value, 'settings')) yield* masked(name, cell, isPair ? meaning : 'maybe')
    }
  }
}

function* masked(name: string, { value, start }: TableCell, meaning: Meaning): Generator<Span> {
  if (isSecretLiteral(name, value, meaning)) yield { kind: 'password', start, end: start + value.length }
}

/** A cell with no spaces, quotes or emphasis around it. */
function cellOf(text: string, from: number, to: number): TableCell {
  const raw = text.slice(from, to)
  const trimmed = raw.trim()
  const wrapping = /^("|`|\*\*).*\1$/s.exec(trimmed)?.[1]?.length ?? 0
  const start = from + raw.length - raw.trimStart().length + wrapping
  return { value: trimmed.slice(wrapping, trimmed.length - wrapping), start }
}

/** One byte for each character, so that the parser's positions are the text's. */
function bytesFor(text: string, delimiter: string): Buffer {
  const ascii = text
    .replaceAll('│', '|')
    .replace(/[^\0-\x7f]/g, 'x')
    .replaceAll('\\|', 'xx')
  if (delimiter !== '  ') return Buffer.from(ascii, 'latin1')
  return Buffer.from(
    ascii.replace(/(?<=\S) {2,}/g, (gap) => '\t'.padEnd(gap.length)),
    'latin1',
  )
}

/** Calls back with each row from `start` on, until the callback says that the table has ended. Gives where it ended. */
function readRows(
  text: string,
  bytes: Buffer,
  start: number,
  delimiter: string,
  onRow: (row: TableCell[], next: number) => boolean,
  quote = delimiter !== '|' && delimiter !== '  ',
): number {
  let rowStart = start
  let cellStart = start
  let row: TableCell[] = []
  try {
    parse(bytes.subarray(start), {
      delimiter: delimiter === '  ' ? '\t' : delimiter,
      record_delimiter: ['\r\n', '\n', '\r'],
      quote: quote && '"',
      ltrim: delimiter === ',' || delimiter === ';',
      relax_quotes: true,
      relax_column_count: true,
      cast(_value, { bytes: read }) {
        row.push(cellOf(text, cellStart, start + read))
        cellStart = start + read + 1
      },
      on_record(_record, { bytes: read }) {
        if (!onRow(row, start + read)) throw ENDED
        rowStart = cellStart = start + read
        row = []
        return null
      },
    })
  } catch (error) {
    // A quote that never closes must not hide the rows after it.
    return error === ENDED || !quote ? rowStart : readRows(text, bytes, rowStart, delimiter, onRow, false)
  }
  return text.length
}

/** The separator that a line has most of. A comma that is followed by a space is usually a sentence's. */
function delimiterOf(line: string, isSheet: boolean): string | undefined {
  const bare = line
    .replace(/"[^"]*"/g, '')
    .replaceAll('│', '|')
    .trim()
  const count = (mark: string): number => bare.split(mark).length - 1
  const marks = ['|', '\t', ';', ','].filter((mark) => count(mark) > 0)
  const [most] = marks.sort((one, other) => count(other) - count(one))
  if (isSheet || bare.startsWith('|')) return bare.startsWith('|') ? '|' : most
  const isCodeOrProse =
    /[=(){}<>].*[,;]$|[={}<]|\([^)]*,|^[+-]? +[\w-]+: |^[+-] +- |\w\(['"]|[.:]$|^\s+\w.*,|, \w+,$/.test(
      line.trimEnd(),
    ) || /, \S+ \S+ \S+ /.test(bare)
  return isCodeOrProse ? undefined : (most ?? (count('  ') > 0 ? '  ' : undefined))
}

/** Tables are read from the first line of the run of lines with one separator in which a secret is named. */
export function tableSpans(text: string, file: string, dialect: Dialect): Span[] {
  const isSheet = /\.(?:[ctp]sv|tab)$/i.test(file)
  const spans: Span[] = []
  const copies = new Map<string, Buffer>()
  let run = { delimiter: '', start: 0 }
  let readTo = 0
  for (const { 0: line, index } of text.matchAll(/[^\r\n]+/g)) {
    if (index < readTo) continue
    const delimiter = line.length < MAX_FIRST_ROW ? delimiterOf(line, isSheet) : undefined
    const followsGap = !isSheet && /\n\r?\n$/.test(text.slice(Math.max(0, index - 3), index))
    if (delimiter !== run.delimiter || followsGap) run = { delimiter: delimiter ?? '', start: index }
    if (!delimiter || !HINTED.test(line)) continue

    const bytes = copies.get(delimiter) ?? bytesFor(text, delimiter)
    copies.set(delimiter, bytes)
    const table = new TableJudge(isSheet ? 'settings' : dialect)
    let isAfterGap = false
    readTo = readRows(text, bytes, run.start, delimiter, (row, next) => {
      const isBlank = row.length === 1 && !row[0]?.value
      const isProse = row.length === 1 && !isBlank && (isAfterGap || !/^[-+=─┼├┤ ]+$/.test(row[0]?.value ?? ''))
      const hasEnded =
        delimiter === '|' || delimiter === '  '
          ? isBlank || isProse
          : isProse && (isAfterGap || /^(?:```|#)/.test(row[0]?.value ?? ''))
      if (hasEnded && !isSheet && next > index + line.length) return false
      isAfterGap = isBlank
      const isMarked = delimiter === '|' && /^[ \t]*\|? ?:?-{2,}:? ?\|/.test(text.slice(next, next + 200))
      for (const span of table.judge(row, isMarked)) spans.push(span)
      return true
    })
    run = { delimiter: '', start: readTo }
  }
  return spans
}
