// What I have sent and a member has not acknowledged. Each part is published once; a sync then asks what is missing.
import { extensionRumor } from '../contacts/wire.ts'
import { enqueue, type OutboxKey, type Policy, progressOf, withdraw } from '../courier/outbox.ts'
import { parcelOf, queueParts, unsentParts, withdrawParts } from '../courier/parts.ts'
import { pauseAfterSend } from '../courier/states.ts'
import type { Rumor } from '../crypto/event.ts'
import type { Home } from '../home.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { LIFETIME } from '../time.ts'
import { getChannel } from './channels.ts'
import { randomId } from './names.ts'
import { runsOurProgram } from './peer-program.ts'
import { channelTags, GAP_WINDOW, type Position, partRumor, positionTag, shortIdOf } from './wire.ts'

/** What I write to one member in one channel. */
export interface OutgoingStream {
  readonly id: string
  readonly channel: number
  readonly pubkey: string
  /** The highest number given to a message. */
  readonly last: number
}

/** A message as it travels, kept until every member has it. */
export interface MessageParcel {
  readonly header: Rumor
  readonly chunks: number
  readonly data: Buffer | null
}

/** After this many repairs that brought nothing, the syncs slow down instead of starting afresh. */
const MAX_STALLS = 3

const syncKey = ({ id, pubkey }: OutgoingStream): OutboxKey => ({ topic: 'sync', subject: id, recipient: pubkey })

export function streamsTo(db: Reader, pubkey: string, channel: number): Promise<OutgoingStream[]> {
  return db.all('SELECT * FROM out_streams WHERE channel = ? AND pubkey = ?', channel, pubkey)
}

export function streamTo(db: Reader, pubkey: string, id: string): Promise<OutgoingStream | undefined> {
  return db.get('SELECT * FROM out_streams WHERE id = ? AND pubkey = ?', id, pubkey)
}

/** The lowest number that is still awaited. */
export async function floorOf(db: Reader, stream: string): Promise<number | undefined> {
  return (await db.get<{ n: number }>('SELECT n FROM deliveries WHERE stream = ? ORDER BY n LIMIT 1', stream))?.n
}

/** Numbers the next message. All go in one stream, whatever their size, so that none overtakes another. */
export async function nextPosition(tx: Transaction, channel: number, pubkey: string): Promise<Position> {
  const { stream, n } = (await tx.get(
    `INSERT INTO out_streams (id, channel, pubkey, bulk, last) VALUES (?, ?, ?, 0, 1)
     ON CONFLICT (channel, pubkey, bulk) DO UPDATE SET last = last + 1 RETURNING id AS stream, last AS n`,
    ...[randomId(8), channel, pubkey],
  )) as { stream: string; n: number }
  const floor = await floorOf(tx, stream)
  if (floor === undefined) return { stream, n, floor: n }
  const sql = 'SELECT parcel FROM deliveries WHERE stream = ? ORDER BY n DESC LIMIT 1'
  const { parcel } = (await tx.get(sql, stream)) as { parcel: string }
  return { stream, n, floor, after: shortIdOf(parcel) }
}

export function storeParcel(tx: Transaction, channel: number, { header, chunks, data }: MessageParcel): Promise<void> {
  const sql = 'INSERT INTO parcels (id, channel, chunks, at, rumor, data) VALUES (?, ?, ?, ?, ?, ?)'
  return tx.run(sql, header.id, channel, chunks, Date.now(), JSON.stringify(header), data)
}

export function queueParcel(
  tx: Transaction,
  { header, chunks, data }: MessageParcel,
  recipient: string,
  policy: Policy,
  wanted?: (part: number) => boolean,
): Promise<void> {
  const rumorOf = (part: number): Rumor => partRumor(header, data, part, recipient)
  return queueParts(tx, { id: header.id, chunks, recipient, policy, rumorOf, wanted })
}

/** `addressed`: the message's state waits for this member. */
export async function startDelivery(
  tx: Transaction,
  parcel: MessageParcel,
  recipient: string,
  { stream, n }: Position,
  addressed: boolean,
): Promise<void> {
  const sql = 'INSERT INTO deliveries (stream, n, parcel, addressed) VALUES (?, ?, ?, ?)'
  await tx.run(sql, stream, n, parcel.header.id, addressed)
  await queueParcel(tx, parcel, recipient, 'once')
}

/** Queues a sync to leave in a few seconds, in place of any other, or withdraws it if nothing is awaited. */
export async function restartSync(tx: Transaction, home: Home, stream: OutgoingStream): Promise<void> {
  const sql = 'SELECT n, parcel FROM deliveries WHERE stream = ? ORDER BY n LIMIT ?'
  const oldest = await tx.all<{ n: number; parcel: string }>(sql, stream.id, GAP_WINDOW)
  if (!oldest[0]) return withdraw(tx, syncKey(stream))
  const channel = await getChannel(tx, stream.channel)
  if (channel.peer && !(await runsOurProgram(tx, channel.peer))) return
  const position = { stream: stream.id, n: stream.last, floor: oldest[0].n }
  const tags = [...channelTags(channel), positionTag(stream.pubkey, position)]
  const awaited = oldest.map(({ n, parcel }) => [n, shortIdOf(parcel)])
  const rumor = extensionRumor(home.keys, { type: 'sync', awaited }, tags)
  await enqueue(tx, { ...syncKey(stream), rumor, policy: 'repeat', after: pauseAfterSend('repeat', 1) })
}

