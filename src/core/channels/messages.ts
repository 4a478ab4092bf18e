// The log.
import { dirname, posix, relative, resolve, sep } from 'node:path'
import { BridgeError } from '../errors.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { CHANNEL_NAME, getChannel } from './channels.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    unknown_message: { id: string }
  }
}

export type Origin = 'local' | 'peer' | 'owner'

/** `lost`: some addressee never acknowledged it, and it is no longer being sent to them. */
export type MessageState = 'local' | 'sending' | 'sent' | 'delivered' | 'lost'

export type FileProblem = 'damaged' | 'no_room' | 'no_wormhole' | 'expired' | 'failed'

export interface StoredFile {
  readonly name: string
  readonly size: number
  /** Null if it did not arrive. */
  readonly path: string | null
  readonly problem?: FileProblem
}

/** As scripts see it. */
export interface MessageView {
  readonly seq: number
  readonly id: string
  readonly channel: string
  readonly from: string
  readonly origin: Origin
  /** The role of whoever wrote it, on their own word. */
  readonly role: string | null
  readonly to: string | null
  readonly type: string
  readonly thread: string | null
  readonly replyTo: string | null
  readonly body: string
  readonly files: readonly StoredFile[]
  readonly state: MessageState
  /** When it entered this machine's log, in ISO 8601. */
  readonly ts: string
}

export interface Message extends MessageView {
  readonly channelId: number
  /** A peer's key, or a reader's. */
  readonly author: string
  /** How many watchers in a row led to it. */
  readonly hops: number
}

export interface Entry extends Omit<Message, 'seq' | 'channel' | 'ts'> {
  /** Which readers it wakes: null for all, `NOBODY`, or a role or reader. */
  readonly audience: string | null
}

/** A message but for what sending it decides. `parent` is the one whose writer it is addressed to. */
export type Composed = Omit<Entry, 'id' | 'state' | 'files'> & {
  readonly parent?: Message
  /** It replies to something that never left this machine, and so does not leave either. */
  readonly stays: boolean
}

/** It is addressed to another machine. */
export const NOBODY = ''

/** What a row costs beside its body. */
const ROW_BYTES = 500

export const storedBytes = (body: number, files: readonly StoredFile[]): number =>
  files.reduce((sum, file) => sum + (file.path ? file.size : 0), ROW_BYTES + body)

/** Paths are stored from the home down, so that a home can be moved or restored elsewhere. */
function filesToStore({ file }: Reader, files: readonly StoredFile[]): string {
  const stored = (path: string): string => relative(dirname(file), path).replaceAll(sep, posix.sep)
  return JSON.stringify(files.map((each) => ({ ...each, path: each.path && stored(each.path) })))
}

export function storedFiles({ file }: Reader, stored: string): StoredFile[] {
  return (JSON.parse(stored) as StoredFile[]).map((each) => ({
    ...each,
    path: each.path && resolve(dirname(file), each.path),
  }))
}

export function viewMessage({ channelId: _channel, author: _author, hops: _hops, ...view }: Message): MessageView {
  return view
}

/** Written for this machine, and so unread until someone here reads it. */
export const INBOUND = "(origin = 'peer' OR state = 'local') AND audience IS NOT ''"

/** A trigger moves the channel's last number, thread and unread count along with it. */
export async function append(tx: Transaction, entry: Entry): Promise<number> {
  const { channelId, id, origin, author, from, role, to, audience, type, thread, replyTo, state, hops, files, body } =
    entry
  const { seq } = (await tx.get(
    'INSERT INTO messages SELECT id, last_seq + 1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ? FROM channels WHERE id = ? RETURNING seq',
    ...[id, origin, author, from, role, to, audience, type, thread, replyTo, state, hops, Date.now()],
    ...[storedBytes(Buffer.byteLength(body), files), filesToStore(tx, files), body, channelId],
  )) as { seq: number }
  return seq
}

/** `where` may name `m`, the message. With `maxBody`, longer bodies come back one character over it. */
export async function selectMessages(
  db: Reader,
  where: string,
  values: readonly (string | number | null)[],
  maxBody?: number,
): Promise<Message[]> {
  const rows = await db.all<Omit<Message, 'files' | 'ts'> & { files: string; ts: number }>(
    `SELECT seq, m.id, ${CHANNEL_NAME} AS channel, coalesce(a.name, m.name) AS "from", origin, role, addressee AS "to",
     type, m.thread, reply_to AS replyTo, ${maxBody ? `substr(body, 1, ${maxBody + 1})` : 'body'} AS body, files, m.state,
     at AS ts, m.channel AS channelId, author, hops
     FROM messages m JOIN channels c ON c.id = m.channel LEFT JOIN contacts p ON p.pubkey = c.peer
     LEFT JOIN contacts a ON origin = 'peer' AND a.pubkey = author AND a.name_key IS NOT NULL WHERE ${where}`,
    ...values,
  )
  return rows.map((row) => ({ ...row, files: storedFiles(db, row.files), ts: new Date(row.ts).toISOString() }))
}

