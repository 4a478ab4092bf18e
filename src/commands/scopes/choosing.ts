// What `scope add`, `scope drop` and `setup-responder` ask before a change, and say after it.

import { offerImport } from '../../core/api/moving.ts'
import { type FolderAudit, overviewOfScope, type ScopeOverview } from '../../core/api/scopes.ts'
import type { ScopePlan, Widening } from '../../core/api/sharing.ts'
import { BridgeError, type NoDetails } from '../../core/errors.ts'
import { movingWords } from '../../i18n/moving.ts'
import { overviewLines } from '../../i18n/scope-overview.ts'
import { gainLines, pinLines, scopeWords, warningLines } from '../../i18n/scopes.ts'
import type { Cli } from '../cli.ts'
import { agrees, canAsk } from '../prompts.ts'

declare module '../../core/errors.ts' {
  interface ErrorDetails {
    folder_warnings: { audits: readonly FolderAudit[] }
    scope_widens: Widening & { audits: readonly FolderAudit[] }
    not_shared: NoDetails
  }
}

/** A first shared folder ends the offer to import AgentBridge 0.4's contacts, whose questions would then get no reply. */
async function warnOfStranding(cli: Cli, yes?: boolean): Promise<void> {
  // A file that cannot be read is for `setup` to report.
  const offer = await offerImport(await cli.home()).catch(() => undefined)
  if (!offer?.askers.length) return
  const words = movingWords()
  const message = words.stranded(offer.askers.join(', '))
  cli.warn({ code: 'not_imported', message }, message)
  if (yes || !canAsk(cli)) return
  cli.say(words.importFirst)
  if (!(await agrees(scopeWords().shareAnyway))) throw new BridgeError('not_shared', {})
}

/** Shows the warnings and who gains what, and throws unless the owner agrees. */
export async function acceptPlan(cli: Cli, plan: ScopePlan, yes?: boolean): Promise<void> {
  const { audits, widens, readers, gains } = plan
  await warnOfStranding(cli, yes)
  if (audits.length === 0 && !widens) return
  if (!yes && !canAsk(cli)) {
    if (!widens) throw new BridgeError('folder_warnings', { audits })
    throw new BridgeError('scope_widens', { scope: { name: plan.scope.name }, readers, gains, audits })
  }
  cli.say([...audits.flatMap(warningLines), ...(widens ? gainLines(plan) : [])].join('\n'))
  const question = widens ? scopeWords().goOn : scopeWords().shareAnyway
  if (!yes && !(await agrees(question))) throw new BridgeError('not_shared', {})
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
