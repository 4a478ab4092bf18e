// The tags that messages and their companions share. docs/protocol-channels.md specifies them.

import { chunkOf, type PieceLimits } from '../courier/packing.ts'
import { EXTENSION_KIND } from '../courier/wire.ts'
import { createRumor, type Rumor, wholeNumber } from '../crypto/event.ts'
import type { Channel } from './channels.ts'
import { MAX_FILES, MAX_RELAYED } from './files/shelf.ts'

export const CHAT_KIND = 14
export const FILE_KIND = 15

export const MAX_PAYLOAD = 1024 * 1024

export type PieceKind = 'body' | 'payload' | 'file'
export const PIECE_LIMITS: PieceLimits<PieceKind> = {
  body: [1, MAX_RELAYED],
  payload: [1, MAX_PAYLOAD],
  file: [MAX_FILES, MAX_RELAYED],
}

/** How many messages one sync, and so one report of gaps, covers. */
export const GAP_WINDOW = 150
export const MAX_REFUSED = 100
/** How many messages one acknowledgement names. */
export const MAX_NAMED = 500

const HEX_8 = /^[0-9a-f]{16}$/

/** How chunks, syncs and acknowledgements name a message. A restored sender may reuse its number, but never this. */
export const shortIdOf = (id: string): string => id.slice(0, 16)

/** A place in what one sender writes to one member in one channel. */
export interface Position {
  readonly stream: string
  readonly n: number
  /** Nothing before this will be sent again. */
  readonly floor: number
  /** The short id of the latest earlier message that is not acknowledged, if there is one. */
  readonly after?: string
}

export const channelTags = ({ uid, creator }: Channel): string[][] =>
  uid && creator ? [['channel', uid, creator]] : []

export const positionTag = (pubkey: string, { stream, n, floor, after }: Position): string[] => [
  'at',
  pubkey,
  stream,
  String(n),
  String(floor),
  ...(after ? [after] : []),
]

export function readPosition({ tags }: Rumor, pubkey: string): Position | undefined {
  const [, , stream = '', number, lowest, earlier = ''] =
    tags.find(([name, key]) => name === 'at' && key === pubkey) ?? []
  const [n, floor] = [wholeNumber(number), wholeNumber(lowest)]
  const after = HEX_8.test(earlier) ? earlier : undefined
  return HEX_8.test(stream) && n && floor && floor <= n ? { stream, n, floor, after } : undefined
}

/** Part 0 of a message is its own rumor, and the rest are its chunks. The same part always gives the same rumor. */
export function partRumor(header: Rumor, data: Buffer | null, part: number, recipient: string): Rumor {
  if (part === 0 || !data) return header
  const tags = header.tags.filter(([name, key]) => name === 'channel' || (name === 'at' && key === recipient))
  const chunk = { type: 'chunk', of: shortIdOf(header.id), part, data: chunkOf(data, part) }
  const { pubkey, created_at } = header
  return createRumor(pubkey, { kind: EXTENSION_KIND, tags, content: JSON.stringify(chunk), created_at })
}
