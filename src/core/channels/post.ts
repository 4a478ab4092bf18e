// Writing to a channel. A local post loads nothing that only peers need.
import { config } from '../config.ts'
import { BridgeError, type NoDetails } from '../errors.ts'
import type { Home } from '../home.ts'
import type { Transaction } from '../store/store.ts'
import { fold } from '../text.ts'
import { type Channel, getChannel, isDirect, lookUpChannel, openChannel } from './channels.ts'
import { type FileBytes, MAX_RELAYED, type Staged, stage } from './files/shelf.ts'
import { append, type Composed, type Entry, findMessage, type Message, NOBODY, readLog } from './messages.ts'
import { OWNER, ownRole, parseLabel, parseRole, randomId, readerKey, readerName, seatKey } from './names.ts'
import { beginSession, markRead, takeSeat, wrote } from './unread.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    empty_message: NoDetails
    message_too_large: { max: number }
  }
}

export interface Draft {
  /** A name, a project folder, or `OWNER`. */
  readonly reader: string

  readonly body: string
  readonly type?: string
  /** `true` starts a new one. */
  readonly thread?: string | true
  readonly to?: string
  readonly replyTo?: string
  readonly files?: readonly FileBytes[]
  /** For the other machines' features, not their readers. It is handed over just before the message is logged. */
  readonly payload?: string
}

export interface Posting extends Draft {
  readonly paths?: readonly string[]
  /** The projects in one of which each of `paths` must lie. An empty list refuses every file. */
  readonly within?: string | readonly string[]
  readonly allowSecrets?: boolean
}

export async function post(home: Home, name: string, posting: Posting): Promise<Message> {
  // A channel may become shared at any moment, so what was not scanned is posted only while it is still local.
  const leaves = isDirect(name) || ((await lookUpChannel(home.store, name))?.kind ?? 'local') !== 'local'
  if (leaves && posting.paths?.length) (await import('./files/attachments.ts')).sizeOf(posting.paths, MAX_RELAYED)
  const draft = await prepare(home, posting, leaves)
  const staged = draft.files?.length ? stage(home.dir, draft.files) : undefined
  const message = await home.store
    .transaction(async (tx) => {
      const channel = await openChannel(tx, name)
      return (leaves || channel.kind === 'local') && postIn(tx, home, channel, draft, staged)
    })
    .finally(() => staged?.discard())
  return message || post(home, name, posting)
}

/** Reads its files, and refuses what must not leave this machine. */
export async function prepare(home: Home, posting: Posting, leaves: boolean): Promise<Draft> {
  const { paths = [], within, allowSecrets } = posting
  const guarded = leaves && !allowSecrets
  const read =
    paths.length > 0 ? await (await import('./files/attachments.ts')).readFiles(home, paths, { guarded, within }) : []
  const draft = { ...posting, files: [...(posting.files ?? []), ...read] }
  checkSize(draft)
  if (guarded) await (await import('../fence/mask/scan.ts')).scanDraft(draft)
  return draft
}

function checkSize({ body, files = [] }: Draft): void {
  if (!body.trim() && files.length === 0) throw new BridgeError('empty_message', {})
  if (Buffer.byteLength(body) > MAX_RELAYED) throw new BridgeError('message_too_large', { max: MAX_RELAYED })
}

/** As `post`, within a transaction and with no scan for secrets: that is the caller's to do first, as is staging any files. */
export async function postIn(
  tx: Transaction,
  home: Home,
  channel: Channel,
  draft: Draft,
  staged?: Staged,
): Promise<Message> {
  const composed = await compose(tx, home, channel, draft)
  const { id, state } =
    channel.kind === 'local' || composed.stays
      ? { id: randomId(32), state: 'local' as const }
      : await (await import('./sending.ts')).sendMessage(tx, home, channel, composed, draft)
  return record(tx, { ...composed, id, state, files: staged?.shelve(id) ?? [] })
}

export async function compose(tx: Transaction, home: Home, channel: Channel, draft: Draft): Promise<Composed> {
  const { reader, thread } = draft
  const author = readerKey(reader)
  await beginSession(tx, reader)
  const seat = await takeSeat(tx, channel.id, reader)
  const parent = draft.replyTo === undefined ? undefined : await findMessage(tx, draft.replyTo, channel.id)
  const to = draft.to === undefined ? undefined : parseRole(draft.to.replace(/^\s*@/, ''))
  // A reply to oneself carries on, and one to the owner is for anybody.
  const answered = parent && parent.origin !== 'owner' && !wrote(parent, author, seat.role) ? parent : undefined
  return {
    channelId: channel.id,
    origin: reader === OWNER ? 'owner' : 'local',
    author,
    from: reader === OWNER ? await config.name.read(tx) : readerName(reader, seat.role),
    role: seat.role ?? ownRole(author),
    to: to ?? (answered && (answered.role ?? answered.from)) ?? null,
    audience: to ?? (answered && (answered.origin === 'local' ? seatKey(answered.author) : NOBODY)) ?? null,
    type: draft.type === undefined ? 'text' : fold(parseLabel('type', draft.type)),
    thread:
      thread === true ? randomId(4) : thread === undefined ? (parent ?? channel).thread : parseLabel('thread', thread),
    replyTo: parent?.id ?? null,
    // Set by `watch` for the command that it runs.
    hops: Math.min(Math.max(Number.parseInt(home.env.BRIDGE_HOPS ?? '', 10) || 0, 0), 1000),
    // Half a surrogate pair would not survive UTF-8 the same way everywhere.
    body: Buffer.from(draft.body).toString(),
    parent: to === undefined ? answered : undefined,
    stays: parent?.state === 'local',
  }
}

/** Logs what was written here. Its writer's place moves past it if nothing unread lies before. */
export async function record(tx: Transaction, entry: Entry): Promise<Message> {
  const { channelId, author } = entry
  const seq = await append(tx, entry)
  await tx.run(
    'UPDATE readers SET read_seq = ?1 WHERE channel = ?2 AND key = ?3 AND read_seq = ?1 - 1',
    seq,
    channelId,
    author,
  )
  return (await readLog(tx, channelId, { since: seq - 1 }))[0] as Message
}

/** From the owner to their own agents. It never leaves this machine. */
export function leaveNote(home: Home, channel: number, body: string): Promise<Message> {
  const draft = { reader: OWNER, body, type: 'note' }
  checkSize(draft)
  return home.store.transaction(async (tx) => {
    const composed = await compose(tx, home, await getChannel(tx, channel), draft)
    return record(tx, { ...composed, id: randomId(32), state: 'local', files: [] })
  })
}

export function markReadByOwner(home: Home, channel: number, seq: number): Promise<void> {
  return home.store.transaction((tx) => markRead(tx, channel, OWNER, seq))
}
