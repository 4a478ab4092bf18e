// The asker's side of a permission: my request, and their decisions on it.
import { randomUUID } from 'node:crypto'
import { config } from '../config.ts'
import { enqueue, withdraw } from '../courier/outbox.ts'
import type { Home } from '../home.ts'
import type { Transaction } from '../store/store.ts'
import { type Contact, type ContactChanges, relaysAsOf, saveContact, updateContact } from './contacts.ts'
import { requestKey } from './keys.ts'
import { I_ASK } from './permissions.ts'
import { ticketRumor } from './wire.ts'

/** The courier mines and sends it. It carries my offer, if the contact has one. */
export async function queueRequest(tx: Transaction, home: Home, contact: Contact, note = ''): Promise<Contact> {
  const { pubkey, iAsk, theirGeneration, offer } = contact
  const requestId = contact.myRequestId ?? randomUUID()
  const mine = { name: await config.name.read(tx), note, relays: await home.relays(tx) }
  const tags: string[][] = []
  if (iAsk !== 'approved' && theirGeneration > 0) tags.push(['seen', String(theirGeneration)])
  if (offer) tags.push(['offer', String(offer.generation)])
  const rumor = ticketRumor(home.keys, { type: 'connect_request', requestId, ...mine }, tags)
  await enqueue(tx, { ...requestKey(pubkey), rumor, policy: 'request' })
  return updateContact(tx, pubkey, { iAsk: I_ASK[iAsk].connect, myRequestId: requestId })
}

/** Takes up the generation that they offered. With no offer it is an ordinary request, which they decide. */
export async function askBack(tx: Transaction, home: Home, contact: Contact, offer: number | null): Promise<Contact> {
  if (offer !== null && offer > contact.theirGeneration)
    return closeRequest(tx, contact, 'offer', { theirGeneration: offer })
  return contact.iAsk === 'approved' ? contact : queueRequest(tx, home, contact)
}

export interface TheirApproval {
  readonly requestId: string
  readonly generation: number
  readonly name: string
  readonly relays: readonly string[]
  /** It holds for any home of mine, whichever request it names. */
  readonly standing: boolean
}

/** True if it counted. */
export async function receiveApproval(
  tx: Transaction,
  contact: Contact,
  approval: TheirApproval,
  writtenAt: number,
): Promise<boolean> {
  const isCurrent = approval.generation > contact.theirGeneration
  // This home may have been restored from before the request that the approval names.
  const askedBefore = !contact.removed && contact.theirGeneration > 0 && ['approved', 'revoked'].includes(contact.iAsk)
  if (approval.requestId !== contact.myRequestId && !(approval.standing && askedBefore && isCurrent)) return false
  await saveContact(tx, contact.pubkey, { claimed: approval.name }, relaysAsOf(contact, approval.relays, writtenAt))
  if (isCurrent) await closeRequest(tx, contact, 'approval', { theirGeneration: approval.generation })
  else await closeRequest(tx, contact, 'outdated')
  return true
}

/** It never clears a pending request, which may be newer than the revocation. */
export async function receiveRevocation(tx: Transaction, contact: Contact, generation: number): Promise<void> {
  if (generation <= contact.theirGeneration || contact.removed) return
  const couldAsk = contact.iAsk === 'approved' || contact.teams.length > 0
  const iAsk = couldAsk ? I_ASK[contact.iAsk].revocation : undefined
  await updateContact(tx, contact.pubkey, { theirGeneration: generation, iAsk })
}

/** An offer that they have not taken up ends with the request. */
export async function closeRequest(
  tx: Transaction,
  contact: Contact,
  event: 'approval' | 'offer' | 'outdated' | 'rejection' | 'expiry',
  changes: ContactChanges = {},
): Promise<Contact> {
  await withdraw(tx, requestKey(contact.pubkey))
  return updateContact(tx, contact.pubkey, {
    ...changes,
    iAsk: I_ASK[contact.iAsk][event],
    myRequestId: null,
    offer: null,
  })
}
