import { whoami } from '../../core/api/contacts.ts'
import { awaitRelay, COURIER_TIMING } from '../../core/api/delivery.ts'
import * as core from '../../core/api/peers.ts'
import { peerWords } from '../../i18n/peers.ts'
import { type Cli, toJson } from '../cli.ts'
import { catchingUpOn, goOnline } from '../network.ts'
import { table } from '../table.ts'

export async function peers(cli: Cli): Promise<void> {
  const all = await core.listPeers(await cli.home())
  cli.print(all, table(all.map(({ name, pubkey, relays }) => [name, pubkey, relays.join(', ')])))
  if (all.length === 0) cli.say(peerWords().none)
}

export async function trust(
  cli: Cli,
  options: { relays?: string; offline?: boolean },
  who: string,
  name?: string,
): Promise<void> {
  const typed = await cli.text(who)
  // A teammate's name may be in a roster that is waiting on a relay.
  const { peer, guessed } = await catchingUpOn(cli, ['unknown_contact'], (home) =>
    core.trust(home, typed, name, options),
  )
  cli.print(peer, peerWords().trusted(peer.name, peer.pubkey))
  if (guessed) cli.say(peerWords().guessed)
}

export async function untrust(cli: Cli, _options: unknown, name: string): Promise<void> {
  const peer = await core.untrust(await cli.home(), name)
  cli.print(peer, peerWords().untrusted(peer.name))
}

export async function identityEnvelope(cli: Cli): Promise<void> {
  const { pubkey, name, relays } = await whoami(await cli.home())
  const envelope = { type: 'identity', pubkey, name, relays }
  cli.print(envelope, toJson(envelope))
}

export async function resume(cli: Cli, _options: unknown, address: string, name?: string): Promise<void> {
  const words = peerWords()
  const { peer, url } = await core.followHost(await cli.home(), address, name)
  const timeout = cli.options.offline ? 0 : COURIER_TIMING.sendWait
  const connected = Boolean((await awaitRelay(await goOnline(cli), url, { timeout }))?.connected)
  cli.print({ ...peer, connected }, (connected ? words.resumed : words.resumedUnseen)(peer.name, url))
}
