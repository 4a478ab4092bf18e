// The client's side of NIP-01, for the life of one socket: https://github.com/nostr-protocol/nips/blob/master/01.md
import type { WebSocket } from 'ws'
import { sign, throwawayKeys } from '../crypto/curve.ts'
import type { SignedEvent } from '../crypto/event.ts'
import type { Keys } from '../crypto/keys.ts'
import { parseJson } from '../text.ts'
import { toSeconds } from '../time.ts'
import { Auth } from './auth.ts'
import { dial, socketFailure } from './dial.ts'
import { failure, refusal, WITHDRAWN } from './refusal.ts'
import { MAX_CLOCK_OFFSET, type Timing } from './timing.ts'
import {
  AUTH_KIND,
  type Failure,
  type Filter,
  type Published,
  type PublishOptions,
  type RelayAddress,
} from './types.ts'

const MAX_RUBBISH = 50
const MESSAGE_TOO_BIG = 1009

export interface ConnectionOptions {
  readonly env: NodeJS.ProcessEnv
  readonly timing: Timing
  /** Answers every challenge at once. Without it, a throwaway key answers, and only when the relay insists. */
  readonly identity?: Keys
  /** It opened, closed, measured its latency or was let in. */
  readonly onChange?: () => void
}

export interface Listener {
  onEvent(event: unknown): void
  /** Keeps the request open after its stored events, until the relay ends it. */
  onEnd?(why: Failure): void
}

interface Waiter {
  readonly settle: (result: Published) => void
  readonly timer: NodeJS.Timeout
}

export class Connection {
  readonly opened: Promise<Published>
  readonly auth: Auth
  isOpen = false
  /** Why it closed. */
  ended?: Failure
  latency: number | null = null
  /** The relay's clock minus ours, from the handshake's Date header. */
  clockOffset: number | null = null
  #socket?: WebSocket
  #pulse?: NodeJS.Timeout
  #pingedAt?: number
  #heard = false
  #rubbish = 0
  #notice = ''
  /** The relay refused our sign-in for its date, which is then why it refuses all else. */
  #refusedForDate?: Failure
  #requests = 0
  /** By event id or request id, oldest first. */
  readonly #waiters = new Map<string, Waiter>()
  readonly #listeners = new Map<string, Listener>()

