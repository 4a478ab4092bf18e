// Every restriction is also sent to my own key, so that restoring a backup does not undo it.
import type { OutboxKey } from '../courier/outbox.ts'
import type { Home } from '../home.ts'
import { takeUnsentRestrictions } from '../restrictions.ts'
import type { Transaction } from '../store/store.ts'
import { noteKey, sendNote } from './notes.ts'

/** Queues a note for each restriction that has none yet. */
export async function announceRestrictions(tx: Transaction, home: Home): Promise<OutboxKey[]> {
  const restrictions = await takeUnsentRestrictions(tx)
  for (const each of restrictions) await sendNote(tx, home, each.subject, { type: 'narrowed', ...each })
  return restrictions.map(({ subject }) => noteKey(home, subject))
}
