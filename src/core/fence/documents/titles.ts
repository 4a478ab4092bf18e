// A row of a table means little without its column titles, which may lie far above it.
import { clip } from '../../text.ts'
import { SHEET } from '../mask/names.ts'

/** Titles may follow a heading and some notes, but not many. */
const FIRST_ROWS = 12
const MAX_TITLES = 1000
const RULE = /^[\s|:]*-[\s|:-]*$/
const NUMBER = /^[-+$€£]?\d[\d.,:/% -]*$/

/** Lines counted from 0. The rows run from `from` up to `to`. */
interface TitledRows {
  readonly titles: string
  readonly from: number
  readonly to: number
}

interface Row {
  readonly text: string
  /** The line after it. */
  readonly next: number
}

/** The first rows from a line on. A quoted cell may hold line breaks. */
function firstRows(lines: readonly string[], from: number, to: number, isSheet: boolean): Row[] {
  const rows: Row[] = []
  let text = ''
  for (let index = from; index < Math.min(to, from + 5 * FIRST_ROWS) && rows.length < FIRST_ROWS; index++) {
    text += lines[index]?.slice(0, 20 * MAX_TITLES)
    const isOpen = isSheet && /(?:^|[,;\t|])"/.test(text) && text.split('"').length % 2 === 0
    if (!isOpen && /[\p{L}\p{N}]|--/u.test(text)) rows.push({ text, next: index + 1 })
    text = isOpen ? `${text} ` : ''
  }
  return rows
}

/** The first of the fullest rows, unless that holds figures and a row of words above it is nearly as full. */
function titleRow(rows: readonly Row[], isSheet: boolean): Row | undefined {
  const rule = isSheet ? -1 : rows.findIndex(({ text }) => RULE.test(text))
  if (rule > 0) return rows[rule - 1]
  const bare = rows.map(({ text }) => text.replace(/"[^"]+"/g, (cell) => cell.replace(/["|,;\t]/g, '')))
  const rowsWith = (mark: string): number => bare.filter((text) => text.includes(mark)).length
  const [mark = '|'] = isSheet ? ['\t', ';', ',', '|'].sort((one, other) => rowsWith(other) - rowsWith(one)) : []
  const cells = bare.map((text) =>
    text
      .split(mark)
      .map((cell) => cell.trim())
      .filter(Boolean),
  )
  const most = Math.max(2, ...cells.map((row) => row.length))
  const fullest = cells.findIndex((row) => row.length === most)
  const hasFigures = (row: readonly string[] = []): boolean => row.some((cell) => NUMBER.test(cell))
  const worded = cells.findLastIndex((row, index) => index < fullest && row.length > most / 2 && !hasFigures(row))
  return rows[hasFigures(cells[fullest]) && worded >= 0 ? worded : fullest]
}

function tablesIn(path: string, lines: readonly string[]): TitledRows[] {
  const isSheet = SHEET.test(path)
  const inTable = (index: number): boolean =>
    index < lines.length && (isSheet || /\|.*\|| \| /.test(lines[index] ?? ''))
  const tables: TitledRows[] = []
  for (let from = 0; from < lines.length; from++) {
    if (!inTable(from)) continue
    let to = from
    while (inTable(to)) to++
    const isTable = isSheet || /^\s*\|.*\|\s*$/.test(lines[from] ?? '') || RULE.test(lines[from + 1] ?? '')
    const row = isTable ? titleRow(firstRows(lines, from, to, isSheet), isSheet) : undefined
    if (row) tables.push({ titles: clip(row.text, MAX_TITLES), from: row.next, to })
    from = to
  }
  return tables
}

const known = new WeakMap<readonly string[], TitledRows[]>()

/** The titles of the table that has this line, counted from 1, among its rows. */
export function columnTitles(path: string, lines: readonly string[], line: number): string | undefined {
  if (!SHEET.test(path) && !lines[line - 1]?.includes('|')) return undefined
  const tables = known.get(lines) ?? tablesIn(path, lines)
  known.set(lines, tables)
  return tables.find(({ from, to }) => from < line && line <= to)?.titles
}
