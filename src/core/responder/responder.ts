import { rm } from 'node:fs/promises'
import { isDeepStrictEqual } from 'node:util'
import { config } from '../config.ts'
import type { Scope } from '../fence/types.ts'
import type { Home } from '../home.ts'
import { readScope, rememberProfile } from '../scopes/scopes.ts'
import type { Running, Work } from '../store/duty.ts'
import { getTicket, moveTicket, type Ticket } from '../tickets/tickets.ts'
import { MINUTE, SECOND } from '../time.ts'
import { runsFolder } from './agent.ts'
import { AnswerAttempt, causeOf, type Ending } from './attempt.ts'
import { type ResponderHealth, responderPaused } from './duty.ts'
import type { EngineTrouble } from './engine.ts'
import { engineNamed } from './engines/index.ts'
import { claim, type Head, reclaim, waitingHeads } from './queue.ts'
import type { Prove } from './run-engine.ts'
import { type EngineSettings, readEngineSettings } from './settings.ts'

export { pauseResponder, type ResponderHealth, responderDuty, responderPaused } from './duty.ts'

/** No event holds a key, or any text of a question, an answer or a file. */
export type ResponderEvent =
  | { readonly type: 'started' | 'manual' | Ending; readonly ticket: string; readonly contact: string }
  | { readonly type: 'ready' | 'paused' | 'trouble' | 'recovered'; readonly health: ResponderHealth }

export interface ResponderOptions {
  readonly onEvent?: (event: ResponderEvent) => void
  /** In place of the saved profile, for this process alone. */
  readonly profile?: string
  /** With it, an engine that must pass the proof is proved when first needed. Without it, that waits for `doctor`. */
  readonly prove?: Prove
  /** For each try. */
  readonly timeLimit?: number
  /** After a trouble. It doubles each time that the trouble is still there. */
  readonly firstPause?: number
}

const LONGEST_PAUSE = 5 * MINUTE
/** Each report wakes every process, so the busy count of a question that takes an instant is never reported. */
const REPORT_DELAY = 150

/** The work of `responderDuty`. */
export function responderWork(home: Home, options: ResponderOptions = {}): Work<ResponderHealth> {
  return (report) => new Responder(home, options, report)
}

class Responder implements Running {
  readonly #inHand = new Map<string, { attempt: AnswerAttempt; done: Promise<void> }>()
  /** When each contact last had a turn. */
  readonly #turns = new Map<string, number>()
  /** By ticket, how often in a row the vendor has failed after the model had the question. */
  readonly #breakdowns = new Map<string, number>()
  readonly #unfollow: () => Promise<void>
  #turn = 0
  #settings?: EngineSettings
  #health?: ResponderHealth
  #trouble?: EngineTrouble
  #setbacks = 0
  #resumeTimer?: NodeJS.Timeout
  #reportTimer?: NodeJS.Timeout
  #stopping = false

