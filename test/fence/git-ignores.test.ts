import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { RuleList } from '../../src/core/fence/gate/rules.ts'
import { folder } from '../support/files.ts'
import { git, gitWith, repository, write } from './git.ts'
import { around, posix, scopeOf, survey } from './tree.ts'

const FOLDERS = ['a', 'b', 'Doc', 'é', 'a b']
const FILES = ['x', 'ab', 'x.md', 'X.MD', 'é.md', '#n', '!n', '[a]', 'x ', 'a-1']
const PIECES = [
  ...FOLDERS,
  ...['x', '.md', '.MD', '/', '/', '*', '*', '**', '**/', '/**', '?', '??', ' ', '\\ ', '\\#n', '\\!n', '\\[a]', '\\'],
  ...['[ab]', '[!a]', '[^x]', '[a-c]', '[z-a]', '[]a]', '[a-]', '[[:upper:]]', '[[:digit:]x]', '[[:odd:]]', '[', '-1'],
]

const name = (names: string[]) => fc.constantFrom(...names)
const rule = fc
  .tuple(
    name(['', '', '', '!', '!', '/', '#']),
    fc.array(name(PIECES), { minLength: 1, maxLength: 3 }),
    name(['', '', '/']),
  )
  .map(([start, pieces, end]) => start + pieces.join('') + end)
const rules = fc
  .tuple(name(['', '', '\ufeff']), fc.array(rule, { maxLength: 5 }), name(['\n', '\n', '\r\n']))
  .map(([mark, lines, end]) => mark + lines.join(end))
const place = fc.array(name(FOLDERS), { maxLength: 2 })
const project = fc.record({
  files: fc.array(fc.tuple(place, name(FILES)), { minLength: 6, maxLength: 12 }),
  ignores: fc.array(fc.tuple(place, rules), { maxLength: 2 }),
  top: rules,
})
const short = fc.array(rule, { maxLength: 2 }).map((lines) => lines.join('\n'))
const world = fc.record({
  projects: fc.array(project, { minLength: 12, maxLength: 12 }),
  above: short,
  info: short,
  global: short,
})

test.skipIf(!posix)('over generated trees and ignore files, nothing that the real git ignores is open', async () => {
  const seen = { ignored: 0, open: 0 }
  const property = fc.asyncProperty(world, async ({ projects, above, info, global }) => {
    const HOME = folder({ '.config/git/ignore': global })
    const dir = repository({ '.gitignore': above, '.git/info/exclude': info })
    for (const [index, { files, ignores, top }] of projects.entries()) {
      const inProject = (names: string[]) => join('shared', `p${index}`, ...names)
      write(dir, Object.fromEntries(files.map(([folders, file]) => [inProject([...folders, file]), ''])))
      for (const [folders, text] of [...ignores, [[], top] as [string[], string]])
        write(dir, { [inProject([...folders, '.gitignore'])]: text })
    }
    const listed = new Set(gitWith({ HOME })(dir, 'ls-files', '-z', '--others', '--exclude-standard').split('\0'))
    const whole = await survey(scopeOf(dir), around({ env: { HOME } }))
    expect(whole.files.filter((path) => !listed.has(path))).toEqual([])
    // Where a rule is said to work as in git, git agrees.
    const asGit = whole.withheld.filter(({ rule }) => rule?.asGit).map(({ path }) => path)
    expect(asGit.filter((path) => [...listed].some((each) => `${each}/`.startsWith(`${path}/`)))).toEqual([])
    seen.ignored += asGit.length
    seen.open += whole.files.length

    if (whole.withheld.some(({ path }) => path === 'shared')) return
    const inner = await survey(scopeOf(join(dir, 'shared')), around({ env: { HOME } }))
    expect(inner.files.filter((path) => !listed.has(`shared/${path}`))).toEqual([])
  })
  await fc.assert(property, { seed: 12, numRuns: Number(process.env.RUNS ?? 15), endOnFailure: true })
  expect(Math.min(seen.ignored, seen.open)).toBeGreaterThan(100)
})

describe("git's own lists", () => {
  const FILES = { 'page.md': '', 'pay.md': '' }
  const open = async (dir: string, env = {}) => (await survey(scopeOf(dir), around({ env }))).files

  test.each<[string, Record<string, string>, Record<string, string>?]>([
    ['at its usual place', { '.config/git/ignore': 'pay.md' }],
    ['under XDG_CONFIG_HOME', { 'moved/git/ignore': 'pay.md' }, { XDG_CONFIG_HOME: 'moved' }],
    ['named in .gitconfig', { '.gitconfig': '[Core]\n\texcludesFile = "~/my list" ; mine\r\n', 'my list': 'pay.md' }],
    [
      'named in GIT_CONFIG_GLOBAL',
      { other: '[core] excludesfile=~/list', list: 'pay.md' },
      { GIT_CONFIG_GLOBAL: 'other' },
    ],
    [
      'named in an included file',
      { '.gitconfig': '[include]\npath = more', more: '[core]\nexcludesfile = ~/list', list: 'pay.md' },
    ],
    [
      'named under a condition',
      { '.gitconfig': '[includeIf "gitdir:/"]\npath = more', more: '[core]\nexcludesfile = ~/list', list: 'pay.md' },
    ],
  ])('the global one counts when it is %s', async (_, files, variables = {}) => {
    const HOME = folder(files)
    const env = { HOME, ...Object.fromEntries(Object.entries(variables).map(([key, path]) => [key, join(HOME, path)])) }
    const dir = repository(FILES)
    expect(gitWith(env)(dir, 'check-ignore', 'pay.md')).toBe('pay.md')
    expect(await open(dir, env)).toEqual(['page.md'])
  })

  test('a repository inside the share has its own, and a linked worktree has those of its repository', async () => {
    const dir = folder()
    git(dir, 'init', 'inner')
    write(join(dir, 'inner'), { ...FILES, '.git/info/exclude': 'pay.md' })
    git(join(dir, 'inner'), 'commit', '--allow-empty', '-m', 'Start')
    git(join(dir, 'inner'), 'worktree', 'add', '../linked')
    write(join(dir, 'linked'), FILES)
    expect(await open(dir)).toEqual(['inner/page.md', 'linked/page.md'])
  })

  test('a rule in another letter case closes, but never opens', async () => {
    expect(await open(repository({ ...FILES, '.git/info/exclude': '*.MD\n*.md\n!PAY.md\n!page.md' }))).toEqual([
      'page.md',
    ])
  })

  test.each(['*', '/site/', 'site/\nother', '**'])(
    '%j above a folder that was shared by name is set aside',
    async (rule) => {
      const dir = repository({ '.gitignore': `pay.md\n${rule}`, 'site/page.md': '', 'site/pay.md': '' })
      expect(await open(join(dir, 'site'))).toEqual(['page.md'])
    },
  )

  test('a list of what to keep is not set aside', async () => {
    const dir = repository({ '.gitignore': '*\n!*/\n!page.md', 'site/page.md': '', 'site/pay.md': '' })
    expect(await open(join(dir, 'site'))).toEqual(['page.md'])
  })
})

test('a pattern that would make an expression backtrack for ever is simply judged', () => {
  const list = new RuleList([{ pattern: `${'*a'.repeat(40)}*[b]`, origin: { text: '' } }])
  expect([list.matching('a'.repeat(250), false).length, list.matching(`${'a'.repeat(250)}b`, false).length]).toEqual([
    0, 1,
  ])
})
