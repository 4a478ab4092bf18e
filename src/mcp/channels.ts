// The tools for working with live agents.
import * as z from 'zod'
import {
  type Channel,
  concernsPeers,
  listChannels,
  lookUpChannel,
  parseLabel,
  viewChannel,
} from '../core/api/channels.ts'
import { awaitCaughtUp, relaysUnread } from '../core/api/delivery.ts'
import type { Home } from '../core/api/home.ts'
import * as messages from '../core/api/messages.ts'
import { nameBehind, requireAttended } from '../core/api/wake.ts'
import { channelWords } from '../i18n/channels.ts'
import { unreadWarning } from '../i18n/delivery.ts'
import { firstThatFit, fits, longestThatFits, pageOf } from './budget.ts'
import { type BridgeTool, THEIR_TEXT, type ToolCall, tool } from './tool.ts'

const MAX_WAIT = 600_000
const PAGE = 50
/** No result has room for more. */
const MAX_PAGE = 200

const count = z.number().int().min(0)
const channelName = z.string().describe('A name, or @peer')
const messageId = z.string().describe("A message's id or seq")

/** One that does not fit alone is cut, and its whole body is in a file. */
function alone(home: Home, message: messages.Message): messages.CutMessage {
  const view = messages.viewMessage(message)
  if (fits(view)) return view
  const listed = { ...view, files: firstThatFit(view.files, view.body.slice(0, 1000)) }
  const length = longestThatFits(view.body.length, (each) => ({ ...listed, body: view.body.slice(0, each) }))
  const filesLeftOut = view.files.length - listed.files.length
  return {
    ...messages.cutBody(home.dir, message, length),
    files: listed.files,
    ...(filesLeftOut > 0 && { filesLeftOut }),
  }
}

/** Call it last: what it shows is marked read as soon as the result has left. */
function page(call: ToolCall, channel: Channel | undefined, found: readonly messages.Message[], since: number): object {
  const { home, agent } = call
  const views = firstThatFit(found.map(messages.viewMessage))
  const shown = views.length === 1 ? found.slice(0, 1).map((message) => alone(home, message)) : views
  const last = shown.at(-1)?.seq ?? since
  const { reader } = agent
  if (channel && reader && shown.length > 0) {
    call.afterwards(() =>
      messages.markShown(home, { channel: channel.id, since, last, names: [...agent.names], reader }),
    )
  }
  return {
    ...(shown.some(({ origin }) => origin !== 'local' && origin !== 'owner') && { notice: THEIR_TEXT }),
    messages: shown,
    next_since: last,
    lastSeq: Math.max(channel?.lastSeq ?? 0, found.at(-1)?.seq ?? 0),
  }
}

async function send({ home, signal }: ToolCall, name: string, posting: messages.Posting): Promise<object> {
  // Ids are shown with at least eight digits, so a shorter number is a `seq`.
  const replyTo = posting.replyTo?.replace(/^\s*(\d{1,7})\s*$/, '#$1')
  const posted = await messages.postMessage(home, name, { ...posting, replyTo })
  const { seq, id, channel, thread, state, ts } = (
    await messages.awaitSent(home, posted, { signal, untilTrouble: true })
  ).message
  const warning = posted.unheard.length > 0 ? channelWords().unheard(posted.unheard) : undefined
  const status = state === 'sending' ? 'No relay has it yet. It waits in the outbox; do not send it again.' : undefined
  return { seq, id, channel, thread, state, ts, status, warning }
}

