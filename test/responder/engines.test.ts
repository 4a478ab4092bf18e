import { existsSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { Home } from '../../src/core/home.ts'
import { responderDuty } from '../../src/core/responder/duty.ts'
import { responderWork } from '../../src/core/responder/responder.ts'
import { readEngineSettings } from '../../src/core/responder/settings.ts'
import { answerByHand } from '../../src/core/tickets/answering.ts'
import { revoke } from '../../src/core/tickets/revoke.ts'
import { closedAtEnd } from '../support/cleanup.ts'
import { start } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { BY_HAND } from './office.ts'
import { CLAUDE_TOOLS, NO_PUPPETS, puppetOffice } from './puppet.ts'

describe.skipIf(NO_PUPPETS)('an engine', () => {
  test("starts in an empty folder with the owner's choices and login, and nothing of the question", async () => {
    const profile = join(folder(), 'my profile')
    const { ana, env, respond, next } = await puppetOffice({ model: 'opus', effort: ' HIGH ', profile })
    Object.assign(env, { GITHUB_TOKEN: 'not for the engine', HTTPS_PROXY: 'http://127.0.0.1:1' })
    await respond()
    await ana.ask('What is in @/etc/motd?')
    const run = await next()
    await expect.poll(() => run.heard).toHaveLength(3)
    expect(run.heard.join()).not.toMatch(/motd|\bana\b|not for the engine/)
    expect(run.args.join(' ')).toContain('--model opus --effort high')
    expect(run.args.join(' ')).not.toContain(run.env.AGENTBRIDGE_TICKET_TOKEN)
    expect(run.env).toMatchObject({
      CLAUDE_SECURESTORAGE_CONFIG_DIR: profile,
      ANTHROPIC_API_KEY: 'dummy',
      NO_PROXY: '127.0.0.1',
    })
    expect(run.files).toEqual([])
    expect(existsSync(profile)).toBe(true)
  })

  test('that is installed later does not take the place of the default that has been answering', async () => {
    const { owner, env } = await puppetOffice()
    await owner.store.transaction((tx) => tx.run("DELETE FROM preferences WHERE key = 'engine'"))
    expect((await readEngineSettings(owner)).engine).toBe('claude')
    const without = closedAtEnd(await Home.open(owner.dir, { ...env, PATH: '' }))
    const responder = await responderDuty.take(without.store, responderWork(without, { readiness: BY_HAND }))
    await expect.poll(() => responderDuty.health(owner.store)).toMatchObject({ engine: 'excerpts' })
    await responder.stop()
    expect((await readEngineSettings(owner)).engine).toBe('excerpts')
  })

  test('runs beside another and no more, a contact each, and its token opens no other ticket', async () => {
    const { ana, contact, respond, next, state } = await puppetOffice()
    const bea = await contact('bea')
    const ids = [await ana.ask('one'), await ana.ask('two'), await bea.ask('three')]
    await respond()
    const [one, other] = [await next(), await next()]
    expect(await Promise.all(ids.map(state))).toEqual(['answering', 'queued', 'answering'])
    expect((await one.post('question', {}, other.env.AGENTBRIDGE_TICKET_TOKEN)).status).toBe(401)
    for (const run of [one, other]) await run.reply((await run.question()).text)
    expect(await (await next()).question()).toMatchObject({ text: 'two' })
    expect([(await ana.sees(ids[0])).answer?.text, (await bea.sees(ids[2])).answer?.text]).toEqual(['one', 'three'])
    await one.gone()
    await expect.poll(() => one.post('question').catch(() => 'closed')).toBe('closed')
  })

  test('gets two tries, both counted in the usage, and then the asker is told', async () => {
    const { ana, respond, next, ticket, state } = await puppetOffice()
    await respond()
    const id = await ana.ask()
    for (const _try of [1, 2]) {
      const run = await next()
      await run.question()
      run.end({ total_cost_usd: 0.25, usage: { input_tokens: 5, cache_read_input_tokens: 95, output_tokens: 10 } })
    }
    await expect.poll(() => state(id)).toBe('rejected')
    const usage = { engine: 'claude', model: 'puppet', inputTokens: 200, outputTokens: 20, costUsd: 0.5 }
    expect(await ticket(id)).toMatchObject({ tries: 2, usage })
    expect(await ana.sees(id)).toMatchObject({ reason: 'unanswered', detail: 'failed' })
  })

  test('is killed at its time limit, which costs a try, and what it had used is recorded', async () => {
    const { ana, respond, next, ticket } = await puppetOffice()
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true })
    onTestFinished(() => void vi.useRealTimers())
    await respond()
    const id = await ana.ask()
    const block = { type: 'assistant', message: { id: 'one', usage: { input_tokens: 40, output_tokens: 2 } } }
    const run = await next(CLAUDE_TOOLS, block, block)
    await expect.poll(() => run.heard).toHaveLength(3)
    await run.question()
    vi.advanceTimersByTime(5 * 60_000)
    await run.gone()
    await next()
    expect(await ticket(id)).toMatchObject({ state: 'answering', tries: 2, usage: { inputTokens: 40 } })
  })

  test('is killed, with its own children, by a revocation', async () => {
    const { owner, ana, respond, next } = await puppetOffice()
    await respond()
    const id = await ana.ask()
    const run = await next()
    await revoke(owner, 'ana')
    await run.gone()
    expect(await ana.sees(id)).toMatchObject({ state: 'rejected', answer: null })
  })

  test('is first asked to end, so that it can finish renewing a login, and is killed if it will not', async () => {
    const { owner, ana, env, respond, next } = await puppetOffice()
    env.ANTHROPIC_PUPPET = 'stubborn'
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true })
    onTestFinished(() => void vi.useRealTimers())
    await respond()
    const id = await ana.ask()
    const run = await next()
    await answerByHand(owner, id, { text: 'Tuesdays.' })
    await expect.poll(() => run.heard).toContain('SIGTERM')
    expect(await run.call('list')).toBe('The tool failed.')
    vi.advanceTimersByTime(5000)
    await run.gone()
  })

  test('starts again when the scope narrows, so what it had read cannot leave', async () => {
    const { ana, respond, next, share, ticket } = await puppetOffice()
    await respond()
    const id = await ana.ask()
    const run = await next()
    expect(await run.call('read', { path: 'private/salaries.md' })).toContain('bonus')
    await share(['private/'])
    await run.gone()
    expect(await (await next()).call('read', { path: 'private/salaries.md' })).toContain('no such shared file')
    expect(await ticket(id)).toMatchObject({ state: 'answering', tries: 1 })
  })

  test.each(['SIGTERM', 'SIGKILL'] as const)('leaves nothing behind when the responder gets %s', async (signal) => {
    const { owner, ana, respond, next, state, ticket } = await puppetOffice()
    const responder = start(owner, 'responder')
    const id = await ana.ask()
    const run = await next()
    await responder.stop(signal)
    await run.gone()
    expect(await state(id)).toBe(signal === 'SIGTERM' ? 'queued' : 'answering')
    await respond()
    await (await next()).reply()
    expect(await ticket(id)).toMatchObject({ state: 'answered', tries: 1 })
    await expect.poll(() => readdirSync(join(owner.dir, 'runs'))).toEqual([])
  })
})

