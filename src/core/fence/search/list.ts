import { posix } from 'node:path'
import { fitting } from '../budget.ts'
import type { Gate } from '../gate/gate.ts'
import { openPlacesAt } from '../gate/places.ts'
import type { Listing } from './types.ts'

export interface ListRequest {
  readonly path?: string
}

export async function list(gate: Gate, { path = '' }: ListRequest): Promise<Listing> {
  const found = await openPlacesAt(gate, path)
  const all = found.places.map((each) => ({ name: posix.basename(each.path), kind: each.kind }))
  const entries = fitting(all)
  return { path: found.path, entries, truncated: entries.length < all.length }
}
