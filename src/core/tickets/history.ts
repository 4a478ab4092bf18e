// Looking back: finding tickets, adding up what they cost, and letting old text go.
import { config } from '../config.ts'
import type { Value } from '../store/connection.ts'
import type { Reader, Store, Transaction } from '../store/store.ts'
import { fold } from '../text.ts'
import { DAY, LIFETIME } from '../time.ts'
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

export interface ContactUsage {
  readonly contact: string
  readonly pubkey: string
  readonly questions: number
  readonly tokens: number
  readonly inputTokens: number
  readonly outputTokens: number
  /** The engine's own estimate at API prices. Null if it gave none. */
  readonly costUsd: number | null
}

/** What each contact's questions have cost since then, dearest first. Passes and refusals at the door are left out. */
export function usageSince(db: Reader, since: number): Promise<ContactUsage[]> {
  return db.all(
    `SELECT contact, pubkey, questions, inputTokens + outputTokens AS tokens, inputTokens, outputTokens, costUsd FROM (
       SELECT c.name AS contact, pubkey, count(*) AS questions, total(usage ->> 'inputTokens') AS inputTokens,
         total(usage ->> 'outputTokens') AS outputTokens, round(sum(usage ->> 'costUsd'), 6) AS costUsd
       FROM tickets JOIN contacts c USING (pubkey)
       WHERE direction = 'in' AND coalesce(started_at, created_at) >= ?
         AND detail IS NOT 'passed' AND (reason IS NOT 'limit' OR usage IS NOT NULL)
       GROUP BY pubkey)
     ORDER BY tokens DESC, questions DESC, contact`,
    since,
  )
}

/** Their answers have been shown to the owner, so `history-days` may take them in time. */
export async function markAnswersRead(store: Store, tickets: readonly Ticket[]): Promise<void> {
  const unread = tickets.filter((ticket) => ticket.unread).map(({ seq }) => seq)
  if (unread.length === 0) return
  const sql = 'UPDATE tickets SET unread = 0 WHERE seq IN (SELECT value FROM json_each(?))'
  await store.transaction((tx) => tx.run(sql, JSON.stringify(unread)))
}

/** Text goes and the decision stays. What I answered is kept for as long as its asker may still repeat the question. */
export async function pruneHistory(tx: Transaction): Promise<void> {
  const kept = (await config['history-days'].read(tx)) * DAY
  if (kept === 0) return
  const pruned = await tx.all<{ id: string }>(
    `UPDATE tickets INDEXED BY tickets_closed SET question = '', answer = NULL, note = NULL, provenance = NULL, pruned = 1
     WHERE NOT pruned AND closed_at < ? AND NOT unread AND (direction = 'out' OR closed_at < ?) RETURNING id`,
    Date.now() - kept,
    Date.now() - LIFETIME,
  )
  for (const table of ['steps', 'ticket_files']) {
    await tx.run(
      `DELETE FROM ${table} WHERE ticket IN (SELECT value ->> 'id' FROM json_each(?))`,
      JSON.stringify(pruned),
    )
  }
}
