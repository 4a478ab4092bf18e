// Removing a contact, from every feature at once.

import { partWith } from '../channels/parting.ts'
import { requireClaim } from '../claim.ts'
import { type Contact, findContact, hideContact, updateContact } from '../contacts/contacts.ts'
import { recordContactRemoval } from '../contacts/decisions.ts'
import { isRevocable } from '../contacts/grants.ts'
import { decisionKey } from '../contacts/keys.ts'
import { closeRequest } from '../contacts/my-requests.ts'
import { dropRequest } from '../contacts/request-list.ts'
import { announceRevocation } from '../contacts/requests.ts'
import { meetAt } from '../courier/meeting-relays.ts'
import { progressOf, withdrawEverything } from '../courier/outbox.ts'
import type { Home } from '../home.ts'
import type { Transaction } from '../store/store.ts'
import { teamsWithUntoldRemoval, tellOfRemoval } from '../teams/messages.ts'
import { endQuestion } from '../tickets/asking.ts'
import { revokeContact } from '../tickets/revoke.ts'
import { openTickets } from '../tickets/tickets.ts'

/** Ends all three permissions, and frees the name. */
export function removeContact(home: Home, name: string): Promise<Contact> {
  return home.store.transaction(async (tx) => {
    await requireClaim(tx)
    return dropContact(tx, home, await findContact(tx, name))
  })
}

/** Of all that waited for them, only what ends a permission still goes: theirs, or a teammate's to ask them. */
export async function dropContact(tx: Transaction, home: Home, contact: Contact): Promise<Contact> {
  const { pubkey } = contact
  const ended = isRevocable(contact) ? await revokeContact(tx, home, contact) : contact
  for (const ticket of await openTickets(tx, 'out', pubkey)) await endQuestion(tx, ticket)
  await closeRequest(tx, ended, 'expiry')
  if (contact.asksMe === 'pending') await dropRequest(tx, pubkey)

  await partWith(tx, home, pubkey)
  const owesRevocation = await progressOf(tx, decisionKey(pubkey))
  const owedRemovals = await teamsWithUntoldRemoval(tx, pubkey)
  await withdrawEverything(tx, pubkey)
  if (owesRevocation) await announceRevocation(tx, home, ended, 'once')
  for (const team of owedRemovals) await tellOfRemoval(tx, home, team, pubkey)
  await hideContact(tx, pubkey)
  await recordContactRemoval(tx, pubkey)
  await meetAt(tx, pubkey)
  return updateContact(tx, pubkey, { barred: true, peer: false, iAsk: 'none', theirGeneration: 0 })
}
