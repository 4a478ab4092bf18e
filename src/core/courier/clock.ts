// This machine's clock is not taken on trust: it may be days out, and be put right at any moment.
import type { Rumor } from '../crypto/event.ts'
import { setting } from '../store/settings.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { DAY, LIFETIME, MINUTE, SECOND, toSeconds } from '../time.ts'
import type { Directory, Handler } from './handler.ts'
import { enqueue, type OutboxKey, queuedRumor } from './outbox.ts'
import { redate } from './parcels.ts'
import { lifetimeOf, type Policy } from './states.ts'
import { courierRumor } from './wire.ts'

/** Smaller steps are a time service's ordinary corrections. */
const JUMP = 30 * SECOND
/** A clock this close to a relay's is right enough for limits that are counted in days. */
const AGREEMENT = 5 * MINUTE

/** Rounded down, so that a report that holds it seldom changes. */
export const coarseTime = (): number => Math.floor(Date.now() / AGREEMENT) * AGREEMENT

/** Compares the wall clock with one that only runs forward. Sleep looks like a jump ahead, and is treated as one. */
export class ClockWatch {
  #wall = Date.now()
  #steady = performance.now()
  #steadySince = performance.now()

  /** Whether it has jumped since the last call. */
  hasJumped(): boolean {
    const [wall, steady] = [Date.now(), performance.now()]
    const jumped = Math.abs(wall - this.#wall - (steady - this.#steady)) > JUMP
    this.#wall = wall
    this.#steady = steady
    if (jumped) this.#steadySince = steady
    return jumped
  }

  /** By a relay's date or, where no relay gives one, by a day of running with no jump. */
  isConfirmed(relayOffsets: readonly number[]): boolean {
    if (relayOffsets.length > 0) return relayOffsets.some((offset) => Math.abs(offset) <= AGREEMENT)
    return performance.now() - this.#steadySince >= DAY
  }
}

/** Whether anything in the outbox's records was done at a time that has not come yet. */
export async function wasClockPutBack(db: Reader): Promise<boolean> {
  const sql = 'SELECT 1 FROM written_at WHERE at > ?1 UNION ALL SELECT 1 FROM outbox WHERE paused_at > ?2 LIMIT 1'
  return Boolean(await db.get(sql, Date.now() + AGREEMENT, Date.now() + JUMP))
}

/**
 * Ends the pauses that a fast clock set. Recipients hold back what that clock dated, so each is told that it has been
 * written already.
 */
export async function recoverFromFastClock(tx: Transaction, pubkey: string, directory: Directory): Promise<void> {
  const now = Date.now()
  await tx.run(
    `UPDATE outbox SET due_at = ?1, paused_at = ?1, failures = 0, wrap = NULL,
       expires_at = iif(policy = 'announcement', expires_at, min(expires_at, ?2))
     WHERE paused_at > ?1`,
    ...[now, now + LIFETIME],
  )
  const misdated = await tx.all<{ recipient: string; at: number }>(
    'DELETE FROM written_at WHERE at > ? RETURNING recipient, at',
    now + AGREEMENT,
  )
  for (const { recipient, at } of misdated) {
    if ((await directory(tx, recipient))?.unmined) await announceCorrection(tx, pubkey, recipient, toSeconds(at))
  }
}

/**
 * A row that a relay refused for its date, seemingly over a lifetime ago, shows that the clock was that slow. What has
 * never left then only looks expired, so its time starts again.
 */
export async function recoverFromSlowClock(tx: Transaction, handlers: readonly Handler[], now: number): Promise<void> {
  const wasSlow = await tx.get(
    "SELECT 1 FROM outbox WHERE trouble = 'clock' AND paused_at <= ? LIMIT 1",
    now - LIFETIME,
  )
  if (!wasSlow) return
  const rows = await tx.all<OutboxKey & { id: number; policy: Policy }>(
    'SELECT id, topic, subject, recipient, policy FROM outbox WHERE sends = 0 AND expires_at <= ? ORDER BY id',
    now,
  )
  for (const { id, policy, ...key } of rows) {
    await tx.run(
      'UPDATE outbox SET expires_at = ?1, due_at = ?2, paused_at = ?2, trouble = NULL, wrap = NULL WHERE id = ?3',
      ...[now + lifetimeOf(policy), now, id],
    )
    // These are questions and requests, which their recipient refuses when they are dated long ago.
    if (policy === 'repeat' || policy === 'request') await redate(tx, key)
  }
  for (const handler of handlers) await handler.clockWasSlow?.(tx, now)
}

export const isMisdated = (rumor: Rumor): boolean => rumor.created_at * SECOND > Date.now() + AGREEMENT

/** Tells a recipient who runs this program that what I dated up to that second is already written. */
export async function announceCorrection(
  tx: Transaction,
  me: string,
  recipient: string,
  second: number,
): Promise<void> {
  const key = { topic: 'clock', subject: '', recipient }
  const queued = await queuedRumor(tx, key)
  if (recipient === me || (queued && JSON.parse(queued.content).until >= second)) return
  await enqueue(tx, { ...key, rumor: courierRumor(me, { type: 'clock', until: second }), policy: 'notice' })
}

/** By sender: the second up to which their dates are known to come from a clock that has since been put right. */
export const excusedDates = setting<Readonly<Record<string, number>>>('excused-dates', {})

export async function excuseDates(tx: Transaction, sender: string, until: number): Promise<void> {
  const standing = Object.entries(await excusedDates.read(tx)).filter(([, second]) => second > toSeconds())
  const dates = Object.fromEntries(standing)
  await excusedDates.write(tx, { ...dates, [sender]: Math.max(until, dates[sender] ?? 0) })
}
