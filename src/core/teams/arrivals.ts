// A roster has arrived, from the admin or from anyone who passes it on. Its signature is all that counts.
import { claimed } from '../claim.ts'
import { dropRequest } from '../contacts/request-list.ts'
import { verify } from '../crypto/curve.ts'
import { isSignedEvent, type SignedEvent } from '../crypto/event.ts'
import type { Home } from '../home.ts'
import type { Transaction } from '../store/store.ts'
import { publishRoster } from './admin.ts'
import { adoptRoster, applyRosters } from './adoption.ts'
import { tellDeparture } from './membership.ts'
import { remindAdmin } from './messages.ts'
import { covers, knowsEndings, mergeRosters, type Roster, readRoster } from './roster.ts'
import { rosterOf, type Team, updateTeam } from './teams.ts'

/** Gives the team as it now stands, or undefined if this is not a roster that its admin signed for it. */
export async function receiveRoster(
  tx: Transaction,
  home: Home,
  team: Team,
  value: unknown,
): Promise<Team | undefined> {
  if (!isSignedEvent(value) || value.pubkey !== team.admin) return undefined
  const { id, pubkey, created_at, kind, tags, content, sig } = value
  const event: SignedEvent = { id, pubkey, created_at, kind, tags, content, sig }
  const roster = readRoster(event)
  if (roster?.id !== team.id || !verify(event)) return undefined
  if (event.id === team.roster?.id && team.state !== 'pending') return team

  const speaks = await claimed.read(tx)
  if (team.admin === home.keys.pubkey && team.roster && speaks) return learnBack(tx, home, team, roster)
  const me = roster.members.find((member) => member.pubkey === home.keys.pubkey)
  // I was admitted after I had given up, or the admin was restored from before I left.
  if (me && team.state === 'left' && speaks) await tellDeparture(tx, home, team, me.generation)

  const mine = team.roster && rosterOf(team)
  const follows = !mine || event.id === team.roster?.id || (roster.version > mine.version && covers(roster, mine))
  const updated = follows ? await adoptRoster(tx, home, team, event) : await keepEndings(tx, home, team, event, roster)
  const isMerelyOld = mine && roster.version < mine.version && covers(mine, roster)
  const adminForgot = follows ? updated.forks.length > 0 : !isMerelyOld
  if (adminForgot && speaks && updated.state === 'member') await remindAdmin(tx, home, updated)
  return updated
}

/** Whoever a refused roster removes is out all the same. */
async function keepEndings(tx: Transaction, home: Home, team: Team, event: SignedEvent, roster: Roster): Promise<Team> {
  const known = [rosterOf(team), ...team.forks.map((fork) => readRoster(fork) as Roster)]
  if (known.some((each) => knowsEndings(each, roster))) return team
  const forks = team.forks.filter((fork) => !knowsEndings(roster, readRoster(fork) as Roster))
  return applyRosters(tx, home, await updateTeam(tx, team, { forks: [...forks, event] }))
}

/** A roster that I signed and do not know shows that this home was restored from a backup. */
async function learnBack(tx: Transaction, home: Home, team: Team, roster: Roster): Promise<Team> {
  const mine = rosterOf(team)
  if (roster.version < mine.version && covers(mine, roster)) return team
  const merged = mergeRosters(mine, roster)
  for (const pubkey of [...merged.removed, ...merged.members.map((member) => member.pubkey)])
    await dropRequest(tx, pubkey, team.id)
  return publishRoster(tx, home, team, merged)
}
