import { uptime } from 'node:os'
import { config } from '../config.ts'
import type { Home } from '../home.ts'
import { setting } from '../store/settings.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { DAY, MINUTE, SECOND } from '../time.ts'
import { bodyFileOf, discard, shelfOf } from './files/shelf.ts'
import { watchPlace } from './locks.ts'
import { INBOUND } from './messages.ts'
import { seatKey } from './names.ts'

/** The date of the newest message pruned. One written before it and not in the log is a repeat, not news. */
const newestPruned = setting('messages-pruned-before', 0)
export const prunedBefore = (db: Reader): Promise<number> => newestPruned.read(db)

/** Messages that have the same addressees. */
interface Addressed {
  readonly channel: number
  readonly audience: string | null
  readonly author: string
}

/** How far their addressees have read: the slowest of those named, or with none named, any reader but their writer. */
async function readThrough(tx: Transaction, { channel, audience, author }: Addressed): Promise<number> {
  const furthest = async (readers: string, ...values: string[]): Promise<number> => {
    const sql = `SELECT max(read_seq) AS seq FROM readers WHERE channel = ?1 AND (${readers})`
    return (await tx.get<{ seq: number | null }>(sql, channel, ...values))?.seq ?? 0
  }
  if (audience === null) return furthest('key NOT IN (?2, ?3) AND role IS NOT ?2', author, seatKey(author))
  const places = audience
    .split('\n')
    .map((name) => furthest('?2 IN (key, role) OR key = ?3', name, watchPlace(name, channel)))
  return Math.min(...(await Promise.all(places)))
}

/** What its addressee has not read, and what is still being sent, is kept however old. `seq` never starts again. */
export async function prune(tx: Transaction, home: Home, now: number): Promise<void> {
  const days = await config['history-days'].read(tx)
  if (days === 0) return
  const before = now - days * DAY
  const isOld = 'at < ?1 AND id NOT IN (SELECT id FROM parcels)'
  const remove = (where: string, ...values: (string | number | null)[]): Promise<{ id: string; at: number }[]> =>
    tx.all(`DELETE FROM messages WHERE ${isOld} AND ${where} RETURNING id, at`, before, ...values)
  // A new watcher's place passes over what nobody has read, so the channel's own place counts too.
  const isRead = `channel = ?2 AND audience IS ?3 AND author = ?4
    AND seq <= min(?5, (SELECT read_seq FROM channels WHERE id = ?2))`
  const batches = [await remove(`NOT (${INBOUND})`)]
  const inbound = `SELECT DISTINCT channel, audience, author FROM messages WHERE ${isOld}`
  for (const each of await tx.all<Addressed>(inbound, before)) {
    batches.push(await remove(isRead, each.channel, each.audience, each.author, await readThrough(tx, each)))
  }
  const pruned = batches.flat()
  if (pruned.length === 0) return
  const newest = pruned.reduce((latest, { at }) => Math.max(latest, at), await newestPruned.read(tx))
  await newestPruned.write(tx, newest)
  for (const { id } of pruned) for (const path of [shelfOf(home.dir, id), bodyFileOf(home.dir, id)]) discard(path)
}

/** When the machine started by its clock, and how long it had been up when that was first seen. */
const boot = setting('boot', { at: 0, uptime: 0 })

/** For a home with no identity, and so no courier to tidy it. It waits for a day in which the clock has not jumped. */
export async function pruneLocal(home: Home): Promise<void> {
  const { store } = home
  if (home.hasIdentity || (await config['history-days'].read(store)) === 0) return
  const known = await boot.read(store)
  const [now, up] = [Date.now(), uptime() * SECOND]
  const hasJumped = Math.abs(now - up - known.at) > 5 * MINUTE
  if (hasJumped) await store.transaction((tx) => boot.write(tx, { at: now - up, uptime: up }))
  else if (up - known.uptime >= DAY) await store.transaction((tx) => prune(tx, home, now))
}
