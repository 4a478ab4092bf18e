import { createFence } from '../../../src/core/fence/fence.ts'
import { folder } from '../../../test/support/files.ts'
import { atMost, medians, type Row } from '../harness.ts'

const SIZE = 5000
const ROUNDS = 7
const SHAPES = ['notes-N.md', '*.extN', '/part/N/out/', 'cache-N-*', '**/build-N/**', '*draftN*', '!keep-N.md']

/** As many files as rules. The rules have the shapes that people write, and close one file in seven. */
function tree(count: number): string {
  const rules = Array.from({ length: count }, (_, n) => SHAPES[n % SHAPES.length].replace('N', String(n)))
  const files = Array.from({ length: count }, (_, n) => [`notes-${n}.md`, 'A note.\n'])
  return folder({ ...Object.fromEntries(files), '.gitignore': rules.join('\n') })
}

/** A listing judges every file of its folder. */
async function list(dir: string): Promise<void> {
  const scope = { name: 'ignores', folders: [dir], personal: false, exclude: [] }
  const { entries } = await createFence(async () => scope, { ours: [], env: process.env }).list({})
  const names = entries.map(({ name }) => name)
  if (names.includes('notes-0.md') || !names.includes('notes-1.md')) throw new Error('The rules were not applied.')
}

export default async function ignores(): Promise<Row[]> {
  const [large, small] = [tree(SIZE), tree(SIZE / 10)]
  const [ours, tenth] = await medians(
    ROUNDS,
    () => list(large),
    () => list(small),
  )
  return [atMost(10, 'Judging 5,000 files under 5,000 ignore rules', ours, '500 of each', tenth)]
}
