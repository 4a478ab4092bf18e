// What is amiss with the homes and processes that act for this identity. Every face shows the same list.
import { courierDuty } from '../courier/duty.ts'
import type { Home } from '../home.ts'
import { responderDuty } from '../responder/duty.ts'
import { outdatedDuties } from '../store/outdated.ts'
import { listOtherHomes, movedTo, type Presence, whereIs } from './presence.ts'

interface Elsewhere {
  /** The other home's machine and folder. */
  readonly place: string
  readonly at: string
}

export type HomeConcern =
  | ({ readonly code: 'two_homes'; readonly here: string } & Elsewhere)
  | ({ readonly code: 'moved' } & Elsewhere)
  | { readonly code: 'outdated'; readonly duties: readonly string[] }
  | { readonly code: 'suspended'; readonly duty: 'courier' | 'responder' }

const elsewhere = ({ place, at }: Presence): Elsewhere => ({ place, at: new Date(at).toISOString() })

export async function readConcerns(home: Home): Promise<HomeConcern[]> {
  const { store } = home
  const concerns: HomeConcern[] = []
  for (const other of await listOtherHomes(store)) {
    concerns.push({ code: 'two_homes', here: whereIs(home).place, ...elsewhere(other) })
  }
  const successor = await movedTo.read(store)
  if (successor) concerns.push({ code: 'moved', ...elsewhere(successor) })
  const duties = await outdatedDuties(home.dir)
  if (duties.length > 0) concerns.push({ code: 'outdated', duties })
  if (await responderDuty.isSuspended(store)) concerns.push({ code: 'suspended', duty: 'responder' })
  if (await courierDuty.isSuspended(store)) concerns.push({ code: 'suspended', duty: 'courier' })
  return concerns
}
