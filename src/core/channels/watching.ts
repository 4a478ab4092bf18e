// Handing each message of a channel to a command, in order, from a place of the watcher's own.
import { setTimeout as sleep } from 'node:timers/promises'
import type { Home } from '../home.ts'
import { withOverrides } from '../overrides.ts'
import type { Reader } from '../store/store.ts'
import { SECOND } from '../time.ts'
import type { Channel } from './channels.ts'
import { startListening, watchPlace } from './locks.ts'
import { type Message, readLog } from './messages.ts'
import { readerKey } from './names.ts'
import { listUnread, markRead, placeAt, seatOf } from './unread.ts'

/** So many messages in a row, each written by a watcher that another watcher set off, are a loop. */
export const WATCH_LOOP = 10
const TRIES = 4
/** The first pause before a command is tried again. Each later one is twice as long. */
const TIMING = withOverrides({ watchRetry: SECOND })

export interface WatchFailure {
  readonly seq: number
  /** The command's exit code or signal. */
  readonly how: string
}

export type WatchEvent =
  | { readonly kind: 'started'; readonly failed: readonly WatchFailure[] }
  | ({ readonly kind: 'retrying' | 'failed' } & WatchFailure)
  | { readonly kind: 'paused' | 'resumed' }

export interface Watcher {
  readonly reader: string
  /** Starts from the first message. */
  readonly replay?: boolean
  /** First runs again the messages that are listed as failed. */
  readonly retry?: boolean
  readonly signal: AbortSignal
  /** Called at each look, since a local channel may become shared. */
  connect(): Promise<unknown>
  /** Gives how it failed, if it did. */
  run(message: Message): Promise<string | undefined>
  onEvent(event: WatchEvent): void
}

function failuresOf(db: Reader, channel: number, place: string): Promise<WatchFailure[]> {
  return db.all('SELECT seq, how FROM watch_failures WHERE channel = ? AND place = ? ORDER BY seq', channel, place)
}

/** Runs until the signal aborts. */
export async function watchChannel(home: Home, channel: Channel, watcher: Watcher): Promise<void> {
  const { store, dir } = home
  const { reader, replay, retry, signal } = watcher
  const place = readerKey(watchPlace(reader, channel.id))
  const lock = await startListening(dir, place, reader)
  try {
    if (replay || !(await seatOf(store, channel.id, place))) {
      await store.transaction((tx) => placeAt(tx, channel.id, place, replay ? 0 : channel.lastSeq))
    }
    const failed = await failuresOf(store, channel.id, place)
    watcher.onEvent({ kind: 'started', failed: retry || replay ? [] : failed })
    for (const { seq } of retry && !replay ? failed : []) {
      const [message] = await readLog(store, channel.id, { since: seq - 1, before: seq + 1 })
      if (message && !signal.aborted) await handOver(home, place, watcher, message)
    }
    await follow(home, channel, place, watcher)
  } finally {
    await lock.release()
  }
}

async function follow(home: Home, channel: Channel, place: string, watcher: Watcher): Promise<void> {
  const { store } = home
  const { reader, signal } = watcher
  const passed = new Map<number, number>()
  const waitFor = (pick: (unread: Message[]) => Message | undefined, limit?: number): Promise<Message | undefined> => {
    const look = async (): Promise<Message | undefined> => {
      await watcher.connect()
      return pick(await listUnread(store, reader, { channel: channel.id, place, limit, passed }))
    }
    return store.until(look, { signal })
  }

  let streak = 0
  // What piled up before the message that ended a pause is run, and does not count.
  let forgivenThrough = 0
  while (!signal.aborted) {
    const message = await waitFor(([first]) => first, 1)
    if (!message || signal.aborted) return
    streak = message.hops >= 2 && message.seq > forgivenThrough ? streak + 1 : 0
    if (streak > WATCH_LOOP) {
      watcher.onEvent({ kind: 'paused' })
      const fresh = await waitFor((unread) => unread.find(({ hops }) => hops === 0))
      if (!fresh) return
      forgivenThrough = fresh.seq
      watcher.onEvent({ kind: 'resumed' })
    }
    await handOver(home, place, watcher, message)
  }
}

/** Tries the command a few times. One that is cut short by a stop leaves no trace, so it runs again after a restart. */
async function handOver({ store }: Home, place: string, watcher: Watcher, message: Message): Promise<void> {
  const { signal } = watcher
  const { channelId, seq } = message
  let how = await watcher.run(message)
  for (let tries = 1; how && tries < TRIES && !signal.aborted; tries++) {
    watcher.onEvent({ kind: 'retrying', seq, how })
    await sleep(TIMING.watchRetry * 2 ** (tries - 1), null, { signal }).catch(() => {})
    if (!signal.aborted) how = await watcher.run(message)
  }
  if (how && signal.aborted) return
  await store.transaction(async (tx) => {
    await tx.run('DELETE FROM watch_failures WHERE channel = ? AND seq = ? AND place = ?', channelId, seq, place)
    const list = 'INSERT INTO watch_failures SELECT channel, seq, ?, ? FROM messages WHERE channel = ? AND seq = ?'
    if (how) await tx.run(list, place, how, channelId, seq)
    await markRead(tx, channelId, place, seq)
  })
  if (how) watcher.onEvent({ kind: 'failed', seq, how })
}
