import { startCourier } from '../../core/api/delivery.ts'
import { waitUntil } from '../../core/api/home.ts'
import { type ResponderEvent, setResponderPaused, startResponder } from '../../core/api/responder.ts'
import { oneLine } from '../../core/text.ts'
import { describeEvent, responderWords } from '../../i18n/responder.ts'
import type { Cli } from '../cli.ts'
import { type Log, logNews } from './news.ts'

interface Options {
  readonly profile?: string
  readonly pause?: boolean
  readonly resume?: boolean
}

export async function responder(cli: Cli, { profile, pause, resume }: Options): Promise<void> {
  const words = responderWords()
  const home = await cli.home()
  if (pause || resume) {
    const paused = Boolean(pause)
    await setResponderPaused(home, paused)
    return cli.print({ paused }, paused ? words.paused : words.resumed)
  }
  const { signal } = cli
  const log: Log = (event, line) => {
    const time = new Date().toISOString()
    cli.print({ time, ...event }, `${time} ${oneLine(line)}`)
  }
  const onEvent = (event: ResponderEvent): void => log(event, describeEvent(event))

  const running = await startResponder(home, { onEvent, profile })
  const courier = startCourier(home)
  const stopNews = logNews(home, log)
  try {
    // Nothing but the signal ends this wait, unless a newer version takes the store over.
    await waitUntil(home, async () => false, { signal })
  } finally {
    await stopNews()
    await running.stop()
    await courier.stop()
  }
  log({ type: 'ended' }, words.ended)
}
