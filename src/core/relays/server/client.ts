import { randomUUID } from 'node:crypto'
import { matchFilters } from 'nostr-tools/filter'
import type { WebSocket } from 'ws'
import { WRAP_KIND } from '../../crypto/envelope.ts'
import { isSignedEvent, type SignedEvent } from '../../crypto/event.ts'
import { parseJson } from '../../text.ts'
import { type Filter, RELAY_LIST_KIND } from '../types.ts'
import { authProblem, eventProblem, isFilter } from './checks.ts'
import type { Limits, Rates } from './limits.ts'
import { type Mailbox, ownerOf } from './mailbox.ts'

const MAX_KEYS = 16
/** Past this many unanswered frames the socket is not read, so a fast sender cannot fill memory. */
const MAX_BUSY = 64

const VERDICTS = {
  stored: [true, ''],
  duplicate: [true, 'duplicate: already here'],
  full: [false, 'error: the mailbox is full'],
  failed: [false, 'error: could not store it'],
} as const

export interface Shared {
  readonly mailbox: Mailbox
  readonly limits: Limits
  readonly rates: Rates
  isOurs(url: string): boolean
  announce(event: SignedEvent): void
}

/** One socket on the relay's side. */
export class Client {
  readonly #challenge = randomUUID()
  readonly #keys = new Set<string>()
  readonly #subscriptions = new Map<string, Filter[]>()
  #busy = 0
  #alive = true

  constructor(
    private readonly socket: WebSocket,
    readonly address: string,
    private readonly shared: Shared,
  ) {
    socket.on('error', () => {})
    socket.on('pong', () => {
      this.#alive = true
    })
    socket.on('message', async (data: Buffer) => {
      this.#alive = true
      if (++this.#busy === MAX_BUSY) socket.pause()
      await this.#receive(parseJson(String(data)), data.length).catch(() => socket.terminate())
      if (this.#busy-- === MAX_BUSY) socket.resume()
    })
    this.#send('AUTH', this.#challenge)
  }

  offer(event: SignedEvent): void {
    if (event.kind === WRAP_KIND && !this.#keys.has(ownerOf(event))) return
    for (const [id, filters] of this.#subscriptions) {
      if (matchFilters(filters, event)) this.#send('EVENT', id, event)
    }
  }

  /** Drops a client that has been silent since the last call. */
  check(): void {
    if (this.#alive) this.socket.ping()
    else this.socket.terminate()
    this.#alive = false
  }

  async #receive(frame: unknown, size: number): Promise<void> {
    const [type, first, ...rest] = Array.isArray(frame) ? frame : []
    const throttled = this.shared.rates.allows(this.address) ? undefined : 'rate-limited: slow down'
    const named = typeof first === 'string' && first.length <= 64
    if (type === 'CLOSE' && named) this.#subscriptions.delete(first)
    else if (type === 'REQ' && named) await this.#subscribe(first, rest, throttled)
    else if (type === 'EVENT' && isSignedEvent(first)) {
      const { eventBytes } = this.shared.limits
      const oversized = size > eventBytes ? `invalid: too large; the limit is ${eventBytes} bytes` : undefined
      const problem = throttled ?? oversized ?? eventProblem(first)
      if (problem) return this.#send('OK', first.id, false, problem)
      const stored = await this.shared.mailbox.store(first)
      if (stored === 'stored') this.shared.announce(first)
      this.#send('OK', first.id, ...VERDICTS[stored])
    } else if (type === 'AUTH' && isSignedEvent(first)) {
      const crowded = this.#keys.size >= MAX_KEYS ? 'blocked: no more keys on this connection' : undefined
      const problem = throttled ?? crowded ?? authProblem(first, this.#challenge, this.shared.isOurs)
      if (!problem) this.#keys.add(first.pubkey)
      this.#send('OK', first.id, !problem, problem ?? '')
    } else this.#send('NOTICE', 'invalid: not a frame that this relay knows')
  }

  async #subscribe(id: string, filters: unknown[], throttled?: string): Promise<void> {
    const { limits, mailbox } = this.shared
    this.#subscriptions.delete(id)
    if (filters.length === 0 || filters.length > limits.filters || !filters.every(isFilter)) {
      return this.#send('CLOSED', id, 'invalid: not a filter that this relay knows')
    }
    const problem = throttled ?? this.#accessProblem(filters)
    if (problem) return this.#send('CLOSED', id, problem)
    this.#subscriptions.set(id, filters)
    for (const filter of filters) {
      const recipients = [...this.#keys].filter((key) => filter['#p']?.includes(key) ?? true)
      const authors = filter['#p'] ? [] : (filter.authors ?? [])
      for (const kind of [WRAP_KIND, RELAY_LIST_KIND].filter((each) => wants(filter, each))) {
        for await (const events of mailbox.find(kind, kind === WRAP_KIND ? recipients : authors, filter)) {
          if (this.#subscriptions.get(id) !== filters || this.socket.readyState !== this.socket.OPEN) return
          await Promise.all(events.map((json) => this.#flush(`["EVENT",${JSON.stringify(id)},${json}]`)))
        }
      }
    }
    this.#send('EOSE', id)
  }

  #accessProblem(filters: Filter[]): string | undefined {
    if (this.#subscriptions.size >= this.shared.limits.subscriptions) return 'blocked: close a subscription first'
    const asking = filters.filter((filter) => wants(filter, WRAP_KIND))
    if (asking.length > 0 && this.#keys.size === 0) return 'auth-required: wraps are served only to their recipient'
    const foreign = asking.some((filter) => filter['#p']?.every((key) => !this.#keys.has(key)))
    return foreign ? 'restricted: wraps are served only to their recipient' : undefined
  }

  #send(...frame: unknown[]): void {
    if (this.socket.bufferedAmount > this.shared.limits.backlogBytes) this.socket.terminate()
    else this.socket.send(JSON.stringify(frame))
  }

  #flush(frame: string): Promise<unknown> {
    return new Promise((resolve) => this.socket.send(frame, resolve))
  }
}

function wants(filter: Filter, kind: number): boolean {
  return filter.kinds?.includes(kind) ?? true
}
