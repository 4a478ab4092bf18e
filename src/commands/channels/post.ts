import { isDirect, listInvitations, parseReader } from '../../core/api/channels.ts'
import {
  bodyFromBytes,
  type Message,
  type Posting,
  postMessage,
  type Reach,
  viewMessage,
} from '../../core/api/messages.ts'
import { awaitInSession } from '../../core/api/wake.ts'
import { BridgeError } from '../../core/errors.ts'
import { fold } from '../../core/text.ts'
import { channelWords } from '../../i18n/channels.ts'
import type { Cli } from '../cli.ts'
import { deliverMessage } from './deliver.ts'
import { sayIfNew, shortId } from './show.ts'

interface Options extends Pick<Posting, 'type' | 'replyTo' | 'bodyFile' | 'local' | 'allowSecrets' | 'maskSecrets'> {
  readonly from?: string
  readonly thread?: string
  readonly newThread?: boolean
  readonly to?: string[]
  readonly body?: string
  readonly file?: string[]
}

const direct = (peer: string): string => (isDirect(peer) ? peer : `@${peer}`)

export const send = (cli: Cli, options: Options, peer: string, words: string[]): Promise<void> =>
  post(cli, options, direct(peer), words)

export const sendFile = (cli: Cli, options: Options, peer: string, path: string): Promise<void> =>
  post(cli, { ...options, file: [path, ...(options.file ?? [])] }, direct(peer), [])

export async function post(cli: Cli, options: Options, name: string, typed: string[]): Promise<void> {
  const words = channelWords()
  const { from, type, thread, newThread, to, replyTo, file: paths, local, allowSecrets, maskSecrets } = options
  refuseTogether({ '--thread': thread, '--new-thread': newThread })
  const reader = parseReader(from)
  const text = await textOf(cli, options, typed)
  const posting = { reader, ...text, type, thread: newThread || thread, to, replyTo, paths, local }
  const home = await cli.home()
  const posted = await postMessage(home, name, { ...posting, allowSecrets, maskSecrets }, reachOf(cli, name))
  const message = await deliverMessage(cli, posted)

  const { seq, id, channel, state } = message
  const { unheard, masked } = posted
  const warning = unheard.length > 0 ? words.unheard(unheard) : undefined
  const result = { ...viewMessage(message), ...(warning && { unheard, warning }), ...(masked > 0 && { masked }) }
  cli.print(result, `#${seq} ${shortId(id)} · ${channel} · ${words.states[state]}`)
  if (warning) cli.say(warning)
  if (masked > 0) cli.say(words.masked(masked))
  await awaitInSession(home, { kind: 'channel', subject: message.channelId, reader })
  if (!cli.options.json) await hint(cli, message, reader, from)
}

function refuseTogether(flags: Record<string, unknown>): void {
  const [one, other] = Object.keys(flags).filter((flag) => flags[flag] !== undefined)
  if (one && other) throw new BridgeError('conflicting_flags', { one, other })
}

async function textOf(
  cli: Cli,
  { body, bodyFile }: Options,
  typed: string[],
): Promise<Pick<Posting, 'body' | 'bodyFile'>> {
  refuseTogether({ '<text>': typed[0], '--body': body, '--body-file': bodyFile })
  const text = body ?? typed.join(' ')
  if (text === '-' || bodyFile === '-') return { body: bodyFromBytes(await cli.stdin(), 'stdin') }
  return { body: text, bodyFile }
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

async function hint(cli: Cli, message: Message, reader: string, from?: string): Promise<void> {
  const { seq, channel, state } = message
  const home = await cli.home()
  const words = channelWords()
  const invitations = seq === 1 && state === 'local' ? await listInvitations(home) : []
  if (invitations.some(({ name }) => fold(name) === fold(channel))) cli.say(words.notTheInvitation(channel, from))
  else sayIfNew(cli, message)
  const { isReplyAwaited } = await import('../../core/api/messages-listening.ts')
  if (!(await isReplyAwaited(home, reader, message))) cli.say(words.noListener(channel, from))
}
