// Records what a change to a contact closed and opened, so that a restored backup can learn of it.
import { decide } from '../restrictions.ts'
import type { Transaction } from '../store/store.ts'
import { grantsOf } from './grants.ts'
import type { Contact, ContactChanges } from './types.ts'

const ACCESS = ['asksMe', 'barred', 'peer', 'review', 'scope'] as const

export const changesAccess = (changes: ContactChanges): boolean => ACCESS.some((key) => changes[key] !== undefined)

export async function recordContactChange(tx: Transaction, before: Contact, after: Contact): Promise<void> {
  const { pubkey } = after
  const record = (kind: 'revoked' | 'removed' | 'untrusted' | 'reviewed', isClosed: boolean): Promise<void> =>
    decide(tx, `${kind} ${pubkey}`, isClosed ? { kind, pubkey } : null)
  const wasApproved = after.asksMe === 'approved' && before.asksMe !== 'approved'
  const wasTrusted = after.peer && !before.peer

  if (after.barred !== before.barred || wasApproved) await record('revoked', after.barred)
  if (after.peer !== before.peer) await record('untrusted', !after.peer)
  if (after.review !== before.review) await record('reviewed', after.review)
  if (wasApproved || wasTrusted) await record('removed', false)
  if (after.scope !== before.scope && after.scope !== null && !after.barred) {
    const couldAsk = grantsOf(before).length > 0
    await decide(tx, `reassigned ${pubkey}`, couldAsk ? { kind: 'reassigned', pubkey, scope: after.scope } : null)
  }
}

export function recordContactRemoval(tx: Transaction, pubkey: string): Promise<void> {
  return decide(tx, `removed ${pubkey}`, { kind: 'removed', pubkey })
}
