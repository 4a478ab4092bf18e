// Moving an identity from one home to another.
import { claimed } from '../claim.ts'
import { reconsiderStrangers } from '../courier/seen.ts'
import type { Home } from '../home.ts'
import type { Transaction } from '../store/store.ts'
import {
  announcePresence,
  listOtherHomes,
  movedTo,
  otherHomes,
  ownPresence,
  type Presence,
  whereIs,
} from './presence.ts'

/** Moves the identity here, if this home only asked until now. */
export async function claimIdentity(tx: Transaction, home: Home): Promise<void> {
  if (!(await claimed.read(tx))) await moveIdentityHere(tx, home)
}

/** Any other home that answers will only ask, once it has read its relays. It reads them before it answers again. */
export async function moveIdentityHere(tx: Transaction, home: Home): Promise<void> {
  const known = [await ownPresence.read(tx), await movedTo.read(tx), ...(await otherHomes.read(tx))]
  // Later than every claim that we know of, whatever this machine's clock says.
  const claimedAt = Math.max(Date.now(), ...known.map((each) => (each?.claimedAt ?? 0) + 1))
  await claimed.write(tx, true)
  await movedTo.write(tx, null)
  await otherHomes.write(tx, [])
  await announcePresence(tx, home, { claimedAt, since: Date.now() })
  // While it only asked, it left questions, messages and notes on the relays.
  await reconsiderStrangers(tx)
}

export async function receivePresence(tx: Transaction, home: Home, other: Presence): Promise<void> {
  const own = await ownPresence.read(tx)
  if (other.id === whereIs(home).id || other.at <= (own?.since ?? 0)) return
  if (other.claimedAt > (own?.claimedAt ?? 0)) return handOver(tx, other)
  // This home has never answered, so the two do not overlap.
  if (!own?.at) return
  // With an older claim, the other hands over as soon as it reads ours.
  const isStale = other.claimedAt < own.claimedAt
  const known = await listOtherHomes(tx)
  const rest = known.filter(({ id }) => id !== other.id)
  if (!isStale) await otherHomes.write(tx, [...rest, other])
  const isNews = rest.length === known.length
  if (isNews) await announcePresence(tx, home, { at: Math.max(Date.now(), other.at + 1) })
}

async function handOver(tx: Transaction, other: Presence): Promise<void> {
  await claimed.write(tx, false)
  await movedTo.write(tx, other)
  await otherHomes.write(tx, [])
}
