import { waitUntil } from '../../core/api/home.ts'
import { listUnread, type Message, markRead } from '../../core/api/messages.ts'
import { LISTEN, startListening } from '../../core/api/messages-listening.ts'
import { BridgeError } from '../../core/errors.ts'
import { toSeconds } from '../../core/time.ts'
import { type Cli, toJson } from '../cli.ts'
import { stayInTouch } from './live.ts'

const BATCH = { limit: 100, maxBytes: 8 * 1024 * 1024 }

/** agent-wormhole's two shapes, with what it takes to reply, and a third for our own notices. */
function linesOf({ from, author, body, files, ts, channel, id, late, group, notice }: Message): object[] {
  const pubkey = notice?.pubkey ?? author
  const common = { pubkey, received_at: toSeconds(Date.parse(ts)), ts, channel, id, late, group }
  if (notice) return [{ type: 'notice', from, content: body, notice, ...common }]
  const text = body || files.length === 0 ? [{ type: 'text', from, content: body, ...common }] : []
  const saved = files.map(({ name, path, size, problem }) => ({
    type: 'file',
    from,
    name,
    saved_to: path,
    size,
    problem,
    ...common,
  }))
  return [...text, ...saved]
}

export async function listen(cli: Cli): Promise<void> {
  const home = await cli.home()
  if (!home.hasIdentity) throw new BridgeError('no_identity', {})
  const lock = await startListening(home, LISTEN)
  cli.defer(() => lock.release())
  const connect = await stayInTouch(cli)
  const passed = new Map<number, number>()
  const look = async (): Promise<Message[] | false> => {
    await connect()
    const unread = await listUnread(home, LISTEN, { peersOnly: true, ...BATCH, passed })
    return unread.length > 0 && unread
  }
  while (!cli.signal.aborted) {
    const batch = await waitUntil(home, look, { signal: cli.signal })
    if (!batch) return
    for (const line of batch.flatMap(linesOf)) cli.print(line, toJson(line))
    await cli.flush()
    await markRead(home, LISTEN, batch)
  }
}
