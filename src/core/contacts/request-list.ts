// The requests that wait for the owner: to ask me, or to join a team of mine.
import { BridgeError } from '../errors.ts'
import { DEFAULT_SCOPE } from '../scopes/scopes.ts'
import type { Value } from '../store/connection.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { fold, oneLine } from '../text.ts'
import { LIFETIME } from '../time.ts'
import type { Capability } from './accepts.ts'
import { chooseName, getContact, shortKey } from './contacts.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    unknown_request: { id: string }
    several_requests: { id: string; teams: string[] }
  }
}

const MAX_PENDING = 20
/** A whole team may apply before its admin looks. */
const MAX_PENDING_JOINS = 60

/** What a stranger claims. `name` and `note` are their text. */
export interface Application {
  readonly pubkey: string
  readonly requestId: string
  readonly name: string
  readonly note: string
  readonly relays: readonly string[]
  readonly accepts: readonly Capability[]
  readonly writtenAt: number
  /** The generation under which they offer to let me ask them. */
  readonly offer?: number | null
  /** The highest generation of mine that they have seen. */
  readonly seen?: number
  /** The id of the team that they ask to join. Empty in a request to ask me. */
  readonly team?: string
  /** They would give that team a scope. */
  readonly answers?: boolean
}

export interface StoredRequest extends Required<Application> {
  readonly state: 'pending' | 'rejected'
  readonly teamName: string | null
  readonly at: number
}

export interface ApprovalTerms {
  readonly as: string
  readonly scope: string
  readonly review: boolean
}

export interface ContactRequest {
  readonly id: string
  readonly pubkey: string
  readonly name: string
  readonly note: string
  readonly receivedAt: string
  /** The team that they ask to join. Null in a request to ask me. */
  readonly team: string | null
  /** I revoked or removed this key before. */
  readonly revoked: boolean
  /** They offer to let me ask them too. */
  readonly offers: boolean
  /** What a bare approval gives: their earlier terms, if they had any. */
  readonly terms: ApprovalTerms
}

async function select(db: Reader, where: string, ...values: Value[]): Promise<StoredRequest[]> {
  const rows = await db.all<Omit<StoredRequest, 'relays' | 'accepts'> & { relays: string; accepts: string }>(
    `SELECT pubkey, team, (SELECT name FROM teams WHERE id = team) AS teamName, request_id AS requestId, state, name,
       note, relays, accepts, offer, seen, answers, written_at AS writtenAt, at
     FROM requests WHERE at > ? AND ${where} ORDER BY at, rowid`,
    Date.now() - LIFETIME,
    ...values,
  )
  return rows.map((row) => ({
    ...row,
    relays: JSON.parse(row.relays),
    accepts: JSON.parse(row.accepts),
    answers: Boolean(row.answers),
  }))
}

export async function requestFrom(db: Reader, pubkey: string, team = ''): Promise<StoredRequest | undefined> {
  return (await select(db, 'pubkey = ? AND team = ?', pubkey, team))[0]
}

export async function describeRequest(db: Reader, request: StoredRequest): Promise<ContactRequest> {
  const { pubkey, name, note, at, teamName, offer } = request
  const known = await getContact(db, pubkey)
  const as = await chooseName(db, pubkey, {
    claimed: known?.removed && known.name !== shortKey(pubkey) ? known.name : name,
  })
  return {
    id: shortKey(pubkey),
    pubkey,
    name: oneLine(name),
    note,
    receivedAt: new Date(at).toISOString(),
    team: teamName,
    revoked: known?.barred ?? false,
    offers: offer !== null,
    terms: { as, scope: known?.scope ?? DEFAULT_SCOPE, review: known?.review ?? false },
  }
}

/** Oldest first. */
export async function listRequests(db: Reader): Promise<ContactRequest[]> {
  const pending = await select(db, "state = 'pending'")
  return Promise.all(pending.map((request) => describeRequest(db, request)))
}

/**
 * By the start of the key only: a name is the stranger's to choose. Where one key has several requests, `team` says
 * which is meant, and null there means the one to ask me.
 */
export async function findRequest(db: Reader, id: string, team?: string | null): Promise<StoredRequest> {
  const typed = fold(id)
  const isMeant = ({ teamName }: StoredRequest): boolean =>
    team === undefined || (team === null ? teamName === null : fold(teamName ?? '') === fold(team))
  const pending = await select(db, "state = 'pending'")
  const matches = pending.filter((request) => typed && request.pubkey.startsWith(typed) && isMeant(request))
  const keys = [...new Set(matches.map(({ pubkey }) => pubkey))]
  if (keys.length > 1) throw new BridgeError('ambiguous_id', { id, matches: keys })
  if (matches.length > 1)
    throw new BridgeError('several_requests', { id, teams: matches.flatMap(({ teamName }) => teamName ?? []) })
  if (!matches[0]) throw new BridgeError('unknown_request', { id })
  return matches[0]
}

/** One for each key and team. Past the limit the oldest gives way. */
export async function keepRequest(tx: Transaction, request: Application, at: number = Date.now()): Promise<void> {
  const { pubkey, team = '', requestId, name, note, relays, accepts, offer = null, seen = 0, answers = false } = request
  await tx.run(
    `REPLACE INTO requests (pubkey, team, request_id, state, name, note, relays, accepts, offer, seen, answers, written_at, at)
     VALUES (?, ?, ?, 'pending', ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    ...[pubkey, team, requestId, name, note, JSON.stringify(relays), JSON.stringify(accepts)],
    ...[offer, seen, answers, request.writtenAt, at],
  )
  await tx.run(
    `DELETE FROM requests WHERE rowid IN
     (SELECT rowid FROM requests WHERE state = 'pending' AND team = ? ORDER BY at DESC, rowid DESC LIMIT -1 OFFSET ?)`,
    team,
    team ? MAX_PENDING_JOINS : MAX_PENDING,
  )
}

/** It is remembered for seven days, in which that key is ignored. */
export function markRejected(tx: Transaction, { pubkey, team }: StoredRequest): Promise<void> {
  return tx.run(
    "UPDATE requests SET state = 'rejected', at = ? WHERE pubkey = ? AND team = ?",
    Date.now(),
    pubkey,
    team,
  )
}

export function dropRequest(tx: Transaction, pubkey: string, team = ''): Promise<void> {
  return tx.run('DELETE FROM requests WHERE pubkey = ? AND team = ?', pubkey, team)
}

export function forgetOldRequests(tx: Transaction, now: number): Promise<void> {
  return tx.run('DELETE FROM requests WHERE at <= ?', now - LIFETIME)
}
