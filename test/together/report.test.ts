import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import { reportMarkdown } from '../../src/commands/together/report-markdown.ts'
import { setRole } from '../../src/core/api/channels.ts'
import { findChannel } from '../../src/core/channels/channels.ts'
import { sessionReader } from '../../src/core/channels/names.ts'
import { post } from '../../src/core/channels/post.ts'
import { CycleReader } from '../../src/core/report/cycle.ts'
import { readReport } from '../../src/core/report/report.ts'
import { editor } from '../cases/members.ts'
import { pair, settle } from '../channels/support.ts'
import { json } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { person } from '../support/people.ts'

function cycle(...said) {
  const reader = new CycleReader()
  for (const [type, body, thread = null, from = 'ana'] of said)
    reader.read({ from, tester: from, role: null, type, body, thread })
  return reader.cycle
}
const home = await person('ana')
const reportOf = async (name, thread?) => readReport(home.store, await findChannel(home.store, name), thread)

test.each(['S1: pass', '- s1: Passed.', '**S1**: PASS', '**S1:** ✅ ok', '1. S1 — pasó\r\n'])(
  '%j is a pass',
  (line) => {
    const { scenarios } = cycle(['test_scenarios', 'S1: pay'], ['test_progress', line])
    expect(scenarios).toMatchObject([{ id: 'S1', text: 'pay', outcome: 'pass' }])
  },
)

test('a scenario passes only when a result says so', () => {
  const { scenarios } = cycle(
    ['test_scenarios', 'S1: pass a bad card\nS2: pay'],
    ['question', 'S1: passed for you?'],
    ['test_progress', 'S2: password screen hangs'],
  )
  expect(scenarios.map(({ outcome }) => outcome)).toEqual([null, null])
})

test('a bug is open, then fixed, open again if the retest fails, and verified when it passes', () => {
  const said = [
    ['bug_report', 'B1: charged twice'],
    ['fix_ready', 'B1: added a key'],
    ['retest_result', 'B1: fail, still twice'],
    ['retest_result', 'B1: pass'],
  ]
  const states = said.map((_, index) => cycle(...said.slice(0, index + 1)).bugs.map(({ state }) => state))
  expect(states).toEqual([['open'], ['fixed'], ['open'], ['verified']])
})

test('a bug with no id is still listed, and two threads may both have an S1', () => {
  const { bugs, scenarios } = cycle(
    ['test_scenarios', 'S1: pay', 'a'],
    ['test_scenarios', 'S1: refund', 'b'],
    ['test_progress', 'S1: fail', 'a'],
    ['bug_report', 'It crashes\nS1: at the second step', 'a'],
  )
  expect(scenarios.map(({ text, outcome }) => `${text} ${outcome}`)).toEqual(['pay fail', 'refund null'])
  expect(bugs).toMatchObject([{ title: 'It crashes', state: 'open' }])
})

test('a scenario that one tester failed has not passed, whoever else passes it, until that tester says so', async () => {
  const cwd = folder()
  const say = (reader, body) => post(home, 'testers', { reader, type: 'test_progress', body })
  await say('web', 'S1: fail, blank page\nS2: skipped')
  await say('mobile', 'S1: pass\nS2: pass')
  const { path, scenarios } = await json({ dir: home.dir, cwd }, 'report', 'testers', '--out', 'notes/cycle.md')
  expect(scenarios).toMatchObject([
    {
      outcome: 'fail',
      outcomes: [
        { from: 'web', outcome: 'fail' },
        { from: 'mobile', outcome: 'pass' },
      ],
    },
    { outcome: 'pass' },
  ])
  expect(path).toBe(join(cwd, 'notes/cycle.md'))
  expect(readFileSync(path, 'utf8')).toMatch(
    /passed: 1 of 2.*failed \| `web: fail, blank page`.*passed \| `mobile: pass`/s,
  )
  await say('web', 'S1: pass')
  expect((await reportOf('testers')).scenarios[0].outcome).toBe('pass')
})

