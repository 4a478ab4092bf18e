// Each reader's own place in each log.
import type { Reader, Store, Transaction } from '../store/store.ts'
import { LISTED } from './channels.ts'
import { INBOUND, type Message, selectMessages } from './messages.ts'
import { readerKey, SESSION_MARK, seatKey } from './names.ts'
import { fitting, PAGE_BYTES, PAGE_MESSAGES } from './paging.ts'

/** What nobody on this machine has read. */
export async function countUnread(db: Reader): Promise<number> {
  const sql = `SELECT total(unread) AS count FROM channels c LEFT JOIN contacts p ON p.pubkey = c.peer WHERE ${LISTED}`
  return (await db.get<{ count: number }>(sql))?.count ?? 0
}

export interface Seat {
  readonly role: string | null
}

/** Defined once the reader has written, waited or been given a role in the channel. */
export function seatOf(db: Reader, channel: number, reader: string): Promise<Seat | undefined> {
  return db.get('SELECT role FROM readers WHERE channel = ? AND key = ?', channel, seatKey(reader))
}

/** Whether some reader here has this role or name. */
export async function isSeated(db: Reader, channel: number, role: string): Promise<boolean> {
  return Boolean(await db.get('SELECT 1 FROM readers WHERE channel = ? AND ? IN (key, role)', channel, role))
}

/** With no role, the reader keeps the one that they had. In a shared channel, it makes their name known. */
export async function takeSeat(tx: Transaction, channel: number, reader: string, role?: string): Promise<Seat> {
  return (await tx.get<Seat>(
    `INSERT INTO readers (channel, key, role, public) VALUES (?1, ?2, ?3, (SELECT kind = 'shared' FROM channels WHERE id = ?1))
     ON CONFLICT DO UPDATE SET role = coalesce(?3, role), public = excluded.public RETURNING role`,
    ...[channel, seatKey(reader), role],
  )) as Seat
}

/** A session that has not begun has no places of its own yet, and stands where its project does. */
export async function isNewSession(db: Reader, reader: string): Promise<boolean> {
  return reader.includes(SESSION_MARK) && !(await db.get('SELECT 1 FROM reader_sessions WHERE key = ?', reader))
}

/** Gives a new session its project's places. From then on, what other sessions read no longer moves them. */
export async function beginSession(tx: Transaction, reader: string): Promise<void> {
  if (!(await isNewSession(tx, reader))) return
  await tx.run('INSERT INTO reader_sessions VALUES (?)', reader)
  await tx.run(
    'REPLACE INTO readers (channel, key, read_seq) SELECT channel, ?, read_seq FROM readers WHERE key = ?',
    ...[reader, seatKey(reader)],
  )
}

/** A place never moves back. A session also moves its project's, which is where the next new session starts. */
export async function markRead(tx: Transaction, channel: number, reader: string, seq: number): Promise<void> {
  await beginSession(tx, reader)
  for (const key of new Set([readerKey(reader), seatKey(reader)])) {
    await tx.run(
      'INSERT INTO readers (channel, key, read_seq) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET read_seq = max(read_seq, ?3)',
      ...[channel, key, seq],
    )
  }
  await tx.run(
    `UPDATE channels SET read_seq = ?2, unread = CASE WHEN ?2 >= last_seq THEN 0 ELSE unread -
       (SELECT count(*) FROM messages WHERE channel = ?1 AND seq > read_seq AND seq <= ?2 AND ${INBOUND}) END
     WHERE id = ?1 AND read_seq < ?2`,
    ...[channel, seq],
  )
}

export function markAllRead(store: Store, reader: string, messages: readonly Message[]): Promise<void> {
  const last = new Map(messages.map(({ channelId, seq }) => [channelId, seq]))
  return store.transaction(async (tx) => {
    for (const [channel, seq] of last) await markRead(tx, channel, reader, seq)
  })
}

/** Where a watcher starts, which says nothing of what has been read. */
export function placeAt(tx: Transaction, channel: number, place: string, seq: number): Promise<void> {
  return tx.run('REPLACE INTO readers (channel, key, read_seq) VALUES (?, ?, ?)', channel, readerKey(place), seq)
}

/** One agent may write as its folder in a command, and under its role in a tool call. `FOR_READER` agrees. */
export const wrote = (message: Message, key: string, role: string | null): boolean =>
  message.origin !== 'peer' && (message.author === key || message.author === role || message.role === key)

