// My relays' subscriptions, and how far they have been read.
import type { Home } from '../home.ts'
import type { RelayHealth, RelayPool, Subscription } from '../relays/types.ts'
import { MINUTE } from '../time.ts'
import { relaysReadAt } from './duty.ts'
import type { Intake } from './intake.ts'

interface Ear {
  readonly subscription: Subscription
  health: RelayHealth
  /** When it was last proved to be read to its end. */
  readAt?: number
  /** Its history is being read again, for wraps that were let go or passed over. */
  rescanning?: boolean
}

export interface ListeningEvents {
  /** A relay's health changed, or how far the relays have been read. */
  onChange(): void
  onConnected(): void
  /** This relay has handed over its history, which may not be stored yet. */
  onHistory(url: string): void
}

export class Listening {
  /** See `CourierHealth.readAt`. */
  readAt: number | null = null
  readonly #ears = new Map<string, Ear>()
  /** Rises whenever what was read stops counting, so that a proof under way is dropped. */
  #epoch = 0

  constructor(
    private readonly home: Home,
    private readonly pool: RelayPool,
    private readonly intake: Intake,
    private readonly events: ListeningEvents,
  ) {}

  get health(): RelayHealth[] {
    return [...this.#ears.values()].map(({ health }) => health)
  }

  get anyIsRead(): boolean {
    return this.#read().length > 0
  }

  /** Each relay has been read to its end or has failed. */
  get allHaveEnded(): boolean {
    return this.#ears.size > 0 && [...this.#ears.values()].every(({ subscription }) => subscription.state !== 'reading')
  }

  /**
   * Read, with no wrap missing. A flood does not make `readAt` null, or any stranger could stop the answering; but
   * nothing is given up until what it crowded out has been read.
   */
  get isComplete(): boolean {
    return this.readAt !== null && !this.intake.missed && !this.#read().some(({ rescanning }) => rescanning)
  }

  /** Of the relays that gave their date: theirs minus ours. */
  get clockOffsets(): number[] {
    return [...this.#ears.values()].flatMap(({ subscription }) => subscription.clockOffset ?? [])
  }

  /** Listens on these relays, and on no others. */
  async follow(urls: readonly string[]): Promise<void> {
    const gone = [...this.#ears].filter(([url]) => !urls.includes(url))
    const added = urls.filter((url) => !this.#ears.has(url))
    if (gone.length + added.length === 0) return
    const lastRead = await relaysReadAt.read(this.home.store)
    for (const [url, { subscription }] of gone) {
      subscription.close()
      this.#ears.delete(url)
    }
    for (const url of added) this.#listen(url, lastRead[url])
    this.#review()
  }

  noteHealth(health: RelayHealth): void {
    const ear = this.#ears.get(health.url)
    if (!ear) return
    if (health.connected && !ear.health.connected) this.events.onConnected()
    ear.health = health
    this.events.onChange()
  }

  rescan(): void {
    this.intake.missed = undefined
    for (const ear of this.#ears.values()) {
      ear.rescanning = true
      ear.subscription.rescan()
    }
  }

  /** Asks each relay for a sign of life, which arrives behind all that it has sent so far. */
  async prove(): Promise<void> {
    const askedAt = Date.now()
    const ears = this.#read()
    await Promise.all(ears.map(({ subscription }) => subscription.flush()))
    await this.#settle(askedAt)
  }

  /** Keeps how far each relay has been read, for the next courier. */
  async save(): Promise<void> {
    const { store } = this.home
    const saved = await relaysReadAt.read(store)
    const times = [...this.#ears].flatMap(([url, { readAt }]) => (readAt ? [[url, readAt] as const] : []))
    if (times.every(([url, time]) => Math.abs(time - (saved[url] ?? 0)) < MINUTE)) return
    await store.transaction((tx) => relaysReadAt.write(tx, Object.fromEntries(times)))
  }

  #read(): Ear[] {
    return [...this.#ears.values()].filter(({ subscription }) => subscription.state === 'read')
  }

  #listen(url: string, readAt?: number): void {
    const subscription = this.pool.subscribe(
      { url, trusted: true },
      {
        lastReadAt: () => this.#ears.get(url)?.readAt ?? 0,
        onEvent: (event) => this.intake.offer(event),
        ready: () => this.intake.ready(),
        onCaughtUp: () => void this.#onHistory(url),
        onState: () => this.#review(),
      },
    )
    const health = { url, connected: false, latency: null, trouble: null, detail: null }
    this.#ears.set(url, { subscription, health, readAt })
  }

  async #onHistory(url: string): Promise<void> {
    this.events.onHistory(url)
    const ear = this.#ears.get(url)
    if (!ear?.rescanning) return
    await this.intake.stored()
    ear.rescanning = false
    this.#review()
  }

  #review(): void {
    if (!this.anyIsRead || !this.allHaveEnded) this.forget()
    else {
      void this.#settle(Date.now())
      this.events.onChange()
    }
  }

  /** What was read no longer counts: a relay is being read anew, or what it sent could not be stored. */
  forget(): void {
    this.#epoch++
    this.readAt = null
    this.events.onChange()
  }

  /** Notes that the relays were read at that time, once what they had sent is stored. */
  async #settle(time: number): Promise<void> {
    const epoch = this.#epoch
    await this.intake.stored()
    if (epoch !== this.#epoch || !this.anyIsRead || !this.allHaveEnded || this.intake.missed === 'failure') return
    const whole = this.intake.missed ? [] : this.#read().filter(({ rescanning }) => !rescanning)
    // By the earlier of the two clocks, since a time that is too late would hide history from the next reading.
    for (const ear of whole) ear.readAt = time + Math.min(0, ear.subscription.clockOffset ?? 0)
    this.readAt = Math.max(time, this.readAt ?? 0)
    this.events.onChange()
  }
}
