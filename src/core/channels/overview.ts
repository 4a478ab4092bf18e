// Channels as a person sees them. Nothing here reads the log.
import { unsentParts } from '../courier/parts.ts'
import { tagValue } from '../crypto/event.ts'
import type { Home } from '../home.ts'
import type { Reader } from '../store/store.ts'
import { parseJson } from '../text.ts'
import { type Channel, freeName, LISTED, selectChannels } from './channels.ts'
import { safeName } from './files/names.ts'
import { listMembers } from './members.ts'
import { OWNER } from './names.ts'
import { runsOurProgram } from './peer-program.ts'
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

type ChunkedTransfer = Pick<Transfer, 'channelId' | 'done'> & { readonly rumor: string }

function describeTransfer(direction: Transfer['direction'], { channelId, done, rumor }: ChunkedTransfer): Transfer {
  const header = parseJson(rumor) as { id: string; tags: string[][] }
  const name = tagValue(header, 'file')
  return { direction, channelId, id: header.id, name: name === undefined ? '' : safeName(name), done }
}

/** Files on their way, in either direction. */
export async function listTransfers(db: Reader): Promise<Transfer[]> {
  const arriving = await db.all<ChunkedTransfer>(
    `SELECT channel AS channelId, CAST(data AS TEXT) AS rumor, min(1, 1.0 *
       (SELECT count(*) FROM parts o WHERE o.stream = h.stream AND o.n = h.n AND o.part > 0) / chunks) AS done
     FROM parts h INDEXED BY parts_headers JOIN in_streams ON key = stream WHERE part = 0 AND chunks > 0`,
  )
  const parcels = await db.all<{ id: string; channelId: number; rumor: string; parts: number }>(
    `SELECT id, channel AS channelId, rumor, (SELECT count(*) FROM deliveries WHERE parcel = id) * (chunks + 1) AS parts
     FROM parcels WHERE chunks > 0`,
  )
  const leaving = await Promise.all(
    parcels.map(async (parcel) => ({ ...parcel, done: 1 - (await unsentParts(db, parcel.id)).count / parcel.parts })),
  )
  const offered = await db.all<Transfer>(
    "SELECT 'in' AS direction, channel AS channelId, id, name, 1.0 * received / max(size, 1) AS done FROM offers",
  )
  return [
    ...arriving.map((each) => describeTransfer('in', each)),
    ...leaving.filter(({ done }) => done < 1).map((each) => describeTransfer('out', each)),
    ...offered,
  ]
}

export interface MessageCounts {
  /** A relay has them, and an addressee who would acknowledge them has yet to. */
  readonly unacknowledged: number
  /** They have come, and wait for their chunks or for an earlier message. */
  readonly heldBack: number
  readonly lost: number
  /** A watcher's command failed on them every time. */
  readonly watchFailed: number
}

export async function countMessages(db: Reader): Promise<MessageCounts> {
  const { watchFailed, heldBack, lost } = (await db.get(
    `SELECT (SELECT count(*) FROM parts WHERE part = 0) AS heldBack,
       (SELECT count(*) FROM messages WHERE state = 'lost') AS lost, (SELECT count(*) FROM watch_failures) AS watchFailed`,
  )) as Omit<MessageCounts, 'unacknowledged'>
  const awaited = await db.all<{ peer: string | null; count: number }>(
    `SELECT peer, count(*) AS count FROM parcels p CROSS JOIN messages m USING (id, channel)
     JOIN channels c ON c.id = p.channel WHERE m.state = 'sent' GROUP BY peer`,
  )
  let unacknowledged = 0
  for (const { peer, count } of awaited) if (!peer || (await runsOurProgram(db, peer))) unacknowledged += count
  return { unacknowledged, heldBack, lost, watchFailed }
}