const inAudience = (name: string): string => `instr(char(10) || audience || char(10), char(10) || ${name} || char(10))`

/** By the reader ?2, whose role is ?3. What a session wrote, its project wrote too. */
const OWN = `origin != 'peer' AND (author = ?2 OR author IS ?3 OR role IS ?2 OR instr(author, ?2 || '${SESSION_MARK}') = 1)`
/**
 * To that reader, whose seat is ?6. One with no role gets all that peers address to this machine, since missing a
 * message is worse than being woken for another's.
 */
const ADDRESSED = `audience IS NULL OR ${inAudience('?6')} OR ${inAudience('?3')}
  OR (?3 IS NULL AND origin = 'peer' AND audience != '')`
const FOR_READER = `NOT (${OWN}) AND (${ADDRESSED})`
const FROM_OUTSIDE = "origin IN ('peer', 'system')"

export interface UnreadOptions {
  /** Every channel, if left out. */
  readonly channel?: number
  readonly limit?: number
  /** Stops once the texts add up to this. The first is given whatever its size. */
  readonly maxBytes?: number
  /** Leaves out what is up to this `seq`, too. */
  readonly since?: number
  /** Whose place to start from, if not the reader's own. */
  readonly place?: string
  /** All that peers wrote, whoever it is for, with the notices about it, and nothing else. */
  readonly peersOnly?: boolean
  /** By channel, how far nothing was found. One who looks again and again keeps it, so as to pass over nothing twice. */
  readonly passed?: Map<number, number>
}

/** An unread message, before its text is read. */
interface UnreadMark {
  readonly key: number
  readonly bytes: number
}

/** Oldest first, and in `seq` order within a channel. It marks nothing. */
export async function listUnread(db: Reader, reader: string, options: UnreadOptions = {}): Promise<Message[]> {
  const { channel, limit = -1, maxBytes = Infinity, place = reader, peersOnly, passed, since = 0 } = options
  const [key, seat] = [readerKey(reader), seatKey(reader)]
  const placeKey = (await isNewSession(db, place)) ? seatKey(place) : readerKey(place)
  const behind = await db.all<{ id: number; role: string | null; seq: number; last: number }>(
    `SELECT c.id, last_seq AS last, r.role, coalesce(s.read_seq, 0) AS seq FROM channels c LEFT JOIN contacts p ON p.pubkey = c.peer
     LEFT JOIN readers r ON r.channel = c.id AND r.key = ?1 LEFT JOIN readers s ON s.channel = c.id AND s.key = ?2
     WHERE ${channel === undefined ? `?3 IS NULL AND ${LISTED}` : 'c.id = ?3'} AND last_seq > seq`,
    ...[seat, placeKey, channel],
  )
  const sql = `SELECT rowid AS key, octet_length(body) AS bytes FROM messages
    WHERE channel = ?1 AND seq > ?4 AND ${peersOnly ? FROM_OUTSIDE : FOR_READER} ORDER BY seq LIMIT ?5`
  const lists = await Promise.all(
    behind.map(async ({ id, role, seq, last }) => {
      const after = Math.max(seq, since, passed?.get(id) ?? 0)
      const found = await db.all<UnreadMark>(sql, id, key, role, after, limit, ...(peersOnly ? [] : [seat]))
      if (found.length === 0) passed?.set(id, last)
      return found
    }),
  )
  // Row ids rise in the order of logging, whatever the clock did.
  const oldest = lists.flat().sort((one, other) => one.key - other.key)
  const keys = fitting(limit < 0 ? oldest : oldest.slice(0, limit), maxBytes).map((mark) => mark.key)
  if (keys.length === 0) return []
  const inOrder = 'm.rowid IN (SELECT value FROM json_each(?)) ORDER BY m.rowid'
  return selectMessages(db, inOrder, [JSON.stringify(keys)])
}

/** As `listUnread`, a page at a time. */
export async function* streamUnread(db: Reader, reader: string): AsyncGenerator<Message[]> {
  const passed = new Map<number, number>()
  for (;;) {
    const page = await listUnread(db, reader, { limit: PAGE_MESSAGES, maxBytes: PAGE_BYTES, passed })
    if (page.length === 0) return
    for (const { channelId, seq } of page) passed.set(channelId, Math.max(seq, passed.get(channelId) ?? 0))
    yield page
  }
}
