// Ending what a contact may do. Each is one local transaction, and takes effect offline.
import { partWith } from '../channels/membership.ts'
import { requireClaim } from '../claim.ts'
import { type Contact, findContact, hideContact, updateContact } from '../contacts/contacts.ts'
import { recordContactRemoval } from '../contacts/decisions.ts'
import { grantsOf } from '../contacts/grants.ts'
import { decisionKey } from '../contacts/keys.ts'
import { closeRequest } from '../contacts/my-requests.ts'
import { dropRequest } from '../contacts/request-list.ts'
import { announceRevocation, endPermission } from '../contacts/requests.ts'
import { meetAt } from '../courier/meeting-relays.ts'
import { progressOf, withdrawAll, withdrawEverything } from '../courier/outbox.ts'
import type { Home } from '../home.ts'
import type { Transaction } from '../store/store.ts'
import { announceOutcome, refuse, stopAnswer } from './answering.ts'
import { endQuestion } from './asking.ts'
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

/** Ends all three permissions, and frees the name. */
export function removeContact(home: Home, name: string): Promise<Contact> {
  return home.store.transaction(async (tx) => {
    await requireClaim(tx)
    return dropContact(tx, home, await findContact(tx, name))
  })
}

/** Of all that waited for them, only the revocation still goes. */
export async function dropContact(tx: Transaction, home: Home, contact: Contact): Promise<Contact> {
  const { pubkey } = contact
  const couldAsk = grantsOf(contact).length > 0 || contact.offer !== null
  const ended = couldAsk ? await revokeContact(tx, home, contact) : contact
  for (const ticket of await openTickets(tx, 'out', pubkey)) await endQuestion(tx, ticket)
  await closeRequest(tx, ended, 'expiry')
  if (contact.asksMe === 'pending') await dropRequest(tx, pubkey)

  const owesRevocation = await progressOf(tx, decisionKey(pubkey))
  // A roster still goes: it is how a member of my team learns whom else to shut out.
  await withdrawEverything(tx, pubkey, ['team_roster'])
  if (owesRevocation) await announceRevocation(tx, home, ended, 'once')
  await partWith(tx, home, pubkey)
  await hideContact(tx, pubkey)
  await recordContactRemoval(tx, pubkey)
  await meetAt(tx, pubkey)
  return updateContact(tx, pubkey, { barred: true, peer: false, iAsk: 'none', theirGeneration: 0 })
}
