// What a list that is left open needs of the tickets. Its cost follows the rows in view, not the history.
import { globFor } from '../store/glob.ts'
import type { Reader } from '../store/store.ts'
import type { TicketState } from './states.ts'
import type { Ticket } from './types.ts'

/** A question of mine to a team is one head, that of its first ticket, with the state and reply of the best. */
export interface TicketHead
  extends Pick<Ticket, 'seq' | 'id' | 'direction' | 'contact' | 'pubkey' | 'state' | 'createdAt' | 'startedAt'> {
  /** Only its start. */
  readonly question: string
  /** The start of the answer's text. */
  readonly reply?: string | null
  /** Only for a question of mine to a team. */
  readonly team?: string | null
}

/** A ticket matches by any one of these. */
export interface TicketSearch {
  readonly text: string
  readonly pubkeys: readonly string[]
  readonly states: readonly TicketState[]
}

const START = 240

/** The tickets of the team question that `t` belongs to. */
const COPIES =
  "FROM tickets INDEXED BY tickets_to_team WHERE to_team AND direction = 'out' AND question_id = t.question_id"
const IS_TO_TEAM = "t.to_team AND t.direction = 'out'"
const BEST_COPY = `${COPIES} ORDER BY state != 'answered', NOT open, seq LIMIT 1`
const STATE = `CASE WHEN ${IS_TO_TEAM} THEN (SELECT state ${BEST_COPY}) ELSE t.state END`
const REPLY = `CASE WHEN ${IS_TO_TEAM} THEN (SELECT answer ${BEST_COPY}) ELSE t.answer END ->> 'text'`
const IS_LISTED = `CASE WHEN ${IS_TO_TEAM} THEN t.seq = (SELECT min(seq) ${COPIES}) ELSE t.detail IS NOT 'passed' END`
const MATCHES = `(?4 IS NULL OR t.pubkey IN (SELECT value FROM json_each(?5))
  OR ${STATE} IN (SELECT value FROM json_each(?6)) OR id GLOB substr(?4, 2) OR question GLOB ?4 OR answer ->> 'text' GLOB ?4
  OR (${IS_TO_TEAM} AND (t.question_id GLOB substr(?4, 2) OR EXISTS (SELECT 1 ${COPIES} AND answer ->> 'text' GLOB ?4))))`

/** Newest first: up to `reach` on each side of `seq`. */
export async function ticketsAround(db: Reader, seq: number, reach: number, search?: TicketSearch) {
  const side = (where: string, order: string): string =>
    `SELECT * FROM (SELECT seq, id, direction, c.name AS contact, t.pubkey, ${STATE} AS state, substr(question, 1, ?3) AS question,
     substr(${REPLY}, 1, ?3) AS reply,
     (SELECT name FROM teams WHERE teams.id = t.team AND ${IS_TO_TEAM}) AS team,
     created_at AS createdAt, started_at AS startedAt
     FROM tickets t CROSS JOIN contacts c ON c.pubkey = t.pubkey
     WHERE seq ${where} ?1 AND ${IS_LISTED} AND ${MATCHES} ORDER BY seq ${order} LIMIT ?2)`
  const terms = [
    search ? globFor(search.text) : null,
    ...[search?.pubkeys, search?.states].map((each) => JSON.stringify(each ?? [])),
  ]
  return db.all<TicketHead>(
    `${side('>', 'ASC')} UNION ALL ${side('<=', 'DESC')} ORDER BY seq DESC`,
    seq,
    reach,
    START,
    ...terms,
  )
}