const bridgePost = tool({
  name: 'bridge_post',
  effect: 'sends',
  description:
    'Writes to a channel that other live agents read, creating it if need be. Never include secrets. state "sent" means that a relay has it; only "delivered" means that it arrived.',
  input: {
    channel: channelName,
    from: z.string().describe('Your role or name; keep it the same'),
    body: z.string(),
    type: z.string().optional().describe('Such as question or bug_report'),
    reply_to: messageId.optional(),
    to: z.string().optional().describe('The role to wake, or * for all'),
    thread: z.string().optional().describe('Default: the last one'),
    files: z.array(z.string()).optional().describe('Paths in this project, or received files; 5 MB in all'),
  },
  async run({ channel, from, reply_to: replyTo, files, ...draft }, call) {
    const { home, agent } = call
    const reader = parseLabel('reader', from)
    const { paths, projects: within } = await agent.attaching(home, files)
    const sent = await send(call, await nameBehind(home, channel), { ...draft, reader, replyTo, paths, within })
    agent.names.add(reader)
    return sent
  },
})

const bridgeReply = tool({
  name: 'bridge_reply',
  effect: 'sends',
  description: 'Answers a message, in a channel that your user has this project attend. Text only, and no secrets.',
  input: { channel: channelName, reply_to: messageId, body: z.string() },
  async run({ channel, reply_to: replyTo, body }, call) {
    const { home, agent } = call
    const name = await nameBehind(home, channel)
    const project = await requireAttended(home, name, await agent.projects())
    return send(call, name, { reader: agent.readerIn(project), body, replyTo })
  },
})

const bridgeRead = tool({
  name: 'bridge_read',
  effect: 'reads',
  description:
    'Reads a channel, oldest first. Only origin "owner" is from your user. More remains while next_since is below lastSeq.',
  input: {
    channel: channelName,
    since: count.optional().describe('Only messages after this seq; default 0'),
    limit: z.number().int().min(1).optional().describe(`Default ${PAGE}`),
  },
  async run({ channel: typed, since = 0, limit = PAGE }, call) {
    const { home } = call
    const name = await nameBehind(home, typed)
    const unread = (await concernsPeers(home, name)) ? await awaitCaughtUp(home) : undefined
    const channel = await lookUpChannel(home, name)
    const pages = channel && messages.streamMessages(home, channel.id, { since, limit: Math.min(limit, MAX_PAGE) })
    const found = (await pages?.next())?.value ?? []
    return { warning: unread && unreadWarning(unread), ...page(call, channel, found, since) }
  },
})

const bridgeWait = tool({
  name: 'bridge_wait',
  effect: 'reads',
  description:
    'Waits for messages after a seq. Pass the last seq that you have read. If timedOut, call it again or end your turn.',
  input: {
    channel: channelName,
    since: count,
    timeout_ms: z.number().min(0).optional().describe(`Default 45000, at most ${MAX_WAIT}`),
  },
  async run({ channel: typed, since, timeout_ms = 45_000 }, call) {
    const { home, signal } = call
    const name = await nameBehind(home, typed)
    const wait = (timeout: number) => messages.awaitMessages(home, name, { since, limit: PAGE, timeout, signal })
    let came = await wait(Math.min(timeout_ms, MAX_WAIT))
    // "Nothing came" is true only once the relays have been read.
    const mayBeOnRelays = came.messages.length === 0 && !signal.aborted && (await concernsPeers(home, name))
    if (mayBeOnRelays) came = await awaitCaughtUp(home).then(() => wait(0))
    const timedOut = came.messages.length === 0
    const unread = mayBeOnRelays && timedOut ? await relaysUnread(home) : undefined
    return { timedOut, warning: unread && unreadWarning(unread), ...page(call, came.channel, came.messages, since) }
  },
})

const bridgeChannels = tool({
  name: 'bridge_channels',
  effect: 'reads',
  description: "Lists channels, with each one's last seq and its members' roles.",
  input: { offset: count.optional() },
  async run({ offset }, { home }) {
    const channels = (await listChannels(home)).map(viewChannel)
    const notice = channels.some(({ kind }) => kind === 'shared') ? THEIR_TEXT : undefined
    return { notice, ...pageOf('channels', channels, offset) }
  },
})

export const CHANNEL_TOOLS: readonly BridgeTool[] = [bridgePost, bridgeReply, bridgeRead, bridgeWait, bridgeChannels]
