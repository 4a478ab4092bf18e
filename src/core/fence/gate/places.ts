// What a contact's path leads to. Only `topPlaces` and `placesIn` give withheld places too.
import { BridgeError } from '../../errors.ts'
import { clip } from '../../text.ts'
import type { Gate, Place } from './gate.ts'
import { byPath, Pace, type Tree, walk } from './walk.ts'

declare module '../../errors.ts' {
  interface ErrorDetails {
    not_found: { path: string }
  }
}

/** Closed and missing are one answer, which repeats nothing but what was asked. */
export const notFound = (path: string): BridgeError => new BridgeError('not_found', { path: clip(path, 200) })

export function enter(gate: Gate, path: string): Place {
  const place = gate.find(path)
  if (!place || place.withheld) throw notFound(path)
  return place
}

const open = (places: readonly Place[]): Place[] => places.filter((place) => !place.withheld)

/** The shared folders themselves. */
export function topPlaces(gate: Gate): Place[] {
  return gate.roots.flatMap((root) => gate.find(root.prefix) ?? [])
}

/** All that lies in an open folder, withheld or not. Folders come first, so that a cut never hides a whole tree. */
export async function placesIn(gate: Gate, folder: Place): Promise<Place[]> {
  const pace = new Pace()
  const places: Place[] = []
  for (const { name } of gate.entries(folder.real)) {
    if (!(await pace.goOn())) break
    const place = gate.child(folder, name)
    if (place) places.push(place)
  }
  return places.sort((one, other) => Number(one.kind === 'file') - Number(other.kind === 'file') || byPath(one, other))
}

/** The open entries of a folder, or the file itself, and the path as we spell it. */
export async function openPlacesAt(gate: Gate, path: string): Promise<{ path: string; places: Place[] }> {
  const attached = gate.attachmentsAt(path)
  if (gate.isTop(path)) return { path: '.', places: [...open(topPlaces(gate)), ...attached] }
  const place = enter(gate, path)
  const places = place.kind === 'file' ? [place] : open(await placesIn(gate, place))
  return { path: place.path || '.', places: [...attached, ...places] }
}

/** All that a search of this path goes through. */
export function treesAt(gate: Gate, path: string, pace: Pace): Promise<Tree[]> {
  const starts = gate.isTop(path) ? open(topPlaces(gate)) : [enter(gate, path)]
  return Promise.all([...starts, ...gate.attachmentsAt(path)].map((start) => walk(gate, start, pace)))
}
