import { findContact, listContacts, updateContact, viewContact } from '../../core/contacts/contacts.ts'
import { BridgeError } from '../../core/errors.ts'
import type { Scope } from '../../core/fence/types.ts'
import {
  chooseFolders,
  choosePersonalFolder,
  DEFAULT_SCOPE,
  extendScope,
  findScope,
  listScopes,
  readScope,
  removeScope,
} from '../../core/scopes/scopes.ts'
import type { Reader } from '../../core/store/store.ts'
import { fold } from '../../core/text.ts'
import { scopeWords } from '../../i18n/scopes.ts'
import type { Cli } from '../cli.ts'
import { acceptWarnings, ask, canAsk, describe } from './choosing.ts'

interface AddOptions {
  readonly exclude?: string[]
  readonly yes?: boolean
  readonly personalFolder?: boolean
  readonly confirm?: string
}

async function withContacts(db: Reader, scope: Scope): Promise<Scope & { contacts: string[] }> {
  const holders = (await listContacts(db)).filter(
    (contact) => contact.asksMe === 'approved' && fold(contact.scope ?? DEFAULT_SCOPE) === fold(scope.name),
  )
  return { ...scope, contacts: holders.map((contact) => contact.name) }
}

export async function list(cli: Cli): Promise<void> {
  const { store } = await cli.home()
  const scopes = await Promise.all((await listScopes(store)).map((scope) => withContacts(store, scope)))
  if (scopes.length === 0) cli.say(scopeWords().none)
  const rows = scopes.map(({ name, folders, exclude, contacts }) => [
    name,
    ...[folders, exclude, contacts].map((each) => each.join(', ') || '-'),
  ])
  const { table } = await import('../table.ts')
  cli.print(scopes, rows.length > 0 ? table([scopeWords().columns, ...rows]) : '')
}

async function personalScope(cli: Cli, name: string, { exclude, confirm }: AddOptions): Promise<Scope> {
  const home = await cli.home()
  const words = scopeWords()
  const { personalFolder } = await import('../../core/fence/gate/vault.ts')
  cli.say(words.personalNotice(personalFolder(home.env)).join('\n'))
  if (confirm === undefined && !canAsk(cli)) throw new BridgeError('needs_terminal', { flag: words.confirmFlag })
  return choosePersonalFolder(home, { name, exclude }, confirm ?? (await ask(words.typeConfirm)))
}

async function addition(cli: Cli, options: AddOptions, name: string, folders: string[]): Promise<Scope> {
  const home = await cli.home()
  if (options.personalFolder && folders.length > 0) throw new BridgeError('no_folders', {})
  if (options.personalFolder) return personalScope(cli, name, options)
  const existing = await readScope(home.store, name)
  if (existing && folders.length === 0 && options.exclude) return { ...existing, exclude: options.exclude }
  const { scope, audits } = await chooseFolders(home, { name, folders, exclude: options.exclude })
  await acceptWarnings(cli, audits, options.yes)
  return scope
}

export async function add(cli: Cli, options: AddOptions, name: string, folders: string[]): Promise<void> {
  const { store } = await cli.home()
  const added = await addition(cli, options, name, folders)
  const scope = await withContacts(store, await store.transaction((tx) => extendScope(tx, added)))
  cli.print(scope, describe(scope).join('\n'))
  if (scope.contacts.length === 0) cli.say(scopeWords().assignHint(scope.name))
}

export async function remove(cli: Cli, _options: unknown, name: string): Promise<void> {
  const { store } = await cli.home()
  const scope = await withContacts(store, await store.transaction((tx) => removeScope(tx, name)))
  cli.print(scope, scopeWords().removed(scope.name))
  if (scope.contacts.length > 0) cli.say(scopeWords().waiting(scope.contacts))
}

export async function assign(cli: Cli, _options: unknown, name: string, scopeName: string): Promise<void> {
  const { store } = await cli.home()
  const contact = await store.transaction(async (tx) => {
    const { pubkey, name: known, asksMe } = await findContact(tx, name)
    // Approval sets the scope anew, so one given before it would be lost without a word.
    if (asksMe !== 'approved') throw new BridgeError('scope_needs_approval', { name: known })
    return updateContact(tx, pubkey, { scope: (await findScope(tx, scopeName)).name })
  })
  cli.print(viewContact(contact), scopeWords().assigned(contact.name, contact.scope ?? ''))
}
