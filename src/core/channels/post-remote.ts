// Posting where other machines are concerned: what must be known first, and which way the files go.
import { awaitCaughtUp } from '../courier/duty.ts'
import { BridgeError, hasCode } from '../errors.ts'
import type { Home } from '../home.ts'
import type { RelayTrouble } from '../relays/types.ts'
import { SECOND } from '../time.ts'
import { isDirect, lookUpChannel, peerOf } from './channels.ts'
import { unsentParts } from './deliveries.ts'
import { discoverNative } from './discovery.ts'
import { sizeOf } from './files/attachments.ts'
import { MAX_RELAYED } from './files/shelf.ts'
import type { Upload } from './files/upload.ts'
import { type Message, readLog } from './messages.ts'
import { type Posting, post, prepare } from './post.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    conflicting_flags: { one: string; other: string }
  }
}

/** How the caller reaches the network. A process whose courier always runs gives nothing. */
export interface Reach {
  /** Dials nothing: the message waits in the outbox. */
  readonly offline?: boolean
  /** Makes sure that a courier is running. */
  goOnline?(): Promise<unknown>
  /** Lets a file that cannot go through the relays go by magic-wormhole, which needs the caller to stay to the end. */
  wormhole?(): Upload
}

/** A longer text may need chunks, which a plain client does not take. */
const SHORT_TEXT = 4000
const PATIENCE = 10 * SECOND

export async function postToPeers(home: Home, name: string, posting: Posting, reach: Reach): Promise<Message> {
  const catchUp = async (): Promise<void> => {
    if (reach.offline) return
    await reach.goOnline?.()
    await awaitCaughtUp(home.store)
  }
  // Who is in a shared channel may have changed, and someone who is out must get nothing.
  if (!isDirect(name)) await catchUp()
  else if ((await needsWormhole(home, name, posting, reach)) && reach.wormhole) {
    return postByWormhole(home, name, posting, reach, reach.wormhole())
  }
  try {
    return await post(home, name, posting)
  } catch (error) {
    if (!hasCode(error, 'unknown_message')) throw error
    // The message that it replies to may still be on a relay.
    await catchUp()
    return post(home, name, posting)
  }
}

async function needsWormhole(home: Home, name: string, posting: Posting, { offline }: Reach): Promise<boolean> {
  const { paths = [], body } = posting
  const size = sizeOf(paths)
  // For short texts, asking once is enough: their reply will tell what they run.
  const isFirst = !(await lookUpChannel(home.store, name))
  const asks = !offline && (isFirst || paths.length > 0 || body.length > SHORT_TEXT)
  const takesChunks = asks ? await discoverNative(home, name) : (await peerOf(home.store, name)).native
  return paths.length > 0 && (size > MAX_RELAYED || !takesChunks)
}

/** An offer holds one file and no text, so each becomes a message of its own. Gives the last. */
async function postByWormhole(
  home: Home,
  name: string,
  posting: Posting,
  reach: Reach,
  transfer: Upload,
): Promise<Message> {
  const { upload, checkWormhole } = await import('./files/upload.ts')
  const { files = [], ...draft } = await prepare(home, posting, true)
  if (reach.offline) throw new BridgeError('conflicting_flags', { one: '--offline', other: 'magic-wormhole' })
  await checkWormhole(home)
  await reach.goOnline?.()
  let message = draft.body.trim() ? await post(home, name, { ...posting, paths: [] }) : undefined
  for (const file of files) {
    const thread = message?.thread ?? draft.thread
    message = await upload(home, name, { ...draft, body: '', thread }, file, transfer)
  }
  return message as Message
}

export interface SendingProgress {
  readonly signal?: AbortSignal
  /** How long nothing may move. With 0 it only looks. */
  readonly patience?: number
  /** Stops at a relay's first trouble, for a caller whose courier goes on trying afterwards. */
  readonly untilTrouble?: boolean
  /** From 0 to 1. */
  onProgress?(done: number): void
}

export interface Sent {
  /** As it now stands. */
  readonly message: Message
  /** Some of it is still in the outbox. */
  readonly waiting: boolean
  readonly trouble: RelayTrouble | null
}

export async function awaitSent({ store }: Home, message: Message, progress: SendingProgress): Promise<Sent> {
  const { signal, patience = PATIENCE, untilTrouble, onProgress } = progress
  let left = await unsentParts(store, message.id)
  const total = left.count
  const isOver = (): boolean => left.count === 0 || Boolean(untilTrouble && left.trouble)
  const moved = async (): Promise<boolean> => {
    const before = left.count
    left = await unsentParts(store, message.id)
    return left.count < before || isOver()
  }
  while (!isOver() && (await store.until(moved, { timeout: patience, signal }))) onProgress?.(1 - left.count / total)
  const [now = message] = await readLog(store, message.channelId, { since: message.seq - 1, limit: 1 })
  return { message: now, waiting: left.count > 0, trouble: left.trouble }
}
