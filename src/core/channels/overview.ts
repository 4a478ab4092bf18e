import type { Home } from '../home.ts'
import { type Channel, freeName, LISTED, selectChannels } from './channels.ts'
import { listMembers } from './members.ts'
import { OWNER } from './names.ts'
import type { MemberState } from './states.ts'

export interface MemberView {
  readonly name: string
  readonly pubkey: string
  readonly roles: readonly string[]
  readonly state: MemberState
  /** I untrusted or removed them, so nothing passes between us. */
  readonly shutOut?: true
}

export interface ChannelSummary extends Channel {
  /** The other machines. */
  readonly members: readonly MemberView[]
  /** By the owner, leaving out what they wrote and what their agents sent. */
  readonly unread: number
}

export interface Invitation extends ChannelSummary {
  /** My name for its creator. */
  readonly from: string
  /** The name that it would get here: its own, unless that is taken. */
  readonly localName: string
}

export async function summarize(home: Home, channels: Channel[]): Promise<ChannelSummary[]> {
  const counts = await home.store.all<{ id: number; unread: number }>(
    `SELECT c.id, last_seq - coalesce(r.read_seq, 0) - (
       SELECT count(*) FROM messages INDEXED BY messages_mine WHERE channel = c.id AND seq > coalesce(r.read_seq, 0)
       AND (origin = 'owner' OR (origin = 'local' AND state != 'local'))) AS unread
     FROM channels c LEFT JOIN readers r ON r.channel = c.id AND r.key = ? WHERE last_seq > coalesce(r.read_seq, 0)`,
    OWNER,
  )
  const unread = new Map(counts.map((row) => [row.id, row.unread]))
  const membersOf = async ({ id, kind, name, peer }: Channel): Promise<MemberView[]> => {
    if (peer) return [{ name: name.slice(1), pubkey: peer, roles: [], state: 'joined' }]
    const members = kind === 'shared' ? await listMembers(home.store, id) : []
    return members
      .filter(({ pubkey, state }) => pubkey !== home.keys.pubkey && state !== 'left')
      .map(({ label, pubkey, roles, state, shutOut }) => ({
        name: label,
        pubkey,
        roles,
        state,
        ...(shutOut && { shutOut }),
      }))
  }
  return Promise.all(
    channels.map(async (channel) => ({
      ...channel,
      members: await membersOf(channel),
      unread: unread.get(channel.id) ?? 0,
    })),
  )
}

/** The one most recently written to comes first. */
export async function listChannels(home: Home): Promise<ChannelSummary[]> {
  return summarize(
    home,
    await selectChannels(home.store, `${LISTED} AND state != 'invited' ORDER BY active_at DESC, c.id`),
  )
}

export async function listInvitations(home: Home): Promise<Invitation[]> {
  const invited = await summarize(home, await selectChannels(home.store, "state = 'invited' ORDER BY c.id"))
  const describe = async (invitation: ChannelSummary): Promise<Invitation> => ({
    ...invitation,
    from: invitation.members.find(({ pubkey }) => pubkey === invitation.creator)?.name ?? '',
    localName: await freeName(home.store, invitation),
  })
  return Promise.all(invited.map(describe))
}

export type ChannelView = Pick<ChannelSummary, 'name' | 'lastSeq' | 'members' | 'kind' | 'state'>

export function viewChannel({ name, lastSeq, members, kind, state }: ChannelSummary): ChannelView {
  return { name, lastSeq, members, kind, state }
}
