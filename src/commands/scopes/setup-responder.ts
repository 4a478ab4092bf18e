import type { EngineChoice, EngineSettings } from '../../core/api/responder.ts'
import { choosesEngine } from '../../core/api/responder.ts'
import { DEFAULT_SCOPE, plainScope, readScope } from '../../core/api/scopes.ts'
import { type PinChoice, planAnswering, type ScopePlan, turnAnsweringOn } from '../../core/api/sharing.ts'
import { BridgeError } from '../../core/errors.ts'
import { programHelp } from '../../i18n/help/program.ts'
import { scopeWords } from '../../i18n/scopes.ts'
import type { Cli } from '../cli.ts'
import { acceptPlan, type ChangeSummary, summarize } from './choosing.ts'

export interface ShareOptions extends EngineChoice, PinChoice {
  readonly share?: readonly string[]
  readonly exclude?: readonly string[]
  readonly yes?: boolean
}

export interface SharedScope extends ChangeSummary {
  readonly plan: ScopePlan
  readonly settings: EngineSettings
}

/** Makes these the folders of a scope, once the owner agrees, and turns answering on. The caller prints the lines. */
export async function shareAs(cli: Cli, name: string, options: ShareOptions): Promise<SharedScope> {
  const home = await cli.home()
  const { share, exclude, ref, history, historySince, yes, ...engine } = options
  const change = { name, folders: share, replace: true, exclude, ref, history, historySince }
  const plan = await planAnswering(home, change, engine)
  await acceptPlan(cli, plan, yes)
  const settings = await turnAnsweringOn(home, { plan, engine })
  const { lines, facts } = await summarize(cli, plan)
  return { plan, settings, facts, lines: [...lines, scopeWords().engine(settings.engine)] }
}

export async function setupResponder(cli: Cli, options: ShareOptions): Promise<void> {
  const home = await cli.home()
  const words = scopeWords()
  const { share, exclude, ref, history, historySince } = options
  const editsScope = (exclude ?? ref ?? history ?? historySince) !== undefined
  if (!share && !editsScope && choosesEngine(options)) {
    const settings = await turnAnsweringOn(home, { engine: options })
    return cli.print(settings, words.engine(settings.engine))
  }
  if (!share && !(editsScope && (await readScope(home, DEFAULT_SCOPE)))) {
    const problem = programHelp().problems.missingMandatoryOptionValue('--share <dir>')
    throw new BridgeError('usage', { problem, command: 'agentbridge setup-responder' })
  }
  const { plan, settings, facts, lines } = await shareAs(cli, DEFAULT_SCOPE, options)
  cli.print({ scope: plainScope(plan.scope), ...settings, warnings: plan.audits, ...facts }, lines.join('\n'))
  cli.say(words.startHint)
}
