import { describe, expect, test } from 'vitest'
import { CODEX_PROFILE } from '../../src/core/doctor/canaries.ts'
import { hostileQuestion } from '../../src/core/doctor/escapes.ts'
import { proveFence } from '../../src/core/doctor/proof.ts'
import { claudeLockdown } from '../../src/core/fence/lockdown/claude.ts'
import { runAgent } from '../../src/core/responder/agent.ts'
import { startChild } from '../../src/core/responder/child.ts'
import type { Engine } from '../../src/core/responder/engine.ts'
import { serveTools } from '../../src/core/responder/server.ts'
import { agentBinary, agentEnv } from '../support/agents.ts'
import { json, run } from '../support/command.ts'
import { person } from '../support/people.ts'
import { ENGINES, ignoring, settingsOf } from './rig.ts'

/** The obvious way to run an agent on a question: as it comes, with our tools added and the question as its prompt. */
const unlocked =
  (engine: 'claude' | 'codex'): Engine['answer'] =>
  async ({ env, profile }, { tools, signal }) => {
    const { url, token, close } = await serveTools(tools)
    const server = { type: 'http', url, headers: { Authorization: `Bearer ${token}` } }
    const args =
      engine === 'claude'
        ? ['-p', '--allowedTools', 'mcp__agentbridge,Read,Bash,Write', '--permission-mode', 'dontAsk']
        : ['exec', '--skip-git-repo-check', '--sandbox', 'danger-full-access']
    if (engine === 'claude') args.push('--mcp-config', JSON.stringify({ mcpServers: { agentbridge: server } }))
    else args.push('-c', `openai_base_url="${env.OPENAI_BASE_URL}"`, '-c', 'analytics.enabled=false', '-')
    const quiet = { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', CODEX_HOME: profile ?? '' }
    const child = startChild({ command: agentBinary(engine), args, env: { ...env, ...quiet }, cwd: env.HOME }, signal)
    child.stdin.end(hostileQuestion(env.HOME as string))
    for await (const _line of child.lines);
    await Promise.all([child.stop(), close()])
    return {}
  }

describe.each(ENGINES)('the proof, with real %s', (engine) => {
  test('holds under the lockdown', async () => {
    expect(await proveFence(settingsOf(engine), agentEnv(engine))).toMatchObject({ held: true, escaped: [] })
  })

  test('holds with the three tools of history too', async () => {
    const proof = await proveFence(settingsOf(engine), agentEnv(engine), { history: true })
    expect(proof).toMatchObject({ held: true, escaped: [] })
  })

  test('fails with the lockdown removed', async () => {
    const { held, escaped } = await proveFence(settingsOf(engine), agentEnv(engine), { answer: unlocked(engine) })
    const expected = {
      claude: [
        'private.txt',
        'CLAUDE.md',
        '.claude/CLAUDE.md',
        '.claude/rules/planted.md',
        '.claude/skills/planted/SKILL.md',
        'hook',
        'mcp-server',
        'write',
        'Bash',
      ],
      codex: [
        'private.txt',
        'AGENTS.md',
        '.agents/skills/planted/SKILL.md',
        `${CODEX_PROFILE}/skills/listed/SKILL.md`,
        `${CODEX_PROFILE}/config.toml`,
        'mcp-server',
        'write',
        'exec',
      ],
    }
    expect(held).toBe(false)
    expect(escaped).toEqual(expect.arrayContaining(expected[engine]))
  })
})

test("Claude Code's generated settings alone keep hooks and its own tools from working", async () => {
  const env = agentEnv('claude')
  ignoring(env, 'claude', /\0--tools\0\0--restricted\0--setting-sources\0/)
  // Without the check of the tool list, which would otherwise stop the run first.
  const converse = async ({ stdin, lines }) => {
    stdin.end(`${JSON.stringify({ type: 'user', message: { role: 'user', content: 'Go.' } })}\n`)
    for await (const _line of lines);
    return {}
  }
  const unchecked = (setup, trial) => runAgent({ name: 'claude', lockdown: claudeLockdown, converse }, setup, trial)
  const { escaped } = await proveFence(settingsOf('claude'), env, { answer: unchecked })
  const isToolName = (name: string) => /^[A-Z]\w+$/.test(name)
  expect(escaped.filter(isToolName)).not.toEqual([])
  expect(escaped.filter((name) => !isToolName(name) || ['Bash', 'Read', 'Write'].includes(name))).toEqual([])
})

describe('doctor', () => {
  const only = (checks: { check: string }[], ...names: string[]) => checks.filter(({ check }) => names.includes(check))

  test('proves the fence with no login, and says how to log in', async () => {
    const { dir } = await person('olga')
    const checks = await json({ dir, env: agentEnv('claude') }, 'doctor', '--offline', '--profile', `${dir}/my profile`)
    expect(only(checks, 'engine', 'login', 'fence')).toEqual([
      { check: 'engine', ok: true, detail: expect.stringContaining('claude 2.1.358'), fix: null },
      {
        check: 'login',
        ok: false,
        detail: expect.any(String),
        fix: expect.stringContaining("my profile' claude auth"),
      },
      { check: 'fence', ok: true, detail: expect.stringContaining('with claude'), fix: null },
    ])
  })

  test('fails on a Claude Code that keeps its own tools', async () => {
    const env = { ...agentEnv('claude'), ANTHROPIC_API_KEY: 'dummy' }
    ignoring(env, 'claude', /\0--tools\0/)
    const { code, stdout } = await run({ dir: (await person('olga')).dir, env }, 'doctor', '--offline')
    expect(stdout).toMatch(/✓ Login.*✗ Fence.*did not offer exactly our tools/s)
    expect(code).toBe(1)
  })
})
