// Asking, answering by hand, and reading tickets.
import { findContact } from '../contacts/contacts.ts'
import type { Home } from '../home.ts'
import { attachedTo } from '../tickets/files.ts'
import { searchTickets, type TicketFilter, wholeThread } from '../tickets/history.ts'
import { markAnswersRead } from '../tickets/pruning.ts'
import * as tickets from '../tickets/tickets.ts'
import type { QuestionFile, Ticket } from '../tickets/types.ts'
import { type ContactUsage, usageSince } from '../tickets/usage.ts'
import type { TicketHead, TicketSearch } from '../tickets/window.ts'
import { DAY } from '../time.ts'

export { answerByHand, type OwnersWord } from '../tickets/answering.ts'
export {
  type AskOptions,
  ask,
  awaitTicket,
  checkQuestion,
  type QuestionOptions,
  withdrawQuestion,
} from '../tickets/asking.ts'
export { readQuestionFiles } from '../tickets/attaching.ts'
export { type Detail, isOpen, type Reason, type TicketState } from '../tickets/states.ts'
export { type Answer, type Citation, CONFIDENCES, type Confidence, type Step } from '../tickets/types.ts'
export { viewTicket } from '../tickets/view.ts'
export { ticketKey } from '../tickets/wire.ts'
export type { ContactUsage, QuestionFile, Ticket, TicketHead, TicketSearch }

/** By its id, or a unique start of it. */
export function findTicket({ store }: Home, id: string): Promise<Ticket> {
  return tickets.findTicket(store, id)
}

export function getTicket({ store }: Home, id: string): Promise<Ticket | undefined> {
  return tickets.getTicket(store, id)
}

/** Newest first. */
export async function listTickets(
  { store }: Home,
  { contact, ...filter }: Omit<TicketFilter, 'pubkey'> & { contact?: string } = {},
): Promise<Ticket[]> {
  const pubkey = contact === undefined ? undefined : (await findContact(store, contact)).pubkey
  return searchTickets(store, { ...filter, pubkey })
}

/** The ticket with all that it follows up and all that follows it up, oldest first. */
export function threadOf({ store }: Home, ticket: Ticket): Promise<Ticket[]> {
  return wholeThread(store, ticket)
}

/** The texts that came with the question. */
export function filesOf({ store }: Home, ticket: Ticket): Promise<QuestionFile[]> {
  return attachedTo(store, ticket)
}

/** Call it once their answers have been shown. Until then `history-days` spares them. */
export function markRead({ store }: Home, shown: readonly Ticket[]): Promise<void> {
  return markAnswersRead(store, shown)
}

/** What each contact's questions have cost, dearest first. */
export function readUsage({ store }: Home, days: number): Promise<ContactUsage[]> {
  return usageSince(store, Date.now() - days * DAY)
}
