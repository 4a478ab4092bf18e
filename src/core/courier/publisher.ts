import { setMaxListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Rumor, SignedEvent } from '../crypto/event.ts'
import type { Home } from '../home.ts'
import type { Published, RelayAddress, RelayPool, RelayTrouble } from '../relays/types.ts'
import { isMisdated } from './clock.ts'
import type { Directory, Handler } from './handler.ts'
import { myRelays } from './my-relays.ts'
import type { Route } from './outbox.ts'
import { RelayLists } from './relay-lists.ts'
import type { OutboxRow } from './rows.ts'
import { bitsFor, Sealer } from './sealer.ts'
import { isRetry, nextState, pauseAfterFailure } from './states.ts'

export type PublishResult =
  /** `rest` resolves when the slower relays have answered too. `falseDate` is one that its recipient can excuse. */
  | { readonly outcome: 'published'; readonly rest: Promise<unknown>; readonly falseDate?: number }
  | { readonly outcome: 'veto' }
  /** `wrap` is a mined one that no relay took, to be kept for the next try. */
  | { readonly outcome: 'failure'; readonly trouble: RelayTrouble; readonly wrap?: SignedEvent }

type Send = (relay: RelayAddress) => Promise<Published>

const MAX_STRAGGLERS = 100
const PASSING: readonly RelayTrouble[] = ['unreachable', 'timeout', 'rate_limited']

/** Asks the features whether a row may leave. Relays that are ready at the same moment share one asking. */
class Permit {
  refused = false
  error?: unknown
  #asking?: Promise<boolean>

  constructor(
    private readonly handlers: readonly Handler[],
    private readonly row: OutboxRow,
    private readonly rumor: Rumor,
  ) {}

  readonly mayLeave = (): Promise<boolean> => {
    this.#asking ??= this.#ask().finally(() => {
      this.#asking = undefined
    })
    return this.#asking
  }

  async #ask(): Promise<boolean> {
    try {
      for (const handler of this.handlers) this.refused ||= (await handler.mayLeave?.(this.row, this.rumor)) === false
      return !this.refused
    } catch (error) {
      // With no verdict it stays, and is tried again.
      this.error = error
      return false
    }
  }
}

/** One try at one row: seals it, mines it, and publishes it to all of its recipient's relays at once. */
export class Publisher {
  readonly #sealer: Sealer
  readonly #lists: RelayLists
  readonly #refuseBackdating = new Set<string>()
  readonly #closing = new AbortController()
  #stragglers = 0

