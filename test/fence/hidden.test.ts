// Ordinary habits, such as a backup or a second checkout, must not give away what is closed or masked.
import { linkSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { folder } from '../support/files.ts'
import { git, history, write } from './git.ts'
import { CANARY, FILLER, fenceOver, found, names, outcome, posix } from './tree.ts'

const notes = (count: number) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`${n}.txt`, 'Plain.\n']))

describe('closed files do not count towards the size of a search', () => {
  test('so the way in which a pattern is run says nothing of them', async () => {
    // ripgrep takes this pattern for text that is handed to it, but not for a folder.
    const request = { query: '\\r', regex: true, glob: '{*.txt,pay*}' }
    const dir = folder(notes(48))
    const search = () => outcome(fenceOver(dir, ['pay.md']).search(request))
    const without = await search()
    write(dir, { 'pay.md': CANARY })
    expect(await search()).toEqual(without)
    linkSync(join(dir, 'pay.md'), join(dir, 'payroll.md'))
    expect(await search()).toEqual(without)
  })

  test('nor do the files that it says it could not read', async () => {
    const dir = folder({ ...notes(1998), 'bonus.md': 'Bonus.\n', 'plan.doc': 'Unreadable.' })
    const skipped = async () => (await fenceOver(dir, ['pay.md']).search({ query: 'Bonus', regex: true })).skipped
    expect(await skipped()).toMatchObject([{ path: 'plan.doc' }])
    write(dir, { 'pay.md': CANARY })
    expect(await skipped()).toMatchObject([{ path: 'plan.doc' }])
  })
})

test.each([
  ['db_password.txt', 'db_password.txt~', 'sunshine\n'],
  ['secrets.yml', 'secrets.yml.bak', 'wiki: sunshine\n'],
  ['passwords.txt', 'Copy of passwords (1).txt', 'wiki: sunshine\n'],
  ['app.ini', 'app.ini.orig', 'password = my.sunshine\n'],
  ['users.csv', 'users.csv.1', 'password\nsunshine\n'],
])('what is masked in %s is masked in its copy, %s', async (original, copy, text) => {
  const fence = fenceOver(folder({ ...FILLER, [original]: text, [copy]: text }))
  const shown = (await fence.read({ path: original })).text
  expect(shown).not.toContain('sunshine')
  expect((await fence.read({ path: copy })).text).toBe(shown)
  expect(await found(fence, 'masked', true)).toEqual([original, copy].sort())
})

describe('a second worktree in a shared folder', () => {
  const files = { 'docs/page.md': 'Open.', 'docs/drafts/plan.md': CANARY, 'docs/pay.md': CANARY }

  test('keeps closed what is closed in the main one', async () => {
    const { dir } = history([{ message: 'Start', files }])
    write(dir, { 'docs/.agentbridgeignore': 'pay.md\n' })
    git(dir, 'worktree', 'add', '-b', 'fix', '.worktrees/fix')
    write(dir, { '.worktrees/fix/notes.bak/own.md': CANARY })
    const fence = fenceOver(dir, ['/docs/drafts/', '/.worktrees/fix/notes/own.md'])
    expect(await found(fence, CANARY)).toEqual([])
    expect(await names(fence, '.worktrees/fix/docs')).toEqual(['page.md'])
  })

  test('is judged even if the main one is named like a copy of it', async () => {
    const dir = folder()
    git(dir, 'clone', history([{ message: 'Start', files }]).dir, 'api.old')
    git(join(dir, 'api.old'), 'worktree', 'add', '-b', 'fix', '../api')
    expect(await names(fenceOver(dir, ['/api.old/docs/drafts/']), 'api/docs')).toEqual(['page.md', 'pay.md'])
  })

  test('is open if the main one lies outside the scope', async () => {
    const dir = folder()
    git(history([{ message: 'Start', files }]).dir, 'worktree', 'add', '-b', 'fix', join(dir, 'fix'))
    expect(await names(fenceOver(dir), 'fix')).toEqual(['docs'])
  })
})

test.skipIf(!posix)("the file that a project's .env links to is closed", async () => {
  const dir = folder({ 'settings/local': `DATABASE=${CANARY}\n`, 'settings/about.md': 'Open.' })
  symlinkSync('settings/local', join(dir, '.env'))
  expect(await names(fenceOver(dir), 'settings')).toEqual(['about.md'])
})