  constructor(
    private readonly home: Home,
    private readonly options: ResponderOptions,
    private readonly report: (health: ResponderHealth) => void,
  ) {
    this.#unfollow = home.store.follow(
      () => this.#look(),
      (error) => this.#suffer({ code: 'system', detail: causeOf(error) }),
    )
  }

  async stop(): Promise<void> {
    this.#stopping = true
    await this.#unfollow()
    const runs = [...this.#inHand.values()]
    for (const { attempt } of runs) attempt.stop()
    await Promise.all(runs.map(({ done }) => done))
    clearTimeout(this.#resumeTimer)
    clearTimeout(this.#reportTimer)
  }

  get #resting(): boolean {
    return Date.now() < (this.#trouble?.resumesAt ?? 0)
  }

  async #prepare(): Promise<void> {
    const { home, options } = this
    const { profile } = await readEngineSettings(home, { profile: options.profile })
    if (options.profile && profile) await home.store.transaction((tx) => rememberProfile(tx, profile))
    await Promise.all([reclaim(home.store), rm(runsFolder(home.dir), { recursive: true, force: true })])
  }

  async #look(): Promise<void> {
    const { home } = this
    if (!this.#settings) await this.#prepare()
    const [settings, parallel, paused] = await Promise.all([
      readEngineSettings(home, { profile: this.options.profile }),
      config.parallel.read(home.store),
      responderPaused.read(home.store),
      ...[...this.#inHand.values()].map(({ attempt }) => attempt.review()),
    ])
    if (!isDeepStrictEqual(settings, this.#settings)) this.#recover()
    this.#settings = settings
    const missingScope = paused ? undefined : await this.#fill(settings, parallel)
    const trouble = this.#trouble ?? (missingScope ? { code: 'no_scope' as const, detail: missingScope } : null)
    const { engine, profile } = settings
    this.#publish({ engine, profile, busy: this.#inHand.size, parallel, paused, trouble })
  }

  /** Takes questions while there is room. Gives the name of a scope that a question is waiting for, if any. */
  async #fill(settings: EngineSettings, parallel: number): Promise<string | undefined> {
    const { store } = this.home
    while (!this.#stopping && !this.#resting) {
      const inHand = [...this.#inHand.keys()]
      const heads = this.#inFairOrder(await waitingHeads(store, inHand))
      // With no question left to try, a trouble would otherwise be shown for ever.
      if (heads.length === 0 && inHand.length === 0) this.#recover()
      if (!engineNamed(settings.engine).answer && heads.length > 0) {
        for (const { id } of heads) await this.#holdForOwner(id)
        continue
      }
      const names = [...new Set(heads.map((head) => head.scope))]
      const scopes = await Promise.all(names.map((name) => readScope(store, name)))
      const scopeOf = (head?: Head): Scope | undefined => head && scopes[names.indexOf(head.scope)]
      const head = heads.find(scopeOf)
      const scope = scopeOf(head)
      // After a trouble, one question alone finds out whether it is over.
      const full = this.#resting || this.#inHand.size >= (this.#trouble ? 1 : parallel)
      if (!head || !scope || full) return names.find((_, index) => !scopes[index])
      const ticket = await claim(store, head.id)
      if (ticket) this.#start(ticket, scope, settings)
    }
    return undefined
  }

  /** Whoever has the fewest questions in hand comes first, and then whoever has gone longest without a turn. */
  #inFairOrder(heads: Head[]): Head[] {
    const askers = [...this.#inHand.values()].map(({ attempt }) => attempt.task.ticket.pubkey)
    const load = ({ pubkey }: Head): number => askers.filter((each) => each === pubkey).length
    const turn = ({ pubkey }: Head): number => this.#turns.get(pubkey) ?? 0
    return heads.sort((a, b) => load(a) - load(b) || turn(a) - turn(b))
  }

  async #holdForOwner(id: string): Promise<void> {
    const held = await this.home.store.transaction(async (tx) => {
      const ticket = await getTicket(tx, id)
      return ticket && moveTicket(tx, ticket, 'hold')
    })
    if (held) this.options.onEvent?.({ type: 'manual', ticket: id, contact: held.contact })
  }

  #start(ticket: Ticket, scope: Scope, settings: EngineSettings): void {
    const { home } = this
    const { onEvent, prove, timeLimit = 5 * MINUTE } = this.options
    const about = { ticket: ticket.id, contact: ticket.contact }
    const breakdowns = this.#breakdowns.get(ticket.id) ?? 0
    const attempt = new AnswerAttempt(home, { ticket, scope, settings, prove, timeLimit, breakdowns })
    const done = attempt
      .run()
      .then(({ ending, trouble, brokeDown }) => {
        if (brokeDown) this.#breakdowns.set(ticket.id, breakdowns + 1)
        else if (ending !== 'retry') this.#breakdowns.delete(ticket.id)
        // What went wrong under other settings says nothing of the present ones.
        if (trouble && isDeepStrictEqual(settings, this.#settings)) this.#suffer(trouble)
        else if (ending !== 'stopped') this.#recover()
        if (!trouble) onEvent?.({ type: ending, ...about })
      })
      .catch((error) => this.#suffer({ code: 'system', detail: causeOf(error) }))
      .finally(() => {
        this.#inHand.delete(ticket.id)
        home.store.doorbell.ring()
      })
    this.#inHand.set(ticket.id, { attempt, done })
    this.#turns.set(ticket.pubkey, ++this.#turn)
    onEvent?.({ type: 'started', ...about })
  }

  #suffer(trouble: EngineTrouble): void {
    // Questions that were running side by side meet the same trouble.
    if (this.#resting) return
    const pause = Math.min((this.options.firstPause ?? 5 * SECOND) * 2 ** this.#setbacks++, LONGEST_PAUSE)
    this.#trouble = { ...trouble, resumesAt: Math.max(Date.now() + pause, trouble.resumesAt ?? 0) }
    // A longer wait, or a timer that fires a moment early, is left to the doorbell's slow poll.
    clearTimeout(this.#resumeTimer)
    this.#resumeTimer = setTimeout(() => this.home.store.doorbell.ring(), pause + 10)
    if (this.#health) this.#publish({ ...this.#health, trouble: this.#trouble })
  }

  #recover(): void {
    this.#trouble = undefined
    this.#setbacks = 0
  }

  #publish(health: ResponderHealth): void {
    const last = this.#health
    if (isDeepStrictEqual(health, last)) return
    this.#health = health
    const tell = (type: 'ready' | 'paused' | 'trouble' | 'recovered'): void => this.options.onEvent?.({ type, health })
    if (health.engine !== last?.engine || health.paused !== last.paused) tell(health.paused ? 'paused' : 'ready')
    if (!isDeepStrictEqual(health.trouble, last?.trouble ?? null)) tell(health.trouble ? 'trouble' : 'recovered')

    if (!isDeepStrictEqual({ ...last, busy: health.busy }, health)) this.report(health)
    else {
      this.#reportTimer ??= setTimeout(() => {
        this.#reportTimer = undefined
        this.report(this.#health ?? health)
      }, REPORT_DELAY)
    }
  }
}
