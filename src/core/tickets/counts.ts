import type { Reader } from '../store/store.ts'

/** Of the questions that I asked: those with no receipt yet, and those whose time ran out. */
export async function countMyQuestions(db: Reader): Promise<{ unacknowledged: number; lost: number }> {
  const counts = await db.get<{ unacknowledged: number; lost: number }>(
    `SELECT (SELECT count(*) FROM tickets INDEXED BY tickets_open WHERE open AND direction = 'out' AND state = 'sent')
         AS unacknowledged,
       (SELECT count(*) FROM tickets WHERE state = 'lost') AS lost`,
  )
  return counts ?? { unacknowledged: 0, lost: 0 }
}
