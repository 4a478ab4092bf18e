import type { Lines, Revision } from '../fence/types.ts'
import type { RelayTrouble } from '../relays/types.ts'
import type { Detail, Reason, TicketState, WaitingFor } from './states.ts'

export interface Citation extends Lines {
  /** The answerer's machine saw those lines shown to the engine. */
  readonly verified: boolean
  /** Those lines as the engine saw them, masked. It ends in `…` if it was cut to fit the envelope. */
  readonly quote?: string
  /** Only from a scope with a ref or history. Null for lines that are not committed. */
  readonly commit?: string | null
}

export const CONFIDENCES = ['sure', 'likely', 'unknown'] as const
export type Confidence = (typeof CONFIDENCES)[number]

export interface Answer {
  readonly text: string
  readonly confidence: Confidence
  readonly source: string
  readonly citations: readonly Citation[]
  /** Only from a scope with a ref or history. */
  readonly revision?: Revision
  /** Set when no engine wrote it. */
  readonly by?: 'person'
}

/** One thing that the engine did through the fence. `paths` are the files whose past it was shown. */
export type Step =
  | { readonly tool: 'list'; readonly path: string }
  | { readonly tool: 'search'; readonly query: string; readonly hits: readonly Lines[] }
  | ({ readonly tool: 'read' } & Lines)
  | ({ readonly tool: 'blame'; readonly paths: readonly string[] } & Lines)
  | { readonly tool: 'refused'; readonly path: string; readonly problem: string }
  | { readonly tool: 'log'; readonly path?: string; readonly query?: string; readonly paths: readonly string[] }
  | { readonly tool: 'show'; readonly commit: string; readonly paths: readonly string[] }

export interface TicketUsage {
  readonly engine: string
  readonly model?: string
  readonly inputTokens?: number
  readonly outputTokens?: number
  readonly costUsd?: number
}

/** The limit that a refused question went over. */
export interface ReachedLimit {
  readonly max: number
  readonly resetsAt: number
}

/** A text that the asker attached to a question. */
export interface QuestionFile {
  readonly name: string
  readonly text: string
}

export interface Ticket {
  /** Rises with each ticket in this home. */
  readonly seq: number
  readonly id: string
  readonly direction: 'out' | 'in'
  readonly contact: string
  readonly pubkey: string
  /** The id on the wire. It is `id` too, unless that was taken, or the question went to a whole team. */
  readonly questionId: string
  /** The team whose grant it rests on, by its id and my name for it. Null under a direct approval. */
  readonly teamId: string | null
  readonly team: string | null
  /** It was asked of whoever in that team knows, and not by name. */
  readonly toTeam: boolean
  readonly generation: number
  /** The `id` of the ticket that this one follows up. */
  readonly follows: string | null
  readonly question: string
  readonly files: readonly { readonly name: string; readonly bytes: number }[]
  readonly state: TicketState
  readonly waitingFor: WaitingFor | null
  /** When the answerer said so, by their clock. */
  readonly waitingAt: number
  readonly reason: Reason | null
  readonly detail: Detail | null
  /** Why a person declined, in their words. */
  readonly note: string | null
  readonly limit: ReachedLimit | null
  /** While held, the draft. */
  readonly answer: Answer | null
  /** My answer was stopped on its way, but a relay may already have had it. */
  readonly mayHaveArrived: boolean
  /** Their answer has not been shown to me yet. */
  readonly unread: boolean
  readonly steps: readonly Step[]
  readonly usage: TicketUsage | null
  readonly tries: number
  /** The question, or for an incoming ticket its outcome, is on no relay yet. */
  readonly unsent: boolean
  /** Why not. */
  readonly trouble: RelayTrouble | null
  readonly createdAt: number
  readonly startedAt: number | null
  readonly closedAt: number | null
}

export type TicketChanges = Partial<
  Pick<Ticket, 'reason' | 'detail' | 'note' | 'limit' | 'answer' | 'unread' | 'usage' | 'tries' | 'startedAt'>
>
