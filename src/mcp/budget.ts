// Codex cuts the middle out of a result of over 10,000 tokens, and Claude Code spills a long one to disk. So every result
// is kept well under both, and says where the next one starts.

/** In bytes, which is what Codex counts, at four to a token. It leaves room for a tokenizer that gives Chinese three. */
const BUDGET = 25_000

/** A client may escape our JSON once more before it measures. */
const sizeOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(JSON.stringify(value)))

export const fits = (value: unknown): boolean => sizeOf(value) <= BUDGET

/** The first items that fit together, and always at least one. `beside` is what else the result holds. */
export function firstThatFit<Item>(items: readonly Item[], beside: unknown = ''): Item[] {
  let size = sizeOf(beside)
  const over = items.findIndex((item) => {
    size += sizeOf(item)
    return size > BUDGET
  })
  return over < 0 ? [...items] : items.slice(0, Math.max(over, 1))
}

/** The greatest length, up to `most`, at which what `make` gives still fits. */
export function longestThatFits(most: number, make: (length: number) => unknown): number {
  let [low, high] = [1, Math.min(most, BUDGET)]
  while (low < high) {
    const middle = Math.ceil((low + high) / 2)
    if (fits(make(middle))) low = middle
    else high = middle - 1
  }
  return low
}

export interface ListPage {
  readonly next_offset?: number
  readonly [key: string]: unknown
}

/** One page of a list, under this key. */
export function pageOf(key: string, items: readonly unknown[], offset = 0): ListPage {
  const shown = firstThatFit(items.slice(offset))
  const next = offset + shown.length
  return { [key]: shown, ...(next < items.length && { next_offset: next }) }
}
