// Backing an identity up, and moving it between homes.

import type { OutboxKey } from '../courier/outbox.ts'
import type { Home } from '../home.ts'
import { moveIdentityHere } from '../homes/claim.ts'
import { noteKey } from '../homes/notes.ts'

export { exportKey, importKey } from '../backup/backup.ts'
export { openBundle } from '../backup/bundle.ts'

/** Makes this the home that answers, receives and decides. Gives the note that tells any other home so. */
export async function claimKey(home: Home): Promise<OutboxKey> {
  const note = noteKey(home, 'presence')
  await home.store.transaction((tx) => moveIdentityHere(tx, home))
  return note
}
