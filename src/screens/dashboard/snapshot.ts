import { type Approval, decidedApprovals, pendingApprovals } from '../../core/approvals/approvals.ts'
import { listCases } from '../../core/cases/versions.ts'
import {
  type ChannelSummary,
  type Invitation,
  listChannels,
  listInvitations,
  listTransfers,
  type Transfer,
} from '../../core/channels/overview.ts'
import { config } from '../../core/config.ts'
import { answering, type Contact, listContacts } from '../../core/contacts/contacts.ts'
import { listRequests, type Request } from '../../core/contacts/requests.ts'
import type { Scope } from '../../core/fence/types.ts'
import type { Home } from '../../core/home.ts'
import { responderPaused } from '../../core/responder/duty.ts'
import { DEFAULT_SCOPE, listScopes } from '../../core/scopes/scopes.ts'
import { readStatus, type Status } from '../../core/status.ts'
import { fold } from '../../core/text.ts'
import { type Activity, readActivity } from '../../core/tickets/window.ts'
import { DAY } from '../../core/time.ts'
import { startOfToday } from '../ui/time.ts'

/** All that the panes show of the store, except what grows without bound: tickets and messages. */
export interface Snapshot {
  readonly name: string
  readonly status: Status
  readonly activity: Activity
  readonly contacts: readonly Contact[]
  readonly requests: readonly Request[]
  /** Those that wait, then those decided in the last day. */
  readonly approvals: readonly Approval[]
  readonly invitations: readonly Invitation[]
  readonly channels: readonly ChannelSummary[]
  readonly transfers: readonly Transfer[]
  /** By channel. */
  readonly cases: Readonly<Record<number, readonly { readonly name: string; readonly versions: number }[]>>
  readonly scopes: readonly Scope[]
  /** The owner has set up answering on this machine. */
  readonly answers: boolean
  readonly paused: boolean
}

async function readChannels(home: Home): Promise<Pick<Snapshot, 'invitations' | 'channels' | 'transfers' | 'cases'>> {
  const { store } = home
  const [invitations, channels, transfers] = await Promise.all([
    listInvitations(home),
    listChannels(home),
    listTransfers(store),
  ])
  const cases = await Promise.all(channels.map(async (channel) => [channel.id, await listCases(store, channel)]))
  return { invitations, channels, transfers, cases: Object.fromEntries(cases) }
}

export async function readSnapshot(home: Home): Promise<Snapshot> {
  const { store } = home
  const [name, status, activity, contacts, requests, pending, decided, scopes, here, paused] = await Promise.all([
    config.name.read(store),
    readStatus(home),
    readActivity(store, startOfToday()),
    listContacts(store),
    listRequests(store),
    pendingApprovals(store),
    decidedApprovals(store, 5),
    listScopes(store),
    answering.read(store),
    responderPaused.read(store),
  ])
  const approvals = [...pending, ...decided.filter(({ decidedAt }) => Date.now() - (decidedAt ?? 0) < DAY)]
  const answers = here && (scopes.length > 0 || status.responder.engine === 'manual')
  return {
    name,
    status,
    activity,
    contacts,
    requests,
    approvals,
    scopes,
    answers,
    paused,
    ...(await readChannels(home)),
  }
}

export function scopeNamed({ scopes }: Snapshot, name: string | null): Scope | undefined {
  return scopes.find((scope) => fold(scope.name) === fold(name ?? DEFAULT_SCOPE))
}

/** A key for each thing in Requests that waits for a decision. */
export function undecided({ requests, invitations, approvals }: Snapshot): string[] {
  return [
    ...requests.map(({ pubkey }) => pubkey),
    ...invitations.map(({ id }) => `${id}`),
    ...approvals.flatMap(({ id, state }) => (state === 'pending' ? id : [])),
  ]
}
