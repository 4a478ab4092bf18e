import { type Posting, postMessage, type Reach } from '../../core/api/messages.ts'
import { isDirect, lookUpChannel, selectChannels } from '../../core/channels/channels.ts'
import { isListening, LISTEN, watchPlace } from '../../core/channels/locks.ts'
import { type Message, viewMessage } from '../../core/channels/messages.ts'
import { parseReader } from '../../core/channels/names.ts'
import { BridgeError } from '../../core/errors.ts'
import type { Home } from '../../core/home.ts'
import { fold } from '../../core/text.ts'
import { awaitInSession } from '../../core/wake/awaited.ts'
import { channelWords } from '../../i18n/channels.ts'
import type { Cli } from '../cli.ts'
import { deliverMessage } from './deliver.ts'
import { sayIfNew, shortId } from './show.ts'

interface Options {
  readonly from?: string
  readonly type?: string
  readonly thread?: string
  readonly newThread?: boolean
  readonly to?: string
  readonly replyTo?: string
  readonly bodyFile?: string
  readonly file?: string[]
  readonly allowSecrets?: boolean
}

const direct = (peer: string): string => (isDirect(peer) ? peer : `@${peer}`)

export const send = (cli: Cli, options: Options, peer: string, words: string[]): Promise<void> =>
  post(cli, options, direct(peer), words)

export const sendFile = (cli: Cli, options: Options, peer: string, path: string): Promise<void> =>
  post(cli, { ...options, file: [path, ...(options.file ?? [])] }, direct(peer), [])

export async function post(cli: Cli, options: Options, name: string, words: string[]): Promise<void> {
  const { from, type, thread, newThread, to, replyTo, bodyFile, file: paths, allowSecrets } = options
  if (newThread && thread !== undefined)
    throw new BridgeError('conflicting_flags', { one: '--thread', other: '--new-thread' })
  if (bodyFile !== undefined && words.length > 0)
    throw new BridgeError('conflicting_flags', { one: '<text>', other: '--body-file' })
  const reader = parseReader(from)
  const home = await cli.home()
  const local = await isLocal(home, name)
  const body =
    bodyFile === undefined || bodyFile === '-'
      ? await cli.text(bodyFile ?? words.join(' '))
      : await (await import('../../core/channels/files/attachments.ts')).readText(home, bodyFile, {
          guarded: !local && !allowSecrets,
        })
  const posting: Posting = { reader, body, type, thread: newThread || thread, to, replyTo, paths, allowSecrets }
  const message = await deliverMessage(cli, await postMessage(home, name, posting, reachOf(cli, name)))

  const { seq, id, channel, state } = message
  cli.print(viewMessage(message), `#${seq} ${shortId(id)} · ${channel} · ${channelWords().states[state]}`)
  await awaitInSession(home, { kind: 'channel', subject: message.channelId, reader })
  if (!cli.options.json) await hint(cli, message, reader, from)
}

/** A name that is unknown here may be that of a channel which pairing has promised. */
async function isLocal({ store }: Home, name: string): Promise<boolean> {
  if (isDirect(name)) return false
  const channel = await lookUpChannel(store, name)
  return channel ? channel.kind === 'local' : (await selectChannels(store, "state = 'expected'")).length === 0
}

async function hint(cli: Cli, message: Message, reader: string, from?: string): Promise<void> {
  const { seq, channel, channelId, state } = message
  const { store, dir } = await cli.home()
  const words = channelWords()
  const invitations = seq === 1 ? await selectChannels(store, "state = 'invited'") : []
  if (invitations.some(({ name }) => fold(name) === fold(channel))) cli.say(words.notTheInvitation(channel))
  else sayIfNew(cli, message)
  const places = [reader, watchPlace(reader, channelId), ...(state === 'local' ? [] : [LISTEN])]
  const listening = await Promise.all(places.map((place) => isListening(dir, place)))
  if (!listening.includes(true)) cli.say(words.noListener(channel, from))
}

function reachOf(cli: Cli, name: string): Reach {
  const words = channelWords()
  const onProgress = (done?: number): void =>
    done === undefined ? cli.say(words.offered(name.slice(1))) : cli.progress(words.sending(Math.round(done * 100)))
  return {
    offline: cli.options.offline,
    goOnline: async () => (await import('../network.ts')).goOnline(cli),
    wormhole: () => ({ signal: cli.signal, onProgress }),
  }
}
