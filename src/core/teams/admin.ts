// What only a team's admin does. Each change is a new roster, signed and sent to every member.
import { randomBytes } from 'node:crypto'
import { requireClaim } from '../claim.ts'
import { config } from '../config.ts'
import { type Contact, findContact, getContact, relaysAsOf, saveContact, updateContact } from '../contacts/contacts.ts'
import {
  type Application,
  dropRequest,
  keepRequest,
  markRejected,
  requestFrom,
  type StoredRequest,
} from '../contacts/request-list.ts'
import { routeOf, type Terms } from '../contacts/requests.ts'
import { sign } from '../crypto/curve.ts'
import { BridgeError, hasCode } from '../errors.ts'
import type { Home } from '../home.ts'
import { findScope } from '../scopes/scopes.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { fold } from '../text.ts'
import { DAY, LIFETIME, toSeconds } from '../time.ts'
import { adoptRoster } from './adoption.ts'
import { announceRoster, haveIRemoved, teamKey, tellMember, tellOfRemoval } from './messages.ts'
import {
  hasRoom,
  knowsEndings,
  MAX_TEAM_SIZE,
  type Roster,
  type RosterMember,
  rosterDraft,
  withoutMember,
  withRemoval,
} from './roster.ts'
import {
  chooseTeamName,
  findMyTeam,
  getTeam,
  listTeammates,
  rosterOf,
  saveTeam,
  type Team,
  updateTeam,
} from './teams.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    not_admin: { team: string }
    team_full: { team: string; max: number }
    unknown_member: { team: string; name: string }
    admin_stays: { team: string }
    terms_for_join: { team: string }
  }
}

/** The date is renewed this often, so that members can tell a quiet team from one that they have lost touch with. */
const RENEWAL = 3 * DAY

export function createTeam(home: Home, typedName: string, { scope }: { scope?: string } = {}): Promise<Team> {
  const admin = home.keys.pubkey
  return home.store.transaction(async (tx) => {
    await requireClaim(tx)
    const id = randomBytes(16).toString('hex')
    const name = await chooseTeamName(tx, id, { as: typedName })
    const saved = await saveTeam(tx, { id, admin, name, relays: await home.relays(tx) })
    const team = await updateTeam(tx, saved, { scope: scope === undefined ? null : (await findScope(tx, scope)).name })
    const me = { pubkey: admin, generation: toSeconds(), answers: false, name: '', relays: [] }
    return publishRoster(tx, home, team, { id, name, version: 0, members: [me], removed: [], left: {}, ended: false })
  })
}

/** Signs the next version, and sends it to its members and to those who were members until now. */
export async function publishRoster(tx: Transaction, home: Home, before: Team, changed: Roster): Promise<Team> {
  const refreshed = { ...changed, members: await withLatestDetails(tx, home, before, changed.members) }
  const roster = {
    ...(hasRoom(refreshed) ? refreshed : changed),
    version: Math.max(before.version, changed.version) + 1,
  }
  const formerly = before.roster ? rosterOf(before).members : []
  const team = await adoptRoster(tx, home, before, sign(home.keys, rosterDraft(roster)))
  const recipients = new Set([...formerly, ...roster.members].map(({ pubkey }) => pubkey))
  const putsSomeoneOut = before.roster !== null && !knowsEndings(rosterOf(before), roster)
  for (const pubkey of recipients) {
    if (!(await haveIRemoved(tx, pubkey))) await announceRoster(tx, home, team, pubkey)
    else if (putsSomeoneOut) await tellOfRemoval(tx, home, team, pubkey)
  }
  return team
}

async function withLatestDetails(
  db: Reader,
  home: Home,
  team: Team,
  members: readonly RosterMember[],
): Promise<RosterMember[]> {
  const teammates = await listTeammates(db, team.id)
  const mine = { name: await config.name.read(db), relays: await home.relays(db), answers: team.scope !== null }
  const latest = async (member: RosterMember): Promise<RosterMember> => {
    if (member.pubkey === team.admin) return { ...member, ...mine }
    const teammate = teammates.find(
      ({ pubkey, generation }) => pubkey === member.pubkey && generation === member.generation,
    )
    const contact = teammate && (await getContact(db, member.pubkey))
    return teammate && contact ? { ...member, answers: teammate.answers, relays: contact.relays } : member
  }
  return Promise.all(members.map(latest))
}

/** The teams of mine whose rosters are due for a new date, or bear one that has not come yet. */
export async function dueForRenewal(db: Reader, admin: string): Promise<string[]> {
  const sql = "SELECT id FROM teams WHERE admin = ? AND state = 'member' AND abs(? - dated_at) > ?"
  return (await db.all<{ id: string }>(sql, admin, Date.now(), RENEWAL)).map(({ id }) => id)
}

export interface JoinRequest extends Application {
  /** The generation of a membership that they have ended; 0 if none. */
  readonly left: number
}

