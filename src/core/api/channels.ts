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
import { type ChannelSummary, summarize, type Transfer, listTransfers as transfersOf } from '../channels/overview.ts'
import type { OutboxKey } from '../courier/outbox.ts'
import type { Home } from '../home.ts'

export { type Channel, type ChannelState, isDirect, stillOpen } from '../channels/channels.ts'
export { safeName } from '../channels/files/names.ts'
export type { Seating } from '../channels/membership.ts'
export {
  defaultReader,
  OWNER,
  parseLabel,
  parseReader,
  parseRole,
  projectOf,
  sessionReader,
} from '../channels/names.ts'
export {
  type ChannelSummary,
  type ChannelView,
  type Invitation,
  listChannels,
  listInvitations,
  type MemberView,
  type Transfer,
  viewChannel,
} from '../channels/overview.ts'

const membership = () => import('../channels/membership.ts')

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

/** Only a peer can invite me, or be in a channel that I created. */
export async function hasPeers(home: Home): Promise<boolean> {
  return Boolean(await home.store.get('SELECT 1 FROM contacts WHERE peer LIMIT 1'))
}

/** Asks the relays whether the peer of a direct channel runs this program, unless that is known. */
export async function discoverPeer(home: Home, name: string): Promise<void> {
  if (isDirect(name)) await (await import('../channels/discovery.ts')).discoverNative(home, name)
}

export const invite = async (home: Home, name: string, peer: string, seating?: Seating): Promise<Channel> =>
  (await membership()).invite(home, name, peer, seating)

/** `which` is the invitation's `id`, its name, or the start of its `uid`. */
export const acceptInvitation = async (home: Home, which: string | number, seating?: Seating): Promise<Channel> =>
  (await membership()).acceptInvitation(home, which, seating)

export const declineInvitation = async (home: Home, which: string | number): Promise<Channel> =>
  (await membership()).declineInvitation(home, which)

export const setRole = async (home: Home, name: string, seating: Required<Seating>): Promise<Channel> =>
  (await membership()).setRole(home, name, seating)

export const leaveChannel = async (home: Home, name: string): Promise<Channel> =>
  (await membership()).leaveChannel(home, name)

export const closeChannel = async (home: Home, name: string): Promise<Channel> =>
  (await membership()).closeChannel(home, name)

export const kick = async (home: Home, name: string, peer: string): Promise<Kicked> =>
  (await membership()).kick(home, name, peer)

/** The outbox rows that tell a channel's members, and those in `also`, of a change to it. */
export async function membershipNews(home: Home, channel: Channel, also: readonly string[] = []): Promise<OutboxKey[]> {
  const members = await listMembers(home.store, channel.id)
  const subject = String(channel.id)
  return [...members.map(({ pubkey }) => pubkey), ...also].flatMap((recipient) =>
    ['roster', 'member'].map((topic) => ({ topic, subject, recipient })),
  )
}
