import type { Value } from '../store/connection.ts'
import type { Reader } from '../store/store.ts'
import { fold } from '../text.ts'
import { selectTickets } from './tickets.ts'
import type { Ticket } from './types.ts'

const PAGE = 500

export interface TicketFilter {
  readonly open?: boolean
  readonly pubkey?: string
  /** Words, each of which must be in the question or its answer, whatever the case and accents. */
  readonly search?: string
  readonly since?: number
  readonly limit?: number
  /** Also the team questions that were passed on. */
  readonly passes?: boolean
}

/** Newest first. It reads a page at a time, so that a search holds only what it finds. */
export async function searchTickets(db: Reader, filter: TicketFilter = {}): Promise<Ticket[]> {
  const { open, pubkey, search = '', since, limit = Number.POSITIVE_INFINITY, passes } = filter
  const conditions: [sql: string, ...values: Value[]][] = []
  if (open) conditions.push(['t.seq IN (SELECT seq FROM tickets INDEXED BY tickets_open WHERE open)'])
  if (pubkey) conditions.push(['t.pubkey = ?', pubkey])
  if (since !== undefined) conditions.push(['created_at >= ?', since])
  if (!passes) conditions.push(["detail IS NOT 'passed'"])
  const where = [...conditions.map(([sql]) => sql), `t.seq < ? ORDER BY t.seq DESC LIMIT ${PAGE}`].join(' AND ')
  const values = conditions.flatMap(([, ...each]) => each)

  const words = fold(search).split(/\s+/).filter(Boolean)
  const found: Ticket[] = []
  let before: number | undefined = Number.MAX_SAFE_INTEGER
  while (before !== undefined && found.length < limit) {
    const page: Ticket[] = await selectTickets(db, where, ...values, before)
    found.push(...page.filter((ticket) => words.length === 0 || mentionsAll(ticket, words)))
    before = page[PAGE - 1]?.seq
  }
  return found.slice(0, limit)
}

function mentionsAll({ question, answer, note }: Ticket, words: readonly string[]): boolean {
  const text = fold([question, answer?.text, note].join('\n'))
  return words.every((word) => text.includes(word))
}

/** Oldest first. */
export function wholeThread(db: Reader, { id }: Ticket): Promise<Ticket[]> {
  return selectTickets(
    db,
    `t.id IN (WITH RECURSIVE
       earlier (id, follows) AS (SELECT id, follows FROM tickets WHERE id = ?
         UNION SELECT e.id, e.follows FROM earlier CROSS JOIN tickets e ON e.id = earlier.follows),
       thread (id) AS (SELECT id FROM earlier
         UNION SELECT l.id FROM thread CROSS JOIN tickets l ON l.follows = thread.id)
     SELECT id FROM thread LIMIT ${PAGE}) ORDER BY t.seq`,
    id,
  )
}
