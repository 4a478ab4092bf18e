// The loop that takes waiting questions and gives each to an attempt.
import { rm } from 'node:fs/promises'
import { isDeepStrictEqual } from 'node:util'
import { claimed } from '../claim.ts'
import { config } from '../config.ts'
import { causeOf } from '../errors.ts'
import type { Scope } from '../fence/types.ts'
import type { Home } from '../home.ts'
import { fenceOver } from '../scopes/fences.ts'
import { readScope } from '../scopes/scopes.ts'
import { rememberProfile } from '../scopes/surroundings.ts'
import type { Running, Work } from '../store/duty.ts'
import { tellWaiting } from '../tickets/receipts.ts'
import { grantOf } from '../tickets/release.ts'
import { getTicket } from '../tickets/tickets.ts'
import { mayStart } from '../tickets/turns.ts'
import type { Ticket } from '../tickets/types.ts'
import { MINUTE, SECOND } from '../time.ts'
import { runsFolder } from './agent.ts'
import { AnswerAttempt, type AttemptResult, type Ending } from './attempt.ts'
import { type ResponderHealth, responderPaused } from './duty.ts'
import type { EngineTrouble } from './engine.ts'
import { engineNamed } from './engines/index.ts'
import { type HealthEvent, HealthReporter, Setback } from './health.ts'
import { claim, leaveToOwner, type QueueHead, reclaim, waitingHeads } from './queue.ts'
import { RelayReadiness } from './readiness.ts'
import type { Prove } from './run-engine.ts'
import { type EngineSettings, keepEngine, readEngineSettings } from './settings.ts'

/** No event holds a key, or any text of a question, an answer or a file. */
export type ResponderEvent =
  | { readonly type: 'started' | 'manual' | 'limited' | Ending; readonly ticket: string; readonly contact: string }
  | HealthEvent

export interface ResponderOptions {
  readonly onEvent?: (event: ResponderEvent) => void
  /** In place of the saved profile, for this process alone. */
  readonly profile?: string
  /** With it, an engine that must pass the proof is proved when first needed. Without it, that waits for `doctor`. */
  readonly prove?: Prove
  /** For each try. */
  readonly timeLimit?: number
  /** After a trouble. */
  readonly firstPause?: number
  /** For a home that gets its messages by some other way than its courier. */
  readonly readiness?: Pick<RelayReadiness, 'allows' | 'forget' | 'stop'>
}

/** The work of `responderDuty`. */
export function responderWork(home: Home, options: ResponderOptions = {}): Work<ResponderHealth> {
  return (report) => new Responder(home, options, report)
}

class Responder implements Running {
  readonly #inHand = new Map<string, { attempt: AnswerAttempt; done: Promise<void> }>()
  /** When each contact last had a turn. */
  readonly #turns = new Map<string, number>()
  /** By ticket, how often in a row it has gone back to the queue at no cost, after an attempt had begun on it. */
  readonly #putBack = new Map<string, number>()
  readonly #setback: Setback
  readonly #health: HealthReporter
  readonly #readiness: NonNullable<ResponderOptions['readiness']>
  readonly #unfollow: () => Promise<void>
  #turn = 0
  #settings?: EngineSettings
  /** What askers were last told. */
  #responding?: boolean
  #stopping = false

