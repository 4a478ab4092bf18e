import { type ChannelSummary, hasPeers, listChannels, listInvitations, viewChannel } from '../../core/api/channels.ts'
import { channelWords } from '../../i18n/channels.ts'
import type { Cli } from '../cli.ts'
import { catchUp } from '../network.ts'
import { table } from '../table.ts'

function row({ name, kind, state, lastSeq, members }: ChannelSummary): string[] {
  const words = channelWords()
  const people = members.map((member) => {
    const standing = member.shutOut ? words.shutOut : member.state === 'invited' && words.standings.invited
    const notes = [...member.roles, ...(standing ? [standing] : [])]
    return notes.length > 0 ? `${member.name} (${notes.join(', ')})` : member.name
  })
  return [name, words.standings[state] || words.kinds[kind], words.messages(lastSeq), people.join(', ')]
}

export async function channels(cli: Cli): Promise<void> {
  const home = await cli.home()
  if (await hasPeers(home)) await catchUp(cli)
  const invitations = (await listInvitations(home)).map((each) => ({ ...each, name: each.localName }))
  const all = [...(await listChannels(home)), ...invitations]
  cli.print(all.map(viewChannel), table(all.map(row)))
  for (const { name, from } of invitations) cli.say(channelWords().invitation(name, from))
  if (all.length === 0) cli.say(channelWords().none)
}
