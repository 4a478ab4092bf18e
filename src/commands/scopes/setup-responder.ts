import { answering } from '../../core/contacts/contacts.ts'
import { BridgeError } from '../../core/errors.ts'
import { type EngineChoice, readEngineSettings, saveEngineSettings } from '../../core/responder/settings.ts'
import { chooseFolders, DEFAULT_SCOPE, readScope, rememberProfile, replaceFolders } from '../../core/scopes/scopes.ts'
import { programHelp } from '../../i18n/help/program.ts'
import { scopeWords } from '../../i18n/scopes.ts'
import type { Cli } from '../cli.ts'
import { acceptWarnings, describe } from './choosing.ts'

interface Options extends EngineChoice {
  readonly share?: string[]
  readonly exclude?: string[]
  readonly yes?: boolean
}

export async function setupResponder(cli: Cli, { share = [], exclude, yes, ...choice }: Options): Promise<void> {
  const home = await cli.home()
  const words = scopeWords()
  const { engine, model, effort } = choice
  if (share.length === 0 && !exclude && (engine ?? model ?? effort ?? choice.profile) !== undefined) {
    const settings = await saveEngineSettings(home, choice)
    return cli.print(settings, words.engine(settings.engine))
  }
  if (share.length === 0) {
    const problem = programHelp().problems.missingMandatoryOptionValue('--share <dir>')
    throw new BridgeError('usage', { problem, command: 'agentbridge setup-responder' })
  }
  const profile = (await readEngineSettings(home, choice)).profile ?? undefined
  const chosen = await chooseFolders(home, { name: DEFAULT_SCOPE, folders: share, exclude, profile })
  await acceptWarnings(cli, chosen.audits, yes)

  const settings = await saveEngineSettings(home, choice)
  const before = await readScope(home.store, DEFAULT_SCOPE)
  const scope = await home.store.transaction(async (tx) => {
    if (profile) await rememberProfile(tx, profile)
    await answering.write(tx, true)
    return replaceFolders(tx, chosen.scope)
  })
  const dropped = before?.folders.filter((folder) => !scope.folders.includes(folder)) ?? []
  const lines = [
    ...describe(scope),
    ...(dropped.length > 0 ? [words.noLonger(dropped)] : []),
    words.engine(settings.engine),
  ]
  cli.print({ scope, ...settings, warnings: chosen.audits }, lines.join('\n'))
  cli.say(words.startHint)
}
