// A receipt tells the asker that their question has arrived, and what it waits for.
import { takes } from '../contacts/accepts.ts'
import { type Contact, getContact } from '../contacts/contacts.ts'
import { ticketRumor } from '../contacts/wire.ts'
import { enqueue, type Policy } from '../courier/outbox.ts'
import type { Home } from '../home.ts'
import { readScope } from '../scopes/scopes.ts'
import { Duty } from '../store/duty.ts'
import type { Reader, Store, Transaction } from '../store/store.ts'
import { turnAwaits } from './quotas.ts'
import { grantOf } from './release.ts'
import type { WaitingFor } from './states.ts'
import { lastWaitedFor, openTickets, setWaiting } from './tickets.ts'
import type { Ticket } from './types.ts'
import { ticketKey } from './wire.ts'

export const RECEIPT_TIMING = { delay: 100 }

/** The responder's own duty, of whose health only this much matters here. */
const responder = new Duty<{ readonly paused: boolean }>('responder')

/** Looking takes a lock, so one look serves all the questions of a transaction. */
const looks = new WeakMap<Transaction, Promise<boolean>>()

function isResponding(tx: Transaction, store: Store): Promise<boolean> {
  const look = looks.get(tx) ?? responder.health(store).then((health) => health?.paused === false)
  looks.set(tx, look)
  return look
}

async function whatItWaitsFor(db: Reader, ticket: Ticket, contact: Contact, responding: boolean): Promise<WaitingFor> {
  if (ticket.state === 'held') return 'person'
  if (!responding) return 'responder'
  if (ticket.state === 'answering') return 'engine'
  const [turn, grant] = await Promise.all([turnAwaits(db, contact), grantOf(db, ticket)])
  if (turn) return turn
  return grant && (await readScope(db, grant.scope)) ? 'engine' : 'responder'
}

/** Notes what an open ticket waits for now. Gives the same object if that has not changed. */
export async function noteWaiting(
  tx: Transaction,
  home: Home,
  ticket: Ticket,
  contact: Contact,
  responding?: boolean,
): Promise<Ticket> {
  const waitingFor = await whatItWaitsFor(tx, ticket, contact, responding ?? (await isResponding(tx, home.store)))
  if (waitingFor === ticket.waitingFor) return ticket
  return setWaiting(tx, ticket, waitingFor, Math.max(Date.now(), ticket.waitingAt + 1))
}

export async function sendReceipt(
  tx: Transaction,
  home: Home,
  ticket: Ticket,
  policy: Policy,
  delay = 0,
): Promise<void> {
  const { questionId, waitingAt, createdAt } = ticket
  const waitingFor = ticket.waitingFor ?? (await lastWaitedFor(tx, ticket))
  const tags = waitingFor ? [['waiting', waitingFor, String(waitingAt)]] : []
  const rumor = ticketRumor(home.keys, { type: 'receipt', questionId }, tags, createdAt)
  return enqueue(tx, { ...ticketKey('receipt', ticket), rumor, policy, delay })
}

/** An answer with no model, or a pass, is ready at once, and then a receipt would only hold it up. */
export async function sendFirstReceipt(tx: Transaction, home: Home, ticket: Ticket, contact: Contact): Promise<void> {
  const noted = await noteWaiting(tx, home, ticket, contact)
  const mayBeNeedless = noted.waitingFor === 'engine' && takes(contact, 'reasons')
  await sendReceipt(tx, home, noted, 'once', mayBeNeedless ? RECEIPT_TIMING.delay : 0)
}

/** Sends a new receipt if the ticket now waits for something else, and the asker's program would show that. */
export async function refreshReceipt(
  tx: Transaction,
  home: Home,
  ticket: Ticket,
  responding?: boolean,
): Promise<Ticket> {
  const contact = (await getContact(tx, ticket.pubkey)) as Contact
  const noted = await noteWaiting(tx, home, ticket, contact, responding)
  if (noted !== ticket && takes(contact, 'reasons')) await sendReceipt(tx, home, noted, 'once')
  return noted
}

/** For when the responder starts, stops, pauses or resumes. With a key, only that contact is told. */
export async function tellWaiting(tx: Transaction, home: Home, responding: boolean, pubkey?: string): Promise<void> {
  for (const ticket of await openTickets(tx, 'in', pubkey)) await refreshReceipt(tx, home, ticket, responding)
}
