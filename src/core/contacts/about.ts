// What I can be asked about, as my contacts and teammates know it.
import { enqueue } from '../courier/outbox.ts'
import type { Home } from '../home.ts'
import { setting } from '../store/settings.ts'
import type { Transaction } from '../store/store.ts'
import { oneLine } from '../text.ts'
import { ACCEPTS_TAG, takes } from './accepts.ts'
import { type Contact, listContacts, updateContact } from './contacts.ts'
import { believable, supersedes } from './dates.ts'
import { aboutKey } from './keys.ts'
import { extensionRumor } from './wire.ts'

export interface About {
  readonly text: string
  /** When it was written. The latest wins. */
  readonly at: number
}

export const myAbout = setting<About>('about', { text: '', at: 0 })

/** Set by the upgrade from 1.0: contacts do not know yet what this program accepts now. */
const greetingDue = setting('greeting-due', false)

/** Whoever has a permission in either direction, or shares a team with me. */
function seesAbout({ removed, barred, asksMe, iAsk, peer, teams }: Contact): boolean {
  return !removed && (asksMe === 'approved' || iAsk === 'approved' || peer || (teams.length > 0 && !barred))
}

export async function saveAbout(tx: Transaction, home: Home, text: string): Promise<Contact[]> {
  const at = Math.max(Date.now(), (await myAbout.read(tx)).at + 1)
  await myAbout.write(tx, { text, at })
  const contacts = await listContacts(tx)
  for (const contact of contacts) await tellAbout(tx, home, contact)
  return contacts
}

/** It repeats until they acknowledge it. Until I have written one, there is nothing to tell. */
export async function tellAbout(tx: Transaction, home: Home, contact: Contact): Promise<void> {
  const about = await myAbout.read(tx)
  if (about.at === 0 || !seesAbout(contact) || !takes(contact, 'about')) return
  const rumor = extensionRumor(home.keys, { type: 'about', ...about }, [ACCEPTS_TAG])
  await enqueue(tx, { ...aboutKey(contact.pubkey), rumor, policy: 'announcement' })
}

export async function receiveAbout(tx: Transaction, contact: Contact, { text, at }: About): Promise<void> {
  const aboutAt = believable(at)
  if (supersedes(aboutAt, contact.aboutAt)) await updateContact(tx, contact.pubkey, { about: oneLine(text), aboutAt })
}

/** Says only what this program accepts. Version 1.0 ignores it. */
export function greet(tx: Transaction, home: Home, pubkey: string): Promise<void> {
  const rumor = extensionRumor(home.keys, { type: 'hello' }, [ACCEPTS_TAG])
  return enqueue(tx, { topic: 'hello', subject: '', recipient: pubkey, rumor, policy: 'once' })
}

export async function greetAfterUpgrade(tx: Transaction, home: Home): Promise<void> {
  if (!(await greetingDue.read(tx))) return
  await greetingDue.write(tx, false)
  for (const contact of await listContacts(tx)) {
    if (seesAbout(contact) && takes(contact, '8060')) await greet(tx, home, contact.pubkey)
  }
}
