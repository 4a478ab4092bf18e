// Finding channels, and deciding who is in them.

import {
  type Channel,
  findChannel as findByName,
  isDirect,
  lookUpChannel as lookUp,
  openChannel as open,
  selectChannels,
} from '../channels/channels.ts'
import { listMembers } from '../channels/members.ts'
import type { Kicked, Seating } from '../channels/membership.ts'
import { probablyMeant as meantBy } from '../channels/misaddressed.ts'
import { type ChannelSummary, summarize } from '../channels/overview.ts'
import type { Transfer } from '../channels/transfers.ts'
import { listTransfers as transfersOf } from '../channels/transfers.ts'
import { requireClaim } from '../claim.ts'
import { hasPeers as anyPeers } from '../contacts/contacts.ts'
import type { OutboxKey } from '../courier/outbox.ts'
import type { Home } from '../home.ts'

export { type Channel, isDirect, stillOpen } from '../channels/channels.ts'
export type { Seating } from '../channels/membership.ts'
export { defaultReader, OWNER, parseLabel, parseReader, parseRole, sessionReader } from '../channels/names.ts'
export {
  type ChannelSummary,
  type Invitation,
  listChannels,
  listInvitations,
  viewChannel,
} from '../channels/overview.ts'

const membership = () => import('../channels/membership.ts')

/** Who is in a shared channel is decided by the home that speaks for this identity. */
async function deciding(home: Home): ReturnType<typeof membership> {
  await requireClaim(home.store)
  return membership()
}

async function changing(home: Home, name: string): ReturnType<typeof membership> {
  return (await concernsPeers(home, name)) ? deciding(home) : membership()
}

/** Undefined if nothing has been written there yet. */
export const lookUpChannel = (home: Home, name: string): Promise<Channel | undefined> => lookUp(home.store, name)

export const findChannel = (home: Home, name: string): Promise<Channel> => findByName(home.store, name)

/** The channel to write to, created if need be. */
export const openChannel = (home: Home, name: string): Promise<Channel> =>
  home.store.transaction((tx) => open(tx, name))

/** The name here of the shared channel with this id. Undefined until its invitation has come and been accepted. */
export async function channelName(home: Home, uid: string): Promise<string | undefined> {
  return (await selectChannels(home.store, "uid = ? AND state = 'open' ORDER BY c.id DESC", uid))[0]?.name
}

export async function describeChannel(home: Home, channel: Channel): Promise<ChannelSummary> {
  return (await summarize(home, [channel]))[0] as ChannelSummary
}

/** Files on their way, in either direction. */
export const listTransfers = (home: Home): Promise<Transfer[]> => transfersOf(home.store)

/**
 * Whether the relays may hold news of this channel, or with no name, of any. They hold none of a local one, nor of a
 * name that is unknown here, unless pairing has promised a channel.
 */
export async function concernsPeers(home: Home, name?: string): Promise<boolean> {
  if (!home.hasIdentity) return false
  if (name === undefined || isDirect(name)) return true
  const known = await lookUp(home.store, name)
  return known ? known.kind !== 'local' : (await selectChannels(home.store, "state = 'expected'")).length > 0
}

/** As `concernsPeers`, for a command that is about to receive. A home that only asks is refused. */
export async function willReceive(home: Home, name?: string): Promise<boolean> {
  const fromPeers = await concernsPeers(home, name)
  if (fromPeers) await requireClaim(home.store)
  return fromPeers
}

/** For the name of a local channel, or of none: the channel with other people that is easily mistaken for it. */
export const probablyMeant = (home: Home, name: string): Promise<string | undefined> => meantBy(home.store, name)

/** Only a peer can invite me, or be in a channel that I created. */
export const hasPeers = (home: Home): Promise<boolean> => anyPeers(home.store)

/** Asks the relays whether the peer of a direct channel runs this program, unless that is known. */
export async function discoverPeer(home: Home, name: string): Promise<void> {
  if (isDirect(name)) await (await import('../channels/discovery.ts')).discoverProgram(home, name)
}

export const invite = async (home: Home, name: string, peer: string, seating?: Seating): Promise<Channel> =>
  (await deciding(home)).invite(home, name, peer, seating)

/** `which` is the invitation's `id`, its name, or the start of its `uid`. */
export const acceptInvitation = async (home: Home, which: string | number, seating?: Seating): Promise<Channel> =>
  (await deciding(home)).acceptInvitation(home, which, seating)

export const declineInvitation = async (home: Home, which: string | number): Promise<Channel> =>
  (await deciding(home)).declineInvitation(home, which)

export const setRole = async (home: Home, name: string, seating: Required<Seating>): Promise<Channel> =>
  (await changing(home, name)).setRole(home, name, seating)

export const leaveChannel = async (home: Home, name: string): Promise<Channel> =>
  (await deciding(home)).leaveChannel(home, name)

export const closeChannel = async (home: Home, name: string): Promise<Channel> =>
  (await changing(home, name)).closeChannel(home, name)

export const kick = async (home: Home, name: string, peer: string): Promise<Kicked> =>
  (await deciding(home)).kick(home, name, peer)

/** The outbox rows that tell a channel's members, and those in `also`, of a change to it. */
export async function membershipNews(home: Home, channel: Channel, also: readonly string[] = []): Promise<OutboxKey[]> {
  const members = await listMembers(home.store, channel.id)
  const subject = String(channel.id)
  const keys = [...members.map(({ pubkey }) => pubkey), ...also]
  const notes = keys.map((key) => ({ topic: 'membership', subject: `${subject}:${key}`, recipient: home.keys.pubkey }))
  const notices = keys.flatMap((recipient) => ['roster', 'member'].map((topic) => ({ topic, subject, recipient })))
  return [...notices, ...notes]
}
