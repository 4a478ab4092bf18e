// Which of a contact's statements is the latest. Either clock may have been wrong when one was written or stored.
import { MINUTE } from '../time.ts'

const TOLERANCE = 10 * MINUTE

/** A date far ahead of my clock counts as now. */
export function believable(time: number): number {
  return time > Date.now() + TOLERANCE ? Date.now() : time
}

/** What was stored with a date that is still far ahead gives way to anything. */
export function supersedes(time: number, stored: number): boolean {
  return time >= stored || stored > Date.now() + TOLERANCE
}
