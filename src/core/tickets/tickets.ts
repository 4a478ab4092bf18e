// Tickets in the store.
import { progressOfAll } from '../courier/outbox.ts'
import { BridgeError } from '../errors.ts'
import type { Value } from '../store/connection.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { fold } from '../text.ts'
import type { Transitions } from '../transitions.ts'
import {
  INCOMING,
  type IncomingEvent,
  isOpen,
  OUTGOING,
  type OutgoingEvent,
  type TicketState,
  type WaitingFor,
} from './states.ts'
import type { Ticket, TicketChanges } from './types.ts'
import { ticketKey } from './wire.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    unknown_ticket: { id: string }
  }
}

const SELECT = `SELECT t.seq, t.id, direction, c.name AS contact, t.pubkey, question_id AS questionId, t.generation, follows,
  t.team AS teamId, (SELECT name FROM teams WHERE id = t.team) AS team, to_team AS toTeam,
  question, state, iif(open, waiting_for, NULL) AS waitingFor, waiting_at AS waitingAt, reason, detail, note,
  quota AS "limit", answer, unread, usage, tries, created_at AS createdAt, started_at AS startedAt, closed_at AS closedAt,
  (SELECT json_group_array(json(step)) FROM steps WHERE ticket = t.id) AS steps,
  (SELECT json_group_array(json_object('name', name, 'bytes', bytes) ORDER BY rowid) FROM ticket_files WHERE ticket = t.id) AS files
  FROM tickets t CROSS JOIN contacts c ON c.pubkey = t.pubkey`

type JsonColumn = 'answer' | 'usage' | 'limit' | 'steps' | 'files'
type TicketRow = Omit<Ticket, JsonColumn> & Record<JsonColumn, string | null>

const parse = (json: string | null) => JSON.parse(json ?? 'null')
const stringify = (value: object | null): string | null => value && JSON.stringify(value)

/** `where` is fixed SQL over `t`, and may end in ORDER BY and LIMIT. */
export async function selectTickets(db: Reader, where: string, ...values: Value[]): Promise<Ticket[]> {
  const rows = await db.all<TicketRow>(`${SELECT} WHERE ${where}`, ...values)
  // Only a question of mine that is being sent, or the outcome of one of theirs, can be waiting for a relay.
  const leaving = rows.filter((row) => (row.direction === 'out' ? row.state === 'sending' : !isOpen(row)))
  const keys = leaving.map((row) => ticketKey(row.direction === 'out' ? 'question' : 'outcome', row))
  const progress = new Map((await progressOfAll(db, keys)).map((each, index) => [leaving[index], each]))
  return rows.map((row) => ({
    ...row,
    answer: parse(row.answer),
    usage: parse(row.usage),
    limit: parse(row.limit),
    steps: parse(row.steps),
    files: parse(row.files),
    toTeam: Boolean(row.toTeam),
    unread: Boolean(row.unread),
    mayHaveArrived: row.state === 'rejected' && row.answer !== null,
    unsent: progress.get(row)?.unsent ?? false,
    trouble: progress.get(row)?.trouble ?? null,
  }))
}

export async function getTicket(db: Reader, id: string): Promise<Ticket | undefined> {
  return (await selectTickets(db, 't.id = ?', id))[0]
}

export async function ticketOnWire(
  db: Reader,
  pubkey: string,
  direction: Ticket['direction'],
  questionId: string,
): Promise<Ticket | undefined> {
  return (
    await selectTickets(db, 't.pubkey = ? AND direction = ? AND question_id = ?', pubkey, direction, questionId)
  )[0]
}

/** By its id, or a unique start of it. */
export async function findTicket(db: Reader, id: string): Promise<Ticket> {
  const matches = fold(id) ? await selectTickets(db, "t.id >= ?1 AND t.id < ?1 || '~' LIMIT 3", fold(id)) : []
  if (matches.length > 1) throw new BridgeError('ambiguous_id', { id, matches: matches.map((each) => each.id) })
  if (!matches[0]) throw new BridgeError('unknown_ticket', { id })
  return matches[0]
}

