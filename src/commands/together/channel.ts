import { type Channel, concernsPeers, findChannel, openChannel } from '../../core/api/channels.ts'
import type { Cli } from '../cli.ts'
import { catchUp } from '../network.ts'

/** The channel, with what waited for it on the relays. A local one never dials. */
export async function freshChannel(cli: Cli, name: string, create = false): Promise<Channel> {
  const home = await cli.home()
  if (await concernsPeers(home, name)) await catchUp(cli)
  return create ? openChannel(home, name) : findChannel(home, name)
}