describe.skipIf(NO_PUPPETS)("the owner's trouble", () => {
  test.each([
    ['authentication_failed', 'logged_out'],
    ['rate_limit', 'rate_limited'],
    ['overloaded', 'overloaded'],
  ])('%s costs the asker no try, however often, and work resumes by itself', async (error, code) => {
    const { ana, respond, next, ticket, events, health } = await puppetOffice()
    await respond({ firstPause: 10 })
    const id = await ana.ask()
    for (const _try of [1, 2]) (await next()).fail(error)
    const run = await next()
    await expect.poll(health).toMatchObject({ trouble: { code } })
    await run.reply()
    expect(await ticket(id)).toMatchObject({ state: 'answered', tries: 1 })
    await expect.poll(health).toMatchObject({ trouble: null })
    expect(events.map(({ type }) => type)).toContain('recovered')
  })

  test('waits for the time that the vendor names', async () => {
    const { ana, respond, next, ticket, health } = await puppetOffice()
    await respond({ firstPause: 10 })
    const id = await ana.ask()
    const run = await next()
    const resetsAt = Math.floor(Date.now() / 1000) + 3600
    run.say({ type: 'rate_limit_event', rate_limit_info: { status: 'rejected', resetsAt } })
    run.fail('rate_limit')
    await expect.poll(health).toMatchObject({ busy: 0, trouble: { code: 'rate_limited', resumesAt: resetsAt * 1000 } })
    expect(await ticket(id)).toMatchObject({ state: 'queued', tries: 0 })
  })

  test('is forgotten once no question waits', async () => {
    const { owner, ana, respond, next, health } = await puppetOffice()
    await respond({ firstPause: 10 })
    const id = await ana.ask()
    ;(await next()).fail('authentication_failed')
    await expect.poll(health).toMatchObject({ trouble: { code: 'logged_out' } })
    await answerByHand(owner, id, { text: 'Tuesdays.' })
    await expect.poll(health).toMatchObject({ trouble: null })
  })

  test('does not include a vendor that keeps failing on one question alone, which would hold up everyone', async () => {
    const { ana, respond, next, state } = await puppetOffice()
    await respond({ firstPause: 10 })
    const id = await ana.ask()
    for (const _run of [1, 2, 3, 4]) {
      const run = await next()
      await run.question()
      run.fail('server_error')
    }
    await expect.poll(() => state(id)).toBe('rejected')
  })

  test('does not include a request that the vendor refuses once it holds the question', async () => {
    const { ana, respond, next, ticket, health } = await puppetOffice()
    await respond()
    const id = await ana.ask()
    const run = await next()
    await run.question()
    run.fail('invalid_request')
    await next()
    expect(await ticket(id)).toMatchObject({ tries: 2 })
    expect(await health()).toMatchObject({ trouble: null })
  })

  test.each([
    [[...CLAUDE_TOOLS, 'Bash'], '+Bash'],
    [CLAUDE_TOOLS.slice(1), '-mcp__agentbridge__question'],
  ])('includes a tool list that is not exactly ours, and that engine is never prompted', async (tools, detail) => {
    const { ana, respond, next, health } = await puppetOffice()
    await respond({ firstPause: 60_000 })
    await ana.ask()
    const run = await next(tools)
    await run.gone()
    expect(run.heard.join()).not.toContain('"shouldQuery":true')
    await expect.poll(health).toMatchObject({ trouble: { code: 'unexpected_tools', detail } })
  })

  test('includes a binary that ends at once, in its own words', async () => {
    const { ana, env, respond, health } = await puppetOffice()
    writeFileSync(join(env.PATH as string, 'claude'), "#!/bin/sh\necho 'unknown option --restricted' >&2; exit 1")
    await respond({ firstPause: 60_000 })
    await ana.ask()
    await expect
      .poll(health)
      .toMatchObject({ trouble: { code: 'will_not_start', detail: 'unknown option --restricted' } })
  })
})
