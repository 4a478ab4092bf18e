import { once } from 'node:events'
import { hostRelay } from '../../core/api/relay.ts'
import { relayWords } from '../../i18n/relays.ts'
import { type Cli, parsePort } from '../cli.ts'

interface Options {
  readonly host?: string
  readonly port?: string
  readonly publicUrl?: string
}

export async function relay(cli: Cli, options: Options): Promise<void> {
  const { signal } = cli
  const chosenPort = options.port === undefined ? undefined : parsePort(options.port)
  const { urls, port, file, close } = await hostRelay(cli.dir, { ...options, port: chosenPort })
  cli.defer(close)
  cli.print({ url: urls[0], urls, port, file }, urls.join('\n'))
  cli.say(relayWords().running(urls[0] as string, file))
  if (!signal.aborted) await once(signal, 'abort')
}
