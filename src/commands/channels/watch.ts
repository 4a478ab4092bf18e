import { once } from 'node:events'
import spawn from 'cross-spawn'
import { type Channel, lookUpChannel, openChannel, parseReader, willReceive } from '../../core/api/channels.ts'
import { type Message, viewMessage } from '../../core/api/messages.ts'
import { WATCH_LOOP, type WatchEvent, watchChannel } from '../../core/api/messages-listening.ts'
import { BridgeError, messageOf } from '../../core/errors.ts'
import { clip } from '../../core/text.ts'
import { channelWords } from '../../i18n/channels.ts'
import type { Cli } from '../cli.ts'
import { sayIfMistaken, stayInTouch } from './live.ts'

declare module '../../core/errors.ts' {
  interface ErrorDetails {
    cannot_run: { command: string; cause: string }
  }
}

/** Fits one variable on every system. The whole body is on stdin. */
const MAX_VARIABLE = 8000

interface Options {
  readonly from: string
  readonly replay?: boolean
  readonly retry?: boolean
}

export async function watch(
  cli: Cli,
  { from, replay, retry }: Options,
  name: string,
  command: string[],
): Promise<void> {
  const reader = parseReader(from)
  const home = await cli.home()
  await willReceive(home, name)
  const channel = (await lookUpChannel(home, name)) ?? (await openChannel(home, name))
  await sayIfMistaken(cli, name, channel)
  await watchChannel(home, channel, {
    reader,
    replay,
    retry,
    signal: cli.signal,
    connect: await stayInTouch(cli, name),
    run: (message) => run(cli, channel, command, message),
    onEvent: (event) => report(cli, channel, event),
  })
}

/** What needs the owner is said with `--json` too. */
function report(cli: Cli, { name }: Channel, event: WatchEvent): void {
  const words = channelWords()
  if (event.kind === 'started') {
    const { failed } = event
    if (failed.length > 0) cli.complain({ failed }, words.stillFailed(failed.map(({ seq }) => seq)))
    cli.say(words.watching(name))
  } else if (event.kind === 'retrying') cli.say(words.retrying(event.seq, event.how))
  else if (event.kind === 'failed') {
    const { seq, how } = event
    cli.complain({ failed: [{ seq, how }] }, words.commandFailed(seq, how))
  } else if (event.kind === 'paused') cli.complain({ paused: 'loop' }, words.paused(WATCH_LOOP))
  else cli.say(words.resumed)
}

/** Gives how it failed, if it did. */
async function run(
  cli: Cli,
  channel: Channel,
  [command = '', ...args]: string[],
  message: Message,
): Promise<string | undefined> {
  const env = {
    ...process.env,
    AGENTBRIDGE_HOME: cli.dir,
    BRIDGE_CHANNEL: channel.name,
    BRIDGE_SEQ: String(message.seq),
    BRIDGE_FROM: message.from,
    BRIDGE_ORIGIN: message.origin,
    BRIDGE_BODY: clip(message.body.replaceAll('\0', ''), MAX_VARIABLE),
    BRIDGE_TS: message.ts,
    BRIDGE_HOPS: String(message.hops + 1),
  }
  const child = spawn(command, args, { env, stdio: ['pipe', 'inherit', 'inherit'] })
  const stop = (): void => void child.kill()
  cli.signal.addEventListener('abort', stop)
  child.stdin?.on('error', () => {}).end(`${JSON.stringify(viewMessage(message))}\n`)
  try {
    const [code, signal] = await once(child, 'exit')
    return code === 0 ? undefined : String(code ?? signal)
  } catch (error) {
    throw new BridgeError('cannot_run', { command, cause: (error as NodeJS.ErrnoException).code ?? messageOf(error) })
  } finally {
    cli.signal.removeEventListener('abort', stop)
  }
}
