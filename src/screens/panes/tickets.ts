import { findTeamQuestion, type TeamQuestion } from '../../core/api/teams.ts'
import {
  getTicket,
  isOpen,
  markRead,
  type Ticket,
  type TicketHead,
  type TicketSearch,
  type TicketState,
  ticketsAround,
} from '../../core/api/tickets.ts'
import { fold } from '../../core/text.ts'
import { dialogWords } from '../../i18n/screens/dialogs.ts'
import { keyWords } from '../../i18n/screens/keys.ts'
import { paneWords } from '../../i18n/screens/panes.ts'
import { ticketWords } from '../../i18n/tickets.ts'
import { dim, type Row } from '../ui/text.ts'
import { duration, when } from '../ui/time.ts'
import { placeOf } from './answer.ts'
import type { Copyable } from './copyable.ts'
import { FIRST, type Item, type KeyAction, LAST, type Pane, type PaneQuery } from './pane.ts'
import { party, TONES, teamQuestionLines, ticketLines } from './ticket.ts'

const MARKUP = /^[#>]+ ?|\*\*|`+/gm

function row(head: TicketHead): Row {
  const { state, question, createdAt, startedAt } = head
  const time = state === 'answering' && startedAt ? duration(Date.now() - startedAt) : when(createdAt)
  return [
    { text: party({ ...head, contact: head.team ?? head.contact }), max: 14 },
    { text: ticketWords().states[state], tone: TONES[state] },
    dim(time.padStart(11)),
    { text: question },
  ]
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
      label: words.revoke,
      run: (context, flows) => flows.revokeContact(context, contact),
    },
  ]
}

/** It may move on between the reading of the list and of its detail, so its keys go by what the detail showed. */
function ticketItem(query: PaneQuery, head: TicketHead, place?: string): Item {
  const { home } = query
  let ticket: Ticket | undefined
  let asked: TeamQuestion | undefined
  const shown = (): readonly Ticket[] => asked?.answers ?? (ticket ? [ticket] : [])
  return {
    key: `${head.seq}`,
    place,
    get row() {
      return row({ ...head, state: asked || !ticket ? head.state : ticket.state })
    },
    more: head.reply ? [dim(`  └ ${head.reply.replace(MARKUP, '')}`)] : undefined,
    async detail() {
      ticket = (await getTicket(home, head.id)) as Ticket
      asked = ticket.toTeam && ticket.direction === 'out' ? await findTeamQuestion(home, ticket.questionId) : undefined
      return asked ? teamQuestionLines(home, asked, ticket) : ticketLines(home, ticket)
    },
    copies: () => copies(asked?.id ?? head.id, shown()),
    actions: () => (!ticket ? [] : asked ? teamActions(ticket, asked) : actions(query, ticket)),
    async seen() {
      if (shown().some(({ unread }) => unread)) await markRead(home, shown())
    },
  }
}

function searchFor({ snapshot, filter }: PaneQuery): TicketSearch | undefined {
  const text = fold(filter)
  if (!text) return undefined
  const states = Object.entries(ticketWords().states).filter(([, word]) => fold(word).startsWith(text))
  return {
    text,
    pubkeys: snapshot.contacts.filter(({ name }) => fold(name).includes(text)).map(({ pubkey }) => pubkey),
    states: states.map(([state]) => state as TicketState),
  }
}

export const ticketsPane: Pane = {
  title: () => paneWords().tickets.title,
  empty: () => paneWords().tickets.empty,
  follows: true,
  waiting: ({ activity }) => activity.held,
  async items(query) {
    const { home, around, reach, snapshot } = query
    const seq = around === FIRST ? Number.MAX_SAFE_INTEGER : around === LAST ? 0 : Number(around)
    const search = searchFor(query)
    const heads = await ticketsAround(home, seq, reach, search)
    const total = Math.max(snapshot.activity.total, heads[0]?.seq ?? 0)
    const position = ({ seq }: TicketHead): string => (search ? '↑↓' : `${total - seq + 1}/${total}`)
    // Where all of them were read, the list counts them itself.
    return heads.map((head) => ticketItem(query, head, heads.length < reach ? undefined : position(head)))
  },
}
