// Paragraphs, runs and tables, which Word and PowerPoint write with the same names.
import { type TextBudget, tableRow } from './lines.ts'
import { isOn, type Relationship, type XmlAttributes, type XmlVisitor } from './office.ts'

export interface TextStyle {
  hidden?: boolean
  struck?: boolean
  /** What a paragraph starts with: the marks of a heading or of a list. */
  prefix?: string
}

interface Paragraph {
  text: string
  style: TextStyle
  isStruck: boolean
}

interface FlowTable {
  row: string[]
  above: string[]
  /** The lines of the cell that is open. */
  cell: string[]
  span: number
  /** The cell goes on from the one above. */
  isMerged: boolean
  isRowDeleted: boolean
}

/** Deleted or moved text, former formatting, a copy for old programs, and the readings above Japanese words. */
const NEVER_SHOWN = /^(?:del|moveFrom|\w+PrChange|Fallback|rt|tabs|tabLst)$/
/** What can be hidden as a whole, with all that is in it. The last four are Word's older kind of drawing. */
const SHAPE = /^(?:drawing|sp|wsp|grpSp|wgp|graphicFrame|pic|cxnSp|contentPart|shape|group|rect|roundrect)$/
const CHARACTERS = new Map(Object.entries({ br: '\n', cr: '\n', tab: '\t', ptab: '\t', noBreakHyphen: '-' }))
const MAX_SPAN = 64

/** Takes one formatting element into a style. */
export function applyFormat(style: TextStyle, name: string, { val }: XmlAttributes): void {
  if (name === 'vanish') style.hidden = isOn(val)
  else if (name === 'strike') style.struck = isOn(val)
  else if (name === 'dstrike') style.struck ||= isOn(val)
  else if (name === 'numPr') style.prefix ??= '- '
  else if (name === 'outlineLvl' && Number(val) < 6) style.prefix = `${'#'.repeat(Number(val) + 1)} `
}

export class Flow implements XmlVisitor {
  readonly lines: string[] = []
  /** The notes that visible text refers to, such as `footnote 2`. */
  readonly notes = new Set<string>()
  /** The relationships of its headers and footers, each with the pages that it is for: `default`, `first` or `even`. */
  readonly margins = new Map<string, string>()
  hasTitlePage = false
  // A text box has paragraphs inside a run, and a cell may hold a table.
  readonly #paragraphs: Paragraph[] = []
  /** In a slide, a link belongs to one run. */
  readonly #runs: (TextStyle & { isLink?: boolean })[] = []
  readonly #tables: FlowTable[] = []
  /** For each shape that is open, whether it is hidden. */
  readonly #shapes: boolean[] = []
  #link: { address: string; from: number } | undefined
  #instruction = ''

  constructor(
    private readonly budget: TextBudget,
    private readonly relationships: ReadonlyMap<string, Relationship>,
    private readonly styleOf: (id: string | undefined) => TextStyle = () => ({}),
  ) {}

  open(name: string, attributes: XmlAttributes, parent: string): 'skip' | undefined {
    const table = this.#tables.at(-1)
    if (name === 'del' && parent === 'trPr' && table) table.isRowDeleted = true
    if (NEVER_SHOWN.test(name)) return 'skip'
    if (SHAPE.test(name)) this.#shapes.push(/visibility: ?hidden/.test(attributes.style ?? ''))
    if ((name === 'cNvPr' || name === 'docPr') && isOn(attributes.hidden ?? '0')) this.#shapes.fill(true, -1)
    if (name === 'titlePg') this.hasTitlePage ||= isOn(attributes.val)
    if (this.#isHidden() && /^(?:txBody|txbxContent|tbl)$/.test(name)) return 'skip'
    // The format of the mark that ends a paragraph says nothing of its text.
    if (name === 'rPr' && parent === 'pPr') return 'skip'
    if (name === 'headerReference' || name === 'footerReference')
      this.margins.set(this.budget.spend(attributes.rid ?? ''), attributes.type ?? 'default')
    this.#openText(name, attributes, parent)
    this.#openTable(name, attributes)
    return undefined
  }

  #isHidden(): boolean {
    return this.#shapes.includes(true) || this.#runs.some((run) => run.hidden)
  }

