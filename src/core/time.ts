export const SECOND = 1000
export const MINUTE = 60 * SECOND
export const HOUR = 60 * MINUTE
export const DAY = 24 * HOUR

/** How long a request, a question or a message keeps trying to arrive. */
export const LIFETIME = 7 * DAY

/** The longest delay that a Node timer can hold. */
export const LONGEST_TIMER = 2 ** 31 - 1

/** Nostr dates are in seconds; everything else here is in milliseconds. */
export function toSeconds(milliseconds: number = Date.now()): number {
  return Math.floor(milliseconds / SECOND)
}