/** A sync that has yet to leave keeps its time. Otherwise steady writing would put it off for ever. */
async function ensureSync(tx: Transaction, home: Home, stream: OutgoingStream): Promise<void> {
  const isAboutToLeave = (await progressOf(tx, syncKey(stream)))?.sends === 1
  if (!isAboutToLeave) await restartSync(tx, home, stream)
}

/** A message is `sent` once a relay has it for every addressee, and `delivered` once none of them is awaited. */
function updateStates(tx: Transaction, ids: readonly string[]): Promise<void> {
  const awaited = 'SELECT 1 FROM deliveries WHERE parcel = messages.id AND addressed'
  return tx.run(
    `UPDATE messages SET state = iif(EXISTS (${awaited}), 'sent', 'delivered')
     WHERE id IN (SELECT value FROM json_each(?)) AND state IN ('sending', 'sent') AND NOT EXISTS (${awaited} AND NOT sent)`,
    JSON.stringify(ids),
  )
}

/** A relay has taken an outbox row. */
export async function noteSent(tx: Transaction, home: Home, key: OutboxKey): Promise<void> {
  const { topic, subject, recipient } = key
  if (topic === 'sync') return tx.run('UPDATE deliveries SET asked = 1 WHERE stream = ? AND sent', subject)
  const id = parcelOf(key)
  if (!id || (await unsentParts(tx, id, recipient)).count > 0) return
  const delivery = await tx.get<{ stream: string; stalls: number; addressed: number }>(
    `UPDATE deliveries SET sent = 1 WHERE parcel = ? AND (SELECT pubkey FROM out_streams WHERE id = stream) = ?
     RETURNING stream, stalls, addressed`,
    ...[id, recipient],
  )
  if (!delivery) return
  if (delivery.addressed) await updateStates(tx, [id])
  const stream = await streamTo(tx, recipient, delivery.stream)
  if (stream && delivery.stalls < MAX_STALLS) await ensureSync(tx, home, stream)
}

/** Stops awaiting these messages, and stops sending them. */
export async function endDeliveries(
  tx: Transaction,
  stream: OutgoingStream,
  numbers: readonly number[],
  outcome: 'delivered' | 'lost',
): Promise<void> {
  if (numbers.length === 0) return
  const ended = await tx.all<{ parcel: string; addressed: number; sent: number }>(
    'DELETE FROM deliveries WHERE stream = ? AND n IN (SELECT value FROM json_each(?)) RETURNING parcel, addressed, sent',
    ...[stream.id, JSON.stringify(numbers)],
  )
  const ids = ended.map(({ parcel }) => parcel)
  await withdrawParts(tx, ids, stream.pubkey)
  await tx.run(
    `DELETE FROM parcels WHERE id IN (SELECT value FROM json_each(?))
     AND NOT EXISTS (SELECT 1 FROM deliveries WHERE parcel = parcels.id)`,
    JSON.stringify(ids),
  )
  const addressed = ended.filter((delivery) => delivery.addressed)
  if (outcome === 'delivered')
    return updateStates(
      tx,
      addressed.map(({ parcel }) => parcel),
    )
  // A plain NIP-17 client acknowledges nothing, so what a relay took for one stays `sent`.
  const { peer } = await getChannel(tx, stream.channel)
  const isPlain = peer !== null && !(await runsOurProgram(tx, peer))
  const lost = addressed.filter(({ sent }) => !(isPlain && sent)).map(({ parcel }) => parcel)
  const sql = "UPDATE messages SET state = 'lost' WHERE id IN (SELECT value FROM json_each(?)) AND origin != 'peer'"
  await tx.run(sql, JSON.stringify(lost))
}

async function awaitedBefore(db: Reader, stream: string, time: number): Promise<number[]> {
  const sql = 'SELECT n FROM deliveries JOIN parcels p ON p.id = parcel WHERE stream = ? AND at < ?'
  return (await db.all<{ n: number }>(sql, stream, time)).map(({ n }) => n)
}

/** Nothing more leaves for this member, not even what waits in the outbox. If they come back, a new stream starts. */
export async function stopSending(tx: Transaction, channel: number, pubkey: string): Promise<void> {
  for (const stream of await streamsTo(tx, pubkey, channel)) {
    await endDeliveries(tx, stream, await awaitedBefore(tx, stream.id, Number.MAX_SAFE_INTEGER), 'lost')
    await withdraw(tx, syncKey(stream))
    await tx.run('DELETE FROM out_streams WHERE id = ?', stream.id)
  }
}

/** Starts the seven days again for each message that looks overdue. */
export function renewDeliveries(tx: Transaction, now: number): Promise<void> {
  return tx.run('UPDATE parcels SET at = ? WHERE at < ?', now, now - LIFETIME)
}

/** Gives up on what is too old. The next sync has a higher floor, which tells the member to stop waiting for it. */
export async function expireDeliveries(tx: Transaction, home: Home, now: number): Promise<void> {
  const sql = 'SELECT * FROM out_streams WHERE id IN (SELECT stream FROM deliveries)'
  for (const stream of await tx.all<OutgoingStream>(sql)) {
    const expired = await awaitedBefore(tx, stream.id, now - LIFETIME)
    await endDeliveries(tx, stream, expired, 'lost')
    const hasSync = await progressOf(tx, syncKey(stream))
    if (expired.length > 0 || !hasSync) await restartSync(tx, home, stream)
  }
}
