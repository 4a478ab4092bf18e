// What the owner should know about a scope: what its rules close, and which of its open files give no text.
import { SECOND } from '../time.ts'
import { allPlaces, type Survey, surveyOf, type WithheldPlace } from './browse.ts'
import type { Gate, Place } from './gate/gate.ts'
import type { RuleOrigin } from './gate/rules.ts'
import { openGate } from './opening.ts'
import { type RuleTally, tallyRules } from './tally.ts'
import type { Scope, Surroundings, Unreadable, Withheld } from './types.ts'

/** Places that one cause closes, although git would list them. */
export interface AlsoClosed {
  readonly reason: Withheld
  readonly rule?: RuleOrigin
  readonly paths: readonly string[]
}

export interface UnreadableFile {
  readonly path: string
  /** `stray_bytes`: it can be read, but for some of its lines. */
  readonly problem: Unreadable | 'stray_bytes' | 'no_access'
}

export interface ScopeOverview extends Survey {
  readonly rules: readonly RuleTally[]
  readonly alsoClosed: readonly AlsoClosed[]
  readonly unreadable: readonly UnreadableFile[]
  /** How many open files there was no time to try. */
  readonly untried: number
}

const TIME_TO_TRY = 4 * SECOND

function groupByCause(places: readonly WithheldPlace[]): AlsoClosed[] {
  const groups = new Map<string, AlsoClosed & { paths: string[] }>()
  for (const { path, kind, reason, rule } of places) {
    const key = [reason, rule?.file, rule?.line].join()
    const group = groups.get(key) ?? { reason, ...(rule && { rule }), paths: [] }
    group.paths.push(kind === 'folder' ? `${path}/` : path)
    groups.set(key, group)
  }
  return [...groups.values()]
}

/** Leaves out what the owner expects to be closed, unless that is all there is. */
function unexpected({ files, withheld }: Survey, rules: readonly RuleTally[]): WithheldPlace[] {
  const tallied = new Set(rules.map(({ rule }) => rule.file))
  return withheld.filter(({ path, reason, rule }) => {
    if (/(?:^|\/)\.(?:git|agentbridgeignore)$/.test(path)) return false
    if (reason === 'gitignore') return !rule?.asGit || files.length === 0
    return !rule?.text || !tallied.has(rule.file)
  })
}

async function tryFiles(gate: Gate, files: readonly Place[]): Promise<Pick<ScopeOverview, 'unreadable' | 'untried'>> {
  const deadline = performance.now() + TIME_TO_TRY
  const unreadable: UnreadableFile[] = []
  let untried = 0
  for (const { path, real } of files) {
    if (performance.now() > deadline) {
      untried++
      continue
    }
    const contents = await gate.contents(real)
    const problem = contents ? contents.problem : 'no_access'
    if (problem) unreadable.push({ path, problem })
  }
  return { unreadable, untried }
}

export async function overviewOf(scope: Scope | undefined, surroundings: Surroundings): Promise<ScopeOverview> {
  const gate = await openGate(scope, surroundings)
  const places = await allPlaces(gate)
  const survey = surveyOf(gate, places)
  const rules = await tallyRules(gate, scope?.exclude ?? [])
  const alsoClosed = groupByCause(unexpected(survey, rules))
  return { ...survey, rules, alsoClosed, ...(await tryFiles(gate, places.files)) }
}
