// Notes to my own key: how the homes of one identity, and a home restored from a backup, learn of each other's acts.
import { extensionRumor, type WireMessage } from '../contacts/wire.ts'
import { enqueue, type OutboxKey } from '../courier/outbox.ts'
import type { Home } from '../home.ts'
import type { Transaction } from '../store/store.ts'

export function noteKey(home: Home, subject: string): OutboxKey {
  return { topic: 'note', subject, recipient: home.keys.pubkey }
}

/** It replaces an unsent note on the same subject. */
export function sendNote(tx: Transaction, home: Home, subject: string, message: WireMessage): Promise<void> {
  return enqueue(tx, { ...noteKey(home, subject), rumor: extensionRumor(home.keys, message), policy: 'once' })
}
