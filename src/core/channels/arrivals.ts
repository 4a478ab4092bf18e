// Who may write where, and what a peer's rumor becomes in the log. Nothing in its content says who wrote it.

import { getContact } from '../contacts/contacts.ts'
import { isMachineTrouble } from '../courier/dispatch.ts'
import { type Manifest, readManifest, unpack } from '../courier/packing.ts'
import { type Rumor, tagValue, wholeNumber } from '../crypto/event.ts'
import { HEX_32 } from '../crypto/keys.ts'
import type { Home } from '../home.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { fold } from '../text.ts'
import { LIFETIME, MINUTE, SECOND } from '../time.ts'
import { type Channel, directChannel, selectChannels, sharedChannel } from './channels.ts'
import { safeName } from './files/names.ts'
import { MB, shelve } from './files/shelf.ts'
import type { Listeners } from './listeners.ts'
import { findMember } from './members.ts'
import {
  append,
  audienceOf,
  type LogEntry,
  MAX_ADDRESSED,
  MAX_HOPS,
  NOBODY,
  outcomeOf,
  type StoredFile,
} from './messages.ts'
import { usableLabel } from './names.ts'
import { isSeated } from './unread.ts'
import { FILE_KIND, PIECE_LIMITS, type PieceKind } from './wire.ts'

/** Of one sender's messages and files together. Past it only short texts are kept, and past the second, nothing. */
export const MAX_DISK = 2048 * MB
const MAX_DISK_FOR_TEXT = MAX_DISK + 128 * MB

const CLOCKS_DIFFER = MINUTE
const MAX_GROUP = 100

/** Someone who may write to a channel here. */
export interface MessageSource {
  readonly home: Home
  readonly listeners?: Listeners
  readonly channel: Channel
  readonly sender: string
  readonly from: string
  /** The channel closed or they left: only what was written before this is let in. */
  readonly until?: number
}

/** Undefined if this sender may not write there. */
export async function sourceOf(
  tx: Transaction,
  home: Home,
  sender: string,
  channel: Channel | undefined,
  grace = LIFETIME,
): Promise<MessageSource | undefined> {
  if (channel?.peer) {
    const contact = await getContact(tx, sender)
    return contact?.peer ? { home, channel, sender, from: contact.name } : undefined
  }
  if (channel?.state !== 'open' && channel?.state !== 'closed') return undefined
  const member = await findMember(tx, channel.id, sender)
  if (!member || member.shutOut) return undefined
  const leftAt = member.state === 'left' ? member.at : Infinity
  const until = Math.min(channel.closedAt ?? Infinity, leftAt) + CLOCKS_DIFFER
  return Date.now() < until + grace ? { home, channel, sender, from: member.label, until } : undefined
}

/** A rumor names a shared channel by its id and creator, never by name; naming none, it is for the direct one. */
export async function sourceOfRumor(
  tx: Transaction,
  home: Home,
  { pubkey, tags }: Rumor,
): Promise<MessageSource | undefined> {
  const named = tags.find(([name]) => name === 'channel')
  if (named) return sourceOf(tx, home, pubkey, await sharedChannel(tx, named[2] ?? '', named[1] ?? ''))
  // One query is enough for all but a peer's first message.
  const [channel] = await selectChannels(tx, 'c.peer = ? AND p.peer', pubkey)
  if (channel) return { home, channel, sender: pubkey, from: channel.name.slice(1) }
  const contact = await getContact(tx, pubkey)
  return contact?.peer
    ? { home, channel: await directChannel(tx, pubkey), sender: pubkey, from: contact.name }
    : undefined
}

export const isInTime = ({ until = Infinity }: MessageSource, rumor: Rumor): boolean =>
  rumor.created_at * SECOND <= until

export async function diskUse(db: Reader, pubkey: string): Promise<number> {
  return (await db.get<{ bytes: number }>('SELECT bytes FROM disk_use WHERE pubkey = ?', pubkey))?.bytes ?? 0
}

function wordOf(text?: string): string | null {
  const label = usableLabel(text)
  return label && fold(label)
}

/** A `to` tag lists every addressee. With several roles, a `to-role` tag for each says who has which. */
async function addressOf(
  tx: Transaction,
  { home, channel }: MessageSource,
  { tags }: Rumor,
): Promise<Pick<LogEntry, 'to' | 'audience'>> {
  const all = tags.find(([name]) => name === 'to')
  if (!all) return { to: null, audience: null }
  const byRole = tags.filter(([name]) => name === 'to-role').slice(0, MAX_ADDRESSED)
  const addressed = (byRole.length > 0 ? byRole : [all]).map(([, role, ...keys]) => ({ role: wordOf(role), keys }))
  const to = addressed.flatMap(({ role }) => role ?? []).join(', ') || null
  const mine = addressed.filter(({ keys }) => keys.includes(home.keys.pubkey)).map(({ role }) => role)
  if (mine.length === 0) return { to, audience: NOBODY }
  // A role that nobody here holds must not leave the message unread by all.
  for (const role of mine) if (!role || !(await isSeated(tx, channel.id, role))) return { to, audience: null }
  return { to, audience: audienceOf(mine as string[]) }
}

