import {
  askTeam,
  awaitTeamQuestion,
  type TeamQuestion,
  viewTeamQuestion,
  withdrawTeamQuestion,
} from '../../core/api/teams.ts'
import { isOpen, type Ticket, ticketKey } from '../../core/api/tickets.ts'
import { teamWords } from '../../i18n/teams.ts'
import { ticketSummary, ticketWords } from '../../i18n/tickets.ts'
import { type AskFlags, readQuestion, waitOf } from '../asking/ask.ts'
import { ticketMarkdown } from '../asking/markdown.ts'
import { answerText, noteShown, type TicketFlags, ticketHeading } from '../asking/show.ts'
import type { Cli } from '../cli.ts'
import { catchUp, deliver, goOnline, warnIfUnread } from '../network.ts'
import { quoted } from '../quoted.ts'
import { EXIT } from '../spec.ts'

export async function ask(cli: Cli, flags: AskFlags, team: string, words: string[]): Promise<number> {
  const timeout = waitOf(flags)
  const [question, options] = await readQuestion(cli, flags, words)
  // The roster says whom to ask, and a newer one may be waiting.
  const asked = await askTeam(await catchUp(cli), team, question, options)
  if (timeout === 0) await deliver(cli, ...asked.tickets.map((ticket) => ticketKey('question', ticket)))
  const code = await follow(cli, asked, timeout)
  return flags.wait === false && code === EXIT.pending ? cli.exitCode : code
}

/** For `ticket <id>`. */
export async function showAgain(cli: Cli, asked: TeamQuestion, flags: TicketFlags, timeout: number): Promise<number> {
  if (flags.withdraw) {
    const withdrawn = await withdrawTeamQuestion(await cli.home(), asked.id)
    await follow(cli, withdrawn, 0)
    await deliver(cli, ...withdrawn.tickets.map((ticket) => ticketKey('withdrawal', ticket)))
    return cli.exitCode
  }
  if (asked.waiting.length > 0) await catchUp(cli)
  const code = await follow(cli, asked, timeout, flags.markdown)
  return flags.wait === undefined && code === EXIT.pending ? EXIT.done : code
}

const answerBlock = (ticket: Ticket): string =>
  `${ticketHeading(ticket).join('  ')}\n${ticket.answer ? answerText(ticket.answer) : ticketSummary(ticket)}`

/** Shows the answers as they come, then who gave none. Gives the exit code. */
async function follow(cli: Cli, asked: TeamQuestion, timeout: number, markdown = false): Promise<number> {
  const words = teamWords()
  const show = (text: string): void => (cli.options.json ? undefined : cli.print(null, `${text}\n`))
  const shown = new Set<string>()
  const onLook = ({ answers, passed, waiting }: TeamQuestion): void => {
    for (const ticket of answers.filter(({ id }) => !shown.has(id))) {
      shown.add(ticket.id)
      show(markdown ? ticketMarkdown(ticket) : answerBlock(ticket))
    }
    cli.progress(words.tally(answers.length, passed.length, waiting.length))
  }
  if (!markdown) show(`${asked.id.slice(0, 8)}  → ${asked.team}\n${quoted(asked.question)}`)
  const home = asked.waiting.length > 0 ? await goOnline(cli) : await cli.home()
  const latest = await awaitTeamQuestion(home, asked, {
    timeout: cli.options.offline ? 0 : timeout,
    signal: cli.signal,
    onLook,
  })

  cli.print(viewTeamQuestion(latest), markdown ? '' : restOf(latest).join('\n'))
  await cli.flush()
  await noteShown(cli, latest.tickets)
  if (latest.tickets.some(isOpen)) cli.say(ticketWords().stillOpen(latest.id.slice(0, 8)))
  if (latest.answers.length > 0) return EXIT.done
  if (latest.waiting.length > 0) await warnIfUnread(cli)
  return latest.waiting.length > 0 ? EXIT.pending : EXIT.failed
}

/** Those who gave no answer. A refusal that is not a pass gets a line of its own. */
function restOf({ tickets, answers, waiting }: TeamQuestion): string[] {
  const words = teamWords()
  const passed = tickets.filter(({ detail }) => detail === 'passed').map(({ contact }) => contact)
  const refused = tickets.filter(({ state, detail }) => state === 'rejected' && detail !== 'passed')
  const lines = refused.map((ticket) => `${ticket.contact}: ${ticketSummary(ticket)}`)
  if (passed.length > 0) lines.push(words.passed(passed))
  if (waiting.length > 0) lines.push(words.waiting(waiting))
  if (answers.length === 0 && waiting.length === 0) lines.push(words.nobodyKnew)
  return lines
}
