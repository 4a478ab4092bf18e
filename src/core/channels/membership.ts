// What the owner does about a shared channel's members.
import { type Contact, findContact, getContact } from '../contacts/contacts.ts'
import { reconsiderStrangers } from '../courier/seen.ts'
import { BridgeError } from '../errors.ts'
import type { Home } from '../home.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { fold, oneLine } from '../text.ts'
import { admitMember, expelMember } from './admissions.ts'
import {
  type Channel,
  findChannel,
  freeName,
  getChannel,
  isDirect,
  moveChannel,
  openChannel,
  selectChannels,
  stillOpen,
} from './channels.ts'
import { findMember, listMembers, MAX_MEMBERS, saveMember } from './members.ts'
import { parseRole, randomId, usableLabel } from './names.ts'
import { announce, describeSelf, publishRoster, stopHearing } from './roster.ts'
import { takeSeat } from './unread.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    not_shared_channel: { name: string }
    not_creator: { name: string }
    creator_cannot_leave: { name: string }
    channel_full: { name: string; max: number }
    not_a_member: { name: string; channel: string }
    unknown_invitation: { name: string }
  }
}

export interface Seating {
  readonly reader: string
  readonly role?: string
}

async function seat(tx: Transaction, channel: number, { reader, role }: Seating): Promise<void> {
  await takeSeat(tx, channel, reader, role === undefined ? undefined : parseRole(role))
}

function mine(home: Home, channel: Channel): Channel {
  if (channel.kind !== 'shared') throw new BridgeError('not_shared_channel', { name: channel.name })
  if (channel.creator !== home.keys.pubkey) throw new BridgeError('not_creator', { name: channel.name })
  return stillOpen(channel)
}

/** Makes a local channel shared, or finds one that I created. Nothing written so far ever leaves. */
async function share(tx: Transaction, home: Home, name: string, seating?: Seating): Promise<Channel> {
  if (isDirect(name)) throw new BridgeError('not_shared_channel', { name })
  const { id, kind } = await openChannel(tx, name)
  if (kind === 'local') {
    await tx.run(
      "UPDATE channels SET kind = 'shared', creator = ?, uid = ?, thread = NULL WHERE id = ?",
      home.keys.pubkey,
      randomId(16),
      id,
    )
  }
  const channel = mine(home, await getChannel(tx, id))
  if (seating) await seat(tx, id, seating)
  // The roster that follows carries this.
  await saveMember(tx, id, { ...(await describeSelf(tx, home, channel)), state: 'joined', since: 0, at: Date.now() })
  return channel
}

async function admit(
  tx: Transaction,
  home: Home,
  channel: Channel,
  contact: Contact,
  paired?: { role?: string },
): Promise<void> {
  const { pubkey, name } = contact
  if (!contact.peer) throw new BridgeError('not_a_peer', { name })
  const present = (await listMembers(tx, channel.id)).filter(({ state }) => state !== 'left')
  const known = present.find((member) => member.pubkey === pubkey)
  // Pairing turns an open invitation into a membership. Otherwise they are only sent the roster again.
  if (known && (known.state === 'joined' || !paired)) return publishRoster(tx, home, channel.id)
  if (!known && present.length >= MAX_MEMBERS) {
    throw new BridgeError('channel_full', { name: channel.name, max: MAX_MEMBERS })
  }
  const role = usableLabel(paired?.role)
  await admitMember(tx, home, channel, contact, {
    state: paired ? 'joined' : 'invited',
    roles: role ? [fold(role)] : [],
  })
}

export function invite(home: Home, name: string, peer: string, seating?: Seating): Promise<Channel> {
  return home.store.transaction(async (tx) => {
    const channel = await share(tx, home, name, seating)
    await admit(tx, home, channel, await findContact(tx, peer.replace(/^\s*@/, '')))
    return channel
  })
}

/** For someone who has just paired, and so has accepted already. Gives the id by which members know the channel. */
export async function inviteToChannel(
  tx: Transaction,
  home: Home,
  terms: Seating & { readonly channel: string; readonly pubkey: string; readonly theirRole?: string },
): Promise<string> {
  const channel = await share(tx, home, terms.channel, terms)
  await admit(tx, home, channel, (await getContact(tx, terms.pubkey)) as Contact, { role: terms.theirRole })
  return channel.uid as string
}

/** That invitation is accepted by itself, whether it has come or has yet to. */
export async function expectInvitation(
  tx: Transaction,
  home: Home,
  terms: Seating & { readonly creator: string; readonly id: string },
): Promise<void> {
  const { id } = (await tx.get(
    `INSERT INTO channels (kind, state, creator, uid, active_at) VALUES ('shared', 'expected', ?, ?, ?)
     ON CONFLICT DO UPDATE SET active_at = excluded.active_at RETURNING id`,
    ...[terms.creator, terms.id, Date.now()],
  )) as { id: number }
  const channel = await moveChannel(tx, id, 'promise')
  await seat(tx, channel.id, terms)
  if (channel.state === 'invited') await enter(tx, home, channel)
  else if (channel.state === 'open') await announce(tx, home, channel)
}

