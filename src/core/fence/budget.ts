import { clip } from '../text.ts'

/** Claude Code spills a tool result of 60 KB to disk and shows the model its path. */
export const RESULT_BYTES = 27_000

export function sizeOf(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value))
}

/** As many of the first items as fit in one result. `overhead` is what each costs beyond its JSON. */
export function fitting<Item>(items: readonly Item[], overhead = 1, bytes = RESULT_BYTES): Item[] {
  let room = bytes
  const end = items.findIndex((item) => {
    room -= sizeOf(item) + overhead
    return room < 0
  })
  return items.slice(0, end < 0 ? undefined : end)
}

/** The part of a long text around one position, with an ellipsis where it was cut. */
export function around(text: string, position: number, length: number): string {
  if (text.length <= length) return text
  const start = Math.max(0, Math.min(position - Math.floor(length / 4), text.length - length))
  return clip(start > 0 ? `…${text.slice(start + 1).replace(/^[\udc00-\udfff]/, '')}` : text, length)
}
