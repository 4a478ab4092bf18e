// Whether a peer runs this program, or a plain NIP-17 client, which takes no chunks and acknowledges nothing.
import { getContact, updateContact } from '../contacts/contacts.ts'
import type { Reader, Transaction } from '../store/store.ts'

export async function runsOurProgram(db: Reader, pubkey: string): Promise<boolean> {
  return (await getContact(db, pubkey))?.native ?? false
}

/** True if that is news. */
export async function noteOurProgram(tx: Transaction, pubkey: string): Promise<boolean> {
  if ((await getContact(tx, pubkey))?.native !== false) return false
  await updateContact(tx, pubkey, { native: true })
  return true
}
