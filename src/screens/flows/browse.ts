// The owner looks through a scope with the very fence that a contact's questions get.
import { posix } from 'node:path'
import { browseScope, findScope, type Passage, type Place, readWholeFile, searchScope } from '../../core/api/scopes.ts'
import { describeWithheld } from '../../i18n/scope-overview.ts'
import { scopeWords } from '../../i18n/scopes.ts'
import { dialogWords } from '../../i18n/screens/dialogs.ts'
import { sharingWords } from '../../i18n/screens/sharing.ts'
import { orBack, problemOf } from '../dialogs/dialogs.ts'
import { code, languageOf } from '../formats/formats.ts'
import type { Context } from '../stage.ts'
import type { Body } from '../ui/paragraphs.ts'
import { accent, dim, type Row, warn } from '../ui/text.ts'
import { changeScope } from './folders.ts'

function label({ path, kind, withheld, rule }: Place): Row {
  const name = posix.basename(path) + (kind === 'folder' ? '/' : '')
  if (withheld) return [dim(`✗ ${name}  `), warn(describeWithheld(withheld, rule))]
  return [kind === 'folder' ? accent(`  ${name}`) : { text: `  ${name}` }]
}

const passageLines = ({ path, from, text }: Passage): Promise<Body> => code(text, languageOf(path), from)

async function exclude(context: Context, name: string, { path, real }: Place): Promise<true> {
  const words = sharingWords()
  await context.dialogs.confirm({ title: words.exclude, body: [words.excluding(path, name)] }, words.excludeYes)
  await changeScope(context, { name, exclude: [real] })
  return true
}

async function showFile(context: Context, name: string, place: Place): Promise<void> {
  const { home, dialogs } = context
  const words = sharingWords()
  const body = await readWholeFile(home, await findScope(home, name), place.path).then(passageLines, problemOf)
  const keys = [
    { key: 'enter', label: '' },
    { key: 'x', label: words.excludeYes },
  ]
  while ((await dialogs.keys({ title: words.asTheySee(place.path), body, size: 'full' }, keys)) === 'x') {
    if (await orBack(exclude(context, name, place))) return
  }
}

/** Esc from the hits leads back to the words. */
function search({ home, dialogs }: Context, name: string): Promise<void> {
  const words = sharingWords()
  return dialogs.type({ title: words.search, body: [words.searchHow] }, async (query) => {
    const { hits, truncated } = await searchScope(home, await findScope(home, name), { query })
    const title = `${words.search}: ${query}`
    const options = hits.map((hit) => ({
      value: hit,
      label: [accent(`${hit.path}:${hit.from}-${hit.to}`), dim(`  ${hit.text}`)],
    }))
    if (!hits[0]) return dialogs.show({ title, body: [scopeWords().noHits] })
    for (let hit = hits[0]; ; ) {
      hit = await dialogs.choose(
        { title, body: [truncated && dim(scopeWords().moreHits)], leave: dialogWords().back },
        options,
        hit,
      )
      await orBack(dialogs.show({ title: words.asTheySee(hit.path), body: await passageLines(hit), size: 'full' }))
    }
  })
}

async function showFolder(context: Context, name: string, title: string, folder?: Place): Promise<void> {
  const { home, dialogs } = context
  const words = sharingWords()
  for (let last: string | undefined; ; ) {
    const scope = await findScope(home, name)
    const places = await browseScope(home, scope, folder?.path)
    const closed = places.filter(({ withheld }) => withheld).length
    const body = [dim(`/${folder?.path ?? ''}  ·  ${words.counts(places.length - closed, closed)}`)]
    const excludable = Boolean(folder && !scope.folders.includes(folder.real))
    const options = [
      ...places.map((place) => ({ value: `/${place.path}`, label: label(place) })),
      {
        value: 'search',
        label: [dim(`  ${words.search}…`)],
        shortcut: { key: '/', label: words.search.toLowerCase() },
      },
      excludable && { value: 'exclude', label: [dim(words.excludeThis)] },
      { value: 'back', label: [dim(words.back)] },
    ]
    last = await dialogs.choose({ title, body, leave: dialogWords().back }, options, last)
    if (last === 'search') await orBack(search(context, name))
    if (last === 'back' || (folder && last === 'exclude' && (await orBack(exclude(context, name, folder))))) return
    const place = places.find(({ path }) => `/${path}` === last)
    if (!place || place.withheld) continue
    await orBack(place.kind === 'file' ? showFile(context, name, place) : showFolder(context, name, title, place))
  }
}

export async function browse(context: Context, name: string, contact?: string): Promise<undefined> {
  const words = sharingWords()
  await showFolder(context, name, contact ? words.canRead(contact) : words.scope(name))
}
