// Teams: people who may all ask each other, by one admin's roster.
import { readersOf } from '../contacts/grants.ts'
import { type OutboxKey, unsentTo } from '../courier/outbox.ts'
import { BridgeError } from '../errors.ts'
import type { Home } from '../home.ts'
import { DEFAULT_SCOPE, readScope } from '../scopes/scopes.ts'
import type { TeamQuestion } from '../teams/asking.ts'
import * as asking from '../teams/asking.ts'
import { isTeamLink } from '../teams/link.ts'
import type { JoinOptions, TeamInvitation, TeamTerms } from '../teams/membership.ts'
import { teamKey } from '../teams/messages.ts'
import { type TeamReader, type TeamView, viewTeam } from '../teams/overview.ts'
import * as teams from '../teams/teams.ts'
import { fold } from '../text.ts'

export { DEFAULT_RELAYS } from '../relays/url.ts'
export { askTeam, awaitTeamQuestion, viewTeamQuestion, withdrawTeamQuestion } from '../teams/asking.ts'
export type { TeamMemberView } from '../teams/overview.ts'
export type { TeamState } from '../teams/states.ts'
export type { TeamInvitation, TeamQuestion, TeamReader, TeamView }
export { isTeamLink }

declare module '../errors.ts' {
  interface ErrorDetails {
    team_scope_taken: { name: string }
  }
}

/** In the order in which I joined them. */
export async function listTeams(home: Home): Promise<TeamView[]> {
  return Promise.all((await teams.listTeams(home.store)).map((team) => viewTeam(home, team)))
}

/** By my name for it, or by its id. */
export async function showTeam(home: Home, name: string): Promise<TeamView> {
  return viewTeam(home, await teams.findTeam(home.store, name))
}

/** The name as it would be saved. It throws if it is unfit or taken. */
export function checkTeamName({ store }: Home, name: string): Promise<string> {
  return teams.chooseTeamName(store, '', { as: name })
}

/** Throws unless a scope of this name could be made for a team without changing what anyone else reads. */
export async function checkTeamScope({ store }: Home, name: string, teamId = ''): Promise<void> {
  const team = await teams.getTeam(store, teamId)
  const readers = await readersOf(store, name)
  const hasOtherReaders = readers.contacts.length > 0 || readers.teams.some((reader) => reader !== team?.name)
  // Joining again with --share chooses the folders of the scope that the team already had.
  const isAnothers = fold(team?.scope ?? '') !== fold(name) && Boolean(await readScope(store, name))
  if (fold(name) === DEFAULT_SCOPE || hasOtherReaders || isAnothers) throw new BridgeError('team_scope_taken', { name })
}

export async function createTeam(home: Home, name: string, options?: { scope?: string }): Promise<TeamView> {
  return viewTeam(home, await (await import('../teams/admin.ts')).createTeam(home, name, options))
}

/** What joining by this link would mean. It needs no identity. */
export async function inspectTeamLink(home: Home, link: string, as?: string): Promise<TeamInvitation> {
  return (await import('../teams/membership.ts')).inspectLink(home, link, as)
}

/** `key` is the outbox row of the request, which must be mined. */
export async function joinTeam(
  home: Home,
  link: string,
  options?: JoinOptions,
): Promise<TeamView & { key: OutboxKey }> {
  const team = await (await import('../teams/membership.ts')).joinTeam(home, link, options)
  return { ...(await viewTeam(home, team)), key: teamKey('team_join', team.id, team.admin) }
}

export async function setTeam(home: Home, name: string, terms: TeamTerms): Promise<TeamView> {
  return viewTeam(home, await (await import('../teams/membership.ts')).setTeam(home, name, terms))
}

/** For good: that key never returns to the team. */
export async function removeMember(
  home: Home,
  team: string,
  member: string,
): Promise<{ team: TeamView; name: string; pubkey: string }> {
  const removal = await (await import('../teams/admin.ts')).removeMember(home, team, member)
  return { ...removal, team: await viewTeam(home, removal.team) }
}

/** The admin's leaving ends the team. */
export async function leaveTeam(home: Home, name: string): Promise<TeamView> {
  return viewTeam(home, await (await import('../teams/membership.ts')).leaveTeam(home, name))
}

/** What no relay has yet of all that concerns this team, for the given keys and for my own. */
export async function unsentForTeam(home: Home, teamId: string, pubkeys: readonly string[]): Promise<OutboxKey[]> {
  const recipients = [...new Set([...pubkeys, home.keys.pubkey])]
  const unsent = await Promise.all(recipients.map((pubkey) => unsentTo(home.store, pubkey)))
  return unsent.flat().filter(({ subject }) => subject === teamId)
}

/** By its id, or a unique start of it. Undefined if it is no question of mine to a team. */
export function findTeamQuestion({ store }: Home, id: string): Promise<TeamQuestion | undefined> {
  return asking.findTeamQuestion(store, id)
}
