// Channels as a person sees them. Nothing here reads the log.
import { tagValue } from '../crypto/event.ts'
import type { Home } from '../home.ts'
import type { Reader } from '../store/store.ts'
import { parseJson } from '../text.ts'
import { type Channel, freeName, LISTED, selectChannels } from './channels.ts'
import { safeName } from './files/names.ts'
import { listMembers, type Member } from './members.ts'
import { OWNER } from './names.ts'

export interface MemberView {
  readonly name: string
  readonly pubkey: string
  readonly roles: readonly string[]
  readonly state: Member['state']
}

export interface ChannelSummary extends Channel {
  /** The other machines. */
  readonly members: readonly MemberView[]
  /** By the owner. */
  readonly unread: number
}

export interface Invitation extends ChannelSummary {
  /** My name for its creator. */
  readonly from: string
  /** The name that it would get here: its own, unless that is taken. */
  readonly localName: string
}

export async function summarize(home: Home, channels: Channel[]): Promise<ChannelSummary[]> {
  const sql = 'SELECT channel, read_seq AS seq FROM readers WHERE key = ?'
  const read = new Map(
    (await home.store.all<{ channel: number; seq: number }>(sql, OWNER)).map((row) => [row.channel, row.seq]),
  )
  const membersOf = async ({ id, kind, name, peer }: Channel): Promise<MemberView[]> => {
    if (peer) return [{ name: name.slice(1), pubkey: peer, roles: [], state: 'joined' }]
    const members = kind === 'shared' ? await listMembers(home.store, id) : []
    return members
      .filter(({ pubkey, state }) => pubkey !== home.keys.pubkey && state !== 'left')
      .map(({ label, pubkey, roles, state }) => ({ name: label, pubkey, roles, state }))
  }
  return Promise.all(
    channels.map(async (channel) => ({
      ...channel,
      members: await membersOf(channel),
      unread: channel.lastSeq - (read.get(channel.id) ?? 0),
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

export interface Transfer {
  readonly direction: 'in' | 'out'
  readonly channelId: number
  /** The message's. One that is coming in enters the log only when it is whole. */
  readonly id: string
  /** Its first file's, or empty for a long body. */
  readonly name: string
  /** From 0 to 1. */
  readonly done: number
}

/** Files on their way, in either direction. */
export async function listTransfers(db: Reader): Promise<Transfer[]> {
  const chunked = await db.all<Omit<Transfer, 'id' | 'name'> & { rumor: string }>(
    `SELECT 'in' AS direction, channel AS channelId, CAST(data AS TEXT) AS rumor,
       (SELECT count(*) - 1.0 FROM parts o WHERE o.stream = h.stream AND o.n = h.n) / chunks AS done
     FROM parts h INDEXED BY parts_parcels JOIN in_streams ON key = stream WHERE part = 0 AND chunks > 0
     UNION ALL SELECT 'out', channel, rumor, 1 - 1.0 *
       (SELECT count(*) FROM outbox WHERE topic = 'part' AND subject > p.id AND subject < p.id || ';') /
       (SELECT count(*) * (chunks + 1) FROM deliveries WHERE parcel = p.id) AS done
     FROM parcels p WHERE chunks > 0 AND done < 1`,
  )
  const offered = await db.all<Transfer>(
    "SELECT 'in' AS direction, channel AS channelId, id, name, 1.0 * received / max(size, 1) AS done FROM offers",
  )
  const named = chunked.map(({ rumor, ...transfer }) => {
    const header = parseJson(rumor) as { id: string; tags: string[][] }
    const name = tagValue(header, 'file')
    return { ...transfer, id: header.id, name: name === undefined ? '' : safeName(name) }
  })
  return [...named, ...offered]
}
