// A home that answers says so once a day, so that two which answer for one identity find each other.
import { createHash } from 'node:crypto'
import { realpathSync } from 'node:fs'
import { hostname } from 'node:os'
import type { Home } from '../home.ts'
import { setting } from '../store/settings.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { DAY } from '../time.ts'
import { sendNote } from './notes.ts'

/** What a home says of itself. */
export interface Presence {
  readonly id: string
  /** Its machine and folder, for the owner to recognise. */
  readonly place: string
  readonly at: number
  /** When the owner last moved the identity there, or 0. The home with the latest date keeps it. */
  readonly claimedAt: number
}

interface OwnPresence extends Presence {
  /** Since when it has been this home. What others said before then is no overlap. */
  readonly since: number
}

export const ownPresence = setting<OwnPresence | null>('presence', null)
/** The homes that have answered at the same time as this one. */
export const otherHomes = setting<readonly Presence[]>('other-homes', [])
/** The home that took the identity from this one. */
export const movedTo = setting<Presence | null>('moved-to', null)

/** Computed and not stored, since a copy of the home would share anything stored. */
export function whereIs(home: Home): Pick<Presence, 'id' | 'place'> {
  const place = `${hostname()}:${realpathSync.native(home.dir)}`
  return { id: createHash('sha256').update(place).digest('hex').slice(0, 16), place }
}

/** For a home that has just been given the key: the claims of earlier homes, perhaps long lost, do not bind it. */
export function beginHere(tx: Transaction, home: Home): Promise<void> {
  return ownPresence.write(tx, { ...whereIs(home), at: 0, since: Date.now(), claimedAt: 0 })
}

export async function isPresenceDue(db: Reader, home: Home): Promise<boolean> {
  const last = await ownPresence.read(db)
  return !last || Math.abs(Date.now() - last.at) > DAY || last.id !== whereIs(home).id
}

export async function announcePresence(tx: Transaction, home: Home, changes: Partial<OwnPresence> = {}): Promise<void> {
  const last = await ownPresence.read(tx)
  const here = whereIs(home)
  const now = Date.now()
  const since = last?.id === here.id ? Math.min(last.since, now) : now
  const own = { ...here, at: now, since, claimedAt: last?.claimedAt ?? 0, ...changes }
  await ownPresence.write(tx, own)
  await sendNote(tx, home, 'presence', { type: 'home', ...here, at: own.at, claimedAt: own.claimedAt })
}

/** One that has missed two announcements no longer answers. */
export async function listOtherHomes(db: Reader): Promise<Presence[]> {
  return (await otherHomes.read(db)).filter(({ at }) => Math.abs(Date.now() - at) < 2 * DAY)
}
