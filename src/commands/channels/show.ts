import { isDirect } from '../../core/api/channels.ts'
import type { CutMessage, Message } from '../../core/api/messages.ts'
import { inert, oneLine } from '../../core/text.ts'
import { channelWords } from '../../i18n/channels.ts'
import type { Cli } from '../cli.ts'

export const shortId = (id: string): string => id.slice(0, 8)

/** The origin comes before any name, and every line of a body is marked, so no text can pass for a heading of ours. */
function showMessage(message: CutMessage): string {
  const words = channelWords()
  const { seq, id, channel, from, origin, role, to, type, thread, replyTo, body, bodyFile, files, state, ts } = message
  const { late, group, notice } = message
  const heading = [
    `#${seq} ${shortId(id)} [${words.origins[origin]}] ${from}${role && role !== from.toLowerCase() ? ` (${role})` : ''}`,
    channel,
    type !== 'text' && type,
    late && words.late,
    group && words.group(group.length),
    to && `${words.to} ${to}`,
    thread && `${words.thread} ${thread}`,
    replyTo && `${words.replyTo} ${shortId(replyTo)}`,
    origin !== 'peer' && state !== 'local' && words.states[state],
    `${ts.slice(0, 19)}Z`,
  ]
  const text = notice ? words.notice(notice) : body
  const lines = text.trim() ? inert(text).trimEnd().split('\n') : []
  return [
    oneLine(heading.filter(Boolean).join(' · ')),
    ...lines.map((line) => `  | ${line}`),
    ...(bodyFile ? [`  ${words.whole(bodyFile)}`] : []),
    ...files.map(
      ({ name, size, path, problem = 'failed' }) =>
        `  ${path ? words.file(path, size) : words.missing(name, words.problems[problem])}`,
    ),
  ].join('\n')
}

export const showMessages = (messages: readonly CutMessage[]): string => messages.map(showMessage).join('\n')

/** A mistyped name makes a local channel, and what was meant for a peer would lie there unnoticed. */
export function sayIfNew(cli: Cli, { seq, state, channel }: Message): void {
  if (seq === 1 && state === 'local' && !isDirect(channel)) cli.say(channelWords().created(channel))
}
