import { listContacts } from '../../core/contacts/contacts.ts'
import { personalFolder } from '../../core/fence/gate/vault.ts'
import type { Scope } from '../../core/fence/types.ts'
import {
  DEFAULT_SCOPE,
  draftScope,
  extendScope,
  findScope,
  listScopes,
  readScope,
  removeScope,
  saveScope,
} from '../../core/scopes/scopes.ts'
import { fold } from '../../core/text.ts'
import { scopeWords } from '../../i18n/scopes.ts'
import { sharingWords } from '../../i18n/screens/sharing.ts'
import type { Choice } from '../dialogs/Choices.tsx'
import { orBack } from '../dialogs/dialogs.ts'
import { scopeLines } from '../panes/lines.ts'
import type { Context } from '../stage.ts'
import { bold, dim, warn } from '../ui/text.ts'
import { browseScope } from './browse.ts'
import { claimHere } from './claim.ts'
import { askWhatToShare } from './folders.ts'

type Change = (context: Context, scope: Scope) => Promise<unknown>

async function holdersOf({ home }: Context, scope: string): Promise<string[]> {
  const approved = (await listContacts(home.store)).filter(({ asksMe }) => asksMe === 'approved')
  return approved.filter((contact) => fold(contact.scope ?? DEFAULT_SCOPE) === fold(scope)).map(({ name }) => name)
}

async function addFolder(context: Context, { name }: Pick<Scope, 'name'>, intro: readonly string[] = []) {
  const holders = await holdersOf(context, name)
  const readers = holders.length > 0 && warn(sharingWords().willRead(holders))
  const added = await askWhatToShare(context, name, [...intro, readers])
  return context.home.store.transaction((tx) => extendScope(tx, added))
}

/** The first one is `default`, which is what an approval gives. */
async function createScope(context: Context): Promise<Scope> {
  const { home, dialogs } = context
  const words = sharingWords()
  const first = (await listScopes(home.store)).length === 0
  const name = first
    ? DEFAULT_SCOPE
    : await dialogs.type(
        { title: words.newScope, body: [words.nameIt] },
        (name) => draftScope({ name }, [], false).name,
      )
  return (await readScope(home.store, name)) ?? addFolder(context, { name }, first ? words.meaning : [])
}

const dropFolder: Change = async ({ home, dialogs }, { name, folders }) => {
  const options = folders.map((value) => ({ value, label: value }))
  const dropped = await dialogs.choose({ title: sharingWords().dropFolder }, options)
  await home.store.transaction(async (tx) => {
    const scope = await findScope(tx, name)
    const personal = scope.personal && dropped !== personalFolder(home.env)
    await saveScope(tx, { ...scope, personal, folders: scope.folders.filter((folder) => folder !== dropped) })
  })
}

const exclude: Change = ({ home, dialogs }, { name }) =>
  dialogs.type({ title: sharingWords().exclude, body: [sharingWords().excludeHow] }, (pattern) =>
    home.store.transaction(async (tx) => extendScope(tx, { ...(await findScope(tx, name)), exclude: [pattern] })),
  )

const reopen: Change = async ({ home, dialogs }, { name, exclude }) => {
  const words = sharingWords()
  const options = exclude.map((value) => ({ value, label: value }))
  const pattern = await dialogs.choose({ title: words.reopen }, options)
  await dialogs.confirm({ title: words.reopen, body: [words.reopening(pattern, name)] }, words.share)
  await home.store.transaction(async (tx) => {
    const scope = await findScope(tx, name)
    await saveScope(tx, { ...scope, exclude: scope.exclude.filter((each) => each !== pattern) })
  })
}

const remove: Change = async (context, { name }) => {
  const words = sharingWords()
  const holders = await holdersOf(context, name)
  const body = [words.removing(name), holders.length > 0 && warn(scopeWords().waiting(holders))]
  await context.dialogs.confirm({ title: words.remove, body }, words.removeYes)
  await context.home.store.transaction((tx) => removeScope(tx, name))
}

async function editScope(context: Context, name: string): Promise<void> {
  const words = sharingWords()
  for (
    let scope = await readScope(context.home.store, name);
    scope;
    scope = await readScope(context.home.store, name)
  ) {
    const body = [...scopeLines(scope), words.heldBy(await holdersOf(context, name))]
    const change = await context.dialogs.choose<Change>({ title: name, body }, [
      { value: () => browseScope(context, name), label: words.browse },
      { value: addFolder, label: words.addFolder },
      scope.folders.length > 1 && { value: dropFolder, label: words.dropFolder },
      { value: exclude, label: words.exclude },
      scope.exclude.length > 0 && { value: reopen, label: words.reopen },
      { value: remove, label: words.remove },
    ])
    await orBack(change(context, scope))
  }
}

/** An empty name stands for a new one. */
async function scopeOptions({ home }: Context): Promise<Choice<string>[]> {
  const scopes = await listScopes(home.store)
  const options = scopes.map(({ name, folders }) => ({
    value: name,
    label: [{ text: name }, dim(`  ${folders.join(', ')}`)],
  }))
  return [...options, { value: '', label: `+ ${sharingWords().newScope}` }]
}

export async function pickScope(context: Context, contact: string, current: string): Promise<string> {
  const options = await scopeOptions(context)
  const name =
    options.length > 1 && (await context.dialogs.choose({ title: sharingWords().scopeFor(contact) }, options, current))
  return name || (await createScope(context)).name
}

export async function confirmScope({ home, dialogs }: Context, contact: string, name: string): Promise<void> {
  const words = sharingWords()
  const body = [bold(words.willRead([contact])), ...scopeLines(await findScope(home.store, name))]
  await dialogs.confirm({ title: words.scopeFor(contact), body }, words.share)
}

export async function manageScopes(context: Context): Promise<string | undefined> {
  const { home, dialogs } = context
  const words = sharingWords()
  await claimHere(context)
  if ((await listScopes(home.store)).length === 0) {
    const { name, folders } = await createScope(context)
    return scopeWords().saved(name, folders)
  }
  for (;;) {
    const chosen = await dialogs.choose(
      { title: words.scopes, body: [dim(words.aboutScopes)] },
      await scopeOptions(context),
    )
    const name = chosen || (await orBack(createScope(context)))?.name
    if (name) await orBack(editScope(context, name))
  }
}
