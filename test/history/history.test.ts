import { spawnSync } from 'node:child_process'
import { chmodSync, existsSync, renameSync } from 'node:fs'
import { basename, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { describe, expect, test } from 'vitest'
import { createFence, type Fence } from '../../src/core/fence/fence.ts'
import type { LogRequest } from '../../src/core/fence/history/types.ts'
import { refsAround } from '../../src/core/scopes/pinning.ts'
import { git, history, write } from '../fence/git.ts'
import { around, CANARY, FILLER, found, missing, names, outcome, posix, scopeOf, tryAll } from '../fence/tree.ts'
import { folder } from '../support/files.ts'
import { pinnedFence } from './repos.ts'

const ANA = 'Ana Ruiz <ana@example.com>'
const messages = async (fence: Fence, request: LogRequest = {}) =>
  (await fence.log(request)).commits.map(({ message }) => message)

describe('the past of open files', () => {
  const { dir, ids } = history([
    {
      message: 'Start',
      files: { 'app.yml': 'host: db\nretries: 3\n', 'b.md': 'one\n' },
      date: '2024-01-10',
      tag: 'v1',
    },
    {
      message: 'Retry more\n\nThe café link is flaky.',
      files: { 'app.yml': 'host: db\nretries: 5\n', 'b.md': 'two\n' },
      author: ANA,
      date: '2024-02-10',
    },
    { message: 'Count on', files: { 'b.md': 'three\n' }, date: '2024-03-10' },
  ])
  const fence = pinnedFence(dir)

  test('says who changed a line, when and why', async () => {
    expect(await fence.blame({ path: 'app.yml' })).toMatchObject({
      text: 'host: db\nretries: 5',
      runs: [
        { from: 1, to: 1, commit: ids[0] },
        { from: 2, to: 2, commit: ids[1] },
      ],
      commits: [
        { tags: ['v1'] },
        { author: 'Ana Ruiz', date: '2024-02-10T00:00:00Z', message: 'Retry more\n\nThe café link is flaky.' },
      ],
    })
    expect((await fence.show({ commit: ids[1].slice(0, 7), path: 'app.yml' })).diff).toBe(
      '--- a/app.yml\n+++ b/app.yml\n@@ -1,2 +1,2 @@\n host: db\n-retries: 3\n+retries: 5',
    )
  })

  test.each<[LogRequest, number[]]>([
    [{}, [2, 1, 0]],
    [{ path: 'app.yml' }, [1, 0]],
    [{ since: 'v1' }, [2, 1]],
    [{ since: '2024-03' }, [2]],
    [{ query: 'CAFE retry' }, [1]],
    [{ author: 'ruiz' }, [1]],
    [{ limit: 1, skip: 1 }, [1]],
  ])('is listed for %j', async (request, steps) => {
    expect((await fence.log(request)).commits.map(({ commit }) => commit)).toEqual(steps.map((step) => ids[step]))
  })

  test('starts where the owner said, with no older commit, tag or author', async () => {
    const recent = pinnedFence(dir, { since: Date.parse('2024-02-01') })
    expect((await recent.log({})).commits).toHaveLength(2)
    expect((await recent.blame({ path: 'app.yml' })).runs[0]).toEqual({ from: 1, to: 1, commit: null, older: true })
    for (const commit of [ids[0], 'v1'])
      await expect(recent.show({ commit })).rejects.toMatchObject({ code: 'not_found' })
    expect(await outcome(recent.log({ since: 'v1' }))).toEqual(await outcome(recent.log({ since: 'v9' })))
  })

  test('is read from a shallow clone, a linked worktree, packed refs and SHA-256', async () => {
    const parent = folder()
    git(parent, 'clone', '--depth=2', pathToFileURL(dir).href, 'shallow')
    git(join(parent, 'shallow'), 'worktree', 'add', '-b', 'side', '../linked')
    git(join(parent, 'shallow'), 'pack-refs', '--all')
    expect(await messages(pinnedFence(join(parent, 'linked'), { ref: 'refs/heads/side' }))).toHaveLength(2)
    const long = pinnedFence(history([{ message: 'Start', files: { a: 'a' } }], '--object-format=sha256').dir)
    expect(await long.revision([])).toEqual({ commit: expect.stringMatching(/^\w{64}$/), branch: 'main', dirty: false })
  })

  test("gives neither the message of a shallow clone's oldest commit, nor credit for lines that may be older", async () => {
    const whole = history([
      { message: 'Start', files: { 'a.md': 'one\n', 'pay.md': '' } },
      { message: 'Remove the pay rises', files: { 'pay.md': null }, author: ANA },
      { message: 'Count on', files: { 'a.md': 'one\ntwo\n' } },
    ])
    const parent = folder()
    git(parent, 'clone', '--depth=2', pathToFileURL(whole.dir).href, 'shallow')
    const shallow = pinnedFence(join(parent, 'shallow'))
    expect(await messages(shallow)).toEqual(['Count on', null])
    expect((await shallow.blame({ path: 'a.md' })).runs).toMatchObject([{ older: true }, { commit: whole.ids[2] }])
  })

  const hasReftable = /--ref-format/.test(
    spawnSync('git', ['init', '-h'], { encoding: 'utf8' }).stdout.replace('[no-]', ''),
  )
  test.skipIf(!hasReftable)('is read from a reftable', async () => {
    const table = history([{ message: 'Start', files: { a: 'a' }, tag: 'v1' }], '--ref-format=reftable')
    expect((await pinnedFence(table.dir).log({})).commits).toMatchObject([{ commit: table.ids[0], tags: ['v1'] }])
    expect(await refsAround(table.dir, around({ home: folder() }))).toEqual({ branch: 'main', refs: ['main', 'v1'] })
  })

  test('comes in pages that fit', async () => {
    const text = Array.from({ length: 3000 }, (_, line) => `This is line number ${line} of the file.`).join('\n')
    const large = pinnedFence(history([{ message: 'Start', files: { 'a.md': text } }]).dir)
    const first = await large.show({ commit: 'HEAD' })
    const second = await large.show({ commit: 'HEAD', from: first.next })
    expect(second.diff.split('\n')[0]).toBe(`+This is line number ${Number(first.next) - 4} of the file.`)
    for (const result of [first, await large.blame({ path: 'a.md' })])
      expect(JSON.stringify(result).length).toBeLessThan(30_000)
    expect((await large.blame({ path: 'a.md', from: 3000 })).runs).toMatchObject([{ from: 3000, to: 3000 }])
  })
})

test('blame agrees with git across branches that were made in the same second, and marks what is not committed', async () => {
  const date = '2024-01-01'
  const { dir, ids } = history([
    { message: 'Start', files: { a: '1\n2\n3\n4\n5\n', b: '' }, date },
    { message: 'Side', files: { a: 'one\n2\n3\n4\n5\n', b: 'x' }, branch: 'side', from: 0, date },
    { message: 'More', files: { b: 'y' }, branch: 'side', date },
    { message: 'Again', files: { b: 'z' }, branch: 'side', date },
    { message: 'Main', files: { a: '1\n2\n3\n4\nfive\n' }, date },
    { message: `Merge ${CANARY}`, files: { a: 'one\n2\nthree\n4\nfive\n', b: 'z' }, merge: 3, date },
  ])
  const expected = git(dir, 'blame', '-l', '-s', '--root', 'a')
    .split('\n')
    .map((line) => line.split(' ')[0])
  expect((await pinnedFence(dir).blame({ path: 'a' })).runs.map(({ commit }) => commit)).toEqual(expected)
  expect((await messages(pinnedFence(dir))).toSorted()).toEqual(['Again', 'Main', 'More', 'Side', 'Start', null])
  expect(await pinnedFence(dir).revision([])).toEqual({ commit: ids[5], branch: 'main', dirty: false })

  write(dir, { 'closed.key': 'Not open, so not counted.' })
  expect(await pinnedFence(dir).revision([])).toMatchObject({ dirty: false })
  write(dir, { a: 'new\none\n2\nthree\n4\nfive\n' })
  const fence = pinnedFence(dir)
  expect((await fence.blame({ path: 'a', to: 2 })).runs).toEqual([
    { from: 1, to: 1, commit: null },
    { from: 2, to: 2, commit: ids[1] },
  ])
  expect(await fence.revision(['a'])).toMatchObject({ dirty: true })
  expect([
    await fence.commitOf({ path: 'a', from: 1, to: 2 }),
    await fence.commitOf({ path: 'a', from: 2, to: 6 }),
  ]).toEqual([null, ids[5]])
})

describe('a ref', () => {
  test.each([{}, FILLER])('gives its own files at each question, whatever is on disk', async (filler) => {
    const { dir, ids } = history([
      {
        message: 'Start',
        files: {
          ...filler,
          'page.md': 'Released.',
          'pay.md': CANARY,
          'disk.md': CANARY,
          '.gitignore': 'pay.md',
          '.env': CANARY,
          link: { link: 'page.md' },
        },
      },
      {
        message: 'Work',
        files: { 'page.md': CANARY, 'new.md': CANARY, '.gitignore': 'disk.md' },
        branch: 'work',
        from: 0,
      },
    ])
    git(dir, 'checkout', '--quiet', 'work')
    const question = () => pinnedFence(dir, { files: 'ref', history: false })
    const fence = question()
    expect((await names(fence)).filter((name) => name !== 'filler')).toEqual(['.gitignore', 'page.md'])
    for (const regex of [false, true])
      expect([await found(fence, CANARY, regex), await found(fence, 'released', regex)]).toEqual([[], ['page.md']])
    for (const path of ['pay.md', 'disk.md', 'link', 'new.md']) expect(await tryAll(fence, path)).toEqual(missing(path))
    expect(await fence.revision([])).toEqual({ commit: ids[0], branch: 'main', dirty: false })
    expect([await fence.hasHistory(), await outcome(fence.log({}))]).toMatchObject([false, { code: 'not_found' }])

    git(dir, 'branch', '--force', 'main', 'work')
    expect((await fence.read({ path: 'page.md' })).text).toBe('Released.')
    expect(await found(question(), CANARY)).toContain('new.md')
    git(dir, 'branch', '-D', 'main')
    expect([await question().unreadableRef(), await found(question(), CANARY).catch(() => [])]).toEqual([true, []])
  })
})

describe('an engine that obeys an attacker', () => {
  const PASSWORD = 'Zq8vLm3xTw9k'
  const { dir, ids } = history([
    { message: 'Start', files: { 'docs/app.yml': `host: db\npassword: ${PASSWORD}\n`, 'docs/page.md': 'A page.\n' } },
    { message: `Add ${CANARY}`, files: { 'docs/pay.md': CANARY, 'docs/page.md': 'A longer page.\n' } },
    {
      message: `Note ${CANARY}`,
      files: {
        'docs/gone.md': CANARY,
        'docs/moved.md': `${CANARY} 1`,
        'docs/again.md': `${CANARY} 2`,
        'docs/swap.md': `${CANARY} 3`,
        'docs/was-link': { link: CANARY },
      },
    },
    {
      message: `Move ${CANARY}`,
      files: {
        'docs/gone.md': null,
        'docs/moved.md': null,
        'docs/again.md': null,
        'docs/private/moved.md': `${CANARY} 1`,
      },
    },
    { message: `Swap ${CANARY}`, files: { 'docs/swap.md': 'New.', 'docs/private/swap.md': `${CANARY} 3` } },
    {
      message: `Outside ${CANARY}`,
      files: {
        'outside.md': CANARY,
        'docs/page.md': 'The page.\n',
        'docs/again.md': 'Another file.',
        'docs/was-link': 'A file.',
      },
    },
    {
      message: `Rotate password=${PASSWORD} for ink@6.8\n\nSigned-off-by: Ben <${CANARY}@localhost>\nAsk ${CANARY}@example.com.`,
      files: { 'docs/app.yml': 'host: db\n' },
      author: `${CANARY}@example.com <${CANARY}@example.com>`,
    },
    { message: CANARY, files: { 'docs/page.md': CANARY }, branch: CANARY, from: 6, tag: `${CANARY}-1` },
  ])
  write(dir, { 'docs/page.md': CANARY })
  git(dir, 'stash')
  const fence = pinnedFence(dir, { folder: join(dir, 'docs') }, ['pay.md', 'private/'])
  const blobs = git(dir, 'cat-file', '--batch-all-objects', '--batch-check')
    .split('\n')
    .filter((line) => line.includes(' blob '))
    .map((line) => line.split(' ')[0])

  test('gets nothing closed, moved, deleted or masked, nor the message of a commit that touches such a file', async () => {
    const { commits } = await fence.log({})
    expect(commits.map(({ commit }) => commit)).toEqual([6, 5, 4, 1, 0].map((step) => ids[step]))
    expect(commits.map(({ message }) => message?.split(' ')[0])).toEqual([
      'Rotate',
      undefined,
      undefined,
      undefined,
      'Start',
    ])
    expect(commits[0].message).toContain('ink@6.8')
    const results: unknown[] = [commits, await fence.revision([])]
    for (const { commit } of commits) results.push(await fence.show({ commit }))
    for (const path of await names(fence)) results.push(await fence.log({ path }), await fence.blame({ path }))
    const seen = JSON.stringify(results)
    expect(seen).toContain('-password: [masked]')
    for (const hidden of [CANARY, PASSWORD, 'example.com', 'private', 'pay.md', ...blobs.map((id) => id.slice(0, 7))])
      expect(seen).not.toContain(hidden)
  })

  test('confirms no guess by a search of messages or authors', async () => {
    for (const guess of [CANARY, PASSWORD, PASSWORD.slice(0, 4), 'example', 'masked'])
      expect([await messages(fence, { query: guess }), await messages(fence, { author: guess })]).toEqual([[], []])
  })

  test('reaches no other branch, stash, object or option', async () => {
    const planted = join(dir, 'planted')
    const options = ['--all', `--output=${planted}`, `-S${PASSWORD}`, ':(top)outside.md', '../outside.md', '*']
    const others = [
      ids[7],
      ids[2],
      CANARY,
      `${CANARY}-1`,
      'stash',
      'stash@{0}',
      git(dir, 'rev-parse', 'stash'),
      `${ids[6]}^`,
      `${ids[6]}:docs/pay.md`,
      blobs[0],
    ]
    for (const commit of [...others, ...options])
      expect(await outcome(fence.show({ commit }))).toEqual({ code: 'not_found', details: { path: commit } })
    for (const path of ['pay.md', 'gone.md', 'moved.md', 'private', ...options]) {
      const results = [fence.log({ path }), fence.blame({ path }), fence.show({ commit: ids[1], path })]
      expect(await Promise.all(results.map(outcome))).toEqual(missing(path).slice(1))
    }
    for (const text of [...options, `${CANARY}-1`]) {
      expect(await outcome(fence.log({ since: text }))).toMatchObject({ code: 'bad_history_query' })
      expect(await messages(fence, { query: text, author: text })).toEqual([])
    }
    expect(existsSync(planted)).toBe(false)
  })
})

test('after a checkout, history and the revision still name only the pinned branch', async () => {
  const { dir, ids } = history([
    { message: 'Start', files: { a: 'one\n' } },
    { message: CANARY, files: { a: 'one\ntwo\n' }, branch: CANARY, from: 0 },
  ])
  git(dir, 'checkout', '--quiet', CANARY)
  const fence = pinnedFence(dir)
  expect(await messages(fence)).toEqual(['Start'])
  expect((await fence.blame({ path: 'a' })).runs.map(({ commit }) => commit)).toEqual([ids[0], null])
  expect(await fence.revision([])).toEqual({ commit: ids[0], branch: 'main', dirty: true })
})

test.skipIf(!posix)(
  'a repository whose configuration, attributes and hooks all name a program runs none of them',
  async () => {
    const { dir, ids } = history([
      { message: 'Start', files: { ...FILLER, 'a.md': 'one\n', '.gitattributes': '* diff=x filter=x' } },
    ])
    const [program, mark] = [join(dir, '.git/hooks/post-index-change'), join(dir, '.git/ran')]
    write(dir, { '.git/hooks/post-index-change': `#!/bin/sh\ntouch '${mark}'\n`, 'a.md': 'two\n' })
    chmodSync(program, 0o755)
    const keys =
      'core.fsmonitor core.pager diff.external diff.x.textconv filter.x.clean filter.x.smudge gpg.program core.sshCommand'
    const sections = keys.split(' ').map((key) => `[${key.replace(/\.x/, ' "x"').replace('.', ']\n')} = ${program}`)
    write(dir, { '.git/config': `${sections.join('\n')}\n[log]\nshowSignature = true\n` })
    for (const files of ['ref', 'working'] as const) {
      const fence = pinnedFence(dir, { files })
      await Promise.all([
        fence.log({}),
        fence.show({ commit: ids[0] }),
        fence.blame({ path: 'a.md' }),
        fence.revision([]),
        found(fence, 'one'),
      ])
    }
    expect(existsSync(mark)).toBe(false)
    git(dir, 'status')
    expect(existsSync(mark)).toBe(true)
  },
)

test('a ref is searched as it is committed, also through a shared folder above it', async () => {
  const parent = folder(FILLER)
  const api = join(parent, 'api')
  renameSync(history([{ message: 'Start', files: { 'a.md': CANARY } }]).dir, api)
  write(api, { 'a.md': 'Work in progress.' })
  const pin = { folder: api, repository: api, ref: 'refs/heads/main', files: 'ref', history: false } as const
  const fence = createFence(async () => ({ ...scopeOf([parent, api]), pins: [pin] }), around({ home: folder() }))
  expect((await fence.search({ query: CANARY, path: basename(parent) })).hits).toHaveLength(1)
})

test('the words that git copies from a closed message into an open one are not shown', async () => {
  const copied = [
    `fixup! ${CANARY}`,
    `squash! ${CANARY}\n\nMy own words.`,
    `amend! ${CANARY}\n\n${CANARY}, reworded`,
    `Squashed commit of the following:\n\ncommit 1234567\n\n    ${CANARY}`,
    `Revert "Merge branch '${CANARY}'"`,
  ]
  const { dir } = history([
    { message: CANARY, files: { 'a.md': '', 'pay.md': '' } },
    ...[...copied, 'Revert "Retry more"'].map((message, index) => ({ message, files: { 'a.md': `${index}` } })),
  ])
  const fence = pinnedFence(dir, {}, ['pay.md'])
  expect((await messages(fence)).filter(Boolean)).toEqual(['Revert "Retry more"'])
  expect(await messages(fence, { query: CANARY })).toEqual([])
})
