import * as core from '../../core/api/approvals.ts'
import { awaitInSession } from '../../core/api/wake.ts'
import { BridgeError } from '../../core/errors.ts'
import { oneLine } from '../../core/text.ts'
import { approvalWords } from '../../i18n/together.ts'
import { type Cli, parseSeconds } from '../cli.ts'
import { quoted } from '../quoted.ts'
import { EXIT } from '../spec.ts'
import { table } from '../table.ts'

const iso = (time: number | null): string | null => (time === null ? null : new Date(time).toISOString())

function view(approval: core.Approval): object {
  return { ...approval, createdAt: iso(approval.createdAt), decidedAt: iso(approval.decidedAt) }
}

function heading({ id, state, decidedIn, title }: core.Approval): string[] {
  const { states, places } = approvalWords()
  return [id.slice(0, 8), decidedIn ? `${states[state]} (${places[decidedIn]})` : states[state], title]
}

async function show(cli: Cli, approval: core.Approval): Promise<void> {
  cli.print(view(approval), table([heading(approval)]))
  await cli.flush()
  await awaitInSession(await cli.home(), { kind: 'approval', subject: approval.id, over: approval.state !== 'pending' })
  if (approval.state === 'pending') cli.say(approvalWords().pending(approval.id.slice(0, 8)))
}

export async function request(cli: Cli, options: { title: string; details?: string; for?: string }): Promise<void> {
  const home = await cli.home()
  const [title, details] = [await cli.text(options.title), await cli.text(options.details ?? '')]
  await show(cli, await core.requestApproval(home, { ...options, title, details, folder: process.cwd() }))
}

export async function wait(cli: Cli, { timeout = '21600' }: { timeout?: string }, id: string): Promise<number> {
  const waiting = { timeout: parseSeconds('--timeout', timeout), signal: cli.signal }
  const home = await cli.home()
  const approval = await core.awaitApproval(home, id, waiting)
  await show(cli, approval)
  return { approved: EXIT.done, declined: EXIT.failed, pending: EXIT.pending }[approval.state]
}

export async function resolve(cli: Cli, options: { approve?: true; decline?: true }, id: string): Promise<void> {
  if (options.approve === options.decline) {
    throw new BridgeError('usage', { problem: approvalWords().oneDecision, command: 'agentbridge approval resolve' })
  }
  const home = await cli.home()
  await show(cli, await core.decideApproval(home, id, options.approve ? 'approved' : 'declined', 'command'))
}

/** What is pending is shown in full, since it may be decided from here. */
export async function list(cli: Cli): Promise<void> {
  const home = await cli.home()
  const [pending, decided] = await Promise.all([core.pendingApprovals(home), core.decidedApprovals(home)])
  const words = approvalWords()
  const blocks = pending.map((approval) => {
    const { folder, details, about, cause } = approval
    const lines = [
      table([heading(approval)]),
      oneLine(words.folder(folder)),
      details && quoted(details),
      about && words.about(about),
    ]
    if (cause) lines.push(oneLine(words.cause(cause.from, cause.channel)), cause.body && quoted(cause.body))
    return lines.filter(Boolean).join('\n')
  })
  cli.print([...pending, ...decided].map(view), [...blocks, table(decided.map(heading))].filter(Boolean).join('\n\n'))
  if (pending.length + decided.length === 0) cli.say(words.none)
}