  constructor(
    private readonly home: Home,
    private readonly options: ResponderOptions,
    report: (health: ResponderHealth) => void,
  ) {
    this.#setback = new Setback(options.firstPause ?? 5 * SECOND, () => home.store.doorbell.ring())
    this.#health = new HealthReporter(report, options.onEvent)
    this.#readiness = options.readiness ?? new RelayReadiness(home.store)
    this.#unfollow = home.store.follow(
      () => this.#look(),
      (error) => this.#suffer({ code: 'system', detail: causeOf(error) }),
    )
  }

  async stop(): Promise<void> {
    this.#stopping = true
    this.#readiness.stop()
    await this.#unfollow()
    const runs = [...this.#inHand.values()]
    for (const { attempt } of runs) attempt.stop()
    await Promise.all(runs.map(({ done }) => done))
    // A store that cannot be written must not keep the responder from stopping.
    if (this.#responding) await this.#tellAskers(false).catch(() => {})
    this.#setback.recover()
    this.#health.stop()
  }

  async #prepare(): Promise<void> {
    const { home, options } = this
    const { engine, profile } = await readEngineSettings(home, { profile: options.profile })
    await keepEngine(home, engine)
    if (options.profile && profile) await home.store.transaction((tx) => rememberProfile(tx, profile))
    await Promise.all([reclaim(home.store), rm(runsFolder(home.dir), { recursive: true, force: true })])
  }

  async #look(): Promise<void> {
    const { home } = this
    if (!this.#settings) await this.#prepare()
    const [settings, parallel, paused, answersHere] = await Promise.all([
      readEngineSettings(home, { profile: this.options.profile }),
      config.parallel.read(home.store),
      responderPaused.read(home.store),
      claimed.read(home.store),
      ...[...this.#inHand.values()].map(({ attempt }) => attempt.review()),
    ])
    if (!isDeepStrictEqual(settings, this.#settings)) this.#setback.recover()
    this.#settings = settings
    if (!answersHere) for (const { attempt } of this.#inHand.values()) attempt.stop()
    const scopeTrouble = paused || !answersHere ? undefined : await this.#fill(settings, parallel)
    const trouble = this.#setback.trouble ?? scopeTrouble ?? null
    const { engine, profile } = settings
    this.#health.publish({ engine, profile, busy: this.#inHand.size, parallel, paused, trouble })
    if (answersHere) await this.#tellAskers(!paused)
  }

  async #tellAskers(responding: boolean): Promise<void> {
    const { home } = this
    if (responding === this.#responding) return
    await home.store.transaction((tx) => tellWaiting(tx, home, responding))
    this.#responding = responding
  }

  /** Takes questions while there is room. Gives the trouble of a scope that a question is waiting for, if any. */
  async #fill(settings: EngineSettings, parallel: number): Promise<EngineTrouble | undefined> {
    const { home } = this
    const byHand = !engineNamed(settings.engine).answer
    // Each is taken once at most, so that one which stays in the queue cannot keep this loop turning.
    const taken: string[] = []
    while (!this.#stopping && !this.#setback.resting) {
      const inHand = [...this.#inHand.keys(), ...taken]
      const heads = this.#inFairOrder(await waitingHeads(home.store, inHand))
      // With no question left to try, a trouble would otherwise be shown for ever.
      if (heads.length === 0 && inHand.length === 0) this.#setback.recover()
      const { head, scope, trouble } = await this.#nextAmong(heads, byHand)
      // After a trouble, one question alone finds out whether it is over.
      const full = this.#setback.resting || this.#inHand.size >= (this.#setback.trouble ? 1 : parallel)
      if (!head || (full && !byHand)) return trouble
      this.#readiness.forget(head.id)
      const ticket = byHand ? await leaveToOwner(home, head.id) : await claim(home, head.id)
      if (ticket && scope) this.#start(ticket, scope, settings)
      else if (await this.#reportUntaken(head.id)) taken.push(head.id)
    }
    return undefined
  }

  /** The first question that may be taken now. One whose permission has ended is taken too, to be refused. */
  async #nextAmong(
    heads: readonly QueueHead[],
    byHand: boolean,
  ): Promise<{ head?: QueueHead; scope?: Scope; trouble?: EngineTrouble }> {
    const { home } = this
    let trouble: EngineTrouble | undefined
    for (const head of heads) {
      const grant = await grantOf(home.store, head)
      const scope = grant && !byHand ? await readScope(home.store, grant.scope) : undefined
      if (grant && !byHand && !scope) trouble ??= { code: 'no_scope', detail: grant.scope }
      else if (scope && (await hasUnreadableRef(home, scope)))
        trouble ??= { code: 'unreadable_ref', detail: scope.name }
      else if (await this.#mayTake(head, byHand)) return { head, scope, trouble }
    }
    return { trouble }
  }

  async #mayTake(head: QueueHead, byHand: boolean): Promise<boolean> {
    const tasks = [...this.#inHand.values()].map(({ attempt }) => attempt.task)
    const spending = tasks
      .filter(({ settings }) => engineNamed(settings.engine).hasModel)
      .map(({ ticket }) => ticket.pubkey)
    if (!(await mayStart(this.home, head.id, spending))) return false
    // Leaving a question to the owner reads no file, and what they write waits for the relays before it leaves.
    return byHand || this.#readiness.allows(head)
  }

  /** Whoever has the fewest questions in hand comes first, and then whoever has gone longest without a turn. */
  #inFairOrder(heads: QueueHead[]): QueueHead[] {
    const askers = [...this.#inHand.values()].map(({ attempt }) => attempt.task.ticket.pubkey)
    const load = ({ pubkey }: QueueHead): number => askers.filter((each) => each === pubkey).length
    const turn = ({ pubkey }: QueueHead): number => this.#turns.get(pubkey) ?? 0
    return heads.sort((a, b) => load(a) - load(b) || turn(a) - turn(b))
  }

  /** True if it is still in the queue. */
  async #reportUntaken(id: string): Promise<boolean> {
    const ticket = await getTicket(this.home.store, id)
    const tell = (type: 'manual' | 'limited' | 'passed'): void =>
      this.options.onEvent?.({ type, ticket: id, contact: ticket?.contact ?? '' })
    if (ticket?.state === 'held') tell('manual')
    else if (ticket?.reason === 'limit') tell('limited')
    else if (ticket?.detail === 'passed') tell('passed')
    return ticket?.state === 'queued' || ticket?.state === 'answering'
  }

  #start(ticket: Ticket, scope: Scope, settings: EngineSettings): void {
    const { onEvent, prove, timeLimit = 5 * MINUTE } = this.options
    const about = { ticket: ticket.id, contact: ticket.contact }
    const putBack = this.#putBack.get(ticket.id) ?? 0
    const onStart = (): void => onEvent?.({ type: 'started', ...about })
    const attempt = new AnswerAttempt(this.home, { ticket, scope, settings, prove, timeLimit, putBack, onStart })
    const conclude = ({ ending, trouble, isSuspect }: AttemptResult): void => {
      if (isSuspect) this.#putBack.set(ticket.id, putBack + 1)
      else if (ending !== 'retry') this.#putBack.delete(ticket.id)
      // What went wrong under other settings says nothing of the present ones.
      if (trouble && isDeepStrictEqual(settings, this.#settings)) this.#suffer(trouble)
      else if (ending !== 'stopped' && ending !== 'passed') this.#setback.recover()
      if (!trouble) onEvent?.({ type: ending, ...about })
    }
    const done = attempt
      .run()
      .then(conclude)
      .catch((error) => this.#suffer({ code: 'system', detail: causeOf(error) }))
      .finally(() => {
        this.#inHand.delete(ticket.id)
        this.home.store.doorbell.ring()
      })
    this.#inHand.set(ticket.id, { attempt, done })
    this.#turns.set(ticket.pubkey, ++this.#turn)
  }

  #suffer(trouble: EngineTrouble): void {
    this.#setback.suffer(trouble)
    const { last } = this.#health
    if (last) this.#health.publish({ ...last, trouble: this.#setback.trouble ?? null })
  }
}

/** That folder would look empty, and every answer from it would be a false "the files do not say". */
async function hasUnreadableRef(home: Home, scope: Scope): Promise<boolean> {
  if (!scope.pins?.some(({ files }) => files === 'ref')) return false
  return (await fenceOver(home, async () => scope)).unreadableRef()
}
