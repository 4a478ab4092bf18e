// Letting old text go, under `history-days`.
import { config } from '../config.ts'
import type { Store, Transaction } from '../store/store.ts'
import { DAY, LIFETIME } from '../time.ts'
import type { Ticket } from './types.ts'

/** Their answers have been shown to the owner, so `history-days` may take them in time. */
export async function markAnswersRead(store: Store, tickets: readonly Ticket[]): Promise<void> {
  const unread = tickets.filter((ticket) => ticket.unread).map(({ seq }) => seq)
  if (unread.length === 0) return
  const sql = 'UPDATE tickets SET unread = 0 WHERE seq IN (SELECT value FROM json_each(?))'
  await store.transaction((tx) => tx.run(sql, JSON.stringify(unread)))
}

/** Text goes and the decision stays. What I answered is kept for as long as its asker may still repeat the question. */
export async function pruneHistory(tx: Transaction, now: number): Promise<void> {
  const kept = (await config['history-days'].read(tx)) * DAY
  if (kept === 0) return
  const pruned = await tx.all<{ id: string }>(
    `UPDATE tickets INDEXED BY tickets_closed SET question = '', answer = NULL, note = NULL, provenance = NULL, pruned = 1
     WHERE NOT pruned AND closed_at < ? AND NOT unread AND (direction = 'out' OR closed_at < ?) RETURNING id`,
    now - kept,
    now - LIFETIME,
  )
  for (const table of ['steps', 'ticket_files']) {
    await tx.run(
      `DELETE FROM ${table} WHERE ticket IN (SELECT value ->> 'id' FROM json_each(?))`,
      JSON.stringify(pruned),
    )
  }
}
