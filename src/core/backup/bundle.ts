// A key bundle is one line: a NIP-49 key, then the state, gzipped and encrypted to that same key with NIP-44.
// https://github.com/nostr-protocol/nips/blob/master/49.md
import { gunzipSync, gzipSync } from 'node:zlib'
import { decode } from 'nostr-tools/nip19'
import * as nip44 from 'nostr-tools/nip44'
import * as nip49 from 'nostr-tools/nip49'
import { conversationKey } from '../crypto/curve.ts'
import { HEX_32, isSecretKey, type Keys, keysFrom } from '../crypto/keys.ts'
import { decodeText } from '../decode.ts'
import { BridgeError, messageOf, type NoDetails } from '../errors.ts'
import type { BundledState } from './state.ts'

export type KeyProblem = 'not_a_key' | 'public' | 'mangled' | 'newer'

declare module '../errors.ts' {
  interface ErrorDetails {
    invalid_key: { problem: KeyProblem }
    wrong_password: NoDetails
  }
}

const PREFIX = 'agentbridge-key-2'
/** Version 1.0's state is its tables alone, as of the store's fourth migration. */
const FIRST_PREFIX = 'agentbridge-key-1'
const RAW_KEY_BYTES = 32
/** NIP-44 holds 64 KB at a time. */
const PART = /.{1,60000}/g

export interface OpenedBundle {
  readonly keys: Keys
  /** Undefined for a bare key. */
  readonly state?: BundledState
}

export function sealBundle(keys: Keys, state: BundledState, password: string): string {
  const key = conversationKey(keys.secretKey, keys.pubkey)
  const parts = gzipSync(JSON.stringify(state)).toString('base64').match(PART) ?? []
  return [PREFIX, nip49.encrypt(keys.secretKey, password), ...parts.map((part) => nip44.encrypt(part, key))].join(':')
}

/**
 * Takes a bundle, an ncryptsec, an nsec, a hex key, an identity.json or agent-wormhole's identity.key. Only the first
 * two ask for the password.
 */
export async function openBundle(saved: Buffer, password: () => Promise<string>): Promise<OpenedBundle> {
  // No written form of a key is this short, and 32 random bytes are almost never text.
  if (saved.length === RAW_KEY_BYTES && /[^\t\n\r -~]/.test(saved.toString('latin1'))) return { keys: checked(saved) }
  const text = tidy(decodeText(saved).text)
  const [first = '', locked = '', ...parts] = text.split(':')
  if (first === PREFIX || first === FIRST_PREFIX) {
    const keys = await unlock(locked, password)
    const key = conversationKey(keys.secretKey, keys.pubkey)
    const packed = intact(() => parts.map((part) => nip44.decrypt(part, key)).join(''))
    const state = intact(() => JSON.parse(String(gunzipSync(Buffer.from(packed, 'base64')))))
    return { keys, state: first === PREFIX ? state : { version: 4, tables: state } }
  }
  const code = text.toLowerCase().replace(/^nostr:/, '')
  if (code.startsWith('ncryptsec1')) return { keys: await unlock(code, password) }
  if (code.startsWith('nsec1')) return { keys: checked(intact(() => decode(code).data as Uint8Array)) }
  if (HEX_32.test(code)) return { keys: checked(Buffer.from(code, 'hex')) }
  if (/^agentbridge-key-\d+:/.test(text)) throw invalid('newer')
  throw invalid(/^(agentbridge:|npub1|nprofile1)/.test(code) ? 'public' : 'not_a_key')
}

/** Every form is ASCII without spaces, so dropping all else undoes wrapped lines. */
function tidy(saved: string): string {
  const text = saved.replace(/[^!-~]/g, '')
  const field = /"(?:bundle|secretKey)":"([^"]*)"/.exec(text)?.[1]
  return (field ?? text).replace(/["'`<>]/g, '')
}

async function unlock(locked: string, password: () => Promise<string>): Promise<Keys> {
  const typed = await password()
  try {
    return checked(nip49.decrypt(locked, typed))
  } catch (error) {
    throw /invalid tag/i.test(messageOf(error)) ? new BridgeError('wrong_password', {}) : invalid('mangled')
  }
}

function checked(secretKey: Uint8Array): Keys {
  if (!isSecretKey(secretKey)) throw invalid('mangled')
  return keysFrom(secretKey)
}

/** A library's own error may quote the secret, so it is never passed on. */
function intact<Result>(read: () => Result): Result {
  try {
    return read()
  } catch {
    throw invalid('mangled')
  }
}

function invalid(problem: KeyProblem): BridgeError {
  return new BridgeError('invalid_key', { problem })
}
