// The owner looks through a scope with the very fence that a contact's questions get.
import { posix } from 'node:path'
import type { Place } from '../../core/fence/gate/gate.ts'
import { extendScope, findScope, readScope, surroundings } from '../../core/scopes/scopes.ts'
import { scopeWords } from '../../i18n/scopes.ts'
import { sharingWords } from '../../i18n/screens/sharing.ts'
import { orBack, problemOf } from '../dialogs/dialogs.ts'
import type { Context } from '../stage.ts'
import type { Body } from '../ui/paragraphs.ts'
import { accent, dim, type Row, warn } from '../ui/text.ts'

function label({ path, kind, withheld }: Place): Row {
  const name = posix.basename(path) + (kind === 'folder' ? '/' : '')
  if (withheld) return [dim(`✗ ${name}  `), warn(scopeWords().withheld[withheld])]
  return [kind === 'folder' ? accent(`  ${name}`) : { text: `  ${name}` }]
}

async function exclude({ home, dialogs }: Context, name: string, { path, real }: Place): Promise<true> {
  const words = sharingWords()
  await dialogs.confirm({ title: words.exclude, body: [words.excluding(path, name)] }, words.excludeYes)
  await home.store.transaction(async (tx) => {
    const scope = await findScope(tx, name)
    const root = scope.folders.find((folder) => real.startsWith(folder)) ?? ''
    await extendScope(tx, { ...scope, exclude: [root + real.slice(root.length).replace(/[[\]]/g, '\\$&')] })
  })
  return true
}

async function showFile(context: Context, name: string, place: Place): Promise<void> {
  const { home, dialogs } = context
  const words = sharingWords()
  const { createFence } = await import('../../core/fence/fence.ts')
  const fence = createFence(() => readScope(home.store, name), await surroundings(home))
  for (let from = 1; ; ) {
    const page = await fence.read({ path: place.path, from }).catch((error) => ({ error }))
    const body: Body = 'error' in page ? await problemOf(page.error) : [page.text]
    const more = 'to' in page && page.to < page.totalLines
    const key = await dialogs.keys({ title: words.asTheySee(place.path), body, size: 'full' }, [
      { key: 'enter', label: more ? words.nextPart : '' },
      { key: 'x', label: words.excludeYes },
    ])
    if (key === 'x' && (await orBack(exclude(context, name, place)))) return
    if (key === 'enter' && !more) return
    if (key === 'enter' && more) from = page.to + 1
  }
}

async function showFolder(context: Context, name: string, title: string, folder?: Place): Promise<void> {
  const { home, dialogs } = context
  const words = sharingWords()
  const { browse } = await import('../../core/fence/browse.ts')
  for (let last: string | undefined; ; ) {
    const scope = await findScope(home.store, name)
    const places = await browse(scope, await surroundings(home), folder?.path)
    const closed = places.filter(({ withheld }) => withheld).length
    const body = [dim(`/${folder?.path ?? ''}  ·  ${words.counts(places.length - closed, closed)}`)]
    last = await dialogs.choose(
      { title, body },
      [
        ...places.map((place) => ({ value: `/${place.path}`, label: label(place) })),
        Boolean(folder && !scope.folders.includes(folder.real)) && {
          value: 'exclude',
          label: [dim(words.excludeThis)],
        },
        { value: 'back', label: [dim(words.back)] },
      ],
      last,
    )
    const place = places.find(({ path }) => `/${path}` === last)
    if (last === 'back' || (folder && last === 'exclude' && (await orBack(exclude(context, name, folder))))) return
    if (!place || place.withheld) continue
    await orBack(place.kind === 'file' ? showFile(context, name, place) : showFolder(context, name, title, place))
  }
}

export async function browseScope(context: Context, name: string, contact?: string): Promise<undefined> {
  const words = sharingWords()
  await showFolder(context, name, contact ? words.canRead(contact) : words.scope(name))
}
