import { randomBytes } from 'node:crypto'
import fc from 'fast-check'
import * as theirs from 'nostr-tools/nip44'
import { expect, test } from 'vitest'
import { decrypt, encrypt } from '../../src/core/crypto/cipher.ts'

const key = randomBytes(32)

test('we and nostr-tools read what the other encrypts', () => {
  const texts = fc.string({ unit: 'grapheme', minLength: 1, maxLength: 300, size: 'max' }).map((text) => `.${text}`)
  const agree = (text: string) => {
    expect(theirs.decrypt(encrypt(text, key), key)).toBe(text)
    expect(decrypt(theirs.encrypt(text, key), key)).toBe(text)
  }
  fc.assert(fc.property(texts, agree), { seed: 1, numRuns: 50, examples: [['x'.repeat(65_535)]] })
})

test('a payload with any byte changed, cut short, spelled loosely or under another key is refused', () => {
  const payload = encrypt('hola', key)
  const bytes = Buffer.from(payload, 'base64')
  const changed = [...bytes.keys()].map((at) => Buffer.from(bytes.with(at, bytes[at] ^ 1)).toString('base64'))
  const cut = [...bytes.keys()].map((length) => bytes.subarray(0, length).toString('base64'))
  for (const bad of [...changed, ...cut, `${payload}\n`, `#${payload}`]) expect(() => decrypt(bad, key)).toThrow()
  expect(() => decrypt(payload, randomBytes(32))).toThrow('MAC')
  expect(decrypt(payload, key)).toBe('hola')
})
