// Asking, answering by hand, and reading tickets.
import { findContact } from '../contacts/contacts.ts'
import type { Home } from '../home.ts'
import type { Ticket } from '../tickets/tickets.ts'
import * as tickets from '../tickets/tickets.ts'
import type { Activity, TicketHead, TicketSearch } from '../tickets/window.ts'
import * as window from '../tickets/window.ts'

export { answerByHand, type OwnersWord } from '../tickets/answering.ts'
export { type AskOptions, ask, awaitTicket, checkQuestion } from '../tickets/asking.ts'
export { type Detail, isOpen, type Reason, type TicketState } from '../tickets/states.ts'
export type { Answer, Citation, Step, Usage as TicketUsage } from '../tickets/tickets.ts'
export { type TicketView, viewTicket } from '../tickets/view.ts'
export { ticketKey } from '../tickets/wire.ts'
export type { Activity, Ticket, TicketHead, TicketSearch }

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
  filter: { open?: boolean; contact?: string } = {},
): Promise<Ticket[]> {
  const pubkey = filter.contact === undefined ? undefined : (await findContact(store, filter.contact)).pubkey
  return tickets.listTickets(store, { open: filter.open, pubkey })
}

/** Newest first: up to `reach` on each side of `seq`. */
export function ticketsAround(
  { store }: Home,
  seq: number,
  reach: number,
  search?: TicketSearch,
): Promise<TicketHead[]> {
  return window.ticketsAround(store, seq, reach, search)
}

export function readActivity({ store }: Home, since: number): Promise<Activity> {
  return window.readActivity(store, since)
}
