import * as z from 'zod/mini'
import { claimed } from '../claim.ts'
import { type Contact, updateContact } from '../contacts/contacts.ts'
import { senderOf } from '../contacts/handler.ts'
import { I_ASK } from '../contacts/permissions.ts'
import { filled, generation, limited, uuid, version } from '../contacts/schemas.ts'
import { TICKET_KIND } from '../contacts/wire.ts'
import type { Handler } from '../courier/handler.ts'
import { acknowledge } from '../courier/notices.ts'
import { type OutboxKey, queuedRumor, slowDown, withdraw } from '../courier/outbox.ts'
import { parcelOf, unsentParts } from '../courier/parts.ts'
import { reader } from '../courier/schemas.ts'
import { EXTENSION_KIND } from '../courier/wire.ts'
import type { Rumor } from '../crypto/event.ts'
import type { Home } from '../home.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { noteReply } from '../teams/messages.ts'
import { LIFETIME } from '../time.ts'
import { admit, receiveWithdrawal } from './admission.ts'
import { announceOutcome, refuse, stopAnswer } from './answering.ts'
import { isLong } from './files.ts'
import { pruneHistory } from './pruning.ts'
import { answerMayLeave, grantOf } from './release.ts'
import { REVOKED } from './revoke.ts'
import { isOpen, REASONS, WAITING_FOR } from './states.ts'
import { moveTicket, openTickets, setWaiting, ticketOnWire } from './tickets.ts'
import type { Ticket } from './types.ts'
import { MAX_ANSWER, MAX_QUESTION, MAX_SOURCE, readAnswer, readRefusal, ticketKey } from './wire.ts'

const common = { v: version, questionId: uuid }
const readMessage = reader(
  TICKET_KIND,
  z.discriminatedUnion('type', [
    z.strictObject({ ...common, type: z.literal('question'), generation, text: filled(MAX_QUESTION) }),
    z.strictObject({ ...common, type: z.literal('receipt') }),
    z.strictObject({
      ...common,
      type: z.literal('answer'),
      text: limited(MAX_ANSWER),
      source: filled(MAX_SOURCE),
      confidence: z.enum(['seguro', 'creo', 'no_se']),
    }),
    z.strictObject({ ...common, type: z.literal('rejected'), reason: z.enum(REASONS) }),
  ]),
)
const readWithdrawal = reader(EXTENSION_KIND, z.object({ type: z.literal('withdraw'), questionId: uuid }))

type TicketReply = Exclude<ReturnType<typeof readMessage>, { type: 'question' } | undefined>

export function ticketsHandler(home: Home): Handler {
  return {
    async receive(tx, incoming) {
      const message = readMessage(incoming.rumor) ?? readWithdrawal(incoming.rumor)
      const contact = message && (await senderOf(tx, incoming))
      if (!message || !contact) return false
      if (message.type !== 'question' && message.type !== 'withdraw')
        return receiveReply(tx, contact, message, incoming.rumor)
      if (!(await claimed.read(tx))) return false
      if (message.type === 'question') return admit(tx, home, contact, message, incoming)
      await receiveWithdrawal(tx, home, contact, message.questionId)
      return acknowledge(tx, home.keys, incoming, `withdraw ${message.questionId.slice(0, 2)}`)
    },
    async sent(tx, key) {
      const asked = await ticketOf(tx, key, 'question')
      if (asked) await noteIfPublished(tx, asked)
      const mayBeItsChunk = parcelOf(key) === undefined ? [] : await openTickets(tx, 'out', key.recipient)
      for (const ticket of mayBeItsChunk) await noteIfPublished(tx, ticket)
    },
    // A revocation, by me on another machine or by a team's admin, may be waiting on a relay.
    waitsForReading: ['outcome'],
    async mayLeave(key, rumor) {
      const isAnswer = key.topic === 'outcome' && readMessage(rumor)?.type === 'answer'
      const ticket = isAnswer ? await ticketOf(home.store, key, 'outcome') : undefined
      return !ticket || answerMayLeave(home, home.store, ticket)
    },
    async vetoed(tx, key) {
      const ticket = await ticketOf(tx, key, 'outcome')
      if (!ticket) return
      const refusal = (await grantOf(tx, ticket)) ? ({ reason: 'unanswered', detail: 'withheld' } as const) : REVOKED
      const stopped = await stopAnswer(tx, ticket, refusal)
      if (stopped) await announceOutcome(tx, home, stopped, 'once')
    },
    async expired(tx, key) {
      const asked = await ticketOf(tx, key, 'question')
      if (asked) await moveTicket(tx, asked, 'expiry')
      const decided = await ticketOf(tx, key, 'outcome')
      if (decided) await stopAnswer(tx, decided, { reason: 'expired' })
    },
    async tidy(tx, now) {
      for (const ticket of await openTickets(tx, 'in')) {
        if (ticket.createdAt < now - LIFETIME) await refuse(tx, home, ticket, 'expired')
      }
      await pruneHistory(tx, now)
    },
  }
}

/** The ticket behind an outbox row, if the row has this topic. */
async function ticketOf(db: Reader, key: OutboxKey, topic: 'question' | 'outcome'): Promise<Ticket | undefined> {
  if (key.topic !== topic) return undefined
  return ticketOnWire(db, key.recipient, topic === 'question' ? 'out' : 'in', key.subject)
}

/** A question is `sent` once a relay has it, and every chunk of what it carries. */
async function noteIfPublished(tx: Transaction, ticket: Ticket): Promise<void> {
  if (ticket.state !== 'sending' || ticket.unsent) return
  const hasChunks = ticket.files.length > 0 || isLong(ticket.question)
  const header = hasChunks ? await queuedRumor(tx, ticketKey('question', ticket)) : undefined
  if (header && (await unsentParts(tx, header.id, ticket.pubkey)).count > 0) return
  await moveTicket(tx, ticket, 'published')
}

async function receiveReply(tx: Transaction, contact: Contact, reply: TicketReply, rumor: Rumor): Promise<boolean> {
  const ticket = await ticketOnWire(tx, contact.pubkey, 'out', reply.questionId)
  if (!ticket) return false
  if (ticket.teamId) await noteReply(tx, ticket.teamId, contact.pubkey)
  if (reply.type === 'receipt') {
    await receiveReceipt(tx, ticket, rumor)
    return true
  }
  await withdraw(tx, ticketKey('question', ticket))
  if (reply.type === 'answer') {
    await moveTicket(tx, ticket, 'answer', { answer: readAnswer(reply, rumor), unread: true })
    return true
  }
  await moveTicket(tx, ticket, 'refusal', readRefusal(reply.reason, rumor))
  // The revocation itself may have been lost, or gone to another home of mine.
  const endsApproval =
    ticket.teamId === null && ticket.generation === contact.theirGeneration && contact.iAsk === 'approved'
  if (reply.reason === 'stale_generation' && endsApproval)
    await updateContact(tx, contact.pubkey, { iAsk: I_ASK.approved.revocation })
  return true
}

async function receiveReceipt(tx: Transaction, ticket: Ticket, { tags }: Rumor): Promise<void> {
  if (await moveTicket(tx, ticket, 'receipt')) await slowDown(tx, ticketKey('question', ticket))
  const [, word, time] = tags.find(([name]) => name === 'waiting') ?? []
  const waitingFor = WAITING_FOR.find((known) => known === word)
  const isNewer = Number.isSafeInteger(Number(time)) && Number(time) > ticket.waitingAt
  if (waitingFor && isNewer && isOpen(ticket)) await setWaiting(tx, ticket, waitingFor, Number(time))
}
