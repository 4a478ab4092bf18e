import {
  type AskOptions,
  ask as askContact,
  awaitTicket,
  isOpen,
  type QuestionFile,
  type QuestionOptions,
  readQuestionFiles,
  type Ticket,
} from '../../core/api/tickets.ts'
import { BridgeError, type NoDetails } from '../../core/errors.ts'
import { ticketSummary } from '../../i18n/tickets.ts'
import { type Cli, parseSeconds } from '../cli.ts'
import { catchingUpOn, goOnline, reportUnsent, SEND_WAIT, warnIfUnread } from '../network.ts'
import { showTicket } from './show.ts'

declare module '../../core/errors.ts' {
  interface ErrorDetails {
    stdin_twice: NoDetails
  }
}

export interface AskFlags extends Omit<AskOptions, 'files'> {
  readonly wait?: string | false
  readonly file?: string[]
}

/** In milliseconds. */
export function waitOf({ wait = '120' }: AskFlags): number {
  return wait === false ? 0 : parseSeconds('--wait', wait)
}

/** The question and its files, any one of which may come from stdin. */
export async function readQuestion(cli: Cli, flags: AskFlags, words: string[]): Promise<[string, QuestionOptions]> {
  const { file: paths = [], allowSecrets, maskSecrets } = flags
  const typed = words.join(' ')
  if ([typed, ...paths].filter((each) => each === '-').length > 1) throw new BridgeError('stdin_twice', {})
  const onDisk = paths.filter((path) => path !== '-')
  const files: QuestionFile[] = await readQuestionFiles(await cli.home(), onDisk, { allowSecrets, maskSecrets })
  if (paths.includes('-')) files.splice(paths.indexOf('-'), 0, { name: 'stdin', text: await cli.text('-') })
  return [await cli.text(typed), { files, allowSecrets, maskSecrets }]
}

export async function ask(cli: Cli, flags: AskFlags, name: string, words: string[]): Promise<number> {
  const timeout = waitOf(flags)
  const [question, options] = await readQuestion(cli, flags, words)
  const asked = await catchingUpOn(cli, ['may_not_ask', 'unknown_contact', 'older_program'], (home) =>
    askContact(home, name, question, { ...options, followUp: flags.followUp }),
  )
  const deadline = Date.now() + timeout

  const hasLeft = ({ state }: Ticket): boolean => state !== 'sending'
  const sent = await follow(cli, asked, timeout > 0 ? Math.min(timeout, SEND_WAIT) : SEND_WAIT, hasLeft)
  if (sent.state === 'sending') reportUnsent(cli, sent.trouble)
  const ticket = await follow(cli, sent, Math.max(0, deadline - Date.now()))
  if (isOpen(ticket) && timeout > 0) await warnIfUnread(cli)
  const code = await showTicket(cli, ticket, { waited: flags.wait !== false })
  return ticket.state === 'sending' ? code || cli.exitCode : code
}

/** Ctrl+C ends the wait, not the question. */
export async function follow(
  cli: Cli,
  ticket: Ticket,
  timeout: number,
  enough?: (ticket: Ticket) => boolean,
): Promise<Ticket> {
  const onLook = (latest: Ticket): void => cli.progress(ticketSummary(latest))
  return awaitTicket(await goOnline(cli), ticket, {
    timeout: cli.options.offline ? 0 : timeout,
    signal: cli.signal,
    enough,
    onLook,
  })
}