/** NIP-17 has no rooms: a message with more recipients than me is a group's. */
function groupOf({ home, channel, sender }: MessageSource, { tags }: Rumor): string[] | undefined {
  if (channel.kind !== 'direct') return undefined
  const recipients = new Set(tags.flatMap(([name, key = '']) => (name === 'p' && HEX_32.test(key) ? key : [])))
  const others = [...recipients].filter((key) => key !== sender && key !== home.keys.pubkey)
  return others.length > 0 ? others.slice(0, MAX_GROUP) : undefined
}

/** What came with a rumor. */
export type ArrivedContents = Pick<LogEntry, 'body' | 'files' | 'late' | 'refused'>

export async function logRumor(
  tx: Transaction,
  source: MessageSource,
  rumor: Rumor,
  contents: ArrivedContents,
): Promise<void> {
  const parent = tagValue(rumor, 'e') ?? ''
  const group = groupOf(source, rumor)
  const chatType = group ? 'group_message' : 'text'
  const plainType = rumor.kind === FILE_KIND ? 'file' : chatType
  await append(tx, {
    channelId: source.channel.id,
    id: rumor.id,
    origin: 'peer',
    author: source.sender,
    from: source.from,
    role: wordOf(tagValue(rumor, 'role')),
    ...(await addressOf(tx, source, rumor)),
    type: wordOf(tagValue(rumor, 'type')) ?? plainType,
    thread: usableLabel(tagValue(rumor, 'thread')),
    replyTo: HEX_32.test(parent) ? parent : null,
    state: 'delivered',
    hops: Math.min(wholeNumber(tagValue(rumor, 'hops')) ?? 0, MAX_HOPS),
    group,
    writer: usableLabel(tagValue(rumor, 'writer')) ?? undefined,
    ...contents,
  })
}

export const manifestOf = (rumor: Rumor): Manifest<PieceKind> | undefined => readManifest(rumor, PIECE_LIMITS)

export interface WholeMessage {
  readonly rumor: Rumor
  /** Undefined if it is malformed or past a limit. */
  readonly manifest: Manifest<PieceKind> | undefined
  /** Its chunks, joined. */
  readonly data?: Buffer
  readonly late?: true
}

/** Logs a whole message, once. False if any of it could not be kept, which its sender must be told. */
export async function accept(tx: Transaction, source: MessageSource, message: WholeMessage): Promise<boolean> {
  const { home, channel, sender, from, listeners } = source
  const { rumor, manifest, data, late } = message
  const [earlier, used] = await Promise.all([outcomeOf(tx, channel.id, sender, rumor.id), diskUse(tx, sender)])
  if (earlier) return earlier === 'kept'
  if (!manifest || used > MAX_DISK_FOR_TEXT) return false

  const hasRoom = used + manifest.size <= MAX_DISK
  const pieces = data ? hasRoom && unpack(manifest, data) : []
  if (!pieces) {
    const problem = hasRoom ? 'damaged' : 'no_room'
    const files = manifest.pieces.map(
      ({ kind, name, size }): StoredFile => ({
        name: kind === 'file' ? safeName(name) : kind,
        size,
        path: null,
        problem,
      }),
    )
    await logRumor(tx, source, rumor, { body: rumor.content, files, late, refused: true })
    return false
  }

  const textOf = (kind: PieceKind): string | undefined => {
    const piece = pieces.find((each) => each.kind === kind)
    return piece && Buffer.from(piece.bytes).toString()
  }
  const payload = textOf('payload')
  const kept =
    payload === undefined || (await survives(tx, () => listeners?.onPayload?.(tx, { channel, sender, from, payload })))
  const attached = pieces.filter(({ kind }) => kind === 'file')
  const files = shelve(home.dir, rumor.id, attached)
  await logRumor(tx, source, rumor, { body: textOf('body') ?? rumor.content, files, late, refused: !kept })
  return kept
}

/** A payload that a feature fails on must not block the messages behind it. The machine's own trouble still does. */
function survives(tx: Transaction, work: () => Promise<void> | undefined): Promise<boolean> {
  return tx
    .attempt(async () => work())
    .then(
      () => true,
      (error) => (isMachineTrouble(error) ? Promise.reject(error) : false),
    )
}