  #openText(name: string, attributes: XmlAttributes, parent: string): void {
    const [paragraph, run] = [this.#paragraphs.at(-1), this.#runs.at(-1)]
    if (name === 'hlinkClick' && run) run.isLink = true
    if (name === 'p') this.#paragraphs.push({ text: '', style: {}, isStruck: false })
    else if (name === 'r') this.#runs.push({ ...paragraph?.style })
    else if (name === 'pStyle' && paragraph) Object.assign(paragraph.style, this.styleOf(attributes.val))
    else if (name === 'rStyle' && run) Object.assign(run, this.styleOf(attributes.val))
    else if (name === 'rPr' && run && attributes.strike) run.struck = attributes.strike !== 'noStrike'
    else if (name === 'hyperlink' || (name === 'hlinkClick' && run))
      this.#openLink(this.relationships.get(attributes.rid ?? '')?.target)
    else if (parent === 'rPr' && run) applyFormat(run, name, attributes)
    else if (parent === 'pPr' && paragraph) applyFormat(paragraph.style, name, attributes)
    else if (name === 'fldChar') this.#fieldMark(attributes.fldCharType)
    else if (/^(?:foot|end)noteReference$/.test(name) && !this.#isHidden()) {
      const note = `${name.replace('Reference', '')} ${attributes.id}`
      this.notes.add(note)
      this.#write(` [${note}]`)
    } else this.#write(CHARACTERS.get(name) ?? '')
  }

  #openTable(name: string, { val, vMerge }: XmlAttributes): void {
    const table = this.#tables.at(-1)
    const count = (): number => Math.min(Math.max(Number(val) || 0, 0), MAX_SPAN)
    if (name === 'tbl')
      this.#tables.push({ row: [], above: [], cell: [], span: 1, isMerged: false, isRowDeleted: false })
    else if (!table) return
    else if (name === 'tc') Object.assign(table, { cell: [], span: 1, isMerged: isOn(vMerge ?? '0') })
    else if (name === 'gridSpan') table.span = count()
    else if (name === 'gridBefore') table.row = Array(count()).fill('')
    else if (name === 'vMerge') table.isMerged = val !== 'restart'
  }

  /** Word also writes a link as a field: an instruction, and then the text that it shows. */
  #fieldMark(type: string | undefined): void {
    if (type === 'separate') this.#openLink(/HYPERLINK "([^"]+)"/.exec(this.#instruction)?.[1])
    if (type === 'end') this.#closeLink()
    this.#instruction = ''
  }

  #openLink(address: string | undefined): void {
    const from = this.#paragraphs.at(-1)?.text.length ?? 0
    if (address && /^(?:https?|mailto):/i.test(address)) this.#link = { address, from }
  }

  #closeLink(): void {
    const [link, paragraph] = [this.#link, this.#paragraphs.at(-1)]
    const label = link && paragraph?.text.slice(link.from)
    if (label && label !== link.address.replace(/^mailto:/, '')) this.#write(` (${link.address})`)
    this.#link = undefined
  }

  text(text: string, parent: string): void {
    if (parent === 't') this.#write(text)
    else if (parent === 'instrText') this.#instruction = (this.#instruction + text).slice(0, 4000)
  }

  #write(text: string): void {
    const paragraph = this.#paragraphs.at(-1)
    if (!text || !paragraph || this.#isHidden()) return
    const isStruck = this.#runs.at(-1)?.struck === true
    const mark = isStruck === paragraph.isStruck ? '' : isStruck || /^[\s.,;:]/.test(text) ? '~~' : '~~ '
    paragraph.text += this.budget.spend(mark + text)
    paragraph.isStruck = isStruck
  }

  #emit(line: string): void {
    const lines = this.#tables.at(-1)?.cell ?? this.lines
    lines.push(line)
  }

  close(name: string): void {
    const table = this.#tables.at(-1)
    if (name === 'hyperlink') this.#closeLink()
    else if (name === 'r') this.#closeRun()
    else if (name === 'p') this.#closeParagraph()
    else if (SHAPE.test(name)) this.#shapes.pop()
    else if (name === 'tc' && table) {
      table.row.push(this.budget.spend(table.isMerged ? (table.above[table.row.length] ?? '') : table.cell.join('\n')))
      for (let extra = 1; extra < table.span; extra++) table.row.push(this.budget.spend(''))
    } else if (name === 'tr' && table) this.#closeRow(table)
    else if (name === 'tbl') {
      this.#tables.pop()
      this.#emit(this.budget.spend(''))
    }
  }

  #closeRun(): void {
    if (this.#runs.at(-1)?.isLink) this.#closeLink()
    this.#runs.pop()
  }

  #closeParagraph(): void {
    this.#closeLink()
    const { text = '', style, isStruck } = this.#paragraphs.pop() ?? {}
    if (!text.trim()) return
    const isInCell = this.#tables.length > 0
    this.#emit(
      `${isInCell ? '' : (style?.prefix ?? '')}${text}${isStruck ? '~~' : ''}${this.budget.spend(isInCell ? '' : '\n')}`,
    )
  }

  /** The rows of a table inside a cell become lines of their own, since the outer row could not show its columns. */
  #closeRow(table: FlowTable): void {
    const isShown = !table.isRowDeleted && table.row.some((cell) => cell.trim())
    // A table of one column is only a frame around text.
    if (isShown) this.lines.push(table.row.length === 1 ? (table.row[0] as string) : tableRow(table.row))
    Object.assign(table, { above: table.row, row: [], isRowDeleted: false })
  }
}
