// A rumor with more than its envelope holds, outside any channel. The header repeats, and the chunks go once. A
// receiver who has the header and lacks chunks says which, and they go again.
import { createRumor, type Rumor } from '../crypto/event.ts'
import type { Keys } from '../crypto/keys.ts'
import type { Transaction } from '../store/store.ts'
import { LIFETIME } from '../time.ts'
import type { Incoming } from './handler.ts'
import { enqueue, type OutboxKey, type Outgoing, type Policy, progressOf, revise, withdraw } from './outbox.ts'
import { CHUNK_BYTES, chunkOf, type Packed, type Piece, type PieceLimits, readManifest, unpack } from './packing.ts'
import { maskHas, partsMask, queueParts, unsentParts } from './parts.ts'
import { COURIER_TIMING } from './timing.ts'
import { courierRumor } from './wire.ts'

/** Of one sender's incomplete parcels, about 10 MB. Past it the oldest parts go, and can be asked for again. */
const MAX_HELD_PARTS = 500

const missingKey = (sender: string, id: string): OutboxKey => ({ topic: 'missing', subject: id, recipient: sender })

/** `outgoing.rumor` must carry `packed.tags`. Withdrawing its key withdraws the chunks too. */
export async function enqueueParcel(
  tx: Transaction,
  outgoing: Outgoing,
  { data }: Pick<Packed, 'data'>,
): Promise<void> {
  const { topic, subject, recipient, rumor } = outgoing
  // The chunks go first, so that the header seldom arrives without them.
  if (data) await queueChunks(tx, outgoing, data, 'once', '0')
  await enqueue(tx, outgoing)
  if (!data) return
  await tx.run(
    `INSERT OR IGNORE INTO outbox_parcels (row, header, recipient, data)
     SELECT id, ?, recipient, ? FROM outbox WHERE topic = ? AND subject = ? AND recipient = ?`,
    ...[rumor.id, data, topic, subject, recipient],
  )
}

/** Queues a row again under the present date. That changes its id, which its chunks name, so they are made anew. */
export async function redate(tx: Transaction, key: OutboxKey): Promise<void> {
  const row = await tx.get<{ rumor: string; policy: Policy; route: string | null; data: Buffer | null }>(
    `SELECT rumor, policy, route, data FROM outbox o LEFT JOIN outbox_parcels ON row = id
     WHERE topic = ? AND subject = ? AND o.recipient = ?`,
    ...[key.topic, key.subject, key.recipient],
  )
  if (!row) return
  const { pubkey, kind, tags, content }: Rumor = JSON.parse(row.rumor)
  const rumor = createRumor(pubkey, { kind, tags, content })
  const route = row.route ? JSON.parse(row.route) : undefined
  await withdraw(tx, key)
  await enqueueParcel(tx, { ...key, rumor, policy: row.policy, route }, row)
}

function queueChunks(
  tx: Transaction,
  { rumor: header, recipient, route }: Pick<Outgoing, 'rumor' | 'recipient' | 'route'>,
  data: Buffer,
  policy: Policy,
  have: string,
): Promise<void> {
  const { id, pubkey, created_at } = header
  return queueParts(tx, {
    id,
    recipient,
    policy,
    route,
    chunks: Math.ceil(data.length / CHUNK_BYTES),
    rumorOf: (part) => courierRumor(pubkey, { type: 'piece', of: id, part, data: chunkOf(data, part) }, created_at),
    wanted: (part) => part > 0 && !maskHas(have, part),
  })
}

/** Sends again the chunks that the recipient lacks. False if no such parcel waits for them. */
export async function receiveMissing(tx: Transaction, recipient: string, id: string, have: string): Promise<boolean> {
  const row = await tx.get<{ rumor: string; route: string | null; data: Buffer }>(
    'SELECT rumor, route, data FROM outbox_parcels p JOIN outbox ON id = row WHERE header = ? AND p.recipient = ?',
    ...[id, recipient],
  )
  if (!row) return false
  if ((await unsentParts(tx, id, recipient)).count > 0) return true
  const header = { recipient, rumor: JSON.parse(row.rumor), route: row.route ? JSON.parse(row.route) : undefined }
  await queueChunks(tx, header, row.data, 'again', have)
  return true
}

