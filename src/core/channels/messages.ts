// The log.
import { dirname, posix, relative, resolve, sep } from 'node:path'
import { BridgeError } from '../errors.ts'
import { globFor } from '../store/glob.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { CHANNEL_NAME } from './channels.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    unknown_message: { id: string }
  }
}

/** `system` is agentbridge itself, on this machine. */
export type MessageOrigin = 'local' | 'peer' | 'owner' | 'system'

/** `lost`: some addressee never acknowledged it, and it is no longer being sent to them. */
export type MessageState = 'local' | 'sending' | 'sent' | 'delivered' | 'lost'

export type FileProblem = 'damaged' | 'no_room' | 'no_wormhole' | 'expired' | 'failed' | 'proxy' | 'on_server'

export interface StoredFile {
  readonly name: string
  readonly size: number
  /** Null if it did not arrive. */
  readonly path: string | null
  readonly problem?: FileProblem
}

/** `forwardable`: the original was not closed. */
export type FileToStore = StoredFile & { readonly forwardable?: boolean }

/** `name` and `pubkey` are the new member's, or those of the sender whose messages are missing. */
export type LogNotice = { readonly name: string; readonly pubkey: string } & (
  | { readonly kind: 'member_added' }
  | { readonly kind: 'gap'; readonly count: number }
)

/** What few messages have. */
export interface MessageMarks {
  /** It fills a gap: its sender wrote it before messages that are above it in the log. */
  readonly late?: true
  /** Another client sent it to these keys too, as a NIP-17 group. A reply goes to its sender alone. */
  readonly group?: readonly string[]
  /** What a message of origin `system` says, as data. */
  readonly notice?: LogNotice
}

/** As scripts see it. */
export interface MessageView extends MessageMarks {
  readonly seq: number
  readonly id: string
  readonly channel: string
  readonly from: string
  readonly origin: MessageOrigin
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
  /** Which reader on a peer's machine wrote it, where its role does not say. */
  readonly writer?: string
  /** How many watchers in a row led to it. */
  readonly hops: number
}

export interface LogEntry extends Omit<Message, 'seq' | 'channel' | 'ts'> {
  /** Which readers it wakes: null for all, `NOBODY`, or what `audienceOf` gives. */
  readonly audience: string | null
  readonly files: readonly FileToStore[]
  /** Some of it could not be kept, so its sender must not be told that it was delivered. */
  readonly refused?: boolean
}

/** The audience of a message that is addressed to another machine. */
export const NOBODY = ''

/** No label holds a line break. */
export const audienceOf = (rolesOrReaders: readonly string[]): string => rolesOrReaders.join('\n')

export const MAX_HOPS = 1000
/** How many roles one message can be addressed to. */
export const MAX_ADDRESSED = 10

/** What a row costs beside its body. */
const ROW_BYTES = 500

export const storedBytes = (body: number, files: readonly StoredFile[]): number =>
  files.reduce((sum, file) => sum + (file.path ? file.size : 0), ROW_BYTES + body)

/** Paths are stored from the home down, so that a home can be moved or restored elsewhere. */
function filesToStore({ file }: Reader, files: readonly FileToStore[]): string {
  const stored = (path: string): string => relative(dirname(file), path).replaceAll(sep, posix.sep)
  return JSON.stringify(files.map((each) => ({ ...each, path: each.path && stored(each.path) })))
}

export function storedFiles({ file }: Reader, stored: string): StoredFile[] {
  return (JSON.parse(stored) as StoredFile[]).map(({ name, size, path, problem }) => ({
    name,
    size,
    path: path && resolve(dirname(file), path),
    ...(problem && { problem }),
  }))
}

/** Whether a file in the home may be attached again. `shelf` starts a message's id; with no `name`, it is its text. */
export async function mayForward(db: Reader, shelf: string, name?: string): Promise<boolean> {
  const sql = `SELECT 1 FROM messages WHERE id >= ?1 AND id < ?1 || 'g' AND ?1 != '' AND (origin = 'peer' OR ?2 IS NULL
    OR EXISTS (SELECT 1 FROM json_each(files) WHERE value ->> 'name' = ?2 AND value ->> 'forwardable'))`
  return Boolean(await db.get(sql, shelf, name ?? null))
}

export function viewMessage(message: Message): MessageView {
  const { seq, id, channel, from, origin, role, to, type, thread, replyTo, body, files, state, ts } = message
  return {
    seq,
    id,
    channel,
    from,
    origin,
    role,
    to,
    type,
    thread,
    replyTo,
    body,
    files,
    state,
    ts,
    ...marksOf(message),
  }
}

