// Posting where other machines are concerned: what must be known first, and which way the files go.

import { requireClaim } from '../claim.ts'
import { takes } from '../contacts/accepts.ts'
import { awaitCaughtUp } from '../courier/duty.ts'
import { unsentParts } from '../courier/parts.ts'
import { COURIER_TIMING } from '../courier/timing.ts'
import { BridgeError, hasCode } from '../errors.ts'
import type { Home } from '../home.ts'
import type { RelayTrouble } from '../relays/types.ts'
import { isDirect, lookUpChannel, peerOf } from './channels.ts'
import { discoverProgram } from './discovery.ts'
import { sizeOf } from './files/attachments.ts'
import { rememberServers } from './files/servers.ts'
import { MAX_RELAYED } from './files/shelf.ts'
import type { Upload } from './files/upload.ts'
import { type Message, readLog } from './messages.ts'
import { runsOurProgram } from './peer-program.ts'
import { type Posted, type Posting, post, prepare } from './post.ts'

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

export async function postToPeers(home: Home, name: string, posting: Posting, reach: Reach): Promise<Posted> {
  await requireClaim(home.store)
  await rememberServers(home)
  const catchUp = async (): Promise<void> => {
    if (reach.offline) return
    await reach.goOnline?.()
    await awaitCaughtUp(home.store)
  }
  const contact = isDirect(name) ? await peerOf(home.store, name) : undefined
  const peer = contact?.pubkey
  // Version 1.0 acknowledges by number, so after a restore its old acknowledgements must be read before numbering more.
  const acknowledgesByNumber = takes(contact, '8060') && !takes(contact, 'receipts')
  // Who is in a shared channel may have changed, and someone who is out must get nothing.
  if (!contact || (acknowledgesByNumber && (await lookUpChannel(home.store, name)))) await catchUp()
  if (peer && (await needsWormhole(home, name, peer, posting, reach)) && reach.wormhole) {
    return postByWormhole(home, name, peer, posting, reach, reach.wormhole())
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

async function needsWormhole(home: Home, name: string, peer: string, posting: Posting, reach: Reach): Promise<boolean> {
  const { paths = [], body, bodyFile } = posting
  const size = sizeOf(paths)
  // For short texts, asking once is enough: their reply will tell what they run.
  const isFirst = !(await lookUpChannel(home.store, name))
  const mayNeedChunks = paths.length > 0 || bodyFile !== undefined || body.length > SHORT_TEXT
  if (!reach.offline && (isFirst || mayNeedChunks)) await discoverProgram(home, name)
  return paths.length > 0 && (size > MAX_RELAYED || !(await runsOurProgram(home.store, peer)))
}

/** An offer holds one file and no text, so each becomes a message of its own. Gives the last. */
async function postByWormhole(
  home: Home,
  name: string,
  peer: string,
  posting: Posting,
  reach: Reach,
  transfer: Upload,
): Promise<Posted> {
  const { upload, checkWormhole } = await import('./files/upload.ts')
  const { draft, staged, masked } = await prepare(home, posting, true)
  try {
    if (reach.offline) throw new BridgeError('conflicting_flags', { one: '--offline', other: 'magic-wormhole' })
    await checkWormhole(home)
    await reach.goOnline?.()
    const text = { ...posting, body: draft.body, bodyFile: undefined, paths: [], files: [] }
    let message: Message | undefined = draft.body.trim() ? await post(home, name, text) : undefined
    for (const file of staged?.files ?? []) {
      const thread = message?.thread ?? draft.thread
      message = await upload(home, name, { ...draft, body: '', thread }, file, transfer)
      if (await runsOurProgram(home.store, peer)) message = await awaitFetched(home, message, transfer.signal)
    }
    return { ...(message as Message), unheard: [], masked }
  } finally {
    staged?.discard()
  }
}

/** They check the file before they say that they have it. If that takes longer, its state changes later. */
async function awaitFetched({ store }: Home, { channelId, seq }: Message, signal: AbortSignal): Promise<Message> {
  const current = async (): Promise<Message> =>
    (await readLog(store, channelId, { since: seq - 1, limit: 1 }))[0] as Message
  await store.until(async () => (await current()).state !== 'sent', { timeout: COURIER_TIMING.sendWait, signal })
  return current()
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
  const { signal, patience = COURIER_TIMING.sendWait, untilTrouble, onProgress } = progress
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
