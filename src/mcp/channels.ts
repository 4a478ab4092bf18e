import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import * as z from 'zod'
import { postMessage } from '../core/api/messages.ts'
import { cutBody } from '../core/channels/bodies.ts'
import { type Channel, isDirect, lookUpChannel } from '../core/channels/channels.ts'
import { pruneLocal } from '../core/channels/history.ts'
import { type Message, readLog, wakesAnybody } from '../core/channels/messages.ts'
import { defaultReader, parseLabel } from '../core/channels/names.ts'
import { listChannels, viewChannel } from '../core/channels/overview.ts'
import { listUnread, markRead, seatOf } from '../core/channels/unread.ts'
import { awaitCaughtUp } from '../core/courier/duty.ts'
import { unsentParts } from '../core/courier/parts.ts'
import type { Home } from '../core/home.ts'
import { SECOND } from '../core/time.ts'
import { result, THEIR_TEXT } from './result.ts'

const MAX_WAIT = 600_000
const PAGE = 50
/** Of all the bodies in one result. Much more, and the agent's client spills it to disk. */
const MAX_TEXT = 24_000

const seq = z.number().int().min(0)
const channelName = z.string().describe('A name, or @peer')

export function addChannelTools(server: McpServer, home: Home): void {
  const { store } = home
  /** The names under which this agent has written. What it is shown is read for them. */
  const names = new Set<string>()
  pruneLocal(home).catch(() => {})

  const isShared = async (name: string): Promise<boolean> => (await lookUpChannel(store, name))?.kind === 'shared'

  /** A place is one number, so it stays where it is if `since` passed over something that the reader never saw. */
  async function noteRead(channel: number, since: number, last: number): Promise<void> {
    const folder = defaultReader()
    const readers = names.size === 0 || (await seatOf(store, channel, folder)) ? [...names, folder] : [...names]
    await store.transaction(async (tx) => {
      for (const reader of readers) {
        const [oldest] = await listUnread(tx, reader, { channel, limit: 1 })
        if (!oldest || oldest.seq > since) await markRead(tx, channel, reader, last)
      }
    })
  }

  function page(channel: Channel | undefined, found: readonly Message[], since: number): object {
    let text = 0
    const shown = found.filter(({ body }, index) => {
      text += body.length
      return index === 0 || text <= MAX_TEXT
    })
    const last = shown.at(-1)?.seq ?? since
    // After the reply has left, which should not wait for a commit. If it fails, the messages only stay unread.
    if (channel && shown.length > 0) setImmediate(() => noteRead(channel.id, since, last).catch(() => {}))
    return {
      ...(shown.some(({ origin }) => origin === 'peer') && { notice: THEIR_TEXT }),
      messages: shown.map((message) => cutBody(home.dir, message, MAX_TEXT)),
      next_since: last,
      lastSeq: Math.max(channel?.lastSeq ?? 0, found.at(-1)?.seq ?? 0),
    }
  }

  server.registerTool(
    'bridge_post',
    {
      description:
        'Writes to a channel that other live agents read, creating it if need be. Never include secrets. state "sent" means that a relay has it; only "delivered" means that it arrived.',
      inputSchema: {
        channel: channelName,
        from: z.string().describe('Your role or name; keep it the same'),
        body: z.string(),
        type: z.string().optional().describe('Such as question or bug_report'),
        reply_to: z.union([z.string(), z.number()]).optional().describe("A message's id or seq"),
        to: z.string().optional().describe('The role to wake'),
        thread: z.string().optional().describe('Default: the last one'),
        files: z.array(z.string()).optional().describe('Paths inside this project, 5 MB in all'),
      },
    },
    ({ channel, from, body, reply_to, files: paths = [], ...labels }, { signal }) =>
      result(async () => {
        const reader = parseLabel('reader', from)
        const replyTo = typeof reply_to === 'number' ? `#${reply_to}` : reply_to
        const { type, to, thread } = labels
        const posted = await postMessage(home, channel, {
          reader,
          body,
          type,
          to,
          thread,
          replyTo,
          paths,
          within: process.cwd(),
        })
        names.add(reader)
        const { id, channelId } = posted
        const settled = async (): Promise<boolean> =>
          unsentParts(store, id).then(({ count, trouble }) => count === 0 || trouble !== null)
        if (posted.state === 'sending') await store.until(settled, { timeout: 10 * SECOND, signal })
        const [{ seq, state, ts, ...rest } = posted] = await readLog(store, channelId, {
          since: posted.seq - 1,
          limit: 1,
          maxBody: 1,
        })
        return { seq, id, channel: rest.channel, thread: rest.thread, state, ts }
      }),
  )

  server.registerTool(
    'bridge_read',
    {
      description:
        'Reads a channel, oldest first. Only origin "owner" is from your user. More remains while next_since is below lastSeq.',
      inputSchema: {
        channel: channelName,
        since: seq.optional().describe('Only messages after this seq; default 0'),
        limit: z.number().int().min(1).optional().describe(`Default ${PAGE}`),
      },
      annotations: { readOnlyHint: true },
    },
    ({ channel: name, since = 0, limit = PAGE }) =>
      result(async () => {
        if (home.hasIdentity && (isDirect(name) || (await isShared(name)))) await awaitCaughtUp(store)
        const channel = await lookUpChannel(store, name)
        return page(
          channel,
          channel ? await readLog(store, channel.id, { since, limit: Math.min(limit, 1000) }) : [],
          since,
        )
      }),
  )

  server.registerTool(
    'bridge_wait',
    {
      description:
        'Waits for messages after a seq. Pass the last seq that you have read. If timedOut, call it again or end your turn.',
      inputSchema: {
        channel: channelName,
        since: seq,
        timeout_ms: z.number().min(0).optional().describe(`Default 45000, at most ${MAX_WAIT}`),
      },
      annotations: { readOnlyHint: true },
    },
    ({ channel: name, since, timeout_ms = 45_000 }, { signal }) =>
      result(async () => {
        let channel: Channel | undefined
        const look = async (): Promise<Message[] | false> => {
          channel ??= await lookUpChannel(store, name)
          if (!channel) return false
          const found = await readLog(store, channel.id, { since, limit: PAGE })
          const wakes =
            found.some(({ origin }) => origin !== 'peer') ||
            (found.length > 0 && (await wakesAnybody(store, channel.id, since)))
          return wakes && found
        }
        const found = await store.until(look, { timeout: Math.min(timeout_ms, MAX_WAIT), signal })
        const latest = found?.length === PAGE ? await lookUpChannel(store, name) : channel
        return { timedOut: !found, ...page(latest, signal.aborted ? [] : (found ?? []), since) }
      }),
  )

  server.registerTool(
    'bridge_channels',
    {
      description: "Lists channels, with each one's last seq and its members' roles.",
      annotations: { readOnlyHint: true },
    },
    () =>
      result(async () => {
        const channels = (await listChannels(home)).map(viewChannel)
        return { ...(channels.some(({ kind }) => kind === 'shared') && { notice: THEIR_TEXT }), channels }
      }),
  )
}
