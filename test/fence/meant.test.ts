// What the owner believes to be closed is closed, as seen through a real question.
import { renameSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { overviewOfScope, projectsAmong } from '../../src/core/api/scopes.ts'
import { applyScopePlan, planScopeChange, type ScopeChange } from '../../src/core/api/sharing.ts'
import { checkScopeContents } from '../../src/core/doctor/scopes.ts'
import type { Home } from '../../src/core/home.ts'
import { readAttachable } from '../../src/core/scopes/attaching.ts'
import { closedSince } from '../../src/core/scopes/provenance.ts'
import { overviewLines } from '../../src/i18n/scope-overview.ts'
import { office } from '../responder/office.ts'
import { failure, json, run } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { introduce, person } from '../support/people.ts'
import { git, history, repository, write } from './git.ts'
import { around, CANARY, fenceOver, missing, posix, scopeOf, survey, tryAll } from './tree.ts'

const OPEN = `The ${CANARY} is open.\n`
const CLOSED = `# ${CANARY}\n\nThe ${CANARY} is private.\n`

async function change(home: Home, request: Partial<ScopeChange>) {
  const plan = await planScopeChange(home, { name: 'default', ...request })
  await applyScopePlan(home, plan)
  return plan.scope
}

/** An office whose `quoted` asks about the canary, and gives the files that the answer quotes. */
async function asking(env: NodeJS.ProcessEnv = {}) {
  const place = await office({ engine: 'excerpts' }, { HOME: folder(), ...env })
  await place.respond()
  const quoted = async () => {
    const id = await place.ana.ask(CANARY)
    await expect.poll(() => place.state(id)).toBe('answered')
    return (await place.ana.sees(id)).answer?.citations.map(({ path }) => path)
  }
  return { ...place, quoted, shares: (dir: string) => change(place.owner, { folders: [dir], replace: true }) }
}

test('an exclusion closes the place that it names, says how much that is, and stays on it when the share moves', async () => {
  const { owner, quoted } = await asking()
  const cwd = folder({
    'api/docs/page.md': OPEN,
    'api/docs/drafts/a.md': CLOSED,
    'api/docs/old/b.md': CLOSED,
    'api/src/c.ts': '',
  })
  const here = { dir: owner.dir, cwd }
  const excluding = ['./api/docs/drafts/', './old', 'typo/'].flatMap((text) => ['--exclude', text])
  const { stdout } = await run(
    here,
    'setup-responder',
    '--share',
    './api/docs',
    '--share',
    './api/src',
    ...excluding,
    '--yes',
  )
  expect(stdout).toContain('- /api/docs/drafts/: 1 file\n- /old: 1 file\n- typo/: closes nothing')
  expect(await quoted()).toEqual(['docs/page.md'])
  await change(owner, { folders: [cwd], replace: true })
  expect(await quoted()).toEqual(['api/docs/page.md'])
  await change(owner, { folders: [join(cwd, 'api/docs/drafts')], replace: true })
  expect(await quoted()).toEqual([])
})

test('no answer quotes what git ignores, what a parent closes, a copy, or a store of versions', async () => {
  const HOME = folder({ '.config/git/ignore': 'global.md' })
  const { quoted, shares } = await asking({ HOME })
  const closed = ['global.md', 'local.md', 'pay.md', 'pay.md~', 'ours.md', '.svn/pristine/0a/0a.svn-base']
  const dir = repository({
    '.git/info/exclude': 'local.md',
    '.gitignore': Buffer.from('# Sólo mío\nsite/\npay.md\n', 'latin1'),
    '.agentbridgeignore': 'site/\nours.md',
    'site/page.md': OPEN,
    ...Object.fromEntries(closed.map((path) => [`site/${path}`, CLOSED])),
  })
  await shares(join(dir, 'site'))
  expect(await quoted()).toEqual(['page.md'])
  await shares(join(folder({ '.agentbridgeignore': 'pay.md', 'a/b/pay.md': CLOSED, 'a/b/page.md': OPEN }), 'a/b'))
  expect(await quoted()).toEqual(['page.md'])
})

test("an agent's worktree can be shared and sent from, but is closed from above", async () => {
  const { owner, quoted, shares } = await asking()
  const { dir } = history([{ message: 'Start', files: { 'page.md': OPEN } }])
  const worktree = join(dir, '.claude/worktrees/fix')
  git(dir, 'worktree', 'add', worktree)
  write(worktree, { 'new.md': OPEN, '.env': CLOSED, '.claude/settings.json': CLOSED })
  write(worktree, { 'hr/pay.md': CLOSED, '.ssh.bak/config': '' })
  write(dir, { '.agentbridgeignore': 'hr/pay.md' })
  await shares(dir)
  expect(await quoted()).toEqual(['page.md'])
  const both = await change(owner, { folders: [worktree] })
  expect((await survey(both, around())).files.filter((path) => path.startsWith('fix/'))).toEqual([
    'fix/new.md',
    'fix/page.md',
  ])
  await shares(worktree)
  expect((await quoted())?.sort()).toEqual(['new.md', 'page.md'])

  const send = (name: string, project: string) =>
    readAttachable(owner, join(worktree, name), { maxBytes: 100, projects: [project] })
  expect((await send('new.md', worktree)).name).toBe('new.md')
  for (const refused of [() => send('new.md', dir), () => send('.env', worktree)])
    await expect(refused()).rejects.toMatchObject({ details: { kind: 'vault' } })
  for (const name of ['hr/pay.md', '.ssh.bak/config'])
    await expect(send(name, worktree)).rejects.toMatchObject({ details: { problem: 'closed' } })
  expect(await projectsAmong(owner, [worktree, join(dir, '.claude'), join(dir, '.claude/worktrees')])).toEqual([
    worktree,
  ])
})

test('every kind of copy of a closed file is closed, and the same copies of an open one are open', async () => {
  const copies = (name: string) =>
    `N.md~, N.md.~2~, #N.md#, .#N.md, .N.md.swp, .N.md.un~, N.md.bak, N.md.orig, N.md.rej, N.md.save.1, N.md.old~, N.bak
    N.md.1, N.md.2024-01-31, N.md-e, N.md.mine, N.md.r12, N.md___jb_tmp___, .~lock.N.md#, ~$N.md, ._N.md, N_BASE_123.md
    N (1).md, N (copy).md, N copy 2.md, N - Copy.md, N - copia.md, Copy of N.md, N_old.md, N.sync-conflict-2024-AB.md
    N 2.md, N-DESKTOP-4F7K2QX.md, N.md~HEAD, N.md.tmp.412.17a8b, N.md.part, N.md.crdownload, .N.md.Xy12Ab
    N (Ana's conflicted copy 2024-01-31).md, .ipynb_checkpoints/N-checkpoint.md`
      .replaceAll('N', name)
      .split(/\s*[,\n]\s*/)
  const names = [
    'pay.md',
    'page.md',
    ...copies('pay'),
    ...copies('page'),
    'payroll.md',
    'drafts.bak/a.md',
    'hr copy/2024/pay.md',
    '.ssh.old/config',
  ]
  const dir = folder(Object.fromEntries(names.map((name) => [name, ''])))
  expect((await survey(scopeOf(dir, ['/pay.md', 'drafts/', 'hr/2024/pay.md']), around())).files.toSorted()).toEqual(
    ['page.md', 'payroll.md', ...copies('page')].toSorted(),
  )
})

test('every store of versions is closed, under any name', async () => {
  const stores = [
    '.hg/store/a.i',
    '.bzr/a',
    '_darcs/a',
    '.jj/repo/a',
    'RCS/a.md,v',
    'CVS/Entries',
    'CVS/Repository',
    '.git.bak/a',
  ]
  const dir = folder(Object.fromEntries([...stores, 'people/cvs/ana.md'].map((path) => [path, ''])))
  git(dir, 'init', '--bare', 'mirror')
  expect((await survey(scopeOf(dir), around())).files).toEqual(['people/cvs/ana.md'])
})

describe('a path as people type it', async () => {
  const HOME = folder({ 'work/api/pages/[id]/año uno.md': '', 'work/api/page.md': '' })
  const dir = join(HOME, 'work/api')
  const olga = await person('olga')
  const TYPED = [
    './pages',
    'pages/[id]/',
    ' "Pages/[id]/año uno.md" ',
    'pages/[id]/año\u00a0uno.md'.normalize('NFD'),
    'api/pages',
    '~/work/api/pages/',
    join(dir, 'pages'),
    'pages/ # not yet',
    '.\\pages\\',
  ]

  test.each(TYPED)('%j works as an exclusion and in .agentbridgeignore', async (typed) => {
    write(dir, { '.agentbridgeignore': '' })
    const { scope } = await planScopeChange(olga, { name: 'api', folders: [dir], exclude: [typed.replace('~', HOME)] })
    expect((await survey(scope, around())).files).toEqual(['page.md'])
    write(dir, { '.agentbridgeignore': typed })
    expect((await survey(scopeOf(dir), around({ env: { HOME } }))).files).toEqual(['page.md'])
  })

  test('as 1.0 stored it, from a folder above, closes its place', async () => {
    write(dir, { '.agentbridgeignore': '' })
    expect((await survey(scopeOf(dir, ['/work/api/pages/']), around())).files).toEqual(['page.md'])
  })

  test('opens a file whose name differs only invisibly, unless two do', async () => {
    const files = {
      'Plan\u00a02025/9.41\u202fAM.md': 'a',
      'x\u200by.md': 'b',
      'a\u00a0b': 'c',
      'a\u2009b': 'd',
      'p\u00a0q': 'e',
    }
    const fence = fenceOver(folder(files), ['p q'])
    expect(await fence.read({ path: 'Plan 2025/9.41 AM.md' })).toMatchObject({
      path: 'Plan\u00a02025/9.41\u202fAM.md',
      text: 'a',
    })
    expect((await fence.read({ path: 'xy.md' })).text).toBe('b')
    await expect(fence.read({ path: 'a b' })).rejects.toMatchObject({ code: 'ambiguous_path' })
    expect(await tryAll(fence, 'p q')).toEqual(missing('p q'))
  })
})

test('sharing names each rule that closes what git would list, and doctor each that closes nothing', async () => {
  const olga = await person('olga')
  const { dir } = history([{ message: 'Start', files: { '.gitignore': '*.log\nNOTES.md\ndist/', 'kept.log': '' } }])
  write(dir, {
    'notes.md': '',
    'dist/a.js': '',
    'a.bin': Buffer.from([0, 1, 2]),
    '.agentbridgeignore': 'dist\nsalarys.md',
  })
  const lines = overviewLines(await overviewOfScope(olga, await change(olga, { folders: [dir], exclude: ['*.csv'] })))
  expect(lines.map((line) => line.replaceAll(join(dir, '.'), '').replace(/[/\\]\./, '.'))).toEqual([
    'Open: 2 files, with secrets masked.',
    'It excludes:',
    '- *.csv: closes nothing',
    '- dist (.agentbridgeignore, line 1): 1 file',
    '- salarys.md (.agentbridgeignore, line 2): closes nothing',
    'Also closed:',
    "- kept.log: closed by git's ignore rules: *.log (.gitignore, line 1)",
    "- notes.md: closed by git's ignore rules: NOTES.md (.gitignore, line 2)",
    'Open, but these cannot be read:',
    expect.stringMatching(/^- a\.bin: it is neither text/),
  ])
  expect(await checkScopeContents(olga)).toMatchObject([
    { ok: true, note: { about: 'idle_rules', rules: [{ text: '*.csv' }, { text: 'salarys.md', line: 2 }] } },
    { ok: true, note: { about: 'unreadable', unreadable: [{ path: 'a.bin' }] } },
  ])
})

test.skipIf(!posix)(
  'the file that a .env links to is closed, however deep the link, until the link is gone',
  async () => {
    const { shares, quoted } = await asking()
    const dir = folder({ 'settings/local.txt': CLOSED, 'apps/web/page.md': OPEN })
    symlinkSync('../../settings/local.txt', join(dir, 'apps/web/.env.local'))
    await shares(dir)
    expect(await quoted()).toEqual(['apps/web/page.md'])
    rmSync(join(dir, 'apps/web/.env.local'))
    expect(await quoted()).toContain('settings/local.txt')
  },
)

describe('widening a scope', () => {
  test('names who gains what and needs a yes, while dropping a folder keeps the exclusions', async () => {
    const { owner, shared, quoted } = await asking()
    const hr = folder({ 'pay.md': CLOSED, 'page.md': OPEN })
    for (const args of [
      ['setup-responder', '--share', hr],
      ['scope', 'add', 'default', hr],
    ])
      expect(await failure(owner, ...args)).toMatchObject({ exit: 1, message: `ana will be able to read:\n- ${hr}` })
    expect(await quoted()).toEqual([])

    await change(owner, { folders: [hr], exclude: [join(hr, 'pay.md')] })
    expect(await json(owner, 'scope', 'drop', 'default', shared)).toMatchObject({ folders: [hr], exclude: ['/pay.md'] })
    expect(await failure(owner, 'scope', 'drop', 'default', 'pay.md')).toMatchObject({ code: 'scope_widens' })
    expect(await quoted()).toEqual(['page.md'])
    await json(owner, 'scope', 'drop', 'default', join(hr, 'pay.md'), '--yes')
    expect(await quoted()).toContain('pay.md')
  })

  test('by naming a folder that its parent kept closed needs a yes, while narrowing to an open one does not', async () => {
    const olga = await person('olga')
    const top = folder({ '.gitignore': 'hr/\npay.md', 'hr/a.md': '', 'site/pay.md': '', 'docs/a.md': '' })
    const [hr, site, docs] = ['hr', 'site', 'docs'].map((name) => join(top, name))
    const gains = async (request: Partial<ScopeChange>) =>
      (await planScopeChange(olga, { name: 'default', ...request })).gains
    await change(olga, { folders: [top] })
    expect(await gains({ folders: [docs], replace: true })).toEqual([])
    for (const [each, example] of [
      [hr, 'a.md'],
      [site, 'pay.md'],
    ])
      expect(await gains({ folders: [each], replace: true })).toEqual([{ kind: 'uncovered', folder: each, example }])
    expect(await gains({ folders: [hr] })).toEqual([])
    await change(olga, { folders: [hr] })
    expect(await gains({ drop: top })).toEqual([{ kind: 'uncovered', folder: hr, example: 'a.md' }])
  })

  test('by dropping a history whose ignore file closed something needs a yes', async () => {
    const { owner, quoted } = await asking({ PATH: process.env.PATH })
    const { dir } = history([{ message: 'Start', files: { '.agentbridgeignore': 'pay.md', 'pay.md': CLOSED } }])
    await change(owner, { folders: [dir], replace: true, history: true })
    git(dir, 'checkout', '-b', 'work')
    git(dir, 'rm', '.agentbridgeignore')
    expect(await failure(owner, 'scope', 'add', 'default', '--no-history')).toMatchObject({
      code: 'scope_widens',
      message: `ana will be able to read:\n- files in ${dir} that are closed now, such as pay.md`,
    })
    expect(await quoted()).toEqual([])
  })

  test("by dropping the folder that kept a worktree's twin closed needs a yes, and no other drop does", async () => {
    const olga = await person('olga')
    const { dir } = history([{ message: 'Start', files: { 'pay.md': CLOSED } }])
    const [trees, other] = [folder(), folder({ 'a.md': '' })]
    git(dir, 'worktree', 'add', '-b', 'fix', join(trees, 'fix'))
    write(dir, { '.agentbridgeignore': 'pay.md' })
    await change(olga, { folders: [dir, trees, other] })
    const gains = async (drop: string) => (await planScopeChange(olga, { name: 'default', drop })).gains
    expect(await gains(dir)).toEqual([{ kind: 'uncovered', folder: trees, example: 'fix/pay.md' }])
    expect([await gains(trees), await gains(other)]).toEqual([[], []])
  })

  test('is refused where the shell has spread a pattern that was meant for --exclude', async () => {
    const olga = await person('olga')
    const top = folder({ 'private-a/a.md': '', 'private-b/b.md': '' })
    const spread = { folders: [top, join(top, 'private-b')], exclude: [join(top, 'private-a')] }
    await expect(change(olga, spread)).rejects.toMatchObject({ details: { problem: 'spread_pattern' } })
    await change(olga, { folders: [top] })
    await expect(change(olga, { ...spread, folders: spread.folders.slice(1) })).rejects.toMatchObject({
      code: 'folder_refused',
    })
  })

  test('by a `!` needs a yes too, and a yes does not cover a contact who came later', async () => {
    const olga = await person('olga')
    await change(olga, { folders: [folder()], exclude: ['*.md', '!a.md', '*.txt'] })
    const widens = async (request: Partial<ScopeChange>) =>
      (await planScopeChange(olga, { name: 'default', ...request })).widens
    expect(await widens({ exclude: ['!b.md'] })).toBe(true)
    expect(await widens({ exclude: ['!a.md'] })).toBe(true)
    expect(await widens({ exclude: ['*.md'] })).toBe(false)
    expect(await widens({ drop: '!a.md' })).toBe(false)
    await expect(widens({ drop: 'nothing' })).rejects.toMatchObject({ code: 'not_in_scope' })

    const plan = await planScopeChange(olga, { name: 'default', folders: [folder()] })
    await introduce(await person('ana'), olga)
    await expect(applyScopePlan(olga, plan)).rejects.toMatchObject({ code: 'scope_changed' })
  })
})

test.skipIf(!posix)(
  'what an answer was read from is judged again by its place, however the scope has changed',
  async () => {
    const olga = await person('olga')
    const [one, other] = [folder({ 'a.md': '', 'b.md': '' }), folder({ 'a.md': '' })]
    symlinkSync('b.md', join(one, 'link.md'))
    const read = { scope: scopeOf(one), paths: ['a.md', 'link.md', 'asker:a.md'] }
    const closed = (now?: ReturnType<typeof scopeOf>) => closedSince(olga, olga.store, read, now)
    expect(await closed(scopeOf([other, one]))).toEqual([])
    expect(await closed(scopeOf(one, ['b.md']))).toEqual(['link.md'])
    for (const now of [scopeOf(other), undefined]) expect(await closed(now)).toEqual(['a.md', 'link.md'])
    write(one, { '.gitignore': 'a.md' })
    expect(await closed(scopeOf(one))).toEqual(['a.md'])
    renameSync(join(one, 'b.md'), join(other, 'b.md'))
    expect(await closed(scopeOf(one))).toEqual(['a.md', 'link.md'])
    write(one, { '.gitignore': '' })
    renameSync(join(one, 'a.md'), join(other, 'moved.md'))
    expect(await closed(scopeOf(one))).toEqual(['a.md', 'link.md'])
  },
)

test('a file is sent only from a project, or from those received, and never if an .agentbridgeignore closes it', async () => {
  const olga = await person('olga')
  const top = folder({
    '.agentbridgeignore': 'pay.md\nold/',
    'app/a.md': '',
    'app/pay.md': '',
    'app/pay.md~': '',
    'old/a.md': '',
  })
  write(olga.dir, { 'files/01/got.txt': '', 'reports/team.md': '', 'persona.md': '' })
  const projects = await projectsAmong(olga, ['/', process.env.HOME, undefined, join(top, 'app'), join(top, 'old')])
  expect(projects).toEqual([join(top, 'app'), join(top, 'old')])
  const outcome = (...names: string[]) =>
    readAttachable(olga, join(...names), { maxBytes: 10, projects }).then(
      () => 'sent',
      ({ code, details }) => details.problem ?? code,
    )
  for (const path of ['app/pay.md', 'app/pay.md~', 'old/a.md']) expect(await outcome(top, path)).toBe('closed')
  expect(await outcome(folder({ 'diary.txt': '' }), 'diary.txt')).toBe('outside_project')
  expect(await outcome(olga.dir, 'files/../persona.md')).toBe('holds_secret')
  for (const names of [
    [top, 'app/a.md'],
    [olga.dir, 'files/01/got.txt'],
    [olga.dir, 'reports/team.md'],
  ])
    expect(await outcome(...names)).toBe('sent')
})
