import { FIRST, type Item, LAST, type Pane, type PaneQuery } from '../panes/pane.ts'
import { allRows } from '../ui/paragraphs.ts'
import { type Area, align, dim, type Row } from '../ui/text.ts'

export interface ListView {
  readonly rows: readonly Row[]
  /** Which of the rows has the cursor. */
  readonly cursor?: number
  readonly footer: string
}

/** A pane's items, with its cursor and filter. */
export class List {
  items: readonly Item[] = []
  filter = ''
  /** While it is FIRST, the cursor stays on whatever comes first. */
  #key = FIRST
  #index = 0
  /** How many items were in view. */
  page = 1
  /** The cursor's row in the pane. */
  #row = 0
  /** How far the cursor has moved, up or down, since the items were read. */
  #drift = 0

  constructor(readonly pane: Pane) {}

  get selected(): Item | undefined {
    return this.items[this.#index]
  }

  async load(query: Omit<PaneQuery, 'filter' | 'around'>): Promise<void> {
    this.items = await this.pane.items({ ...query, filter: this.filter, around: this.#key })
    const found =
      this.#key === LAST ? Infinity : this.#key === FIRST ? 0 : this.items.findIndex(({ key }) => key === this.#key)
    // When its item has gone, the cursor takes the one that moved into its place.
    this.#select(found < 0 ? this.#index : found)
    this.#drift = 0
  }

  /** Whether `reach` items on each side, as they were last read, still fill a page wherever the cursor goes next. */
  hasEnough(reach: number): boolean {
    return this.#drift + this.page < reach - 1
  }

  move(step: number): void {
    const index = this.#index + step
    this.#row += step
    this.#drift += Math.abs(step)
    this.#key = index <= 0 ? FIRST : LAST
    // An end of the list may lie beyond the items that are held, and is found when they are read again.
    if (Number.isFinite(step)) this.#select(index)
  }

  #select(index: number): void {
    this.#index = Math.max(0, Math.min(index, this.items.length - 1))
    if (this.#key !== FIRST || !this.pane.follows) this.pin()
  }

  /** Keeps the cursor on its item, whatever arrives above it. */
  pin(): void {
    this.#key = this.selected?.key ?? FIRST
  }

  search(filter: string): void {
    this.filter = filter
    this.move(-Infinity)
  }

  view({ width, height }: Area, whenEmpty: string): ListView {
    const { items, selected } = this
    this.page = height
    if (!selected) return { rows: height > 1 ? allRows([dim(whenEmpty)], width) : [[dim(whenEmpty)]], footer: '' }
    const lowest = height - (items.length - this.#index)
    this.#row = Math.min(Math.max(this.#row, lowest, 0), height - 1, this.#index)
    const top = this.#index - this.#row
    const shown = items.slice(top, top + height)
    const aligned = align(
      shown.map(({ row }) => row),
      width,
    )
    // Rows that are left over go to the items that have more to say.
    const talkative = shown.filter(({ more }) => more).slice(0, height - shown.length)
    const groups = shown.map((item, index) => [
      aligned[index] ?? [],
      ...(talkative.includes(item) ? [item.more ?? []] : []),
    ])
    const footer = items.length > height ? (selected.place ?? `${this.#index + 1}/${items.length}`) : ''
    return { rows: groups.flat(), cursor: groups.slice(0, this.#row).flat().length, footer }
  }
}
