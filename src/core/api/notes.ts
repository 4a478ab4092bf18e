import type { OutboxKey } from '../courier/outbox.ts'
import type { Home } from '../home.ts'
import { hasUnsentRestrictions } from '../restrictions.ts'

/** Queues the notes to my own key that keep what was just restricted from being undone by a restore. */
export async function queueNarrowingNotes(home: Home): Promise<OutboxKey[]> {
  if (!(await hasUnsentRestrictions(home.store)) || !home.hasIdentity) return []
  const { announceRestrictions } = await import('../homes/narrowing.ts')
  return home.store.transaction((tx) => announceRestrictions(tx, home))
}
