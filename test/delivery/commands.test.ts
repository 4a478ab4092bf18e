// What the commands say when the relays are out of reach.
import { expect, test } from 'vitest'
import { run } from '../support/command.ts'
import { befriend } from '../support/people.ts'
import { quirkyRelay } from '../support/relay-quirky.ts'
import { couple } from './helpers.ts'

const env = { AGENTBRIDGE_TIMING: '{"sendWait":300,"grace":50}' }

test('with every relay down, a command that would say "nothing" says that it could not look, and since when', async () => {
  const relay = await quirkyRelay()
  const { dir } = (await couple(relay)).olga
  expect((await run({ dir }, 'requests')).stderr).not.toContain('Could not look')
  await relay.close()
  const [words, json, offline] = await Promise.all([
    run({ dir }, 'inbox'),
    run({ dir }, 'requests', '--json'),
    run({ dir }, 'requests', '--offline'),
  ])
  expect(words.stderr).toMatch(/Could not look .* since \d{4}-\d\d-\d\d \d\d:\d\d UTC/)
  expect([json.code, JSON.parse(json.stdout)]).toEqual([0, []])
  const { warning } = JSON.parse(json.stderr)
  expect(warning.code).toBe('relays_unread')
  expect(Date.now() - Date.parse(warning.since)).toBeLessThan(60_000)
  expect(offline.stderr).not.toContain('Could not look')
})

test('a send that no relay took exits 3, unless it was asked to stay offline', async () => {
  const { ana, olga } = await couple({ url: 'ws://127.0.0.1:1' })
  await befriend(ana, olga)
  const [sent, offline, revoked] = await Promise.all([
    run({ dir: ana.dir, env }, 'send', 'olga', 'Hello'),
    run({ dir: ana.dir, env }, 'send', 'olga', 'Hello', '--offline'),
    run({ dir: olga.dir, env }, 'revoke', 'ana'),
  ])
  expect([sent.code, offline.code, revoked.code]).toEqual([3, 0, 3])
  expect(sent.stderr).toContain('No relay has it yet')
})