export interface LogWindow {
  /** Gives the first messages after this one. Without it, the last ones. */
  readonly since?: number
  readonly before?: number
  readonly limit?: number
  /** Only messages whose text, writer, role, type, thread or file names hold this, in any letter case. */
  readonly matching?: string
  /** Use one of a few fixed values: each makes a statement of its own. */
  readonly maxBody?: number
}

const IN_WINDOW = 'm.channel = ? AND seq > ? AND seq < ?'
const MATCHES = `concat_ws(char(10), body, coalesce(a.name, m.name), role, type, m.thread,
  (SELECT group_concat(value ->> 'name') FROM json_each(files))) GLOB ?`

/** SQLite folds the case of ASCII only, so each letter is spelt both ways. */
function globFor(text: string): string {
  const either = (letter: string): string =>
    /[\p{L}*?[]/u.test(letter) ? `[${letter}${letter.toLowerCase()}${letter.toUpperCase()}]` : letter
  return `*${[...text.normalize()].map(either).join('')}*`
}

/** Oldest first. */
export async function readLog(db: Reader, channel: number, window: LogWindow = {}): Promise<Message[]> {
  const { since, before = Number.MAX_SAFE_INTEGER, limit = -1, matching, maxBody } = window
  const fromEnd = since === undefined
  const where = `${IN_WINDOW} ${matching ? `AND ${MATCHES}` : ''} ORDER BY seq ${fromEnd ? 'DESC' : ''} LIMIT ?`
  const values = [channel, since ?? 0, before, ...(matching ? [globFor(matching)] : []), limit]
  const messages = await selectMessages(db, where, values, maxBody)
  return fromEnd ? messages.reverse() : messages
}

const PAGE_MESSAGES = 500
const PAGE_BYTES = 2 * 1024 * 1024

/** The last `seq` of the page that follows `since`: one message, and as many more as fit. Undefined at the log's end. */
export async function endOfPage(db: Reader, channel: number, since: number): Promise<number | undefined> {
  const sql = 'SELECT seq, octet_length(body) AS bytes FROM messages WHERE channel = ? AND seq > ? ORDER BY seq LIMIT ?'
  let end: number | undefined
  let total = 0
  for (const { seq, bytes } of await db.all<{ seq: number; bytes: number }>(sql, channel, since, PAGE_MESSAGES)) {
    total += bytes
    if (end !== undefined && total > PAGE_BYTES) break
    end = seq
  }
  return end
}

/** As `readLog`, a page at a time. It ends with what was the last message when it began. */
export async function* streamLog(db: Reader, channel: number, window: LogWindow = {}): AsyncGenerator<Message[]> {
  const before = window.before ?? (await getChannel(db, channel)).lastSeq + 1
  let left = window.limit ?? Infinity
  let since = window.since ?? (await startOfLast(db, channel, before, left))
  while (left > 0 && since + 1 < before) {
    const end = await endOfPage(db, channel, since)
    if (end === undefined) return
    const limit = Math.min(left, PAGE_MESSAGES)
    const page = await readLog(db, channel, { ...window, since, before: Math.min(end + 1, before), limit })
    if (page.length > 0) yield page
    left -= page.length
    since = end
  }
}

/** The `seq` after which the last `count` messages lie. */
async function startOfLast(db: Reader, channel: number, before: number, count: number): Promise<number> {
  if (count === Infinity) return 0
  const sql = 'SELECT seq FROM messages WHERE channel = ? AND seq < ? ORDER BY seq DESC LIMIT 1 OFFSET ?'
  return (await db.get<{ seq: number }>(sql, channel, before, count))?.seq ?? 0
}

/** By the start of its id. Within one channel, `#12` or a number of under six digits is a `seq`. */
export async function findMessage(db: Reader, typed: string, channel?: number): Promise<Message> {
  const id = typed.trim().toLowerCase()
  const seq = channel === undefined ? undefined : /^(?:#(\d+)|(\d{1,5}))$/.exec(id)?.slice(1).join('')
  const found = seq
    ? await selectMessages(db, 'm.channel = ? AND seq = ?', [channel ?? null, Number(seq)])
    : await selectMessages(
        db,
        "m.id >= ?1 AND m.id < ?1 || 'g' AND ?1 != '' AND coalesce(?2 = +m.channel, 1) LIMIT 5",
        [id, channel ?? null],
      )
  if (found.length > 1)
    throw new BridgeError('ambiguous_id', { id, matches: found.map((each) => each.id.slice(0, 16)) })
  if (!found[0]) throw new BridgeError('unknown_message', { id: typed })
  return found[0]
}

export async function isLogged(db: Reader, channel: number, id: string): Promise<boolean> {
  return Boolean(await db.get('SELECT 1 FROM messages WHERE id = ? AND channel = ?', id, channel))
}

/** Whether anything after `since` is more than other machines talking among themselves. */
export async function wakesAnybody(db: Reader, channel: number, since: number): Promise<boolean> {
  const sql =
    "SELECT 1 FROM messages WHERE channel = ? AND seq > ? AND (origin != 'peer' OR audience IS NOT '') LIMIT 1"
  return Boolean(await db.get(sql, channel, since))
}
