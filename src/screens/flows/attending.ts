// Which project's Claude Code is woken by a channel.
import { statSync } from 'node:fs'
import { defaultReader } from '../../core/api/channels.ts'
import { typedPath } from '../../core/api/sharing.ts'
import { attend, listAttended } from '../../core/api/wake.ts'
import { BridgeError } from '../../core/errors.ts'
import { peerWords } from '../../i18n/peers.ts'
import { channelWords } from '../../i18n/screens/channels.ts'
import type { Context } from '../stage.ts'
import { completePath } from './paths.ts'

export function askProject({ home, dialogs }: Context): Promise<string> {
  const words = channelWords().attending
  const complete = (typed: string) => completePath(typed, home.env, 'folder')
  return dialogs.type({ title: words.title, body: [words.which], initial: defaultReader(), complete }, (typed) => {
    const folder = typedPath(typed, home.env)
    if (statSync(folder).isDirectory()) return defaultReader(folder)
    throw new BridgeError('invalid_value', { name: words.folder, value: typed, expected: words.folder })
  })
}

export async function startAttending(context: Context, channel: string, known?: string): Promise<string> {
  const project = known ?? (await askProject(context))
  await attend(context.home, channel, project, true)
  return peerWords().attending(channel, project)
}

export async function chooseAttending(context: Context, channel: string): Promise<string> {
  const { home, dialogs } = context
  const words = channelWords().attending
  const stop = async (project: string): Promise<string> => {
    await attend(home, channel, project, false)
    return peerWords().notAttending(channel, project)
  }
  const current = (await listAttended(home)).filter((each) => each.channel === channel)
  if (current.length === 0) return startAttending(context, channel)
  const options = current.flatMap(({ project, paused }) => [
    paused && { value: () => startAttending(context, channel, project), label: words.resume(project) },
    { value: () => stop(project), label: words.stop(project) },
  ])
  const another = { value: () => startAttending(context, channel), label: words.another }
  return (await dialogs.choose({ title: words.title }, [...options, another]))()
}
