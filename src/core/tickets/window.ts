// What a list that is left open needs of the tickets. Its cost follows the rows in view, not the history.
import type { Reader } from '../store/store.ts'
import { fold } from '../text.ts'
import { normalize } from '../unicode.ts'
import type { TicketState } from './states.ts'
import type { Ticket } from './types.ts'

/** `question` and `reply`, the answer's text, are only their starts. */
export type TicketHead = Pick<
  Ticket,
  'seq' | 'id' | 'direction' | 'contact' | 'pubkey' | 'state' | 'question' | 'createdAt' | 'startedAt'
> & { readonly reply?: string | null }

/** A ticket matches by any one of these. */
export interface TicketSearch {
  readonly text: string
  readonly pubkeys: readonly string[]
  readonly states: readonly TicketState[]
}

const ACCENTED = [...'áàâäãåçéèêëíìîïñóòôöõúùûüýÿ']
const MATCHES = `(?4 IS NULL OR t.pubkey IN (SELECT value FROM json_each(?5))
  OR state IN (SELECT value FROM json_each(?6)) OR id GLOB substr(?4, 2) OR question GLOB ?4 OR answer ->> 'text' GLOB ?4)`

/** SQLite folds neither accents nor, beyond ASCII, case; so each letter lists its spellings. */
function pattern(text: string): string {
  const characters = [...normalize(text.trim().toLowerCase())].slice(0, 200)
  return `*${characters.map(spellingsOf).join('')}*`
}

function spellingsOf(character: string): string {
  if (!/\p{L}/u.test(character)) return character.replace(/[*?[]/, '[$&]')
  const plain = fold(character)
  const lower = [character, plain, ...ACCENTED.filter((accented) => fold(accented) === plain)].join('')
  return `[${lower}${lower.toUpperCase()}]`
}

/** Newest first: up to `reach` on each side of `seq`. */
export async function ticketsAround(db: Reader, seq: number, reach: number, search?: TicketSearch) {
  const side = (where: string, order: string): string =>
    `SELECT * FROM (SELECT seq, id, direction, c.name AS contact, t.pubkey, state, substr(question, 1, ?3) AS question,
     substr(answer ->> 'text', 1, ?3) AS reply,
     created_at AS createdAt, started_at AS startedAt
     FROM tickets t CROSS JOIN contacts c ON c.pubkey = t.pubkey
     WHERE seq ${where} ?1 AND detail IS NOT 'passed' AND ${MATCHES} ORDER BY seq ${order} LIMIT ?2)`
  const terms = [
    search ? pattern(search.text) : null,
    ...[search?.pubkeys, search?.states].map((each) => JSON.stringify(each ?? [])),
  ]
  return db.all<TicketHead>(
    `${side('>', 'ASC')} UNION ALL ${side('<=', 'DESC')} ORDER BY seq DESC`,
    seq,
    reach,
    240,
    ...terms,
  )
}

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
