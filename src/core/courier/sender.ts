import { setMaxListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Home } from '../home.ts'
import type { Running } from '../store/duty.ts'
import type { Transaction } from '../store/store.ts'
import { SECOND } from '../time.ts'
import { announceCorrection } from './clock.ts'
import type { Handler } from './handler.ts'
import type { Publisher, PublishResult } from './publisher.ts'
import { move, noteFailure, type OutboxRow } from './rows.ts'
import { COURIER_TIMING } from './timing.ts'

/** How many rows of each sort go to one recipient at once. Nobody's backlog or dead relay holds up another's. */
const WIDTHS = { first: 32, repeat: 2, request: 1, bulk: 4 }
/** A long backlog is listed this much less often, or listing it after each row would cost its square. */
const ROWS_LISTED_A_MILLISECOND = 20

export interface SenderContext {
  /** While it holds, each lane sends one row at a time, so that replies do not slow the reading of a backlog. */
  givesWay(): boolean
  relaysAreRead(): boolean
  onError(error: unknown): void
}

interface Due {
  readonly id: number
  readonly topic: string
  readonly recipient: string
  readonly sort: keyof typeof WIDTHS
  readonly sends: number
}

interface Lane {
  readonly width: number
  readonly waiting: Set<number>
  readonly active: Set<number>
}

interface Flight {
  readonly controller: AbortController
  /** A relay has it, so it is too late to take back. */
  taken?: boolean
  isRequest?: boolean
}

const DUE = `SELECT id, topic, recipient, sends,
  CASE WHEN bulk THEN 'bulk' WHEN policy = 'request' THEN 'request'
    WHEN sends > 0 OR policy = 'again' THEN 'repeat' ELSE 'first' END AS sort
  FROM outbox WHERE bulk IN (0, 1) AND due_at <= ?1 AND expires_at > ?1 ORDER BY bulk, due_at, id`
const NEXT = 'SELECT min(due_at) AS at FROM outbox WHERE bulk IN (0, 1) AND due_at > ?1 AND due_at < ?1 + 10000'

/** Decides when each outbox row is published, and notes how it went. */
export class Sender implements Running {
  readonly #lanes = new Map<string, Lane>()
  readonly #flights = new Map<number, Flight>()
  /** Those that a relay has taken, while slower ones have yet to answer. */
  readonly #lingering = new Set<Flight>()
  readonly #pending = new Set<Promise<unknown>>()
  readonly #stopping = new AbortController()
  readonly #stopFollowing: () => Promise<void>
  readonly #waitForReading: ReadonlySet<string>
  #timer?: NodeJS.Timeout
  #listAt = 0
  #repeating = false

