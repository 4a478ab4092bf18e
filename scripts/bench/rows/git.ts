import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import type { Fence } from '../../../src/core/fence/fence.ts'
import type { Pin } from '../../../src/core/fence/types.ts'
import { git, history, type Step } from '../../../test/fence/git.ts'
import { pinnedFence } from '../../../test/history/repos.ts'
import { folder } from '../../../test/support/files.ts'
import { atMost, medians, type Row } from '../harness.ts'

const COMMITS = 10_000
const FILES = 2000
const ROUNDS = 7
/** It changes in one commit of fifty, and still has lines from the first. */
const BUSY = 'part0/module0/page0.md'

const pathOf = (file: number): string => `part${Math.floor(file / 400)}/module${Math.floor(file / 20)}/page${file}.md`

function steps(): Step[] {
  const line = (file: number, commit: number): string =>
    `Line of page ${file}, as commit ${commit} left it on the server.`
  const texts = Array.from({ length: FILES }, (_, file) => Array.from({ length: 60 }, (_, index) => line(file, -index)))
  const files = (all: number[]): Step['files'] =>
    Object.fromEntries(all.map((file) => [pathOf(file), texts[file].join('\n')]))
  const first = { message: 'Start', files: files([...texts.keys()]) }
  const later = Array.from({ length: COMMITS - 1 }, (_, commit) => {
    const file = commit % 50 === 0 ? 0 : 1 + ((commit * 7) % (FILES - 1))
    texts[file][commit % 41] = line(file, commit + 1)
    return { message: `Change page ${file}\n\nBecause of ticket ${commit}.`, files: files([file]) }
  })
  return [first, ...later]
}

export default async function gitRows(): Promise<Row[]> {
  const { dir } = history(steps())
  git(dir, 'gc', '--quiet')
  // As in a responder, every question has its own fence, and all share one home.
  const home = folder()
  const fenceOver = (pin: Partial<Pin>): Fence => pinnedFence(dir, pin, [], home)
  const bare = (...args: string[]) => promisify(execFile)('git', args, { cwd: dir, maxBuffer: 1e9 })
  const tools: [string, (fence: Fence) => Promise<{ commits: readonly unknown[] }>, string[]][] = [
    ['The newest 20', (fence) => fence.log({}), ['log', '-20', '--name-only']],
    ["One file's log", (fence) => fence.log({ path: pathOf(8) }), ['log', '-20', '--name-only', '--', pathOf(8)]],
    ['Blame', (fence) => fence.blame({ path: BUSY }), ['blame', BUSY]],
  ]
  const rows: Row[] = []
  let fresh = 0
  for (const [work, use, args] of tools) {
    const ask = async (since?: number): Promise<void> => {
      if ((await use(fenceOver({ since }))).commits.length < 2) throw new Error(`${work} found nothing.`)
    }
    // Commits are remembered by the date that history starts at, so a new one, long before the first, starts afresh.
    const [first, again, baseline] = await medians(
      ROUNDS,
      () => ask(++fresh * 1000),
      () => ask(),
      () => bare(...args),
    )
    rows.push(
      atMost(3, `${work}, on 10,000 commits, the first time`, first, `git ${args[0]}`, baseline),
      atMost(3, `${work}, on 10,000 commits, again`, again, `git ${args[0]}`, baseline),
    )
  }
  const search = async (files: 'ref' | 'working'): Promise<void> => {
    const { hits } = await fenceOver({ files }).search({ query: 'commit 9951' })
    if (hits[0]?.path !== BUSY) throw new Error('The search missed its file.')
  }
  const [ofRef, onDisk] = await medians(
    ROUNDS,
    () => search('ref'),
    () => search('working'),
  )
  return [...rows, atMost(2, 'Search of a ref of 2,000 files', ofRef, 'the same on disk', onDisk)]
}
