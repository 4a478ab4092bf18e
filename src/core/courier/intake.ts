import { acceptableFrom, type Flaw, screen } from '../crypto/envelope.ts'
import type { Rumor, SignedEvent } from '../crypto/event.ts'
import { MESSAGE_BITS, workOf } from '../crypto/work.ts'
import type { Home } from '../home.ts'
import type { Transaction } from '../store/store.ts'
import { excusedDates } from './clock.ts'
import { byDate, DATED_AHEAD, dispatchAll, setAside } from './dispatch.ts'
import type { Directory, Handler, Incoming } from './handler.ts'
import { Opener } from './opener.ts'
import { alreadySeen, markSeen, rescans, trimSeen } from './seen.ts'

const BATCH = 32
/** Large wraps go in smaller batches, each of which is copied to the opener's thread. */
const BATCH_BYTES = 256 * 1024
const QUEUE_BYTES = 16 * 1024 * 1024
/** Below this, a whole page of the largest wraps still fits. */
const LOW_BYTES = 1024 * 1024
const TRIM_EVERY = 5000

const sizeOf = (wrap: SignedEvent): number => wrap.content.length + 2500
/** With the signature, so that a copy with a spoilt one cannot stand in for the real wrap. */
const keyOf = (wrap: SignedEvent): string => wrap.id + wrap.sig

class Queue {
  readonly #wraps: SignedEvent[] = []
  bytes = 0

  add(wrap: SignedEvent): boolean {
    if (this.bytes > QUEUE_BYTES) return false
    this.#wraps.push(wrap)
    this.bytes += sizeOf(wrap)
    return true
  }

  take(most = Number.POSITIVE_INFINITY, bytes = Number.POSITIVE_INFINITY): SignedEvent[] {
    const floor = this.bytes - bytes
    let count = 0
    for (const wrap of this.#wraps) {
      if (count === most || this.bytes <= floor) break
      this.bytes -= sizeOf(wrap)
      count++
    }
    return this.#wraps.splice(0, count)
  }
}

export interface IntakeEvents {
  /** Wraps were let go, for want of room or of disk, so the relays must be asked for them again. */
  onDropped(): void
  onError(error: unknown): void
}

/** Opens what arrives and hands it to the features, in bounded memory. */
export class Intake {
  /** Why some wrap was let go, until the relays are asked for it again. */
  missed?: 'overflow' | 'failure'
  /** Not yet looked up as seen. Old wraps leave from here, so that reading history again crowds out no new one. */
  readonly #arrived = new Queue()
  /** Opened in turn, so that a flood of one kind cannot starve the other. */
  readonly #mined = new Queue()
  readonly #unmined = new Queue()
  /** Every wrap in the queues, with its number in the order of arrival. */
  readonly #held = new Map<string, number>()
  #arrivals = 0
  readonly #waiting = new Set<() => void>()
  readonly #opener: Opener
  #sifting?: Promise<void>
  #opening?: Promise<void>
  #dropped = false
  #stopped = false
  #sinceTrim = 0

  constructor(
    private readonly home: Home,
    private readonly handlers: readonly Handler[],
    private readonly directory: Directory,
    private readonly events: IntakeEvents,
  ) {
    this.#opener = new Opener(home.keys)
  }

