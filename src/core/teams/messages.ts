// What members send each other. Every message is pairwise, and names the sender's version of the roster.

import { ACCEPTS_TAG } from '../contacts/accepts.ts'
import { getContact } from '../contacts/contacts.ts'
import { extensionRumor, teamTag, type WireMessage } from '../contacts/wire.ts'
import { enqueue, type OutboxKey, type Outgoing, type Route, waitingFor, withdraw } from '../courier/outbox.ts'
import type { SignedEvent } from '../crypto/event.ts'
import type { Home } from '../home.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { SECOND } from '../time.ts'
import { endsAnyone } from './roster.ts'
import { getTeam, listTeammates, rosterOf, type Team } from './teams.ts'

/** Besides the admin's own, a roster travels back to the admin, to a member who is behind, or after a first question. */
type TeamTopic =
  | 'team_join'
  | 'team_rejected'
  | 'team_roster'
  | 'team_proof'
  | 'team_hint'
  | 'team_intro'
  | 'team_state'
  | 'team_leave'

/** How long a question may go without a reply before the roster is sent after it. */
const UNKNOWN_AFTER = 10 * SECOND

export const teamKey = (topic: TeamTopic, team: string, recipient: string): OutboxKey => ({
  topic,
  subject: team,
  recipient,
})

/** For when the admin is not, or no longer, a contact. */
export function routeToAdmin({ relays }: Team): Route {
  return { relays: relays.map((url) => ({ url, trusted: false })), unmined: true }
}

export function tellMember(
  tx: Transaction,
  home: Home,
  team: Team,
  message: WireMessage,
  how: Omit<Outgoing, 'rumor'>,
): Promise<void> {
  return enqueue(tx, { ...how, rumor: extensionRumor(home.keys, message, [ACCEPTS_TAG, teamTag(team)]) })
}

function sendRoster(
  tx: Transaction,
  home: Home,
  team: Team,
  roster: SignedEvent | null,
  how: Omit<Outgoing, 'rumor'>,
): Promise<void> {
  return tellMember(tx, home, team, { type: 'team_roster', roster }, how)
}

/** From the admin. It repeats until they acknowledge it. A copy to myself is how a restored home learns it back. */
export function announceRoster(tx: Transaction, home: Home, team: Team, recipient: string): Promise<void> {
  const policy = recipient === home.keys.pubkey ? 'once' : 'announcement'
  return sendRoster(tx, home, team, team.roster, { ...teamKey('team_roster', team.id, recipient), policy })
}

/** To a member who has named an older version. */
export async function passRosterOn(tx: Transaction, home: Home, team: Team, recipient: string): Promise<void> {
  if ((await haveIRemoved(tx, recipient)) && !endsAnyone(rosterOf(team))) return
  await sendRoster(tx, home, team, team.roster, { ...teamKey('team_hint', team.id, recipient), policy: 'once' })
}

/** A member whom I removed as a contact gets a roster only to learn who is out, lest they go on answering them. */
export async function haveIRemoved(db: Reader, pubkey: string): Promise<boolean> {
  const contact = await getContact(db, pubkey)
  return Boolean(contact?.removed && contact.barred)
}

export function tellOfRemoval(tx: Transaction, home: Home, team: Team, recipient: string): Promise<void> {
  return sendRoster(tx, home, team, team.roster, {
    ...teamKey('team_hint', team.id, recipient),
    policy: 'announcement',
  })
}

/** The teams whose roster puts someone out, and has yet to be acknowledged by this member. */
export async function teamsWithUntoldRemoval(db: Reader, pubkey: string): Promise<Team[]> {
  const untold: Team[] = []
  for (const { topic, subject } of await waitingFor(db, pubkey)) {
    const team = topic === 'team_roster' ? await getTeam(db, subject) : undefined
    if (team && endsAnyone(rosterOf(team))) untold.push(team)
  }
  return untold
}

/** Shows an admin whose home was restored what they had signed. */
export async function remindAdmin(tx: Transaction, home: Home, team: Team): Promise<void> {
  for (const [index, roster] of [team.roster, ...team.forks].entries()) {
    const key = teamKey('team_proof', `${team.id} ${index}`, team.admin)
    await sendRoster(tx, home, team, roster, { ...key, policy: 'announcement' })
  }
}

/** A member who has not heard of me ignores my question, so the roster follows it unless they reply. */
export async function introduceMyself(tx: Transaction, home: Home, teamId: string, pubkey: string): Promise<void> {
  const team = (await getTeam(tx, teamId)) as Team
  const teammate = (await listTeammates(tx, teamId)).find((each) => each.pubkey === pubkey)
  if (!teammate || teammate.heard > 0 || pubkey === team.admin) return
  await sendRoster(tx, home, team, team.roster, {
    ...teamKey('team_intro', teamId, pubkey),
    policy: 'once',
    after: UNKNOWN_AFTER,
  })
}

/** They have replied to a question of mine, so they know of me. */
export async function noteReply(tx: Transaction, team: string, pubkey: string): Promise<void> {
  const wasUnknown = await tx.get(
    'UPDATE teammates SET heard = 1 WHERE pubkey = ? AND team = ? AND heard = 0 RETURNING 1',
    pubkey,
    team,
  )
  if (wasUnknown) await withdraw(tx, teamKey('team_intro', team, pubkey))
}

/** Whether I answer this team. It also tells them my version, so one who has a newer roster passes it on. */
export function tellState(tx: Transaction, home: Home, team: Team, recipient: string): Promise<void> {
  const message = { type: 'team_state', answers: team.scope !== null, at: Date.now() }
  return tellMember(tx, home, team, message, { ...teamKey('team_state', team.id, recipient), policy: 'announcement' })
}
