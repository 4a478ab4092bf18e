// The detail of one ticket, or of a question to a team.
import type { Home } from '../../core/api/home.ts'
import type { TeamQuestion } from '../../core/api/teams.ts'
import { filesOf, type Ticket, threadOf } from '../../core/api/tickets.ts'
import { oneLine } from '../../core/text.ts'
import { deliveryWords } from '../../i18n/delivery.ts'
import { paneWords } from '../../i18n/screens/panes.ts'
import { teamWords } from '../../i18n/teams.ts'
import { stepLine, ticketSummary, ticketWords } from '../../i18n/tickets.ts'
import { code, languageOf, markdown } from '../formats/formats.ts'
import { type Body, quoted, spaced } from '../ui/paragraphs.ts'
import { bold, dim, warn } from '../ui/text.ts'
import { dateAndTime, duration } from '../ui/time.ts'
import { answerLines } from './answer.ts'
import { troubleLines } from './relay.ts'
import { party, TONES } from './ticket-row.ts'

function heading(ticket: Ticket): Body {
  const { states, confidence } = ticketWords()
  const { state, answer, team } = ticket
  return [
    bold([party(ticket), team, states[state], answer && confidence[answer.confidence]].filter(Boolean).join(' · ')),
  ]
}

/** Why it stands as it does, and its answer. */
async function outcomeLines(ticket: Ticket): Promise<Body> {
  const { state, answer, trouble, unsent, note } = ticket
  const summary = ticketSummary(ticket)
  const standing = [
    Boolean(summary) && { text: summary, tone: TONES[state] },
    ...(note ? [ticketWords().theirReason, quoted(note)] : []),
    ...(trouble && unsent ? troubleLines(deliveryWords().theirRelay, trouble) : []),
  ]
  const lines = answer ? await answerLines(answer) : []
  return answer && state === 'held' ? [...standing, warn(ticketWords().draft), ...lines] : spaced(standing, lines)
}

async function fileLines(home: Home, ticket: Ticket): Promise<Body> {
  const files = ticket.files.length > 0 ? await filesOf(home, ticket) : []
  const blocks = files.map(async ({ name, text }) => [
    bold(oneLine(`+ ${name}`)),
    ...(await code(text, languageOf(name, text))),
  ])
  return spaced(...(await Promise.all(blocks)))
}

const attachedLines = ({ files }: Ticket): Body =>
  files.map(({ name, bytes }) => dim(oneLine(ticketWords().attached(name, bytes))))

/** The whole exchange that the ticket is a part of, oldest first. */
async function threadLines(thread: readonly Ticket[], current: Ticket): Promise<Body> {
  const words = paneWords().tickets
  if (thread.length < 2) return []
  const turns = thread.map(async (ticket, index): Promise<Body> => {
    const title = `${index + 1}. ${dateAndTime(ticket.createdAt)} · ${ticketWords().states[ticket.state]}`
    if (ticket.id === current.id) return [bold(`${title} · ${words.thisOne}`)]
    return [
      bold(title),
      { ...quoted(ticket.question), tone: 'accent' },
      ...(ticket.answer ? await markdown(ticket.answer.text) : []),
    ]
  })
  return spaced([{ text: words.thread, tone: 'heading' }], ...(await Promise.all(turns)))
}

export async function ticketLines(home: Home, ticket: Ticket): Promise<Body> {
  const words = paneWords().tickets
  const { id, question, steps, answer, usage, follows, createdAt, closedAt } = ticket
  const thread = await threadOf(home, ticket)
  const facts = [id.slice(0, 8), dateAndTime(createdAt), closedAt && duration(closedAt - createdAt)]
  const trail = steps.map((step) => dim(oneLine(stepLine(step))))
  const turn = thread.findIndex((each) => each.id === id) + 1
  return spaced(
    [
      ...heading(ticket),
      thread.length > 1 && dim(words.inThread(turn, thread.length)),
      quoted(question),
      ...attachedLines(ticket),
    ],
    // The trail shows the progress, but would then push the answer out of view.
    answer ? [] : trail,
    await outcomeLines(ticket),
    answer ? trail : [],
    [
      usage && dim(words.usage(usage)),
      follows ? dim(words.follows(follows.slice(0, 8))) : undefined,
      dim(facts.filter(Boolean).join(' · ')),
    ],
    await threadLines(thread, ticket),
    await fileLines(home, ticket),
  )
}

export async function teamQuestionLines(home: Home, asked: TeamQuestion, ticket: Ticket): Promise<Body> {
  const words = teamWords()
  const { id, team, question, answers, passed, waiting } = asked
  const replies = answers.map(async (each) => [...heading(each), ...(await outcomeLines(each))])
  return spaced(
    [
      bold(`→ ${team} · ${words.tally(answers.length, passed.length, waiting.length)}`),
      quoted(question),
      ...attachedLines(ticket),
    ],
    ...(await Promise.all(replies)),
    [
      answers.length + waiting.length === 0 && warn(words.nobodyKnew),
      passed.length > 0 && dim(words.passed(passed)),
      waiting.length > 0 && dim(words.waiting(waiting)),
      dim(`${id.slice(0, 8)} · ${dateAndTime(ticket.createdAt)}`),
    ],
    await fileLines(home, ticket),
  )
}
