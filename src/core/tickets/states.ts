import type { Transitions } from '../transitions.ts'

export type OutgoingState = 'sending' | 'sent' | 'received' | 'answered' | 'rejected' | 'lost'
export type IncomingState = 'queued' | 'answering' | 'held' | 'answered' | 'rejected'
export type TicketState = OutgoingState | IncomingState

export type OutgoingEvent = 'published' | 'receipt' | 'answer' | 'refusal' | 'expiry'
export type IncomingEvent = 'start' | 'put_back' | 'hold' | 'answer' | 'refusal' | 'withdrawal'

export const OUTGOING: Transitions<OutgoingState, OutgoingEvent> = {
  sending: { published: 'sent', receipt: 'received', answer: 'answered', refusal: 'rejected', expiry: 'lost' },
  sent: { receipt: 'received', answer: 'answered', refusal: 'rejected', expiry: 'lost' },
  received: { answer: 'answered', refusal: 'rejected', expiry: 'lost' },
  // Lost means only that no outcome had arrived. One that still does is not thrown away.
  lost: { answer: 'answered', refusal: 'rejected' },
  answered: {},
  rejected: {},
}

export const INCOMING: Transitions<IncomingState, IncomingEvent> = {
  queued: { start: 'answering', hold: 'held', answer: 'answered', refusal: 'rejected' },
  answering: { put_back: 'queued', hold: 'held', answer: 'answered', refusal: 'rejected' },
  held: { answer: 'answered', refusal: 'rejected' },
  // An answer that waits to leave is stopped: its permission has ended, or a file that it came from is closed.
  answered: { withdrawal: 'rejected' },
  rejected: {},
}

export function isOpen({ state }: { readonly state: TicketState }): boolean {
  return state !== 'answered' && state !== 'rejected' && state !== 'lost'
}

export const REASONS = ['expired', 'limit', 'unanswered', 'stale_generation'] as const
export type Reason = (typeof REASONS)[number]

/** What a refusal adds to its reason, in a tag. Only version 1.0 sends `open_limit`. */
export const DETAILS = [
  'open_limit',
  'daily_limit',
  'token_limit',
  'total_token_limit',
  'declined',
  'failed',
  'revoked',
  'withdrawn',
  'withheld',
  'damaged',
  'not_shared',
  'passed',
] as const
export type Detail = (typeof DETAILS)[number]

/** Why a question that has arrived has no outcome yet. `responder` means that nothing is answering there. */
export const WAITING_FOR = ['person', 'responder', 'engine'] as const
export type WaitingFor = (typeof WAITING_FOR)[number]
