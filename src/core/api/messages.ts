// Writing to channels, and reading them.
import { type Channel, isDirect, lookUpChannel, selectChannels } from '../channels/channels.ts'
import { type LogWindow, type Message, readLog, wakesAnybody } from '../channels/messages.ts'
import { OWNER } from '../channels/names.ts'
import { streamLog } from '../channels/paging.ts'
import { type Posted, type Posting, post } from '../channels/post.ts'
import type { Reach, SendingProgress, Sent } from '../channels/post-remote.ts'
import * as unread from '../channels/unread.ts'
import type { Home } from '../home.ts'
import type { WaitOptions } from '../store/store.ts'

export { bodyFromBytes, type CutMessage, cutBody, MAX_BODY } from '../channels/bodies.ts'
export { pruneLocal } from '../channels/history.ts'
export {
  type FileProblem,
  type LogNotice,
  type Message,
  type MessageOrigin,
  type MessageState,
  type StoredFile,
  viewMessage,
} from '../channels/messages.ts'
export { leaveNote, type Posting } from '../channels/post.ts'
export type { Reach } from '../channels/post-remote.ts'

const remote = () => import('../channels/post-remote.ts')

/** A name that is unknown here may be that of a channel which pairing has promised. */
async function isLocal({ store }: Home, name: string): Promise<boolean> {
  if (isDirect(name)) return false
  const channel = await lookUpChannel(store, name)
  return channel ? channel.kind === 'local' : (await selectChannels(store, "state = 'expected'")).length === 0
}

/** The one way to post. It logs the message and queues it; `awaitSent` waits for a relay to take it. */
export async function postMessage(home: Home, name: string, posting: Posting, reach: Reach = {}): Promise<Posted> {
  if (await isLocal(home, name)) return post(home, name, posting)
  return (await remote()).postToPeers(home, name, posting, reach)
}

/** Waits until a relay has all of it, or until nothing has moved for 10 s. A courier must be running. */
export async function awaitSent(home: Home, message: Message, progress: SendingProgress = {}): Promise<Sent> {
  if (message.state !== 'sending') return { message, waiting: false, trouble: null }
  return (await remote()).awaitSent(home, message, progress)
}

/** Oldest first. It holds them all in memory, so give a `limit`, or use `streamMessages`. */
export const readMessages = (home: Home, channel: number, window: LogWindow): Promise<Message[]> =>
  readLog(home.store, channel, window)

/** Oldest first, a few at a time however long the log is. */
export const streamMessages = (home: Home, channel: number, window?: LogWindow): AsyncGenerator<Message[]> =>
  streamLog(home.store, channel, window)

export interface Awakening {
  /** Undefined if it still does not exist. */
  readonly channel?: Channel
  /** Empty if the time ran out. */
  readonly messages: readonly Message[]
}

/** Waits until something after `since` is more than other machines talking among themselves. It marks nothing. */
export async function awaitMessages(
  { store }: Home,
  name: string,
  { since, limit, ...waiting }: WaitOptions & { readonly since: number; readonly limit: number },
): Promise<Awakening> {
  let channel: Channel | undefined
  const look = async (): Promise<Message[] | false> => {
    channel ??= await lookUpChannel(store, name)
    if (!channel) return false
    const found = await readLog(store, channel.id, { since, limit })
    if (found.length === 0) return false
    return (found.some(({ origin }) => origin !== 'peer') || (await wakesAnybody(store, channel.id, since))) && found
  }
  const messages = (await store.until(look, waiting)) ?? []
  // A full page may not reach the end of the log, so the caller needs its last number as it is now.
  return { channel: messages.length === limit ? await lookUpChannel(store, name) : channel, messages }
}

/** Call it as soon as a session is known, so that what other sessions read from now on stays unread for it. */
export async function beginSession({ store }: Home, reader: string): Promise<void> {
  if (await unread.isNewSession(store, reader)) await store.transaction((tx) => unread.beginSession(tx, reader))
}

/** Oldest first. It marks nothing. */
export const listUnread = (home: Home, reader: string, options?: unread.UnreadOptions): Promise<Message[]> =>
  unread.listUnread(home.store, reader, options)

/** As `listUnread`, a few at a time however many there are. */
export const streamUnread = (home: Home, reader: string): AsyncGenerator<Message[]> =>
  unread.streamUnread(home.store, reader)

/** Call it only once the messages have left this process. */
export const markRead = (home: Home, reader: string, messages: readonly Message[]): Promise<void> =>
  unread.markAllRead(home.store, reader, messages)

export const markReadByOwner = (home: Home, channel: number, seq: number): Promise<void> =>
  home.store.transaction((tx) => unread.markRead(tx, channel, OWNER, seq))

export interface ShownPage {
  readonly channel: number
  /** The page holds the messages after `since`, up to `last`. */
  readonly since: number
  readonly last: number
  /** The names under which the agent has written. */
  readonly names: readonly string[]
  /** Who it is otherwise: its project, or its session there. */
  readonly reader: string
}

/** An agent was shown a page. A place is one number, so it stays put if `since` passed over something unread. */
export function markShown(home: Home, { channel, since, last, names, reader }: ShownPage): Promise<void> {
  return home.store.transaction(async (tx) => {
    const alsoUnnamed = names.length === 0 || (await unread.seatOf(tx, channel, reader))
    for (const each of alsoUnnamed ? [...names, reader] : names) {
      const [oldest] = await unread.listUnread(tx, each, { channel, limit: 1 })
      if (!oldest || oldest.seq > since) await unread.markRead(tx, channel, each, last)
    }
  })
}
