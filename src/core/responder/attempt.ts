import { isDeepStrictEqual } from 'node:util'
import { getContact } from '../contacts/contacts.ts'
import type { Scope } from '../fence/types.ts'
import type { Home } from '../home.ts'
import { fenceFor, scopeOf } from '../scopes/scopes.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { clip } from '../text.ts'
import { recordSteps, refuse, sendAnswer } from '../tickets/answering.ts'
import { threadOf } from '../tickets/release.ts'
import { type Answer, getTicket, moveTicket, type Step, type Ticket } from '../tickets/tickets.ts'
import { SECOND } from '../time.ts'
import type { EngineOutcome, EngineTrouble, EngineUsage } from './engine.ts'
import { engineNamed } from './engines/index.ts'
import { type Prove, runEngine } from './run-engine.ts'
import type { EngineSettings } from './settings.ts'
import { bindTools, type Question } from './tools.ts'

/** `stopped` costs no try: the ticket was decided by someone else, or is back in the queue. */
export type Ending = 'answered' | 'held' | 'retry' | 'failed' | 'stopped'

export interface AttemptTask {
  readonly ticket: Ticket
  readonly scope: Scope
  readonly settings: EngineSettings
  readonly prove?: Prove
  /** How often the vendor has already failed on this ticket after the model had the question. */
  readonly breakdowns: number
  readonly timeLimit: number
}

const MAX_TRIES = 2
/** A vendor that is down fails before the question too. One that keeps failing only after it has met a bad question. */
const MAX_BREAKDOWNS = 2
/** How long an engine that has replied may take to report its usage. */
const GRACE = 20 * SECOND
/** A tool result must stay under about 30 KB, so a long thread loses its oldest turns. */
const THREAD_BYTES = 12_000

/** One try at one claimed ticket. However it ends, the ticket is then decided or back in the queue. */
export class AnswerAttempt {
  readonly #controller = new AbortController()
  readonly #unsaved: Step[] = []
  #timer?: NodeJS.Timeout
  #revealed = false
  #timedOut = false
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

  async run(): Promise<{ ending: Ending; trouble?: EngineTrouble; brokeDown?: boolean }> {
    const { home } = this
    const { ticket, settings, prove, timeLimit } = this.task
    const { signal } = this.#controller
    const tools = bindTools({
      fence: await fenceFor(home, ticket.pubkey),
      source: settings.engine,
      signal,
      question: () => this.#question(),
      onStep: (step) => this.#record(step),
      onAnswer: async (answer) => {
        this.#stopAfter(GRACE)
        this.#decision = home.store.transaction((tx) => this.#decide(tx, answer))
        await this.#decision
      },
    })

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
    const ending = await home.store.transaction((tx) => this.#giveUp(tx, interrupted || Boolean(trouble)))
    return { ending, trouble, brokeDown: this.#revealed && trouble?.code === 'overloaded' }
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
    const keepsBreaking = code === 'overloaded' && this.task.breakdowns >= MAX_BREAKDOWNS
    return this.#revealed && (code === 'refused' || code === 'system' || keepsBreaking) ? undefined : trouble
  }

  async #question(): Promise<Question> {
    this.#revealed = true
    const { ticket } = this.task
    const earlier = (await threadOf(this.home, ticket)).map(({ question, answer }) => ({
      question: clip(question, 1500),
      answer: answer && clip(answer.text, 3000),
    }))
    while (earlier.length > 1 && Buffer.byteLength(JSON.stringify(earlier)) > THREAD_BYTES) earlier.shift()
    return { text: ticket.question, earlier }
  }

  /** What a model reads leaves the machine at once, so it is saved first. Otherwise it is saved with the decision. */
  async #record(step: Step): Promise<void> {
    const { ticket, settings } = this.task
    if (engineNamed(settings.engine).hasModel)
      await this.home.store.transaction((tx) => recordSteps(tx, ticket.id, [step]))
    else this.#unsaved.push(step)
  }

  async #hasSameScope(db: Reader): Promise<boolean> {
    return isDeepStrictEqual(await scopeOf(db, this.task.ticket.pubkey), this.task.scope)
  }

  /** Saves the last steps, and gives the ticket if it is still ours to decide. */
  async #closeRecord(tx: Transaction): Promise<Ticket | undefined> {
    const { id } = this.task.ticket
    if (this.#unsaved.length > 0) await recordSteps(tx, id, this.#unsaved.splice(0))
    const ticket = await getTicket(tx, id)
    return ticket?.state === 'answering' ? ticket : undefined
  }

  async #decide(tx: Transaction, answer: Answer): Promise<Ending> {
    if (!(await this.#hasSameScope(tx))) return this.#giveUp(tx, true)
    const ticket = await this.#closeRecord(tx)
    if (!ticket) return 'stopped'
    const usage = { ...ticket.usage, engine: this.task.settings.engine }
    const review = (await getContact(tx, ticket.pubkey))?.review
    if (review) await moveTicket(tx, ticket, 'hold', { answer, usage })
    else await sendAnswer(tx, this.home, ticket, answer, { usage })
    return review ? 'held' : 'answered'
  }

  async #giveUp(tx: Transaction, blameless: boolean): Promise<Ending> {
    const ticket = await this.#closeRecord(tx)
    if (!ticket) return 'stopped'
    if (!blameless && ticket.tries >= MAX_TRIES) {
      await refuse(tx, this.home, ticket, 'unanswered', 'failed')
      return 'failed'
    }
    await moveTicket(tx, ticket, 'put_back', { tries: ticket.tries - Number(blameless) })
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

/** A code such as ENOSPC, because an error's message may quote a question or a file. */
export function causeOf(error: unknown): string {
  const { code, name } = (error ?? {}) as NodeJS.ErrnoException
  return String(code ?? name)
}
