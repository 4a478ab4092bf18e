import { STRETCHING } from '../../src/core/crypto/code.ts'
import { atEnd } from './cleanup.ts'

/** Changes some of a table of waits in this process, until the test file ends. */
export function shorten<Waits extends object>(waits: Waits, shorter: Partial<Waits>) {
  const before = { ...waits }
  Object.assign(waits, shorter)
  atEnd(() => Object.assign(waits, before))
}

/** Changes some waits, by name, in every command that this test file starts. */
export function timeCommands(waits: object) {
  const before = JSON.parse(process.env.AGENTBRIDGE_TIMING ?? '{}')
  process.env.AGENTBRIDGE_TIMING = JSON.stringify({ ...before, ...waits })
}

/** Stretching a pairing code takes each side a quarter of a second. */
export function pairQuickly() {
  const quick = { codeRounds: 16 }
  shorten(STRETCHING, quick)
  timeCommands(quick)
}
