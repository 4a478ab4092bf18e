// Scrolls and searches a text. Its place is a paragraph and a row in it, so only what is in view is ever laid out.
import { isDeepStrictEqual } from 'node:util'
import { type Paragraph, rowsOf } from './paragraphs.ts'
import { type Found, findIn, marked, searchable } from './search.ts'
import type { Area, Row } from './text.ts'

interface RowPlace {
  readonly index: number
  readonly row: number
}

export interface Shown {
  readonly rows: readonly Row[]
  readonly above: boolean
  readonly below: boolean
  /** How much of the text has been passed or is in view, from 0 to 1. */
  readonly progress: number
}

const START: RowPlace = { index: 0, row: 0 }
/** Counting matches lays out the whole text, so a longer one is searched only as far as the next match. */
const COUNTABLE = 64_000

const lengthOf = (text: readonly Paragraph[]): number => text.reduce((sum, each) => sum + each.text.length + 1, 0)
const isBefore = (one: RowPlace, other: RowPlace): boolean => (one.index - other.index || one.row - other.row) < 0

export class Pager {
  #text: readonly Paragraph[]
  #top: RowPlace | 'start' | 'end'
  #area: Area = { width: 80, height: 1 }
  #wanted = ''
  #found = new WeakMap<Paragraph, Found[]>()
  #current?: { readonly paragraph: Paragraph; readonly nth: number }

  /** One that `follows`, as a conversation does, opens at its end and stays there until it is scrolled back. */
  constructor(
    text: readonly Paragraph[] = [],
    private readonly follows = false,
  ) {
    this.#text = text
    this.#top = follows ? 'end' : 'start'
  }