test('two testers who share a role keep an outcome each', async () => {
  const readers = ['ben', 'cy', folder(), folder()]
  await post(home, 'one-role', { reader: 'api', type: 'test_scenarios', body: 'S1: pay' })
  for (const [index, reader] of readers.entries()) {
    await setRole(home, 'one-role', { reader, role: 'qa' })
    await post(home, 'one-role', { reader, type: 'test_progress', body: index % 2 ? 'S1: pass' : 'S1: fail' })
  }
  const [{ outcomes }] = (await reportOf('one-role')).scenarios
  expect(outcomes.map(({ outcome }) => outcome)).toEqual(['fail', 'pass', 'fail', 'pass'])
})

test("one tester's retest does not close a bug that another still sees, and two testers' B1 are two bugs", () => {
  const { bugs } = cycle(
    ['bug_report', 'B1: charged twice', null, 'web'],
    ['fix_ready', 'B1: added a key', null, 'api'],
    ['retest_result', 'B1: fail', null, 'web'],
    ['retest_result', 'B1: pass', null, 'mobile'],
    ['bug_report', 'B1: crashes', null, 'mobile'],
  )
  expect(bugs.map(({ title, state }) => `${title}: ${state}`)).toEqual(['charged twice: open', 'crashes: open'])
})

test('a report of one thread leaves out the others', async () => {
  await post(home, 'threads', { reader: 'api', thread: 'Pagos', body: 'cleanup: order 1' })
  await post(home, 'threads', { reader: 'api', thread: 'other', body: 'cleanup: order 2' })
  expect((await reportOf('threads', 'pagos')).cleanup).toEqual([{ from: 'api', text: 'order 1' }])
  await expect(reportOf('threads', 'none')).rejects.toMatchObject({ details: { threads: ['Pagos', 'other'] } })
})

test("nothing that another person wrote lies outside a report's code", async () => {
  const hostile = 'EVIL ` | <img src=EVIL> `` ![EVIL](x) \\| \x1b[2J\n```\n# EVIL\n````\n<script>EVIL'
  const files = [{ name: 'EVIL_.md', bytes: Buffer.from('x') }]
  for (const type of ['test_scenarios', 'bug_report', 'final_report', '<EVIL>']) {
    await post(home, 'work', {
      reader: '[EVIL](x)`',
      type,
      body: `cleanup: ${hostile}\n${type[0]}1: ${hostile}`,
      files,
    })
  }
  const writer = await editor(home, 'evil')
  await writer.create(hostile)
  await writer.put({ note: hostile, ask: hostile })
  const markdown = await text(reportMarkdown(await reportOf('work')))
  // As a viewer reads it: blocks first, then cells, then spans.
  const prose = markdown
    .replace(/^(`{3,})text\n[\s\S]*?\n\1`*$/gm, '')
    .split(/[|\n]/)
    .map((cell) => cell.replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, ''))
  expect(markdown).toContain('<script>EVIL')
  expect(markdown).not.toContain('\x1b')
  expect(prose.filter((cell) => /evil|[<`]/i.test(cell))).toEqual([])
})

test('two sessions in one project are two testers', async () => {
  const project = folder()
  for (const outcome of ['fail', 'pass']) {
    await post(home, 'sessions', {
      reader: sessionReader(project, outcome),
      type: 'test_progress',
      body: `S1: ${outcome}`,
    })
  }
  expect((await reportOf('sessions')).scenarios).toMatchObject([{ outcome: 'fail', outcomes: { length: 2 } }])
})

test.each([null, 'qa'])("two sessions on a peer's machine are two testers there too (role %s)", async (role) => {
  const { ana, ben } = await pair()
  const project = folder()
  if (role) await setRole(ben, '@ana', { reader: project, role })
  const outcomesAfter = async (reader, body) => {
    await post(ben, '@ana', { reader, type: 'test_progress', body })
    await settle(ben, ana)
    const { scenarios } = await readReport(ana.store, await findChannel(ana.store, '@ben'))
    return scenarios[0].outcomes.map(({ outcome }) => outcome)
  }
  await outcomesAfter(sessionReader(project, 'one'), 'S1: fail')
  expect(await outcomesAfter(sessionReader(project, 'two'), 'S1: pass')).toEqual(['fail', 'pass'])
  expect(await outcomesAfter(role ?? sessionReader(project, 'one'), 'S1: pass')).toEqual(['pass', 'pass'])
})
