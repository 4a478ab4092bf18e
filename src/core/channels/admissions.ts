// The creator's decisions on who is in. Each is also noted to my own key, so that a restored home learns it again.
import { type Contact, getContact } from '../contacts/contacts.ts'
import { extensionRumor } from '../contacts/wire.ts'
import { enqueue } from '../courier/outbox.ts'
import { reconsiderStrangers } from '../courier/seen.ts'
import type { Home } from '../home.ts'
import { usableRelays } from '../relays/url.ts'
import type { Transaction } from '../store/store.ts'
import { logNotice } from './announcements.ts'
import { type Channel, getChannel, sharedChannel } from './channels.ts'
import { findMember, listMembers, MAX_MEMBERS, type Member, saveMember, UNNAMED } from './members.ts'
import { dropMember, nextVersion, publishRoster } from './roster.ts'
import type { ChannelWire } from './schemas.ts'

type Decision = Omit<ChannelWire<'membership'>, 'type' | 'id'>

async function noteToSelf(tx: Transaction, home: Home, { id, uid }: Channel, decision: Decision): Promise<void> {
  const rumor = extensionRumor(home.keys, { type: 'membership', id: uid, ...decision })
  const subject = `${id}:${decision.pubkey}`
  await enqueue(tx, { topic: 'membership', subject, recipient: home.keys.pubkey, rumor, policy: 'once' })
}

function addMember(
  tx: Transaction,
  channel: number,
  { pubkey, relays, trustedRelays }: Contact,
  standing: Pick<Member, 'state' | 'roles' | 'since'>,
): Promise<void> {
  const reachableAt = usableRelays([...trustedRelays, ...relays])
  return saveMember(tx, channel, { pubkey, name: UNNAMED, at: 0, relays: reachableAt, ...standing })
}

export async function admitMember(
  tx: Transaction,
  home: Home,
  channel: Channel,
  contact: Contact,
  standing: Pick<Member, 'state' | 'roles'>,
): Promise<void> {
  const since = nextVersion(channel)
  await addMember(tx, channel.id, contact, { ...standing, since })
  await tx.run('UPDATE channels SET version = ? WHERE id = ?', since, channel.id)
  await publishRoster(tx, home, channel.id)
  await noteToSelf(tx, home, channel, { pubkey: contact.pubkey, version: since, admitted: true })
  if (standing.state === 'joined') await announceNewcomer(tx, home, channel, contact.pubkey)
}

export async function expelMember(tx: Transaction, home: Home, id: number, pubkey: string): Promise<void> {
  await dropMember(tx, id, pubkey)
  await publishRoster(tx, home, id, [pubkey])
  const channel = await getChannel(tx, id)
  await noteRemoval(tx, id, pubkey, channel.version)
  await noteToSelf(tx, home, channel, { pubkey, version: channel.version, admitted: false })
}

function noteRemoval(tx: Transaction, channel: number, pubkey: string, version: number): Promise<void> {
  const sql = 'INSERT INTO removals VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET version = max(version, ?3)'
  return tx.run(sql, channel, pubkey, version)
}

/** Tells each reader here that someone more now gets what they post. */
export async function announceNewcomer(tx: Transaction, home: Home, channel: Channel, pubkey: string): Promise<void> {
  const members = await listMembers(tx, channel.id)
  const newcomer = members.find((member) => member.pubkey === pubkey)
  // The first member is no news to the creator, who shared the channel with them by name.
  const isFirst = channel.creator === home.keys.pubkey && members.length === 2
  if (!newcomer || newcomer.shutOut || isFirst) return
  await logNotice(tx, channel.id, { kind: 'member_added', name: newcomer.label, pubkey })
}

/** My own note. It changes something only in a home that was restored from before it. For each key, the latest wins. */
export async function receiveDecision(tx: Transaction, home: Home, note: ChannelWire<'membership'>): Promise<boolean> {
  const { pubkey, version, admitted } = note
  const channel = await sharedChannel(tx, home.keys.pubkey, note.id)
  if (!channel) return true
  const member = await findMember(tx, channel.id, pubkey)
  const sql = 'SELECT version FROM removals WHERE channel = ? AND pubkey = ?'
  const removedAt = (await tx.get<{ version: number }>(sql, channel.id, pubkey))?.version ?? 0
  if (version <= Math.max(member?.since ?? 0, removedAt)) return true

  await tx.run('UPDATE channels SET version = max(version, ?) WHERE id = ?', version, channel.id)
  if (!admitted) {
    await noteRemoval(tx, channel.id, pubkey, version)
    if (member) await dropMember(tx, channel.id, pubkey)
    await publishRoster(tx, home, channel.id, member ? [pubkey] : [])
    return true
  }
  const contact = await getContact(tx, pubkey)
  const present = (await listMembers(tx, channel.id)).filter(({ state }) => state !== 'left')
  if (!contact?.peer || (!member && present.length >= MAX_MEMBERS)) return true
  // They count as invited until their own word is read again. No roster goes out, as a later removal may be unread.
  await addMember(tx, channel.id, contact, { state: 'invited', roles: [], since: version })
  await reconsiderStrangers(tx)
  return true
}
