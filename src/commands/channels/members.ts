import * as channels from '../../core/api/channels.ts'
import { type Channel, parseReader, parseRole } from '../../core/api/channels.ts'
import type { Home } from '../../core/api/home.ts'
import { channelWords } from '../../i18n/channels.ts'
import type { Cli } from '../cli.ts'
import { catchingUpOn, catchUp, deliver } from '../network.ts'

interface Options {
  readonly from?: string
  readonly role?: string
  readonly attend?: boolean
}

const seating = ({ from, role }: Options): channels.Seating => ({ reader: parseReader(from), role })

/** A change to a shared channel starts from what its members have said meanwhile. */
async function current(cli: Cli, name: string): Promise<Home> {
  const home = await cli.home()
  return (await channels.lookUpChannel(home, name))?.kind === 'shared' ? catchUp(cli) : home
}

async function finish(cli: Cli, channel: Channel, words: string, ...also: string[]): Promise<void> {
  const home = await cli.home()
  if (channel.kind === 'shared') await deliver(cli, ...(await channels.membershipNews(home, channel, also)))
  cli.print(channels.viewChannel(await channels.describeChannel(home, channel)), words)
}

export async function invite(cli: Cli, options: Options, name: string, peer: string): Promise<void> {
  // The invitation to someone who is known to run this program needs no proof of work.
  if (!cli.options.offline) await channels.discoverPeer(await cli.home(), channels.isDirect(peer) ? peer : `@${peer}`)
  const channel = await channels.invite(await current(cli, name), name, peer, seating(options))
  await finish(cli, channel, channelWords().invited(peer, channel.name))
}

export async function accept(cli: Cli, options: Options, name: string): Promise<void> {
  const channel = await channels.acceptInvitation(await catchUp(cli), name, seating(options))
  const { members } = await channels.describeChannel(await cli.home(), channel)
  await finish(
    cli,
    channel,
    channelWords().accepted(
      channel.name,
      members.map((member) => member.name),
    ),
  )
  await (await import('../peers/attend.ts')).offerAttending(cli, channel.name, options.attend)
}

export async function decline(cli: Cli, _options: unknown, name: string): Promise<void> {
  const channel = await catchingUpOn(cli, ['unknown_invitation'], (home) => channels.declineInvitation(home, name))
  await finish(cli, channel, channelWords().declined(channel.name))
}

export async function role(cli: Cli, { from }: Options, name: string, role: string): Promise<void> {
  const channel = await channels.setRole(await current(cli, name), name, { reader: parseReader(from), role })
  await finish(cli, channel, channelWords().roleTaken(parseRole(role), channel.name))
}

export async function leave(cli: Cli, _options: unknown, name: string): Promise<void> {
  const channel = await channels.leaveChannel(await current(cli, name), name)
  await finish(cli, channel, channelWords().left(channel.name))
}

/** It catches up only if they seem to be no member, since going online would send what still waits for them. */
export async function kick(cli: Cli, _options: unknown, name: string, peer: string): Promise<void> {
  const kicked = await catchingUpOn(cli, ['not_a_member'], (home) => channels.kick(home, name, peer))
  await finish(cli, kicked.channel, channelWords().kicked(kicked.name, kicked.channel.name), kicked.pubkey)
}

export async function close(cli: Cli, _options: unknown, name: string): Promise<void> {
  const channel = await channels.closeChannel(await current(cli, name), name)
  await finish(cli, channel, channelWords().closed(channel.name))
}
