import { type Answer, type Citation, isOpen, markRead, type Ticket, viewTicket } from '../../core/api/tickets.ts'
import { awaitInSession } from '../../core/api/wake.ts'
import { oneLine } from '../../core/text.ts'
import { stepLine, ticketSummary, ticketWords } from '../../i18n/tickets.ts'
import type { Cli } from '../cli.ts'
import { quoted } from '../quoted.ts'
import { EXIT } from '../spec.ts'

export interface TicketFlags {
  readonly wait?: string
  readonly withdraw?: boolean
  readonly markdown?: boolean
}

export function ticketHeading({ id, direction, contact, state }: Ticket): string[] {
  return [id.slice(0, 8), `${direction === 'out' ? '→' : '←'} ${contact}`, ticketWords().states[state]]
}

/** Whether it is verified, and where in the history it stands. */
export function citationMarks({ verified, commit }: Citation): string {
  const words = ticketWords()
  const inHistory = commit === null ? words.uncommitted : commit?.slice(0, 8)
  return [verified ? words.verified : words.unverified, inHistory].filter(Boolean).join(', ')
}

function citationLines(citation: Citation, answerText: string): string[] {
  const { path, from, to, quote } = citation
  const heading = `  ${oneLine(`${path}:${from}-${to}`)} (${citationMarks(citation)})`
  // An answer that is itself the passage need not show it twice.
  if (quote === undefined || quote.split('\n').every((line) => answerText.includes(line.trim()))) return [heading]
  const width = String(to).length
  return [
    heading,
    ...quote.split('\n').map((line, index) => `    ${String(from + index).padStart(width)} │ ${line}`.trimEnd()),
  ]
}

export function answerText({ text, confidence, source, citations, revision, by }: Answer): string {
  const words = ticketWords()
  const lines = [quoted(text), '', words.confidenceLine(words.confidence[confidence])]
  if (by === 'person') lines.push(words.byPerson)
  if (revision) lines.push(words.revision(oneLine(revision.branch), revision.commit.slice(0, 8), revision.dirty))
  if (citations.length > 0) lines.push(words.sources, ...citations.flatMap((citation) => citationLines(citation, text)))
  else if (by !== 'person') lines.push(words.uncited(oneLine(source)))
  return lines.join('\n')
}

function ticketText(ticket: Ticket): string {
  const words = ticketWords()
  const { question, files, steps, note, answer, usage, state } = ticket
  const attached = files.map(({ name, bytes }) => words.attached(oneLine(name), bytes))
  const tokens = (usage?.inputTokens ?? 0) + (usage?.outputTokens ?? 0)
  const blocks = [
    [ticketHeading(ticket).join('  '), question && quoted(question), ...attached],
    steps.map((step) => oneLine(stepLine(step))),
    [ticketSummary(ticket), note && `${words.theirReason}\n${quoted(note)}`, answer && state === 'held' && words.draft],
    [answer && answerText(answer), usage && words.usage(usage.engine, tokens)],
  ]
  const filled = blocks.map((lines) => lines.filter(Boolean).join('\n')).filter(Boolean)
  return filled.join('\n\n')
}

interface Showing {
  readonly waited?: boolean
  /** In place of the usual words. */
  readonly text?: string
}

/** For a ticket of this home: the agent that runs the command is woken when an open one ends. */
export async function showTicket(cli: Cli, ticket: Ticket, { waited, text }: Showing = {}): Promise<number> {
  const code = printTicket(cli, ticket, waited, text)
  await cli.flush()
  await noteShown(cli, [ticket])
  return code
}

export async function noteShown(cli: Cli, tickets: readonly Ticket[]): Promise<void> {
  const home = await cli.home()
  for (const ticket of tickets.filter(({ direction }) => direction === 'out')) {
    await awaitInSession(home, { kind: 'ticket', subject: ticket.id, over: !isOpen(ticket) })
  }
  await markRead(home, tickets)
}

/** Gives the exit code for it. */
export function printTicket(cli: Cli, ticket: Ticket, waited = false, text = ticketText(ticket)): number {
  cli.print(viewTicket(ticket), text)
  if (!isOpen(ticket)) return ticket.state === 'answered' ? EXIT.done : EXIT.failed
  if (ticket.direction === 'out') cli.say(ticketWords().stillOpen(ticket.id.slice(0, 8)))
  return waited ? EXIT.pending : EXIT.done
}
