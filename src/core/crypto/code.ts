// A pairing code: six BIP-39 words, 66 bits. Stretched with scrypt it survives offline guessing, so it needs no PAKE.
import { randomInt, scrypt } from 'node:crypto'
import { wordlist } from '@scure/bip39/wordlists/english.js'
import { BridgeError } from '../errors.ts'
import { withOverrides } from '../overrides.ts'
import { fold } from '../text.ts'
import { type Keys, keysFrom } from './keys.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    code_length: { count: number }
    code_word: { word: string }
  }
}

const WORDS = 6
const SALT = 'agentbridge pairing v1'
/** Two sides meet only if they stretch the code alike. */
export const STRETCHING = withOverrides({ codeRounds: 2 ** 16 })

export function createCode(): string {
  return Array.from({ length: WORDS }, () => wordlist[randomInt(wordlist.length)]).join('-')
}

/** Takes any case and any separators. The first four letters of a word are enough, as BIP-39 makes them unique. */
export function parseCode(typed: string): string {
  const words = fold(typed).match(/\p{L}+/gu) ?? []
  if (words.length !== WORDS) throw new BridgeError('code_length', { count: words.length })
  const known = words.map((word) => {
    const match = wordlist.find((each) => (word.length >= 4 ? each.startsWith(word) : each === word))
    if (!match) throw new BridgeError('code_word', { word })
    return match
  })
  return known.join('-')
}

/** The one-time key on which the two sides meet. */
export function codeKeys(code: string): Promise<Keys> {
  return new Promise((resolve, reject) => {
    const cost = { N: STRETCHING.codeRounds, r: 8, p: 1, maxmem: 2 ** 27 }
    scrypt(code, SALT, 32, cost, (error, secretKey) => (error ? reject(error) : resolve(keysFrom(secretKey))))
  })
}
