// My own name and relays, as my contacts know them.

import { requireClaim } from '../claim.ts'
import { config, parseName } from '../config.ts'
import { replaceRelays } from '../courier/my-relays.ts'
import { enqueue } from '../courier/outbox.ts'
import { createIdentity } from '../crypto/identity.ts'
import { formatLink } from '../crypto/link.ts'
import { type Home, savedRelays } from '../home.ts'
import { loginName } from '../platform.ts'
import { setting } from '../store/settings.ts'
import type { Transaction } from '../store/store.ts'
import { takes } from './accepts.ts'
import { type Contact, listContacts } from './contacts.ts'
import { relaysKey } from './keys.ts'
import { extensionRumor } from './wire.ts'

export interface Profile {
  readonly pubkey: string
  readonly name: string
  readonly link: string
  readonly relays: readonly string[]
}

/** When I last announced my relays. An acknowledgement names it. */
export const announcedAt = setting('relays-announced-at', 0)

export async function whoami(home: Home): Promise<Profile> {
  const { pubkey } = home.keys
  const relays = await home.relays()
  return { pubkey, name: await config.name.read(home.store), link: formatLink({ pubkey, relays }), relays }
}

/** Creates the identity if there is none, and saves what is given. Gives the contacts whom a change of relays concerns. */
export async function setUp(home: Home, choices: { name?: string; relays?: readonly string[] }): Promise<Contact[]> {
  const name = choices.name === undefined ? undefined : parseName(choices.name)
  const fresh = !home.hasIdentity
  // The first link may be handed out at once, so the list behind it is saved even if it came from the environment.
  const relays = choices.relays ?? (fresh ? await home.relays() : undefined)
  const concerned = await home.store.transaction(async (tx) => {
    if (name) await config.name.write(tx, name)
    else if (fresh && !(await config.name.isSaved(tx))) await config.name.write(tx, parseName(loginName()))
    if (!relays || (!fresh && relays.join() === (await savedRelays.read(tx)).join())) return []
    return changeRelays(tx, home, relays)
  })
  if (fresh) createIdentity(home.dir)
  return concerned
}

/** Only contacts who run this program can be told; the others need a new link. */
export async function changeRelays(tx: Transaction, home: Home, relays: readonly string[]): Promise<Contact[]> {
  // Contacts would go on to write where the home that answers does not read.
  await requireClaim(tx)
  const contacts = await listContacts(tx)
  await replaceRelays(tx, relays, contacts.length > 0)
  const at = Math.max(Date.now(), (await announcedAt.read(tx)) + 1)
  await announcedAt.write(tx, at)
  for (const { pubkey } of contacts.filter((contact) => takes(contact, '8060'))) {
    const rumor = extensionRumor(home.keys, { type: 'relays', relays, at })
    await enqueue(tx, { ...relaysKey(pubkey), rumor, policy: 'announcement' })
  }
  return contacts
}
