import { isUtf8 } from 'node:buffer'
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js'
import { BridgeError } from './errors.ts'

declare module './errors.ts' {
  interface ErrorDetails {
    not_text: { path: string }
  }
}

export interface Decoded {
  /** Each byte that could not be decoded stands as U+FFFD. */
  readonly text: string
  readonly hasBadByte: boolean
  readonly hasNul: boolean
}

/** The WHATWG decode: by the byte order mark, else as UTF-8. Nothing is guessed, and ripgrep reads files the same way. */
export function decodeText(bytes: Uint8Array): Decoded {
  const text = legacyHookDecode(bytes, 'utf-8')
  // Valid UTF-8 may spell out U+FFFD itself.
  return { text, hasBadByte: text.includes('\ufffd') && !isUtf8(bytes), hasNul: text.includes('\0') }
}

/** Undefined unless all of it is text. */
export function wholeText(bytes: Uint8Array): string | undefined {
  const { text, hasBadByte, hasNul } = decodeText(bytes)
  return hasBadByte || hasNul ? undefined : text
}

export function requireText(bytes: Uint8Array, path: string): string {
  const text = wholeText(bytes)
  if (text === undefined) throw new BridgeError('not_text', { path })
  return text
}
