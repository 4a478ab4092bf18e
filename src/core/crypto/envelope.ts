// NIP-59 gift wraps over NIP-44 v2: https://github.com/nostr-protocol/nips/blob/master/59.md
// nostr-tools' unwrapEvent checks neither the wrap's signature nor the rumor's id, so it is not used.

import { randomInt } from 'node:crypto'
import { attempt } from '../errors.ts'
import { parseJson } from '../text.ts'
import { DAY, LIFETIME, MINUTE, SECOND, toSeconds } from '../time.ts'
import { decrypt, encrypt } from './cipher.ts'
import { conversationKey, sign, signatureHolds, throwawayKeys, verify } from './curve.ts'
import { eventId, isRumor, isSignedEvent, type Rumor, type SignedEvent } from './event.ts'
import type { Keys } from './keys.ts'
import { type MineOptions, mine } from './work.ts'

export const WRAP_KIND = 1059
const SEAL_KIND = 13
export const BACKDATING = 2 * DAY
const MAX_AHEAD = 10 * MINUTE
/** What 64 KB of text encrypts to. NIP-44 allows more, but relays commonly refuse it, and we send half of that. */
const MAX_CONTENT = 87_472
const MAX_TAG_BYTES = 2048
const CACHED_KEYS = 1000

export interface SealOptions extends MineOptions {
  readonly bits?: number
  /** Dates the wrap now, for a relay that refuses older events. The seal inside is back-dated all the same. */
  readonly recent?: boolean
  /** How long relays are asked to keep it, at least. */
  readonly lifetime?: number
}

/** The check that an envelope failed, in the order in which they run. */
export type Flaw =
  | 'shape'
  | 'recipient'
  | 'wrap_id'
  | 'wrap_signature'
  | 'seal'
  | 'seal_signature'
  | 'rumor'
  | 'rumor_id'
  | 'author'
  | 'future'

const conversations = new WeakMap<Keys, Map<string, Uint8Array>>()

function conversation(keys: Keys, pubkey: string): Uint8Array {
  const cache = conversations.get(keys) ?? new Map<string, Uint8Array>()
  conversations.set(keys, cache)
  if (cache.size >= CACHED_KEYS) cache.clear()
  const key = cache.get(pubkey) ?? conversationKey(keys.secretKey, pubkey)
  cache.set(pubkey, key)
  return key
}

export async function seal(
  keys: Keys,
  recipient: string,
  rumor: Rumor,
  options: SealOptions = {},
): Promise<SignedEvent> {
  const backdated = (): number => toSeconds(Date.now() - randomInt(BACKDATING))
  const content = encrypt(JSON.stringify(rumor), conversation(keys, recipient))
  const sealed = sign(keys, { kind: SEAL_KIND, tags: [], content, created_at: backdated() })
  const once = throwawayKeys()
  const wrap = {
    pubkey: once.pubkey,
    kind: WRAP_KIND,
    created_at: options.recent ? toSeconds() : backdated(),
    tags: [
      ['p', recipient],
      ['expiration', String(toSeconds(Date.now() + (options.lifetime ?? LIFETIME) + randomInt(BACKDATING)))],
    ],
    content: encrypt(JSON.stringify(sealed), conversationKey(once.secretKey, recipient)),
  }
  if (options.bits) wrap.tags.push(await mine(wrap, options.bits, options))
  return sign(once, wrap)
}

/** The cheap checks. What passes has a true id, so the caller can look it up as seen before paying for `open`. */
export function screen(event: unknown, recipient: string): SignedEvent | Flaw {
  if (!isSignedEvent(event) || event.kind !== WRAP_KIND || event.content.length > MAX_CONTENT) return 'shape'
  if (JSON.stringify(event.tags).length > MAX_TAG_BYTES) return 'shape'
  const recipients = event.tags.filter((tag) => tag[0] === 'p')
  if (recipients.length !== 1 || recipients[0]?.[1] !== recipient) return 'recipient'
  const { id, pubkey, created_at, kind, tags, content, sig } = event
  return eventId(event) === id ? { id, pubkey, created_at, kind, tags, content, sig } : 'wrap_id'
}

/** Opens a wrap that passed `screen`. The rumor's `pubkey` is then its proven sender. */
export function open(keys: Keys, wrap: SignedEvent): Rumor | Flaw {
  const rumor = unseal(keys, wrap)
  return typeof rumor !== 'string' && acceptableFrom(rumor) > Date.now() ? 'future' : rumor
}

/** Until this time, the rumor is dated too far ahead. */
export function acceptableFrom(rumor: Rumor): number {
  return rumor.created_at * SECOND - MAX_AHEAD
}

/** `open` without the check of the date, for a caller that can keep a rumor until its time comes. */
export function unseal(keys: Keys, wrap: SignedEvent): Rumor | Flaw {
  if (!signatureHolds(wrap)) return 'wrap_signature'
  const sealed = unlock(wrap.content, () => conversationKey(keys.secretKey, wrap.pubkey))
  if (!isSignedEvent(sealed) || sealed.kind !== SEAL_KIND) return 'seal'
  if (sealed.tags.some((tag) => tag[0] !== 'expiration')) return 'seal'
  if (!verify(sealed)) return 'seal_signature'
  const inner = unlock(sealed.content, () => conversation(keys, sealed.pubkey))
  // A rumor must be unsigned, but some clients write `"sig": ""` or add fields. Only what the id covers is kept.
  if (!isRumor(inner) || (inner as Partial<SignedEvent>).sig) return 'rumor'
  const { id, pubkey, created_at, kind, tags, content } = inner
  const rumor = { id, pubkey, created_at, kind, tags, content }
  if (eventId(rumor) !== rumor.id) return 'rumor_id'
  return rumor.pubkey === sealed.pubkey ? rumor : 'author'
}

function unlock(payload: string, key: () => Uint8Array): unknown {
  return attempt(() => parseJson(decrypt(payload, key())))
}
