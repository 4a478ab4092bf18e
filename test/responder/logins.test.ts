import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { checkEngineNow } from '../../src/core/api/responder.ts'
import { claudeLockdown, runAccountFile } from '../../src/core/fence/lockdown/claude.ts'
import { startChild } from '../../src/core/responder/child.ts'
import { codexTrouble } from '../../src/core/responder/engines/codex.ts'
import { setting } from '../../src/core/store/settings.ts'
import { folder } from '../support/files.ts'
import { NO_PUPPETS, puppetOffice } from './puppet.ts'

const plan = { dir: '/run', url: '', token: '', instructions: '', model: null, effort: null, profile: null }

test('Claude Code gets every provider and helper of the owner, and no refresh token or address', () => {
  const kept = ['MANTLE', 'ANTHROPIC_AWS', 'ANTHROPIC_GOOGLE_CLOUD', 'GATEWAY', 'ONE_YET_TO_COME']
    .map((provider) => `CLAUDE_CODE_USE_${provider}`)
    .concat(
      'CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS',
      'CLAUDE_CODE_CERT_STORE',
      'CLAUDE_SECURESTORAGE_CONFIG_DIR',
      'VAULT_ADDR',
    )
  const env = Object.fromEntries([...kept, 'CLAUDE_CODE_OAUTH_REFRESH_TOKEN', 'OTHER'].map((name) => [name, name]))
  const settings = { gcpAuthRefresh: 'renew $VAULT_ADDR', proxyAuthHelper: 'sign', modelOverrides: { a: 'b' } }
  const account = { oauthAccount: { emailAddress: 'olga@example.com', organizationName: "olga's" } }
  const lockdown = claudeLockdown({ ...plan, env }, { settings, account })
  expect(Object.keys(env).filter((name) => lockdown.env[name] === name)).toEqual(kept)
  expect(JSON.parse(lockdown.files[join('/run', 'settings.json')])).toMatchObject(settings)
  expect(JSON.stringify(lockdown)).not.toContain('olga')
})

test.each([
  ['Your workspace is out of credits. Add credits to continue.', 'billing'],
  ['You hit your spend cap set in your workspace.', 'billing'],
  ['stream disconnected before completion: Incomplete response returned, reason: content_filter', 'refused'],
  ['stream disconnected before completion: error sending request', 'overloaded'],
  ["The 'gpt-9' model is not supported when using Codex with a ChatGPT account.", 'unknown_model'],
])('Codex\'s "%s" is %s', (message, code) => {
  expect(codexTrouble(message).code).toBe(code)
})

describe.skipIf(NO_PUPPETS)('questions wait, with the cause named,', () => {
  test('while settings that may name a gateway cannot be read', async () => {
    const { owner, env } = await puppetOffice()
    const file = join(env.HOME, '.claude/settings.json')
    mkdirSync(join(file, '..'))
    writeFileSync(file, '{"env": {"ANTHROPIC_BASE_URL": ')
    expect(await checkEngineNow(owner)).toEqual({ code: 'cannot_honour', detail: file })
  })

  test("under a company's managed-mcp.json", async () => {
    const { ana, env, respond, health } = await puppetOffice()
    const words = 'You cannot use --strict-mcp-config when an enterprise MCP config is present'
    writeFileSync(join(env.PATH, 'claude'), `#!/bin/sh\necho '${words}' >&2; exit 1`)
    await respond({ firstPause: 60_000 })
    await ana.ask()
    await expect.poll(health).toMatchObject({ trouble: { code: 'managed_mcp' } })
  })

  test("when Claude Code has looked up the owner's address after all", async () => {
    const { ana, respond, next, health } = await puppetOffice()
    await respond({ firstPause: 60_000 })
    const id = await ana.ask()
    const run = await next()
    await expect.poll(() => run.heard).toHaveLength(3)
    const file = runAccountFile(join(run.env.CLAUDE_CONFIG_DIR, '..'))
    writeFileSync(file, '{"oauthAccount": {"emailAddress": "olga@example.com"}}')
    await run.reply('olga at example.com')
    await expect.poll(health).toMatchObject({ trouble: { code: 'reveals_email' } })
    expect((await ana.sees(id)).answer).toBeNull()
  })

  test('under an engine that this version does not know, and no other stands in', async () => {
    const { owner, ana, respond, health, state } = await puppetOffice()
    await owner.store.transaction((tx) => setting('engine', {}).write(tx, { engine: 'oracle' }))
    await respond({ firstPause: 60_000 })
    const id = await ana.ask()
    await expect.poll(health).toMatchObject({ trouble: { code: 'unknown_engine' } })
    expect(await state(id)).toBe('queued')
  })
})

test("Windows' keeper passes a program's input and output through, and ends it when told", async () => {
  const args = ['-e', 'process.stdin.pipe(process.stdout); setInterval(() => {}, 1000)']
  const launch = { command: process.execPath, args, env: process.env, cwd: folder() }
  const child = startChild(launch, new AbortController().signal, 'win32')
  child.stdin.write('hello\n')
  expect((await child.lines[Symbol.asyncIterator]().next()).value).toBe('hello')
  expect((await child.stop()).code).toBe(1)
})
