import { shortKey } from '../../core/api/contacts.ts'
import { findScope } from '../../core/api/scopes.ts'
import {
  leaveTeam,
  listTeams,
  removeMember,
  setTeam,
  showTeam,
  type TeamView,
  unsentForTeam,
} from '../../core/api/teams.ts'
import { memberMarks, rosterWarning, teamLine, teamWords } from '../../i18n/teams.ts'
import type { Cli } from '../cli.ts'
import { catchUp, deliver } from '../network.ts'
import { table } from '../table.ts'

function warnOfOldRoster(cli: Cli, team: TeamView): void {
  const message = rosterWarning(team)
  if (message) cli.warn({ code: 'old_roster', message }, message)
}

/** Waits until a relay has all that tells these members of a change. */
async function tellMembers(cli: Cli, { id, members }: TeamView): Promise<void> {
  const keys = await unsentForTeam(
    await cli.home(),
    id,
    members.map(({ pubkey }) => pubkey),
  )
  if (keys.length > 0) await deliver(cli, ...keys)
}

export async function list(cli: Cli): Promise<void> {
  const home = await cli.home()
  const teams = await listTeams(home.hasIdentity ? await catchUp(cli) : home)
  cli.print(teams, table(teams.map((team) => [team.name, teamLine(team)])))
  if (teams.length === 0) cli.say(teamWords().none)
  for (const team of teams) warnOfOldRoster(cli, team)
}

export async function show(cli: Cli, _options: unknown, name: string): Promise<void> {
  const team = await showTeam(await catchUp(cli), name)
  const rows = team.members.map((member) => [
    member.name,
    shortKey(member.pubkey),
    memberMarks(member),
    member.about && `"${member.about}"`,
  ])
  const parts = [`${team.name}  ${teamLine(team)}\n${team.link}`, table(rows)]
  cli.print(team, parts.filter(Boolean).join('\n\n'))
  warnOfOldRoster(cli, team)
}

/** `--no-scope` gives false. */
export async function set(cli: Cli, flags: { scope?: string | false; review?: boolean }, name: string): Promise<void> {
  const home = await cli.home()
  const words = teamWords()
  const team = await setTeam(home, name, { scope: flags.scope === false ? null : flags.scope, review: flags.review })
  cli.print(team, `${team.name}  ${teamLine(team)}`)
  if (team.scope !== null && (flags.scope || flags.review === false)) {
    const readers = team.members.filter(({ me, revoked }) => !me && !revoked).map((member) => member.name)
    cli.say(words.mayRead(team.name, (await findScope(home, team.scope)).folders))
    if (readers.length > 0) cli.say(words.today(readers))
  }
  await tellMembers(cli, team)
}

export async function remove(cli: Cli, _options: unknown, name: string, member: string): Promise<void> {
  // This home may have been restored, and so have yet to learn of a member.
  const home = await catchUp(cli)
  const before = await showTeam(home, name)
  const removal = await removeMember(home, name, member)
  cli.print(removal.team, teamWords().removed(removal.name, removal.team.name))
  await tellMembers(cli, before)
}

export async function leave(cli: Cli, _options: unknown, name: string): Promise<void> {
  const home = await cli.home()
  const before = await showTeam(home, name)
  const team = await leaveTeam(home, name)
  const hasEnded = before.isAdmin && before.state === 'member'
  cli.print(team, (hasEnded ? teamWords().ended : teamWords().left)(team.name))
  await tellMembers(cli, before)
}
