// Whether a peer runs this program, or a plain NIP-17 client, which takes no chunks and acknowledges nothing.
import { BASE_CAPABILITIES, type Capability, takes } from '../contacts/accepts.ts'
import { getContact, noteAccepts } from '../contacts/contacts.ts'
import type { Reader, Transaction } from '../store/store.ts'

export async function runsOurProgram(db: Reader, pubkey: string): Promise<boolean> {
  return takes(await getContact(db, pubkey), '8060')
}

/** Notes that they do, and what else they have shown that they take. True if they had passed for a plain client. */
export async function noteOurProgram(
  tx: Transaction,
  pubkey: string,
  more: readonly Capability[] = [],
): Promise<boolean> {
  const contact = await getContact(tx, pubkey)
  const news = [...BASE_CAPABILITIES, ...more].filter((capability) => !takes(contact, capability))
  if (!contact || news.length === 0) return false
  await noteAccepts(tx, pubkey, news)
  return news.includes('8060')
}
