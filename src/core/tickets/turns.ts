// What the responder may do with a queued ticket. Each function needs a ticket that was read in its transaction.
import { type Contact, getContact } from '../contacts/contacts.ts'
import type { Home } from '../home.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { ROSTER_LIFETIME } from '../teams/states.ts'
import { type AnswerChanges, refuse } from './answering.ts'
import { keepOnlyStart } from './files.ts'
import { budgetMayBeSpent, budgetRefusal, turnAwaits } from './quotas.ts'
import { refreshReceipt, tellWaiting } from './receipts.ts'
import { grantOf, saveProvenance } from './release.ts'
import { moveTicket } from './tickets.ts'
import type { Ticket } from './types.ts'
import { fitAnswer } from './wire.ts'

/**
 * False while the asker has as many questions in hand as `questions-open` allows, or while the models that are at work
 * for the keys in `spending` may use up a budget.
 */
export async function mayStart({ store }: Home, id: string, spending: readonly string[] = []): Promise<boolean> {
  const row = await store.get<Pick<Ticket, 'pubkey' | 'state'>>('SELECT pubkey, state FROM tickets WHERE id = ?', id)
  const contact = row && (await getContact(store, row.pubkey))
  if (!contact) return false
  if (row.state !== 'answering' && (await turnAwaits(store, contact))) return false
  return spending.length === 0 || !(await budgetMayBeSpent(store, contact, spending))
}

/** Hands the ticket to an engine. Undefined if no engine may have it; it has then been decided or held. */
export async function startTicket(tx: Transaction, home: Home, ticket: Ticket): Promise<Ticket | undefined> {
  if (ticket.state !== 'queued') return undefined
  const grant = await grantOf(tx, ticket)
  const overBudget = await budgetRefusal(tx, (await getContact(tx, ticket.pubkey)) as Contact)
  if (!grant) await refuse(tx, home, ticket, 'stale_generation', 'revoked')
  else if (ticket.toTeam && grant.review) await passOn(tx, home, ticket)
  else if (await restsOnOldRoster(tx, ticket)) await hold(tx, home, ticket)
  else if (overBudget) await refuse(tx, home, ticket, overBudget.reason, overBudget.detail, overBudget)
  else {
    const started = await moveTicket(tx, ticket, 'start', { tries: ticket.tries + 1, startedAt: Date.now() })
    return started && refreshReceipt(tx, home, started, true)
  }
  return undefined
}

async function restsOnOldRoster(db: Reader, { teamId }: Ticket): Promise<boolean> {
  const sql = 'SELECT 1 FROM teams WHERE id = ? AND dated_at < ?'
  return teamId !== null && Boolean(await db.get(sql, teamId, Date.now() - ROSTER_LIFETIME))
}

/** Leaves the ticket to the owner, with the engine's draft if there is one. Undefined unless it is now held. */
export async function holdTicket(
  tx: Transaction,
  home: Home,
  ticket: Ticket,
  changes: AnswerChanges = {},
): Promise<Ticket | undefined> {
  // Someone who answers by hand is asked by name: a whole team's questions would bury them.
  if (!ticket.toTeam || changes.answer) return hold(tx, home, ticket, changes)
  await passOn(tx, home, ticket)
  return undefined
}

async function hold(
  tx: Transaction,
  home: Home,
  ticket: Ticket,
  { provenance, ...changes }: AnswerChanges = {},
): Promise<Ticket | undefined> {
  // Cut now, so that the reviewer sees just the quotes that will leave.
  const answer = changes.answer ? fitAnswer(changes.answer) : null
  const held = await moveTicket(tx, ticket, 'hold', { ...changes, answer })
  if (!held) return undefined
  if (provenance) await saveProvenance(tx, home, held, provenance)
  const contact = (await getContact(tx, ticket.pubkey)) as Contact
  const told = await refreshReceipt(tx, home, held, true)
  if ((await turnAwaits(tx, contact)) === 'person') await tellWaiting(tx, home, true, ticket.pubkey)
  return told
}

/** Leaves a question to the team for the others. */
export async function passOn(tx: Transaction, home: Home, ticket: Ticket): Promise<Ticket | undefined> {
  const passed = await refuse(tx, home, ticket, 'unanswered', 'passed')
  if (passed) await keepOnlyStart(tx, passed)
  return passed
}
