// My own agent asking me for a go-ahead.

import type { Approval, ApprovalDecision } from '../approvals/approvals.ts'
import * as approvals from '../approvals/approvals.ts'
import { notifyOwner } from '../events/notifier.ts'
import type { Home } from '../home.ts'
import type { WaitOptions } from '../store/store.ts'

export type { Approval, ApprovalDecision }

/** It runs `notify-command` itself, since no other process may be running. */
export async function requestApproval(home: Home, request: approvals.ApprovalRequest): Promise<Approval> {
  const approval = await approvals.requestApproval(home.store, request)
  await notifyOwner(home)
  return approval
}

/** Oldest first. */
export function pendingApprovals(home: Home): Promise<Approval[]> {
  return approvals.pendingApprovals(home.store)
}

/** Newest first. */
export function decidedApprovals(home: Home, limit?: number): Promise<Approval[]> {
  return approvals.decidedApprovals(home.store, limit)
}

export function decideApproval(
  home: Home,
  id: string,
  decision: ApprovalDecision,
  decidedIn: NonNullable<Approval['decidedIn']>,
): Promise<Approval> {
  return approvals.decideApproval(home.store, id, decision, decidedIn)
}

/** Gives it still pending if the wait runs out. */
export async function awaitApproval({ store }: Home, id: string, options: WaitOptions): Promise<Approval> {
  return approvals.awaitApproval(store, await approvals.findApproval(store, id), options)
}
