import { BridgeError } from './errors.ts'
import { normalize } from './unicode.ts'

/** Controls other than tab and newline, and the marks that reorder text. */
export const UNSAFE_CHARACTERS = /(?![\t\n])[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu

/** Makes another person's text safe to show in a terminal. */
export function inert(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(UNSAFE_CHARACTERS, '')
}

export function oneLine(text: string): string {
  return inert(text.replace(/\s+/g, ' ')).trim()
}

/** Characters that show nothing would let two names look the same. */
export function withoutInvisibles(text: string): string {
  return text.replace(/\p{Default_Ignorable_Code_Point}/gu, '')
}

/** The form in which two spellings compare equal: no case, no accents, no stray spaces. */
export function fold(text: string): string {
  return normalize(text, 'NFKD').replace(/\p{M}/gu, '').toLowerCase().trim()
}

/** Cuts to a number of UTF-16 units without splitting a surrogate pair. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`
}

/** Parses another program's JSON; what is not JSON becomes undefined, for a schema to refuse. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/** One word of a POSIX command line, for a hint that may be pasted into a shell. */
export function shellWord(text: string): string {
  return /^[\p{L}\p{N}_@./:-]+$/u.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`
}

/** The value that was typed for the flag or argument `name`, whatever its case. */
export function oneOf<Value extends string>(name: string, typed: string, values: readonly Value[]): Value {
  const found = values.find((each) => each === fold(typed))
  if (!found) throw new BridgeError('invalid_value', { name, value: typed, expected: values.join(', ') })
  return found
}

/** `main` for `refs/heads/main`. */
export const shortRef = (ref: string): string => ref.replace(/^refs\/(?:heads|tags|remotes)\//, '')