/** Oldest first; with a key, only that contact's. */
export function openTickets(db: Reader, direction: Ticket['direction'], pubkey?: string): Promise<Ticket[]> {
  const open = `SELECT seq FROM tickets INDEXED BY tickets_open WHERE open AND direction = ?${pubkey ? ' AND pubkey = ?' : ''}`
  return selectTickets(db, `t.seq IN (${open}) ORDER BY t.seq`, direction, ...(pubkey ? [pubkey] : []))
}

export async function countOpenTickets(db: Reader): Promise<number> {
  const row = await db.get<{ count: number }>(
    'SELECT count(*) AS count FROM tickets INDEXED BY tickets_open WHERE open',
  )
  return row?.count ?? 0
}

export type NewTicket = Pick<
  Ticket,
  'id' | 'direction' | 'pubkey' | 'questionId' | 'generation' | 'follows' | 'question'
> &
  Partial<Pick<Ticket, 'teamId' | 'toTeam'>>

export async function addTicket(tx: Transaction, ticket: NewTicket): Promise<Ticket> {
  const { id, direction, pubkey, questionId, generation, follows, question, teamId = null, toTeam = false } = ticket
  const state = direction === 'out' ? 'sending' : 'queued'
  await tx.run(
    `INSERT INTO tickets (id, direction, pubkey, question_id, generation, follows, question, team, to_team, state, created_at)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    ...[id, direction, pubkey, questionId, generation, follows, question, teamId, toTeam, state, Date.now()],
  )
  return (await getTicket(tx, id)) as Ticket
}

/** The only way that a ticket changes state. `ticket` must have been read in this transaction. Undefined if the table says no. */
export async function moveTicket(
  tx: Transaction,
  ticket: Ticket,
  event: OutgoingEvent | IncomingEvent,
  changes: TicketChanges = {},
): Promise<Ticket | undefined> {
  const table: Transitions<string, string> = ticket.direction === 'out' ? OUTGOING : INCOMING
  const state = table[ticket.state]?.[event] as TicketState | undefined
  if (!state) return undefined
  const closing = isOpen({ state }) ? { closedAt: null } : { closedAt: Date.now(), waitingFor: null }
  const moved = { ...ticket, ...changes, state, ...closing }
  const { reason, detail, note, limit, answer, unread, usage, tries, startedAt, closedAt, seq } = moved
  await tx.run(
    `UPDATE tickets SET state = ?, reason = ?, detail = ?, note = ?, quota = ?, answer = ?, unread = ?, usage = ?,
       tries = ?, started_at = ?, closed_at = ? WHERE seq = ?`,
    ...[state, reason, detail, note, stringify(limit), stringify(answer), unread, stringify(usage)],
    ...[tries, startedAt, closedAt, seq],
  )
  return moved
}

export async function setWaiting(
  tx: Transaction,
  ticket: Ticket,
  waitingFor: WaitingFor,
  waitingAt: number,
): Promise<Ticket> {
  await tx.run('UPDATE tickets SET waiting_for = ?, waiting_at = ? WHERE seq = ?', waitingFor, waitingAt, ticket.seq)
  return { ...ticket, waitingFor, waitingAt }
}

/** What a ticket waited for before it closed, so that its receipt can be repeated exactly. */
export async function lastWaitedFor(db: Reader, { seq }: Ticket): Promise<WaitingFor | null> {
  return (
    (await db.get<{ word: WaitingFor | null }>('SELECT waiting_for AS word FROM tickets WHERE seq = ?', seq))?.word ??
    null
  )
}

export function recordSteps(tx: Transaction, id: string, steps: Ticket['steps']): Promise<void> {
  return tx.run('INSERT INTO steps (ticket, step) SELECT ?, value FROM json_each(?)', id, JSON.stringify(steps))
}
