// A question to whoever knows: one ticket for each member who answers, all under one id.
import { randomUUID } from 'node:crypto'
import { listContacts } from '../contacts/contacts.ts'
import { hasRevokedMe } from '../contacts/grants.ts'
import { BridgeError } from '../errors.ts'
import type { Home } from '../home.ts'
import type { Reader, WaitOptions } from '../store/store.ts'
import { fold } from '../text.ts'
import { prepareQuestion, type QuestionOptions, sendQuestion, withdrawAndTell } from '../tickets/asking.ts'
import { isOpen } from '../tickets/states.ts'
import { selectTickets } from '../tickets/tickets.ts'
import { CONFIDENCES, type Ticket } from '../tickets/types.ts'
import { type TicketView, viewTicket } from '../tickets/view.ts'
import { SECOND } from '../time.ts'
import { findMyTeam } from './teams.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    nobody_answers: { team: string }
  }
}

/** Once there is an answer and nothing has changed for this long, members who sent no receipt are taken to be away. */
const QUIET = 3 * SECOND

export interface TeamQuestion {
  readonly id: string
  readonly team: string
  readonly question: string
  /** One for each member who was asked. */
  readonly tickets: readonly Ticket[]
  /** Best first. */
  readonly answers: readonly Ticket[]
  /** The names of those who will give no answer: they passed, or refused. */
  readonly passed: readonly string[]
  /** The names of those from whom no outcome has come. */
  readonly waiting: readonly string[]
}

export async function askTeam(
  home: Home,
  name: string,
  typed: string,
  options?: QuestionOptions,
): Promise<TeamQuestion> {
  const content = await prepareQuestion(typed, options)
  return home.store.transaction(async (tx) => {
    const { id, name: known } = await findMyTeam(tx, name)
    const teamQuestion = randomUUID()
    const tickets: Ticket[] = []
    for (const contact of await listContacts(tx)) {
      const team = contact.teams.find((each) => each.id === id)
      if (team?.answers && !hasRevokedMe(contact))
        tickets.push(await sendQuestion(tx, home, contact, content, { team, teamQuestion }))
    }
    if (tickets.length === 0) throw new BridgeError('nobody_answers', { team: known })
    return summarise(tickets)
  })
}

/** By its id, or a unique start of it. */
export async function findTeamQuestion(db: Reader, id: string): Promise<TeamQuestion | undefined> {
  const where = `t.seq IN (SELECT seq FROM tickets INDEXED BY tickets_to_team
    WHERE to_team AND direction = 'out' AND question_id >= ?1 AND question_id < ?1 || '~' LIMIT 100) ORDER BY t.seq`
  const tickets = fold(id) ? await selectTickets(db, where, fold(id)) : []
  const matches = [...new Set(tickets.map(({ questionId }) => questionId))]
  if (matches.length > 1) throw new BridgeError('ambiguous_id', { id, matches })
  return tickets.length > 0 ? summarise(tickets) : undefined
}

function summarise(tickets: Ticket[]): TeamQuestion {
  const { questionId: id, team, question } = tickets[0] as Ticket
  const names = (some: Ticket[]): string[] => some.map(({ contact }) => contact)
  return {
    id,
    team: team ?? '',
    question,
    tickets,
    answers: tickets.filter(({ state }) => state === 'answered').sort(bestFirst),
    passed: names(tickets.filter(({ state }) => state === 'rejected')),
    waiting: names(tickets.filter(({ state }) => state !== 'answered' && state !== 'rejected')),
  }
}

/** By confidence, then by whether it cites what was really read, then by who was first. */
function bestFirst(one: Ticket, other: Ticket): number {
  const doubt = ({ answer }: Ticket): number => CONFIDENCES.indexOf(answer?.confidence ?? 'unknown')
  const isUncited = ({ answer }: Ticket): number => Number(!answer?.citations.some(({ verified }) => verified))
  return doubt(one) - doubt(other) || isUncited(one) - isUncited(other) || (one.closedAt ?? 0) - (other.closedAt ?? 0)
}

export interface TeamQuestionWait extends WaitOptions {
  /** Ends the wait early. */
  readonly enough?: (question: TeamQuestion) => boolean
  readonly onLook?: (question: TeamQuestion) => void
}

/** Ends when all have replied, or when there is an answer and the rest are away. Gives it as it then stands. */
export async function awaitTeamQuestion(
  { store }: Home,
  asked: TeamQuestion,
  waiting: TeamQuestionWait,
): Promise<TeamQuestion> {
  let latest = asked
  let lastStates = ''
  let isQuiet = false
  let timer: NodeJS.Timeout | undefined
  const hasEnded = async (): Promise<boolean> => {
    latest = (await findTeamQuestion(store, asked.id)) ?? latest
    waiting.onLook?.(latest)
    const states = latest.tickets.map(({ state }) => state).join()
    if (states !== lastStates) {
      lastStates = states
      isQuiet = false
      clearTimeout(timer)
      timer = setTimeout(() => {
        isQuiet = true
        store.doorbell.ring()
      }, QUIET)
    }
    const open = latest.tickets.filter(isOpen)
    const restAreAway = isQuiet && latest.answers.length > 0 && open.every(({ state }) => state !== 'received')
    return open.length === 0 || restAreAway || Boolean(waiting.enough?.(latest))
  }
  await store.until(hasEnded, waiting).finally(() => clearTimeout(timer))
  return latest
}

/** Ends it for every member who has yet to reply. */
export function withdrawTeamQuestion(home: Home, id: string): Promise<TeamQuestion> {
  return home.store.transaction(async (tx) => {
    const { tickets } = (await findTeamQuestion(tx, id)) as TeamQuestion
    for (const ticket of tickets.filter(isOpen)) await withdrawAndTell(tx, home, ticket)
    return (await findTeamQuestion(tx, id)) as TeamQuestion
  })
}

/** A team question as scripts see it. */
export interface TeamQuestionView extends Pick<TeamQuestion, 'id' | 'passed' | 'waiting'> {
  readonly answers: readonly TicketView[]
}

export function viewTeamQuestion({ id, answers, passed, waiting }: TeamQuestion): TeamQuestionView {
  return { id, answers: answers.map(viewTicket), passed, waiting }
}
