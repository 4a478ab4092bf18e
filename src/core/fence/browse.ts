// For the owner alone: this names what is withheld, which a contact must never learn.
import { BridgeError } from '../errors.ts'
import { typedPath } from './audit.ts'
import { linesOf } from './documents/contents.ts'
import { realPath } from './gate/disk.ts'
import type { Gate, Place } from './gate/gate.ts'
import { notFound, placesIn, topPlaces } from './gate/places.ts'
import type { RuleOrigin } from './gate/rules.ts'
import { isVaulted } from './gate/vault.ts'
import { byPath } from './gate/walk.ts'
import { MASK } from './mask/secrets.ts'
import { openGate } from './opening.ts'
import type { Passage, Scope, Surroundings, Unreadable, Withheld } from './types.ts'

/** What lies in a folder of the scope, folders first, each open or with the reason why it is withheld. */
export async function browse(scope: Scope, surroundings: Surroundings, path = ''): Promise<Place[]> {
  const gate = await openGate(scope, surroundings)
  if (gate.isTop(path)) return topPlaces(gate)
  const place = gate.find(path)
  return !place ? [] : place.withheld || place.kind === 'file' ? [place] : placesIn(gate, place)
}

export interface AllPlaces {
  readonly files: readonly Place[]
  /** A withheld folder stands for all that is in it. */
  readonly withheld: readonly Place[]
  /** The scope is too large to go through to the end. */
  readonly truncated: boolean
}

const MAX_PLACES = 100_000

export async function allPlaces(gate: Gate): Promise<AllPlaces> {
  const queue = topPlaces(gate)
  const entered = new Set<string>()
  for (const place of queue) {
    if (place.withheld || place.kind === 'file' || entered.has(place.real) || queue.length >= MAX_PLACES) continue
    entered.add(place.real)
    for (const inner of await placesIn(gate, place)) queue.push(inner)
  }
  return {
    files: queue.filter((place) => place.kind === 'file' && !place.withheld).sort(byPath),
    withheld: queue.filter((place) => place.withheld).sort(byPath),
    truncated: queue.length >= MAX_PLACES,
  }
}

export interface WithheldPlace {
  readonly path: string
  readonly kind: Place['kind']
  readonly reason: Withheld
  readonly rule?: RuleOrigin
}

export interface Survey {
  /** The paths of the open files. */
  readonly files: readonly string[]
  readonly withheld: readonly WithheldPlace[]
  /** Shared folders that are no longer there, or whose ref cannot be read. */
  readonly missing: readonly string[]
  readonly truncated: boolean
}

export function surveyOf(gate: Gate, { files, withheld, truncated }: AllPlaces): Survey {
  return {
    files: files.map((place) => place.path),
    withheld: withheld.flatMap(({ path, kind, withheld: reason, rule }) =>
      reason ? { path: path || '.', kind, reason, ...(rule && { rule }) } : [],
    ),
    missing: gate.roots.filter(({ folder, source }) => !source.look(folder)).map(({ folder }) => folder),
    truncated,
  }
}

export interface PathVerdict {
  readonly path: string
  readonly readable: boolean
  readonly reason: Withheld | Unreadable | 'missing' | null
  readonly rule?: RuleOrigin
  /** The lines in which something is masked. */
  readonly masked: readonly number[]
}

/** Judges a path as a contact would spell it or, failing that, as the owner would on this machine. */
export async function checkPath(
  scope: Scope | undefined,
  surroundings: Surroundings,
  typed: string,
): Promise<PathVerdict> {
  const gate = await openGate(scope, surroundings)
  const local = typedPath(typed, surroundings.env)
  const place = gate.find(typed) ?? gate.findLocal(local)
  const closed = (reason: PathVerdict['reason']): PathVerdict => ({
    path: place?.path || typed,
    readable: false,
    reason,
    ...(place?.rule && { rule: place.rule }),
    masked: [],
  })
  if (!place) {
    const real = realPath(local)
    if (isVaulted(real ?? local, surroundings)) return closed('vault')
    return closed(real && !gate.rootOf(real) ? 'outside' : 'missing')
  }
  if (place.withheld) return closed(place.withheld)
  const contents = place.kind === 'file' ? await gate.contents(place.real) : { text: '' }
  if (contents?.text === undefined) return closed(contents?.problem ?? 'no_access')
  const masked = linesOf(contents.text).flatMap((line, index) => (line.includes(MASK) ? index + 1 : []))
  return { path: place.path || '.', readable: true, reason: null, masked }
}

export async function readWhole(scope: Scope | undefined, surroundings: Surroundings, typed: string): Promise<Passage> {
  const gate = await openGate(scope, surroundings)
  const place = gate.find(typed) ?? gate.findLocal(typedPath(typed, surroundings.env))
  if (!place || place.withheld) throw notFound(typed)
  const contents = place.kind === 'file' ? await gate.contents(place.real) : { problem: 'folder' as const }
  if (!contents) throw notFound(typed)
  if (contents.problem) throw new BridgeError('unreadable_file', { path: place.path, problem: contents.problem })
  const lines = linesOf(contents.text)
  return { path: place.path, from: 1, to: lines.length, text: lines.join('\n') }
}
