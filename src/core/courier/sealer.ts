// Turns an outbox row into a wrap, with the proof of work that it needs.
import { BACKDATING, seal } from '../crypto/envelope.ts'
import type { Rumor, SignedEvent } from '../crypto/event.ts'
import { MESSAGE_BITS, REQUEST_BITS } from '../crypto/work.ts'
import type { Home } from '../home.ts'
import { DAY, LIFETIME, SECOND, toSeconds } from '../time.ts'
import { Miner } from './miner.ts'
import type { Route } from './outbox.ts'
import { isChunk } from './parts.ts'
import type { OutboxRow } from './rows.ts'
import { isRetry } from './states.ts'

/** How long relays are asked to keep what must outlast an absence: an announcement, or a note to myself. */
const LONG_LIFETIME = 90 * DAY
/** An announcement's first tries are unmined: its recipient is more likely away than flooded. */
const UNMINED_ANNOUNCEMENTS = 3

interface Sealing {
  readonly bits: number
  readonly recent: boolean
  readonly signal: AbortSignal
}

export function bitsFor(row: OutboxRow, { unmined }: Route): number {
  if (row.policy === 'request') return REQUEST_BITS
  if (row.bulk) return 0
  // A relay that refused it may have wanted proof of work.
  if (!unmined || row.trouble === 'refused') return MESSAGE_BITS
  // Work grows with size: mining one chunk would hold up every other retry for many seconds.
  if (isChunk(row)) return 0
  const isEarlyTry = row.policy === 'announcement' ? row.sends < UNMINED_ANNOUNCEMENTS : !isRetry(row)
  return isEarlyTry ? 0 : MESSAGE_BITS
}

export class Sealer {
  readonly #miner = new Miner()

  constructor(private readonly home: Home) {}

  async seal(row: OutboxRow, rumor: Rumor, options: Sealing): Promise<SignedEvent> {
    const { keys, store } = this.home
    const { bits, recent, signal } = options
    const lifetime = row.policy === 'announcement' || row.recipient === keys.pubkey ? LONG_LIFETIME : LIFETIME
    if (bits === 0) return seal(keys, row.recipient, rumor, { recent, lifetime })
    const kept: SignedEvent | undefined = row.wrap ? JSON.parse(row.wrap) : undefined
    // A wrap that has aged here would expire before its recipient has had their week.
    if (kept && !recent && kept.created_at > toSeconds(Date.now() - BACKDATING - DAY)) return kept
    const isRequest = row.policy === 'request'
    const onProgress = isRequest ? this.#progressWriter(row.id) : undefined
    const wrap = await this.#miner.run(row, signal, () => {
      signal.throwIfAborted()
      return seal(keys, row.recipient, rumor, { ...options, lifetime, onProgress })
    })
    if (isRequest && !recent) {
      // Too dear to lose to a crash or a stalled relay.
      const keep = 'UPDATE outbox SET wrap = ?, tries = NULL WHERE id = ? AND sends = ?'
      await store.transaction((tx) => tx.run(keep, JSON.stringify(wrap), row.id, row.sends)).catch(() => {})
    }
    return wrap
  }

  #progressWriter(id: number): (tries: number) => void {
    let written = Number.NEGATIVE_INFINITY
    return (tries) => {
      if (performance.now() - written < SECOND / 2) return
      written = performance.now()
      const note = 'UPDATE outbox SET tries = ? WHERE id = ?'
      this.home.store.transaction((tx) => tx.run(note, tries, id)).catch(() => {})
    }
  }
}
