import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { describe, expect, onTestFinished, test } from 'vitest'
import { checkEngineNow, readEngineSettings } from '../../src/core/api/responder.ts'
import { proveFence } from '../../src/core/doctor/proof.ts'
import { inOrder } from '../../src/core/doctor/scripted-model.ts'
import { MAX_TURNS } from '../../src/core/fence/lockdown/lockdown.ts'
import { revoke } from '../../src/core/tickets/revoke.ts'
import { call, modelOffice, never, office, QUESTION, reply } from './office.ts'

const answers = inOrder(call('question'), reply())
const fails = (status: number, message = 'No.') => ({ status, headers: { 'retry-after-ms': '1' }, error: { message } })

describe('the api engine', () => {
  test('answers through our tools, with the persona, its citations checked and its usage recorded', async () => {
    const cited = { path: 'deploy.md', from: 3, to: 3 }
    const script = inOrder(call('question'), call('read', cited), reply('On Tuesday.', [cited]))
    const { owner, ana, model, respond, ticket } = await modelOffice(script, { effort: 'high' })
    writeFileSync(join(owner.dir, 'persona.md'), 'Sign as Olga.')
    await respond()
    const id = await ana.ask()
    await expect
      .poll(async () => (await ticket(id)).usage)
      .toEqual({ engine: 'api', model: 'scripted', inputTokens: 300, outputTokens: 30 })
    expect((await ana.sees(id)).answer).toMatchObject({ text: 'On Tuesday.', citations: [{ verified: true }] })
    const [first, second] = model.requests
    expect(first.tools).toEqual(['question', 'list', 'search', 'read', 'reply'])
    expect(first.body).toMatch(/"reasoning_effort":"high".*Sign as Olga/s)
    expect(first.body).not.toContain(QUESTION)
    expect(second.results[0]).toContain(QUESTION)
    expect(second.body).not.toMatch(/\bana\b/)
  })

  test('takes arguments as models send them, and says what is wrong with the rest', async () => {
    const calls = [
      { name: 'read', input: { path: 'deploy.md', from: '3', to: null } },
      { name: 'list', input: { path: '' } },
      { name: 'read', input: { from: 1 } },
      { name: 'bash', input: {} },
    ]
    const { answered, model } = await modelOffice(inOrder({ calls }, reply()))
    await answered()
    const expected = ['deploy.md:3-4', 'private/', 'at path', 'bash'].map((words) => expect.stringContaining(words))
    expect(model.requests[1].results).toEqual(expected)
  })

  test('gets two tries, each stopped at the turn limit', async () => {
    const { ana, model, respond, state } = await modelOffice(() => call('list'))
    await respond()
    const id = await ana.ask()
    await expect.poll(() => state(id)).toBe('rejected')
    expect(model.requests).toHaveLength(2 * MAX_TURNS)
  })

  test('is stopped by a revocation', async () => {
    const { owner, ana, model, respond, events } = await modelOffice(({ turn }) => (turn ? never : call('question')))
    await respond()
    await ana.ask()
    await expect.poll(() => model.requests.length).toBe(2)
    await revoke(owner, 'ana')
    await expect.poll(() => events.map(({ type }) => type)).toContain('stopped')
  })

  test("leaves the question queued through each of the owner's troubles, and resumes by itself", async () => {
    const troubles = {
      bad_key: fails(401),
      billing: fails(429, 'insufficient_quota'),
      rate_limited: fails(429),
      unknown_model: fails(404, 'model "scripted" not found'),
      overloaded: fails(503),
      small_context: fails(400, 'the request exceeds the available context size'),
      refused: fails(400),
      calls_no_tools: { text: 'I have no tools.' },
    }
    const met = () => events.flatMap((event) => (event.type === 'trouble' ? event.health.trouble.code : []))
    const script = (request) => Object.values(troubles)[met().length] ?? answers(request)
    const { answered, events } = await modelOffice(script)
    expect(await answered(QUESTION, { firstPause: 1 })).toMatchObject({ tries: 1 })
    expect(met()).toEqual(Object.keys(troubles))
  })

  test('passes the proof, with and without history', async () => {
    const settings = { engine: 'api', model: 'any', effort: null, profile: null, url: 'http://127.0.0.1:1' } as const
    const plain = await proveFence(settings, {})
    const withHistory = await proveFence(settings, process.env, { history: true })
    expect([plain, withHistory]).toMatchObject(Array(2).fill({ held: true, escaped: [] }))
    expect(withHistory.attempts).toBeGreaterThan(plain.attempts + 20)
  })
})

