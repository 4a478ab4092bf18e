// My own agent asking me for a go-ahead. No handler touches this table, so nothing from a relay can.
import { randomUUID } from 'node:crypto'
import { findMessage } from '../channels/messages.ts'
import { BridgeError } from '../errors.ts'
import type { Value } from '../store/connection.ts'
import type { Reader, Store, WaitOptions } from '../store/store.ts'
import { clip, fold, oneLine } from '../text.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    unknown_approval: { id: string }
    already_decided: { state: ApprovalDecision }
    text_length: { flag: string; max: number }
  }
}

export type ApprovalDecision = 'approved' | 'declined'

/** The message that led to the request, as it was stored: the agent cannot word it. */
export interface ApprovalCause {
  readonly id: string
  readonly channel: string
  readonly from: string
  readonly origin: string
  readonly body: string
}

export interface Approval {
  readonly id: string
  readonly title: string
  readonly state: 'pending' | ApprovalDecision
  /** An agent can run commands too, so only `dashboard` shows that a person decided. */
  readonly decidedIn: 'dashboard' | 'command' | null
  readonly details: string
  /** What it is for, in the agent's own words, when that names no message. */
  readonly about: string | null
  readonly cause: ApprovalCause | null
  /** Where the agent was working. */
  readonly folder: string
  readonly createdAt: number
  readonly decidedAt: number | null
}

export interface ApprovalRequest {
  readonly title: string
  readonly details?: string
  /** A message's id, or the agent's own words. */
  readonly for?: string
  readonly folder: string
}

const MAX_TITLE = 200
const MAX_DETAILS = 16_000

async function select(db: Reader, where: string, ...values: Value[]): Promise<Approval[]> {
  const rows = await db.all<Omit<Approval, 'cause'> & { cause: string | null }>(
    `SELECT id, title, state, decided_in AS decidedIn, details, about, cause, folder, created_at AS createdAt,
     decided_at AS decidedAt FROM approvals WHERE ${where}`,
    ...values,
  )
  return rows.map((row) => ({ ...row, cause: JSON.parse(row.cause ?? 'null') }))
}

/** Oldest first. */
export function pendingApprovals(db: Reader): Promise<Approval[]> {
  return select(db, "state = 'pending' ORDER BY created_at")
}

/** Newest first. */
export function decidedApprovals(db: Reader, limit = 20): Promise<Approval[]> {
  return select(db, 'decided_at IS NOT NULL ORDER BY decided_at DESC LIMIT ?', limit)
}

/** By its id, or a unique start of it. */
export async function findApproval(db: Reader, id: string): Promise<Approval> {
  const matches = fold(id) ? await select(db, "id >= ?1 AND id < ?1 || '~' LIMIT 3", fold(id)) : []
  if (matches.length > 1) throw new BridgeError('ambiguous_id', { id, matches: matches.map((each) => each.id) })
  if (!matches[0]) throw new BridgeError('unknown_approval', { id })
  return matches[0]
}

/** What looks like an id must be one, or the owner would decide without the message. It is copied, to outlive the log. */
async function causeOf(db: Reader, about: string): Promise<ApprovalCause | null> {
  if (!/^[0-9a-f]{6,64}$/i.test(about)) return null
  const { id, channel, from, origin, body } = await findMessage(db, about)
  return { id, channel, from, origin, body: clip(body, MAX_DETAILS) }
}

export async function requestApproval(store: Store, request: ApprovalRequest): Promise<Approval> {
  const title = oneLine(request.title)
  const details = request.details?.trim() ?? ''
  const about = oneLine(request.for ?? '')
  if (!title || title.length > MAX_TITLE) throw new BridgeError('text_length', { flag: '--title', max: MAX_TITLE })
  if (details.length > MAX_DETAILS) throw new BridgeError('text_length', { flag: '--details', max: MAX_DETAILS })
  if (about.length > MAX_TITLE) throw new BridgeError('text_length', { flag: '--for', max: MAX_TITLE })
  const id = randomUUID()
  return store.transaction(async (tx) => {
    const cause = await causeOf(tx, about)
    await tx.run(
      'INSERT INTO approvals (id, title, details, about, cause, folder, created_at) VALUES (?, ?, ?, ?, ?, ?, ?)',
      ...[id, title, details, (!cause && about) || null, cause && JSON.stringify(cause), request.folder, Date.now()],
    )
    return findApproval(tx, id)
  })
}

/** A decision is final: the same one again changes nothing, and the opposite one is refused. */
export function decideApproval(
  store: Store,
  id: string,
  decision: ApprovalDecision,
  decidedIn: NonNullable<Approval['decidedIn']>,
): Promise<Approval> {
  return store.transaction(async (tx) => {
    const approval = await findApproval(tx, id)
    if (approval.state === decision) return approval
    if (approval.state !== 'pending') throw new BridgeError('already_decided', { state: approval.state })
    await tx.run(
      'UPDATE approvals SET state = ?, decided_in = ?, decided_at = ? WHERE id = ?',
      ...[decision, decidedIn, Date.now(), approval.id],
    )
    return findApproval(tx, approval.id)
  })
}

/** Gives it still pending if the wait runs out. */
export async function awaitApproval(store: Store, approval: Approval, options: WaitOptions): Promise<Approval> {
  const decided = await store.until(async () => {
    const latest = await findApproval(store, approval.id)
    return latest.state !== 'pending' && latest
  }, options)
  return decided ?? approval
}
