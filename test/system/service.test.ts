import { spawn } from 'node:child_process'
import { once } from 'node:events'
import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { userInfo } from 'node:os'
import { dirname, join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { claimed } from '../../src/core/claim.ts'
import { Home } from '../../src/core/home.ts'
import { registration } from '../../src/core/install/service/duty.ts'
import { appendLog, logFile, MAX_LOG_BYTES } from '../../src/core/install/service/log.ts'
import { installService, managerFor, readService, uninstallService } from '../../src/core/install/service/service.ts'
import { keepRunning } from '../../src/core/install/service/supervisor.ts'
import { office, QUESTION } from '../responder/office.ts'
import { kill } from '../support/cleanup.ts'
import { BIN, environment, failure, run, start } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { person } from '../support/people.ts'
import { standIns } from './managers.ts'

async function machine(platform, failing?, more = {}) {
  const { calls, env } = standIns(failing)
  const { dir } = await person('olga')
  const home = await Home.open(dir, { ...env, ...more })
  onTestFinished(() => home.close())
  return { calls, home, manager: managerFor(home, platform) }
}

const logOf = ({ dir }) => (existsSync(logFile(dir)) ? readFileSync(logFile(dir), 'utf8') : '')

describe.skipIf(process.platform === 'win32')('with a stand-in manager', () => {
  const gui = `gui/${userInfo().uid}`
  const CALLS = {
    linux: ({ name, path }) => [
      ['--user show-environment', `--user enable ${path}`, `--user restart ${name}`],
      [`--user stop ${name}`, `--user disable ${name}`],
    ],
    darwin: ({ name, path }) => [
      [`print ${gui}`, `enable ${gui}/${name}`, `bootstrap ${gui} ${path}`],
      [`bootout ${gui}/${name}`, `print ${gui}/${name}`],
    ],
    win32: ({ name, path }) => [
      ['/Query /?', `/Create /F /TN ${name} /XML ${path}`, `/Run /TN ${name}`],
      [`/End /TN ${name}`, `/Delete /F /TN ${name}`],
    ],
  }

  test.each(Object.keys(CALLS))('on %s, install replaces itself and uninstall leaves nothing', async (platform) => {
    const { calls, home, manager } = await machine(platform)
    const [[check, ...starts], stops] = CALLS[platform](manager)
    await installService(home, manager)
    await installService(home, manager)
    expect(await readService(home, manager)).toMatchObject({ installed: true, running: false, missing: [] })
    expect(statSync(manager.path).mode & 0o777).toBe(0o600)

    expect(await uninstallService(home, manager)).toBe(true)
    expect(await uninstallService(home, manager)).toBe(false)
    expect(calls()).toEqual([check, ...starts, check, ...stops, ...starts, ...stops])
    expect(readdirSync(dirname(manager.path))).toEqual([])
  })

  test.each([
    ['no_service_manager', '*show-environment', {}],
    ['service_refused', '*restart*', {}],
    ['service_unwritable', undefined, { NO_PROXY: 'a\nExecStartPre=/bin/false' }],
  ])('%s leaves no unit', async (code, failing, env) => {
    const { home, manager } = await machine('linux', failing, env)
    await expect(installService(home, manager)).rejects.toMatchObject({ code })
    expect(existsSync(manager.path)).toBe(false)
  })

  test('a machine with no manager is told what to run instead', async () => {
    const { dir } = await person('olga')
    const error = await failure({ dir, env: { PATH: folder() } }, 'service', 'install')
    expect(error).toMatchObject({ exit: 1, code: 'no_service_manager', hint: expect.stringContaining('service run') })
  })

  test('the command reports once the service runs, names the key that it left out, and uninstall ends it', async () => {
    const { calls, env } = standIns()
    const { dir } = await person('olga')
    const where = { dir, env: { ...env, HTTPS_PROXY: 'http://olga:hunter2@127.0.0.1:1' } }
    const installing = start(where, 'service', 'install')
    await expect.poll(() => calls().length).toBe(3)
    const service = start({ dir }, 'service', 'run')
    expect(await installing.ended).toBe(0)
    expect(installing.output.stdout).toMatch(/Service +running\n/)
    expect(installing.output.stderr).toMatch(/HTTPS_PROXY\n.*service\.env/)
    const unit = readFileSync(managerFor(where).path, 'utf8')
    expect(unit).toContain('http://127.0.0.1:1')
    expect(unit).not.toContain('hunter2')

    expect((await run(where, 'service', 'uninstall')).code).toBe(0)
    expect(await service.ended).toBe(0)
  })

  test('a home that only asks gets no service', async () => {
    const { calls, home, manager } = await machine(process.platform)
    await home.store.transaction((tx) => claimed.write(tx, false))
    await expect(installService(home, manager)).rejects.toThrow('only_asks')
    expect(calls()).toEqual([])
  })

  test('status says when what was registered is gone', async () => {
    const { home, manager } = await machine(process.platform)
    await installService(home, manager)
    await home.store.transaction((tx) => registration.write(tx, { at: 1, needs: ['/old/node'] }))
    const { code, stdout, stderr } = await run(home, 'service', 'status')
    expect(code).toBe(1)
    expect(stdout).toContain('installed, but not running')
    expect(stderr).toContain('It needs /old/node, which is gone')
  })
})

test('the service waits while another process answers, takes over, and logs no text', async () => {
  const { owner, ana, respond, state, health } = await office()
  const dashboard = await respond()
  await expect.poll(health).toBeDefined()
  const service = start(owner, 'service', 'run')
  await expect.poll(() => readService(owner)).toMatchObject({ running: true, answering: false })

  await dashboard.stop()
  const id = await ana.ask()
  await expect.poll(() => state(id)).toBe('answered')
  expect(await readService(owner)).toMatchObject({ running: true, answering: true })
  await expect.poll(() => logOf(owner)).toContain(`${id.slice(0, 8)} ana: answered`)
  expect(logOf(owner)).toContain('Another process is answering')
  for (const text of [QUESTION, 'Tuesday', /[0-9a-f]{64}|nsec1/]) expect(logOf(owner)).not.toMatch(text)

  await service.stop('SIGKILL')
  expect(await readService(owner)).toMatchObject({ running: false })
})

test.skipIf(process.platform === 'win32')(
  'an engine gets service.env, and its own words stay out of the log',
  async () => {
    const bin = folder()
    writeFileSync(join(bin, 'claude'), '#!/bin/sh\necho "bad key $ANTHROPIC_API_KEY" >&2; exit 1', { mode: 0o755 })
    const { owner, ana, health } = await office({ engine: 'claude' }, { PATH: bin })
    writeFileSync(join(owner.dir, 'service.env'), 'ANTHROPIC_API_KEY=hunter2')
    const service = start(owner, 'service', 'run')
    await ana.ask()
    await expect.poll(async () => (await health())?.trouble?.detail).toBe('bad key hunter2')
    expect(await service.stop()).toBe(0)
    expect(logOf(owner)).toContain('claude ends as soon as it starts')
    expect(logOf(owner)).not.toContain('hunter2')
  },
)

test('an upgrade ends the service, so that its manager starts the new program', async () => {
  const [home, copy] = [await person('olga'), folder()]
  for (const name of ['bin', 'dist', 'package.json'])
    cpSync(join(BIN, '../..', name), join(copy, name), { recursive: true })
  symlinkSync(join(BIN, '../../node_modules'), join(copy, 'node_modules'), 'junction')
  const service = spawn(process.execPath, [join(copy, 'bin/agentbridge.js'), 'service', 'run'], {
    env: environment(home),
  })
  onTestFinished(() => kill(service))
  await expect.poll(() => readService(home)).toMatchObject({ answering: true })

  utimesSync(join(copy, 'dist/main.js'), 1, 1)
  home.store.doorbell.ring()
  expect(await once(service, 'exit')).toEqual([0, null])
  expect(logOf(home)).toContain('was replaced')
})

test('a service that cannot start says why in its log', async () => {
  const dir = folder()
  expect((await run({ dir }, 'service', 'run')).code).toBe(1)
  expect(logOf({ dir })).toContain('There is no identity here yet.')
})

test('the log keeps its newest lines in two bounded files, one line an event', () => {
  const dir = folder()
  for (let line = 1; line <= 1700; line++) appendLog(dir, `#${line}\n\x1b[2J${'x'.repeat(5000)}`)
  expect(readdirSync(dir)).toEqual(['service.log', 'service.log.1'])
  for (const name of readdirSync(dir)) expect(statSync(join(dir, name)).size).toBeLessThanOrEqual(MAX_LOG_BYTES)
  expect(logOf({ dir }).trimEnd().split('\n').at(-1)).toMatch(/^\S+Z #1700 \[2Jx+…$/)
})

test("the Windows task's supervisor starts the service again whenever it ends, until its file is removed", async () => {
  const file = join(folder({ 'task.xml': '' }), 'task.xml')
  const runs = join(dirname(file), 'runs')
  const crash = `const fs = require('fs'), [runs, file] = process.argv.slice(1)
    fs.appendFileSync(runs, '.')
    if (fs.statSync(runs).size === 2) fs.rmSync(file)
    process.exit(1)`
  await keepRunning(['-e', crash, runs, file], file, 0)
  expect(readFileSync(runs, 'utf8')).toBe('..')
})
