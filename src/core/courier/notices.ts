// Both ends of the `notice` policy: the receiver's `noted`, and what it does to the sender's row.
import type { Keys } from '../crypto/keys.ts'
import type { Transaction } from '../store/store.ts'
import type { Handler, Incoming } from './handler.ts'
import { enqueue, type Route } from './outbox.ts'
import { move, type OutboxRow } from './rows.ts'
import { nextState } from './states.ts'
import { courierRumor } from './wire.ts'

/**
 * Tells the sender to stop repeating this notice. A later one with the same `subject` replaces one that is unsent.
 * `route` is for a sender who is not a contact.
 */
export async function acknowledge(
  tx: Transaction,
  keys: Keys,
  { sender, rumor }: Incoming,
  subject: string = rumor.id,
  route?: Route,
): Promise<true> {
  const noted = courierRumor(keys.pubkey, { type: 'noted', id: rumor.id })
  await enqueue(tx, { topic: 'noted', subject, recipient: sender, rumor: noted, policy: 'once', route })
  return true
}

/** False if no such notice waits for them. */
export async function receiveNoted(
  tx: Transaction,
  handlers: readonly Handler[],
  sender: string,
  id: string,
): Promise<boolean> {
  const sql = "SELECT * FROM outbox WHERE recipient = ? AND NOT bulk AND rumor ->> 'id' = ?"
  const rows = (await tx.all<OutboxRow>(sql, sender, id)).filter((row) => nextState(row, 'noted'))
  for (const row of rows) await move(tx, handlers, row, 'noted')
  return rows.length > 0
}
