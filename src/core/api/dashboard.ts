// What only the dashboard reads. Its first frame waits for all that is imported here, so not for asking or answering.

import { type Approval, decidedApprovals, pendingApprovals } from '../approvals/approvals.ts'
import { type CaseSummary, listCases } from '../cases/versions.ts'
import { type ChannelSummary, type Invitation, listChannels, listInvitations } from '../channels/overview.ts'
import { listTransfers, type Transfer } from '../channels/transfers.ts'
import { config } from '../config.ts'
import { type ContactRequest, listRequests } from '../contacts/request-list.ts'
import type { Scope } from '../fence/types.ts'
import type { Home } from '../home.ts'
import { responderPaused } from '../responder/duty.ts'
import { listScopes } from '../scopes/scopes.ts'
import { readStatus, type Status } from '../status.ts'
import { setting } from '../store/settings.ts'
import { type TeamReader, type TeamView, teamReadersSince, viewTeam } from '../teams/overview.ts'
import { listTeams } from '../teams/teams.ts'
import { type Activity, readActivity } from '../tickets/activity.ts'
import type { TicketHead, TicketSearch } from '../tickets/window.ts'
import * as window from '../tickets/window.ts'
import { DAY, MINUTE } from '../time.ts'
import { type Contact, listContacts } from './contacts.ts'
import { courierHealth, type RelaysUnread, relaysUnread } from './delivery.ts'
import { describeEngine, responderHealth } from './responder.ts'
import { type AttendedChannel, listAttended } from './wake.ts'

// Also in scopes.ts, which the first frame would otherwise have to load for this alone.
export { DEFAULT_SCOPE } from '../scopes/scopes.ts'

/** The whole home at a glance, except what grows without bound: tickets and messages. */
export interface Overview {
  readonly name: string
  readonly pubkey: string
  readonly status: Status
  readonly activity: Activity
  readonly contacts: readonly Contact[]
  readonly requests: readonly ContactRequest[]
  /** Those that wait, then the last five that were decided within a day. */
  readonly approvals: readonly Approval[]
  readonly invitations: readonly Invitation[]
  readonly channels: readonly (ChannelSummary & { readonly cases: readonly CaseSummary[] })[]
  readonly attended: readonly AttendedChannel[]
  readonly transfers: readonly Transfer[]
  readonly teams: readonly TeamView[]
  /** Those whom a team's roster has let read a scope of mine, and whom I have not yet taken note of. */
  readonly newReaders: readonly TeamReader[]
  /** Set while no relay is being read. */
  readonly unread?: RelaysUnread
  readonly scopes: readonly Scope[]
  /** The owner has set up answering on this machine. */
  readonly answers: boolean
  readonly paused: boolean
}

async function channelsWithCases(home: Home): Promise<Overview['channels']> {
  const channels = await listChannels(home)
  return Promise.all(channels.map(async (channel) => ({ ...channel, cases: await listCases(home.store, channel) })))
}

async function recentApprovals({ store }: Home): Promise<Approval[]> {
  const [pending, decided] = await Promise.all([pendingApprovals(store), decidedApprovals(store, 5)])
  return [...pending, ...decided.filter(({ decidedAt }) => Date.now() - (decidedAt ?? 0) < DAY)]
}

/** Newest first: up to `reach` on each side of `seq`. */
export function ticketsAround(
  { store }: Home,
  seq: number,
  reach: number,
  search?: TicketSearch,
): Promise<TicketHead[]> {
  return window.ticketsAround(store, seq, reach, search)
}

const readersNoted = setting('new-readers-noted', 0)

export function noteNewReaders({ store }: Home, readers: readonly TeamReader[]): Promise<void> {
  return store.transaction((tx) => readersNoted.write(tx, Math.max(...readers.map(({ at }) => at))))
}

/**
 * Quick to read, and the same for as long as nothing that the dashboard shows has changed. What only time changes,
 * such as a roster's age, can wait for the next minute.
 */
export async function readChangeMark(home: Home): Promise<string> {
  const commits = home.store.get('PRAGMA data_version')
  const marks = await Promise.all([commits, courierHealth(home), responderHealth(home)])
  return JSON.stringify([marks, Math.floor(Date.now() / MINUTE)])
}

/** `activity` counts from the start of today. */
export async function readOverview(home: Home): Promise<Overview> {
  const { store } = home
  // Each query is a trip to another thread, so the parts are read side by side.
  const [status, scopes, activity, people, conversations] = await Promise.all([
    readStatus(home),
    listScopes(store),
    readActivity(store, new Date().setHours(0, 0, 0, 0)),
    readPeople(home),
    readConversations(home),
  ])
  const byHand = describeEngine(status.responder.engine).answersByHand
  return {
    ...people,
    ...conversations,
    status,
    activity,
    requests: status.onlyAsks ? [] : await listRequests(store),
    unread: await relaysUnread(home),
    scopes,
    answers: !status.onlyAsks && (scopes.length > 0 || byHand),
    paused: await responderPaused.read(store),
  }
}

async function readPeople(
  home: Home,
): Promise<Pick<Overview, 'name' | 'pubkey' | 'contacts' | 'teams' | 'newReaders'>> {
  const { store } = home
  return {
    name: await config.name.read(store),
    pubkey: home.keys.pubkey,
    contacts: await listContacts(home),
    teams: await Promise.all((await listTeams(store)).map((team) => viewTeam(home, team))),
    newReaders: await teamReadersSince(store, await readersNoted.read(store)),
  }
}

async function readConversations(
  home: Home,
): Promise<Pick<Overview, 'approvals' | 'invitations' | 'channels' | 'attended' | 'transfers'>> {
  return {
    approvals: await recentApprovals(home),
    invitations: await listInvitations(home),
    channels: await channelsWithCases(home),
    attended: await listAttended(home),
    transfers: await listTransfers(home.store),
  }
}