/** An invitation holds no name until now, so it can never catch what is posted to a local channel. */
export async function enter(tx: Transaction, home: Home, invitation: Channel): Promise<Channel> {
  const name = await freeName(tx, invitation)
  const offered = name === invitation.name ? null : fold(invitation.name)
  await tx.run(
    'UPDATE channels SET name = ?, name_key = ?, offered_key = coalesce(?, offered_key), active_at = ? WHERE id = ?',
    ...[name, fold(name), offered, Date.now(), invitation.id],
  )
  const channel = await moveChannel(tx, invitation.id, 'accept')
  await announce(tx, home, channel)
  await reconsiderStrangers(tx)
  return channel
}

/** By its number, by the name that it was offered under or would get, or by the start of its id. */
async function lookUpInvitation(db: Reader, which: string | number): Promise<Channel | undefined> {
  const typed = fold(oneLine(String(which)))
  const matches: Channel[] = []
  for (const each of await selectChannels(db, "state = 'invited'")) {
    const named =
      [each.name, await freeName(db, each)].map(fold).includes(typed) ||
      (typed.length >= 6 && each.uid?.startsWith(typed))
    if (typeof which === 'number' ? each.id === which : named) matches.push(each)
  }
  if (matches.length > 1)
    throw new BridgeError('ambiguous_id', { id: typed, matches: matches.map(({ uid }) => uid?.slice(0, 8) ?? '') })
  return matches[0]
}

export function acceptInvitation(home: Home, which: string | number, seating?: Seating): Promise<Channel> {
  return home.store.transaction(async (tx) => {
    const invitation = await lookUpInvitation(tx, which)
    if (!invitation) throw new BridgeError('unknown_invitation', { name: String(which) })
    if (seating) await seat(tx, invitation.id, seating)
    return enter(tx, home, invitation)
  })
}

export function declineInvitation(home: Home, which: string | number): Promise<Channel> {
  return home.store.transaction(async (tx) => {
    const invitation = await lookUpInvitation(tx, which)
    if (!invitation) throw new BridgeError('unknown_invitation', { name: String(which) })
    return depart(tx, home, invitation)
  })
}

/** What I have written still goes out. */
export async function depart(tx: Transaction, home: Home, { id }: Channel): Promise<Channel> {
  const channel = await moveChannel(tx, id, 'leave')
  for (const { pubkey } of await listMembers(tx, id)) await stopHearing(tx, id, pubkey)
  await announce(tx, home, channel)
  return channel
}

export function leaveChannel(home: Home, name: string): Promise<Channel> {
  return home.store.transaction(async (tx) => {
    const channel = await findChannel(tx, name)
    if (channel.kind !== 'shared') throw new BridgeError('not_shared_channel', { name: channel.name })
    if (channel.creator === home.keys.pubkey) throw new BridgeError('creator_cannot_leave', { name: channel.name })
    return depart(tx, home, channel.state === 'closed' ? channel : stillOpen(channel))
  })
}

export interface Kicked {
  readonly channel: Channel
  readonly name: string
  readonly pubkey: string
}

export function kick(home: Home, name: string, peer: string): Promise<Kicked> {
  return home.store.transaction(async (tx) => {
    const channel = mine(home, await findChannel(tx, name))
    const contact = await findContact(tx, peer.replace(/^\s*@/, ''))
    if (!(await findMember(tx, channel.id, contact.pubkey))) {
      throw new BridgeError('not_a_member', { name: contact.name, channel: channel.name })
    }
    await expelMember(tx, home, channel.id, contact.pubkey)
    return { channel, name: contact.name, pubkey: contact.pubkey }
  })
}

/** Nobody can write to it again. Its log stays, and what is on its way still arrives. */
export function closeChannel(home: Home, name: string): Promise<Channel> {
  return home.store.transaction(async (tx) => {
    const channel = stillOpen(await findChannel(tx, name))
    if (channel.kind !== 'local') mine(home, channel)
    await moveChannel(tx, channel.id, 'closing')
    await tx.run('UPDATE channels SET closed_at = ? WHERE id = ?', Date.now(), channel.id)
    if (channel.kind === 'shared') await publishRoster(tx, home, channel.id)
    return getChannel(tx, channel.id)
  })
}

export function setRole(home: Home, name: string, seating: Required<Seating>): Promise<Channel> {
  return home.store.transaction(async (tx) => {
    const channel = await openChannel(tx, name)
    await seat(tx, channel.id, seating)
    if (channel.kind === 'shared') await announce(tx, home, channel)
    return channel
  })
}
