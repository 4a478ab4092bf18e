import { isDeepStrictEqual } from 'node:util'
import { causeOf } from '../errors.ts'
import { HISTORY_TOOL_NAMES } from '../fence/lockdown/lockdown.ts'
import { ASKER_PREFIX, type Scope } from '../fence/types.ts'
import type { Home } from '../home.ts'
import { fenceOver } from '../scopes/fences.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { clip } from '../text.ts'
import { refuse, sendAnswer } from '../tickets/answering.ts'
import { filesOf, isLong } from '../tickets/files.ts'
import { grantOf, threadOf } from '../tickets/release.ts'
import { getTicket, moveTicket, recordSteps } from '../tickets/tickets.ts'
import { holdTicket, passOn } from '../tickets/turns.ts'
import type { Answer, Step, Ticket } from '../tickets/types.ts'
import { filesShown } from '../tickets/view.ts'
import { MAX_QUESTION } from '../tickets/wire.ts'
import { SECOND } from '../time.ts'
import type { EngineOutcome, EngineTrouble, EngineUsage } from './engine.ts'
import { engineNamed } from './engines/index.ts'
import { scopeFor } from './queue.ts'
import { type Prove, runEngine } from './run-engine.ts'
import type { EngineSettings } from './settings.ts'
import { bindTools, type Question, type Tools } from './tools.ts'

/** `stopped` costs no try: the ticket was decided by someone else, or is back in the queue. */
export type Ending = 'answered' | 'held' | 'passed' | 'retry' | 'failed' | 'stopped'

export interface AttemptTask {
  readonly ticket: Ticket
  readonly scope: Scope
  readonly settings: EngineSettings
  readonly prove?: Prove
  /** How often in a row an attempt at this ticket has been `isSuspect`. */
  readonly putBack: number
  readonly timeLimit: number
  /** Called just before the engine starts, if it does. */
  onStart(): void
}

export interface AttemptResult {
  readonly ending: Ending
  readonly trouble?: EngineTrouble
  /** It went back to the queue at no cost, for a cause that may be this question's own. */
  readonly isSuspect?: boolean
}

const MAX_TRIES = 2
/** A vendor that is down fails before the question too. One that keeps failing only after it has met a bad question. */
const MAX_BREAKDOWNS = 2
/** An owner may change a scope a few times under one question. Whatever restarts it more often must not do so for ever. */
const MAX_RESTARTS = 10
/** How long an engine that has replied may take to report its usage. */
const GRACE = 20 * SECOND
/** A tool result must stay under about 30 KB, so a long thread loses its oldest turns. */
const THREAD_BYTES = 12_000

/** One try at one claimed ticket. However it ends, the ticket is then decided or back in the queue. */
export class AnswerAttempt {
  readonly #controller = new AbortController()
  readonly #steps: Step[] = []
  readonly #unsaved: Step[] = []
  #attachments: readonly string[] = []
  #timer?: NodeJS.Timeout
  #revealed = false
  #timedOut = false
  #restarted = false
  #decision?: Promise<Ending>

  constructor(
    private readonly home: Home,
    readonly task: AttemptTask,
  ) {}

  stop(): void {
    this.#controller.abort()
  }