/** A server that counts words as tokens, takes so many, and describes itself at these paths. */
async function server({ takes = 1e6, callsTools = true, describes = {}, chunk = {} } = {}) {
  const keys: unknown[] = []
  const listener = createServer(async (request, response) => {
    const words = (await text(request)).split(' ').length
    keys.push(request.headers.authorization)
    if (!request.url.endsWith('/v1/chat/completions')) {
      return response.writeHead(describes[request.url] ? 200 : 404).end(JSON.stringify(describes[request.url]))
    }
    const delta = callsTools
      ? { tool_calls: [{ index: 0, id: '1', function: { name: 'question', arguments: '{}' } }] }
      : {}
    const usage = { prompt_tokens: Math.min(words, takes) }
    response.end(`data: ${JSON.stringify({ ...chunk, choices: [{ delta, finish_reason: 'stop' }], usage })}\n\n`)
  })
  await once(listener.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void listener.close().closeAllConnections())
  return { url: `http://127.0.0.1:${listener.address().port}`, keys }
}

const OLLAMA = { '/api/ps': { models: [{ name: 'small:latest', context_length: 4096 }] } }

describe("doctor's probe", () => {
  const small = { code: 'small_context', detail: '4096' }

  test.each([
    ['nothing of a server that works', {}, undefined],
    ['a model that calls no tools', { callsTools: false }, { code: 'calls_no_tools' }],
    ["Ollama's small context", { describes: OLLAMA }, small],
    ["llama.cpp's", { describes: { '/props': { default_generation_settings: { n_ctx: 4096 } } } }, small],
    ["vLLM's", { describes: { '/v1/models': { data: [{ id: 'small', max_model_len: 4096 }] } } }, small],
    ['one that is cut in silence', { takes: 4096 }, small],
  ])('names %s', async (_what, options, trouble) => {
    const { owner } = await office({ engine: 'api', model: 'small', url: (await server(options)).url })
    expect(await checkEngineNow(owner)).toEqual(trouble)
  })

  test('sends the key from the environment, and nothing without it', async () => {
    const { url, keys } = await server()
    const env: NodeJS.ProcessEnv = {}
    const { owner } = await office({ engine: 'api', model: 'small', url, keyEnv: 'MY_KEY' }, env)
    expect([await checkEngineNow(owner), keys]).toEqual([{ code: 'no_key', detail: 'MY_KEY' }, []])
    env.MY_KEY = 'dummy'
    await checkEngineNow(owner)
    expect(new Set(keys)).toEqual(new Set(['Bearer dummy']))
  })
})

test('an Ollama that would cut the question in silence is not sent it', async () => {
  const { url } = await server({ describes: OLLAMA, chunk: { system_fingerprint: 'fp_ollama' } })
  const { ana, respond, health, ticket } = await office({ engine: 'api', model: 'small', url })
  await respond({ firstPause: 60_000 })
  const id = await ana.ask()
  await expect.poll(health).toMatchObject({ trouble: { code: 'small_context' } })
  expect(await ticket(id)).toMatchObject({ state: 'queued', tries: 0 })
})

test('its settings are taken as people type them, and a key is neither stored nor repeated', async () => {
  const { owner } = await office()
  const read = (choice) => readEngineSettings(owner, { engine: 'api', model: 'qwen3:8b', ...choice })
  for (const url of ['localhost:11434/v1/', ' HTTP://localhost:11434/v1/chat/completions']) {
    expect((await read({ url })).url).toBe('http://localhost:11434/v1')
  }
  await expect(read({})).rejects.toMatchObject({ code: 'setting_needed', details: { flag: '--url' } })
  await expect(read({ engine: 'claude', url: 'localhost' })).rejects.toMatchObject({ code: 'setting_not_taken' })
  for (const choice of [{ url: 'https://me:Hunter2@host/v1' }, { url: 'localhost', keyEnv: 'gsk_Hunter2' }]) {
    const { code, details } = await read(choice).catch((error) => error)
    expect([code, JSON.stringify(details)]).toEqual(['invalid_value', expect.not.stringContaining('Hunter2')])
  }
})
