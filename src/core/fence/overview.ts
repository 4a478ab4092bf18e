// What the owner should know about a scope: what its rules close, and which of its open files give no text.
import { SECOND } from '../time.ts'
import { type AllPlaces, allPlaces, type Survey, surveyOf } from './browse.ts'
import { DISK } from './gate/disk.ts'
import type { Gate, Place } from './gate/gate.ts'
import type { RuleOrigin } from './gate/rules.ts'
import { openGate } from './opening.ts'
import { type RuleTally, tallyRules } from './tally.ts'
import { trackedAround } from './tracked.ts'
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

function groupByCause(places: readonly Place[]): AlsoClosed[] {
  const groups = new Map<string, AlsoClosed & { paths: string[] }>()
  for (const { path, kind, withheld: reason = 'outside', rule } of places) {
    const key = [reason, rule?.file, rule?.line].join()
    const group = groups.get(key) ?? { reason, ...(rule && { rule }), paths: [] }
    group.paths.push(kind === 'folder' ? `${path}/` : path)
    groups.set(key, group)
  }
  return [...groups.values()]
}

/** Leaves out what the owner's own rules have been counted for, and what git ignores too, unless nothing is open. */
async function unexpected(
  gate: Gate,
  { files, withheld }: AllPlaces,
  rules: readonly RuleTally[],
  surroundings: Surroundings,
): Promise<Place[]> {
  const tallied = new Set(rules.map(({ rule }) => rule.file))
  const roots = withheld.some(({ rule }) => rule?.asGit) ? gate.roots : []
  const tracked = new Set((await Promise.all(roots.map(({ folder }) => trackedAround(folder, surroundings)))).flat())
  const isIgnoredByGit = ({ real, rule }: Place): boolean =>
    Boolean(rule?.asGit) && !tracked.has(real) && gate.rootOf(real)?.source === DISK
  return withheld.filter((place) => {
    if (/(?:^|\/)\.(?:git|agentbridgeignore)$/.test(place.path)) return false
    if (place.withheld === 'gitignore') return !isIgnoredByGit(place) || files.length === 0
    return !place.rule?.text || !tallied.has(place.rule.file)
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
  const alsoClosed = groupByCause(await unexpected(gate, places, rules, surroundings))
  return { ...survey, rules, alsoClosed, ...(await tryFiles(gate, places.files)) }
}