  /** The number of the message at the top: 0 at the very start, and Infinity at the end. */
  get seq(): number {
    if (this.#top === 'end') return Infinity
    return this.#top === 'start' ? 0 : (this.#text[this.#top.index]?.seq ?? 0)
  }

  /** Keeps the place, and the layout of each paragraph that has not changed. */
  setText(text: readonly Paragraph[]): void {
    const [oldStarts, newStarts] = [messageStarts(this.#text), messageStarts(text)]
    const old = this.#text
    this.#text = text.map((paragraph, index) => {
      const offset = index - (newStarts.get(paragraph.seq) ?? 0)
      const twin = old[(oldStarts.get(paragraph.seq) ?? 0) + offset]
      return twin && isDeepStrictEqual(twin, paragraph) ? twin : paragraph
    })
    if (typeof this.#top === 'string') return
    const seq = old[this.#top.index]?.seq
    const offset = this.#top.index - (oldStarts.get(seq) ?? 0)
    this.#top = { ...this.#top, index: Math.max(0, Math.min((newStarts.get(seq) ?? 0) + offset, text.length - 1)) }
  }

  goToMessage(seq: number): void {
    this.#top = { index: messageStarts(this.#text).get(seq) ?? 0, row: 0 }
  }

  scroll(step: number): void {
    if (!Number.isFinite(step)) {
      this.#top = step > 0 ? 'end' : 'start'
      return
    }
    this.#top = this.#move(this.#firstShown(), step)
    const bottom = this.#move(this.#top, this.#area.height)
    if (this.follows && bottom.index >= this.#text.length) this.#top = 'end'
  }

  show(area: Area): Shown {
    this.#resize(area)
    const top = this.#firstShown()
    const rows: Row[] = []
    let place = top
    for (; rows.length < area.height && place.index < this.#text.length; place = this.#move(place, 1)) {
      rows.push(this.#rowAt(place))
    }
    const below = place.index < this.#text.length
    const partly = below
      ? (this.#text[place.index]?.text.length ?? 0) * (place.row / this.#rows(place.index).length)
      : 0
    const progress = (lengthOf(this.#text.slice(0, place.index)) + partly) / Math.max(1, lengthOf(this.#text))
    return { rows, above: isBefore(START, top), below, progress }
  }

  /** Marks every match. `next` then goes to one. */
  search(words: string): void {
    this.#wanted = searchable(words)
    this.#found = new WeakMap()
    this.#current = undefined
  }

  /** Brings the next or previous match into view. False if there is none that way, unless it may go `around` the end. */
  next(direction: 1 | -1, around = true): boolean {
    const count = this.#text.length
    const top = this.#firstShown()
    const current = this.#current && this.#text.includes(this.#current.paragraph) ? this.#current : undefined
    const start = current ? this.#text.indexOf(current.paragraph) : top.index
    const isAhead = (found: Found, nth: number): boolean =>
      current ? (nth - current.nth) * direction > 0 : ((found[0]?.row ?? 0) - top.row) * direction >= 0

    for (let step = 0; step <= count; step++) {
      const unwrapped = start + step * direction
      if (!around && (unwrapped < 0 || unwrapped >= count)) return false
      const index = (unwrapped + count) % count
      const candidates = [...this.#matches(index).entries()].filter(([nth, found]) => step > 0 || isAhead(found, nth))
      const chosen = candidates.at(direction > 0 ? 0 : -1)
      if (!chosen) continue
      this.#current = { paragraph: this.#text[index] as Paragraph, nth: chosen[0] }
      this.#reveal({ index, row: chosen[1][0]?.row ?? 0 })
      return true
    }
    return false
  }

  /** Such as "2/7", where the text is short enough to count. */
  get tally(): string {
    if (!this.#current || this.follows || lengthOf(this.#text) > COUNTABLE) return ''
    const counts = this.#text.map((_, index) => this.#matches(index).length)
    const sum = (some: number[]): number => some.reduce((total, count) => total + count, 0)
    const earlier = sum(counts.slice(0, this.#text.indexOf(this.#current.paragraph)))
    return `${earlier + this.#current.nth + 1}/${sum(counts)}`
  }

  #rows(index: number): Row[] {
    const paragraph = this.#text[index]
    return paragraph ? rowsOf(paragraph, this.#area.width) : []
  }

  #matches(index: number): Found[] {
    const paragraph = this.#text[index]
    if (!paragraph || !this.#wanted) return []
    let found = this.#found.get(paragraph)
    if (!found) {
      const source = `${paragraph.lead?.text ?? ''}${paragraph.text}`
      const mayHold = lettersOf(searchable(source)).includes(lettersOf(this.#wanted))
      found = mayHold ? findIn(this.#rows(index), this.#wanted) : []
      this.#found.set(paragraph, found)
    }
    return found
  }

  #rowAt({ index, row }: RowPlace): Row {
    let cells = this.#rows(index)[row] ?? []
    this.#matches(index).forEach((found, nth) => {
      const stretch = found.find((each) => each.row === row)
      const isCurrent = this.#current?.paragraph === this.#text[index] && this.#current?.nth === nth
      if (stretch) cells = marked(cells, stretch, isCurrent ? 'currentMatch' : 'match')
    })
    return cells
  }

  #reveal(place: RowPlace): void {
    const top = this.#firstShown()
    const inView = !isBefore(place, top) && isBefore(place, this.#move(top, this.#area.height - 1))
    if (!inView) this.#top = this.#move(place, -Math.floor(this.#area.height / 3))
  }

  /** At another width, the same part of the paragraph stays at the top. */
  #resize(area: Area): void {
    const top = this.#top
    const rowsBefore = typeof top === 'string' ? 0 : this.#rows(top.index).length
    if (area.width !== this.#area.width) this.#found = new WeakMap()
    this.#area = area
    if (typeof top === 'string' || rowsBefore === 0) return
    this.#top = { ...top, row: Math.floor((top.row * this.#rows(top.index).length) / rowsBefore) }
  }

  /** The top, moved back if it would leave the last page part empty. */
  #firstShown(): RowPlace {
    if (this.#top === 'start') return START
    const { height } = this.#area
    const bottom = this.#top === 'end' ? { index: this.#text.length, row: 0 } : this.#move(this.#top, height)
    return this.#move(bottom, -height)
  }

  /** Stops at the first row, or just past the last. */
  #move(from: RowPlace, step: number): RowPlace {
    let { index } = from
    let row = from.row + step
    while (row < 0 && index > 0) row += this.#rows(--index).length
    while (row > 0 && index < this.#text.length && row >= this.#rows(index).length) row -= this.#rows(index++).length
    return { index, row: index < this.#text.length ? Math.max(0, row) : 0 }
  }
}

/** What is left of a text whether or not its markup has been rendered. */
const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '')

/** The index of each message's first paragraph. */
function messageStarts(text: readonly Paragraph[]): Map<number | undefined, number> {
  return new Map(text.map(({ seq }, index) => [seq, index] as const).reverse())
}

export const scrollMarks = ({ above, below }: Pick<Shown, 'above' | 'below'>): string =>
  `${above ? '↑' : ''}${below ? '↓' : ''}`
