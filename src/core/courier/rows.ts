// Moves outbox rows by the table in states.ts, and tells the features.
import type { SignedEvent } from '../crypto/event.ts'
import type { RelayTrouble } from '../relays/types.ts'
import type { Transaction } from '../store/store.ts'
import type { Handler } from './handler.ts'
import type { OutboxKey } from './outbox.ts'
import { type DeliveryEvent, nextState, type Policy, pauseAfterFailure, pauseAfterSend } from './states.ts'

export interface OutboxRow extends OutboxKey {
  readonly id: number
  readonly policy: Policy
  readonly bulk: number
  readonly route: string | null
  readonly sends: number
  readonly failures: number
  readonly trouble: RelayTrouble | null
  readonly rumor: string
  /** A mined wrap that no relay took, kept for the next try. */
  readonly wrap: string | null
}

type MovingRow = Pick<OutboxRow, 'id' | 'policy' | 'sends' | keyof OutboxKey>

const HOOKS = { published: 'sent', noted: 'acknowledged', veto: 'vetoed', expiry: 'expired' } as const

/** Does nothing to a row that was withdrawn or replaced meanwhile. */
export async function move(
  tx: Transaction,
  handlers: readonly Handler[],
  row: MovingRow,
  event: DeliveryEvent,
): Promise<void> {
  const state = nextState(row, event)
  if (!state) return
  const existed =
    state === 'awaiting'
      ? await tx.get(
          `UPDATE outbox SET sends = sends + 1, failures = 0, trouble = NULL, wrap = NULL, tries = NULL,
           due_at = max(due_at, ?), paused_at = ? WHERE id = ? RETURNING 1`,
          ...[Date.now() + pauseAfterSend(row.policy, row.sends + 1), Date.now(), row.id],
        )
      : await tx.get('DELETE FROM outbox WHERE id = ? RETURNING 1', row.id)
  if (existed) for (const handler of handlers) await handler[HOOKS[event]]?.(tx, row)
}

/** A try that reached no relay leaves the state as it was. */
export function noteFailure(tx: Transaction, row: OutboxRow, trouble: RelayTrouble, wrap?: SignedEvent): Promise<void> {
  return tx.run(
    `UPDATE outbox SET failures = failures + 1, trouble = ?, due_at = ?, paused_at = ?, wrap = ?, tries = NULL
     WHERE id = ?`,
    ...[trouble, Date.now() + pauseAfterFailure(row.failures + 1), Date.now(), wrap && JSON.stringify(wrap), row.id],
  )
}

export async function expireRows(tx: Transaction, handlers: readonly Handler[], now: number): Promise<void> {
  const sql = 'SELECT id, policy, sends, topic, subject, recipient FROM outbox WHERE expires_at <= ? ORDER BY id'
  for (const row of await tx.all<MovingRow>(sql, now)) await move(tx, handlers, row, 'expiry')
}
