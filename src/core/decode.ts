import { isUtf8 } from 'node:buffer'
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js'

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
