// What the commands that read share: when to use the network, and how.
import {
  type Channel,
  isDirect,
  listTransfers,
  lookUpChannel,
  probablyMeant,
  willReceive,
} from '../../core/api/channels.ts'
import { followChanges } from '../../core/api/home.ts'
import { pruneLocal } from '../../core/api/messages.ts'
import { awaitOffersFetched, fetchOffers } from '../../core/api/messages-listening.ts'
import { MINUTE } from '../../core/time.ts'
import { channelWords } from '../../i18n/channels.ts'
import type { Cli } from '../cli.ts'
import { goOnline } from '../network.ts'

/** Fetches offered files while the command runs. It ends only after the last, since an offer cannot be taken twice. */
export async function fetchFiles(cli: Cli): Promise<void> {
  const home = await cli.home()
  if (cli.options.offline) return
  const fetching = fetchOffers(home)
  const showProgress = async (): Promise<void> => {
    const arriving = process.stderr.isTTY && (await listTransfers(home)).find(({ direction }) => direction === 'in')
    if (arriving) cli.progress(channelWords().receiving(arriving.name, Math.round(arriving.done * 100)))
  }
  const stopShowing = followChanges(home, showProgress, () => {})
  cli.defer(async () => {
    await filesFetched(cli)
    await Promise.all([fetching.stop(), stopShowing()])
  })
}

export async function filesFetched(cli: Cli): Promise<void> {
  if (!cli.options.offline) await awaitOffersFetched(await cli.home(), { signal: cli.signal, timeout: 10 * MINUTE })
}

/** Gives what a listener calls at each look: it finds the channel, and goes online once peers are concerned. */
export async function stayInTouch(cli: Cli, name?: string): Promise<() => Promise<Channel | undefined>> {
  const home = await cli.home()
  await pruneLocal(home)
  let online = false
  return async () => {
    if ((await willReceive(home, name)) && !online) {
      online = true
      await goOnline(cli)
      await fetchFiles(cli)
    }
    return name === undefined ? undefined : lookUpChannel(home, name)
  }
}

/** A mistyped name must not cost hours in silence. True if it said something. */
export async function sayIfMistaken(cli: Cli, name: string, channel: Channel | undefined): Promise<boolean> {
  const meant = await probablyMeant(await cli.home(), name)
  const isUnknown = !channel && !isDirect(name)
  if (meant) cli.say(channelWords().notThatOne(name, meant))
  else if (isUnknown) cli.say(channelWords().unknown(name))
  return Boolean(meant) || isUnknown
}
