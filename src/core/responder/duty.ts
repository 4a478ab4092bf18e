// What other processes may know of the responder. `status` loads this, so it imports nothing heavy.
import { Duty } from '../store/duty.ts'
import { setting } from '../store/settings.ts'
import type { EngineTrouble } from './engine.ts'
import type { EngineName } from './settings.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    responder_running: { suspended?: boolean }
  }
}

export interface ResponderHealth {
  readonly engine: EngineName
  /** The engine's profile, which the remedy for a login must name. */
  readonly profile: string | null
  /** Questions being answered now, of at most `parallel`. */
  readonly busy: number
  readonly parallel: number
  readonly paused: boolean
  /** Why questions are waiting, until one gets through again. */
  readonly trouble: EngineTrouble | null
}

export const responderDuty = new Duty<ResponderHealth>('responder')

/** While it is set, questions in hand are finished and no more are taken, by whichever process is the responder. */
export const responderPaused = setting('responder-paused', false)