  constructor(
    private readonly home: Home,
    private readonly pool: RelayPool,
    private readonly handlers: readonly Handler[],
    private readonly directory: Directory,
  ) {
    this.#sealer = new Sealer(home)
    this.#lists = new RelayLists(home, pool, handlers)
    setMaxListeners(MAX_STRAGGLERS, this.#closing.signal)
  }

  close(): void {
    this.#closing.abort()
  }

  /** Resolves as soon as one relay has it, or all have failed. Once `signal` aborts, nothing more of it leaves. */
  async publish(row: OutboxRow, signal: AbortSignal): Promise<PublishResult> {
    const route = await this.#routeOf(row)
    if (!route?.relays.length) return { outcome: 'failure', trouble: 'no_address' }
    const rumor: Rumor = JSON.parse(row.rumor)
    const bits = bitsFor(row, route)
    const permit = new Permit(this.handlers, row, rumor)
    const wraps = new Map<boolean, Promise<SignedEvent>>()
    const send: Send = async (relay) => {
      const recent = this.#refuseBackdating.has(relay.url)
      const wrap = wraps.get(recent) ?? this.#sealer.seal(row, rumor, { bits, recent, signal })
      wraps.set(recent, wrap)
      const options = { bulk: Boolean(row.bulk), signal, mayLeave: permit.mayLeave }
      const result = await this.pool.publish(relay, await wrap, options)
      if (result.ok || result.trouble !== 'too_old' || recent) return result
      this.#refuseBackdating.add(relay.url)
      return send(relay)
    }

    const tries = route.relays.map((relay) => ({ relay, result: send(relay) }))
    const followed = this.#followMove(row, route, send).catch(() => {})
    const isTaken = async ({ result }: (typeof tries)[number]): Promise<true> => (await result).ok || Promise.reject()
    if (await Promise.any(tries.map(isTaken)).catch(() => false)) {
      const chased = tries.map(async ({ relay, result }) => {
        const answer = await result
        if (!answer.ok && PASSING.includes(answer.trouble) && !permit.refused) void this.#chase(row, () => send(relay))
      })
      const falseDate = route.unmined && isMisdated(rumor) ? rumor.created_at : undefined
      return { outcome: 'published', rest: Promise.allSettled([...chased, followed]), falseDate }
    }
    const answers = await Promise.all(tries.map(({ result }) => result))
    if (permit.refused) return { outcome: 'veto' }
    if (permit.error) throw permit.error
    const troubles = answers.flatMap((answer) => (answer.ok ? [] : answer.trouble))
    // What a relay said tells more than silence does.
    const said = troubles.find((each) => each !== 'unreachable' && each !== 'unsafe_address')
    const wrap = bits > 0 && said !== 'clock' ? await wraps.get(false) : undefined
    return { outcome: 'failure', trouble: said ?? (troubles[0] as RelayTrouble), wrap }
  }

  /** A relay that the owner listens on is exempt from the address guard, whoever else names it. */
  async #routeOf(row: OutboxRow): Promise<Route | undefined> {
    const { home } = this
    if (row.recipient === home.keys.pubkey) {
      return { relays: (await home.relays()).map((url) => ({ url, trusted: true })), unmined: true }
    }
    const [route, mine] = await Promise.all([
      row.route ? (JSON.parse(row.route) as Route) : this.directory(home.store, row.recipient),
      myRelays(home),
    ])
    const relays = route?.relays.map(({ url, trusted }) => ({ url, trusted: trusted || mine.includes(url) })) ?? []
    return route && { ...route, relays }
  }

  /**
   * Another client tells us of a move only by its relay list, and silence from this program may mean a move that we
   * missed. In both cases the list is looked up, and the row also goes to any relay that is new.
   */
  async #followMove(row: OutboxRow, route: Route, send: Send): Promise<void> {
    const isUnanswered = isRetry(row) || row.failures > 0
    if (row.route || row.recipient === this.home.keys.pubkey || (route.unmined && !isUnanswered)) return
    const tried = new Set(route.relays.map(({ url }) => url))
    const mine = (await this.home.relays()).filter((url) => !tried.has(url)).map((url) => ({ url, trusted: true }))
    const followed = this.#lists.lookUp(row.recipient, [...route.relays, ...mine]).map(async (lookup) => {
      await lookup
      const added = (await this.#routeOf(row))?.relays.filter(({ url }) => !tried.has(url)) ?? []
      for (const { url } of added) tried.add(url)
      await Promise.all(added.map(send))
    })
    await Promise.allSettled(followed)
  }

  /** The relay that took it may never serve it, so one that was down is tried until a reply or the next repeat. */
  async #chase(row: OutboxRow, send: () => Promise<Published>): Promise<void> {
    if (nextState(row, 'published') !== 'awaiting' || row.bulk || this.#stragglers >= MAX_STRAGGLERS) return
    this.#stragglers++
    try {
      for (let failures = 4; ; failures++) {
        await sleep(pauseAfterFailure(failures), null, { ref: false, signal: this.#closing.signal })
        const sql = 'SELECT 1 FROM outbox WHERE id = ? AND sends = ?'
        const waiting = await this.home.store.get(sql, row.id, row.sends + 1)
        if (!waiting || (await send()).ok) return
      }
    } catch {
      // The courier has stopped. The row's own repeats remain.
    } finally {
      this.#stragglers--
    }
  }
}
