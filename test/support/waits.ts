import { atEnd } from './cleanup.ts'

/** Changes some of a table of waits in this process, until the test file ends. */
export function shorten<Waits extends object>(waits: Waits, shorter: Partial<Waits>) {
  const before = { ...waits }
  Object.assign(waits, shorter)
  atEnd(() => Object.assign(waits, before))
}
