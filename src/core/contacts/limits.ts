// How long a text on the wire may be, in UTF-16 units.
export const MAX_NOTE = 500
export const MAX_ABOUT = 300
const MAX_TEXT_BYTES = 16 * 1024

/** Every text is also limited in UTF-8 bytes. */
export function withinLimit(text: string, units: number): boolean {
  return text.length <= units && Buffer.byteLength(text) <= MAX_TEXT_BYTES
}
