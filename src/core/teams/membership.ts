// What any member does: joining, choosing what the team gets, and leaving.
import { randomUUID } from 'node:crypto'
import { requireClaim } from '../claim.ts'
import { config } from '../config.ts'
import { getContact } from '../contacts/contacts.ts'
import { changeRelays } from '../contacts/profile.ts'
import { meetAt } from '../courier/meeting-relays.ts'
import { myRelays } from '../courier/my-relays.ts'
import { withdraw } from '../courier/outbox.ts'
import { reconsiderStrangers } from '../courier/seen.ts'
import { BridgeError } from '../errors.ts'
import { type Home, savedRelays } from '../home.ts'
import { isSafeToDial } from '../relays/guard.ts'
import { MAX_RELAYS } from '../relays/url.ts'
import { decide } from '../restrictions.ts'
import { findScope } from '../scopes/scopes.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { endUngrantedTickets } from '../tickets/revoke.ts'
import { endTeam } from './admin.ts'
import { replaceTeammates } from './adoption.ts'
import { parseTeamLink, type TeamAddress } from './link.ts'
import { routeToAdmin, teamKey, tellMember, tellState } from './messages.ts'
import { isActive, TEAM } from './states.ts'
import {
  chooseTeamName,
  findTeam,
  getTeam,
  hideTeam,
  listTeammates,
  moveTeam,
  saveTeam,
  type Team,
  updateTeam,
} from './teams.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    team_private_relays: { relays: readonly string[] }
  }
}

export interface TeamInvitation extends TeamAddress {
  /** What I would call it. */
  readonly name: string
  /** Those of its relays that the address guard refuses, unless I make them mine. */
  readonly privateRelays: readonly string[]
  /** The team, if I have asked to join it before. */
  readonly known?: Team
}

/** What joining by this link would mean. It needs no identity. */
export async function inspectLink(
  home: Home,
  link: string,
  as?: string,
  db: Reader = home.store,
): Promise<TeamInvitation> {
  const address = parseTeamLink(link)
  const known = await getTeam(db, address.id)
  if (known && known.admin !== address.admin) throw new BridgeError('invalid_team_link', { problem: 'mangled' })
  if (known && known.state !== 'member' && !TEAM[known.state].join)
    throw new BridgeError('not_in_team', { name: known.name, state: known.state })
  const mine = await myRelays(home, db)
  const privateRelays = address.relays.filter((url) => !mine.includes(url) && !isSafeToDial(new URL(url), false))
  return { ...address, name: await chooseTeamName(db, address.id, { as, claimed: address.name }), privateRelays, known }
}

export interface JoinOptions {
  readonly as?: string
  /** What the team gets from me. With none, I only ask. */
  readonly scope?: string
  /** The owner's yes to making the team's private relays their own. */
  readonly useRelays?: boolean
}

/** Queues a request to the admin, which the courier mines and sends. A member only has the options applied. */
export function joinTeam(home: Home, link: string, { as, scope, useRelays }: JoinOptions = {}): Promise<Team> {
  if (!home.hasIdentity) throw new BridgeError('no_identity', {})
  return home.store.transaction(async (tx) => {
    await requireClaim(tx)
    const invitation = await inspectLink(home, link, as, tx)
    const { privateRelays, relays } = invitation
    if (!useRelays && privateRelays.length === relays.length) throw new BridgeError('team_private_relays', { relays })
    await decide(tx, `team_left ${invitation.id}`, null)
    if (useRelays) await adoptRelays(tx, home, invitation)
    // Whoever joins again starts from nothing shared.
    const kept = invitation.known && isActive(invitation.known) ? undefined : null
    const joining = await moveTeam(tx, await saveTeam(tx, invitation), 'join')
    const team = await setTerms(tx, home, joining, { scope: scope ?? kept })
    return team.state === 'member' ? team : requestToJoin(tx, home, team)
  })
}

async function adoptRelays(tx: Transaction, home: Home, { id, privateRelays }: TeamInvitation): Promise<void> {
  if (privateRelays.length === 0) return
  const relays = [...new Set([...privateRelays, ...(await savedRelays.read(tx))])].slice(0, MAX_RELAYS)
  await changeRelays(tx, home, relays)
  // AGENTBRIDGE_RELAYS hides the saved list, so they are then listened on for the team's sake.
  const listed = await home.relays(tx)
  for (const url of privateRelays.filter((each) => !listed.includes(each))) await meetAt(tx, `${id} ${url}`, url)
}

