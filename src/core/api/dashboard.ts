// What only the dashboard reads.
import { type Approval, decidedApprovals, pendingApprovals } from '../approvals/approvals.ts'
import { type CaseSummary, listCases } from '../cases/versions.ts'
import {
  type ChannelSummary,
  type Invitation,
  listChannels,
  listInvitations,
  listTransfers,
  type Transfer,
} from '../channels/overview.ts'
import { config } from '../config.ts'
import { type Contact, listContacts } from '../contacts/contacts.ts'
import type { Scope } from '../fence/types.ts'
import type { Home } from '../home.ts'
import { responderPaused } from '../responder/duty.ts'
import { listScopes } from '../scopes/scopes.ts'
import { readStatus, type Status } from '../status.ts'
import { type Activity, readActivity } from '../tickets/window.ts'
import { DAY } from '../time.ts'
import { type ContactRequest, listRequests } from './contacts.ts'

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
  readonly transfers: readonly Transfer[]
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

/** `activity` counts from the start of today. */
export async function readOverview(home: Home): Promise<Overview> {
  const { store } = home
  const [name, status, activity, contacts, requests, approvals, invitations, channels, transfers, scopes, paused] =
    await Promise.all([
      config.name.read(store),
      readStatus(home),
      readActivity(store, new Date().setHours(0, 0, 0, 0)),
      listContacts(store),
      listRequests(home),
      recentApprovals(home),
      listInvitations(home),
      channelsWithCases(home),
      listTransfers(store),
      listScopes(store),
      responderPaused.read(store),
    ])
  const answers = !status.onlyAsks && (scopes.length > 0 || status.responder.engine === 'manual')
  const lists = { contacts, requests, approvals, invitations, channels, transfers, scopes }
  return { name, pubkey: home.keys.pubkey, status, activity, answers, paused, ...lists }
}
