// The asker's side of a permission: my request, and their decisions on it.
import { randomUUID } from 'node:crypto'
import { config } from '../config.ts'
import { myRelays } from '../courier/my-relays.ts'
import { enqueue, type OutboxKey, withdraw } from '../courier/outbox.ts'
import { parseLink } from '../crypto/link.ts'
import { BridgeError, type NoDetails } from '../errors.ts'
import { refuseSecrets } from '../fence/mask/secrets.ts'
import type { Home } from '../home.ts'
import { isSafeToDial } from '../relays/guard.ts'
import { usableRelays } from '../relays/url.ts'
import type { Transaction } from '../store/store.ts'
import { type Contact, type ContactChanges, getContact, saveContact, updateContact } from './contacts.ts'
import { I_ASK } from './permissions.ts'
import { MAX_NOTE, ticketRumor, withinLimit } from './wire.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    own_link: NoDetails
    private_relays: { relays: string[] }
    note_too_long: { max: number }
  }
}

export const requestKey = (recipient: string): OutboxKey => ({ topic: 'request', subject: '', recipient })

export interface ConnectOptions {
  readonly note?: string
  readonly as?: string
}

/** Throws unless a request could go to this link. Gives its key, and the relays that can be used. */
export async function checkAddress(home: Home, link: string): Promise<{ pubkey: string; relays: string[] }> {
  const address = parseLink(link)
  const relays = usableRelays(address.relays)
  if (relays.length === 0) throw new BridgeError('invalid_link', { problem: 'no_relays' })
  if (address.pubkey === home.keys.pubkey) throw new BridgeError('own_link', {})
  // Said now, rather than after mining a request that could go nowhere.
  const trusted = [...(await myRelays(home)), ...((await getContact(home.store, address.pubkey))?.trustedRelays ?? [])]
  if (!relays.some((url) => trusted.includes(url) || isSafeToDial(new URL(url), false))) {
    throw new BridgeError('private_relays', { relays })
  }
  return { pubkey: address.pubkey, relays }
}

/** Queues a request, which the courier mines and sends. If I may already ask them, it only takes the link's relays. */
export async function connect(home: Home, link: string, { note = '', as }: ConnectOptions = {}): Promise<Contact> {
  const { pubkey, relays } = await checkAddress(home, link)
  if (!withinLimit(note.trim(), MAX_NOTE)) throw new BridgeError('note_too_long', { max: MAX_NOTE })
  await refuseSecrets(note, '--note')

  return home.store.transaction(async (tx) => {
    const contact = await saveContact(tx, pubkey, { as }, { relays })
    const iAsk = I_ASK[contact.iAsk].connect
    if (!iAsk) return contact
    const requestId = contact.myRequestId ?? randomUUID()
    const mine = { name: await config.name.read(tx), note: note.trim(), relays: await home.relays(tx) }
    const rumor = ticketRumor(home.keys, { type: 'connect_request', requestId, ...mine })
    await enqueue(tx, { ...requestKey(contact.pubkey), rumor, policy: 'request' })
    return updateContact(tx, contact.pubkey, { iAsk, myRequestId: requestId })
  })
}

export interface Granted {
  readonly requestId: string
  readonly generation: number
  readonly name: string
  readonly relays: readonly string[]
}

export async function receiveApproval(
  tx: Transaction,
  contact: Contact,
  approval: Granted,
  writtenAt: number,
): Promise<void> {
  if (approval.requestId !== contact.myRequestId) return
  const current = approval.generation > contact.theirGeneration
  const moved =
    approval.relays.length > 0 && writtenAt >= contact.relaysAt ? { relays: approval.relays, relaysAt: writtenAt } : {}
  await saveContact(tx, contact.pubkey, { claimed: approval.name }, moved)
  await closeRequest(
    tx,
    contact,
    current ? 'approval' : 'outdated',
    current ? { theirGeneration: approval.generation } : {},
  )
}

/** It never clears a pending request, which may be newer than the revocation. */
export async function receiveRevocation(tx: Transaction, contact: Contact, generation: number): Promise<void> {
  if (generation <= contact.theirGeneration) return
  await updateContact(tx, contact.pubkey, { theirGeneration: generation, iAsk: I_ASK[contact.iAsk].revocation })
}

export async function closeRequest(
  tx: Transaction,
  contact: Contact,
  event: 'approval' | 'outdated' | 'rejection' | 'expiry',
  changes: ContactChanges = {},
): Promise<void> {
  await withdraw(tx, requestKey(contact.pubkey))
  await updateContact(tx, contact.pubkey, { ...changes, iAsk: I_ASK[contact.iAsk][event], myRequestId: null })
}
