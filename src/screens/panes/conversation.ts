// A channel's messages. Only those around the place being read are held, so any length of log scrolls alike.

import { readFile } from 'node:fs/promises'
import type { ChannelSummary } from '../../core/api/channels.ts'
import type { Home } from '../../core/api/home.ts'
import {
  type LogNotice,
  MAX_BODY,
  type Message,
  type MessageState,
  readMessages,
  type StoredFile,
  streamMessages,
} from '../../core/api/messages.ts'
import { decodeText } from '../../core/decode.ts'
import { oneLine } from '../../core/text.ts'
import { channelWords as logWords } from '../../i18n/channels.ts'
import { channelWords } from '../../i18n/screens/channels.ts'
import { code, languageOf, markdown } from '../formats/formats.ts'
import { type Body, indented, type Paragraph, paragraphs, quoted } from '../ui/paragraphs.ts'
import { bold, dim, warn } from '../ui/text.ts'
import { dateAndTime } from '../ui/time.ts'
import type { Conversation, ConversationWindow } from './pane.ts'

const MARKS: Record<MessageState, string> = { local: '', sending: '…', sent: '✓', delivered: '✓✓', lost: '✗' }
/** A long message fills a screen, so only this many of the nearest need to be held whole. */
const WHOLE = 4
const MAX_DIFF = 64 * 1024

export function company({ kind, state, members }: ChannelSummary): string {
  const words = channelWords()
  if (state === 'closed' || state === 'left' || state === 'kicked') return words.ended[state]
  if (kind !== 'shared') return words.kinds[kind]
  return (
    members
      .map(({ name, state, shutOut }) =>
        shutOut ? `${name} (${logWords().shutOut})` : state === 'invited' ? words.invited(name) : name,
      )
      .join(', ') || words.alone
  )
}

function fileLine({ name, size, path, problem }: StoredFile): Paragraph {
  const words = channelWords()
  const heading = `+ ${name} (${words.size(size)})`
  return indented(oneLine(`${heading} ${path ?? logWords().problems[problem ?? 'failed']}`), path ? 'dim' : 'bad')
}

/** Where it came from is said first and by us, since a name or a role is the writer's to choose. */
function byline({ origin, from, to, type, state, ts, late, group }: Message): Paragraph {
  const words = channelWords()
  const note = origin === 'owner' && type === 'note'
  const who = origin === 'peer' ? `← ${from}` : origin === 'owner' ? words.you : words.myAgent(from)
  const mark = origin !== 'peer' && state !== 'local' && `${MARKS[state]} ${words.states[state]}`
  const facts = [
    to && words.to(to),
    note ? words.note : type === 'case_updated' ? words.caseUpdated : type !== 'text' && type,
    dateAndTime(Date.parse(ts)),
    late && logWords().late,
    group && logWords().group(group.length),
    mark,
  ]
  return {
    lead: { text: `${who} `, tone: origin === 'peer' ? 'accent' : 'bold' },
    text: oneLine(facts.filter(Boolean).join(' · ')),
    tone: state === 'lost' ? 'bad' : late ? 'warn' : 'dim',
  }
}

/** A diff that came as a file is shown, if it is small. */
async function diffLines({ name, size, path }: StoredFile): Promise<Paragraph[]> {
  if (!path || size > MAX_DIFF || languageOf(name) !== 'diff') return []
  const bytes = await readFile(path).catch(() => undefined)
  return bytes ? code(decodeText(bytes).text, 'diff') : []
}

const noticeLine = (notice: LogNotice): Paragraph => warn(oneLine(`! ${logWords().notice(notice)}`))

async function messageLines(message: Message, partial: boolean): Promise<Paragraph[]> {
  const { seq, body, files, notice } = message
  if (notice) return [{ ...noticeLine(notice), seq }]
  const attached = await Promise.all(files.map(async (file) => [fileLine(file), ...(await diffLines(file))]))
  const lines = [byline(message), ...(body ? await markdown(body) : []), ...attached.flat()]
  return lines.map((line) => ({ ...line, seq, partial }))
}

async function messagesAround(home: Home, channel: number, { around, reach, filter }: ConversationWindow) {
  const middle = Math.min(around, Number.MAX_SAFE_INTEGER)
  const window = { limit: reach, maxBody: MAX_BODY, matching: filter }
  const [earlier, later] = await Promise.all([
    readMessages(home, channel, { ...window, before: middle }),
    readMessages(home, channel, { ...window, since: middle - 1 }),
  ])
  const isCut = ({ body }: Message): boolean => body.length > MAX_BODY
  const nearest = [...earlier.filter(isCut).slice(-WHOLE), ...later.filter(isCut).slice(0, WHOLE)]
  const whole = async (message: Message): Promise<Message> =>
    (await readMessages(home, channel, { since: message.seq - 1, limit: 1 }))[0] ?? message
  const messages = await Promise.all(
    [...earlier, ...later].map((each) => (nearest.includes(each) ? whole(each) : each)),
  )
  const partial = messages.filter((each) => isCut(each) && !nearest.some(({ seq }) => seq === each.seq))
  return { messages, partial, fromStart: earlier.length < reach }
}

export async function conversationLines(
  home: Home,
  channel: ChannelSummary,
  window: ConversationWindow,
): Promise<Body> {
  const words = channelWords()
  const { messages, partial, fromStart } = await messagesAround(home, channel.id, window)
  const opening = paragraphs([
    fromStart && bold(oneLine(`${channel.name} · ${company(channel)}`)),
    messages.length === 0 && dim(window.filter ? words.noMatch : words.silent),
  ])
  const lines = await Promise.all(messages.map((message) => messageLines(message, partial.includes(message))))
  return [...opening.map((line) => ({ ...line, seq: 0 })), ...lines.flat()]
}

export function conversationOf(home: Home, channel: number): Conversation {
  return {
    async find(matching, from, direction) {
      const side = direction > 0 ? { since: from } : { before: from }
      return (await readMessages(home, channel, { ...side, matching, limit: 1, maxBody: MAX_BODY }))[0]?.seq
    },
    async *whole() {
      for await (const page of streamMessages(home, channel, { since: 0 })) {
        yield page.flatMap((message) =>
          message.notice
            ? noticeLine(message.notice)
            : [byline(message), quoted(message.body), ...message.files.map(fileLine)],
        )
      }
    },
  }
}
