import { DEFAULT_SCOPE, type Overview } from '../../core/api/dashboard.ts'
import type { Scope } from '../../core/api/scopes.ts'
import { fold } from '../../core/text.ts'

export type Snapshot = Overview

/** A key for each thing in Requests that waits for a decision. */
export function undecided({ requests, invitations, approvals }: Snapshot): string[] {
  return [
    ...requests.map(({ pubkey, team }) => `${pubkey} ${team}`),
    ...invitations.map(({ id }) => `${id}`),
    ...approvals.flatMap(({ id, state }) => (state === 'pending' ? id : [])),
  ]
}

export function scopeNamed({ scopes }: Snapshot, name: string | null): Scope | undefined {
  return scopes.find((scope) => fold(scope.name) === fold(name ?? DEFAULT_SCOPE))
}