/**
 * The pieces that came with a rumor; none if it lists none. On `incomplete` the header is kept, and is handed to the
 * features again once its last chunk has come. So call this only for a sender who may send it.
 */
export async function collectParcel<Kind extends string>(
  tx: Transaction,
  keys: Keys,
  incoming: Incoming,
  limits: PieceLimits<Kind>,
): Promise<Piece<Kind>[] | 'incomplete' | 'damaged'> {
  const { sender, rumor } = incoming
  const manifest = readManifest(rumor, limits)
  if (!manifest || manifest.chunks >= MAX_HELD_PARTS) return 'damaged'
  if (manifest.chunks === 0) return []
  const held = await heldChunks(tx, sender, rumor.id, manifest.chunks)
  if (held.length < manifest.chunks) {
    await hold(tx, sender, rumor.id, 0, Buffer.from(JSON.stringify({ ...incoming, chunks: manifest.chunks })))
    const key = missingKey(sender, rumor.id)
    // A report that is about to leave is already true, and starting it afresh would only put it off.
    if (!(await progressOf(tx, key))) {
      await enqueue(tx, {
        ...key,
        rumor: missingRumor(keys, rumor.id, held),
        policy: 'once',
        after: COURIER_TIMING.quiet,
      })
    }
    return 'incomplete'
  }
  const parts = await tx.all<{ part: number; data: Buffer }>(
    'DELETE FROM held_parts WHERE sender = ? AND header = ? RETURNING part, data',
    ...[sender, rumor.id],
  )
  await withdraw(tx, missingKey(sender, rumor.id))
  const chunks = parts.filter(({ part }) => held.includes(part)).sort((one, other) => one.part - other.part)
  return unpack(manifest, Buffer.concat(chunks.map(({ data }) => data))) ?? 'damaged'
}

/** Keeps a chunk. Gives the header if that was the last one that it waited for. */
export async function receiveChunk(
  tx: Transaction,
  keys: Keys,
  sender: string,
  { of: id, part, data }: { of: string; part: number; data: string },
): Promise<Incoming | undefined> {
  await hold(tx, sender, id, part, Buffer.from(data, 'base64'))
  const sql = 'SELECT CAST(data AS TEXT) AS text FROM held_parts WHERE sender = ? AND header = ? AND part = 0'
  const row = await tx.get<{ text: string }>(sql, sender, id)
  if (!row) return undefined
  const { chunks, ...header }: Incoming & { chunks: number } = JSON.parse(row.text)
  const held = await heldChunks(tx, sender, id, chunks)
  if (held.length === chunks) return header
  // More may be on their way, so the report of what is missing is kept true and put off.
  await revise(tx, missingKey(sender, id), missingRumor(keys, id, held), COURIER_TIMING.quiet)
  return undefined
}

export function forgetOldParts(tx: Transaction, now: number): Promise<void> {
  return tx.run('DELETE FROM held_parts WHERE at < ?', now - LIFETIME)
}

function missingRumor(keys: Keys, id: string, held: number[]): Rumor {
  return courierRumor(keys.pubkey, { type: 'missing', of: id, have: partsMask(held) })
}

async function heldChunks(tx: Transaction, sender: string, id: string, chunks: number): Promise<number[]> {
  const sql = 'SELECT part FROM held_parts WHERE sender = ? AND header = ? AND part BETWEEN 1 AND ?'
  return (await tx.all<{ part: number }>(sql, sender, id, chunks)).map(({ part }) => part)
}

async function hold(tx: Transaction, sender: string, id: string, part: number, data: Buffer): Promise<void> {
  await tx.run('REPLACE INTO held_parts VALUES (?, ?, ?, ?, ?)', sender, id, part, Date.now(), data)
  await tx.run(
    'DELETE FROM held_parts WHERE rowid IN (SELECT rowid FROM held_parts WHERE sender = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)',
    ...[sender, MAX_HELD_PARTS],
  )
}
