// For the owner alone: this names what is withheld, which a contact must never learn.
import { typedPath } from './audit.ts'
import { linesOf } from './documents/contents.ts'
import { inspect, realPath } from './gate/disk.ts'
import { Gate, type Place } from './gate/gate.ts'
import { placesIn, topPlaces } from './gate/places.ts'
import { isVaulted } from './gate/vault.ts'
import { byPath } from './gate/walk.ts'
import { MASK } from './mask/secrets.ts'
import type { Scope, Surroundings, Unreadable, Withheld } from './types.ts'

/** What lies in a folder of the scope, folders first, each open or with the reason why it is withheld. */
export async function browse(scope: Scope, surroundings: Surroundings, path = ''): Promise<Place[]> {
  const gate = new Gate(scope, surroundings)
  if (gate.isTop(path)) return topPlaces(gate)
  const place = gate.find(path)
  return !place ? [] : place.withheld || place.kind === 'file' ? [place] : placesIn(gate, place)
}

export interface Survey {
  /** The paths of the open files. */
  readonly files: readonly string[]
  /** A withheld folder stands for all that is in it. */
  readonly withheld: readonly { readonly path: string; readonly kind: Place['kind']; readonly reason: Withheld }[]
  /** Shared folders that are no longer there. */
  readonly missing: readonly string[]
  /** The scope is too large to go through to the end. */
  readonly truncated: boolean
}

export async function survey(scope: Scope | undefined, surroundings: Surroundings, limit = 100_000): Promise<Survey> {
  const gate = new Gate(scope, surroundings)
  const queue = topPlaces(gate)
  const seen = new Set<string>()
  const withheld: Survey['withheld'][number][] = []
  const files: string[] = []
  for (const place of queue) {
    if (place.withheld) withheld.push({ path: place.path || '.', kind: place.kind, reason: place.withheld })
    if (place.withheld || (place.kind === 'folder' && seen.has(place.real))) continue
    seen.add(place.real)
    if (place.kind === 'file') files.push(place.path)
    else if (queue.length < limit) for (const inner of await placesIn(gate, place)) queue.push(inner)
  }
  const missing = scope?.folders.filter((folder) => !inspect(folder)) ?? []
  return { files: files.sort(), withheld: withheld.sort(byPath), missing, truncated: queue.length >= limit }
}

export interface Verdict {
  readonly path: string
  readonly readable: boolean
  readonly reason: Withheld | Unreadable | 'missing' | null
  /** The lines in which something is masked. */
  readonly masked: readonly number[]
}

/** Judges a path as a contact would spell it or, failing that, as the owner would on this machine. */
export async function checkPath(scope: Scope | undefined, surroundings: Surroundings, typed: string): Promise<Verdict> {
  const gate = new Gate(scope, surroundings)
  const local = typedPath(typed, surroundings.env)
  const place = gate.find(typed) ?? gate.findLocal(local)
  const closed = (reason: Verdict['reason']): Verdict => ({
    path: place?.path || typed,
    readable: false,
    reason,
    masked: [],
  })
  if (!place) {
    const real = realPath(local)
    return closed(isVaulted(real ?? local, surroundings) ? 'vault' : real ? 'outside' : 'missing')
  }
  if (place.withheld) return closed(place.withheld)
  const contents = place.kind === 'file' ? await gate.contents(place.real) : { text: '' }
  if (contents?.text === undefined) return closed(contents?.problem ?? 'no_access')
  const masked = linesOf(contents.text).flatMap((line, index) => (line.includes(MASK) ? index + 1 : []))
  return { path: place.path || '.', readable: true, reason: null, masked }
}
