// What `scope add`, `scope drop` and `setup-responder` ask before a change, and say after it.
import { createInterface } from 'node:readline/promises'
import { type FolderAudit, overviewOfScope, type ScopeOverview } from '../../core/api/scopes.ts'
import type { ScopePlan, Widening } from '../../core/api/sharing.ts'
import { BridgeError, type NoDetails } from '../../core/errors.ts'
import { overviewLines } from '../../i18n/scope-overview.ts'
import { gainLines, pinLines, scopeWords, warningLines } from '../../i18n/scopes.ts'
import type { Cli } from '../cli.ts'

declare module '../../core/errors.ts' {
  interface ErrorDetails {
    folder_warnings: { audits: readonly FolderAudit[] }
    scope_widens: Widening & { audits: readonly FolderAudit[] }
    not_shared: NoDetails
  }
}

export function canAsk(cli: Cli): boolean {
  return cli.interactive && !cli.options.json
}

/** Ctrl+C and Ctrl+D count as an empty answer. */
export function ask(question: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr })
  return new Promise<string>((resolve) => {
    terminal.once('close', () => resolve(''))
    terminal.question(question).then(resolve, () => resolve(''))
  }).finally(() => terminal.close())
}

/** Shows the warnings and who gains what, and throws unless the owner agrees. */
export async function acceptPlan(cli: Cli, plan: ScopePlan, yes?: boolean): Promise<void> {
  const { audits, widens, readers, gains } = plan
  if (audits.length === 0 && !widens) return
  if (!yes && !canAsk(cli)) {
    if (!widens) throw new BridgeError('folder_warnings', { audits })
    throw new BridgeError('scope_widens', { scope: { name: plan.scope.name }, readers, gains, audits })
  }
  cli.say([...audits.flatMap(warningLines), ...(widens ? gainLines(plan) : [])].join('\n'))
  const question = widens ? scopeWords().goOn : scopeWords().shareAnyway
  if (!yes && !/^(y|yes|s|s[ií])$/i.test((await ask(question)).trim())) throw new BridgeError('not_shared', {})
}

export interface ChangeSummary {
  readonly lines: readonly string[]
  /** For `--json`. */
  readonly facts: Pick<ScopeOverview, 'rules' | 'alsoClosed' | 'unreadable'>
}

export async function summarize(cli: Cli, { before, scope }: ScopePlan): Promise<ChangeSummary> {
  const words = scopeWords()
  const overview = await overviewOfScope(await cli.home(), scope)
  const dropped = before?.folders.filter((folder) => !scope.folders.includes(folder)) ?? []
  const lines = [
    words.saved(scope.name, scope.folders),
    ...(dropped.length > 0 ? [words.noLonger(dropped)] : []),
    ...pinLines(scope),
    ...overviewLines(overview),
  ]
  const { rules, alsoClosed, unreadable } = overview
  return { lines, facts: { rules, alsoClosed, unreadable } }
}
