import { DAY } from '../../../time.ts'
import { TextBudget, tableRow } from './lines.ts'
import { isOn, type OfficeFile, partOfType, type XmlAttributes } from './office.ts'

interface Workbook {
  readonly file: OfficeFile
  readonly budget: TextBudget
  readonly strings: readonly string[]
  /** The number format of each cell style. */
  readonly formats: readonly string[]
  /** The moment that dates count their days from. */
  readonly epoch: number
}

interface SheetRow {
  readonly number: number
  readonly isHidden: boolean
  readonly cells: string[]
}

const MAX_COLUMNS = 16_384
/** The usual ways to hide one cell: `;;;` leaves it blank, and `;;;**` fills it with stars. */
const SHOWS_NOTHING = /^;;;[^@]*$/

/** The formats that a workbook uses without spelling them out, as far as they change what a number means. */
function builtInFormat(id: number): string {
  if (id === 9 || id === 10) return '0%'
  if (id === 22) return 'y h'
  if ((id >= 18 && id <= 21) || (id >= 45 && id <= 47)) return 'h'
  return (id >= 14 && id <= 17) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? 'y' : ''
}

function readFormats(file: OfficeFile, path: string | undefined, budget: TextBudget): string[] {
  const custom = new Map<string, string>()
  const formats: string[] = []
  file.walk(path, {
    open(name, { numFmtId = '', formatCode = '' }, parent) {
      if (name === 'numFmt' && parent === 'numFmts') custom.set(numFmtId, budget.spend(formatCode.slice(0, 255)))
      if (parent === 'cellXfs') formats.push(budget.spend(custom.get(numFmtId) ?? builtInFormat(Number(numFmtId))))
    },
  })
  return formats
}

function readStrings(file: OfficeFile, path: string | undefined, budget: TextBudget): string[] {
  const strings: string[] = []
  file.walk(path, {
    // rPh holds the readings above Japanese words.
    open: (name) => (name === 'rPh' ? 'skip' : name === 'si' && strings.push(budget.spend(''))),
    text(text, parent) {
      if (parent === 't') strings[strings.length - 1] += budget.spend(text)
    },
  })
  return strings
}

/** Dates are written in ISO order, so that none is ambiguous. */
function numberText(number: number, format: string, epoch: number): string {
  const rounded = (value: number): string => String(Number(value.toPrecision(15)))
  const codes = format.replace(/"[^"]*"|\[[^\]]*\]|[\\_*].|General/gi, '')
  const isDuration = /\[[hms]+\]/i.test(format)
  const date = new Date(epoch + Math.round((number * DAY) / 1000) * 1000)
  if (/[ydhs]|mmm/i.test(codes) && !isDuration && !Number.isNaN(date.getTime())) {
    const [day = '', time = ''] = date.toISOString().split(/T|(?::00)?\.000Z/)
    return [/[yd]|mmm/i.test(codes) && day, /[hs]/i.test(codes) && time].filter(Boolean).join(' ')
  }
  if (isDuration) return `${rounded(number * 24)} h`
  if (codes.includes('%')) return `${rounded(number * 100)}%`
  const currency = /[€£¥₹]|\$(?![-€£¥₹])/.exec(format.replace(/\[\$(?=[^\]])/g, '['))?.[0] ?? ''
  return currency + (/^0+$/.test(codes) ? rounded(number).padStart(codes.length, '0') : rounded(number))
}

/** A workbook spells a control character, such as the CR of a pasted line break, as `_x000D_`. */
const unescaped = (text: string): string =>
  text.replace(/_x([\da-f]{4})_/gi, (_all, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)))

function cellText(value: string, { t: type = 'n', s: style }: XmlAttributes, book: Workbook): string {
  const format = book.formats[Number(style)] ?? ''
  if (SHOWS_NOTHING.test(format)) return ''
  if (type === 's') return unescaped(book.strings[Number(value)] ?? '')
  if (type === 'b') return isOn(value) ? 'TRUE' : 'FALSE'
  return type === 'n' ? numberText(Number(value), format, book.epoch) : unescaped(value)
}

