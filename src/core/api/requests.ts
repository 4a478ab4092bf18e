// Deciding requests, whether to ask me or to join my team. Faces reach this through contacts.ts.
import { requireClaim } from '../claim.ts'
import { getContact } from '../contacts/contacts.ts'
import { grantsOf, withGrants } from '../contacts/grants.ts'
import { decisionKey } from '../contacts/keys.ts'
import { type ContactRequest, describeRequest, findRequest, type StoredRequest } from '../contacts/request-list.ts'
import { approveRequest, rejectRequest, type Terms } from '../contacts/requests.ts'
import type { Contact } from '../contacts/types.ts'
import type { OutboxKey } from '../courier/outbox.ts'
import { BridgeError, type NoDetails } from '../errors.ts'
import type { Home } from '../home.ts'
import { readScope } from '../scopes/scopes.ts'
import type { Reader } from '../store/store.ts'
import { admitMembers, rejectJoin } from '../teams/admin.ts'
import { teamKey } from '../teams/messages.ts'
import { listTeammates } from '../teams/teams.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    one_name_for_many: NoDetails
  }
}

export interface DecisionOptions extends Terms {
  /** For a key with several requests: the one to join this team or, with null, the one to ask me. */
  readonly team?: string | null
}

export interface RejectedRequest {
  readonly request: ContactRequest
  /** The outbox rows that tell of the decision. */
  readonly keys: readonly OutboxKey[]
}

export interface ApprovedRequest extends RejectedRequest {
  readonly contact: Contact
  /** All that they may read now, through my approval and through teams. */
  readonly folders: readonly string[]
}

/** An id that is given twice counts once. */
async function findAll(db: Reader, ids: readonly string[], team?: string | null): Promise<StoredRequest[]> {
  await requireClaim(db)
  const found = await Promise.all(ids.map((id) => findRequest(db, id, team)))
  return [...new Map(found.map((request) => [request.pubkey, request])).values()]
}

async function foldersOf(db: Reader, contact: Contact): Promise<string[]> {
  const scopes = await Promise.all(grantsOf(contact).map(({ scope }) => readScope(db, scope)))
  return [...new Set(scopes.flatMap((scope) => scope?.folders ?? []))]
}

export function approveAll(
  home: Home,
  ids: readonly string[],
  options: DecisionOptions = {},
): Promise<ApprovedRequest[]> {
  return home.store.transaction(async (tx) => {
    const found = await findAll(tx, ids, options.team)
    if (found.length > 1 && options.as !== undefined) throw new BridgeError('one_name_for_many', {})
    const requests = await Promise.all(found.map((stored) => describeRequest(tx, stored)))
    for (const stored of found.filter(({ team }) => !team)) await approveRequest(tx, home, stored, options)
    for (const team of new Set(found.map((stored) => stored.team).filter(Boolean))) {
      await admitMembers(
        tx,
        home,
        team,
        found.filter((stored) => stored.team === team),
        options,
      )
    }
    const outcomeOf = async ({ pubkey, team, requestId }: StoredRequest, index: number): Promise<ApprovedRequest> => {
      const contact = (await getContact(tx, pubkey)) as Contact
      const everyone = team ? [home.keys, ...(await listTeammates(tx, team))] : []
      const keys = team
        ? everyone.map((member) => teamKey('team_roster', team, member.pubkey))
        : [decisionKey(pubkey, requestId)]
      return {
        request: requests[index] as ContactRequest,
        keys,
        contact: withGrants(contact),
        folders: await foldersOf(tx, contact),
      }
    }
    return Promise.all(found.map(outcomeOf))
  })
}

export function rejectAll(
  home: Home,
  ids: readonly string[],
  { team }: DecisionOptions = {},
): Promise<RejectedRequest[]> {
  return home.store.transaction(async (tx) => {
    const rejected: RejectedRequest[] = []
    for (const stored of await findAll(tx, ids, team)) {
      await (stored.team ? rejectJoin : rejectRequest)(tx, home, stored)
      const key = stored.team
        ? teamKey('team_rejected', stored.team, stored.pubkey)
        : decisionKey(stored.pubkey, stored.requestId)
      rejected.push({ request: await describeRequest(tx, stored), keys: [key] })
    }
    return rejected
  })
}
