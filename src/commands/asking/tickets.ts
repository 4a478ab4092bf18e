import type { Home } from '../../core/api/home.ts'
import type { TeamQuestion } from '../../core/api/teams.ts'
import {
  findTicket,
  isOpen,
  listTickets,
  markRead,
  type Ticket,
  ticketKey,
  viewTicket,
  withdrawQuestion,
} from '../../core/api/tickets.ts'
import { BridgeError, hasCode } from '../../core/errors.ts'
import { clip, oneLine } from '../../core/text.ts'
import { DAY, HOUR, MINUTE } from '../../core/time.ts'
import { localMinute, ticketWords } from '../../i18n/tickets.ts'
import { type Cli, parseNumber, parseSeconds } from '../cli.ts'
import { catchingUpOn, catchUp, deliver } from '../network.ts'
import { table } from '../table.ts'
import { follow } from './ask.ts'
import { ticketMarkdown } from './markdown.ts'
import { showTicket, type TicketFlags, ticketHeading } from './show.ts'

export async function ticket(cli: Cli, flags: TicketFlags, id: string): Promise<number> {
  const timeout = flags.wait === undefined ? 0 : parseSeconds('--wait', flags.wait)
  let found = await catchingUpOn(cli, ['unknown_ticket'], (home) => findEither(home, id))
  if ('tickets' in found) return (await import('../teams/ask.ts')).showAgain(cli, found, flags, timeout)
  if (flags.withdraw) return withdraw(cli, found.id)
  if (isOpen(found) || found.state === 'lost') {
    await catchUp(cli)
    found = await follow(cli, found, timeout)
  }
  return showTicket(cli, found, {
    waited: flags.wait !== undefined,
    text: flags.markdown ? ticketMarkdown(found) : undefined,
  })
}

/** A ticket, or else a question of mine to a team. */
async function findEither(home: Home, id: string): Promise<Ticket | TeamQuestion> {
  try {
    return await findTicket(home, id)
  } catch (error) {
    const toTeam =
      hasCode(error, 'unknown_ticket') && (await (await import('../../core/api/teams.ts')).findTeamQuestion(home, id))
    if (!toTeam) throw error
    return toTeam
  }
}

async function withdraw(cli: Cli, id: string): Promise<number> {
  const { ticket, told } = await withdrawQuestion(await cli.home(), id)
  await showTicket(cli, ticket)
  if (told) await deliver(cli, ticketKey('withdrawal', ticket))
  else cli.say(ticketWords().notTold(ticket.contact))
  return cli.exitCode
}

const UNITS: Readonly<Record<string, number>> = { m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY }

/** A span back from now, or a date with the year first. With no zone it is this machine's time. */
function parseSince(value: string): number {
  const [, count, unit = ''] = /^(\d{1,6})\s*([mhdw])$/.exec(value.trim().toLowerCase()) ?? []
  if (count) return Date.now() - Number(count) * (UNITS[unit] as number)
  const [, year, month = '', day = '', clock = '00:00'] =
    /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ](.+))?$/i.exec(value.trim()) ?? []
  const time = Date.parse(`${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}T${clock}`)
  const daysInMonth = new Date(Number(year), Number(month), 0).getDate()
  if (Number.isNaN(time) || Number(day) > daysInMonth) {
    throw new BridgeError('invalid_value', {
      name: '--since',
      value,
      expected: '2026-03-14, 2026-03-14T09:00, 7d, 12h',
    })
  }
  return time
}

interface ListFlags {
  readonly open?: boolean
  readonly contact?: string
  readonly search?: string
  readonly since?: string
  readonly n?: string
  readonly passes?: boolean
}

export async function tickets(cli: Cli, { open, contact, search, passes, ...flags }: ListFlags): Promise<void> {
  const since = flags.since === undefined ? undefined : parseSince(flags.since)
  const limit = flags.n === undefined ? undefined : parseNumber('--n', flags.n)
  const home = await catchUp(cli)
  const all = await listTickets(home, { open, contact, search, since, limit, passes })
  const rows = cli.options.json
    ? []
    : all.map((each) => [
        ...ticketHeading(each),
        localMinute(each.createdAt),
        clip(oneLine(clip(each.question, 500)), 60),
      ])
  cli.print(all.map(viewTicket), table(rows))
  const isFiltered = [open, contact, search, since, limit].some((filter) => filter !== undefined)
  if (all.length === 0) cli.say(isFiltered ? ticketWords().noneOpen : ticketWords().none)
  // Only the JSON holds the answers.
  if (cli.options.json) await cli.flush().then(() => markRead(home, all))
}
