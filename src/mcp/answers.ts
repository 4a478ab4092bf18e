// A question's state as a result, in pages if its answer is long.
import type { TeamQuestion } from '../core/api/teams.ts'
import { isOpen, type Ticket } from '../core/api/tickets.ts'
import { ticketSummary } from '../i18n/tickets.ts'
import { firstThatFit, fits, type ListPage, longestThatFits, pageOf } from './budget.ts'
import { THEIR_TEXT } from './tool.ts'

/** `offset` counts the characters of the answer's text, and then its citations. */
export function reportTicket(ticket: Ticket, offset = 0): object {
  const { id, contact, state, reason, answer } = ticket
  const status = { question_id: id, contact, state }
  if (!answer || ticket.direction !== 'out') {
    const note = ticket.note ? { notice: THEIR_TEXT, note: ticket.note } : {}
    return {
      ...status,
      ...note,
      reason,
      waitingFor: ticket.waitingFor,
      status: ticketSummary(ticket),
      next: isOpen(ticket) ? 'check_answer' : undefined,
    }
  }
  const showing = (text: string, citations: readonly object[] = []): object => ({
    ...status,
    notice: THEIR_TEXT,
    answer: { ...answer, text, citations },
  })
  const more = (next: number): object => ({ next: 'check_answer, with this offset', next_offset: next })

  const rest = answer.text.slice(offset)
  if (!fits(showing(rest))) {
    const length = longestThatFits(rest.length, (each) => showing(rest.slice(0, each)))
    const text = rest.slice(0, length).replace(/[\ud800-\udbff]$/, '')
    return { ...showing(text), ...more(offset + text.length) }
  }
  const passed = Math.max(0, offset - answer.text.length)
  const left = answer.citations.slice(passed)
  const fitting = firstThatFit(left, showing(rest))
  const citations = rest && !fits(showing(rest, fitting)) ? [] : fitting
  const hasMore = citations.length < left.length
  return { ...showing(rest, citations), ...(hasMore && more(answer.text.length + passed + citations.length)) }
}

/** `offset` counts answers, best first. A long one goes on under its own question_id. */
export function reportTeamQuestion({ id, team, answers, passed, waiting }: TeamQuestion, offset?: number): ListPage {
  const reports = answers.map((ticket) => reportTicket(ticket))
  const next = waiting.length > 0 ? 'check_answer, for late answers' : undefined
  return { question_id: id, team, ...pageOf('answers', reports, offset), passed, waiting, next }
}
