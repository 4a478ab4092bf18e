// Taking a roster: who is now my teammate, and whose grant has ended.
import { claimed } from '../claim.ts'
import { tellAbout } from '../contacts/about.ts'
import { CAPABILITIES } from '../contacts/accepts.ts'
import { type Contact, getContact, hideContact, noteAccepts, saveContact, updateContact } from '../contacts/contacts.ts'
import { aboutKey, relaysKey } from '../contacts/keys.ts'
import { withdraw } from '../courier/outbox.ts'
import { reconsiderStrangers } from '../courier/seen.ts'
import type { SignedEvent } from '../crypto/event.ts'
import type { Home } from '../home.ts'
import type { Transaction } from '../store/store.ts'
import { endUngrantedTickets } from '../tickets/revoke.ts'
import { SECOND } from '../time.ts'
import { teamKey, tellState } from './messages.ts'
import { hasEnded, knowsEndings, type Roster, type RosterMember, readRoster } from './roster.ts'
import { listTeammates, moveTeam, rosterOf, type Team, type Teammate, updateTeam } from './teams.ts'

/** Makes this roster mine. It must be the admin's, and newer than any that I have. */
export async function adoptRoster(tx: Transaction, home: Home, before: Team, event: SignedEvent): Promise<Team> {
  const roster = readRoster(event) as Roster
  const adminsRelays = roster.members.find(({ pubkey }) => pubkey === before.admin)?.relays ?? []
  const team = await updateTeam(tx, before, {
    roster: event,
    version: roster.version,
    // A date in the future must not stretch the time that a removal may take.
    datedAt: Math.min(event.created_at * SECOND, Date.now()),
    relays: adminsRelays.length > 0 ? adminsRelays : before.relays,
    forks: before.forks.filter((fork) => !knowsEndings(roster, readRoster(fork) as Roster)),
  })
  return applyRosters(tx, home, team)
}

/** Brings my standing, my teammates and their tickets in line with the team's roster and forks. */
export async function applyRosters(tx: Transaction, home: Home, before: Team): Promise<Team> {
  const rosters = [rosterOf(before), ...before.forks.map((fork) => readRoster(fork) as Roster)]
  const members = rosterOf(before).members.filter((member) => !rosters.some((roster) => hasEnded(roster, member)))
  const me = members.find(({ pubkey }) => pubkey === home.keys.pubkey)
  const team = await updateStanding(tx, home, before, rosters, me)
  const others = team.state === 'member' ? members.filter((member) => member !== me) : []
  const newcomers = await replaceTeammates(tx, home, team, others)
  if (newcomers.length > 0) await reconsiderStrangers(tx)

  const rosterMisleads = me?.answers !== (team.scope !== null)
  for (const contact of (await claimed.read(tx)) ? newcomers : []) {
    await tellAbout(tx, home, contact)
    if (rosterMisleads && !contact.removed) await tellState(tx, home, team, contact.pubkey)
  }
  return team
}

async function updateStanding(
  tx: Transaction,
  home: Home,
  team: Team,
  rosters: Roster[],
  me?: RosterMember,
): Promise<Team> {
  const { pubkey } = home.keys
  // While I wait to join again, a roster that lists the membership which I ended admits nobody.
  const admits = me !== undefined && (team.state === 'member' || me.generation > team.generation)
  let moved: Team
  if (rosters.some(({ ended }) => ended)) moved = await moveTeam(tx, team, 'end')
  else if (rosters.some(({ removed }) => removed.includes(pubkey))) moved = await moveTeam(tx, team, 'removal')
  else if (admits) moved = await moveTeam(tx, team, 'admission')
  else moved = team.state === 'member' ? await moveTeam(tx, team, 'departure') : team
  if (moved.state === 'pending') return moved
  await withdraw(tx, teamKey('team_join', team.id, team.admin))
  return updateTeam(tx, moved, { requestId: null, generation: admits ? me.generation : team.generation })
}

/** Gives those who are new. */
export async function replaceTeammates(
  tx: Transaction,
  home: Home,
  team: Team,
  members: readonly RosterMember[],
): Promise<Contact[]> {
  const before = await listTeammates(tx, team.id)
  const isSame = (teammate: Teammate, member: RosterMember): boolean =>
    teammate.pubkey === member.pubkey && teammate.generation === member.generation
  const gone = before.filter((teammate) => !members.some((member) => isSame(teammate, member)))
  for (const { pubkey } of gone) await dropTeammate(tx, home, team, pubkey)

  const newcomers: Contact[] = []
  for (const member of members) {
    const isNew = !before.some((teammate) => isSame(teammate, member))
    await saveTeammate(tx, team, member)
    if (isNew) newcomers.push((await getContact(tx, member.pubkey)) as Contact)
  }
  return newcomers
}

async function saveTeammate(tx: Transaction, team: Team, member: RosterMember): Promise<void> {
  const { pubkey, name, relays, generation, answers } = member
  const known = await getContact(tx, pubkey)
  // No roster brings back someone whom I removed.
  const contact = known?.removed && known.barred ? known : await saveContact(tx, pubkey, { claimed: name })
  // What they have told me themselves beats the admin's word.
  const isUntold = contact.relaysAt === 0 && !contact.peer
  if (relays.length > 0 && (isUntold || contact.relays.length === 0)) await updateContact(tx, pubkey, { relays })
  await noteAccepts(tx, pubkey, CAPABILITIES)
  await tx.run(
    `INSERT INTO teammates (pubkey, team, generation, answers, added_at) VALUES (?1, ?2, ?3, ?4, ?5)
     ON CONFLICT DO UPDATE SET answers = iif(answers_at = 0, ?4, answers)`,
    ...[pubkey, team.id, generation, answers, Date.now()],
  )
}

async function dropTeammate(tx: Transaction, home: Home, team: Team, pubkey: string): Promise<void> {
  await tx.run('DELETE FROM teammates WHERE pubkey = ? AND team = ?', pubkey, team.id)
  await endUngrantedTickets(tx, home, pubkey)
  for (const topic of ['team_state', 'team_hint', 'team_intro'] as const)
    await withdraw(tx, teamKey(topic, team.id, pubkey))
  const { asksMe, iAsk, peer, teams } = (await getContact(tx, pubkey)) as Contact
  if (asksMe !== 'none' || iAsk !== 'none' || peer || teams.length > 0) return
  // The team was all that we had in common.
  for (const key of [aboutKey(pubkey), relaysKey(pubkey)]) await withdraw(tx, key)
  await hideContact(tx, pubkey)
}
