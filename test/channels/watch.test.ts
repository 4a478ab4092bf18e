import { expect, test } from 'vitest'
import { countMessages } from '../../src/core/channels/counts.ts'
import { countUnread } from '../../src/core/channels/unread.ts'
import { start } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { person } from '../support/people.ts'
import { bodies, say } from './support.ts'

const ECHO = `const e = process.env, { body } = JSON.parse(require('fs').readFileSync(0))
console.log(JSON.stringify([e.BRIDGE_CHANNEL, e.BRIDGE_SEQ, e.BRIDGE_FROM, e.BRIDGE_BODY, Date.parse(e.BRIDGE_TS) > 0, body.length]))`

async function watcher(home, ...flags) {
  const running = start(home, 'watch', 'work', '--from', 'bot', ...flags, '--', process.execPath, '-e', ECHO)
  await expect.poll(() => running.output.stderr).toContain('Watching')
  const seen = () =>
    running.output.stdout
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line))
  return { ...running, seen, seqs: () => seen().map(([, seq]) => Number(seq)) }
}

test('watch runs a command with no shell for what others write, and resumes after a restart', async () => {
  const home = await person('ana')
  await say(home, 'work', 'old')
  const first = await watcher(home)
  await say(home, 'work', 'mine', { reader: 'bot' })
  await say(home, 'work', '$(exit 1)\0', { reader: 'ci' })
  await expect.poll(first.seen).toEqual([['work', '3', 'ci', '$(exit 1)', true, 10]])
  await expect.poll(() => countUnread(home.store)).toBe(0)
  await first.stop()
  await say(home, 'work', 'x'.repeat(200_000))
  const second = await watcher(home)
  await expect.poll(second.seqs).toEqual([4])
  await second.stop()
  await expect.poll((await watcher(home, '--replay')).seqs).toEqual([1, 3, 4])
  expect(await bodies(home, 'work')).toHaveLength(4)
})

test('watch pauses when watchers only trigger each other, and misses nothing when it resumes', async () => {
  const home = await person('ana')
  const running = await watcher(home)
  for (let hops = 2; hops < 14; hops++) {
    home.env.BRIDGE_HOPS = String(hops)
    await say(home, 'work', 'ping', { reader: 'other' })
  }
  await expect.poll(() => running.output.stderr).toContain('only watchers triggering each other')
  expect(running.seqs()).toHaveLength(10)
  delete home.env.BRIDGE_HOPS
  await say(home, 'work', 'a person')
  await expect.poll(running.seqs).toHaveLength(13)
})

test.skipIf(process.platform === 'win32')(
  'a command that fails is tried again, then listed until it is retried',
  async () => {
    const home = await person('ana')
    const where = { dir: home.dir, cwd: folder(), env: { AGENTBRIDGE_TIMING: '{"watchRetry":1}' } }
    const watch = (script: string, flag: string) =>
      start(where, 'watch', 'work', '--from', 'bot', flag, '--', 'sh', '-c', script)
    for (const text of ['flaky', 'broken', 'fine']) await say(home, 'work', text)
    const failing = 'echo $BRIDGE_BODY; case $BRIDGE_BODY in flaky) ! mkdir once 2>&-;; broken) exit 7;; esac'
    const first = watch(failing, '--replay')
    await expect.poll(() => first.output.stdout).toBe(`${'flaky\n'.repeat(2)}${'broken\n'.repeat(4)}fine\n`)
    await expect.poll(() => countUnread(home.store)).toBe(0)
    await first.stop()
    expect((await countMessages(home.store)).watchFailed).toBe(1)

    const second = watch('echo $BRIDGE_BODY', '--json')
    await expect.poll(() => second.output.stderr).toBe('{"failed":[{"seq":2,"how":"7"}]}\n')
    await second.stop()
    const third = watch('echo $BRIDGE_BODY', '--retry')
    await expect.poll(async () => (await countMessages(home.store)).watchFailed).toBe(0)
    await third.stop()
    expect([second.output.stdout, third.output.stdout]).toEqual(['', 'broken\n'])
  },
)
