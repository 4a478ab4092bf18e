import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { browse } from '../../src/core/fence/browse.ts'
import { folder } from '../support/files.ts'
import { around, fenceOver, found, missing, names, posix, scopeOf, survey, tryAll } from './tree.ts'

const open = async (folders: string | string[], exclude?: string[]) =>
  (await survey(scopeOf(folders, exclude), around())).files.filter((path) => !path.endsWith('.gitignore'))

describe.each(['.gitignore', '.agentbridgeignore'])('%s', (name) => {
  const RULES = '# Not for others\nnómina/\n*.log\n'
  const FILES = { 'nómina/mayo.md': '', 'a/debug.log': '', 'a/page.md': '' }

  test.each([
    ['as it is', RULES],
    ['with CRLF', RULES.replaceAll('\n', '\r\n')],
    ['with a byte order mark', '\ufeffnómina/\n*.log'],
    ['in UTF-16', Buffer.from(`\ufeff${RULES}`, 'utf16le')],
    ['with stray spaces', 'nómina/ \n*.log\t\n'],
    ['with accents apart', RULES.normalize('NFD')],
    ['in Latin-1', Buffer.from(`# Sólo mío\n${RULES}`, 'latin1')],
    ['with the line ends of old Macs', RULES.replaceAll('\n', '\r')],
    ['in capitals', RULES.toUpperCase()],
  ])('is honoured when saved %s', async (_, rules) => {
    expect(await open(folder({ ...FILES, [name]: rules }))).toEqual(['a/page.md'])
  })

  test.skipIf(!posix)('closes its whole folder when it cannot be read', async () => {
    const dir = folder(FILES)
    symlinkSync('nowhere', join(dir, 'a', name))
    expect(await open(dir)).toEqual(['nómina/mayo.md'])
  })

  test('can be overruled from nearer, but not inside a closed folder', async () => {
    const rules = { [name]: RULES, [`a/${name}`]: '!debug.log', [`nómina/${name}`]: '!mayo.md' }
    expect(await open(folder({ ...FILES, ...rules }))).toEqual(['a/debug.log', 'a/page.md'])
  })

  test('counts from above the shared folder, within a repository', async () => {
    const repository = folder({ ...FILES, [name]: RULES })
    mkdirSync(join(repository, '.git'))
    expect(await open(join(repository, 'a'))).toEqual(['page.md'])
  })

  test('applies from the moment that it is written', async () => {
    const dir = folder({ 'page.md': 'A page.' })
    const fence = fenceOver(dir)
    expect(await found(fence, 'page')).toEqual(['page.md'])
    writeFileSync(join(dir, name), 'page.md')
    expect(await tryAll(fence, 'page.md')).toEqual(missing('page.md'))
  })
})

test('what one kind of rule closes, no other opens, and the owner is told which', async () => {
  const dir = folder({ a: '', b: '', c: '', '.gitignore': 'a\n!b\n!c', '.agentbridgeignore': '!a\nb\n!c' })
  expect(
    (await browse(scopeOf(dir, ['!a', '!b', 'c']), around())).map(({ path, withheld }) => [path, withheld]),
  ).toEqual([
    ['.agentbridgeignore', 'agentbridgeignore'],
    ['.gitignore', undefined],
    ['a', 'gitignore'],
    ['b', 'agentbridgeignore'],
    ['c', 'excluded'],
  ])
})

describe('in a scope of several folders', () => {
  const root = folder({ 'api/docs/a.md': 'alpha', 'web/docs/b.md': 'beta', 'web/docs/drafts/c.md': '', 'web/d.md': '' })
  const folders = [join(root, 'api/docs'), join(root, 'web/docs')]

  test("each path starts with its folder's name, even where two share one", async () => {
    const fence = fenceOver(folders)
    expect(await names(fence)).toEqual(['docs', 'docs-2'])
    expect(await found(fence, 'beta')).toEqual(['docs-2/b.md'])
    expect((await fence.read({ path: 'docs/a.md' })).text).toBe('alpha')
    for (const path of ['a.md', 'docs/b.md', 'docs-2/../d.md']) expect(await tryAll(fence, path)).toEqual(missing(path))
  })

  test.each(['drafts/', 'docs-2/drafts'])('%s excludes', async (pattern) => {
    expect(await open(folders, [pattern])).toEqual(['docs-2/b.md', 'docs/a.md'])
  })
})
