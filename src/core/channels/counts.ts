import type { Reader } from '../store/store.ts'
import { runsOurProgram } from './peer-program.ts'

export interface MessageCounts {
  /** A relay has them, and an addressee who would acknowledge them has yet to. */
  readonly unacknowledged: number
  /** They have come, and wait for their chunks or for an earlier message. */
  readonly heldBack: number
  readonly lost: number
  /** A watcher's command failed on them every time. */
  readonly watchFailed: number
}

export async function countMessages(db: Reader): Promise<MessageCounts> {
  const { watchFailed, heldBack, lost } = (await db.get(
    `SELECT (SELECT count(*) FROM parts WHERE part = 0) AS heldBack,
       (SELECT count(*) FROM messages WHERE state = 'lost') AS lost, (SELECT count(*) FROM watch_failures) AS watchFailed`,
  )) as Omit<MessageCounts, 'unacknowledged'>
  const awaited = await db.all<{ peer: string | null; count: number }>(
    `SELECT peer, count(*) AS count FROM parcels p CROSS JOIN messages m USING (id, channel)
     JOIN channels c ON c.id = p.channel WHERE m.state = 'sent' GROUP BY peer`,
  )
  let unacknowledged = 0
  for (const { peer, count } of awaited) if (!peer || (await runsOurProgram(db, peer))) unacknowledged += count
  return { unacknowledged, heldBack, lost, watchFailed }
}
