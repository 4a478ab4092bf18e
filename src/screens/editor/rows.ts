// A draft as wrapped rows. Only the lines near the cursor are wrapped, however long the text is.
import { drawable, fitting, type Row, widthOf } from '../ui/text.ts'
import { rowSpans } from '../ui/wrap.ts'
import type { TextDraft } from './draft.ts'

/** The start and end of a row, as offsets in the text. */
type Span = readonly [start: number, end: number]

export class DraftRows {
  /** Where the first row in view starts. */
  #top = 0
  /** The column that a run of ups and downs began in, and where it has led. */
  #goal?: { readonly column: number; readonly cursor: number }
  /** One column is kept for the cursor at a row's end. */
  #room = 79

  constructor(private readonly draft: TextDraft) {}

  moveBy(rows: number): void {
    const { draft } = this
    const [start] = this.#spanAt(draft.cursor)
    const column =
      this.#goal?.cursor === draft.cursor ? this.#goal.column : widthOf(draft.text.slice(start, draft.cursor))
    const passed = this.#walk(draft.cursor, rows)
    const [from, to] = passed.at(-1) as Span
    if (passed.length === 1) draft.moveTo(rows < 0 ? 0 : draft.text.length)
    else {
      const wrapsOn = to < draft.text.length && draft.text[to] !== '\n'
      draft.moveTo(Math.min(from + fitting(draft.text.slice(from, to), column), wrapsOn ? to - 1 : to))
    }
    this.#goal = { column, cursor: draft.cursor }
  }

  /** Up to `height` rows, with the cursor's among them. */
  show(width: number, height: number): { rows: Row[]; above: boolean; below: boolean } {
    const { text, cursor } = this.draft
    this.#room = Math.max(2, width - 1)
    const startAbove = (offset: number): number => (this.#walk(offset, 1 - height).at(-1) as Span)[0]
    const [cursorRow] = this.#spanAt(cursor)
    this.#top = Math.min(Math.max(this.#top, startAbove(cursor)), cursorRow, startAbove(text.length))

    const spans = this.#walk(this.#top, height - 1)
    const rows = spans.map(([start, end]): Row => {
      if (start !== cursorRow) return [{ text: text.slice(start, end).trimEnd() }]
      const after = Math.min(end, this.draft.characterAt(cursor)[1])
      const under = drawable(text.slice(cursor, after)) || ' '
      return [
        { text: text.slice(start, cursor) },
        { text: under, tone: 'cursor' },
        { text: text.slice(after, end).trimEnd() },
      ]
    })
    return { rows, above: this.#top > 0, below: (spans.at(-1) as Span)[1] < text.length }
  }

  /** The rows of the line that holds `offset`. */
  #lineSpans(offset: number): Span[] {
    const { text } = this.draft
    const start = offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1
    const end = text.indexOf('\n', offset)
    const line = text.slice(start, end < 0 ? undefined : end)
    return rowSpans(line, this.#room).map(([from, to]) => [start + from, start + to])
  }

  #spanAt(offset: number): Span {
    return this.#walk(offset, 0)[0] as Span
  }

  /** The row that holds `offset`, then up to `count` more: downwards, or upwards if it is negative. */
  #walk(offset: number, count: number): Span[] {
    const line = this.#lineSpans(offset)
    const here = line.findLastIndex(([start]) => start <= offset)
    let spans = count < 0 ? line.slice(0, here + 1).reverse() : line.slice(here)
    while (spans.length <= Math.abs(count)) {
      const [start, end] = spans.at(-1) as Span
      if (count < 0 ? start === 0 : end === this.draft.text.length) break
      spans = spans.concat(count < 0 ? this.#lineSpans(start - 1).reverse() : this.#lineSpans(end + 1))
    }
    return spans.slice(0, Math.abs(count) + 1)
  }
}
