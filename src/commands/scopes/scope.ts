import { viewContact } from '../../core/api/contacts.ts'
import { listScopes } from '../../core/api/scopes.ts'
import {
  applyScopePlan,
  assignScope,
  type PinChoice,
  personalFolder,
  planScopeChange,
  removeScope,
  type ScopeChange,
} from '../../core/api/sharing.ts'
import { BridgeError } from '../../core/errors.ts'
import { folderLabel, readerNames, scopeWords } from '../../i18n/scopes.ts'
import type { Cli } from '../cli.ts'
import { ask, canAsk } from '../prompts.ts'
import { acceptPlan, summarize } from './choosing.ts'

interface AddOptions extends PinChoice {
  readonly exclude?: string[]
  readonly yes?: boolean
  readonly personalFolder?: boolean
  readonly confirm?: string
}

export async function list(cli: Cli): Promise<void> {
  const scopes = await listScopes(await cli.home())
  if (scopes.length === 0) cli.say(scopeWords().none)
  const rows = scopes.map((scope) => [
    scope.name,
    ...[scope.folders.map((folder) => folderLabel(scope, folder)), scope.exclude, readerNames(scope)].map(
      (each) => each.join(', ') || '-',
    ),
  ])
  const { table } = await import('../table.ts')
  cli.print(scopes, rows.length > 0 ? table([scopeWords().columns, ...rows]) : '')
}

/** The word that the owner types, after being told what stays readable. */
async function confirmPersonalFolder(cli: Cli, confirm?: string): Promise<string> {
  const words = scopeWords()
  cli.say(words.personalNotice(personalFolder((await cli.home()).env)).join('\n'))
  if (confirm === undefined && !canAsk(cli)) throw new BridgeError('needs_terminal', { flag: words.confirmFlag })
  return confirm ?? ask(words.typeConfirm)
}

async function changeScope(cli: Cli, change: ScopeChange, yes?: boolean): Promise<void> {
  const home = await cli.home()
  const plan = await planScopeChange(home, change)
  await acceptPlan(cli, plan, yes)
  const scope = await applyScopePlan(home, plan)
  const { lines, facts } = await summarize(cli, plan)
  cli.print({ ...scope, ...facts }, lines.join('\n'))
  if (readerNames(scope).length === 0) cli.say(scopeWords().assignHint(scope.name))
}

export async function add(cli: Cli, options: AddOptions, name: string, folders: string[]): Promise<void> {
  if (options.personalFolder && folders.length > 0) throw new BridgeError('no_folders', {})
  const personal = options.personalFolder ? await confirmPersonalFolder(cli, options.confirm) : undefined
  const { exclude, ref, history, historySince, yes } = options
  await changeScope(cli, { name, folders, personal, exclude, ref, history, historySince }, yes)
}

export function drop(cli: Cli, { yes }: { yes?: boolean }, name: string, typed: string): Promise<void> {
  return changeScope(cli, { name, drop: typed }, yes)
}

export async function remove(cli: Cli, _options: unknown, name: string): Promise<void> {
  const scope = await removeScope(await cli.home(), name)
  cli.print(scope, scopeWords().removed(scope.name))
  if (readerNames(scope).length > 0) cli.say(scopeWords().waiting(readerNames(scope)))
}

export async function assign(cli: Cli, _options: unknown, name: string, scopeName: string): Promise<void> {
  const contact = await assignScope(await cli.home(), name, scopeName)
  cli.print(viewContact(contact), scopeWords().assigned(contact.name, contact.scope ?? ''))
}
