// Whether an answer may still leave: its grant must stand, and every file that it was read from must still be open.
import { getContact } from '../contacts/contacts.ts'
import { type Grant, grantsOf } from '../contacts/grants.ts'
import type { Home } from '../home.ts'
import { closedSince, type Provenance } from '../scopes/provenance.ts'
import { readScope } from '../scopes/scopes.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { getTicket } from './tickets.ts'
import type { Ticket } from './types.ts'

const MAX_THREAD = 10

/** The grant under which an incoming ticket was admitted, with today's terms. Undefined once it has ended. */
export async function grantOf(
  db: Reader,
  ticket: Pick<Ticket, 'pubkey' | 'teamId' | 'generation'>,
): Promise<Grant | undefined> {
  const contact = await getContact(db, ticket.pubkey)
  const grants = contact ? grantsOf(contact) : []
  return grants.find(({ team, generation }) => team === ticket.teamId && generation === ticket.generation)
}

async function provenanceOf(db: Reader, { id }: Ticket): Promise<Provenance[]> {
  const row = await db.get<{ provenance: string | null }>('SELECT provenance FROM tickets WHERE id = ?', id)
  return JSON.parse(row?.provenance ?? '[]')
}

/** Notes what an answer was read from. A follow-up also comes from whatever its thread's answers came from. */
export async function saveProvenance(tx: Transaction, home: Home, ticket: Ticket, own: Provenance): Promise<void> {
  const sources = new Set([JSON.stringify(own)])
  for (const earlier of await threadOf(home, ticket, tx)) {
    for (const source of earlier.answer ? await provenanceOf(tx, earlier) : []) sources.add(JSON.stringify(source))
  }
  await tx.run('UPDATE tickets SET provenance = ? WHERE id = ?', `[${[...sources].join()}]`, ticket.id)
}

export function dropProvenance(tx: Transaction, { id }: Ticket): Promise<void> {
  return tx.run('UPDATE tickets SET provenance = NULL WHERE id = ?', id)
}

/** Of the files that this ticket's answer was read from, those that `grant` does not open now. */
export async function closedSources(
  home: Home,
  db: Reader,
  ticket: Ticket,
  grant: Grant | undefined,
): Promise<string[]> {
  const sources = await provenanceOf(db, ticket)
  const scope = grant && sources.length > 0 ? await readScope(db, grant.scope) : undefined
  const closed: string[] = []
  for (const source of sources) closed.push(...(await closedSince(home, db, source, scope)))
  return [...new Set(closed)]
}

export async function answerMayLeave(home: Home, db: Reader, ticket: Ticket): Promise<boolean> {
  const grant = await grantOf(db, ticket)
  return grant !== undefined && (await closedSources(home, db, ticket, grant)).length === 0
}

/** The tickets that this one follows up, oldest first. */
async function earlierTickets(db: Reader, ticket: Ticket): Promise<Ticket[]> {
  const thread: Ticket[] = []
  for (let id = ticket.follows; id && thread.length < MAX_THREAD; id = thread[0]?.follows ?? null) {
    const earlier = await getTicket(db, id)
    if (!earlier) break
    thread.unshift(earlier)
  }
  return thread
}

/**
 * What an engine may be told of the thread. It ends where a permission did, and has no answer that the owner has not
 * released, or that came from a file which this ticket's grant does not open.
 */
export async function threadOf(home: Home, ticket: Ticket, db: Reader = home.store): Promise<Ticket[]> {
  const thread: Ticket[] = []
  for (const earlier of (await earlierTickets(db, ticket)).reverse()) {
    if (!(await grantOf(db, earlier))) break
    const closed = await closedSources(home, db, earlier, await grantOf(db, ticket))
    thread.unshift(earlier.state === 'answered' && closed.length === 0 ? earlier : { ...earlier, answer: null })
  }
  return thread
}
