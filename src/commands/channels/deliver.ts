import { lookUpChannel } from '../../core/api/channels.ts'
import { awaitSent, type Message } from '../../core/api/messages.ts'
import { channelWords } from '../../i18n/channels.ts'
import type { Cli } from '../cli.ts'

/** Waits until a relay has all of it, and says so if none does. Gives it as it then stands. */
export async function deliverMessage(cli: Cli, posted: Message): Promise<Message> {
  const words = channelWords()
  const home = await cli.home()
  if (posted.state === 'local') {
    const channel = await lookUpChannel(home, posted.channel)
    if (channel?.kind !== 'local') cli.say(posted.replyTo ? words.stays : words.alone)
    return posted
  }
  const { goOnline, reportUnsent } = await import('../network.ts')
  await goOnline(cli)
  const showProgress = (done: number): void => cli.progress(words.sending(Math.round(100 * done)))
  const { message, waiting, trouble } = await awaitSent(home, posted, {
    patience: cli.options.offline ? 0 : undefined,
    onProgress: posted.files.length > 0 ? showProgress : undefined,
  })
  if (waiting) reportUnsent(cli, trouble)
  return message
}
