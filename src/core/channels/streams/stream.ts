// How far one sender's messages have come in one channel.
import type { Transaction } from '../../store/store.ts'
import type { MessageSource } from '../arrivals.ts'
import { MAX_REFUSED } from '../wire.ts'

/** From one number to another, both included. */
export type NumberRange = readonly [first: number, last: number]

/** The sender's latest sync. `awaited` is left out by version 1.0. */
export interface SyncQuestion {
  readonly floor: number
  readonly last: number
  readonly awaited?: readonly (readonly [n: number, id: string])[]
}

export interface IncomingStream {
  readonly source: MessageSource
  readonly key: number
  readonly id: string
  /** Every number from `first` up to `next` has been logged, but for those in `missing` and `refused`. */
  first: number
  next: number
  /** In order. Later messages were let past these. */
  missing: NumberRange[]
  refused: number[]
  /** The sender will send nothing below this again. */
  floor: number
  /** Kept while something that it asks after is lacking. */
  lastSync: SyncQuestion | null
  /** When to look whether a gap should be let past. */
  releaseAt: number | null
  /** The bytes of this stream's held parts, and of all this sender's, when it was loaded. */
  readonly held: number
  readonly heldOfSender: number
}

/** A sender needs one in a channel, and another each time that they move to a new home or are invited back. */
const MAX_STREAMS = 8
const MAX_MISSING = 100

type Json = 'missing' | 'refused' | 'lastSync'
type Row = Omit<IncomingStream, 'source' | Json> & Record<Json, string>

/** Starts it, if it is new. */
export async function loadStream(tx: Transaction, source: MessageSource, id: string): Promise<IncomingStream> {
  const owner = [source.sender, source.channel.id]
  const row = await tx.get<Row>(
    `SELECT key, id, first, next, missing, refused, floor, coalesce(last_sync, 'null') AS lastSync, release_at AS releaseAt,
       held, (SELECT total(held) FROM in_streams WHERE pubkey = ?1) AS heldOfSender
     FROM in_streams WHERE pubkey = ?1 AND channel = ?2 AND id = ?3`,
    ...[...owner, id],
  )
  if (row) {
    const [missing, refused, lastSync] = [row.missing, row.refused, row.lastSync].map((text) => JSON.parse(text))
    return { ...row, source, missing, refused, lastSync }
  }
  await tx.run('INSERT INTO in_streams (pubkey, channel, id) VALUES (?, ?, ?)', ...owner, id)
  await tx.run(
    `DELETE FROM in_streams WHERE key IN (
       SELECT key FROM in_streams WHERE pubkey = ? AND channel = ? ORDER BY key DESC LIMIT -1 OFFSET ?)`,
    ...[...owner, MAX_STREAMS],
  )
  return loadStream(tx, source, id)
}

export function saveStream(tx: Transaction, stream: IncomingStream): Promise<void> {
  const { key, first, next, missing, refused, floor, lastSync, releaseAt } = stream
  return tx.run(
    'UPDATE in_streams SET first = ?, next = ?, missing = ?, refused = ?, floor = ?, last_sync = ?, release_at = ? WHERE key = ?',
    ...[first, next, JSON.stringify(missing), JSON.stringify(refused), floor, lastSync && JSON.stringify(lastSync)],
    ...[releaseAt, key],
  )
}

export const isMissing = ({ missing }: IncomingStream, n: number): boolean =>
  missing.some(([first, last]) => first <= n && n <= last)

/** What no longer fits a list must fall below `first`, or it would read as delivered. */
function forgetOldest(stream: IncomingStream): void {
  while (stream.missing.length > MAX_MISSING) {
    stream.first = Math.max(stream.first, (stream.missing.shift() as NumberRange)[1] + 1)
  }
  while (stream.refused.length > MAX_REFUSED) {
    stream.first = Math.max(stream.first, (stream.refused.shift() as number) + 1)
  }
}

/** Message `n` has come whole. It is the next one, or one from before. */
export function noteArrival(stream: IncomingStream, n: number, kept: boolean): void {
  if (n === stream.next) stream.next++
  const without = ([first, last]: NumberRange): NumberRange[] => [
    [first, Math.min(last, n - 1)],
    [Math.max(first, n + 1), last],
  ]
  stream.missing = stream.missing.flatMap(without).filter(([first, last]) => first <= last)
  if (!kept && !stream.refused.includes(n)) stream.refused = [...stream.refused, n].sort((one, other) => one - other)
  forgetOldest(stream)
}

/** Stops holding later messages back for those before `n`. */
export function skipTo(stream: IncomingStream, n: number): void {
  stream.missing.push([stream.next, n - 1])
  stream.next = n
  forgetOldest(stream)
}

/** Numbers that had passed are awaited again, since a restored sender has given them to new messages. */
export function reopen(stream: IncomingStream, [first, last]: NumberRange): void {
  const before = stream.missing.filter(([, end]) => end < first)
  const after = stream.missing.filter(([start]) => start > last)
  const ends = [first, last, ...stream.missing.slice(before.length, stream.missing.length - after.length).flat()]
  stream.missing = [...before, [Math.min(...ends), Math.max(...ends)], ...after]
  forgetOldest(stream)
}

/** The unbroken runs of numbers that have come, in order. The last ends just before `next`, and may be empty. */
export function runsOf({ first, next, missing }: IncomingStream): NumberRange[] {
  const starts = [first, ...missing.map(([, last]) => last + 1)]
  return starts.map((start, index) => [Math.max(start, first), (missing[index]?.[0] ?? next) - 1])
}