  offer(event: unknown): void {
    const wrap = screen(event, this.home.keys.pubkey)
    if (typeof wrap === 'string' || this.#stopped || this.#held.has(keyOf(wrap))) return
    if (this.#arrived.add(wrap)) this.#held.set(keyOf(wrap), ++this.#arrivals)
    else this.#drop('overflow')
    this.#sifting ??= this.#sift()
  }

  get hasBacklog(): boolean {
    return this.#held.size > BATCH && !this.#stopped
  }

  /** There is room for another page of history. */
  ready(): Promise<void> {
    return this.#until(() => this.#arrived.bytes + this.#mined.bytes + this.#unmined.bytes < LOW_BYTES)
  }

  /** Resolves when all that has arrived so far is in the store, or was let go. What comes later does not delay it. */
  stored(): Promise<void> {
    const latest = this.#arrivals
    return this.#until(() => (this.#held.values().next().value ?? Number.POSITIVE_INFINITY) > latest)
  }

  async stop(): Promise<void> {
    this.#stopped = true
    await Promise.all([this.#sifting, this.#opening])
    await this.#opener.close()
  }

  async #until(holds: () => boolean): Promise<void> {
    while (!holds()) await new Promise<void>((resolve) => this.#waiting.add(resolve))
  }

  #drop(cause: 'overflow' | 'failure'): void {
    this.#dropped = true
    if (this.missed !== 'failure') this.missed = cause
  }

  readonly #fail = (error: unknown): void => {
    this.#drop('failure')
    this.events.onError(error)
  }

  #release(wraps: SignedEvent[]): void {
    for (const wrap of wraps) this.#held.delete(keyOf(wrap))
    for (const wake of this.#waiting) wake()
    this.#waiting.clear()
    if (!this.#dropped || this.#held.size > 0) return
    this.#dropped = false
    this.events.onDropped()
  }

  async #sift(): Promise<void> {
    do {
      const wraps = this.#arrived.take()
      const ids = wraps.map(({ id }) => id)
      const seen = await alreadySeen(this.home.store, ids).catch(this.#fail)
      const done = wraps.filter((wrap) => {
        if (!seen || seen.has(wrap.id)) return true
        const queued = (workOf(wrap) >= MESSAGE_BITS ? this.#mined : this.#unmined).add(wrap)
        if (!queued) this.#drop('overflow')
        return !queued
      })
      // The first of a burst waits for the rest, so that they can be put in order.
      const gathered = this.#arrived.bytes === 0 || this.#held.size > BATCH
      if (gathered && this.#mined.bytes + this.#unmined.bytes > 0 && !this.#stopped) this.#opening ??= this.#open()
      this.#release(done)
    } while (this.#arrived.bytes > 0 && !this.#stopped)
    this.#sifting = undefined
  }

  async #open(): Promise<void> {
    const hasMore = (): boolean => this.#mined.bytes + this.#unmined.bytes > 0 && !this.#stopped
    let storing: Promise<void> | undefined
    do {
      const batch = [this.#mined, this.#unmined].flatMap((queue) => queue.take(BATCH, BATCH_BYTES))
      const rumors = await this.#opener.unseal(batch, this.#held.size)
      await storing
      storing = this.#store(batch, rumors)
        .catch(this.#fail)
        .then(() => this.#release(batch))
      if (!hasMore()) await storing
    } while (hasMore())
    this.#opening = undefined
  }

  /** Those that are not dated ahead, or whose sender has since corrected their clock. My own are never held back. */
  async #withinDate(tx: Transaction, batch: Incoming[]): Promise<Incoming[]> {
    const isAhead = ({ sender, rumor }: Incoming): boolean =>
      acceptableFrom(rumor) > Date.now() && sender !== this.home.keys.pubkey
    const excused = batch.some(isAhead) ? await excusedDates.read(tx) : {}
    return batch.filter((each) => !isAhead(each) || each.rumor.created_at <= (excused[each.sender] ?? 0))
  }

  async #store(batch: SignedEvent[], rumors: (Rumor | Flaw)[]): Promise<void> {
    const opened: [id: string, incoming?: Incoming][] = []
    for (const [index, wrap] of batch.entries()) {
      const rumor = rumors[index]
      if (typeof rumor === 'object') opened.push([wrap.id, { sender: rumor.pubkey, rumor, work: workOf(wrap) }])
      // That verdict is not final: the same id may yet come with its true signature.
      else if (rumor !== 'wrap_signature') opened.push([wrap.id])
    }
    if (opened.length === 0) return
    await this.home.store.transaction(async (tx) => {
      const due = await this.#withinDate(
        tx,
        opened.flatMap(([, incoming]) => incoming ?? []),
      )
      // Relays hand wraps over by their random dates, and other clients' messages have no other order than this.
      due.sort(byDate)
      let admissions = await rescans.read(tx)
      const taken = await dispatchAll(tx, this.handlers, due)
      // One of the batch may have let in the sender of another, as an invitation does.
      while (taken.size < due.length && admissions !== (await rescans.read(tx))) {
        admissions = await rescans.read(tx)
        const left = due.filter((incoming) => !taken.has(incoming))
        for (const incoming of await dispatchAll(tx, this.handlers, left)) taken.add(incoming)
      }
      const marks: [id: string, stranger: boolean][] = []
      for (const [id, incoming] of opened) {
        // A contact's that is dated ahead is left unseen, so that it is read again if there is no room to keep it.
        if (incoming && !due.includes(incoming) && (await this.directory(tx, incoming.sender))) {
          // A word that their clock was put right may have come in this very batch.
          const isExcused = (await this.#withinDate(tx, [incoming])).length > 0
          await setAside(tx, incoming, DATED_AHEAD, isExcused ? 1 : acceptableFrom(incoming.rumor))
        } else marks.push([id, !(incoming && taken.has(incoming))])
      }
      await markSeen(tx, marks)
      this.#sinceTrim += marks.length
      if (this.#sinceTrim < TRIM_EVERY) return
      this.#sinceTrim = 0
      await trimSeen(tx)
    })
  }
}