  constructor(
    private readonly home: Home,
    private readonly publisher: Publisher,
    private readonly handlers: readonly Handler[],
    private readonly context: SenderContext,
  ) {
    this.#waitForReading = new Set(handlers.flatMap(({ waitsForReading = [] }) => waitsForReading))
    setMaxListeners(0, this.#stopping.signal)
    this.#stopFollowing = home.store.follow(() => this.#scan(), context.onError)
  }

  /** Repeats wait for this, since the reply that makes them needless may be lying on a relay. */
  startRepeating(): void {
    this.#repeating = true
    this.#scanIn(0)
  }

  /** The network is back: what failed need not sit out its pause. */
  async retryFailed(): Promise<void> {
    const waiting = 'bulk IN (0, 1) AND due_at > ?1 AND failures > 0'
    if (!(await this.home.store.get(`SELECT 1 FROM outbox WHERE ${waiting} LIMIT 1`, Date.now()))) return
    await this.home.store.transaction((tx) => tx.run(`UPDATE outbox SET due_at = ?1 WHERE ${waiting}`, Date.now()))
  }

  async stop(): Promise<void> {
    await this.#stopFollowing()
    await this.#scan().catch(this.context.onError)
    const deadline = performance.now() + COURIER_TIMING.grace
    // A request that is still being mined would not finish in time.
    const hopeless = (): number => [...this.#flights.values()].filter(({ isRequest }) => isRequest).length
    while (this.#pending.size > hopeless() && performance.now() < deadline) await sleep(5)
    this.#stopping.abort()
    this.publisher.close()
    clearTimeout(this.#timer)
    for (const { controller } of [...this.#flights.values(), ...this.#lingering]) controller.abort()
  }

  #scanIn(delay: number): void {
    clearTimeout(this.#timer)
    if (!this.#stopping.signal.aborted) this.#timer = setTimeout(() => this.#scan().catch(this.context.onError), delay)
  }

  async #scan(): Promise<void> {
    const { store } = this.home
    const now = Date.now()
    const early = this.#listAt - performance.now()
    const [rows, next] = await Promise.all([
      early > 1 ? [] : store.all<Due>(DUE, now),
      store.get<{ at: number | null }>(NEXT, now),
      this.#recall(),
    ])
    if (early <= 1) this.#listAt = performance.now() + rows.length / ROWS_LISTED_A_MILLISECOND
    for (const { id, topic, recipient, sort, sends } of rows) {
      if (this.#flights.has(id) || (sends > 0 && !this.#repeating) || this.#awaitsReading(topic)) continue
      const key = sort + recipient
      const lane = this.#lanes.get(key) ?? { width: WIDTHS[sort], waiting: new Set(), active: new Set() }
      this.#lanes.set(key, lane)
      lane.waiting.add(id)
    }
    for (const key of this.#lanes.keys()) this.#advance(key)
    // Anything further off is found by the doorbell's poll, which also outlasts a sleep.
    if (early > 1) this.#scanIn(early)
    else if (next?.at) this.#scanIn(Math.max(0, next.at - Date.now()))
  }

  #awaitsReading(topic: string): boolean {
    return this.#waitForReading.has(topic) && !this.context.relaysAreRead()
  }

  /** Takes back what was withdrawn while it waited for a miner, a socket or its turn. */
  async #recall(): Promise<void> {
    const flights = new Map(this.#flights)
    if (flights.size === 0) return
    const gone = await this.home.store.all<{ id: number }>(
      'SELECT value AS id FROM json_each(?) WHERE NOT EXISTS (SELECT 1 FROM outbox WHERE id = value AND due_at <= ?)',
      JSON.stringify([...flights.keys()]),
      Date.now(),
    )
    for (const flight of gone.map(({ id }) => flights.get(id))) if (!flight?.taken) flight?.controller.abort()
  }

  #advance(key: string): void {
    const lane = this.#lanes.get(key)
    if (!lane || this.#stopping.signal.aborted) return
    for (const id of lane.waiting) {
      if (lane.active.size >= (this.context.givesWay() ? 1 : lane.width)) return
      lane.waiting.delete(id)
      if (this.#flights.has(id)) continue
      const flight: Flight = { controller: new AbortController() }
      this.#flights.set(id, flight)
      lane.active.add(id)
      const delivery = this.#deliver(id, flight).catch((error) => this.#endure(error, flight))
      this.#track(
        delivery.finally(() => {
          this.#flights.delete(id)
          lane.active.delete(id)
          this.#advance(key)
        }),
      )
    }
    if (lane.active.size === 0) this.#lanes.delete(key)
  }

  #track(work: Promise<unknown>): void {
    this.#pending.add(work)
    void work.finally(() => this.#pending.delete(work))
  }

  /** The store could not note the failure, so the pause is spent here. */
  async #endure(error: unknown, { controller: { signal } }: Flight): Promise<void> {
    if (signal.aborted) return
    this.context.onError(error)
    await sleep(5 * SECOND, null, { signal }).catch(() => {})
  }

  async #deliver(id: number, flight: Flight): Promise<void> {
    const { store } = this.home
    const row = await store.get<OutboxRow>('SELECT * FROM outbox WHERE id = ? AND due_at <= ?', id, Date.now())
    if (!row || this.#awaitsReading(row.topic)) return
    const { signal } = flight.controller
    flight.isRequest = row.policy === 'request' && !row.wrap
    const attempt = await this.publisher.publish(row, signal)
    flight.isRequest = false
    flight.taken = attempt.outcome === 'published'
    if (attempt.outcome === 'published') {
      this.#lingering.add(flight)
      this.#track(attempt.rest.finally(() => this.#lingering.delete(flight)))
    }
    // On a full disk it is the note that is tried again, not the publishing.
    while (!this.#stopping.signal.aborted && (flight.taken || !signal.aborted)) {
      try {
        return await store.transaction((tx) => this.#note(tx, row, attempt))
      } catch (error) {
        this.context.onError(error)
        await sleep(5 * SECOND, null, { signal: this.#stopping.signal }).catch(() => {})
      }
    }
  }

  async #note(tx: Transaction, row: OutboxRow, attempt: PublishResult): Promise<void> {
    if (attempt.outcome === 'failure') return noteFailure(tx, row, attempt.trouble, attempt.wrap)
    await move(tx, this.handlers, row, attempt.outcome)
    // They were told when the clock was put right, but a restore may have made them forget.
    if (attempt.outcome === 'published' && attempt.falseDate) {
      await announceCorrection(tx, this.home.keys.pubkey, row.recipient, attempt.falseDate)
    }
  }
}
