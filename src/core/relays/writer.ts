import { matchFilter } from 'nostr-tools/filter'
import { verify } from '../crypto/curve.ts'
import { isSignedEvent, type SignedEvent } from '../crypto/event.ts'
import { Connection, type ConnectionOptions } from './connection.ts'
import { failure, WITHDRAWN } from './refusal.ts'
import type { Failure, Fetched, Filter, Published, PublishOptions, RelayAddress } from './types.ts'

const WINDOW = 32
/** Few enough that another event is never far behind them on a slow line. */
const BULK_WINDOW = 4
const MAX_RESULTS = 500
/** No relay's limit is below this, so a socket that closes on a smaller event closed for another reason. */
const SMALL_EVENT = 16_384

interface Job extends PublishOptions {
  readonly event: SignedEvent
  readonly queuedAt: number
  readonly settle: (result: Published) => void
  /** Its socket closed under it once, so it goes alone: that tells whether it was the cause. */
  alone?: boolean
}

interface WriterOptions extends ConnectionOptions {
  /** Nothing is under way, and the socket has been closed. */
  readonly onIdle: () => void
}

/** Publishes to one relay at the pace that it allows, on a socket of its own. */
export class Writer {
  connection?: Connection
  trouble?: Failure
  readonly #urgent: Job[] = []
  readonly #bulk: Job[] = []
  readonly #flying = new Set<Job>()
  readonly #results = new Map<string, Promise<Published>>()
  #queries = 0
  #gap = 0
  #nextAt = 0
  #timer?: NodeJS.Timeout
  #closed = false

  constructor(
    readonly relay: RelayAddress,
    private readonly options: WriterOptions,
  ) {}

  publish(event: SignedEvent, options: PublishOptions = {}): Promise<Published> {
    const result =
      this.#results.get(event.id) ??
      new Promise<Published>((settle) => {
        this.#queue(options.bulk).push({ ...options, event, settle, queuedAt: performance.now() })
        this.#pump()
      }).finally(() => this.#results.delete(event.id))
    this.#results.set(event.id, result)
    return result
  }

  async fetch(filter: Filter): Promise<Fetched> {
    if (this.trouble?.trouble === 'banned' && this.#nextAt > performance.now())
      return { result: this.trouble, events: [] }
    this.#queries++
    const fetched = await fetchEvents(this.#connect(), filter)
    this.#queries--
    this.#pump()
    return fetched
  }

  close(): void {
    this.#closed = true
    clearTimeout(this.#timer)
    this.connection?.close()
    this.#refuse(failure('unreachable', 'closed'), () => true)
  }

  #queue(bulk?: boolean): Job[] {
    return bulk ? this.#bulk : this.#urgent
  }

  #connect(): Connection {
    if (!this.connection || this.connection.ended) this.connection = new Connection(this.relay, this.options)
    return this.connection
  }

  #pump(): void {
    clearTimeout(this.#timer)
    if (this.#closed) return
    for (let job = this.#next(); job; job = this.#next()) {
      const wait = job.signal?.aborted ? 0 : this.#nextAt - performance.now()
      if (wait > 0) {
        const turn = this.#nextAt - this.options.timing.patience
        this.#refuse(this.trouble ?? failure('rate_limited'), ({ queuedAt }) => queuedAt < turn)
        this.#timer = setTimeout(() => this.#pump(), wait)
        return
      }
      this.#queue(job.bulk).shift()
      if (job.signal?.aborted) job.settle(WITHDRAWN)
      else void this.#fly(job)
    }
    if (this.#flying.size > 0) return
    // It stays until its pause is over, or a new writer would begin at full speed.
    const idle = Math.max(this.options.timing.idle, this.#nextAt - performance.now())
    this.#timer = setTimeout(() => this.#queries || this.options.onIdle(), idle)
  }

  #next(): Job | undefined {
    const job = this.#urgent[0] ?? this.#bulk[0]
    const alone = job?.alone || this.#gap > 0 || this.#flying.values().next().value?.alone
    return this.#flying.size < (alone ? 1 : job?.bulk ? BULK_WINDOW : WINDOW) ? job : undefined
  }

  async #fly(job: Job): Promise<void> {
    this.#flying.add(job)
    this.#nextAt = performance.now() + this.#gap
    const connection = this.#connect()
    const opened = await connection.opened
    const result = opened.ok ? await this.#send(connection, job) : opened
    this.#flying.delete(job)
    if (this.#closed) return job.settle(result ?? failure('unreachable', 'closed'))
    if (!opened.ok) this.#refuse(opened, () => true)
    if (result && result !== WITHDRAWN) {
      this.trouble = result.ok ? undefined : result
      this.#pace(result)
      this.options.onChange?.()
    }
    if (result && (result.ok || !opened.ok || result.trouble !== 'rate_limited')) job.settle(result)
    else this.#queue(job.bulk).unshift(job)
    this.#pump()
  }

  /** Gives nothing if the event should go again on a new socket. */
  async #send(connection: Connection, job: Job): Promise<Published | undefined> {
    const result = await connection.publish(job.event, job)
    if (result.ok || result === WITHDRAWN) return result
    if (!connection.ended && result.trouble === 'timeout') {
      // Some relays store an event and send no OK. A half-open socket looks the same, until it fails the ping.
      connection.check()
      if ((await fetchEvents(connection, { ids: [job.event.id] })).events.length > 0) return { ok: true }
    }
    if (!connection.ended) return result
    if (!job.alone) {
      job.alone = true
      return undefined
    }
    const oversized = result.trouble === 'unreachable' && job.event.content.length > SMALL_EVENT
    return oversized ? failure('too_large', result.detail) : result
  }

  /** Slows down sharply when throttled, and speeds up gently. */
  #pace(result: Published): void {
    const { throttled, maxPause, ban } = this.options.timing
    if (result.ok) this.#gap = this.#gap < throttled / 16 ? 0 : this.#gap * 0.8
    else if (result.trouble === 'banned') this.#nextAt = performance.now() + ban
    else if (result.trouble === 'rate_limited' && this.#flying.size === 0) {
      this.#gap = Math.min(Math.max(this.#gap * 4, throttled), maxPause)
      this.#nextAt = performance.now() + this.#gap
    } else if (result.trouble === 'rate_limited') this.#gap ||= throttled / 4
  }

  #refuse(why: Failure, chosen: (job: Job) => boolean): void {
    for (const queue of [this.#urgent, this.#bulk]) {
      for (const job of queue.splice(0)) chosen(job) ? job.settle(why) : queue.push(job)
    }
  }
}

/** One page of the events that match and verify. */
export async function fetchEvents(connection: Connection, filter: Filter): Promise<Fetched> {
  const found = new Map<string, SignedEvent>()
  let offered = 0
  const listener = {
    onEvent(event: unknown): void {
      if (++offered > MAX_RESULTS) connection.cancel(listener)
      else if (isSignedEvent(event) && matchFilter(filter, event) && verify(event)) found.set(event.id, event)
    },
  }
  const result = await connection.request(filter, listener)
  return { result, events: [...found.values()] }
}
