import { randomUUID } from 'node:crypto'
import { findContact } from '../contacts/contacts.ts'
import type { Permission } from '../contacts/permissions.ts'
import { ticketRumor, withinLimit } from '../contacts/wire.ts'
import { enqueue } from '../courier/outbox.ts'
import { fitsEnvelope } from '../crypto/event.ts'
import { BridgeError, type NoDetails } from '../errors.ts'
import { refuseSecrets } from '../fence/mask/secrets.ts'
import type { Home } from '../home.ts'
import type { WaitOptions } from '../store/store.ts'
import { isOpen } from './states.ts'
import { addTicket, findTicket, getTicket, type Ticket } from './tickets.ts'
import { MAX_QUESTION, ticketKey, tidyText } from './wire.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    empty_question: NoDetails
    question_too_long: { length: number; max: number }
    may_not_ask: { name: string; state: Exclude<Permission, 'approved'> }
    wrong_follow_up: { id: string; name: string }
  }
}

export interface AskOptions {
  /** An earlier ticket of mine with the same contact. */
  readonly followUp?: string
  readonly allowSecrets?: boolean
}

/** Throws unless this could be asked, and gives it as it would be sent. */
export async function checkQuestion(typed: string, allowSecrets = false): Promise<string> {
  const question = tidyText(typed)
  if (!question) throw new BridgeError('empty_question', {})
  if (!withinLimit(question, MAX_QUESTION)) throw tooLong(question)
  if (!allowSecrets) await refuseSecrets(question, 'question')
  return question
}

export async function ask(
  home: Home,
  name: string,
  typed: string,
  { followUp, allowSecrets }: AskOptions = {},
): Promise<Ticket> {
  const { keys } = home
  const question = await checkQuestion(typed, allowSecrets)
  return home.store.transaction(async (tx) => {
    const { pubkey, iAsk, theirGeneration: generation, name: known } = await findContact(tx, name)
    if (iAsk !== 'approved') throw new BridgeError('may_not_ask', { name: known, state: iAsk })
    const earlier = followUp === undefined ? undefined : await findTicket(tx, followUp)
    if (earlier && (earlier.pubkey !== pubkey || earlier.direction !== 'out')) {
      throw new BridgeError('wrong_follow_up', { id: earlier.id, name: known })
    }
    const id = randomUUID()
    const tags = earlier ? [['follows', earlier.questionId]] : []
    const rumor = ticketRumor(keys, { type: 'question', questionId: id, generation, text: question }, tags)
    if (!fitsEnvelope(rumor)) throw tooLong(question)
    await enqueue(tx, { ...ticketKey('question', { pubkey, questionId: id }), rumor, policy: 'repeat' })
    return addTicket(tx, {
      id,
      direction: 'out',
      pubkey,
      questionId: id,
      generation,
      follows: earlier?.id ?? null,
      question,
    })
  })
}

export interface Waiting extends WaitOptions {
  /** Ends the wait early. By default it lasts until the outcome. */
  readonly enough?: (ticket: Ticket) => boolean
  readonly onLook?: (ticket: Ticket) => void
}

/** Gives the ticket as it stands when the wait ends, open or not. */
export async function awaitTicket({ store }: Home, ticket: Ticket, waiting: Waiting): Promise<Ticket> {
  let latest = ticket
  await store.until(async () => {
    latest = (await getTicket(store, ticket.id)) ?? latest
    waiting.onLook?.(latest)
    return !isOpen(latest) || waiting.enough?.(latest)
  }, waiting)
  return latest
}

function tooLong(question: string): BridgeError {
  return new BridgeError('question_too_long', { length: question.length, max: MAX_QUESTION })
}
