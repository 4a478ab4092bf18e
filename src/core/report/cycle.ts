// Reads a cycle out of typed messages, by the conventions in skill/references/messages.md.
import { fold } from '../text.ts'

export type TestOutcome = 'pass' | 'fail' | 'blocked' | 'skipped'

export interface Said {
  readonly from: string
  readonly type: string | null
  readonly thread: string | null
  readonly body: string
}

export interface Scenario {
  readonly id: string
  text: string
  outcome: TestOutcome | null
  /** The line that gave the outcome, with its author. */
  result: string
}

export interface Bug {
  readonly id: string
  title: string
  from: string
  fix: string
  state: 'open' | 'fixed' | 'verified'
}

export interface Cycle {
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

const outcomeOf = (text: string): TestOutcome | undefined =>
  OUTCOMES.find(([, word]) => word.test(fold(text).replace(/^\W+/, '')))?.[0]

export function readCycle(messages: readonly Said[]): Cycle {
  const scenarios = new Map<string, Scenario>()
  const bugs = new Map<string, Bug>()
  const cleanup = new Map<string, { from: string; text: string }>()

  for (const [index, { from, type, thread, body }] of messages.entries()) {
    const lines = body.split(/\r?\n/).map((line) => line.replace(/^(?:[\s#>*•-]|\d+[.)] )+/, '').trim())
    const items = lines.flatMap((line) => {
      const [, id, text = ''] = ID_LINE.exec(line) ?? []
      return id ? [{ id: id.toUpperCase(), text }] : []
    })
    // Each thread counts from S1 again, but an id that only an earlier thread has still means that one.
    const key = (id: string): string => `${thread} ${id}`
    const find = <Item extends { id: string }>(all: Map<string, Item>, id: string): Item | undefined =>
      all.get(key(id)) ?? [...all.values()].findLast((item) => item.id === id)
    const addScenario = (id: string, text: string): Scenario => {
      const scenario = scenarios.get(key(id)) ?? { id, text, outcome: null, result: '' }
      scenarios.set(key(id), Object.assign(scenario, { text }))
      return scenario
    }

    if (type === 'bug_report') {
      const named = items.filter(({ id }) => !find(scenarios, id))
      const unnamed = { id: `#${index + 1}`, text: lines.find(Boolean) ?? '' }
      for (const { id, text } of named.length > 0 ? named : [unnamed]) {
        bugs.set(key(id), { id, title: text, from, fix: bugs.get(key(id))?.fix ?? '', state: 'open' })
      }
    }
    for (const { id, text } of items) {
      const bug = find(bugs, id)
      const outcome = GIVES_OUTCOMES.includes(type ?? '') && outcomeOf(text)
      if (bug && type === 'fix_ready') Object.assign(bug, { fix: `${from}: ${text}`, state: 'fixed' })
      else if (bug && (outcome === 'pass' || outcome === 'fail')) bug.state = outcome === 'pass' ? 'verified' : 'open'
      else if (bug) continue
      else if (outcome)
        Object.assign(find(scenarios, id) ?? addScenario(id, ''), { outcome, result: `${from}: ${text}` })
      else if (type === 'test_scenarios') addScenario(id, text)
      else if (type === 'ui_testable_scenarios' && !find(scenarios, id)) addScenario(id, text)
    }
    for (const line of lines) {
      const text = CLEANUP_LINE.exec(line)?.[1]
      if (text && !cleanup.has(text)) cleanup.set(text, { from, text })
    }
  }
  return { scenarios: [...scenarios.values()], bugs: [...bugs.values()], cleanup: [...cleanup.values()] }
}
