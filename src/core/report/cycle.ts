// Reads a cycle out of typed messages, by the conventions in skill/references/messages.md.
import { clip, fold } from '../text.ts'

export type TestOutcome = 'pass' | 'fail' | 'blocked' | 'skipped'

export interface CycleMessage {
  readonly from: string
  readonly role: string | null
  /** The same for all that one agent writes, and for no other's. */
  readonly tester: string
  readonly type: string | null
  readonly thread: string | null
  readonly body: string
}

/** The last that one tester said of a scenario. */
export interface TesterResult {
  readonly from: string
  readonly role: string | null
  readonly outcome: TestOutcome
  readonly text: string
}

export interface Scenario {
  readonly id: string
  readonly text: string
  /** The worst of `outcomes`. A scenario that one tester skipped and another passed has passed. */
  readonly outcome: TestOutcome | null
  /** The line that gave that outcome, with its author. */
  readonly result: string
  readonly outcomes: readonly TesterResult[]
}

export interface Bug {
  readonly id: string
  readonly title: string
  readonly from: string
  readonly fix: string
  readonly state: 'open' | 'fixed' | 'verified'
}

export interface TestCycle {
  readonly scenarios: readonly Scenario[]
  readonly bugs: readonly Bug[]
  readonly cleanup: readonly { readonly from: string; readonly text: string }[]
}

const OUTCOMES: readonly (readonly [TestOutcome, RegExp])[] = [
  ['pass', /^(pass|passed|passes|ok|pasa|paso)\b/],
  ['fail', /^(fail|failed|fails|falla|fallo)\b/],
  ['blocked', /^(blocked|bloqueado)\b/],
  ['skipped', /^(skip|skipped|omitido)\b/],
]

const GIVES_OUTCOMES = ['ui_testable_scenarios', 'test_progress', 'retest_result', 'final_report', 'blocked']

/** `S1: text`, also as a list item, in bold, or with a dash for the colon. */
const ID_LINE = /^([a-z]{1,4}-?\d{1,4})\**\s*[:.)–—-]\**\s*(.*)/i
const CLEANUP_LINE = /^(?:clean[ -]?up|limpieza)\**\s*:\**\s*(.+)/i

const outcomeOf = (text: string): TestOutcome | undefined => {
  const start = fold(text.slice(0, 100)).replace(/^\W+/, '')
  return OUTCOMES.find(([, word]) => word.test(start))?.[0]
}

const WORST_FIRST: readonly TestOutcome[] = ['fail', 'blocked', 'pass', 'skipped']

interface Tracked {
  readonly id: string
  text: string
  /** By tester. For a bug, since it was last reported or fixed. */
  readonly results: Map<string, TesterResult>
}

interface TrackedBug extends Tracked {
  readonly from: string
  readonly tester: string
  fix: string
  fixed: boolean
}

/** Each thread counts from S1 again, but an id that only an earlier thread has still means that one. */
class Register<Item extends Tracked> {
  readonly all: Item[] = []
  readonly #latest = new Map<string, Item>()

  add(item: Item, { thread, tester }: CycleMessage): Item {
    this.all.push(item)
    for (const key of [[item.id], [item.id, thread], [item.id, thread, tester]]) this.#latest.set(key.join('\n'), item)
    return item
  }

  /** One that the writer began in this thread comes before anyone else's. */
  inThread(id: string, { thread, tester }: CycleMessage): Item | undefined {
    return this.#latest.get([id, thread, tester].join('\n')) ?? this.#latest.get([id, thread].join('\n'))
  }

  find(id: string, message: CycleMessage): Item | undefined {
    return this.inThread(id, message) ?? this.#latest.get(id)
  }
}

/** Takes a channel's messages one by one, oldest first, and keeps only what they say of the cycle. */
export class CycleReader {
  readonly #scenarios = new Register<Tracked>()
  readonly #bugs = new Register<TrackedBug>()
  readonly #cleanup = new Map<string, { from: string; text: string }>()
  #count = 0

  read(message: CycleMessage): void {
    this.#count++
    const lines = message.body.split(/\r\n?|\n/).map((line) => line.replace(/^(?:[\s#>*•-]|\d+[.)] )+/, '').trim())
    const items = lines.flatMap((line) => {
      const [, id, text = ''] = ID_LINE.exec(line) ?? []
      return id ? [{ id: id.toUpperCase(), text }] : []
    })
    if (message.type === 'bug_report') {
      const named = items.filter(({ id }) => !this.#scenarios.find(id, message))
      const unnamed = { id: `#${this.#count}`, text: lines.find(Boolean) ?? '' }
      for (const { id, text } of named.length > 0 ? named : [unnamed]) this.#reportBug(id, text, message)
    } else {
      for (const { id, text } of items) this.#readLine(id, text, message)
    }
    for (const line of lines) {
      const text = CLEANUP_LINE.exec(line)?.[1]
      if (text && !this.#cleanup.has(text)) this.#cleanup.set(text, { from: message.from, text: kept(text, 4000) })
    }
  }

  get cycle(): TestCycle {
    const scenarios = this.#scenarios.all.map(({ id, text, results }) => {
      const outcomes = [...results.values()]
      const worst = worstOf(outcomes)
      return {
        id,
        text,
        outcome: worst?.outcome ?? null,
        result: worst ? `${worst.from}: ${worst.text}` : '',
        outcomes,
      }
    })
    const bugs = this.#bugs.all.map(({ id, text, from, fix, fixed, results }): Bug => {
      const retest = worstOf([...results.values()])?.outcome
      const untested = fixed ? 'fixed' : 'open'
      return { id, title: text, from, fix, state: retest ? (retest === 'pass' ? 'verified' : 'open') : untested }
    })
    return { scenarios, bugs, cleanup: [...this.#cleanup.values()] }
  }

  /** Two testers who both say B1 have found two bugs. */
  #reportBug(id: string, title: string, message: CycleMessage): void {
    const { from, tester } = message
    const known = this.#bugs.inThread(id, message)
    const report = { text: kept(title), fixed: false, results: new Map() }
    if (known?.tester === tester) Object.assign(known, report)
    else this.#bugs.add({ id, from, tester, fix: '', ...report }, message)
  }

  #readLine(id: string, text: string, message: CycleMessage): void {
    const { from, role, tester, type } = message
    const outcome = GIVES_OUTCOMES.includes(type ?? '') ? outcomeOf(text) : undefined
    const result = outcome && { from, role, outcome, text: kept(text) }
    const bug = this.#bugs.find(id, message)
    if (bug) {
      if (type === 'fix_ready') Object.assign(bug, { fix: kept(`${from}: ${text}`), fixed: true, results: new Map() })
      else if (result && (outcome === 'pass' || outcome === 'fail')) bug.results.set(tester, result)
      return
    }
    const add = (title: string): Tracked => this.#scenarios.add({ id, text: kept(title), results: new Map() }, message)
    const scenario =
      type === 'test_scenarios' ? this.#scenarios.inThread(id, message) : this.#scenarios.find(id, message)
    if (result) (scenario ?? add('')).results.set(tester, result)
    else if (scenario && type === 'test_scenarios') scenario.text = kept(text)
    else if (!scenario && (type === 'test_scenarios' || type === 'ui_testable_scenarios')) add(text)
  }
}

const kept = (text: string, length = 2000): string => clip(text, length)

function worstOf(results: readonly TesterResult[]): TesterResult | undefined {
  const worst = WORST_FIRST.find((outcome) => results.some((result) => result.outcome === outcome))
  return results.find((result) => result.outcome === worst)
}
