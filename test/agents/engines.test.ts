import { existsSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { isEngineLoggedIn } from '../../src/core/api/responder.ts'
import { inOrder, type Script } from '../../src/core/doctor/scripted-model.ts'
import { MAX_TURNS } from '../../src/core/fence/lockdown/lockdown.ts'
import { answerByHand } from '../../src/core/tickets/answering.ts'
import { revoke } from '../../src/core/tickets/revoke.ts'
import { QUESTION } from '../responder/office.ts'
import { start } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { call, ENGINES, never, reply, rig } from './rig.ts'

const answers = inOrder(call('question'), reply())
const hangs: Script = ({ turn }) => (turn === 0 ? call('question') : never)
const fails = (status: number, headers?: Record<string, string>) => ({
  status,
  headers,
  error: { type: 'error', message: 'No.' },
})

describe.each(ENGINES)('real %s', (engine) => {
  test('answers through our tools, with its citations checked and its usage recorded', async () => {
    const citations = [
      { path: './deploy.md', from: 3, to: 3 },
      { path: 'deploy.md', from: 3, to: 5 },
    ]
    const script = inOrder(
      call('question'),
      call('read', { path: 'deploy.md', to: 3 }),
      reply('On Tuesday.', citations),
    )
    const choice = { model: engine === 'claude' ? 'opus' : 'gpt-5.5', effort: 'high' }
    const { owner, ana, model, respond, ticket, health, engines } = await rig(engine, script, choice)
    writeFileSync(join(owner.dir, 'persona.md'), Buffer.from('\ufeffSign as Olga Núñez.\r\n', 'utf16le'))
    await respond()
    const id = await ana.ask()

    await expect.poll(async () => (await ticket(id)).usage?.inputTokens).toBeGreaterThanOrEqual(300)
    expect((await ana.sees(id)).answer).toMatchObject({
      text: 'On Tuesday.',
      confidence: 'sure',
      source: 'deploy.md:3-3',
      citations: [
        { path: 'deploy.md', from: 3, to: 3, verified: true },
        { path: 'deploy.md', from: 3, to: 5, verified: false },
      ],
    })
    expect((await ticket(id)).steps.slice(2)).toEqual([{ tool: 'read', path: 'deploy.md', from: 1, to: 3 }])
    const [first, second] = model.requests
    expect(first.model).toContain(choice.model)
    expect(first.body).toMatch(/"effort":"high"/)
    expect(first.body).toContain('Sign as Olga Núñez.')
    expect(second.results[0]).toContain(QUESTION)
    await expect.poll(health).toMatchObject({ busy: 0 })
    expect([...engines(), ...readdirSync(join(owner.dir, 'runs'))]).toEqual([])
  })

  test('gets two tries, and then the asker is told', async () => {
    const { ana, respond, ticket, state } = await rig(engine, inOrder(call('question'), { text: 'No reply from me.' }))
    await respond()
    const id = await ana.ask()
    await expect.poll(() => state(id)).toBe('rejected')
    expect(await ticket(id)).toMatchObject({ tries: 2, usage: { engine, inputTokens: 400, outputTokens: 40 } })
    expect(await ana.sees(id)).toMatchObject({ reason: 'unanswered', detail: 'failed' })
  })

  test('is stopped at its turn limit', async () => {
    const { ana, model, respond, events } = await rig(engine, () => call('list'))
    await respond()
    await ana.ask()
    await expect.poll(() => events.map(({ type }) => type), { timeout: 60_000 }).toContain('retry')
    const limit = engine === 'claude' ? MAX_TURNS : 4 * MAX_TURNS + 1
    expect(Math.max(...model.requests.map(({ turn }) => turn))).toBeLessThanOrEqual(limit)
  })

  test.each([
    [401, 'logged_out'],
    [429, 'rate_limited'],
    [400, 'refused'],
  ])('keeps the question queued on a %i, and resumes by itself', async (status, code) => {
    let broken = true
    const { ana, respond, ticket, state, events, health } = await rig(engine, (request) =>
      broken ? fails(status) : answers(request),
    )
    await respond({ firstPause: 1000 })
    const id = await ana.ask()
    await expect.poll(health, { timeout: 60_000 }).toMatchObject({ trouble: { code } })
    broken = false
    await expect.poll(() => state(id)).toBe('answered')
    expect((await ticket(id)).tries).toBe(1)
    await expect.poll(() => events.map(({ type }) => type)).toContain('recovered')
  })

  test('is stopped by a revocation', async () => {
    const { owner, ana, model, respond, engines } = await rig(engine, hangs)
    await respond()
    const id = await ana.ask()
    await expect.poll(() => model.requests.length).toBe(2)
    expect(engines()).toHaveLength(1)
    await revoke(owner, 'ana')
    await expect.poll(engines).toEqual([])
    expect(await ana.sees(id)).toMatchObject({ state: 'rejected', answer: null })
  })

  test.each(['SIGTERM', 'SIGKILL'] as const)('does not outlive a responder that gets %s', async (signal) => {
    let script = hangs
    const { owner, ana, model, state, ticket, engines } = await rig(engine, (request) => script(request))
    const first = start(owner, 'responder')
    const id = await ana.ask()
    await expect.poll(() => model.requests.length).toBe(2)
    expect(engines()).toHaveLength(1)
    await first.stop(signal)
    await expect.poll(engines).toEqual([])
    expect(await state(id)).toBe(signal === 'SIGTERM' ? 'queued' : 'answering')

    script = answers
    const second = start(owner, 'responder')
    await expect.poll(() => state(id)).toBe('answered')
    expect((await ticket(id)).tries).toBe(1)
    expect(await second.stop()).toBe(0)
    expect(readdirSync(join(owner.dir, 'runs'))).toEqual([])
  })

  test('says whether it is logged in', async () => {
    const { owner, env } = await rig(engine, answers)
    expect(await isEngineLoggedIn(owner)).toBe(true)
    delete env.ANTHROPIC_API_KEY
    delete env.CODEX_API_KEY
    expect(await isEngineLoggedIn(owner)).toBe(false)
  })
})

describe('with real Claude Code, the responder', () => {
  test('stops the engine when the owner answers first', async () => {
    const { owner, ana, model, respond, ticket, engines } = await rig('claude', hangs)
    await respond()
    const id = await ana.ask()
    await expect.poll(() => model.requests.length).toBe(2)
    await answerByHand(owner, id, { text: 'Tuesdays.' })
    await expect.poll(engines).toEqual([])
    expect((await ana.sees(id)).answer?.text).toBe('Tuesdays.')
    await expect.poll(async () => (await ticket(id)).usage).toMatchObject({ inputTokens: 100 })
  })

  test('stops an engine at its time limit', async () => {
    const { ana, respond, events } = await rig('claude', hangs)
    await respond({ timeLimit: 3000 })
    await ana.ask()
    await expect.poll(() => events.map(({ type }) => type), { timeout: 90_000 }).toContain('retry')
  })

  test("takes an overloaded model for the owner's trouble, even in the middle of a question", async () => {
    const { ana, respond, ticket, health } = await rig('claude', inOrder(call('question'), fails(529)))
    await respond({ firstPause: 60_000 })
    const id = await ana.ask()
    await expect.poll(health).toMatchObject({ trouble: { code: 'overloaded' } })
    expect(await ticket(id)).toMatchObject({ state: 'queued', tries: 0 })
  })

  test("uses a profile's subscription, never tells the model its email or my name for the asker, and waits for its limit to reset", async () => {
    const resetsAt = Math.floor(Date.now() / 1000) + 7200
    const limit = {
      'anthropic-ratelimit-unified-status': 'rejected',
      'anthropic-ratelimit-unified-reset': `${resetsAt}`,
    }
    const login = { accessToken: 'dummy', expiresAt: Date.now() + 86_400_000, scopes: ['user:inference'] }
    const profile = folder({
      '.credentials.json': JSON.stringify({ claudeAiOauth: { ...login, subscriptionType: 'pro' } }),
      '.claude.json': JSON.stringify({ oauthAccount: { emailAddress: 'olga+ai@example.com' } }),
    })
    let script = answers
    const { ana, env, respond, state, health, seen } = await rig('claude', (request) => script(request), { profile })
    delete env.ANTHROPIC_API_KEY
    await respond()
    const id = await ana.ask()
    await expect.poll(() => state(id)).toBe('answered')
    expect(seen()).toContain(QUESTION)
    expect(seen()).not.toMatch(/olga|\bana\b/i)
    expect(existsSync(join(env.HOME, '.claude.json'))).toBe(false)

    script = () => fails(429, limit)
    await ana.ask()
    await expect.poll(health).toMatchObject({ trouble: { code: 'rate_limited', resumesAt: resetsAt * 1000 } })
  })

  test("logs in with the apiKeyHelper and the variables of the owner's settings", async () => {
    const profile = folder()
    const { ana, env, respond, state } = await rig('claude', answers, { profile })
    const settings = { apiKeyHelper: 'echo dummy', env: { ANTHROPIC_BASE_URL: env.ANTHROPIC_BASE_URL } }
    writeFileSync(join(profile, 'settings.json'), JSON.stringify(settings))
    delete env.ANTHROPIC_API_KEY
    env.ANTHROPIC_BASE_URL = 'http://127.0.0.1:1'
    await respond()
    const id = await ana.ask()
    await expect.poll(() => state(id)).toBe('answered')
  })
})
