// Writing to a channel. A local post loads nothing that only peers need.

import { BridgeError, type NoDetails } from '../errors.ts'
import type { SecretChoice } from '../fence/mask/outgoing.ts'
import type { Home } from '../home.ts'
import { sendsAsItIs } from '../secret-choice.ts'
import type { Transaction } from '../store/store.ts'
import { type Channel, getChannel, isDirect, lookUpChannel, openChannel } from './channels.ts'
import { type Composed, compose, type MessageDraft } from './compose.ts'
import { type FileBytes, MAX_RELAYED, type Staged } from './files/shelf.ts'
import { append, type LogEntry, type Message, readLog } from './messages.ts'
import { noteMeansLocal, refuseMistakenName, unheardRoles } from './misaddressed.ts'
import { OWNER, randomId } from './names.ts'
import type { Prepared } from './screening.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    empty_message: NoDetails
    message_too_large: { max: number }
  }
}

export interface Posting extends MessageDraft, SecretChoice {
  /** A file that holds the text, in place of `body`. */
  readonly bodyFile?: string
  readonly paths?: readonly string[]
  readonly files?: readonly FileBytes[]
  /** The projects in one of which each of `paths` must lie. An empty list refuses every file. */
  readonly within?: string | readonly string[]
  /** The local channel is meant, although its name is also a peer's or a shared channel's. */
  readonly local?: boolean
}

export interface Posted extends Message {
  /** The roles that it is addressed to, and that nobody has yet. */
  readonly unheard: readonly string[]
  /** How many secrets were masked. */
  readonly masked: number
}

const attachments = () => import('./files/attachments.ts')

export async function post(home: Home, name: string, posting: Posting): Promise<Posted> {
  const kind = isDirect(name) ? 'direct' : ((await lookUpChannel(home.store, name))?.kind ?? 'local')
  const leaves = kind !== 'local'
  // A reply names a message of that very channel, so it shows which one is meant.
  const isSure = posting.local || posting.replyTo !== undefined
  if (!leaves && !isSure) await refuseMistakenName(home.store, name, posting.reader)
  if (leaves && posting.local) throw new BridgeError('conflicting_flags', { one: '--local', other: name })
  if (leaves && posting.paths?.length) (await attachments()).sizeOf(posting.paths, MAX_RELAYED)

  const { draft, staged, masked } = await prepare(home, posting, leaves)
  const write = async (tx: Transaction) => {
    const channel = await openChannel(tx, name)
    // It became shared in the meantime, and this text has not been scanned.
    if (!leaves && channel.kind !== 'local') return undefined
    const composed = await compose(tx, home, channel, draft)
    if (posting.local) await noteMeansLocal(tx, channel.id, posting.reader)
    return { channel, roles: composed.roles, message: await sendAndRecord(tx, home, channel, composed, draft, staged) }
  }
  const written = await home.store.transaction(write).finally(() => staged?.discard())
  if (!written) return post(home, name, posting)
  return { ...written.message, masked, unheard: await unheardRoles(home, written.channel, written.roles) }
}

/** Copies its files into the home, and refuses what must not leave this machine. The caller discards `staged`. */
export async function prepare(home: Home, posting: Posting, leaves: boolean): Promise<Prepared> {
  const { bodyFile, paths = [], files = [], within } = posting
  const guarded = leaves && !sendsAsItIs(posting)
  const care = { guarded, within }
  const body = bodyFile === undefined ? posting.body : await (await attachments()).readBody(home, bodyFile, care)
  const hasFiles = paths.length + files.length > 0
  checkBody(body, hasFiles)
  const staged = hasFiles ? await (await attachments()).stageAttachments(home, files, paths, care) : undefined
  const prepared = { draft: { ...posting, body }, staged, masked: 0 }
  if (!guarded) return prepared
  try {
    const screened = await (await import('./screening.ts')).screen(prepared, posting)
    checkBody(screened.draft.body, hasFiles)
    return screened
  } catch (error) {
    staged?.discard()
    throw error
  }
}

function checkBody(body: string, hasFiles: boolean): void {
  if (!body.trim() && !hasFiles) throw new BridgeError('empty_message', {})
  if (Buffer.byteLength(body) > MAX_RELAYED) throw new BridgeError('message_too_large', { max: MAX_RELAYED })
}

/** As `post`, within a transaction and with no scan for secrets: that is the caller's to do first. */
export async function postIn(tx: Transaction, home: Home, channel: Channel, draft: MessageDraft): Promise<Message> {
  return sendAndRecord(tx, home, channel, await compose(tx, home, channel, draft), draft)
}

async function sendAndRecord(
  tx: Transaction,
  home: Home,
  channel: Channel,
  composed: Composed,
  { payload }: MessageDraft,
  staged?: Staged,
): Promise<Message> {
  const leaves = channel.kind !== 'local' && !composed.stays
  const queuedId = leaves
    ? await (await import('./sending.ts')).queueMessage(tx, home, channel, composed, { files: staged?.files, payload })
    : undefined
  const id = queuedId ?? randomId(32)
  return record(tx, { ...composed, id, state: queuedId ? 'sending' : 'local', files: staged?.shelve(id) ?? [] })
}

/** Logs what was written here. Its writer's place moves past it if nothing unread lies before. */
export async function record(tx: Transaction, entry: LogEntry): Promise<Message> {
  const { channelId, author } = entry
  const seq = await append(tx, entry)
  const sql = 'UPDATE readers SET read_seq = ?1 WHERE channel = ?2 AND key = ?3 AND read_seq = ?1 - 1'
  await tx.run(sql, seq, channelId, author)
  return (await readLog(tx, channelId, { since: seq - 1 }))[0] as Message
}

/** From the owner to their own agents. It never leaves this machine. */
export function leaveNote(home: Home, channel: number, body: string): Promise<Message> {
  checkBody(body, false)
  return home.store.transaction(async (tx) => {
    const composed = await compose(tx, home, await getChannel(tx, channel), { reader: OWNER, body, type: 'note' })
    return record(tx, { ...composed, id: randomId(32), state: 'local', files: [] })
  })
}
