// What a member says of the messages that I sent them: which are in their log, and which parts they lack.
import { maskHas, PROMPT_CHUNKS, unsentParts } from '../courier/parts.ts'
import type { Rumor } from '../crypto/event.ts'
import type { Home } from '../home.ts'
import type { Reader, Transaction } from '../store/store.ts'
import {
  endDeliveries,
  floorOf,
  type MessageParcel,
  type OutgoingStream,
  queueParcel,
  restartSync,
} from './deliveries.ts'
import type { ChannelWire } from './schemas.ts'
import { GAP_WINDOW } from './wire.ts'

/** How many large messages one report of gaps may set going again. */
const BULK_REPAIRS = 2
/** Well within the twelve digits of a position. */
const MAX_NUMBER = 10 ** 11

/** The numbers of awaited messages. */
interface Verdict {
  readonly kept: readonly number[]
  readonly refused: readonly number[]
}

export async function receiveAck(
  tx: Transaction,
  home: Home,
  stream: OutgoingStream,
  ack: ChannelWire<'ack'>,
  rumor: Rumor,
): Promise<void> {
  // They have seen numbers that this home never gave, so it was restored. Those are not given again.
  const isAhead = ack.last > stream.last
  const last = isAhead && ack.last < MAX_NUMBER ? ack.last : stream.last
  if (last !== stream.last) await tx.run('UPDATE out_streams SET last = ? WHERE id = ?', last, stream.id)
  if (isAhead && !ack.ids) return

  const floor = await floorOf(tx, stream.id)
  const { kept, refused } = ack.ids ? await byId(tx, stream, ack.ids) : await byNumber(tx, stream, ack, rumor)
  await endDeliveries(tx, stream, refused, 'lost')
  await endDeliveries(tx, stream, kept, 'delivered')
  // While the oldest is still missing, news of later ones must not put off asking for it.
  if (floor !== (await floorOf(tx, stream.id))) await restartSync(tx, home, { ...stream, last })
}

async function byId(db: Reader, stream: OutgoingStream, ids: Record<keyof Verdict, string[]>): Promise<Verdict> {
  const numbersOf = async (named: string[]): Promise<number[]> => {
    const sql = `SELECT n FROM json_each(?) CROSS JOIN deliveries INDEXED BY deliveries_parcel
      WHERE parcel >= value AND parcel < value || 'g' AND +stream = ?`
    return named.length === 0
      ? []
      : (await db.all<{ n: number }>(sql, JSON.stringify(named), stream.id)).map(({ n }) => n)
  }
  return { kept: await numbersOf(ids.kept), refused: await numbersOf(ids.refused) }
}

/**
 * Version 1.0 acknowledges by number alone, and after a restore an old acknowledgement may cover a new message's number.
 * So it counts for a message only if it is no older, or if a sync has asked since, which waits for the relays to be read.
 */
async function byNumber(db: Reader, stream: OutgoingStream, ack: ChannelWire<'ack'>, rumor: Rumor): Promise<Verdict> {
  const covered = await db.all<{ n: number }>(
    `SELECT n FROM deliveries JOIN parcels p ON p.id = parcel
     WHERE stream = ? AND n BETWEEN ? AND ? AND (asked OR at / 1000 <= ?)`,
    ...[stream.id, Math.min(ack.first, ...ack.refused), ack.last, rumor.created_at],
  )
  const numbers = covered.map(({ n }) => n)
  return {
    kept: numbers.filter((n) => n >= ack.first && !ack.refused.includes(n)),
    refused: numbers.filter((n) => ack.refused.includes(n)),
  }
}

/** Queues again the parts that they lack. */
export async function repair(tx: Transaction, stream: OutgoingStream, gaps: ChannelWire<'gaps'>): Promise<void> {
  // Messages after the sync's `last` may simply be on their way.
  const last = Math.min(gaps.last, gaps.next + GAP_WINDOW - 1)
  const lacking = await tx.all<{ n: number; id: string; chunks: number }>(
    'SELECT n, id, chunks FROM deliveries JOIN parcels ON id = parcel WHERE stream = ? AND n BETWEEN ? AND ? ORDER BY n',
    ...[stream.id, gaps.next, last],
  )
  let large = 0
  for (const { n, id, chunks } of lacking) {
    const lacks = (part: number): boolean => !maskHas(gaps.have[n] ?? '0', part)
    const missing = Array.from({ length: chunks + 1 }, (_, part) => part).filter(lacks).length
    if (missing === 0 || (chunks > PROMPT_CHUNKS && ++large > BULK_REPAIRS)) continue
    const isStillLeaving = (await unsentParts(tx, id, stream.pubkey)).count > 0
    if (isStillLeaving) continue
    // A repair has stalled if no fewer parts are missing than at the one before.
    await tx.run(
      'UPDATE deliveries SET stalls = iif(?1 >= missing, stalls + 1, 0), missing = ?1 WHERE stream = ?2 AND n = ?3',
      ...[missing, stream.id, n],
    )
    await queueParcel(tx, await readParcel(tx, id), stream.pubkey, 'again', lacks)
  }
}

async function readParcel(db: Reader, id: string): Promise<MessageParcel> {
  type Row = Omit<MessageParcel, 'header'> & { rumor: string }
  const { rumor, ...packed } = (await db.get<Row>('SELECT chunks, rumor, data FROM parcels WHERE id = ?', id)) as Row
  return { ...packed, header: JSON.parse(rumor) }
}
