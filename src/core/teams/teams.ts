// Teams in the store.

import type { SignedEvent } from '../crypto/event.ts'
import { BridgeError } from '../errors.ts'
import type { Value } from '../store/connection.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { clip, fold, oneLine, withoutInvisibles } from '../text.ts'
import type { TeamAddress } from './link.ts'
import { type Roster, readRoster } from './roster.ts'
import { TEAM, type TeamEvent, type TeamState } from './states.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    unknown_team: { name: string; names: string[] }
    invalid_team_name: { max: number }
    team_name_taken: { name: string }
    not_in_team: { name: string; state: Exclude<TeamState, 'member'> }
  }
}

/** As long as a scope's, since a scope may be named after it. */
const MAX_TEAM_NAME = 40

export interface Team extends TeamAddress {
  /** My name for it. */
  readonly name: string
  readonly state: TeamState
  readonly requestId: string | null
  /** What it gets from me. Null is nothing, never the default scope. */
  readonly scope: string | null
  readonly review: boolean
  /** Of my membership, or of my last one. */
  readonly generation: number
  /** Of `roster`; 0 before the first. */
  readonly version: number
  /** The roster's date, or when it arrived if that was earlier. */
  readonly datedAt: number
  readonly roster: SignedEvent | null
  /** Rosters that I could not take, but which end memberships that mine still lists. Those count as ended. */
  readonly forks: readonly SignedEvent[]
}

export interface Teammate {
  readonly pubkey: string
  readonly generation: number
  readonly answers: boolean
  /** When they said so themselves; 0 while it comes from the roster. */
  readonly answersAt: number
  /** The highest version that I know them to have. */
  readonly heard: number
}

async function select(db: Reader, where: string, ...values: Value[]): Promise<Team[]> {
  type TeamRow = Omit<Team, 'relays' | 'roster' | 'forks'> & { relays: string; roster: string | null; forks: string }
  const rows = await db.all<TeamRow>(
    `SELECT id, admin, name, relays, state, request_id AS requestId, scope, review, generation, version,
       dated_at AS datedAt, roster, forks FROM teams WHERE ${where} ORDER BY seq`,
    ...values,
  )
  return rows.map((row) => ({
    ...row,
    relays: JSON.parse(row.relays),
    roster: JSON.parse(row.roster ?? 'null'),
    forks: JSON.parse(row.forks),
    review: Boolean(row.review),
  }))
}

/** Finds those that I have left too. */
export async function getTeam(db: Reader, id: string): Promise<Team | undefined> {
  return (await select(db, 'id = ?', id))[0]
}

/** In the order in which I joined them. One that I have left is out of sight. */
export function listTeams(db: Reader): Promise<Team[]> {
  return select(db, 'name_key IS NOT NULL')
}

/** By its id, or else by my name for it. An admin may have named their team after another's id. */
export async function findTeam(db: Reader, name: string): Promise<Team> {
  const key = fold(oneLine(name))
  const found = await select(db, 'name_key = ?1 OR (id = ?1 AND name_key IS NOT NULL)', key)
  const team = found.find(({ id }) => id === key) ?? found[0]
  if (!team) throw new BridgeError('unknown_team', { name, names: (await listTeams(db)).map((each) => each.name) })
  return team
}

export async function findMyTeam(db: Reader, name: string): Promise<Team> {
  const team = await findTeam(db, name)
  if (team.state !== 'member') throw new BridgeError('not_in_team', { name: team.name, state: team.state })
  return team
}

/** For a team that has one. It was checked before it was stored. */
export const rosterOf = (team: Team): Roster => readRoster(team.roster as SignedEvent) as Roster

function parseTeamName(typed: string): string {
  const name = oneLine(typed).normalize()
  if (!fold(name) || name.length > MAX_TEAM_NAME || name.startsWith('-'))
    throw new BridgeError('invalid_team_name', { max: MAX_TEAM_NAME })
  return name
}

async function isNameFree(db: Reader, name: string, id: string): Promise<boolean> {
  const sql = "SELECT 1 FROM teams WHERE name_key = ? AND id != ? AND state IN ('pending', 'member')"
  return !(await db.get(sql, fold(name), id))
}

/** The owner's choice fails if it is taken. The admin's name for the team never takes another's. */
export async function chooseTeamName(
  db: Reader,
  id: string,
  { as, claimed = '' }: { as?: string; claimed?: string },
): Promise<string> {
  if (as !== undefined) {
    const name = parseTeamName(as)
    if (!(await isNameFree(db, name, id))) throw new BridgeError('team_name_taken', { name })
    return name
  }
  const [known] = await select(db, 'id = ? AND name_key IS NOT NULL', id)
  if (known) return known.name
  const visible = oneLine(withoutInvisibles(claimed)).replace(/^[-\s]+/, '')
  const name = clip(fold(visible) ? visible.normalize() : 'team', MAX_TEAM_NAME)
  return (await isNameFree(db, name, id)) ? name : `${clip(name, MAX_TEAM_NAME - 9)}-${id.slice(0, 8)}`
}

/** Adds the team if it is new, and names it. A team that I am no longer in gives up the name. */
export async function saveTeam(tx: Transaction, { id, admin, name, relays }: TeamAddress): Promise<Team> {
  await tx.run('UPDATE teams SET name_key = NULL WHERE name_key = ? AND id != ?', fold(name), id)
  await tx.run(
    `INSERT INTO teams (id, admin, name, name_key, relays, state) VALUES (?1, ?2, ?3, ?4, ?5, 'pending')
     ON CONFLICT (id) DO UPDATE SET name = ?3, name_key = ?4, relays = iif(state = 'member', relays, ?5)`,
    ...[id, admin, name, fold(name), JSON.stringify(relays)],
  )
  return (await getTeam(tx, id)) as Team
}

export async function updateTeam(
  tx: Transaction,
  team: Team,
  changes: Partial<Omit<Team, 'id' | 'admin' | 'name' | 'state'>>,
): Promise<Team> {
  const changed = { ...team, ...changes }
  const { relays, requestId, scope, review, generation, version, datedAt, roster, forks } = changed
  await tx.run(
    `UPDATE teams SET relays = ?, request_id = ?, scope = ?, review = ?, generation = ?, version = ?, dated_at = ?,
       roster = ?, forks = ? WHERE id = ?`,
    ...[JSON.stringify(relays), requestId, scope, review, generation, version, datedAt],
    ...[roster && JSON.stringify(roster), JSON.stringify(forks), team.id],
  )
  return changed
}

/** The only way that my standing changes. An event that the table does not list changes nothing. */
export async function moveTeam(tx: Transaction, team: Team, event: TeamEvent): Promise<Team> {
  const state = TEAM[team.state][event] ?? team.state
  await tx.run('UPDATE teams SET state = ? WHERE id = ?', state, team.id)
  return { ...team, state }
}

export function hideTeam(tx: Transaction, { id }: Team): Promise<void> {
  return tx.run('UPDATE teams SET name_key = NULL WHERE id = ?', id)
}

/** The other members. */
export async function listTeammates(db: Reader, team: string): Promise<Teammate[]> {
  const rows = await db.all<Teammate>(
    'SELECT pubkey, generation, answers, answers_at AS answersAt, heard FROM teammates WHERE team = ?',
    team,
  )
  return rows.map((row) => ({ ...row, answers: Boolean(row.answers) }))
}

export function noteHeard(tx: Transaction, team: string, pubkey: string, version: number): Promise<void> {
  return tx.run('UPDATE teammates SET heard = max(heard, ?) WHERE pubkey = ? AND team = ?', version, pubkey, team)
}
