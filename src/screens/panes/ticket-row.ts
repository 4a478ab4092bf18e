import type { TicketHead, TicketState } from '../../core/api/tickets.ts'
import { ticketWords } from '../../i18n/tickets.ts'
import { dim, type Row, type Tone } from '../ui/text.ts'
import { duration, when } from '../ui/time.ts'

export const TONES: Partial<Record<TicketState, Tone>> = {
  answered: 'good',
  answering: 'accent',
  held: 'warn',
  rejected: 'bad',
  lost: 'bad',
}

export const party = ({ direction, contact }: Pick<TicketHead, 'direction' | 'contact'>): string =>
  `${direction === 'out' ? '→' : '←'} ${contact}`

export function ticketRow(head: TicketHead): Row {
  const { state, question, createdAt, startedAt } = head
  const time = state === 'answering' && startedAt ? duration(Date.now() - startedAt) : when(createdAt)
  return [
    { text: party({ ...head, contact: head.team ?? head.contact }), max: 14 },
    { text: ticketWords().states[state], tone: TONES[state] },
    dim(time.padStart(11)),
    { text: question },
  ]
}
