// What does not fit an envelope is joined end to end, deflated and cut into chunks. The header's tags list the pieces.

import { hash } from 'node:crypto'
import { deflateRawSync, inflateRawSync } from 'node:zlib'
import { type Rumor, wholeNumber } from '../crypto/event.ts'
import { attempt } from '../errors.ts'

/** In base64, and with its tags, a chunk just fits an envelope. */
export const CHUNK_BYTES = 20_480
/** Enough for a message's largest body, files and payload together, incompressible. */
export const MAX_CHUNKS = 570

export interface Piece<Kind extends string = string> {
  /** The name of the tag that lists it. */
  readonly kind: Kind
  readonly name: string
  readonly bytes: Uint8Array
}

export interface Packed {
  /** The manifest, for the header. */
  readonly tags: string[][]
  readonly chunks: number
  readonly data: Buffer | null
}

/** For each kind of piece that a receiver takes: how many, and how many bytes together. */
export type PieceLimits<Kind extends string> = Readonly<Record<Kind, readonly [count: number, bytes: number]>>

export interface ListedPiece<Kind extends string = string> {
  readonly kind: Kind
  readonly name: string
  readonly size: number
  readonly sha256: string
}

export interface Manifest<Kind extends string = string> {
  readonly chunks: number
  readonly pieces: readonly ListedPiece<Kind>[]
  /** Once unpacked. */
  readonly size: number
}

const totalSize = (pieces: readonly ListedPiece[]): number => pieces.reduce((sum, { size }) => sum + size, 0)

export function pack(pieces: readonly Piece[]): Packed {
  if (pieces.length === 0) return { tags: [], chunks: 0, data: null }
  const data = deflateRawSync(Buffer.concat(pieces.map(({ bytes }) => bytes)))
  const chunks = Math.ceil(data.length / CHUNK_BYTES)
  const tags = pieces.map(({ kind, name, bytes }) => [kind, name, String(bytes.length), hash('sha256', bytes)])
  return { tags: [['chunks', String(chunks)], ...tags], chunks, data }
}

/** One chunk, in base64. They count from 1, since part 0 is the header. */
export function chunkOf(data: Buffer, part: number): string {
  return data.toString('base64', (part - 1) * CHUNK_BYTES, part * CHUNK_BYTES)
}

/** Undefined if it is malformed or past a limit, so that nothing of it need be kept. */
export function readManifest<Kind extends string>(
  { tags }: Rumor,
  limits: PieceLimits<Kind>,
): Manifest<Kind> | undefined {
  const counted = tags.find(([name]) => name === 'chunks')
  if (!counted) return { chunks: 0, pieces: [], size: 0 }
  const chunks = wholeNumber(counted[1]) ?? 0
  const pieces = tags
    .filter(([kind = '']) => Object.hasOwn(limits, kind))
    .map(([kind, name = '', size, sha256 = '']) => ({
      kind: kind as Kind,
      name,
      size: wholeNumber(size) ?? Infinity,
      sha256,
    }))
  const withinLimits = (Object.keys(limits) as Kind[]).every((kind) => {
    const [count, bytes] = limits[kind]
    const alike = pieces.filter((piece) => piece.kind === kind)
    return alike.length <= count && totalSize(alike) <= bytes
  })
  return withinLimits && chunks >= 1 && chunks <= MAX_CHUNKS ? { chunks, pieces, size: totalSize(pieces) } : undefined
}

/** Inflates no further than the manifest's size. Undefined unless every piece is what it was said to be. */
export function unpack<Kind extends string>({ pieces, size }: Manifest<Kind>, data: Buffer): Piece<Kind>[] | undefined {
  const joined = attempt(() => inflateRawSync(data, { maxOutputLength: size + 1 }))
  if (!joined) return undefined
  let end = 0
  const cut = pieces.map((piece) => {
    end += piece.size
    return { ...piece, bytes: joined.subarray(end - piece.size, end) }
  })
  const intact = joined.length === size && cut.every(({ bytes, sha256 }) => hash('sha256', bytes) === sha256)
  return intact ? cut : undefined
}