/** A is 1, and AA is 27. */
const columnOf = (reference: string): number =>
  [...reference.replace(/\d+$/, '').slice(0, 3)].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0)

/** The rows under the titles of a range such as `A1:D20`. */
function bodyOf(range = ''): { from: number; to: number } {
  const [titles = 0, to = 0] = range.match(/\d+/g)?.map(Number) ?? []
  return { from: titles + 1, to }
}

/** Hidden columns and rows are left out, but for the rows of a range that is being filtered. So are empty ones. */
function sheetLines(path: string, book: Workbook): string[] {
  const rows: SheetRow[] = []
  const hiddenColumns = new Uint8Array(MAX_COLUMNS + 1)
  const usedColumns = new Set<number>()
  let row: SheetRow = { number: 0, isHidden: false, cells: [] }
  let cell: XmlAttributes = {}
  let column = 0
  let value = ''
  let filterRange: string | undefined
  let filtered = bodyOf()
  book.file.walk(path, {
    open(name, attributes, parent) {
      const isHidden = isOn(attributes.hidden ?? '0')
      if (name === 'col' && isHidden) hiddenColumns.fill(1, Number(attributes.min), Number(attributes.max) + 1)
      else if (name === 'autoFilter') filterRange = attributes.ref
      else if (parent === 'filterColumn') filtered = bodyOf(filterRange)
      else if (name === 'row')
        [row, column] = [{ number: Number(attributes.r ?? row.number + 1), isHidden, cells: [] }, 0]
      else if (name === 'c')
        [cell, value, column] = [attributes, '', attributes.r ? columnOf(attributes.r) : column + 1]
      // A saved view has a filter too, which is not in force.
      return (name === 'rPh' || name === 'customSheetViews') && 'skip'
    },
    text(text, parent) {
      if (parent === 'v' || parent === 't') value += text
    },
    close(name) {
      if (name === 'row' && row.cells.length > 0) rows.push(row)
      const text = name === 'c' && value !== '' && hiddenColumns[column] === 0 ? cellText(value, cell, book) : ''
      if (!text.trim()) return
      row.cells[column] = book.budget.spend(text)
      usedColumns.add(column)
    },
  })
  const columns = [...usedColumns].sort((one, other) => one - other)
  const layout = new TextBudget()
  return rows
    .filter(({ number, isHidden }) => !isHidden || (number >= filtered.from && number <= filtered.to))
    .map(({ cells }) => layout.spend(tableRow(columns.map((each) => cells[each] ?? ''))))
}

/** Each sheet that is not hidden, as a table under its name. A formula gives the result that was saved with it. */
export function sheetsText(file: OfficeFile): string {
  const budget = new TextBudget()
  const main = file.mainPart('xl/workbook.xml')
  const related = file.relationships(main)
  const sheets: { name: string; path: string }[] = []
  let epoch = Date.UTC(1899, 11, 30)
  file.walk(main, {
    open(element, { name = '', rid = '', state = 'visible', date1904 = '0' }) {
      const path = element === 'sheet' && state === 'visible' ? related.get(rid)?.target : undefined
      if (path) sheets.push({ name: budget.spend(name), path })
      if (isOn(date1904)) epoch = Date.UTC(1904, 0, 1)
    },
  })
  const strings = readStrings(file, partOfType(related, 'sharedStrings') ?? 'xl/sharedStrings.xml', new TextBudget())
  const formats = readFormats(file, partOfType(related, 'styles') ?? 'xl/styles.xml', budget)
  const texts = sheets.map(({ name, path }) => {
    const lines = sheetLines(path, { file, budget, strings, formats, epoch })
    return lines.length > 0 ? `# ${name}\n\n${lines.join('\n')}\n` : ''
  })
  return texts.join('\n')
}
