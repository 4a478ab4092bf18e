import { defaultReader } from '../../core/api/channels.ts'
import { attend as setAttended } from '../../core/api/wake.ts'
import { peerWords } from '../../i18n/peers.ts'
import { sayIfMistaken } from '../channels/live.ts'
import type { Cli } from '../cli.ts'

export async function attend(cli: Cli, { off }: { off?: boolean }, name: string): Promise<void> {
  const words = peerWords()
  const project = defaultReader()
  const channel = await setAttended(await cli.home(), name, project, !off)
  cli.print(
    { channel: channel.name, project, attended: !off },
    (off ? words.notAttending : words.attending)(channel.name, project),
  )
  if (off) return
  const isMistaken = await sayIfMistaken(cli, channel.name, channel)
  if (!isMistaken && channel.kind === 'local' && channel.lastSeq === 0) cli.say(words.attendsLocal(channel.name))
  await sayWhatWakingNeeds(cli)
}

/** After `channel accept`: attends the channel if `--attend` was given, and otherwise says how to. */
export async function offerAttending(cli: Cli, name: string, wanted?: boolean): Promise<void> {
  if (wanted) await setAttended(await cli.home(), name, defaultReader(), true)
  await sayAttending(cli, name, wanted)
}

export async function sayAttending(cli: Cli, name: string, attended?: boolean): Promise<void> {
  const words = peerWords()
  cli.say(attended ? words.attending(name, defaultReader()) : words.howToAttend(name))
  if (attended) await sayWhatWakingNeeds(cli)
}

async function sayWhatWakingNeeds(cli: Cli): Promise<void> {
  if (cli.options.json) return
  const [{ readInstallation }, { installWords }] = await Promise.all([
    import('../../core/api/install.ts'),
    import('../../i18n/install.ts'),
  ])
  const home = await cli.home()
  try {
    const { parts, allowed } = readInstallation(home, 'claude')
    if (!parts.some(({ part, state }) => part === 'hook' && state === 'current')) cli.say(peerWords().needsHook)
    else if (!allowed) cli.say(installWords().notAllowed)
  } catch {
    // `install` says what is wrong with the settings.
    cli.say(peerWords().needsHook)
  }
}
