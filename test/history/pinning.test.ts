import { join } from 'node:path'
import { expect, test } from 'vitest'
import { applyScopePlan, describeRepository, planScopeChange, type ScopeChange } from '../../src/core/api/sharing.ts'
import { checkScopeContents } from '../../src/core/doctor/scopes.ts'
import { Home } from '../../src/core/home.ts'
import { closedSince } from '../../src/core/scopes/provenance.ts'
import { git, history } from '../fence/git.ts'
import { json, run } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { introduce, person } from '../support/people.ts'

const project = () =>
  history([
    { message: 'Start', files: { 'docs/a.md': 'a', 'src/b.ts': 'b' }, tag: 'v1' },
    { message: 'Work', files: { 'new/c.md': 'c' }, branch: 'work', from: 0 },
  ]).dir

async function owner() {
  const olga = await person('olga')
  const plan = (change: Partial<ScopeChange>) => planScopeChange(olga, { name: 'default', ...change })
  const apply = async (change: Partial<ScopeChange>) => applyScopePlan(olga, await plan(change))
  return { olga, plan, apply }
}

test('the flags turn a ref and history on and off, and say what history gives away', async () => {
  const { olga } = await owner()
  const dir = join(project(), 'docs')
  const { stdout } = await run(olga, 'setup-responder', '--share', dir, '--ref', 'v1', '--history-since', '2023-06-01')
  expect(stdout).toContain(`${dir} is shared as it is on v1.`)
  expect(stdout).toContain('since 2023-06-01.\nWith history, lines since deleted from open files become readable.')
  const pins = async (flag: string) => (await json(olga, 'scope', 'add', 'default', flag)).pins
  expect(await pins('--no-history')).toMatchObject([{ ref: 'refs/tags/v1', files: 'ref', history: false }])
  expect(await pins('--no-ref')).toBeUndefined()
})

test('history is pinned to the branch of the moment, and stays there', async () => {
  const { olga, apply } = await owner()
  const dir = project()
  expect((await apply({ folders: [join(dir, 'docs')] })).pins).toBeUndefined()
  expect(await describeRepository(olga, dir)).toEqual({ branch: 'main', refs: ['main', 'work', 'v1'] })
  await apply({ history: true })
  git(dir, 'checkout', '--quiet', 'work')
  const { pins } = await apply({ folders: [join(dir, 'src')], history: true })
  expect(pins).toMatchObject(Array(2).fill({ ref: 'refs/heads/main', files: 'working', history: true }))
})

test('a scope with a ref keeps it for a new folder, and any step away from it needs a yes', async () => {
  const { olga, plan, apply } = await owner()
  const dir = project()
  const scope = await apply({ folders: [join(dir, 'docs')], ref: 'main', historySince: '2024-01-01' })
  await introduce(await person('ana'), olga)
  const gains = async (change: Partial<ScopeChange>) => (await plan(change)).gains.map(({ kind }) => kind)
  expect(await gains({ folders: [join(dir, 'src')], replace: true })).toEqual(['ref', 'history'])
  expect(await gains({ folders: [project()] })).toEqual(['ref'])
  expect(await gains({ ref: false })).toEqual(['working_tree'])
  expect(await gains({ ref: 'work' })).toEqual(['ref', 'history'])
  expect(await gains({ history: true })).toEqual(['history'])
  for (const narrower of [{ history: false }, { historySince: '2025' }]) expect(await gains(narrower)).toEqual([])

  const read = { scope, paths: ['a.md'], history: true }
  expect(await closedSince(olga, olga.store, read, scope)).toEqual([])
  expect(await closedSince(olga, olga.store, read, await apply({ history: false }))).toEqual(['a.md'])
})

test('what cannot be read is refused when it is shared, and named by doctor later', async () => {
  const { olga, plan, apply } = await owner()
  const dir = project()
  git(dir, 'branch', 'v1')
  const problem = (change: Partial<ScopeChange>) => plan(change).catch(({ code, details }) => details.problem ?? code)
  expect(await problem({ folders: [folder()], history: true })).toBe('no_repository')
  for (const ref of ['nothing', '--all', '../../config', 'stash'])
    expect(await problem({ folders: [dir], ref })).toBe('no_ref')
  expect(await problem({ folders: [dir], ref: 'v1' })).toBe('two_refs')
  expect(await problem({ folders: [dir], historySince: '2024-02-31' })).toBe('invalid_value')
  git(dir, 'checkout', '--quiet', '--detach', 'work')
  expect(await problem({ folders: [dir], history: true })).toBe('no_branch')
  expect(await problem({ folders: [join(dir, 'new')], ref: 'main' })).toBe('not_in_ref')

  await apply({ folders: [dir], ref: 'main' })
  const withoutGit = await Home.open(olga.dir, { PATH: folder() })
  expect(await checkScopeContents(withoutGit)).toMatchObject([{ ok: false, error: { details: { problem: 'no_git' } } }])
  await withoutGit.close()
  git(dir, 'branch', '-D', 'main')
  expect(await checkScopeContents(olga)).toMatchObject([{ ok: false, error: { details: { problem: 'no_ref' } } }])
  expect((await apply({ exclude: ['docs'] })).exclude).toEqual(['docs'])
})
