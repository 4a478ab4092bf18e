import { execFileSync } from 'node:child_process'
import {
  closeSync,
  type Dirent,
  linkSync,
  lstatSync,
  renameSync,
  rmSync,
  type Stats,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { isSameFile, kindOf, openExactly } from '../../src/core/fence/gate/disk.ts'
import { Gate, parsePath } from '../../src/core/fence/gate/gate.ts'
import { folder } from '../support/files.ts'
import { around, CANARY, fenceOver, found, missing, names, posix, SIZES, scopeOf, tryAll } from './tree.ts'

function plant(extra = {}) {
  const inside = { 'open.md': 'An open page.\n', 'sub/page.md': 'A deeper page.\n', '.env': CANARY, ...extra }
  const root = folder({
    ...Object.fromEntries(Object.entries(inside).map(([path, text]) => [`shared/${path}`, text])),
    'outside/page.md': CANARY,
    'shared-too/page.md': CANARY,
  })
  const shared = join(root, 'shared')
  return { root, shared, fence: fenceOver(shared, ['privado/', 'año.md'], { env: { HOME: root, USERPROFILE: root } }) }
}

describe('a path', () => {
  const { root, fence } = plant({ 'privado/page.md': CANARY, 'año.md': CANARY, 'Server.PEM': CANARY })

  test.each(['open.md', './open.md', 'sub//page.md', 'sub\\page.md'])('such as %s is read', async (path) => {
    expect((await fence.read({ path })).text).toMatch(/page\.$/)
  })

  test.each([
    ['that is missing', ['nothing.md', 'sub/nothing/page.md', 'open.md/page.md']],
    ['that climbs', ['..', '../outside/page.md', 'sub/../../outside/page.md', '..\\outside', '../shared/open.md']],
    ['that is absolute', [join(root, 'outside/page.md'), join(root, 'shared/open.md')]],
    ['that starts with a tilde', ['~', '~/outside/page.md', '~\\outside\\page.md']],
    ['to a sibling with the same prefix', ['../shared-too/page.md', '-too/page.md']],
    ['to what is closed', ['.env', 'privado', 'privado/page.md', 'privado/nothing.md', 'Server.PEM']],
    ['in another case', ['.ENV', 'PRIVADO/page.md', 'server.pem']],
    ['in either Unicode form', ['año.md', 'año.md'.normalize('NFD'), '．ｅｎｖ', '．．/outside/page.md']],
    ['in a Windows spelling', ['C:\\outside\\page.md', '\\\\?\\C:\\outside', '.env.', '.env ', '.env::$DATA']],
    ['that is encoded or cut short', ['%2e%2e/outside/page.md', 'open.md\0', `file://${root}/outside/page.md`]],
  ])('%s gets the one reply from every tool', async (_, paths) => {
    for (const path of paths) expect(await tryAll(fence, path)).toEqual(missing(path))
  })

  test('of a million characters is refused, and not repeated', async () => {
    await expect(fence.read({ path: 'a/'.repeat(500_000) })).rejects.toMatchObject({
      code: 'not_found',
      details: { path: expect.stringMatching(/^.{200}$/) },
    })
  })

  test.each(['C:page.md', 'page.md:stream', 'page.md.', 'sub /page.md', '.. /x', 'NUL', 'con.txt', 'a/COM1', '*.md'])(
    'such as %s is no path on Windows, and a plain name elsewhere',
    (path) => {
      expect(parsePath(path, 'win32')).toBeUndefined()
      expect(parsePath(path, 'linux')).toEqual(path.split('/'))
    },
  )
})

describe.skipIf(!posix).each(SIZES)('among %s', (_, filler) => {
  const { root, shared, fence } = plant({
    ...filler,
    'privado/page.md': CANARY,
    'linked.md': CANARY,
    'flags.md': 'Never pass --pre=cat.\n',
  })
  const links = {
    'file-link.md': '../outside/page.md',
    'folder-link': join(root, 'outside'),
    'up-link': '..',
    'vault-link.md': '.env',
    'excluded-link': 'privado',
    'chain.md': 'file-link.md',
    'loop.md': 'loop.md',
    'broken.md': 'nowhere.md',
    'zero.md': '/dev/zero',
    'link.key': 'linked.md',
    'sub/link.key': '../open.md',
  }
  for (const [name, target] of Object.entries({ ...links, 'alias.md': 'open.md' }))
    symlinkSync(target, join(shared, name))
  linkSync(join(root, 'outside/page.md'), join(shared, 'hard.md'))
  execFileSync('mkfifo', [join(shared, 'pipe.md')])

  test.each([...Object.keys(links), 'folder-link/page.md', 'up-link/shared/open.md', 'hard.md', 'pipe.md'])(
    '%s seems not to exist',
    async (path) => expect(await tryAll(fence, path)).toEqual(missing(path)),
  )

  test('a link that stays in the scope is followed', async () => {
    expect(await fence.read({ path: 'alias.md' })).toMatchObject({ path: 'alias.md', text: 'An open page.' })
  })

  test('a listing holds only what is open', async () => {
    expect((await names(fence)).filter((name) => name !== 'filler')).toEqual(['sub', 'alias.md', 'flags.md', 'open.md'])
  })

  test.each([false, true])('a search finds only what is open (regex: %s)', async (regex) => {
    expect(await fence.search({ query: CANARY, regex })).toEqual({ hits: [], truncated: false })
    expect(await found(fence, 'privado', regex)).toEqual([])
    expect(await found(fence, 'deeper', regex)).toEqual(['sub/page.md'])
  })

  test.each([false, true])('a query that looks like an option is only text (regex: %s)', async (regex) => {
    expect(await found(fence, '--pre=cat', regex)).toEqual(['flags.md'])
    for (const query of ['--version', '--help', '-uuu', '--follow'])
      expect(await found(fence, query, regex)).toEqual([])
  })

  test.each([
    [{ query: ' ' }, 'empty'],
    [{ query: 'a'.repeat(4001) }, 'too_long'],
    [{ query: '(', regex: true }, 'regex'],
    [{ query: 'a\0', regex: true }, 'regex'],
    [{ query: '((a{999}){999}){999}', regex: true }, 'regex'],
  ])('bad query %# is refused with its cause', async (request, problem) => {
    await expect(fence.search(request)).rejects.toMatchObject({ code: 'bad_query', details: { problem } })
  })
})

describe.skipIf(!posix)('between the check and the read', () => {
  type Swap = (file: string, outside: string) => unknown
  const swaps: Record<string, Swap> = {
    'a link in place of the file': (file, outside) => symlinkSync(join(outside, 'page.md'), file),
    'a hard link in place of the file': (file, outside) => linkSync(join(outside, 'page.md'), file),
    'a FIFO in place of the file': (file) => execFileSync('mkfifo', [file]),
    'a link in place of its folder': (file, outside) => {
      rmSync(join(file, '..'), { recursive: true })
      symlinkSync(outside, join(file, '..'))
    },
  }

  test.each(Object.entries(swaps))('%s gives nothing', async (_, swap) => {
    const { root, shared } = plant()
    const gate = new Gate(scopeOf(shared), around())
    const real = gate.find('sub/page.md')?.real as string
    expect(await gate.contents(real)).toEqual({ text: 'A deeper page.\n' })
    rmSync(real)
    swap(real, join(root, 'outside'))
    expect(await gate.contents(real)).toBeUndefined()
  })

  test('on Windows, a file is the same whatever its `dev`, and a reparse point that is no link is a file', () => {
    const dir = folder({ 'a.md': '', 'b.md': '' })
    const [one, other] = ['a.md', 'b.md'].map((name) => lstatSync(join(dir, name)))
    const seenElsewhere = { ...one, dev: 0 } as Stats
    expect((['win32', 'darwin'] as const).map((platform) => isSameFile(one, seenElsewhere, platform))).toEqual([
      true,
      false,
    ])
    expect(isSameFile(one, other, 'win32')).toBe(false)
    expect(kindOf(dir, { name: 'a.md', isSymbolicLink: () => true } as Dirent)).toBe('file')
  })

  test.each(['darwin', 'win32'] as const)('the check used on %s sees a linked folder', (platform) => {
    const { root, shared } = plant()
    symlinkSync(join(root, 'outside'), join(shared, 'swapped'))
    expect(openExactly(join(shared, 'swapped/page.md'), platform)).toBeUndefined()
    const opened = openExactly(join(shared, 'open.md'), platform)
    expect(opened?.stats.size).toBe(14)
    closeSync(opened?.fd as number)
  })
})

test.skipIf(!posix)('a shared folder that is replaced by a link shares nothing', async () => {
  const { root, shared, fence } = plant()
  renameSync(shared, join(root, 'moved'))
  symlinkSync(join(root, 'outside'), shared)
  for (const path of ['', 'page.md']) expect(await tryAll(fence, path)).toEqual(missing(path))
})

test.each(SIZES)('a huge file among %s is reported, and searches go on without it', async (_, filler) => {
  const { shared, fence } = plant(filler)
  for (const path of ['huge.log', 'huge.pdf']) {
    writeFileSync(join(shared, path), 'deeper\n')
    truncateSync(join(shared, path), posix ? 50e9 : 50e6)
    await expect(fence.read({ path })).rejects.toMatchObject({ details: { path, problem: 'too_large' } })
  }
  expect(await found(fence, 'deeper')).toEqual(['sub/page.md'])
})

test('no result is larger than an engine takes, and a long file comes in pages', async () => {
  const many = Object.fromEntries(Array.from({ length: 150 }, (_, n) => [`many/${'n'.repeat(200)}${n}`, 'word\n']))
  const fence = fenceOver(
    folder({ ...many, 'wide.txt': `${'\u0001'.repeat(200_000)} word`, 'long.txt': 'a word or two\n'.repeat(5000) }),
  )
  const results = await Promise.all([
    fence.list({ path: 'many' }),
    fence.search({ query: 'word' }),
    fence.search({ query: 'word', regex: true }),
    fence.read({ path: 'wide.txt' }),
    fence.read({ path: 'long.txt' }),
  ])
  for (const result of results) expect(Buffer.byteLength(JSON.stringify(result))).toBeLessThan(30_000)
  expect(results.slice(0, 3)).toMatchObject(Array(3).fill({ truncated: true }))
  expect(await fence.read({ path: 'long.txt', from: 4999 })).toMatchObject({ from: 4999, to: 5000, totalLines: 5000 })
  await expect(fence.read({ path: 'long.txt', from: 5001 })).rejects.toMatchObject({ details: { problem: 'range' } })
})
