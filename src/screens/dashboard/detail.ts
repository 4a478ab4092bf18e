import { inert } from '../../core/text.ts'
import type { Item } from '../panes/pane.ts'
import { Pager } from '../ui/pager.ts'
import { type Body, paragraphs } from '../ui/paragraphs.ts'

/** The text of the item under the cursor, with the place that has been reached in it. */
export class DetailPane {
  pager = new Pager()
  /** The item whose text this is. For a moment after the cursor moves, it is still the last one. */
  item?: Item
  /** Of a conversation's messages. */
  filter = ''
  /** What is being searched for. */
  words = ''
  /** How many rows were in view. */
  page = 1
  #key?: string
  #body: Body = []
  #reach = 1
  /** How many rows have been scrolled, up or down, since the messages were read. */
  #drift = 0

  /** `key` says whether this is still the same item, whose place is then kept. */
  async load(key: string, item: Item | undefined, reach: number): Promise<void> {
    const same = key === this.#key
    const pager = same ? this.pager : new Pager([], Boolean(item?.conversation))
    const filter = same ? this.filter : ''
    this.#body = (await item?.detail({ around: pager.seq, reach, filter })) ?? []
    pager.setText(paragraphs(this.#body))
    Object.assign(this, { pager, item, filter, words: same ? this.words : '' })
    this.#key = key
    this.#reach = reach
    this.#drift = 0
  }

  async scroll(step: number): Promise<void> {
    const { pager } = this
    if (!this.item?.conversation) return pager.scroll(step)
    // A message takes two rows or more, so those that are held last for a screen of scrolling.
    const runsShort = Number.isFinite(step) && this.#drift + Math.abs(step) > this.#reach
    if (runsShort) await this.#readAround(pager.seq)
    const before = pager.seq
    pager.scroll(step)
    this.#drift += Math.abs(step)
    if (pager.seq === before) return
    const jumped = !Number.isFinite(step) || pager.seq === Infinity
    if (jumped || paragraphs(this.#body).some(({ partial }) => partial)) await this.#readAround(pager.seq)
  }

  async setFilter(filter: string): Promise<void> {
    this.filter = filter
    this.pager = new Pager([], true)
    this.pager.search(filter)
    await this.#readAround(Infinity)
  }

  /** False if nothing matches. */
  async search(words: string): Promise<boolean> {
    this.words = words
    this.pager.search(words)
    if (!words.trim()) return true
    // A conversation is read from its end, so what is not ahead is looked for behind.
    return (await this.next(1)) || this.next(-1)
  }

  async next(direction: 1 | -1): Promise<boolean> {
    const conversation = this.item?.conversation
    if (!conversation) return this.pager.next(direction)
    if (!this.pager.next(direction, false)) {
      const held = paragraphs(this.#body).flatMap(({ seq }) => seq ?? [])
      const seq = await conversation.find(this.words, held.at(direction > 0 ? -1 : 0) ?? 0, direction)
      if (seq === undefined) return false
      await this.#readAround(seq)
      this.pager.goToMessage(seq)
      this.pager.search(this.words)
      this.pager.next(1, false)
    }
    await this.#readAround(this.pager.seq)
    return true
  }

  /** All of it as it was written, for another program. */
  async *plainText(): AsyncGenerator<string> {
    for await (const body of this.item?.conversation?.whole() ?? [this.#body]) {
      const lines = paragraphs(body).flatMap(({ lead, margin = '', text }) =>
        text.split('\n').map((line) => `${lead?.text ?? margin}${line}\n`),
      )
      yield inert(lines.join(''))
    }
  }

  async #readAround(around: number): Promise<void> {
    this.#body = (await this.item?.detail({ around, reach: this.#reach, filter: this.filter })) ?? []
    this.pager.setText(paragraphs(this.#body))
    this.#drift = 0
  }
}
