// The ids of wraps already opened, so that a restart does not decrypt them again.
import { setting } from '../store/settings.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { DAY } from '../time.ts'

/** Longer than relays are asked to keep any wrap. */
const KEPT = 100 * DAY
const MAX_FROM_STRANGERS = 50_000

/** Rises each time that the relays' history should be read again. */
export const rescans = setting('rescans', 0)

export async function alreadySeen(db: Reader, ids: string[]): Promise<Set<string>> {
  const sql = 'SELECT id FROM seen WHERE id IN (SELECT value FROM json_each(?))'
  return new Set((await db.all<{ id: string }>(sql, JSON.stringify(ids))).map(({ id }) => id))
}

export function markSeen(tx: Transaction, wraps: [id: string, stranger: boolean][]): Promise<void> {
  const sql = 'INSERT OR IGNORE INTO seen SELECT value ->> 0, value ->> 1, ? FROM json_each(?)'
  return tx.run(sql, Date.now(), JSON.stringify(wraps))
}

export async function trimSeen(tx: Transaction): Promise<void> {
  await tx.run('DELETE FROM seen WHERE stranger IN (0, 1) AND seen_at < ?', Date.now() - KEPT)
  await tx.run(
    'DELETE FROM seen WHERE id IN (SELECT id FROM seen WHERE stranger = 1 ORDER BY seen_at DESC LIMIT -1 OFFSET ?)',
    MAX_FROM_STRANGERS,
  )
}

/** Someone has just been let in: what they sent as a stranger deserves another look. */
export async function reconsiderStrangers(tx: Transaction): Promise<void> {
  await tx.run('DELETE FROM seen WHERE stranger = 1')
  await rescans.write(tx, (await rescans.read(tx)) + 1)
}
