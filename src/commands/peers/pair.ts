import { once } from 'node:events'
import { channelName, defaultReader, parseReader } from '../../core/api/channels.ts'
import { COURIER_TIMING, unsentFor } from '../../core/api/delivery.ts'
import { type Home, waitUntil } from '../../core/api/home.ts'
import { hostPairing, joinPairing, type Paired, readyToPair, viewPeer } from '../../core/api/peers.ts'
import { attendPaired } from '../../core/api/wake.ts'
import { peerWords } from '../../i18n/peers.ts'
import { type Cli, parsePort } from '../cli.ts'
import { deliver, goOnline } from '../network.ts'
import { EXIT } from '../spec.ts'
import { sayAttending } from './attend.ts'

interface Options {
  readonly as?: string
  readonly name?: string
  readonly role?: string
  readonly from?: string
  readonly attend?: boolean
}

interface HostOptions extends Options {
  readonly channel?: string
  readonly lan?: boolean
  readonly host?: string
  readonly port?: string
}

async function homeFor(cli: Cli, { name }: Options): Promise<Home> {
  const home = await cli.home()
  const created = await readyToPair(home, name)
  if (created) cli.say(peerWords().created(created))
  return home
}

export async function pair(cli: Cli, options: HostOptions): Promise<number> {
  const { as, role, from, channel, host } = options
  const { signal } = cli
  const words = peerWords()
  const lan = options.lan ? { host, port: options.port === undefined ? undefined : parsePort(options.port) } : undefined
  const offer = await hostPairing(await homeFor(cli, options), {
    as,
    role,
    reader: parseReader(from),
    channel,
    lan,
    signal,
  })
  cli.defer(offer.stop)
  const { code, line, otherAddresses } = offer
  cli.print({ code, expiresAt: new Date(offer.expiresAt).toISOString(), line }, code)
  cli.say(words.tellThem(line))
  if (otherAddresses.length > 0) cli.say(words.otherAddresses(otherAddresses))

  const paired = await offer.paired
  if (!paired) {
    cli.say(words.cancelled)
    return EXIT.failed
  }
  await finish(cli, paired, options)
  if (lan && !signal.aborted) {
    cli.say(words.serving)
    await once(signal, 'abort')
  }
  return paired.confirmed ? cli.exitCode : EXIT.pending
}

export async function join(cli: Cli, options: Options & { relay?: string }, code: string[]): Promise<void> {
  const { as, role, relay } = options
  const typed = await cli.text(code.join(' '))
  const side = { as, role, relay, reader: parseReader(options.from), signal: cli.signal }
  await finish(cli, await joinPairing(await homeFor(cli, options), typed, side), options)
}

/** Lets the shared channel's invitation and its acceptance travel before the command ends. */
async function finish(cli: Cli, paired: Paired, { attend }: Options): Promise<void> {
  const { contact, channel: id, confirmed } = paired
  const home = await goOnline(cli)
  const words = peerWords()
  if (attend) await attendPaired(home, paired, defaultReader())
  const channel =
    (id && (await waitUntil(home, () => channelName(home, id), { timeout: COURIER_TIMING.sendWait }))) ?? null
  await deliver(cli, ...(await unsentFor(home, contact.pubkey)))
  const outcome = confirmed ? words.paired : words.unconfirmed
  cli.print({ ...viewPeer(contact), channel, confirmed }, outcome(contact.name, contact.pubkey))
  cli.say(words.compare(home.keys.pubkey))
  if (id) cli.say(channel ? words.channel(channel) : words.invitationLater)
  if (channel || !id) await sayAttending(cli, channel ?? `@${contact.name}`, attend)
}
