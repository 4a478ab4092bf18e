import fc from 'fast-check'
import { expect, test } from 'vitest'
import type { Fence } from '../../src/core/fence/fence.ts'
import { git, history, type Step } from '../fence/git.ts'
import { outcome } from '../fence/tree.ts'
import { pinnedFence } from './repos.ts'

const OPEN = ['a.md', 'docs/b.md', 'docs/año.md']
const CLOSED = ['private/c.md', '.env', 'ignored.md']
const path = fc.constantFrom(...OPEN, ...OPEN, ...CLOSED)
const action = fc.record({ kind: fc.constantFrom('edit', 'edit', 'edit', 'secret', 'delete', 'move'), path, to: path })
const commits = fc.array(fc.record({ actions: fc.array(action, { minLength: 1, maxLength: 2 }), aside: fc.nat(5) }), {
  minLength: 6,
  maxLength: 14,
})
type Commits = typeof commits extends fc.Arbitrary<infer Value> ? Value : never

/** One file from its creation to its end, with every word that it ever held. */
interface Life {
  lines: string[]
  readonly words: Set<string>
}

/** Every line and message has a word of its own. Which may be shown is worked out here, without git. */
function build(generated: Commits) {
  const files = new Map<string, Life>()
  const steps: Step[] = [{ message: 'Start', files: { '.gitignore': 'ignored.md' } }]
  const touched: { word: string; lives: (Life | undefined)[] }[] = []
  let count = 0
  let last = 0
  for (const { actions, aside } of generated) {
    const word = `word${count++}x`
    if (aside === 0) {
      steps.push({ message: word, files: { 'a.md': word }, branch: `side${count}`, from: last })
      continue
    }
    const changes: Record<string, string | null> = {}
    const lives: (Life | undefined)[] = []
    for (const { kind, path, to } of actions) {
      if (path in changes || to in changes) continue
      const life = files.get(path) ?? { lines: [], words: new Set<string>() }
      const isRemoval = files.has(path) && (kind === 'delete' || (kind === 'move' && !files.has(to)))
      if (isRemoval) {
        files.delete(path)
        changes[path] = null
        lives.push(undefined)
        if (kind === 'delete') continue
      }
      const [at, next] = isRemoval ? [to, { lines: life.lines, words: new Set<string>() }] : [path, life]
      const line = kind === 'secret' ? `password: Zq8word${count++}xLm3` : `word${count++}x`
      next.lines = [...next.lines.slice(-2), line]
      for (const each of next.lines) if (!each.startsWith('password')) next.words.add(each)
      files.set(at, next)
      changes[at] = `${next.lines.join('\n')}\n`
      lives.push(next)
    }
    touched.push({ word, lives })
    last = steps.push({ message: word, files: changes, from: last }) - 1
  }
  const open = OPEN.flatMap((each) => files.get(each) ?? [])
  const messages = touched
    .filter(({ lives }) => lives.every((life) => life && open.includes(life)))
    .map(({ word }) => word)
  return { ...history(steps), allowed: [...new Set([...messages, ...open.flatMap(({ words }) => [...words])])] }
}

async function everything(fence: Fence, ids: string[]) {
  const results: unknown[] = [await fence.log({ limit: 100 })]
  for (const commit of ids) results.push(await outcome(fence.show({ commit })))
  for (const path of [...OPEN, ...CLOSED])
    results.push(await outcome(fence.log({ path })), await outcome(fence.blame({ path })))
  return JSON.stringify(results)
}

const showsExactlyWhatIsOpen = (exclude: string[]) =>
  fc.asyncProperty(commits, fc.constantFrom('ref', 'working'), async (generated, files) => {
    const { dir, ids, allowed } = build(generated)
    const seen = await everything(pinnedFence(dir, { files }, exclude), ids)
    expect([...new Set(seen.match(/word\d+x/g))].sort()).toEqual(allowed.sort())
    const blobs = git(dir, 'cat-file', '--batch-all-objects', '--batch-check').match(/^\w{8}(?=\w+ blob)/gm) ?? []
    expect(blobs.filter((id) => seen.includes(id))).toEqual([])
  })

const options = { seed: 17, numRuns: Number(process.env.RUNS ?? 12), endOnFailure: true }

test('over generated histories, the past of the open files is shown, and nothing else', () =>
  fc.assert(showsExactlyWhatIsOpen(['private/']), options))

test('the same property fails for a fence that forgets its exclusions', async () => {
  expect((await fc.check(showsExactlyWhatIsOpen([]), options)).failed).toBe(true)
})
