import { BridgeError } from '../errors.ts'
import { fold } from '../text.ts'

// How long a text on the wire may be, in UTF-16 units.
export const MAX_NOTE = 500
export const MAX_ABOUT = 300
const MAX_TEXT_BYTES = 16 * 1024

/** Every text is also limited in UTF-8 bytes. */
export function withinLimit(text: string, units: number): boolean {
  return text.length <= units && Buffer.byteLength(text) <= MAX_TEXT_BYTES
}

/** A contact's budget as it was typed: a count from 1, perhaps in groups of three digits. `default` gives null. */
export function parseBudget(name: string, value?: string): number | null | undefined {
  if (value === undefined) return undefined
  const typed = fold(value)
  if (typed === 'default') return null
  const digits = /^\d{1,3}([,_ ]\d{3})+$/.test(typed) ? typed.replace(/\D/g, '') : typed
  if (!/^[1-9]\d{0,11}$/.test(digits))
    throw new BridgeError('invalid_value', { name, value, expected: '1, 2, 3…, default' })
  return Number(digits)
}