  constructor(
    readonly relay: RelayAddress,
    private readonly options: ConnectionOptions,
  ) {
    this.auth = new Auth((challenge) => this.#prove(challenge), options.timing)
    this.opened = this.#expect('open', options.timing.handshake).then((result) => {
      if (!result.ok) this.close(result)
      return result
    })
    dial(relay, options.env).then(
      (socket) => this.#attach(socket),
      (error) => this.close(socketFailure(error)),
    )
  }

  get clockIsWrong(): boolean {
    return Math.abs(this.clockOffset ?? 0) > MAX_CLOCK_OFFSET
  }

  /** The same event must not be under way twice. */
  publish(event: SignedEvent, { signal, mayLeave }: PublishOptions = {}): Promise<Published> {
    return this.#insisting(async () => {
      const vetoed = mayLeave !== undefined && !(await mayLeave())
      return vetoed || signal?.aborted ? WITHDRAWN : this.#exchange(event.id, ['EVENT', event])
    })
  }

  /** Resolves when the stored events have been handed over. */
  request(filter: Filter, listener: Listener): Promise<Published> {
    return this.#insisting(async () => {
      const id = `r${++this.#requests}`
      this.#listeners.set(id, listener)
      const result = await this.#exchange(id, ['REQ', id, filter])
      // A relay that never marks the end of its stored events may still send new ones.
      if (!listener.onEnd || (!result.ok && result.trouble !== 'timeout')) this.#forget(id)
      return result
    })
  }

  cancel(listener: Listener): void {
    for (const [id, each] of this.#listeners) if (each === listener) this.#forget(id)
  }

  /** Closes a socket that has gone silent, as one does after sleep or a change of network. */
  check(): void {
    if (!this.isOpen || this.#pingedAt !== undefined) return
    this.#pingedAt = performance.now()
    this.#heard = false
    this.#socket?.ping()
    this.#schedule(this.options.timing.reply, () => {
      this.#pingedAt = undefined
      if (this.#heard) this.#schedule(this.options.timing.ping, () => this.check())
      else this.close(failure('timeout', 'no answer to a ping'))
    })
  }

  close(why: Failure = failure('unreachable', 'closed')): void {
    if (this.ended) return
    this.ended = why
    this.isOpen = false
    clearTimeout(this.#pulse)
    this.#socket?.terminate()
    this.auth.release()
    for (const id of [...this.#listeners.keys()]) this.#end(id, why)
    for (const waiter of this.#waiters.values()) waiter.settle(why)
    this.options.onChange?.()
  }

  #attach(socket: WebSocket): void {
    this.#socket = socket
    socket.on('error', (error) => this.close(socketFailure(error)))
    if (this.ended) socket.terminate()
    socket.on('upgrade', ({ headers }) => {
      const offset = Date.parse(headers.date ?? '') - Date.now()
      this.clockOffset = Number.isNaN(offset) ? null : offset
    })
    socket.on('open', () => {
      this.isOpen = true
      this.#waiters.get('open')?.settle({ ok: true })
      this.check()
      this.options.onChange?.()
    })
    socket.on('message', (data) => this.#receive(parseJson(String(data))))
    socket.on('pong', () => {
      if (this.#pingedAt === undefined || this.ended) return
      this.latency = Math.round(performance.now() - this.#pingedAt)
      this.#pingedAt = undefined
      this.#schedule(this.options.timing.ping, () => this.check())
      this.options.onChange?.()
    })
    socket.on('close', (code, reason) =>
      this.close(failure(code === MESSAGE_TOO_BIG ? 'too_large' : 'unreachable', String(reason) || `closed (${code})`)),
    )
  }

  #receive(frame: unknown): void {
    if (this.ended) return
    this.#heard = true
    const [type, id, value, words] = Array.isArray(frame) ? frame : []
    if (typeof type !== 'string' || typeof id !== 'string') {
      if (++this.#rubbish > MAX_RUBBISH) this.close(failure('rubbish'))
      return
    }
    this.#rubbish = 0
    const waiter = this.#waiters.get(id)
    const listener = this.#listeners.get(id)
    if (type === 'EVENT' && listener) {
      waiter?.timer.refresh()
      listener.onEvent(value)
    } else if (type === 'EOSE' && listener) waiter?.settle({ ok: true })
    else if (type === 'CLOSED' && listener) this.#end(id, refusal(value))
    else if (type === 'OK' && !listener) {
      const stored = value === true || (typeof words === 'string' && words.startsWith('duplicate:'))
      waiter?.settle(stored ? { ok: true } : refusal(words))
    } else if (type === 'AUTH') {
      this.auth.challenged(id)
      if (this.options.identity) void this.auth.answer().then(this.options.onChange)
    } else if (type === 'NOTICE') {
      // Some relays refuse this way, naming nothing. They answer in order, so it is about the oldest thing asked.
      const why = refusal(id)
      this.#notice = why.detail
      if (why.trouble !== 'refused') this.#waiters.values().next().value?.settle(why)
    }
  }

  /** Asks again if the relay wanted to know first who is asking. */
  async #insisting(ask: () => Promise<Published>): Promise<Published> {
    const opened = await this.opened
    if (!opened.ok) return opened
    for (let tries = 1; ; tries++) {
      const round = this.auth.round
      const result = await ask()
      if (result.ok || this.ended) return result
      if (result.trouble === 'too_old' && this.clockIsWrong) return failure('clock', result.detail)
      // Not every relay says that authentication is what it wants.
      if (result.trouble === 'refused' && round === 0) await this.auth.answer()
      const again = result.trouble === 'auth_refused' ? await this.auth.advance(round) : this.auth.round > round
      if (again && tries < 3) continue
      return this.ended ?? (result.trouble === 'auth_refused' ? (this.#refusedForDate ?? result) : result)
    }
  }

  async #prove(challenge: string): Promise<Published> {
    const tags = [
      ['relay', this.relay.url],
      ['challenge', challenge],
    ]
    // By the relay's own clock, since it may allow as little as a minute either way.
    const created_at = toSeconds(Date.now() + (this.clockOffset ?? 0))
    const event = sign(this.options.identity ?? throwawayKeys(), { kind: AUTH_KIND, tags, content: '', created_at })
    const answer = await this.#exchange(event.id, ['AUTH', event], this.options.timing.auth)
    const isAboutDate = !answer.ok && (answer.trouble === 'clock' || answer.trouble === 'too_old')
    this.#refusedForDate = isAboutDate ? failure('clock', answer.detail) : undefined
    return answer
  }

  #exchange(id: string, frame: unknown[], patience = this.options.timing.reply): Promise<Published> {
    if (this.ended) return Promise.resolve(this.ended)
    this.#socket?.send(JSON.stringify(frame))
    return this.#expect(id, patience)
  }

  #expect(id: string, patience: number): Promise<Published> {
    return new Promise((resolve) => {
      const settle = (result: Published): void => {
        clearTimeout(timer)
        this.#waiters.delete(id)
        resolve(result)
      }
      const timer = setTimeout(() => settle(failure(this.#rubbish ? 'rubbish' : 'timeout', this.#notice)), patience)
      this.#waiters.set(id, { settle, timer })
    })
  }

  #end(id: string, why: Failure): void {
    const listener = this.#listeners.get(id)
    const waiter = this.#waiters.get(id)
    this.#listeners.delete(id)
    if (waiter) waiter.settle(why)
    else listener?.onEnd?.(why)
  }

  #forget(id: string): void {
    if (this.#listeners.delete(id) && this.isOpen) this.#socket?.send(JSON.stringify(['CLOSE', id]))
  }

  #schedule(delay: number, work: () => void): void {
    clearTimeout(this.#pulse)
    this.#pulse = setTimeout(work, delay)
  }
}
