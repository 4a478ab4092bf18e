// How busy the responder has been, at a cost that does not grow with the history.
import type { Reader } from '../store/store.ts'
import type { TicketState } from './states.ts'

export interface Activity {
  /** Tickets are never deleted, so this is also the newest one's `seq`. */
  readonly total: number
  readonly queued: number
  readonly held: number
  /** Questions answered since then, counted among the last `RECENT` tickets to close. */
  readonly answered: number
  readonly more: boolean
  /** In milliseconds. */
  readonly median: number | null
}

const RECENT = 500

export async function readActivity(db: Reader, since: number): Promise<Activity> {
  const open = (state: TicketState): string =>
    `(SELECT count(*) FROM tickets INDEXED BY tickets_open WHERE open AND direction = 'in' AND state = '${state}')`
  const row = await db.get<Omit<Activity, 'more'> & { closed: number }>(
    `WITH recent AS MATERIALIZED (SELECT direction, state, closed_at - coalesce(started_at, created_at) AS took
       FROM tickets INDEXED BY tickets_closed WHERE NOT pruned AND closed_at >= ? ORDER BY closed_at DESC LIMIT ${RECENT}),
     mine AS (SELECT took FROM recent WHERE direction = 'in' AND state = 'answered')
     SELECT (SELECT coalesce(max(seq), 0) FROM tickets) AS total, ${open('queued')} AS queued, ${open('held')} AS held,
       (SELECT count(*) FROM recent) AS closed, (SELECT count(*) FROM mine) AS answered,
       (SELECT took FROM mine ORDER BY took LIMIT 1 OFFSET (SELECT count(*) / 2 FROM mine)) AS median`,
    since,
  )
  const { closed, ...activity } = row as NonNullable<typeof row>
  return { ...activity, more: closed === RECENT }
}
