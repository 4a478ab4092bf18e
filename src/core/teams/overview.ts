// A team as its member sees it.
import { config } from '../config.ts'
import { myAbout } from '../contacts/about.ts'
import { type Contact, getContact } from '../contacts/contacts.ts'
import type { Home } from '../home.ts'
import type { Reader } from '../store/store.ts'
import { clip } from '../text.ts'
import { DAY } from '../time.ts'
import { formatTeamLink } from './link.ts'
import { isActive, ROSTER_LIFETIME, type TeamState } from './states.ts'
import { listTeammates, rosterOf, type Team } from './teams.ts'

/** How long before its roster runs out that every member is warned. */
const NOTICE = 14 * DAY

export interface TeamMemberView {
  /** My name for them. */
  readonly name: string
  readonly pubkey: string
  readonly about: string
  /** They give the team a scope. */
  readonly answers: boolean
  readonly admin: boolean
  readonly me: boolean
  /** I revoked or removed them, so they get nothing from me. */
  readonly revoked: boolean
  /** They have the latest roster. Only the admin is told so by everyone, so for others null stands for not known. */
  readonly heard: boolean | null
}

export interface TeamView {
  readonly id: string
  readonly name: string
  readonly link: string
  readonly state: TeamState
  /** My name for the admin or, until I am a member, their key. */
  readonly admin: string
  readonly isAdmin: boolean
  readonly version: number
  readonly scope: string | null
  readonly review: boolean
  readonly relays: readonly string[]
  /** From then on the team's questions are held for me, unless a newer roster comes. */
  readonly rosterExpiresAt: string | null
  readonly roster: 'fresh' | 'ageing' | 'expired' | null
  /** Me too. Empty unless I am one. */
  readonly members: readonly TeamMemberView[]
}

function rosterAge(team: Team): TeamView['roster'] {
  if (team.state !== 'member') return null
  const timeLeft = team.datedAt + ROSTER_LIFETIME - Date.now()
  if (timeLeft < 0) return 'expired'
  return timeLeft < NOTICE ? 'ageing' : 'fresh'
}

async function membersOf(db: Reader, team: Team, me: string): Promise<TeamMemberView[]> {
  const mine = {
    name: await config.name.read(db),
    pubkey: me,
    about: (await myAbout.read(db)).text,
    answers: team.scope !== null,
  }
  const members: TeamMemberView[] = [{ ...mine, admin: team.admin === me, me: true, revoked: false, heard: true }]
  for (const { pubkey, answers, heard } of await listTeammates(db, team.id)) {
    const { name, about, barred } = (await getContact(db, pubkey)) as Contact
    const admin = pubkey === team.admin
    const unheard = team.admin === me ? false : null
    members.push({
      name,
      pubkey,
      about,
      answers,
      admin,
      me: false,
      revoked: barred,
      heard: admin || heard >= team.version || unheard,
    })
  }
  return members.sort((one, other) => Number(other.admin) - Number(one.admin) || one.name.localeCompare(other.name))
}

export async function viewTeam(home: Home, team: Team): Promise<TeamView> {
  const { id, name, state, version, review } = team
  const scope = isActive(team) ? team.scope : null
  const isAdmin = team.admin === home.keys.pubkey
  const relays = isAdmin ? await home.relays() : team.relays
  const members = state === 'member' ? await membersOf(home.store, team, home.keys.pubkey) : []
  const link = formatTeamLink({ ...team, relays, name: team.roster ? clip(rosterOf(team).name, 40) : name })
  return {
    id,
    name,
    link,
    state,
    admin: members.find(({ admin }) => admin)?.name ?? team.admin,
    isAdmin,
    version,
    scope,
    review,
    relays,
    roster: rosterAge(team),
    members,
    rosterExpiresAt: state === 'member' ? new Date(team.datedAt + ROSTER_LIFETIME).toISOString() : null,
  }
}

/** Someone whom a team's roster lets read a scope of mine. */
export interface TeamReader {
  readonly team: string
  readonly contact: string
  readonly pubkey: string
  readonly scope: string
  /** When I learned of them. */
  readonly at: number
}

/** Oldest first. */
export function teamReadersSince(db: Reader, since: number): Promise<TeamReader[]> {
  return db.all(
    `SELECT t.name AS team, c.name AS contact, pubkey, t.scope, added_at AS at
     FROM teammates JOIN teams t ON t.id = team JOIN contacts c USING (pubkey)
     WHERE added_at > ? AND t.scope IS NOT NULL AND NOT barred ORDER BY added_at`,
    since,
  )
}