  /** Stops the engine if the ticket has ended, or if the contact's scope is no longer the one that it has read from. */
  async review(): Promise<void> {
    if (this.#decision) return
    const { store } = this.home
    const [row, sameScope] = await Promise.all([
      store.get<Pick<Ticket, 'state'>>('SELECT state FROM tickets WHERE id = ?', this.task.ticket.id),
      this.#hasSameScope(store),
    ])
    if (!this.#decision && (row?.state !== 'answering' || !sameScope)) this.stop()
  }

  async run(): Promise<AttemptResult> {
    const result = await this.#try()
    const { trouble } = result
    return { ...result, isSuspect: trouble ? this.#revealed && trouble.code === 'overloaded' : this.#restarted }
  }

  async #try(): Promise<AttemptResult> {
    const { home } = this
    const { ticket, settings, prove, timeLimit } = this.task
    const { signal } = this.#controller
    const tools = await this.#bindTools()
    if (ticket.toTeam && !(await this.#knowsOfIt(tools))) {
      return { ending: await home.store.transaction((tx) => this.#pass(tx)) }
    }

    this.task.onStart()
    this.#stopAfter(timeLimit)
    const outcome = await runEngine(home, settings, { tools, signal, prove }).catch(
      (error): EngineOutcome => ({ trouble: { code: 'system', detail: causeOf(error) } }),
    )
    clearTimeout(this.#timer)
    const interrupted = signal.aborted && !this.#timedOut
    this.stop()

    if (outcome.usage) await this.#addUsage(outcome.usage)
    if (this.#decision) return { ending: await this.#decision }
    const trouble = interrupted ? undefined : this.#ownersTrouble(outcome.trouble)
    const ending = await home.store.transaction((tx) =>
      interrupted ? this.#restart(tx) : this.#giveUp(tx, Boolean(trouble)),
    )
    return { ending, trouble }
  }

  #stopAfter(delay: number): void {
    clearTimeout(this.#timer)
    this.#timer = setTimeout(() => {
      this.#timedOut = true
      this.stop()
    }, delay)
  }

  /** A vague failure may be the question's doing, but not before the engine has seen it. */
  #ownersTrouble(trouble?: EngineTrouble): EngineTrouble | undefined {
    if (this.#timedOut) return this.#revealed ? undefined : { code: 'overloaded' }
    const code = trouble?.code
    const keepsBreaking = code === 'overloaded' && this.task.putBack >= MAX_BREAKDOWNS
    return this.#revealed && (code === 'refused' || code === 'system' || keepsBreaking) ? undefined : trouble
  }

  async #bindTools(): Promise<Tools> {
    const { home } = this
    const { ticket, settings } = this.task
    const files = ticket.files.length > 0 || isLong(ticket.question) ? await filesOf(home.store, ticket) : []
    this.#attachments = files.map(({ name }) => ASKER_PREFIX + name)
    const fence = await fenceOver(home, () => scopeFor(home.store, ticket), files)
    return bindTools({
      fence,
      withHistory: await fence.hasHistory(),
      source: settings.engine,
      signal: this.#controller.signal,
      question: () => {
        this.#revealed = true
        return this.#question()
      },
      onStep: (step) => this.#record(step),
      onAnswer: async (answer) => {
        this.#stopAfter(GRACE)
        this.#decision = home.store.transaction((tx) => this.#decide(tx, answer, fence.pathsNamed()))
        await this.#decision
      },
    })
  }

  async #question(): Promise<Question> {
    const earlier = (await threadOf(this.home, this.task.ticket)).map(({ question, answer }) => ({
      question: clip(question, 1500),
      answer: answer && clip(answer.text, 3000),
    }))
    while (earlier.length > 1 && Buffer.byteLength(JSON.stringify(earlier)) > THREAD_BYTES) earlier.shift()
    // A longer one is among the attachments, whole.
    const text = clip(this.task.ticket.question, MAX_QUESTION)
    return { text, earlier, ...(this.#attachments.length > 0 && { attachments: this.#attachments }) }
  }

  /** A question to a whole team starts an engine only where a search with no model finds something. */
  async #knowsOfIt(tools: Tools): Promise<boolean> {
    const { findPassages, isRelevant } = await import('./passages.ts')
    const question = await this.#question()
    // If the search fails, the engine finds out why, or is stopped as it starts.
    return findPassages(tools, question).then(isRelevant, () => true)
  }

  async #pass(tx: Transaction): Promise<Ending> {
    if (!(await this.#hasSameScope(tx))) return this.#restart(tx)
    const ticket = await this.#closeRecord(tx)
    return ticket && (await passOn(tx, this.home, ticket)) ? 'passed' : 'stopped'
  }

  /** What a model reads leaves the machine at once, so it is saved first. Otherwise it is saved with the decision. */
  async #record(step: Step): Promise<void> {
    const { ticket, settings } = this.task
    this.#steps.push(step)
    if (!engineNamed(settings.engine).hasModel) this.#unsaved.push(step)
    else await this.home.store.transaction((tx) => recordSteps(tx, ticket.id, [step]))
  }

  async #hasSameScope(db: Reader): Promise<boolean> {
    return isDeepStrictEqual(await scopeFor(db, this.task.ticket), this.task.scope)
  }

  /** Saves the last steps, and gives the ticket if it is still ours to decide. */
  async #closeRecord(tx: Transaction): Promise<Ticket | undefined> {
    const { id } = this.task.ticket
    if (this.#unsaved.length > 0) await recordSteps(tx, id, this.#unsaved.splice(0))
    const ticket = await getTicket(tx, id)
    return ticket?.state === 'answering' ? ticket : undefined
  }

  async #decide(tx: Transaction, answer: Answer, named: readonly string[]): Promise<Ending> {
    if (!(await this.#hasSameScope(tx))) return this.#restart(tx)
    const ticket = await this.#closeRecord(tx)
    if (!ticket) return 'stopped'
    const usage = { ...ticket.usage, engine: this.task.settings.engine }
    const history = this.#steps.some(({ tool }) => HISTORY_TOOL_NAMES.some((name) => name === tool))
    const provenance = { scope: this.task.scope, paths: filesShown(this.#steps), named, ...(history && { history }) }
    const decided = (await grantOf(tx, ticket))?.review
      ? await holdTicket(tx, this.home, ticket, { answer, usage, provenance })
      : await sendAnswer(tx, this.home, ticket, answer, { usage, provenance })
    return decided?.state === 'held' || decided?.state === 'answered' ? decided.state : 'stopped'
  }

  #restart(tx: Transaction): Promise<Ending> {
    return this.#giveUp(tx, this.task.putBack < MAX_RESTARTS)
  }

  async #giveUp(tx: Transaction, blameless: boolean): Promise<Ending> {
    const ticket = await this.#closeRecord(tx)
    if (!ticket) return 'stopped'
    if (!blameless && ticket.tries >= MAX_TRIES) {
      await refuse(tx, this.home, ticket, 'unanswered', 'failed')
      return 'failed'
    }
    await moveTicket(tx, ticket, 'put_back', { tries: ticket.tries - Number(blameless) })
    this.#restarted = blameless
    return blameless ? 'stopped' : 'retry'
  }

  /** An agent reports it last, when the answer has already left. Every try counts. */
  #addUsage({ model, inputTokens, outputTokens, costUsd }: EngineUsage): Promise<void> {
    const { ticket, settings } = this.task
    const earlier = ticket.usage
    const usage = {
      engine: settings.engine,
      model,
      inputTokens: inputTokens + (earlier?.inputTokens ?? 0),
      outputTokens: outputTokens + (earlier?.outputTokens ?? 0),
      costUsd: costUsd === undefined ? earlier?.costUsd : costUsd + (earlier?.costUsd ?? 0),
    }
    const sql = 'UPDATE tickets SET usage = ? WHERE id = ?'
    return this.home.store.transaction((tx) => tx.run(sql, JSON.stringify(usage), ticket.id))
  }
}
