import { setTimeout as sleep } from 'node:timers/promises'
import { type Channel, concernsPeers, parseReader, stillOpen } from '../../core/api/channels.ts'
import { waitUntil } from '../../core/api/home.ts'
import { beginSession, cutBody, listUnread, MAX_BODY, type Message, markRead } from '../../core/api/messages.ts'
import { startListening } from '../../core/api/messages-listening.ts'
import { awaitInSession } from '../../core/api/wake.ts'
import { LONGEST_TIMER } from '../../core/time.ts'
import { channelWords } from '../../i18n/channels.ts'
import { type Cli, parseNumber, parseSeconds } from '../cli.ts'
import { catchUp } from '../network.ts'
import { EXIT } from '../spec.ts'
import { sayIfMistaken, stayInTouch } from './live.ts'
import { showMessages } from './show.ts'

const BATCH = 500
const BATCH_BYTES = 16 * 1024 * 1024

interface Options {
  readonly from?: string
  readonly timeout?: string
  readonly settle?: string
  readonly maxBody?: string
}

export async function wait(cli: Cli, options: Options, name?: string): Promise<number> {
  const words = channelWords()
  const reader = parseReader(options.from)
  const timeout = parseSeconds('--timeout', options.timeout ?? '21600')
  const settle = parseSeconds('--settle', options.settle ?? '3')
  const maxBody = parseNumber('--max-body', options.maxBody ?? String(MAX_BODY))
  const { signal } = cli
  const home = await cli.home()
  await beginSession(home, reader)
  const findChannel = await stayInTouch(cli, name)
  const passed = new Map<number, number>()
  const unread = async (limit: number): Promise<Message[]> => {
    const channel = await findChannel()
    // It may yet be created, so the wait goes on.
    if (name !== undefined && !channel) return []
    return listUnread(home, reader, { channel: channel?.id, limit, maxBytes: BATCH_BYTES, passed })
  }
  const hasUnread = async (): Promise<boolean> => (await unread(1)).length > 0
  const hasEnded = async (): Promise<boolean> => ((await findChannel())?.state ?? 'open') !== 'open'

  const lock = await startListening(home, reader)
  try {
    if (name !== undefined) await sayIfMistaken(cli, name, await findChannel())
    await waitUntil(home, async () => (await hasUnread()) || hasEnded(), { timeout, signal })
    let came = await hasUnread()
    // A short wait must not say "nothing" before the relays have been read.
    if (!came && !signal.aborted && (await concernsPeers(home, name))) came = await catchUp(cli).then(hasUnread)
    if (!came && (await hasEnded())) stillOpen((await findChannel()) as Channel)
    if (came) await sleep(Math.min(settle, LONGEST_TIMER), null, { signal }).catch(() => {})

    const batch = came && !signal.aborted ? await unread(BATCH) : []
    const views = batch.map((message) => cutBody(home.dir, message, maxBody))
    cli.print(views, showMessages(views))
    await cli.flush()
    if (batch.length === 0) cli.say(words.timedOut)
    else {
      await markRead(home, reader, batch)
      if (await hasUnread()) cli.say(words.more)
    }
    const heard = new Set([(await findChannel())?.id, ...batch.map(({ channelId }) => channelId)])
    for (const subject of heard) if (subject) await awaitInSession(home, { kind: 'channel', subject, reader })
    return batch.length > 0 ? EXIT.done : EXIT.pending
  } finally {
    await lock.release()
  }
}
