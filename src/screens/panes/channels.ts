import type { ChannelSummary } from '../../core/api/channels.ts'
import { MAX_BODY, markReadByOwner, readMessages } from '../../core/api/messages.ts'
import { oneLine } from '../../core/text.ts'
import { channelWords } from '../../i18n/screens/channels.ts'
import { keyWords } from '../../i18n/screens/keys.ts'
import { dim, warn } from '../ui/text.ts'
import { caseItems } from './cases.ts'
import { company, conversationLines, conversationOf } from './conversation.ts'
import type { Copyable } from './copyable.ts'
import { type Item, matching, type Pane, type PaneQuery } from './pane.ts'

async function latestMessages({ home }: PaneQuery, channel: number, filter: string): Promise<Copyable[]> {
  const messages = await readMessages(home, channel, { limit: 20, matching: filter })
  return messages.reverse().map(({ seq, from, body }) => ({ label: `#${seq} ${from}`, text: body }))
}

/** With `wanted`, its conversation shows only the messages that hold those words. */
function channelItem(query: PaneQuery, channel: ChannelSummary, wanted = ''): Item {
  const { home, snapshot } = query
  const keys = keyWords().labels
  const { id, name, kind, state, unread, lastSeq } = channel
  const open = state === 'open'
  const attending = snapshot.attended.filter(({ channelId }) => channelId === id)
  const words = channelWords().attending
  const waking = attending.some(({ paused }) => paused) ? words.pausedMark : attending.length > 0 && words.mark
  return {
    key: `${id}`,
    title: name,
    row: [
      { text: name, max: 16, tone: unread > 0 ? 'bold' : undefined },
      (unread > 0 || waking === words.pausedMark ? warn : dim)(
        [unread > 0 ? channelWords().unread(unread) : company(channel), waking].filter(Boolean).join(' · '),
      ),
    ],
    conversation: conversationOf(home, id),
    async detail(window) {
      const lines = await conversationLines(home, channel, { ...window, filter: window.filter || wanted })
      const transfers = window.around === Infinity ? snapshot.transfers.filter(({ channelId }) => channelId === id) : []
      const moving = transfers.map(({ direction, name, done }) =>
        channelWords().transfer[direction](name, Math.floor(done * 100)),
      )
      return [...lines, ...moving.map((line) => ({ ...warn(oneLine(line)), seq: lastSeq + 1 }))]
    },
    copies: () => latestMessages(query, id, wanted),
    actions: () => [
      open && { key: 'w', label: keys.write, run: (context, flows) => flows.writeTo(context, name, kind === 'local') },
      open &&
        kind !== 'local' && { key: 'o', label: keys.note, run: (context, flows) => flows.writeNote(context, channel) },
      open &&
        kind !== 'direct' && {
          key: 'e',
          label: keys.members,
          run: (context, flows) => flows.editChannel(context, channel),
        },
      open && { key: 'W', label: keys.attend, run: (context, flows) => flows.chooseAttending(context, name) },
    ],
    async seen() {
      if (unread > 0 && !wanted) await markReadByOwner(home, id, lastSeq)
    },
  }
}

export const channelsPane: Pane = {
  title: () => channelWords().title,
  empty: () => channelWords().empty,
  waiting: ({ channels }) => channels.reduce((sum, { unread }) => sum + unread, 0),
  actions: () => [{ key: 'P', label: keyWords().labels.pair, run: (context, flows) => flows.pair(context) }],
  async items(query) {
    const { home, snapshot, filter } = query
    const groups = snapshot.channels.map(async (channel) => {
      const named = matching([channelItem(query, channel)], filter)
      const window = { matching: filter, limit: 1, maxBody: MAX_BODY }
      const mentions = named.length === 0 && (await readMessages(home, channel.id, window)).length > 0
      return [
        ...(mentions ? [channelItem(query, channel, filter)] : named),
        ...matching(caseItems(query, channel), filter),
      ]
    })
    return (await Promise.all(groups)).flat()
  },
}
