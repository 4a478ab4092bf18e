// Pairing by hand, which also works with any NIP-17 client.

import { requireClaim } from '../claim.ts'
import { type Contact, chooseName, findContact, getContact, listContacts } from '../contacts/contacts.ts'
import { advertise } from '../courier/advertise.ts'
import { listFilter, readRelayList } from '../courier/relay-lists.ts'
import type { SignedEvent } from '../crypto/event.ts'
import { type Address, parseAddress } from '../crypto/link.ts'
import { BridgeError } from '../errors.ts'
import type { Home } from '../home.ts'
import { createPool } from '../relays/pool.ts'
import type { RelayPool } from '../relays/types.ts'
import { usableRelays } from '../relays/url.ts'
import { parseJson } from '../text.ts'
import { SECOND } from '../time.ts'
import { addPeer } from './peers.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    needs_name: { pubkey: string }
  }
}

export interface Trusted {
  readonly contact: Contact
  /** No relay of theirs is known, so mine stand in. */
  readonly guessed: boolean
}

export interface TrustOptions {
  /** Typed by the owner, and so exempt from the address guard. */
  readonly relays?: readonly string[]
  readonly offline?: boolean
}

/** Takes a contact's name, or else a key, an npub, a link or an identity envelope. A stranger needs a `name`. */
export async function trust(
  home: Home,
  who: string,
  name: string | undefined,
  { relays: given, offline }: TrustOptions = {},
): Promise<Trusted> {
  await requireClaim(home.store)
  const { pubkey, relays: claimed } = await identify(home, who)
  if (pubkey === home.keys.pubkey) throw new BridgeError('own_link', {})
  const isListed = (await listContacts(home.store)).some((contact) => contact.pubkey === pubkey)
  if (name === undefined && !isListed) throw new BridgeError('needs_name', { pubkey })
  await chooseName(home.store, pubkey, { as: name })
  const known =
    given ?? (claimed.length > 0 ? usableRelays(claimed) : (await getContact(home.store, pubkey))?.relays) ?? []
  const relays = known.length > 0 || offline ? known : await lookUpRelays(home, pubkey)
  const changes = { relays: relays.length > 0 ? relays : await home.relays(), trustedRelays: given }
  const contact = await home.store.transaction((tx) => addPeer(tx, pubkey, { as: name }, changes))
  if (!offline) await publishRelayList(home)
  return { contact, guessed: relays.length === 0 }
}

/** So that their client can find me even if no courier runs here yet. */
async function publishRelayList(home: Home): Promise<void> {
  await onMyRelays(home, (pool, url) => advertise(home, pool, url))
}

/** What is too short to be a key is a contact's name. A key comes first, so that no name can stand in for one. */
async function identify({ store }: Home, who: string): Promise<Address> {
  const isAddress = /[0-9a-f]{64}|npub1|nprofile1|nsec1|^\s*\{/i.test(who)
  return isAddress ? parseIdentity(who) : { pubkey: (await findContact(store, who)).pubkey, relays: [] }
}

function parseIdentity(text: string): Address {
  const envelope = parseJson(text.trim()) as { type?: unknown; pubkey?: unknown; relays?: unknown } | undefined
  if (envelope?.type !== 'identity') return parseAddress(text)
  return {
    ...parseAddress(String(envelope.pubkey)),
    relays: Array.isArray(envelope.relays) ? envelope.relays.map(String) : [],
  }
}

async function lookUpRelays(home: Home, pubkey: string): Promise<readonly string[]> {
  const lists: SignedEvent[] = []
  await onMyRelays(home, async (pool, url) => {
    lists.push(...(await pool.query({ url, trusted: true }, listFilter(pubkey))))
  })
  const [newest] = lists.sort((one, other) => other.created_at - one.created_at)
  return newest ? readRelayList(newest).relays : []
}

/** A stalled relay is not waited for beyond a few seconds. */
async function onMyRelays(home: Home, action: (pool: RelayPool, url: string) => Promise<void>): Promise<void> {
  const pool = createPool({ keys: home.keys, env: home.env })
  const timer = setTimeout(() => pool.close(), 4 * SECOND)
  await Promise.allSettled((await home.relays()).map((url) => action(pool, url)))
  clearTimeout(timer)
  await pool.close()
}
