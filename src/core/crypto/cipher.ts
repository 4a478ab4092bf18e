// NIP-44 v2: https://github.com/nostr-protocol/nips/blob/master/44.md
// nostr-tools pads the text. The rest runs on OpenSSL, since its JavaScript was most of the cost of sending a file.
import { createCipheriv, createHmac, randomBytes, timingSafeEqual } from 'node:crypto'
import { v2 } from 'nostr-tools/nip44'

const VERSION = 2
const NONCE_BYTES = 32
const MAC_BYTES = 32

interface MessageKeys {
  readonly cipherKey: Buffer
  readonly cipherNonce: Buffer
  readonly macKey: Buffer
}

const hmac = (key: Uint8Array, ...parts: Uint8Array[]): Buffer =>
  createHmac('sha256', key).update(Buffer.concat(parts)).digest()

/** HKDF-expand to 76 bytes. Node's `hkdf` cannot skip the extract step, which the conversation key has been through. */
function messageKeys(conversationKey: Uint8Array, nonce: Uint8Array): MessageKeys {
  const first = hmac(conversationKey, nonce, Buffer.of(1))
  const second = hmac(conversationKey, first, nonce, Buffer.of(2))
  const third = hmac(conversationKey, second, nonce, Buffer.of(3))
  const keys = Buffer.concat([first, second, third])
  return { cipherKey: keys.subarray(0, 32), cipherNonce: keys.subarray(32, 44), macKey: keys.subarray(44, 76) }
}

/** The same call encrypts and decrypts. OpenSSL takes the block counter as the first four bytes of the nonce. */
function chacha20({ cipherKey, cipherNonce }: MessageKeys, bytes: Uint8Array): Buffer {
  const counterAndNonce = Buffer.concat([Buffer.alloc(4), cipherNonce])
  return createCipheriv('chacha20', cipherKey, counterAndNonce).update(bytes)
}

export function encrypt(text: string, conversationKey: Uint8Array): string {
  const nonce = randomBytes(NONCE_BYTES)
  const keys = messageKeys(conversationKey, nonce)
  const ciphertext = chacha20(keys, v2.utils.pad(text))
  const mac = hmac(keys.macKey, nonce, ciphertext)
  return Buffer.concat([Buffer.of(VERSION), nonce, ciphertext, mac]).toString('base64')
}

/** Throws unless the payload is exactly what a holder of this key wrote. */
export function decrypt(payload: string, conversationKey: Uint8Array): string {
  const bytes = Buffer.from(payload, 'base64')
  // Node skips over what is not base64, where the NIP refuses it.
  if (bytes[0] !== VERSION || bytes.toString('base64') !== payload) throw new Error('This is not NIP-44 v2.')
  const nonce = bytes.subarray(1, 1 + NONCE_BYTES)
  const ciphertext = bytes.subarray(1 + NONCE_BYTES, -MAC_BYTES)
  const keys = messageKeys(conversationKey, nonce)
  const isAuthentic = timingSafeEqual(hmac(keys.macKey, nonce, ciphertext), bytes.subarray(-MAC_BYTES))
  if (!isAuthentic) throw new Error('The MAC does not match.')
  return v2.utils.unpad(chacha20(keys, ciphertext))
}
