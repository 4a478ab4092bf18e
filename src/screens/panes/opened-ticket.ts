// The ticket under the cursor, with its keys. It is loaded after the first frame.
import { findTeamQuestion, type TeamQuestion } from '../../core/api/teams.ts'
import { getTicket, isOpen, markRead, type Ticket, type TicketState } from '../../core/api/tickets.ts'
import { clip } from '../../core/text.ts'
import { dialogWords } from '../../i18n/screens/dialogs.ts'
import { keyWords } from '../../i18n/screens/keys.ts'
import type { Body } from '../ui/paragraphs.ts'
import { placeOf } from './answer.ts'
import type { Copyable } from './copyable.ts'
import type { KeyAction, PaneQuery } from './pane.ts'
import { teamQuestionLines, ticketLines } from './ticket.ts'

export interface OpenedTicket {
  /** A question to a team has no one state. */
  readonly state?: TicketState
  readonly lines: Body
  readonly copies: readonly Copyable[]
  readonly actions: readonly (KeyAction | false)[]
  seen(): Promise<void>
}

function copies(id: string, tickets: readonly Ticket[]): Copyable[] {
  const words = dialogWords().copy
  const answers = tickets.flatMap(({ answer }) => answer ?? [])
  const cited = answers
    .flatMap(({ citations }) => citations)
    .map((citation) => ({
      label: words.citation,
      text: [placeOf(citation), citation.quote].filter(Boolean).join('\n'),
    }))
  return [...answers.map(({ text }) => ({ label: words.answer, text })), ...cited, { label: words.id, text: id }]
}

const withdrawing = (ticket: Ticket): KeyAction => ({
  key: 'x',
  label: keyWords().labels.withdraw,
  run: (context, flows) => flows.withdraw(context, ticket),
})

function teamActions(ticket: Ticket, asked: TeamQuestion): (KeyAction | false)[] {
  const label = keyWords().labels.followUp
  return [
    asked.answers.length > 0 && {
      key: 'f',
      label,
      asks: true,
      run: (context, flows) => flows.followUpTeam(context, asked),
    },
    asked.tickets.some(isOpen) && withdrawing(ticket),
  ]
}

function actions({ snapshot }: PaneQuery, ticket: Ticket): (KeyAction | false)[] {
  const words = keyWords().labels
  const { id, direction, state, pubkey } = ticket
  const contact = snapshot.contacts.find((each) => each.pubkey === pubkey)
  if (!contact) return []
  if (direction === 'out') {
    const allowed = contact.iAsk === 'approved' && state === 'answered'
    return [
      allowed && {
        key: 'f',
        label: words.followUp,
        asks: true,
        run: (context, flows) => flows.askContact(context, contact, id),
      },
      isOpen(ticket) && withdrawing(ticket),
    ]
  }
  const held = state === 'held' && Boolean(ticket.answer)
  return [
    held && { key: 'a', label: words.send, run: (context, flows) => flows.releaseDraft(context, id) },
    isOpen(ticket) && {
      key: 'e',
      label: held ? words.edit : words.answer,
      run: (context, flows) => flows.writeAnswer(context, id),
    },
    isOpen(ticket) && { key: 'r', label: words.decline, run: (context, flows) => flows.declineTicket(context, id) },
    contact.asksMe === 'approved' && {
      key: 'x',
      label: words.revokeAsker(clip(contact.name, 12)),
      run: (context, flows) => flows.revokeContact(context, contact),
    },
  ]
}

export async function openTicket(query: PaneQuery, id: string): Promise<OpenedTicket> {
  const { home } = query
  const ticket = (await getTicket(home, id)) as Ticket
  const isToTeam = ticket.toTeam && ticket.direction === 'out'
  const asked = isToTeam ? await findTeamQuestion(home, ticket.questionId) : undefined
  const shown = asked?.answers ?? [ticket]
  return {
    state: asked ? undefined : ticket.state,
    lines: await (asked ? teamQuestionLines(home, asked, ticket) : ticketLines(home, ticket)),
    copies: copies(asked?.id ?? id, shown),
    actions: asked ? teamActions(ticket, asked) : actions(query, ticket),
    async seen() {
      if (shown.some(({ unread }) => unread)) await markRead(home, shown)
    },
  }
}