function marksOf({ late, group, notice }: MessageMarks): MessageMarks | undefined {
  return (late || group || notice) && { ...(late && { late }), ...(group && { group }), ...(notice && { notice }) }
}

/** Written for this machine, and so unread until someone here reads it. */
export const INBOUND = "(origin = 'peer' OR state = 'local') AND audience IS NOT ''"

/** A trigger moves the channel's last number, thread and unread count along with it. */
export async function append(tx: Transaction, entry: LogEntry): Promise<number> {
  const { id, origin, author, from, role, to, audience, type, thread, replyTo, state, hops, files, body } = entry
  // The writer is stored with the marks, but unlike them is never shown.
  const marks = entry.writer ? { ...marksOf(entry), writer: entry.writer } : marksOf(entry)
  const bytes = storedBytes(Buffer.byteLength(body), files)
  const { seq } = (await tx.get(
    `INSERT INTO messages (channel, seq, id, origin, author, name, role, addressee, audience, type, thread, reply_to,
       state, hops, at, bytes, files, body, marks, refused)
     SELECT id, last_seq + 1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ? FROM channels WHERE id = ? RETURNING seq`,
    ...[id, origin, author, from, role, to, audience, type, thread, replyTo, state, hops, Date.now(), bytes],
    ...[filesToStore(tx, files), body, marks && JSON.stringify(marks), entry.refused ?? false, entry.channelId],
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
  const rows = await db.all<Omit<Message, 'files' | 'ts'> & { files: string; ts: number; marks: string | null }>(
    `SELECT seq, m.id, ${CHANNEL_NAME} AS channel, coalesce(a.name, m.name) AS "from", origin, role, addressee AS "to",
     type, m.thread, reply_to AS replyTo, ${maxBody ? `substr(body, 1, ${maxBody + 1})` : 'body'} AS body, files, m.state,
     at AS ts, m.channel AS channelId, author, hops, marks
     FROM messages m JOIN channels c ON c.id = m.channel LEFT JOIN contacts p ON p.pubkey = c.peer
     LEFT JOIN contacts a ON origin = 'peer' AND a.pubkey = author AND a.name_key IS NOT NULL WHERE ${where}`,
    ...values,
  )
  return rows.map(({ marks, ...row }) => ({
    ...row,
    ...(marks && JSON.parse(marks)),
    files: storedFiles(db, row.files),
    ts: new Date(row.ts).toISOString(),
  }))
}

export interface LogWindow {
  /** Gives the first messages after this one. Without it, the last ones. */
  readonly since?: number
  readonly before?: number
  readonly limit?: number
  /** Only messages whose text, writer, role, type, thread or file names hold this, whatever its case or accents. */
  readonly matching?: string
  /** Use one of a few fixed values: each makes a statement of its own. */
  readonly maxBody?: number
}

const IN_WINDOW = 'm.channel = ? AND seq > ? AND seq < ?'
const MATCHES = `concat_ws(char(10), body, coalesce(a.name, m.name), role, type, m.thread,
  (SELECT group_concat(value ->> 'name') FROM json_each(files))) GLOB ?`

/** Oldest first. */
export async function readLog(db: Reader, channel: number, window: LogWindow = {}): Promise<Message[]> {
  const { since, before = Number.MAX_SAFE_INTEGER, limit = -1, matching, maxBody } = window
  const fromEnd = since === undefined
  const where = `${IN_WINDOW} ${matching ? `AND ${MATCHES}` : ''} ORDER BY seq ${fromEnd ? 'DESC' : ''} LIMIT ?`
  const values = [channel, since ?? 0, before, ...(matching ? [globFor(matching)] : []), limit]
  const messages = await selectMessages(db, where, values, maxBody)
  return fromEnd ? messages.reverse() : messages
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

/** Whether the log holds this sender's message, given its id or the start of it, and whether all of it was kept. */
export async function outcomeOf(
  db: Reader,
  channel: number,
  sender: string,
  id: string,
): Promise<'kept' | 'refused' | undefined> {
  const sql = "SELECT refused FROM messages WHERE id >= ?1 AND id < ?1 || 'g' AND +channel = ?2 AND +author = ?3"
  const row = await db.get<{ refused: number }>(sql, id, channel, sender)
  return row && (row.refused ? 'refused' : 'kept')
}

/** Whether anything after `since` is more than other machines talking among themselves. */
export async function wakesAnybody(db: Reader, channel: number, since: number): Promise<boolean> {
  const sql =
    "SELECT 1 FROM messages WHERE channel = ? AND seq > ? AND (origin != 'peer' OR audience IS NOT '') LIMIT 1"
  return Boolean(await db.get(sql, channel, since))
}
