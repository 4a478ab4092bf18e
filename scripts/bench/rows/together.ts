import { spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { post } from '../../../src/core/channels/post.ts'
import { fillMessages } from '../../../test/screens/history.ts'
import { BIN, environment } from '../../../test/support/command.ts'
import { folder } from '../../../test/support/files.ts'
import { person } from '../../../test/support/people.ts'
import { type Cost, growth, type Row } from '../harness.ts'

const REPORT_PEAK = "data:text/javascript,process.on('exit',()=>console.error('\\n'+process.resourceUsage().maxRSS))"
const MAX_PEAK = 250

/** One run of the built command. */
function cost(where: { dir: string; cwd?: string }, ...words: string[]): Cost {
  const started = performance.now()
  const { status, stderr } = spawnSync(process.execPath, ['--import', REPORT_PEAK, BIN, ...words, '--offline'], {
    env: environment(where),
    cwd: where.cwd,
    encoding: 'utf8',
    stdio: ['ignore', 'ignore', 'pipe'],
  })
  if (status !== 0) throw new Error(`${words.join(' ')}: ${stderr}`)
  return { time: performance.now() - started, peak: (Number(stderr.trim().split('\n').at(-1)) * 1024) / 1e6 }
}

/** Two readers start from `base` and put their edits. Gives the cost of the second put, which merges. */
function mergeCost(base: string, edits: readonly [string, string], merged: string): Cost {
  const where = { dir: folder(), cwd: folder({ 'one.md': base }) }
  const as = (who: string): string[] => ['big', '--channel', 'work', '--from', who, '--file', `${who}.md`]
  cost(where, 'case', 'new', ...as('one'))
  cost(where, 'case', 'get', ...as('two'))
  writeFileSync(join(where.cwd, 'one.md'), edits[0])
  writeFileSync(join(where.cwd, 'two.md'), edits[1])
  cost(where, 'case', 'put', ...as('one'))
  const measured = cost(where, 'case', 'put', ...as('two'))
  if (!readFileSync(join(where.cwd, 'two.md'), 'utf8').endsWith(merged)) throw new Error('The merge is wrong.')
  return measured
}

function manyEdits(lines: number): Cost {
  const edited = (...offsets: number[]): string =>
    Array.from({ length: lines }, (_, at) =>
      at < lines * 0.96 && offsets.includes(at % 16) ? `- done ${at}\n` : `- row ${at}\n`,
    ).join('')
  return mergeCost(edited(), [edited(0), edited(8)], edited(0, 8))
}

/** The marks alternate between two classes, which is what makes normalizing them sort. */
function manyMarks(bytes: number): Cost {
  const marks = `a${'\u0301\u0316'.repeat(bytes / 4)}\n`
  return mergeCost('start\nend\n', [`${marks}start\nend\n`, 'start\nend\nmine\n'], 'start\nend\nmine\n')
}

async function longReport(messages: number): Promise<Cost> {
  const home = await person('ana')
  const { channelId } = await post(home, 'work', { reader: 'api', type: 'test_progress', body: 'S1: pass' })
  await fillMessages(home, channelId, messages)
  return cost(home, 'report', 'work')
}

function bounded(work: string, large: Cost, small: Cost): Row {
  const row = growth(work, large, 'a tenth', small)
  return { ...row, target: `${row.target}, and under ${MAX_PEAK} MB`, met: row.met && large.peak < MAX_PEAK }
}

export default async function together(): Promise<Row[]> {
  return [
    bounded('`case put` merging 600 edits a side in 10,000 lines', manyEdits(10_000), manyEdits(1000)),
    bounded('`case put` merging a case with 250 KB of combining marks', manyMarks(250_000), manyMarks(25_000)),
    bounded('`report` on 100,000 messages', await longReport(100_000), await longReport(10_000)),
  ]
}
