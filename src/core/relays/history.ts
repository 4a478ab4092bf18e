import { BACKDATING, WRAP_KIND } from '../crypto/envelope.ts'
import { LIFETIME, MINUTE, toSeconds } from '../time.ts'
import type { Connection } from './connection.ts'
import type { Filter, Inbox, Published } from './types.ts'

const PAGE = 250
/** For one second that fills a page. NIP-01 has no finer cursor, so the relay's own cap is the limit. */
const CROWDED_PAGE = 5000

export function wrapsFor(pubkey: string): Filter {
  return { kinds: [WRAP_KIND], '#p': [pubkey] }
}

/** How far back a reading has got. It outlives the socket, so that a relay that keeps dropping us is read to its end. */
export interface Cursor {
  until?: number
}

/**
 * Pages back until a page is empty: a short one proves nothing, since relays cap their results in silence. It also
 * stops after a page that reaches well behind the last reading, since nothing that came later is dated so far back.
 */
export async function readHistory(
  connection: Connection,
  pubkey: string,
  inbox: Inbox,
  cursor: Cursor,
): Promise<Published> {
  const now = Date.now() + Math.min(0, connection.clockOffset ?? 0)
  const lastRead = inbox.lastReadAt?.() ?? 0
  // A reading that is dated ahead was timed by a wrong clock, and tells nothing.
  const horizon = lastRead > now + MINUTE ? 0 : Math.max(0, toSeconds(lastRead - LIFETIME - BACKDATING))
  let fullest = 0

  const page = async (range: Filter): Promise<{ result: Published; count: number; oldest: number }> => {
    await inbox.ready()
    let count = 0
    let oldest = Number.POSITIVE_INFINITY
    const onEvent = (event: unknown): void => {
      const date = (event as { created_at?: unknown } | null)?.created_at as number
      if (Number.isSafeInteger(date) && date <= (range.until ?? date)) {
        count++
        oldest = Math.min(oldest, date)
      }
      inbox.onEvent(event)
    }
    const result = await connection.request({ ...wrapsFor(pubkey), ...range }, { onEvent })
    return { result, count, oldest }
  }

  while (cursor.until === undefined || cursor.until >= horizon) {
    const { until } = cursor
    const { result, count, oldest } = await page({ until, limit: PAGE })
    if (!result.ok && (count === 0 || result.trouble !== 'timeout')) return result
    if (count === 0) break
    fullest = Math.max(fullest, count)
    if (oldest === until && count === fullest && count > 1) {
      const crowded = await page({ since: oldest, until, limit: CROWDED_PAGE })
      if (!crowded.result.ok && connection.ended) return crowded.result
    }
    // `until` is inclusive, and a page may have ended in the middle of its oldest second.
    cursor.until = oldest === until ? oldest - 1 : oldest
  }
  cursor.until = undefined
  return { ok: true }
}
