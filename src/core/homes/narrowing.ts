// Every restriction is also sent to my own key, so that restoring a backup does not undo it.

import type { OutboxKey } from '../courier/outbox.ts'
import type { Home } from '../home.ts'
import { renewRestrictions, takeUnsentRestrictions } from '../restrictions.ts'
import { setting } from '../store/settings.ts'
import type { Transaction } from '../store/store.ts'
import { DAY } from '../time.ts'
import { noteKey, sendNote } from './notes.ts'

/** So that a relay's newest copy of a note is at most twice this old. A public relay may not keep one for long. */
const RENEWAL = 10 * DAY

const renewedAt = setting('notes-renewed-at', 0)

/** Relays drop old notes, and a backup may be older still. */
export async function renewNotes(tx: Transaction): Promise<void> {
  if (Math.abs(Date.now() - (await renewedAt.read(tx))) < RENEWAL) return
  await renewedAt.write(tx, Date.now())
  await renewRestrictions(tx, Date.now() - RENEWAL)
}

/** Queues a note for each restriction that has none yet. */
export async function announceRestrictions(tx: Transaction, home: Home): Promise<OutboxKey[]> {
  const restrictions = await takeUnsentRestrictions(tx)
  for (const each of restrictions) await sendNote(tx, home, each.subject, { type: 'narrowed', ...each })
  return restrictions.map(({ subject }) => noteKey(home, subject))
}
