import { isDeepStrictEqual } from 'node:util'
import {
  DEFAULT_SCOPE,
  findScope,
  listScopes,
  parseScopeName,
  readScope,
  type Scope,
  scopeReaders,
} from '../../core/api/scopes.ts'
import { describeRepository, removeScope } from '../../core/api/sharing.ts'
import { readerNames, scopeWords } from '../../i18n/scopes.ts'
import { dialogWords } from '../../i18n/screens/dialogs.ts'
import { sharingWords } from '../../i18n/screens/sharing.ts'
import type { ListChoice } from '../dialogs/Choices.tsx'
import { orBack } from '../dialogs/dialogs.ts'
import { scopeLines } from '../panes/lines.ts'
import type { Context } from '../stage.ts'
import { type Body, spaced } from '../ui/paragraphs.ts'
import { bold, dim, warn } from '../ui/text.ts'
import { browse } from './browse.ts'
import { claimHere } from './claim.ts'
import { changeScope, shareSomething, surveyScope } from './folders.ts'
import { completePath } from './paths.ts'
import { withPinChoice } from './repository.ts'

type ScopeEdit = (context: Context, scope: Scope) => Promise<unknown>

const readersOf = async ({ home }: Context, name: string): Promise<string[]> =>
  readerNames(await scopeReaders(home, name))
const asOptions = (values: readonly string[]): ListChoice<string>[] => values.map((value) => ({ value, label: value }))

async function repositoryFolders({ home }: Context, folders: readonly string[]): Promise<string[]> {
  const repositories = await Promise.all(folders.map((folder) => describeRepository(home, folder)))
  return folders.filter((_, index) => repositories[index]?.refs.length)
}

/** The first one is `default`, which is what an approval gives. */
async function createScope(context: Context): Promise<Scope> {
  const { home, dialogs } = context
  const words = sharingWords()
  const first = (await listScopes(home)).length === 0
  const name = first
    ? DEFAULT_SCOPE
    : await dialogs.type({ title: words.newScope, body: [words.nameIt] }, (typed) => parseScopeName(typed))
  return (await readScope(home, name)) ?? shareSomething(context, name, first ? words.meaning : [])
}

const dropFolder: ScopeEdit = async (context, { name, folders }) =>
  changeScope(context, {
    name,
    drop: await context.dialogs.choose({ title: sharingWords().dropFolder }, asOptions(folders)),
  })

const repin: ScopeEdit = async (context, { name, folders, pins }) => {
  const inGit = await repositoryFolders(context, folders)
  const [only] = inGit.length === 1 ? inGit : []
  const folder = only ?? (await context.dialogs.choose({ title: sharingWords().whichFolder }, asOptions(inGit)))
  const pin = pins?.find((each) => each.folder === folder)
  return withPinChoice(context, { folder, pin }, (choice) =>
    changeScope(context, { name, folders: [folder], ...choice }),
  )
}

const reopen: ScopeEdit = async (context, { name, exclude }) =>
  changeScope(context, {
    name,
    drop: await context.dialogs.choose({ title: sharingWords().reopen }, asOptions(exclude)),
  })

const exclude: ScopeEdit = (context, { name }) => {
  const words = sharingWords()
  const complete = (typed: string) => completePath(typed, context.home.env, 'any')
  return context.dialogs.type({ title: words.exclude, body: [words.excludeHow], complete }, (pattern) =>
    changeScope(context, { name, exclude: [pattern] }),
  )
}

const remove: ScopeEdit = async (context, { name }) => {
  const words = sharingWords()
  const readers = await readersOf(context, name)
  const body = [words.removing(name), readers.length > 0 && warn(scopeWords().waiting(readers))]
  await context.dialogs.confirm({ title: words.remove, body }, words.removeYes)
  await removeScope(context.home, name)
}

async function editScope(context: Context, name: string): Promise<void> {
  const words = sharingWords()
  let surveyed: { scope: Scope; lines: Body } | undefined
  for (;;) {
    const scope = await readScope(context.home, name)
    if (!scope) return
    if (!surveyed || !isDeepStrictEqual(scope, surveyed.scope))
      surveyed = { scope, lines: await surveyScope(context, scope) }
    const body = spaced([...scopeLines(scope), words.heldBy(await readersOf(context, name))], surveyed.lines)
    const edit = await context.dialogs.choose<ScopeEdit>({ title: name, body, leave: dialogWords().back }, [
      { value: () => browse(context, name), label: words.browse },
      { value: () => shareSomething(context, name), label: words.addFolder },
      scope.folders.length > 1 && { value: dropFolder, label: words.dropFolder },
      (await repositoryFolders(context, scope.folders)).length > 0 && { value: repin, label: words.repin },
      { value: exclude, label: words.exclude },
      scope.exclude.length > 0 && { value: reopen, label: words.reopen },
      { value: remove, label: words.remove },
    ])
    await orBack(edit(context, scope))
  }
}

export async function savedScopes({ home }: Context): Promise<ListChoice<string>[]> {
  const scopes = await listScopes(home)
  return scopes.map(({ name, folders }) => ({ value: name, label: [{ text: name }, dim(`  ${folders.join(', ')}`)] }))
}

/** An empty name stands for a new one. */
async function scopeOptions(context: Context): Promise<ListChoice<string>[]> {
  return [...(await savedScopes(context)), { value: '', label: `+ ${sharingWords().newScope}` }]
}

export async function pickScope(context: Context, contact: string, current: string): Promise<string> {
  const options = await scopeOptions(context)
  const name =
    options.length > 1 && (await context.dialogs.choose({ title: sharingWords().scopeFor(contact) }, options, current))
  return name || (await createScope(context)).name
}

export async function confirmScope({ home, dialogs }: Context, contact: string, name: string): Promise<void> {
  const words = sharingWords()
  const body = [bold(words.willRead([contact])), ...scopeLines(await findScope(home, name))]
  await dialogs.confirm({ title: words.scopeFor(contact), body }, words.share)
}

export async function manageScopes(context: Context): Promise<string | undefined> {
  const { home, dialogs } = context
  const words = sharingWords()
  await claimHere(context)
  if ((await listScopes(home)).length === 0) {
    const scope = await createScope(context)
    await orBack(editScope(context, scope.name))
    return (await readScope(home, scope.name)) && scopeWords().saved(scope.name, scope.folders)
  }
  for (;;) {
    const chosen = await dialogs.choose(
      { title: words.scopes, body: [dim(words.aboutScopes)], leave: dialogWords().close },
      await scopeOptions(context),
    )
    const name = chosen || (await orBack(createScope(context)))?.name
    if (name) await orBack(editScope(context, name))
  }
}
