// A revocation from before a restore, a claim by another home or a team's newer roster may be waiting on the relays. So
// no engine starts until they have been read.
import { awaitRelaysRead, courierDuty } from '../courier/duty.ts'
import type { Store } from '../store/store.ts'
import type { QueueHead } from './queue.ts'

export class RelayReadiness {
  readonly #controller = new AbortController()
  /** The questions of teams that have waited for a reading of their own, and whether it is over. */
  readonly #readings = new Map<string, boolean>()

  constructor(private readonly store: Store) {}

  /** It never waits. The doorbell rings when the answer may have changed. */
  async allows({ id, teamId, createdAt }: QueueHead): Promise<boolean> {
    if (!(await courierDuty.health(this.store))?.readAt) return false
    if (teamId === null) return true
    // A member's removal travels apart from their question, so the relays are read again after that has arrived.
    if (!this.#readings.has(id)) void this.#read(id, createdAt)
    return this.#readings.get(id) ?? false
  }

  forget(id: string): void {
    this.#readings.delete(id)
  }

  stop(): void {
    this.#controller.abort()
  }

  async #read(id: string, since: number): Promise<void> {
    this.#readings.set(id, false)
    const isRead = await awaitRelaysRead(this.store, since, { signal: this.#controller.signal }).catch(() => false)
    if (!isRead) return this.forget(id)
    this.#readings.set(id, true)
    this.store.doorbell.ring()
  }
}
