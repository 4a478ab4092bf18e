import { chmodSync, mkdirSync, rmdirSync, rmSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { delimiter, join, relative } from 'node:path'
import { parse } from 'smol-toml'
import { expect, onTestFinished, test } from 'vitest'
import { codexLockdown } from '../../src/core/fence/lockdown/codex.ts'
import { homeDir } from '../../src/core/home.ts'
import { searchPath, shareableTemp, userFolder } from '../../src/core/platform.ts'
import { findPrograms } from '../../src/core/programs.ts'
import { Duty } from '../../src/core/store/duty.ts'
import { lockPath } from '../../src/core/store/lock.ts'
import { programOf } from '../../src/screens/editor/external.ts'
import { folder } from '../support/files.ts'
import { person } from '../support/people.ts'

test.each([
  ['win32', 'C:\\Users\\ana', 'C:\\bin', homedir()],
  ['darwin', '/home/ana', '', tmpdir()],
  ['linux', '/home/ana', '', tmpdir()],
])('%s has its own personal folder, PATH and place to share from', (platform, ...expected) => {
  // Git Bash and WSL set both folders.
  const env = { HOME: '/home/ana', USERPROFILE: 'C:\\Users\\ana', Path: 'C:\\bin' }
  expect([userFolder(env, platform), searchPath(env, platform), shareableTemp(platform)]).toEqual(expected)
})

test('a tilde that no shell expanded still means the personal folder', () => {
  const HOME = join(folder(), 'a$&b')
  const env = { HOME, USERPROFILE: HOME }
  expect(homeDir(undefined, env)).toBe(join(HOME, '.agentbridge'))
  expect(homeDir('~/work', env)).toBe(join(HOME, 'work'))
  expect(homeDir(undefined, { ...env, AGENTBRIDGE_HOME: '~/work' })).toBe(join(HOME, 'work'))
})

test('a program is found in a quoted folder of the PATH, and never by way of the current one', () => {
  const name = process.platform === 'win32' ? 'claude.CMD' : 'claude'
  const [near, installed] = [folder({ [name]: '' }), folder({ [name]: '' })]
  for (const dir of [near, installed]) chmodSync(join(dir, name), 0o755)
  const PATH = [relative('.', near).replace(/^\w:/, '.'), '', `"${installed}"`].join(delimiter)
  expect(findPrograms('claude', { PATH })).toEqual([join(installed, name)])
})

test("Codex's settings hold no mark that a .cmd launcher would act on, and still name the same file", () => {
  const plan = { dir: 'R&D 100% a^b', url: 'http://127.0.0.1:1/mcp', token: 't', instructions: '', env: {} }
  const { args } = codexLockdown(plan, { slug: 'model' })
  expect(args.join(' ')).not.toMatch(/[&|<>^%]/)
  expect(parse(args.find((arg) => arg.startsWith('model_catalog_json')))).toEqual({
    model_catalog_json: join(plan.dir, 'models.json'),
  })
})

test('on Windows, an editor may have spaces in its quoted path', () => {
  expect(programOf('"C:\\Program Files\\Code\\code.cmd"  --wait', ['a b.md'], {}, 'win32')).toMatchObject({
    command: 'C:\\Program Files\\Code\\code.cmd',
    args: ['--wait', 'a b.md'],
  })
})

test('health that could not be written is published by a later heartbeat', async () => {
  const { store } = await person('olga')
  const duty = new Duty('trial')
  const running = await duty.take(store, (report) => {
    report('old')
    const beat = lockPath(store.dir, 'trial.beat')
    rmSync(beat)
    mkdirSync(beat)
    report('new')
    rmdirSync(beat)
    return { stop: async () => {} }
  })
  onTestFinished(running.stop)
  await expect.poll(() => duty.health(store)).toBe('new')
})
