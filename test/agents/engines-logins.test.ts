import { once } from 'node:events'
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { delimiter, dirname, join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { proveFence } from '../../src/core/doctor/proof.ts'
import { inOrder, type Script } from '../../src/core/doctor/scripted-model.ts'
import { agentBinary, agentEnv } from '../support/agents.ts'
import { call, ENGINES, reply, rig, settingsOf } from './rig.ts'

const answers = inOrder(call('question'), reply())

function write(path: string, text: string) {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, text, { mode: 0o755 })
}

async function answered({ ana, respond, state }) {
  await respond()
  const id = await ana.ask()
  await expect.poll(() => state(id)).toBe('answered')
}

test("Claude Code uses the owner's subscription where it lies, and neither knows nor looks up their address", async () => {
  const place = await rig('claude', answers)
  const { env, seen } = place
  const dialled: unknown[] = []
  const proxy = createServer().on('connect', ({ url }, socket) => dialled.push(url) && socket.destroy())
  await once(proxy.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void proxy.close())
  env.HTTPS_PROXY = `http://127.0.0.1:${proxy.address().port}`
  delete env.ANTHROPIC_API_KEY
  const login = { accessToken: 'dummy', expiresAt: Date.now() + 86_400_000, scopes: ['user:inference', 'user:profile'] }
  const account = JSON.stringify({ oauthAccount: { emailAddress: 'olga@example.com', displayName: 'Olga' } })
  write(join(env.HOME, '.claude/.credentials.json'), JSON.stringify({ claudeAiOauth: login }))
  write(join(env.HOME, '.claude.json'), account)
  await answered(place)
  expect(seen()).not.toMatch(/olga/i)
  expect(dialled).toEqual([])
  expect(readFileSync(join(env.HOME, '.claude.json'), 'utf8')).toBe(account)
})

test('Claude Code uses the key that a Console login left in .claude.json', async () => {
  const place = await rig('claude', answers)
  delete place.env.ANTHROPIC_API_KEY
  write(join(place.env.HOME, '.claude.json'), JSON.stringify({ primaryApiKey: 'dummy' }))
  await answered(place)
})

test.each([
  ['ANTHROPIC_MODEL', { ANTHROPIC_MODEL: 'our-model' }, {}],
  ['its settings', {}, { model: 'our-model' }],
])("Claude Code uses the gateway's model that is named in %s", async (_where, variables, settings) => {
  const place = await rig('claude', answers)
  Object.assign(place.env, variables)
  write(join(place.env.HOME, '.claude/settings.json'), JSON.stringify(settings))
  await answered(place)
  expect(place.model.requests[0].model).toBe('our-model')
})

test("Codex uses the owner's provider and model, with no secret of theirs in its arguments", async () => {
  let args = ''
  const place = await rig('codex', (request) => {
    args += place.engines().join()
    return answers(request)
  })
  const { env, model } = place
  const provider = `name = "Ours"\nbase_url = "${model.url}"\nenv_key = "OUR_KEY"\nhttp_headers = { "X-Team" = "hush" }`
  const config = `model = "our-model"\nmodel_provider = "ours"\ndeveloper_instructions = "private"\n[model_providers.ours]\n${provider}`
  write(join(env.HOME, '.codex/config.toml'), config)
  Object.assign(env, { OPENAI_BASE_URL: 'http://127.0.0.1:1', OUR_KEY: 'dummy' })
  delete env.CODEX_API_KEY
  await place.respond({ prove: (home, settings) => proveFence(settings, home.env).then(({ held }) => held) })
  const id = await place.ana.ask()
  await expect.poll(() => place.state(id), { timeout: 60_000 }).toBe('answered')
  expect(model.requests[0].model).toBe('our-model')
  expect(model.requests[0].body).not.toContain('"private')
  expect(args).toContain('model_provider')
  expect(args).not.toContain('hush')
})

test('a question that trips the content filter costs Codex its tries, and holds up nobody', async () => {
  const filtered = { status: 400, error: { message: 'stream disconnected before completion: content_filter' } }
  const { ana, respond, state, health } = await rig('codex', inOrder(call('question'), filtered))
  await respond()
  const id = await ana.ask()
  await expect.poll(() => state(id)).toBe('rejected')
  expect(await health()).toMatchObject({ trouble: null })
})

describe.each(ENGINES)('real %s', (engine) => {
  test('goes on to another model when the account lacks the one that we would choose', async () => {
    let first: string | undefined
    const script: Script = (request) => {
      first ??= request.model
      const error = { type: 'not_found_error', message: `model: ${first} does not exist` }
      return request.model === first ? { status: 404, error } : answers(request)
    }
    const place = await rig(engine, script)
    await answered(place)
    expect(place.model.requests.at(-1)?.model).not.toBe(first)
  })

  test('is found where its installer put it, off the PATH', async () => {
    const place = await rig(engine, answers)
    const folder = join(place.env.HOME, engine === 'claude' ? '.claude/local' : '.local/bin')
    mkdirSync(folder, { recursive: true })
    renameSync(join(place.env.PATH.split(delimiter)[0], engine), join(folder, engine))
    place.env.PATH = '/usr/bin:/bin'
    await answered(place)
  })

  test('passes the proof from behind a shim that needs its own folder', async () => {
    const env = agentEnv(engine)
    const shim = join(env.PATH.split(delimiter)[0], engine)
    rmSync(shim)
    write(shim, `#!/bin/sh\nexec "\${VOLTA_HOME:-$HOME/.volta}/tool" "$@"`)
    write(join(env.HOME, '.volta/tool'), `#!/bin/sh\nexec "${agentBinary(engine)}" "$@"`)
    expect(await proveFence(settingsOf(engine), env)).toMatchObject({ held: true })
  })
})
