// Deciding an incoming ticket. Each decision is stored with the message that announces it.
import { config } from '../config.ts'
import { enqueue, type Policy } from '../courier/outbox.ts'
import { createRumor } from '../crypto/event.ts'
import { BridgeError } from '../errors.ts'
import { refuseSecrets } from '../fence/mask/secrets.ts'
import type { Home } from '../home.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { type Detail, isOpen, type Reason, type TicketState } from './states.ts'
import {
  type Answer,
  findTicket,
  getTicket,
  moveTicket,
  type Step,
  selectTickets,
  type Ticket,
  type TicketChanges,
} from './tickets.ts'
import { answerDraft, checkAnswer, refusalDraft, ticketKey, tidyText } from './wire.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    not_answerable: { id: string; direction: Ticket['direction']; state: TicketState }
  }
}

const MAX_THREAD = 10

/** Queued, being answered or held; oldest first. */
export function openIncoming(db: Reader): Promise<Ticket[]> {
  return selectTickets(
    db,
    "t.seq IN (SELECT seq FROM tickets INDEXED BY tickets_open WHERE open AND direction = 'in') ORDER BY t.seq",
  )
}

/** What this ticket follows up, oldest first. A thread ends where its permission did. */
export async function threadOf(db: Reader, ticket: Ticket): Promise<Ticket[]> {
  const thread: Ticket[] = []
  for (let id = ticket.follows; id && thread.length < MAX_THREAD; id = thread[0]?.follows ?? null) {
    const earlier = await getTicket(db, id)
    if (earlier?.generation !== ticket.generation) break
    // A draft that the owner has not released must not reach the asker by way of a follow-up.
    thread.unshift(earlier.state === 'answered' ? earlier : { ...earlier, answer: null })
  }
  return thread
}

export function recordSteps(tx: Transaction, id: string, steps: readonly Step[]): Promise<void> {
  return tx.run('INSERT INTO steps (ticket, step) SELECT ?, value FROM json_each(?)', id, JSON.stringify(steps))
}

/** Like `moveTicket`, it needs a ticket read in this transaction, and gives undefined if that is already decided. */
export async function sendAnswer(
  tx: Transaction,
  home: Home,
  ticket: Ticket,
  answer: Answer,
  changes?: TicketChanges,
): Promise<Ticket | undefined> {
  checkAnswer(answer)
  const answered = await moveTicket(tx, ticket, 'answer', { ...changes, answer })
  if (answered) await announceOutcome(tx, home, answered, 'once')
  return answered
}

export async function refuse(
  tx: Transaction,
  home: Home,
  ticket: Ticket,
  reason: Reason,
  detail: Detail | null = null,
  changes?: TicketChanges,
): Promise<Ticket | undefined> {
  const refused = await moveTicket(tx, ticket, 'refusal', { ...changes, reason, detail, answer: null })
  if (refused) await announceOutcome(tx, home, refused, 'once')
  return refused
}

export type Outcome = Pick<Ticket, 'pubkey' | 'questionId' | 'answer' | 'reason' | 'detail' | 'closedAt'>

export function announceOutcome(tx: Transaction, home: Home, outcome: Outcome, policy: Policy): Promise<void> {
  const { questionId, answer, reason, detail } = outcome
  const time = outcome.closedAt ?? undefined
  const draft = answer
    ? answerDraft(questionId, answer, time)
    : refusalDraft(questionId, reason ?? 'expired', detail, time)
  return enqueue(tx, { ...ticketKey('outcome', outcome), rumor: createRumor(home.keys.pubkey, draft), policy })
}

export interface OwnersWord {
  /** Without it, the held draft is sent as it is. */
  readonly text?: string
  readonly decline?: boolean
  readonly allowSecrets?: boolean
}

/** The owner answers, edits, releases or declines. An engine that is still at work on the ticket is overruled. */
export async function answerByHand(
  home: Home,
  id: string,
  { text, decline, allowSecrets }: OwnersWord,
): Promise<Ticket> {
  if (text && !allowSecrets) await refuseSecrets(text, 'answer')
  return home.store.transaction(async (tx) => {
    const ticket = await findTicket(tx, id)
    const { direction, state, answer: draft } = ticket
    if (direction !== 'in' || !isOpen(ticket))
      throw new BridgeError('not_answerable', { id: ticket.id, direction, state })
    if (decline) await refuse(tx, home, ticket, 'unanswered', 'declined')
    else {
      const written: Answer = {
        text: tidyText(text ?? ''),
        confidence: 'sure',
        source: await config.name.read(tx),
        citations: [],
      }
      // An edit drops the draft's sources too: they may name just what the owner took out.
      await sendAnswer(tx, home, ticket, draft && (text === undefined || written.text === draft.text) ? draft : written)
    }
    return (await getTicket(tx, ticket.id)) as Ticket
  })
}
