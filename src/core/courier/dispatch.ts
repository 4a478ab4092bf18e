import { hasCode, messageOf } from '../errors.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { LIFETIME, toSeconds } from '../time.ts'
import type { Handler, Incoming } from './handler.ts'

const MAX_SET_ASIDE = 100

/** The cause for a contact's message whose date has not come yet. */
export const DATED_AHEAD = 'dated_ahead'

export interface SetAside {
  readonly sender: string
  readonly cause: string
  readonly at: number
}

/** Hands a rumor to the features. One that they fail on is set aside, and blocks nothing. False if nobody took it. */
export async function dispatch(tx: Transaction, handlers: readonly Handler[], incoming: Incoming): Promise<boolean> {
  try {
    return await tx.attempt(() => offer(tx, handlers, incoming))
  } catch (error) {
    if (isMachineTrouble(error)) throw error
    await setAside(tx, incoming, messageOf(error))
    return true
  }
}

/** As `dispatch` on each, and gives those that were taken. They share one savepoint, unless one of them fails. */
export async function dispatchAll(
  tx: Transaction,
  handlers: readonly Handler[],
  batch: Incoming[],
): Promise<Set<Incoming>> {
  const takenBy = async (take: typeof dispatch): Promise<Set<Incoming>> => {
    const taken = new Set<Incoming>()
    for (const incoming of batch) if (await take(tx, handlers, incoming)) taken.add(incoming)
    return taken
  }
  if (batch.length <= 1) return takenBy(dispatch)
  return tx
    .attempt(() => takenBy(offer))
    .catch((error) => (isMachineTrouble(error) ? Promise.reject(error) : takenBy(dispatch)))
}

async function offer(tx: Transaction, handlers: readonly Handler[], incoming: Incoming): Promise<boolean> {
  for (const handler of handlers) if (await handler.receive(tx, incoming)) return true
  return false
}

/** Not the message's fault: the whole transaction is undone, and its wraps are read again later. */
export function isMachineTrouble(error: unknown): boolean {
  return hasCode(error, 'SQLITE_FULL', 'SQLITE_IOERR', 'SQLITE_BUSY', 'ENOSPC', 'EDQUOT')
}

/** Keeps it to be reported, and to be tried again from `retryAt` on. */
export async function setAside(tx: Transaction, incoming: Incoming, cause: string, retryAt = 0): Promise<void> {
  const { rumor, sender } = incoming
  const values = [rumor.id, sender, cause, Date.now(), retryAt, JSON.stringify(incoming)]
  await tx.run('REPLACE INTO set_aside VALUES (?, ?, ?, ?, ?, ?)', ...values)
  await tx.run(
    'DELETE FROM set_aside WHERE rowid IN (SELECT rowid FROM set_aside ORDER BY at DESC LIMIT -1 OFFSET ?)',
    MAX_SET_ASIDE,
  )
}

/** Hands over again, oldest first, all but what is still dated ahead. */
export async function retrySetAside(tx: Transaction, handlers: readonly Handler[]): Promise<void> {
  const rows = await tx.all<{ rumor: string }>('DELETE FROM set_aside WHERE retry_at <= ? RETURNING rumor', Date.now())
  const batch = rows.map(({ rumor }): Incoming => JSON.parse(rumor))
  for (const incoming of batch.sort(byDate)) await dispatch(tx, handlers, incoming)
}

export const byDate = (one: Incoming, other: Incoming): number => one.rumor.created_at - other.rumor.created_at

/** Lets go of what is too old for its sender to be waiting. */
export function forgetSetAside(tx: Transaction, now: number): Promise<void> {
  const sql = "DELETE FROM set_aside WHERE at < ? OR rumor ->> '$.rumor.created_at' < ?"
  return tx.run(sql, now - LIFETIME, toSeconds(now - 2 * LIFETIME))
}

/** The sender's clock has been put right, so what it dated up to that second need not wait. */
export function releaseDatedAhead(tx: Transaction, sender: string, until: number): Promise<void> {
  const sql = "UPDATE set_aside SET retry_at = 1 WHERE sender = ? AND cause = ? AND rumor ->> '$.rumor.created_at' <= ?"
  return tx.run(sql, sender, DATED_AHEAD, until)
}

export async function anySetAside(db: Reader): Promise<boolean> {
  return Boolean(await db.get('SELECT 1 FROM set_aside WHERE retry_at = 0 LIMIT 1'))
}

/** Whether a message that was dated ahead no longer is. */
export async function anyCameDue(db: Reader): Promise<boolean> {
  return Boolean(await db.get('SELECT 1 FROM set_aside WHERE retry_at BETWEEN 1 AND ? LIMIT 1', Date.now()))
}

export function listSetAside(db: Reader): Promise<SetAside[]> {
  return db.all('SELECT sender, cause, at FROM set_aside ORDER BY at DESC')
}