/** True if it was taken or answered. */
export async function receiveJoin(tx: Transaction, home: Home, before: Team, request: JoinRequest): Promise<boolean> {
  const { pubkey, requestId, writtenAt } = request
  if (writtenAt < Date.now() - LIFETIME) return false
  const team = before.state === 'member' ? await receiveDeparture(tx, home, before, pubkey, request.left) : before
  const { members, removed, left, ended } = rosterOf(team)
  const earlier = await requestFrom(tx, pubkey, team.id)
  const repeated = earlier?.requestId === requestId

  // A member who asks again has lost their copy.
  if (members.some((member) => member.pubkey === pubkey)) await announceRoster(tx, home, team, pubkey)
  else if (ended || removed.includes(pubkey)) await sendRefusal(tx, home, team, request, ended ? 'ended' : 'removed')
  else if (earlier?.state === 'rejected') await sendRefusal(tx, home, team, request, 'rejected')
  else if (writtenAt < (earlier?.writtenAt ?? 0) || (request.left === 0 && toSeconds(writtenAt) <= (left[pubkey] ?? 0)))
    return false
  else await keepRequest(tx, { ...request, team: team.id, seen: request.left }, repeated ? earlier.at : undefined)
  return true
}

/** Drops them, if the membership that they have ended is the one in the roster. */
export async function receiveDeparture(
  tx: Transaction,
  home: Home,
  team: Team,
  pubkey: string,
  generation: number,
): Promise<Team> {
  const member = rosterOf(team).members.find((each) => each.pubkey === pubkey && each.generation <= generation)
  return member && pubkey !== team.admin ? publishRoster(tx, home, team, withoutMember(rosterOf(team), member)) : team
}

/** Admits all who ask to join one team, with one roster. */
export async function admitMembers(
  tx: Transaction,
  home: Home,
  teamId: string,
  requests: readonly StoredRequest[],
  terms: Terms,
): Promise<void> {
  const team = (await getTeam(tx, teamId)) as Team
  if (terms.scope !== undefined || terms.askBack) throw new BridgeError('terms_for_join', { team: team.name })
  const roster = rosterOf(team)
  const newcomers = requests.map(({ pubkey, name, relays, answers, seen }) => {
    const generation = Math.max(toSeconds(), (roster.left[pubkey] ?? 0) + 1, seen + 1)
    return { pubkey, name, relays, answers, generation }
  })
  const grown = { ...roster, members: [...roster.members, ...newcomers] }
  if (!hasRoom(grown)) throw new BridgeError('team_full', { team: team.name, max: MAX_TEAM_SIZE })
  await publishRoster(tx, home, team, grown)
  for (const { pubkey, relays, writtenAt } of requests) {
    await dropRequest(tx, pubkey, teamId)
    if (terms.as !== undefined) await saveContact(tx, pubkey, { as: terms.as })
    const contact = (await getContact(tx, pubkey)) as Contact
    await updateContact(tx, pubkey, { review: terms.review, ...relaysAsOf(contact, relays, writtenAt) })
  }
}

export async function rejectJoin(tx: Transaction, home: Home, request: StoredRequest): Promise<void> {
  await markRejected(tx, request)
  await sendRefusal(tx, home, (await getTeam(tx, request.team)) as Team, request, 'rejected')
}

function sendRefusal(tx: Transaction, home: Home, team: Team, request: Application, reason: string): Promise<void> {
  const message = { type: 'team_rejected', requestId: request.requestId, reason }
  // A stranger is not told how often the roster has changed.
  const how = { ...teamKey('team_rejected', team.id, request.pubkey), policy: 'once', route: routeOf(request) } as const
  return tellMember(tx, home, { ...team, version: 0 }, message, how)
}

/** For good: that key never returns to the team. Gives the team, and my name for them. */
export function removeMember(
  home: Home,
  teamName: string,
  member: string,
): Promise<{ team: Team; name: string; pubkey: string }> {
  return home.store.transaction(async (tx) => {
    await requireClaim(tx)
    const team = await findMyTeam(tx, teamName)
    if (team.admin !== home.keys.pubkey) throw new BridgeError('not_admin', { team: team.name })
    const { pubkey, name } = await findMember(tx, team, member)
    await dropRequest(tx, pubkey, team.id)
    return { team: await publishRoster(tx, home, team, withRemoval(rosterOf(team), pubkey)), name, pubkey }
  })
}

/** As a contact is found; or else among those whom I have removed as contacts, and those who have left. */
async function findMember(db: Reader, team: Team, typed: string): Promise<Contact> {
  const { members, left } = rosterOf(team)
  const keys = [...new Set([...members.map(({ pubkey }) => pubkey), ...Object.keys(left)])]
  const contacts = (await Promise.all(keys.map((pubkey) => getContact(db, pubkey)))).filter(
    (each) => each !== undefined,
  )
  const named = await findContact(db, typed).catch((error) =>
    hasCode(error, 'unknown_contact') ? undefined : Promise.reject(error),
  )
  if (named && keys.includes(named.pubkey)) return named
  const isMeant = (pubkey: string, name: string): boolean =>
    fold(name) === fold(typed) || (typed.length >= 4 && pubkey.startsWith(fold(typed)))
  const hidden = contacts.filter(({ pubkey, name, removed }) => removed && isMeant(pubkey, name))
  if (hidden[0] && hidden.length === 1) return hidden[0]
  if (isMeant(team.admin, await config.name.read(db))) throw new BridgeError('admin_stays', { team: team.name })
  throw new BridgeError('unknown_member', { team: team.name, name: typed })
}

/** The admin's leaving ends the team for everyone. */
export async function endTeam(tx: Transaction, home: Home, team: Team): Promise<Team> {
  await tx.run('DELETE FROM requests WHERE team = ?', team.id)
  return publishRoster(tx, home, team, { ...rosterOf(team), members: [], ended: true })
}
