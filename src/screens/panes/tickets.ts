import {
  getTicket,
  isOpen,
  type Ticket,
  type TicketHead,
  type TicketSearch,
  type TicketState,
  ticketsAround,
} from '../../core/api/tickets.ts'
import { fold, oneLine } from '../../core/text.ts'
import { deliveryWords } from '../../i18n/delivery.ts'
import { dialogWords } from '../../i18n/screens/dialogs.ts'
import { keyWords } from '../../i18n/screens/keys.ts'
import { paneWords } from '../../i18n/screens/panes.ts'
import { stepLine, ticketSummary, ticketWords } from '../../i18n/tickets.ts'
import { type Body, quoted, spaced } from '../ui/paragraphs.ts'
import { bold, dim, type Row, type Tone, warn } from '../ui/text.ts'
import { dateAndTime, duration, when } from '../ui/time.ts'
import { answerLines, placeOf } from './answer.ts'
import type { Copyable } from './copyable.ts'
import { type Action, FIRST, LAST, type Pane, type PaneQuery } from './pane.ts'
import { troubleLines } from './relay.ts'

/** Only the ticket whose detail has been read has its answer. */
type ListedTicket = TicketHead & Partial<Pick<Ticket, 'answer'>>

const TONES: Partial<Record<TicketState, Tone>> = {
  answered: 'good',
  answering: 'accent',
  held: 'warn',
  rejected: 'bad',
  lost: 'bad',
}

const party = ({ direction, contact }: Pick<Ticket, 'direction' | 'contact'>): string =>
  `${direction === 'out' ? '→' : '←'} ${contact}`

function row(head: TicketHead): Row {
  const { state, question, createdAt, startedAt } = head
  const time = state === 'answering' && startedAt ? duration(Date.now() - startedAt) : when(createdAt)
  return [
    { text: party(head), max: 14 },
    { text: ticketWords().states[state], tone: TONES[state] },
    dim(time.padStart(11)),
    { text: question },
  ]
}

async function detail(ticket: Ticket): Promise<Body> {
  const words = paneWords().tickets
  const { id, state, question, steps, answer, usage, trouble, follows, createdAt, closedAt } = ticket
  const facts = [id.slice(0, 8), dateAndTime(createdAt), closedAt && duration(closedAt - createdAt)]
  const summary = ticketSummary(ticket)
  const trail = steps.map((step) => dim(oneLine(stepLine(step))))
  // A long trail would push the answer out of view.
  const trailFirst = !answer || trail.length <= 4
  return spaced(
    [
      bold(
        `${party(ticket)} · ${ticketWords().states[state]}${answer ? ` · ${ticketWords().confidence[answer.confidence]}` : ''}`,
      ),
      quoted(question),
    ],
    trailFirst ? trail : [],
    [
      summary ? { text: summary, tone: TONES[state] } : undefined,
      ...(trouble && ticket.unsent ? troubleLines(deliveryWords().theirRelay, trouble) : []),
    ],
    answer ? [state === 'held' && warn(ticketWords().draft), ...(await answerLines(answer))] : [],
    trailFirst ? [] : trail,
    [
      usage && dim(words.usage(usage)),
      follows ? dim(words.follows(follows.slice(0, 8))) : undefined,
      dim(facts.filter(Boolean).join(' · ')),
    ],
  )
}

function copies({ id, answer }: ListedTicket): Copyable[] {
  const words = dialogWords().copy
  const cited = (answer?.citations ?? []).map((citation) => ({ label: words.citation, text: placeOf(citation) }))
  return [...(answer ? [{ label: words.answer, text: answer.text }] : []), ...cited, { label: words.id, text: id }]
}

function actions({ snapshot }: PaneQuery, head: ListedTicket): (Action | false)[] {
  const words = keyWords().labels
  const { id, direction, state, pubkey } = head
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
    ]
  }
  const held = state === 'held' && Boolean(head.answer)
  return [
    held && { key: 'a', label: words.send, run: (context, flows) => flows.releaseDraft(context, id) },
    isOpen(head) && {
      key: 'e',
      label: held ? words.edit : words.answer,
      run: (context, flows) => flows.writeAnswer(context, id),
    },
    isOpen(head) && { key: 'r', label: words.decline, run: (context, flows) => flows.declineTicket(context, id) },
    contact.asksMe === 'approved' && {
      key: 'x',
      label: words.revoke,
      run: (context, flows) => flows.revokeContact(context, contact),
    },
  ]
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
    return heads.map((head: ListedTicket) => ({
      key: `${head.seq}`,
      place: search ? '↑↓' : `${total - head.seq + 1}/${total}`,
      get row() {
        return row(head)
      },
      async detail() {
        const ticket = (await getTicket(home, head.id)) as Ticket
        // It may have moved on since the list was read, and the keys must act on what is shown.
        head = { ...ticket, question: head.question }
        return detail(ticket)
      },
      copies: () => copies(head),
      actions: () => actions(query, head),
    }))
  },
}
