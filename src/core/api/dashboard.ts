// What only the dashboard reads.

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
import { type Activity, readActivity } from '../tickets/activity.ts'
import { DAY } from '../time.ts'
import { type Contact, listContacts } from './contacts.ts'
import { type RelaysUnread, relaysUnread } from './delivery.ts'
import { describeEngine } from './responder.ts'
import { listTeams, newTeamReaders, type TeamReader, type TeamView } from './teams.ts'
import { type AttendedChannel, listAttended } from './wake.ts'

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

const readersNoted = setting('new-readers-noted', 0)

export function noteNewReaders({ store }: Home, readers: readonly TeamReader[]): Promise<void> {
  return store.transaction((tx) => readersNoted.write(tx, Math.max(...readers.map(({ at }) => at))))
}

/** `activity` counts from the start of today. */
export async function readOverview(home: Home): Promise<Overview> {
  const { store } = home
  const [status, scopes] = [await readStatus(home), await listScopes(store)]
  const byHand = describeEngine(status.responder.engine).answersByHand
  return {
    name: await config.name.read(store),
    pubkey: home.keys.pubkey,
    status,
    activity: await readActivity(store, new Date().setHours(0, 0, 0, 0)),
    contacts: await listContacts(home),
    requests: status.onlyAsks ? [] : await listRequests(store),
    approvals: await recentApprovals(home),
    invitations: await listInvitations(home),
    channels: await channelsWithCases(home),
    attended: await listAttended(home),
    transfers: await listTransfers(store),
    teams: await listTeams(home),
    newReaders: await newTeamReaders(home, await readersNoted.read(store)),
    unread: await relaysUnread(home),
    scopes,
    answers: !status.onlyAsks && (scopes.length > 0 || byHand),
    paused: await responderPaused.read(store),
  }
}
