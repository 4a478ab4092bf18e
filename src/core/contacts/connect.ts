// Requesting permission to ask someone.
import { requireClaim } from '../claim.ts'
import { myRelays } from '../courier/my-relays.ts'
import { looksLikeLink, parseLink } from '../crypto/link.ts'
import { BridgeError, hasCode, type NoDetails } from '../errors.ts'
import { type SecretChoice, screenText } from '../fence/mask/outgoing.ts'
import type { Home } from '../home.ts'
import { isSafeToDial } from '../relays/guard.ts'
import { usableRelays } from '../relays/url.ts'
import { findScope } from '../scopes/scopes.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { type Contact, findContact, getContact, saveContact, updateContact } from './contacts.ts'
import { MAX_NOTE, withinLimit } from './limits.ts'
import { queueRequest } from './my-requests.ts'
import { nextGeneration } from './requests.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    own_link: NoDetails
    private_relays: { relays: string[] }
    note_too_long: { max: number }
    needless_offer: { name: string; because: 'they_ask' | 'i_ask' }
  }
}

export interface ConnectOptions extends Pick<SecretChoice, 'maskSecrets'> {
  readonly note?: string
  readonly as?: string
  /** A scope of mine that they may read, if they take up the offer when they approve. */
  readonly offer?: string
}

/** Throws unless a request could go to this link, or to the contact of this name. Gives the relays that can be used. */
export async function checkAddress(home: Home, linkOrName: string): Promise<{ pubkey: string; relays: string[] }> {
  const address = await resolveAddress(home.store, linkOrName)
  const relays = usableRelays(address.relays)
  const theirTrusted = (await getContact(home.store, address.pubkey))?.trustedRelays ?? []
  if (relays.length + theirTrusted.length === 0) throw new BridgeError('invalid_link', { problem: 'no_relays' })
  if (address.pubkey === home.keys.pubkey) throw new BridgeError('own_link', {})
  // Said now, rather than after mining a request that could go nowhere.
  const mine = await myRelays(home)
  const isReachable = (url: string): boolean => mine.includes(url) || isSafeToDial(new URL(url), false)
  if (theirTrusted.length === 0 && !relays.some(isReachable)) throw new BridgeError('private_relays', { relays })
  return { pubkey: address.pubkey, relays }
}

async function resolveAddress(db: Reader, typed: string): Promise<{ pubkey: string; relays: readonly string[] }> {
  // A link is always a link, whatever a contact has chosen to call themselves.
  if (looksLikeLink(typed)) return parseLink(typed)
  return findContact(db, typed).catch((error: BridgeError<'unknown_contact'>) => {
    const isNothingKnown = hasCode(error, 'unknown_contact') && !error.details.similar
    throw isNothingKnown ? new BridgeError('invalid_link', { problem: 'not_a_link' }) : error
  })
}

/** Queues a request, which the courier mines and sends. If I may already ask them, it only takes the link's relays. */
export async function connect(home: Home, linkOrName: string, options: ConnectOptions = {}): Promise<Contact> {
  const { pubkey, relays } = await checkAddress(home, linkOrName)
  const note = await screenText((options.note ?? '').trim(), '--note', { maskSecrets: options.maskSecrets })
  if (!withinLimit(note, MAX_NOTE)) throw new BridgeError('note_too_long', { max: MAX_NOTE })

  return home.store.transaction(async (tx) => {
    const known = await saveContact(tx, pubkey, { as: options.as }, { relays })
    const contact = options.offer === undefined ? known : await makeOffer(tx, known, options.offer)
    const needsRequest = contact.iAsk !== 'approved' || (await seemsForgotten(tx, pubkey))
    return needsRequest ? queueRequest(tx, home, contact, note) : contact
  })
}

async function makeOffer(tx: Transaction, contact: Contact, scope: string): Promise<Contact> {
  const { pubkey, name, asksMe, iAsk } = contact
  await requireClaim(tx)
  if (asksMe === 'approved') throw new BridgeError('needless_offer', { name, because: 'they_ask' })
  if (iAsk === 'approved') throw new BridgeError('needless_offer', { name, because: 'i_ask' })
  const generation = contact.offer?.generation ?? nextGeneration(contact)
  return updateContact(tx, pubkey, { offer: { scope: (await findScope(tx, scope)).name, generation } })
}

/** A home that was restored from before its approval ignores my questions. Only a new request reaches its owner. */
async function seemsForgotten(db: Reader, pubkey: string): Promise<boolean> {
  const last = await db.get<{ state: string }>(
    "SELECT state FROM tickets WHERE pubkey = ? AND +direction = 'out' ORDER BY seq DESC LIMIT 1",
    pubkey,
  )
  return last?.state === 'sent' || last?.state === 'lost'
}
