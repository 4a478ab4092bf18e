import { selectChannels } from '../channels/channels.ts'
import { listMembers } from '../channels/members.ts'
import { partWith } from '../channels/parting.ts'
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
import { decide } from '../restrictions.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { fold } from '../text.ts'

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

/** It also shuts out someone who is no peer of mine, but a member of a channel that I am in. */
export function untrust(home: Home, name: string): Promise<PeerView> {
  return home.store.transaction(async (tx) => {
    await requireClaim(tx)
    const members = await otherMembers(tx, home)
    const contact = await findContact(tx, name).catch((error) => {
      const typed = fold(name)
      const meant = members.filter(
        (each) => fold(each.name) === typed || (typed.length >= 4 && each.pubkey.startsWith(typed)),
      )
      const keys = [...new Set(meant.map(({ pubkey }) => pubkey))]
      if (keys.length > 1) throw new BridgeError('ambiguous_id', { id: name, matches: keys })
      if (!meant[0]) throw error
      return { ...meant[0], peer: false } as const
    })
    const { pubkey } = contact
    if (contact.peer) return viewPeer(await removePeer(tx, home, pubkey))
    if (!members.some((each) => each.pubkey === pubkey)) throw new BridgeError('not_trusted', { name: contact.name })
    await partWith(tx, home, pubkey)
    await decide(tx, `untrusted ${pubkey}`, { kind: 'untrusted', pubkey })
    return { name: contact.name, pubkey, relays: [] }
  })
}

async function otherMembers(db: Reader, home: Home): Promise<{ name: string; pubkey: string }[]> {
  const channels = await selectChannels(db, "kind = 'shared' AND state = 'open'")
  const lists = await Promise.all(channels.map(({ id }) => listMembers(db, id)))
  const others = lists.flat().filter(({ pubkey }) => pubkey !== home.keys.pubkey)
  return others.map(({ label, pubkey }) => ({ name: label, pubkey }))
}

export async function removePeer(tx: Transaction, home: Home, pubkey: string): Promise<Contact> {
  await partWith(tx, home, pubkey)
  await meetAt(tx, pubkey)
  return updateContact(tx, pubkey, { peer: false })
}
