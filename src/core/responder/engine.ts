import type { Fence } from '../fence/fence.ts'
import type { Lines } from '../fence/types.ts'

export interface Question {
  /** The owner's name for the contact. */
  readonly from: string
  readonly text: string
  /** The same contact's earlier questions in this thread, oldest first. */
  readonly earlier: readonly { readonly question: string; readonly answer: string | null }[]
}

export interface Reply {
  readonly answer: string
  readonly confidence: 'sure' | 'likely' | 'unknown'
  /** Best first. */
  readonly citations?: readonly Lines[]
}

/** The five tools, bound to one ticket. They are all that an engine gets. */
export interface Tools extends Fence {
  question(): Promise<Question>
  reply(reply: Reply): Promise<void>
}

/** What keeps an engine from answering anybody. It is the owner's to mend, so it costs the asker no try. */
export interface Trouble {
  readonly code:
    | 'not_installed'
    | 'will_not_start'
    | 'logged_out'
    | 'billing'
    | 'unknown_model'
    | 'rate_limited'
    | 'overloaded'
    | 'refused'
    | 'unexpected_tools'
    | 'unproved'
    | 'profile_has_instructions'
    | 'bad_persona'
    | 'no_scope'
    | 'system'
  /** A short fact from the engine or the system, never from a question or a file. */
  readonly detail?: string
  /** When it will be tried again. An engine sets it only if the vendor names a time. */
  readonly resumesAt?: number
}

export interface Usage {
  readonly model: string
  /** Cached ones included. */
  readonly inputTokens: number
  readonly outputTokens: number
  /** The agent's own estimate at API prices, where it gives one. */
  readonly costUsd?: number
}

/** One try at one ticket. */
export interface Run {
  readonly tools: Tools
  /** The owner's standing instructions, for an engine that has a model. */
  readonly persona?: string
  /** Where a private folder can be made for the run. */
  readonly scratch: string
  readonly signal: AbortSignal
}

/** Only a call of `reply` means success, so this does not say. */
export interface Outcome {
  readonly usage?: Usage
  readonly trouble?: Trouble
}

export type Engine = (run: Run) => Promise<Outcome>
