// The parts of messages that are not in the log yet. Part 0 is a message's own rumor, and the rest are its chunks.

import { MAX_CHUNKS } from '../../courier/packing.ts'
import type { Rumor } from '../../crypto/event.ts'
import type { Reader, Transaction } from '../../store/store.ts'
import { MB } from '../files/shelf.ts'
import type { IncomingStream } from './stream.ts'

/** Of one sender's parts. The message that is next is let in whatever is held, so that nothing can jam. */
const MAX_HELD = 128 * MB

/** The `message` of a chunk from version 1.0, which is known by its number alone. */
export const UNNAMED_MESSAGE = ''

export interface HeldPart {
  readonly n: number
  /** The start of its message's id. */
  readonly message: string
  readonly part: number
  /** For part 0: how many chunks belong to it. */
  readonly chunks: number
  readonly data: Buffer
}

export async function hold(tx: Transaction, stream: IncomingStream, held: HeldPart): Promise<void> {
  const { n, message, part, chunks, data } = held
  if (stream.heldOfSender > MAX_HELD) {
    // A restored sender may have given one number to two messages.
    const sql = 'SELECT 1 FROM parts WHERE stream = ? AND n = ? LIMIT 1 OFFSET ?'
    if (n !== stream.next || (await tx.get(sql, stream.key, n, 2 * (MAX_CHUNKS + 1)))) return
  }
  await tx.run(
    'INSERT OR IGNORE INTO parts (stream, n, message, part, chunks, at, data) VALUES (?, ?, ?, ?, ?, ?, ?)',
    ...[stream.key, n, message, part, chunks, Date.now(), data],
  )
}

export async function holdsHeader(db: Reader, { key }: IncomingStream, n: number): Promise<boolean> {
  return Boolean(await db.get('SELECT 1 FROM parts WHERE stream = ? AND n = ? AND part = 0', key, n))
}

/** For a header `h`. */
const ITS_CHUNKS =
  "c.stream = h.stream AND c.n = h.n AND c.part BETWEEN 1 AND h.chunks AND c.message IN (h.message, '')"
const IS_WHOLE = `h.part = 0 AND h.chunks = (SELECT count(DISTINCT c.part) FROM parts c WHERE ${ITS_CHUNKS})`

/** The lowest number, from `from` on, under which a whole message is held. */
export async function firstWhole(db: Reader, { key }: IncomingStream, from: number): Promise<number | undefined> {
  const sql = `SELECT n FROM parts h WHERE stream = ? AND n >= ? AND ${IS_WHOLE} ORDER BY n LIMIT 1`
  return (await db.get<{ n: number }>(sql, key, from))?.n
}

export interface Assembled {
  readonly rumor: Rumor
  readonly data?: Buffer
}

/** Takes the whole messages with this number out of the store. Only a restored sender makes more than one. */
export async function takeWhole(tx: Transaction, { key }: IncomingStream, n: number): Promise<Assembled[]> {
  const headers = await tx.all<Pick<HeldPart, 'message' | 'chunks' | 'data'> & { row: number }>(
    `SELECT rowid AS row, message, chunks, data FROM parts h WHERE stream = ? AND n = ? AND ${IS_WHOLE}`,
    ...[key, n],
  )
  const whole: Assembled[] = []
  for (const { row, message, chunks, data } of headers) {
    const sql = `SELECT c.data FROM parts h CROSS JOIN parts c WHERE h.rowid = ? AND ${ITS_CHUNKS} GROUP BY c.part ORDER BY c.part`
    const pieces = chunks > 0 ? await tx.all<{ data: Buffer }>(sql, row) : undefined
    whole.push({ rumor: JSON.parse(data.toString()), data: pieces && Buffer.concat(pieces.map((piece) => piece.data)) })
    await tx.run("DELETE FROM parts WHERE stream = ? AND n = ? AND message IN (?, '')", key, n, message)
  }
  return whole.sort((one, other) => one.rumor.created_at - other.rumor.created_at)
}

export function heldBetween(
  db: Reader,
  { key }: IncomingStream,
  first: number,
  last: number,
): Promise<Pick<HeldPart, 'n' | 'message' | 'part'>[]> {
  return db.all('SELECT n, message, part FROM parts WHERE stream = ? AND n BETWEEN ? AND ?', key, first, last)
}

/** Since when those from `n` on have waited with no sign of the messages before them. */
export async function waitingSince(tx: Transaction, { key, next }: IncomingStream, n: number): Promise<number> {
  // The clock may have been set back.
  await tx.run('UPDATE parts SET at = ?2 WHERE stream = ?1 AND at > ?2', key, Date.now())
  const { lastSign, firstBehind } = (await tx.get(
    `SELECT max(iif(n < ?2, at, 0)) AS lastSign, min(iif(n >= ?2, at, NULL)) AS firstBehind
     FROM parts WHERE stream = ?1 AND n >= ?3`,
    ...[key, n, next],
  )) as { lastSign: number; firstBehind: number }
  return Math.max(lastSign, firstBehind)
}
