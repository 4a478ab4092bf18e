import { type ContactUsage, readUsage } from '../../core/api/tickets.ts'
import { ticketWords } from '../../i18n/tickets.ts'
import { type Cli, parseNumber } from '../cli.ts'
import { table } from '../table.ts'

function row(name: string, uses: readonly ContactUsage[]): string[] {
  const sum = (field: 'questions' | 'tokens' | 'costUsd'): number =>
    uses.reduce((total, use) => total + (use[field] ?? 0), 0)
  const hasCost = uses.some(({ costUsd }) => costUsd !== null)
  return [name, String(sum('questions')), String(sum('tokens')), hasCost ? `$${sum('costUsd').toFixed(2)}` : '-']
}

export async function usage(cli: Cli, flags: { days?: string }): Promise<void> {
  const days = parseNumber('--days', flags.days ?? '30', '1, 2, 3…', /^[1-9]\d{0,4}$/)
  const uses = await readUsage(await cli.home(), days)
  const words = ticketWords()
  const rows = uses.map((use) => row(use.contact, [use]))
  if (uses.length > 1) rows.push(row(words.total, uses))
  cli.print(uses, uses.length > 0 ? table([words.usageColumns, ...rows]) : '')
  if (uses.length === 0) cli.say(words.noUsage(days))
}
