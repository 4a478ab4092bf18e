// What the owner should know about a scope: what its rules close, and which of its open files give no text.
import { decodeText } from '../decode.ts'
import { SECOND } from '../time.ts'
import { type AllPlaces, allPlaces, type Survey, surveyOf } from './browse.ts'
import { isBinary, isDocument, isUnsupported, MAX_TEXT_BYTES } from './documents/formats.ts'
import { DISK } from './gate/disk.ts'
import type { Gate, Place } from './gate/gate.ts'
import type { RuleOrigin } from './gate/rules.ts'
import { byPath, Pace } from './gate/walk.ts'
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

const TIME_TO_TRY = 5 * SECOND
/** So few are all tried, for as long as a search would go on. */
const FEW_FILES = 100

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

/** Most files are plain text, which shows without the cost of masking them. */
async function isPlainText(gate: Gate, real: string): Promise<boolean> {
  const file = isDocument(real) || isBinary(real) || isUnsupported(real) ? undefined : gate.open(real)
  try {
    if (!file || file.size > MAX_TEXT_BYTES) return false
    const { hasBadByte, hasNul } = decodeText(await file.bytes())
    return !hasBadByte && !hasNul
  } finally {
    file?.close()
  }
}

async function problemOf(gate: Gate, real: string): Promise<UnreadableFile['problem'] | undefined> {
  if (await isPlainText(gate, real)) return undefined
  const contents = await gate.contents(real)
  if (!contents) return 'no_access'
  return contents.withheld?.length ? 'stray_bytes' : contents.problem
}

/** Documents come last, since one that is slow to parse may use up the time. */
async function tryFiles(gate: Gate, files: readonly Place[]): Promise<Pick<ScopeOverview, 'unreadable' | 'untried'>> {
  const deadline = performance.now() + TIME_TO_TRY
  const pace = new Pace()
  const unreadable: UnreadableFile[] = []
  let untried = files.length
  const inTurn = [...files.filter(({ real }) => !isDocument(real)), ...files.filter(({ real }) => isDocument(real))]
  for (const { path, real } of inTurn) {
    const isOutOfTime = performance.now() > deadline && files.length > FEW_FILES
    if (isOutOfTime || !(await pace.goOn())) break
    const problem = await problemOf(gate, real)
    if (problem) unreadable.push({ path, problem })
    untried--
  }
  return { unreadable: unreadable.sort(byPath), untried }
}

export async function overviewOf(scope: Scope | undefined, surroundings: Surroundings): Promise<ScopeOverview> {
  const gate = await openGate(scope, surroundings)
  const places = await allPlaces(gate)
  const survey = surveyOf(gate, places)
  const rules = await tallyRules(gate, scope?.exclude ?? [])
  const alsoClosed = groupByCause(await unexpected(gate, places, rules, surroundings))
  return { ...survey, rules, alsoClosed, ...(await tryFiles(gate, places.files)) }
}
