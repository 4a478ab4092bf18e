import { chmodSync, existsSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { findScopeHolder } from '../../src/core/api/scopes.ts'
import { planScopeChange } from '../../src/core/api/sharing.ts'
import { auditFolder } from '../../src/core/fence/audit.ts'
import type { Fence } from '../../src/core/fence/fence.ts'
import { createFence } from '../../src/core/fence/fence.ts'
import { fenceOver } from '../../src/core/scopes/fences.ts'
import { removeScope, saveScope } from '../../src/core/scopes/scopes.ts'
import { rememberProfile } from '../../src/core/scopes/surroundings.ts'
import { revoke } from '../../src/core/tickets/revoke.ts'
import { folder } from '../support/files.ts'
import { introduce, person } from '../support/people.ts'
import { around, CANARY, found, missing, names, outcome, posix, scopeOf, survey, tryAll } from './tree.ts'

describe('choosing a folder', () => {
  const root = folder({ 'ana/docs/page.md': '', 'ana/.ssh/config': '', 'ana/tools/profile/login': '' })
  const home = join(root, 'ana')
  const here = around({ ours: [join(home, 'tools/profile')], env: { HOME: home, USERPROFILE: home } })
  const warnings = async (dir: string, limits?: { depth: number; entries: number }) =>
    (await auditFolder(dir, here, limits)).warnings.map(({ kind, examples }) => [kind, ...examples])

  test.each([
    ['~', 'personal'],
    ['~/docs/..', 'personal'],
    ['~/..', 'personal'],
    ['~/tools', 'holds_ours'],
    ['~/tools/profile', 'holds_ours'],
    ['~/.ssh', 'vault'],
    ['~/docs/page.md', 'not_a_folder'],
    ['~/new', 'missing'],
    ['', 'missing'],
  ])('refuses "%s" as %s, and creates nothing', async (typed, problem) => {
    await expect(auditFolder(typed, here)).rejects.toMatchObject({ code: 'folder_refused', details: { problem } })
    expect(existsSync(join(home, 'new'))).toBe(false)
  })

  test.each(['~/docs', ' ~/docs/ ', '"~/docs"', "'~/docs'"])('takes %j as people type it', async (typed) => {
    expect(await auditFolder(typed, here)).toEqual({ folder: join(home, 'docs'), warnings: [] })
  })

  test.each([
    ['.git/HEAD', 'git', '.git'],
    ['a/secrets.yml', 'credentials', 'a/secrets.yml'],
    ['Contraseñas.xlsx', 'credentials', 'Contraseñas.xlsx'],
    ['.env', 'credentials', '.env'],
    ['a/node_modules/b/index.js', 'node_modules', 'a/node_modules'],
    ['.claude/settings.json', 'agent_config', '.claude'],
    ['.mcp.json', 'agent_config', '.mcp.json'],
    ['a/AGENTS.md', 'agent_config', 'a/AGENTS.md'],
  ])('names %s', async (path, ...warning) => {
    expect(await warnings(folder({ [path]: '', 'tokenizer.md': '' }))).toEqual([warning])
  })

  test('names a tree too deep or too large to inspect', async () => {
    const dir = folder({ 'a/b/c/page.md': '' })
    expect(await warnings(dir, { depth: 1, entries: 9 })).toEqual([['too_deep', 'a/b']])
    expect(await warnings(dir, { depth: 9, entries: 2 })).toEqual([['too_large', '.']])
  })

  test.skipIf(!posix)('names links, and refuses one to the personal folder', async () => {
    const dir = folder()
    symlinkSync(home, join(dir, 'link'))
    expect(await warnings(dir)).toEqual([['symlinks', 'link']])
    await expect(warnings(join(dir, 'link'))).rejects.toMatchObject({ details: { problem: 'personal' } })
  })

  test.skipIf(!posix || process.getuid?.() === 0)('names a part that it could not read', async () => {
    const dir = folder({ 'locked/page.md': '' })
    chmodSync(join(dir, 'locked'), 0)
    onTestFinished(() => chmodSync(join(dir, 'locked'), 0o700))
    expect(await warnings(dir)).toEqual([['unreadable', 'locked']])
  })
})

describe('an owner', async () => {
  const olga = await person('olga')

  test('may write an exclusion in the ways that people do', async () => {
    const dir = folder({ 'a/drafts/one.md': '', 'page.md': '' })
    for (const typed of ['./a/drafts', 'a\\drafts\\', ' Drafts/ ', join(dir, 'a/drafts'), 'a/**']) {
      const { scope } = await planScopeChange(olga, { name: 'docs', folders: [dir], exclude: [typed] })
      expect((await survey(scope, around())).files, typed).toEqual(['page.md'])
    }
  })

  test('shares the personal folder only by typing the word', async () => {
    const choose = (typed: string) => planScopeChange(olga, { name: 'all', personal: typed }).then(({ scope }) => scope)
    for (const typed of ['', 'yes', 'confirm'])
      await expect(choose(typed)).rejects.toMatchObject({ code: 'not_confirmed' })
    for (const typed of ['CONFIRM', 'CONFIRMAR '])
      expect(await choose(typed)).toMatchObject({ folders: [process.env.HOME], personal: true })
  })

  test('gives each contact their own scope, and can take it away under an open fence', async () => {
    const [ana, ben] = [await person('ana'), await person('ben')]
    const dir = folder({ 'api/a.md': 'alpha', 'api/profile/login': 'alpha', 'web/b.md': 'beta' })
    await olga.store.transaction(async (tx) => {
      await saveScope(tx, { ...scopeOf(join(dir, 'api')), name: 'default' })
      await saveScope(tx, { ...scopeOf(join(dir, 'web')), name: 'web' })
      await rememberProfile(tx, join(dir, 'api/profile'))
    })
    const fenceFor = (name: string) =>
      fenceOver(olga, () =>
        findScopeHolder(olga, name).then(
          ({ scope }) => scope,
          () => undefined,
        ),
      )
    const [anas, bens] = [await fenceFor('ana'), await fenceFor('ben')]
    expect(await names(anas)).toEqual([])
    await introduce(ana, olga)
    await introduce(ben, olga, { scope: 'web' })
    expect([await found(anas, 'alpha beta'), await found(bens, 'alpha beta')]).toEqual([['a.md'], ['b.md']])

    await olga.store.transaction((tx) => removeScope(tx, 'web'))
    expect(await names(bens)).toEqual([])
    await revoke(olga, 'ana')
    expect(await tryAll(anas, 'a.md')).toEqual(missing('a.md'))
  })
})

test.each<[string, (fence: Fence) => Promise<unknown>, unknown]>([
  ['read', (fence) => fence.read({ path: 'page.md' }), missing('page.md')[0]],
  ['read past the end', (fence) => fence.read({ path: 'page.md', from: 9 }), missing('page.md')[0]],
  ['listing', (fence) => names(fence), []],
  ['search', (fence) => found(fence, CANARY), []],
])('a scope narrowed in the middle of a %s holds for it', async (_, call, expected) => {
  const dir = folder({ 'page.md': CANARY })
  let looks = 0
  const fence = createFence(async () => scopeOf(dir, looks++ === 0 ? [] : ['page.md']), around())
  expect(await outcome(call(fence))).toEqual(expected)
})
