import { partWith } from '../channels/membership.ts'
import { requireClaim } from '../claim.ts'
import {
  type Contact,
  type ContactChanges,
  findContact,
  listContacts,
  type Naming,
  saveContact,
  updateContact,
} from '../contacts/contacts.ts'
import { meetAt } from '../courier/meeting-relays.ts'
import { advertised } from '../courier/my-relays.ts'
import { reconsiderStrangers } from '../courier/seen.ts'
import { BridgeError } from '../errors.ts'
import type { Home } from '../home.ts'
import type { Reader, Transaction } from '../store/store.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    not_trusted: { name: string }
  }
}

export type PeerView = Pick<Contact, 'name' | 'pubkey' | 'relays'>

export function viewPeer({ name, pubkey, relays, trustedRelays }: Contact): PeerView {
  return { name, pubkey, relays: [...new Set([...trustedRelays, ...relays])] }
}

export async function listPeers(db: Reader): Promise<Contact[]> {
  return (await listContacts(db)).filter(({ peer }) => peer)
}

/** Lets their messages reach my live agents. It gives neither side permission to ask. */
export async function addPeer(
  tx: Transaction,
  pubkey: string,
  naming: Naming,
  changes: ContactChanges,
): Promise<Contact> {
  await advertised.write(tx, true)
  await reconsiderStrangers(tx)
  return saveContact(tx, pubkey, naming, { ...changes, peer: true })
}

export function untrust(home: Home, name: string): Promise<Contact> {
  return home.store.transaction(async (tx) => {
    await requireClaim(tx)
    const contact = await findContact(tx, name)
    if (!contact.peer) throw new BridgeError('not_trusted', { name: contact.name })
    return removePeer(tx, home, contact.pubkey)
  })
}

export async function removePeer(tx: Transaction, home: Home, pubkey: string): Promise<Contact> {
  await partWith(tx, home, pubkey)
  await meetAt(tx, pubkey)
  return updateContact(tx, pubkey, { peer: false })
}