async function requestToJoin(tx: Transaction, home: Home, before: Team): Promise<Team> {
  const team = await updateTeam(tx, before, { requestId: before.requestId ?? randomUUID() })
  const listenedOn = await myRelays(home, tx)
  const shared = team.relays.filter((url) => listenedOn.includes(url))
  const relays = [...new Set([...shared, ...(await home.relays(tx))])].slice(0, MAX_RELAYS)
  const mine = { name: await config.name.read(tx), relays, answers: team.scope !== null, left: team.generation }
  await withdraw(tx, teamKey('team_leave', team.id, team.admin))
  const how = { ...teamKey('team_join', team.id, team.admin), policy: 'request', route: routeToAdmin(team) } as const
  await tellMember(tx, home, team, { type: 'team_join', requestId: team.requestId, ...mine }, how)
  // A roster that lists me may have arrived while this home knew nothing of the team.
  await reconsiderStrangers(tx)
  return team
}

export interface TeamTerms {
  /** Null takes it away. */
  readonly scope?: string | null
  readonly review?: boolean
}

export function setTeam(home: Home, name: string, terms: TeamTerms): Promise<Team> {
  return home.store.transaction(async (tx) => {
    await requireClaim(tx)
    const team = await findTeam(tx, name)
    if (!isActive(team)) throw new BridgeError('not_in_team', { name: team.name, state: team.state as 'left' })
    return setTerms(tx, home, team, terms)
  })
}

async function setTerms(tx: Transaction, home: Home, before: Team, terms: TeamTerms): Promise<Team> {
  const named = typeof terms.scope === 'string' ? (await findScope(tx, terms.scope)).name : terms.scope
  const scope = named === undefined ? before.scope : named
  const team = await updateTeam(tx, before, { scope, review: terms.review ?? before.review })
  await noteDecisions(tx, before, team)
  if ((before.scope === null) === (scope === null)) return team
  await endUngrantedTickets(tx, home)
  for (const { pubkey } of await listTeammates(tx, team.id)) {
    if (!(await getContact(tx, pubkey))?.removed) await tellState(tx, home, team, pubkey)
  }
  return team
}

/** So that a home which is restored from before them does not widen again. */
async function noteDecisions(tx: Transaction, before: Team, { id: team, scope, review }: Team): Promise<void> {
  if (review !== before.review)
    await decide(tx, `team_reviewed ${team}`, review ? { kind: 'team_reviewed', team } : null)
  if (scope === before.scope) return
  await decide(tx, `team_scope ${team}`, before.scope === null ? null : { kind: 'team_reassigned', team, scope })
}

/** Applies what a note of mine says that I decided. */
export async function narrowTeam(
  tx: Transaction,
  home: Home,
  id: string,
  change: { scope?: string | null; review?: true; left?: true },
): Promise<void> {
  const team = await getTeam(tx, id)
  if (team && isActive(team)) await (change.left ? leave(tx, home, team) : setTerms(tx, home, team, change))
}

/** It takes effect here at once. The admin's leaving ends the team. */
export function leaveTeam(home: Home, name: string): Promise<Team> {
  return home.store.transaction(async (tx) => {
    await requireClaim(tx)
    return leave(tx, home, await findTeam(tx, name))
  })
}

async function leave(tx: Transaction, home: Home, before: Team): Promise<Team> {
  await hideTeam(tx, before)
  await decide(tx, `team_left ${before.id}`, { kind: 'team_left', team: before.id })
  if (before.state === 'member' && before.admin === home.keys.pubkey) return endTeam(tx, home, before)
  const team = await updateTeam(tx, await moveTeam(tx, before, 'departure'), { requestId: null })
  await withdraw(tx, teamKey('team_join', team.id, team.admin))
  await replaceTeammates(tx, home, team, [])
  if (before.state === 'member') await tellDeparture(tx, home, team, team.generation)
  return team
}

export function tellDeparture(tx: Transaction, home: Home, team: Team, generation: number): Promise<void> {
  const how = {
    ...teamKey('team_leave', team.id, team.admin),
    policy: 'announcement',
    route: routeToAdmin(team),
  } as const
  return tellMember(tx, home, team, { type: 'team_leave', generation }, how)
}
