import { expect, test } from 'vitest'
import { everyCommand } from '../../src/commands/specs.ts'
import { failure, run } from '../support/command.ts'
import { folder } from '../support/files.ts'

const me = { dir: folder() }

test('help with a command prints what its --help does', async () => {
  const [named, flagged] = await Promise.all([
    run(me, 'help', 'approval', 'wait'),
    run(me, 'approval', 'wait', '--help'),
  ])
  expect(named.stdout).toContain('--timeout')
  expect(named).toEqual(flagged)
})

test('help alone lists the commands and the topics', async () => {
  expect((await run(me, 'help')).stdout).toMatch(/whoami.*Topics.*approvals/s)
})

test("a topic is explained in the owner's language, however it is typed", async () => {
  const { stdout } = await run({ ...me, env: { AGENTBRIDGE_LANG: 'es' } }, 'help', ' Cases')
  expect(stdout).toContain('Un caso es un documento')
})

test('an unknown topic is answered with the known ones', async () => {
  expect(await failure(me, 'help', 'constructor')).toMatchObject({ exit: 1, hint: expect.stringContaining('pairing') })
})

test.each(['en', 'es'])('--help fits one screen and names every command, in %s', async (AGENTBRIDGE_LANG) => {
  const { stdout } = await run({ ...me, env: { AGENTBRIDGE_LANG } }, '--help')
  const lines = stdout.trimEnd().split('\n')
  expect(lines.length).toBeLessThan(24)
  expect(lines.filter((line) => line.length > 80)).toEqual([])
  const names = new Set(everyCommand().map(({ usage }) => usage.split(' ')[0]))
  expect(stdout.split(/[^a-z-]+/)).toEqual(expect.arrayContaining([...names]))
  const listed = lines
    .slice(3, -5)
    .flatMap((line) => (line.startsWith(' ') ? line.trim().split(' ')[0] : line.split(/ +/).slice(1)))
  expect(listed.filter((name) => !names.has(name))).toEqual([])
})
