import { requireClaim } from '../claim.ts'
import { type Contact, findContact } from '../contacts/contacts.ts'
import { endPermission } from '../contacts/requests.ts'
import { withdrawAll } from '../courier/outbox.ts'
import type { Home } from '../home.ts'
import type { Transaction } from '../store/store.ts'
import { announceOutcome, refuse, stopAnswer } from './answering.ts'
import { grantOf } from './release.ts'
import { openTickets, ticketOnWire } from './tickets.ts'

export const REVOKED = { reason: 'stale_generation', detail: 'revoked' } as const

/** The responder sees their tickets end, and stops the engines. */
export function revoke(home: Home, name: string): Promise<Contact> {
  return home.store.transaction(async (tx) => {
    await requireClaim(tx)
    return revokeContact(tx, home, await findContact(tx, name))
  })
}

export async function revokeContact(tx: Transaction, home: Home, contact: Contact): Promise<Contact> {
  const { pubkey } = contact
  const revoked = await endPermission(tx, home, contact)
  for (const { subject, policy } of await withdrawAll(tx, 'outcome', pubkey)) {
    // An answer that was going out again has left once already, so its ticket stays answered.
    const ticket = policy === 'once' ? await ticketOnWire(tx, pubkey, 'in', subject) : undefined
    if (ticket) await announceOutcome(tx, home, (await stopAnswer(tx, ticket, REVOKED)) ?? ticket, 'once')
  }
  await endUngrantedTickets(tx, home, pubkey)
  return revoked
}

/** Ends each open ticket whose grant has ended. With a key, it looks only at that contact's. */
export async function endUngrantedTickets(tx: Transaction, home: Home, pubkey?: string): Promise<void> {
  for (const ticket of await openTickets(tx, 'in', pubkey)) {
    if (!(await grantOf(tx, ticket))) await refuse(tx, home, ticket, REVOKED.reason, REVOKED.detail)
  }
}
