// Turns a message into one rumor for all members, and its chunks, in the transaction that logs it.
import { createHmac } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { ACCEPTS_TAG } from '../contacts/accepts.ts'
import { type Piece, pack } from '../courier/packing.ts'
import { createRumor, fitsEnvelope } from '../crypto/event.ts'
import { BridgeError } from '../errors.ts'
import type { Home } from '../home.ts'
import type { Transaction } from '../store/store.ts'
import { clip } from '../text.ts'
import { type Addressees, addresseesOf, addressTags, machinesOf } from './addressees.ts'
import type { Channel } from './channels.ts'
import type { Composed } from './compose.ts'
import { nextPosition, startDelivery, storeParcel } from './deliveries.ts'
import { MAX_FILES, MAX_RELAYED, type StagedFile } from './files/shelf.ts'
import { type Recipient, recipientsOf } from './members.ts'
import { runsOurProgram } from './peer-program.ts'
import { announce } from './roster.ts'
import { CHAT_KIND, channelTags, MAX_PAYLOAD, type PieceKind, positionTag } from './wire.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    plain_peer: { name: string }
  }
}

interface Enclosures {
  readonly files?: readonly StagedFile[]
  readonly payload?: string
}

/** What a client that knows no chunks shows of a long body. */
const PREVIEW = 1000
/** Stands in for the tags that are added last: the channel, a position for each member, and the body's own piece. */
const LATER_TAGS = ['x'.repeat(1700)]
/** Stands in for a piece's size and SHA-256. */
const SIZE_AND_HASH = 'x'.repeat(76)

/** Gives its id, or undefined if nobody else is in the channel. */
export async function queueMessage(
  tx: Transaction,
  home: Home,
  channel: Channel,
  message: Composed,
  enclosures: Enclosures,
): Promise<string | undefined> {
  if (channel.kind === 'shared') await announce(tx, home, channel)
  const recipients = await recipientsOf(tx, channel, home.keys.pubkey)
  const addressees = await addresseesOf(tx, channel, message, recipients)
  if (recipients.length === 0) return undefined

  const tags = [...messageTags(message, recipients, addressees), ...writerTags(home, message)]
  const pieces = piecesOf(enclosures)
  const manifest = pieces.map(({ kind, name }) => [kind, name, SIZE_AND_HASH])
  const bodyFits = fitsEnvelope({ kind: CHAT_KIND, tags: [...tags, ...manifest, LATER_TAGS], content: message.body })
  if (!bodyFits) pieces.push({ kind: 'body', name: '', bytes: Buffer.from(message.body) })
  const packed = pack(pieces)
  if (packed.chunks > 0 && channel.peer && !(await runsOurProgram(tx, channel.peer))) {
    throw new BridgeError('plain_peer', { name: channel.name.slice(1) })
  }

  const places = []
  for (const { pubkey } of recipients) places.push({ pubkey, position: await nextPosition(tx, channel.id, pubkey) })
  const positions = places.map(({ pubkey, position }) => positionTag(pubkey, position))
  const header = createRumor(home.keys.pubkey, {
    kind: CHAT_KIND,
    tags: [...tags, ...channelTags(channel), ...positions, ...packed.tags],
    content: bodyFits ? message.body : clip(message.body, PREVIEW),
  })
  const parcel = { header, chunks: packed.chunks, data: packed.data }
  await storeParcel(tx, channel.id, parcel)
  // Its state follows its addressees, or with none on another machine, everybody.
  const awaited = new Set(machinesOf(addressees).map(({ pubkey }) => pubkey))
  for (const { pubkey, position } of places) {
    await startDelivery(tx, parcel, pubkey, position, awaited.size === 0 || awaited.has(pubkey))
  }
  return header.id
}

function piecesOf({ files = [], payload }: Enclosures): Piece<PieceKind>[] {
  const pieces = files.map(({ name, path }): Piece<PieceKind> => ({ kind: 'file', name, bytes: readFileSync(path) }))
  // A file may have grown since it was measured, or by being masked.
  if (pieces.reduce((sum, { bytes }) => sum + bytes.length, 0) > MAX_RELAYED) {
    throw new BridgeError('files_too_large', { max: MAX_RELAYED, count: MAX_FILES })
  }
  if (payload === undefined) return pieces
  const bytes = Buffer.from(payload)
  if (bytes.length > MAX_PAYLOAD) throw new BridgeError('message_too_large', { max: MAX_PAYLOAD })
  return [...pieces, { kind: 'payload', name: '', bytes }]
}

/**
 * Lets a report tell apart two readers here who have the same role, or none. It reads only typed messages. The hash is
 * keyed, or a member could test a guess at a folder's name.
 */
function writerTags({ keys }: Home, { author, role, type }: Composed): string[][] {
  if (type === 'text' || author === role) return []
  return [['writer', createHmac('sha256', keys.secretKey).update(`writer ${author}`).digest('hex').slice(0, 12)]]
}

export function messageTags(
  { type, role, thread, replyTo, hops }: Composed,
  recipients: readonly Recipient[],
  addressees: readonly Addressees[],
): string[][] {
  const optional = { e: replyTo, type, role, thread, hops: hops > 0 ? String(hops) : null }
  return [
    ...recipients.map(({ pubkey }) => ['p', pubkey]),
    ...Object.entries(optional).flatMap(([name, value]) => (value === null ? [] : [[name, value]])),
    ...addressTags(addressees),
    ACCEPTS_TAG,
  ]
}
