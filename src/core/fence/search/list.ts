import { posix } from 'node:path'
import { RESULT_BYTES, sizeOf } from '../budget.ts'
import type { GateView, Place } from '../gate/gate.ts'
import { openPlacesAt } from '../gate/places.ts'
import { Pace } from '../gate/walk.ts'
import { globMatcher } from './glob.ts'
import type { Listing } from './types.ts'

export interface ListRequest {
  readonly path?: string
  readonly glob?: string
  /** How many levels of folders to list. One by default, and all of them with a glob. */
  readonly depth?: number
  /** The room that the result may take, in bytes. */
  readonly room?: number
}

/** A level at a time, so that what a cut leaves out is the deepest. */
export async function list({ gate, named }: GateView, request: ListRequest): Promise<Listing> {
  const { path = '', glob, depth = glob ? Number.POSITIVE_INFINITY : 1 } = request
  const top = await openPlacesAt(gate, path)
  const isWanted = glob ? globMatcher(glob, top.path) : () => true
  const pace = new Pace()
  const entries: Listing['entries'][number][] = []
  let room = request.room ?? RESULT_BYTES

  // A link may lead to a folder that has been listed already, or back to one above it.
  const entered = new Set<string>()
  const folders: { place: Place; name: string; level: number }[] = []
  const add = (places: readonly Place[], parent: string, level: number): boolean => {
    for (const place of places) {
      const entry = { name: parent + posix.basename(place.path), kind: place.kind }
      if (place.kind === 'folder' && level < depth && !entered.has(place.real)) {
        entered.add(place.real)
        folders.push({ place, name: entry.name, level })
      }
      if (!isWanted(place.path)) continue
      room -= sizeOf(entry) + 1
      if (room < 0) return false
      entries.push(entry)
      named.add(place.path)
    }
    return true
  }

  let complete = add(top.places, '', 1)
  for (const { place, name, level } of folders) {
    if (!complete) break
    complete = (await pace.goOn()) && add((await openPlacesAt(gate, place.path)).places, `${name}/`, level + 1)
  }
  return { path: top.path, entries, truncated: !complete }
}
