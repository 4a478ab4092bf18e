// Deciding an incoming ticket. Each decision is stored with the message that announces it.
import { requireClaim } from '../claim.ts'
import { config } from '../config.ts'
import { requireCapability } from '../contacts/accepts.ts'
import { type Contact, getContact } from '../contacts/contacts.ts'
import { MAX_NOTE, withinLimit } from '../contacts/limits.ts'
import { enqueue, type Policy, withdrawDelayed } from '../courier/outbox.ts'
import { createRumor } from '../crypto/event.ts'
import { BridgeError } from '../errors.ts'
import { type SecretChoice, screenText } from '../fence/mask/outgoing.ts'
import type { Home } from '../home.ts'
import type { Provenance } from '../scopes/provenance.ts'
import type { Transaction } from '../store/store.ts'
import { closedSources, dropProvenance, grantOf, saveProvenance } from './release.ts'
import { type Detail, isOpen, type Reason, type TicketState } from './states.ts'
import { findTicket, getTicket, moveTicket } from './tickets.ts'
import type { Answer, Confidence, Ticket, TicketChanges } from './types.ts'
import { answerDraft, checkAnswer, fitAnswer, refusalDraft, type TicketRefusal, ticketKey, tidyText } from './wire.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    not_answerable: { id: string; direction: Ticket['direction']; state: TicketState }
    draft_outdated: { id: string; paths: string[] }
    reason_too_long: { max: number }
  }
}

/** A line this long that is in both the draft and the owner's text was copied, not written afresh. */
const COPIED_LINE = 20

export interface AnswerChanges extends TicketChanges {
  /** What an engine's answer was read from. */
  readonly provenance?: Provenance
}

/** Like `moveTicket`, it needs a ticket read in this transaction, and gives undefined if that is already decided. */
export async function sendAnswer(
  tx: Transaction,
  home: Home,
  ticket: Ticket,
  answer: Answer,
  { provenance, ...changes }: AnswerChanges = {},
): Promise<Ticket | undefined> {
  checkAnswer(answer)
  const answered = await moveTicket(tx, ticket, 'answer', { ...changes, answer: fitAnswer(answer) })
  if (answered && provenance) await saveProvenance(tx, home, answered, provenance)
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

/** Ends a ticket whose answer has been taken out of the outbox. It keeps the answer, since a relay may have had it. */
export function stopAnswer(tx: Transaction, ticket: Ticket, refusal: TicketRefusal): Promise<Ticket | undefined> {
  return moveTicket(tx, ticket, 'withdrawal', refusal)
}

export async function announceOutcome(tx: Transaction, home: Home, ticket: Ticket, policy: Policy): Promise<void> {
  const { questionId, state, answer, reason } = ticket
  const time = ticket.closedAt ?? undefined
  // An answer whose text `history-days` has removed can only be reported as expired.
  const draft =
    state === 'answered' && answer
      ? answerDraft(questionId, answer, time)
      : refusalDraft(questionId, { ...ticket, reason: reason ?? 'expired' }, time)
  await withdrawDelayed(tx, ticketKey('receipt', ticket))
  await enqueue(tx, { ...ticketKey('outcome', ticket), rumor: createRumor(home.keys.pubkey, draft), policy })
}

export interface OwnersWord extends SecretChoice {
  /** Without it, the held draft is sent as it is. With `decline`, it is the reason. */
  readonly text?: string
  readonly decline?: boolean
  readonly confidence?: Confidence
  /** An edited draft keeps its citations, with their quotes and the revision. */
  readonly keepCitations?: boolean
}

/** The owner answers, edits, releases or declines. An engine that is still at work on the ticket is overruled. */
export async function answerByHand(home: Home, id: string, word: OwnersWord): Promise<Ticket> {
  await requireClaim(home.store)
  const text = word.text && (await screenText(tidyText(word.text), 'answer', word))
  return home.store.transaction(async (tx) => {
    const ticket = await findTicket(tx, id)
    const { direction, state } = ticket
    if (direction !== 'in' || !isOpen(ticket))
      throw new BridgeError('not_answerable', { id: ticket.id, direction, state })
    if (word.decline) await decline(tx, home, ticket, text)
    else await sendAnswer(tx, home, ticket, await ownersAnswer(tx, home, ticket, { ...word, text }))
    return (await getTicket(tx, ticket.id)) as Ticket
  })
}

async function decline(tx: Transaction, home: Home, ticket: Ticket, note?: string): Promise<void> {
  if (note && !withinLimit(note, MAX_NOTE)) throw new BridgeError('reason_too_long', { max: MAX_NOTE })
  if (note) requireCapability((await getContact(tx, ticket.pubkey)) as Contact, 'reasons')
  await refuse(tx, home, ticket, 'unanswered', 'declined', { note: note || null })
}

async function ownersAnswer(tx: Transaction, home: Home, ticket: Ticket, word: OwnersWord): Promise<Answer> {
  const { text, confidence, keepCitations } = word
  const draft = ticket.answer
  const isRelease = draft !== null && (text === undefined || text === draft.text)
  if (draft && (isRelease || keepCitations || keepsLinesOf(draft.text, text ?? ''))) {
    const paths = await closedSources(home, tx, ticket, await grantOf(tx, ticket))
    if (paths.length > 0) throw new BridgeError('draft_outdated', { id: ticket.id, paths })
  } else await dropProvenance(tx, ticket)
  if (isRelease) return { ...draft, confidence: confidence ?? draft.confidence }
  const written = { text: text ?? '', confidence: confidence ?? 'likely', by: 'person' } as const
  if (draft && keepCitations) return { ...draft, ...written }
  // Otherwise an edit drops the draft's sources too: they may name just what the owner took out.
  return { ...written, source: await config.name.read(tx), citations: [] }
}

function keepsLinesOf(draft: string, edited: string): boolean {
  const lines = draft.split('\n').map((line) => line.trim())
  return lines.some((line) => line.length >= COPIED_LINE && edited.includes(line))
}
