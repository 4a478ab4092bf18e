// Reading a log of any length in bounded memory.
import type { Reader } from '../store/store.ts'
import { getChannel } from './channels.ts'
import { type LogWindow, type Message, readLog } from './messages.ts'

export const PAGE_MESSAGES = 500
export const PAGE_BYTES = 2 * 1024 * 1024

/** The first message, and as many more as fit. */
export function fitting<Sized extends { readonly bytes: number }>(
  messages: readonly Sized[],
  maxBytes: number,
): Sized[] {
  let total = 0
  return messages.filter(({ bytes }, index) => {
    total += bytes
    return index === 0 || total <= maxBytes
  })
}

/** The last `seq` of the page that follows `since`. Undefined at the log's end. */
async function endOfPage(db: Reader, channel: number, since: number): Promise<number | undefined> {
  const sql = 'SELECT seq, octet_length(body) AS bytes FROM messages WHERE channel = ? AND seq > ? ORDER BY seq LIMIT ?'
  const next = await db.all<{ seq: number; bytes: number }>(sql, channel, since, PAGE_MESSAGES)
  return fitting(next, PAGE_BYTES).at(-1)?.seq
}

/** As `readLog`, a page at a time. It ends with what was the last message when it began. */
export async function* streamLog(db: Reader, channel: number, window: LogWindow = {}): AsyncGenerator<Message[]> {
  const before = window.before ?? (await getChannel(db, channel)).lastSeq + 1
  let left = window.limit ?? Infinity
  let since = window.since ?? (await startOfLast(db, channel, before, left))
  while (left > 0 && since + 1 < before) {
    const end = await endOfPage(db, channel, since)
    if (end === undefined) return
    const limit = Math.min(left, PAGE_MESSAGES)
    const page = await readLog(db, channel, { ...window, since, before: Math.min(end + 1, before), limit })
    if (page.length > 0) yield page
    left -= page.length
    since = end
  }
}

/** The `seq` after which the last `count` messages lie. */
async function startOfLast(db: Reader, channel: number, before: number, count: number): Promise<number> {
  if (count === Infinity) return 0
  const sql = 'SELECT seq FROM messages WHERE channel = ? AND seq < ? ORDER BY seq DESC LIMIT 1 OFFSET ?'
  return (await db.get<{ seq: number }>(sql, channel, before, count))?.seq ?? 0
}
