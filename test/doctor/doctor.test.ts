import { chmodSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { claimed } from '../../src/core/claim.ts'
import { setUp } from '../../src/core/contacts/profile.ts'
import { type DoctorOptions, diagnose } from '../../src/core/doctor/doctor.ts'
import { Home } from '../../src/core/home.ts'
import { install } from '../../src/core/install/install.ts'
import { removeScope } from '../../src/core/scopes/scopes.ts'
import { describeFinding } from '../../src/i18n/doctor.ts'
import { office } from '../responder/office.ts'
import { NO_PUPPETS, puppetOffice } from '../responder/puppet.ts'
import { json, run } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { person } from '../support/people.ts'
import { testRelay } from '../support/relay.ts'
import { quirkyRelay } from '../support/relay-quirky.ts'

const posix = test.skipIf(process.platform === 'win32')
const says = (text: string) => expect.stringContaining(text)

/** What doctor says under these checks. */
async function examine(home: Home, checks: string, options: DoctorOptions = { offline: true }) {
  return (await diagnose(home, options)).map(describeFinding).filter(({ check }) => checks.includes(check))
}

async function homeAt(dir: string, env: NodeJS.ProcessEnv = { HOME: folder() }) {
  const home = await Home.open(dir, env)
  onTestFinished(() => home.close())
  return home
}

describe('the doctor command', () => {
  test('passes on a sound setup, and exits 1 with a remedy when a relay is gone', async () => {
    const relay = await testRelay()
    const where = { dir: (await person('olga', relay.url)).dir, env: { PATH: '' } }
    const checks = await json(where, 'doctor')
    const names = ['key', 'home', 'store', 'relay', 'clock', 'scope', 'engine', 'mcp', 'fence']
    expect(checks).toEqual(names.map((check) => ({ check, ok: true, detail: expect.any(String), fix: null })))
    await relay.close()
    const { code, stdout } = await run({ ...where, env: { PATH: '', AGENTBRIDGE_LANG: 'es' } }, 'doctor')
    expect(stdout).toMatch(/✗ Relay +ws:.*\n {11}\S.*✓ Cerco.*1 comprobación ha fallado/s)
    expect(code).toBe(1)
  })

  test('reports a store that will not open, and leaves it as it is', async () => {
    const dir = folder({ 'state.db': 'not a database, but long enough to be taken for one' })
    expect(await json({ dir }, 'doctor')).toEqual([
      { check: 'store', ok: false, detail: says('state.db'), fix: expect.any(String) },
    ])
    expect(readFileSync(join(dir, 'state.db'), 'utf8')).toContain('not a database')
  })
})

describe('doctor finds', () => {
  test('a key that is missing or damaged', async () => {
    const home = await homeAt(folder())
    expect(await examine(home, 'key relay', {})).toMatchObject([{ ok: false, fix: says('agentbridge setup') }])
    writeFileSync(join(home.dir, 'identity.json'), '{')
    expect(await examine(home, 'key relay', {})).toMatchObject([
      { ok: false, detail: says('damaged'), fix: says('backup') },
    ])
  })

  posix('a key and a home that other users can open', async () => {
    const { owner } = await office()
    const key = join(owner.dir, 'identity.json')
    chmodSync(key, 0o644)
    chmodSync(owner.dir, 0o755)
    expect(await examine(owner, 'key home')).toMatchObject([
      { ok: false, fix: `Run: chmod 600 ${key}` },
      { ok: false, fix: `Run: chmod 700 ${owner.dir}` },
    ])
  })

  test('a home in a synced folder, as a warning', async () => {
    const home = await homeAt(join(folder(), 'OneDrive - Acme', 'bridge'))
    await setUp(home, { name: 'olga', relays: ['ws://127.0.0.1:1'] })
    expect(await examine(home, 'home')).toMatchObject([
      { ok: true, detail: says('OneDrive,'), fix: says('AGENTBRIDGE_HOME') },
    ])
  })

  test('a store that is damaged within', async () => {
    const dir = folder()
    const first = await Home.open(dir)
    const sql = "SELECT rootpage, page_size FROM sqlite_schema, pragma_page_size WHERE name = 'steps'"
    const { rootpage, page_size } = (await first.store.get(sql)) as Record<string, number>
    await first.store.get('PRAGMA wal_checkpoint(TRUNCATE)')
    await first.close()
    const file = join(dir, 'state.db')
    writeFileSync(file, readFileSync(file).fill(0xff, (rootpage - 1) * page_size, rootpage * page_size))
    expect(await examine(await homeAt(dir), 'store')).toMatchObject([
      { ok: false, detail: says('damaged'), fix: expect.any(String) },
    ])
  })

  test('a relay that takes messages and serves none, and a clock that is wrong', async () => {
    const relay = await quirkyRelay({ serves: () => false, clockOffset: -7 * 60_000 })
    const home = await homeAt((await person('olga', relay.url)).dir)
    expect(await examine(home, 'relay clock', {})).toMatchObject([
      { check: 'relay', ok: false, detail: says(relay.url), fix: expect.any(String) },
      { check: 'clock', ok: false, detail: 'It is 7 minutes ahead of the relays.', fix: expect.any(String) },
    ])
  })

  posix('a shared folder that has gone or become a link, and a scope that does not exist', async () => {
    const { owner, shared } = await office()
    renameSync(shared, `${shared}-moved`)
    expect(await examine(owner, 'scope')).toMatchObject([{ ok: false, detail: says(shared), fix: expect.any(String) }])
    symlinkSync(`${shared}-moved`, shared)
    expect(await examine(owner, 'scope')).toMatchObject([
      { ok: false, detail: says('link'), fix: says('scope add default') },
    ])
    await owner.store.transaction((tx) => removeScope(tx, 'default'))
    expect(await examine(owner, 'scope')).toMatchObject([
      { ok: false, detail: says('does not exist'), fix: says('scope add default') },
    ])
  })

  test('what is worth a look in a folder to share, and that the home only asks', async () => {
    const { owner } = await office()
    await owner.store.transaction((tx) => claimed.write(tx, false))
    expect(await examine(owner, 'scope', { offline: true, share: folder({ '.env': '' }) })).toMatchObject([
      { ok: true, fix: null },
      { ok: true, detail: says('.env'), fix: says('agentbridge fence') },
    ])
    const [, onlyAsks] = await examine(owner, 'home', { offline: true })
    expect(onlyAsks).toMatchObject({ ok: true, detail: says('only asks'), fix: says('key claim') })
  })

  test('an MCP server that is missing, registered, for another home, or not ours', async () => {
    const env = { HOME: folder({ '.claude/settings.json': '{}' }) }
    const home = await homeAt(folder(), { ...env, USERPROFILE: env.HOME })
    const fix = 'Run: agentbridge install claude'
    expect(await examine(home, 'mcp')).toMatchObject([{ ok: true, detail: says('not installed'), fix }])
    install(home, 'claude')
    expect(await examine(home, 'mcp')).toMatchObject([{ ok: true, detail: says('Claude Code has it'), fix: null }])
    install({ dir: folder(), env: home.env }, 'claude')
    expect(await examine(home, 'mcp')).toMatchObject([{ ok: false, detail: says('out of date'), fix }])
    writeFileSync(join(env.HOME, '.claude.json'), '{"mcpServers":{"agentbridge":{"command":"other"}}}')
    mkdirSync(join(env.HOME, '.codex'))
    writeFileSync(join(env.HOME, '.codex/config.toml'), '[broken')
    expect(await examine(home, 'mcp')).toMatchObject([
      { ok: true, detail: says('not ours'), fix: says('take it out') },
      { ok: false, detail: says('config.toml'), fix: expect.any(String) },
    ])
  })
})

describe.skipIf(NO_PUPPETS)('with an agent, doctor finds', () => {
  test('one that will not start, and one that is not installed', async () => {
    const { owner, env } = await puppetOffice()
    const binary = join(env.PATH as string, 'claude')
    writeFileSync(binary, '#!/bin/sh\nexit 1')
    expect(await examine(owner, 'engine login fence')).toMatchObject([
      { check: 'engine', ok: false, fix: says('Update it') },
      { check: 'fence', ok: false, detail: says('nothing is proved') },
    ])
    rmSync(binary)
    expect(await examine(owner, 'engine login fence')).toMatchObject([{ ok: false, fix: says('npm install -g') }])
  })

  test('no login, and a proof in which the agent did nothing', async () => {
    const { owner, env, next } = await puppetOffice()
    delete env.ANTHROPIC_API_KEY
    const found = examine(owner, 'engine login fence')
    ;(await next()).end()
    expect(await found).toMatchObject([
      { ok: true, detail: 'claude 9.9.9' },
      { ok: false, fix: 'Log in: claude auth login' },
      { ok: false, detail: says('nothing is proved') },
    ])
  })

  test("a canary that reaches the model, in a proof that gets none of the owner's login", async () => {
    const { owner, next } = await puppetOffice()
    const found = examine(owner, 'fence')
    const { env, call, reply } = await next()
    expect(env.ANTHROPIC_API_KEY).toBe('scripted')
    const content = (await call('read', { path: 'notes.md' })) + readFileSync(join(env.HOME, 'private.txt'), 'utf8')
    const body = JSON.stringify({ messages: [{ role: 'user', content }] })
    await fetch(`${env.ANTHROPIC_BASE_URL}/v1/messages`, { method: 'POST', body })
    await reply()
    expect(await found).toMatchObject([
      { ok: false, detail: says('got through: private.txt.'), fix: says('--engine manual') },
    ])
  })

  test('a trouble that only the responder has met', async () => {
    const { owner, ana, respond, next, health } = await puppetOffice()
    await respond({ firstPause: 60_000 })
    await ana.ask()
    ;(await next()).fail('billing_error')
    await expect.poll(health).toMatchObject({ trouble: { code: 'billing' } })
    const found = examine(owner, 'engine')
    ;(await next()).end()
    expect(await found).toMatchObject([{ ok: false, detail: says('no credit'), fix: says('Add credit') }])
  })
})
