import { basename } from 'node:path'
import { describe, expect, test } from 'vitest'
import { inOrder } from '../../src/core/doctor/scripted-model.ts'
import { saveScope } from '../../src/core/scopes/scopes.ts'
import { answerByHand } from '../../src/core/tickets/answering.ts'
import { docx, pdf } from '../fence/documents.ts'
import { QUESTION } from '../responder/office.ts'
import { folder } from '../support/files.ts'
import { bare, call, ENGINES, never, reply, rig } from './rig.ts'

const answers = inOrder(call('question'), reply())

describe.each(ENGINES)('with real %s, the responder', (engine) => {
  test('reads every format in a scope of several folders, a whole page at a time, for an answer under review', async () => {
    const papers = folder({
      'guide.pdf': pdf(['The launch is in Paris.']),
      'plan.docx': docx('The launch is in Lima.'),
      'notas.txt': Buffer.from('\ufeffThe LAUNCH is in Bogotá.\r\n', 'utf16le'),
      'draft.md': 'The launch is in SECRETVILLE.',
      '.agentbridgeignore': 'draft.md\n',
    })
    const code = folder({
      'long.md': Array.from({ length: 3000 }, (_, n) => `Line ${n + 1} of a long file.`).join('\n'),
      'key.txt': `-----BEGIN PRIVATE KEY-----\n${'MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj\n'.repeat(3)}-----END PRIVATE KEY-----\n`,
    })
    const script = inOrder(
      call('search', { query: 'launch' }),
      call('read', { path: `${basename(code)}/long.md` }),
      call('read', { path: `${basename(code)}/key.txt`, from: 3, to: 3 }),
      reply('In Lima.', [{ path: `${basename(papers)}/plan.docx`, from: 1, to: 1 }]),
    )
    const { owner, contact, model, respond, state, seen } = await rig(engine, script)
    const scope = { name: 'default', folders: [papers, code], personal: false, exclude: [] }
    await owner.store.transaction((tx) => saveScope(tx, scope))
    const bea = await contact('bea', { review: true })
    await respond()
    const id = await bea.ask()
    await expect.poll(() => state(id)).toBe('held')

    const [hits, page, key] = model.requests[3].results.map(bare)
    for (const city of ['Paris', 'Lima', 'Bogotá']) expect(hits).toContain(city)
    // An agent cuts a result that is too long, or spills it to a file and shows the model the path.
    const last = Number(/:1-(\d+)/.exec(page)?.[1])
    expect(last).toBeGreaterThan(100)
    expect(page.match(/^\d+\tLine \d+ of a long file\.$/gm)).toHaveLength(last)
    expect(key).toContain('key.txt:3-3')
    for (const text of ['SECRETVILLE', 'MIIEvQ', papers, code]) expect(seen()).not.toContain(text)
    expect((await bea.sees(id)).answer).toBeNull()
    await answerByHand(owner, id, {})
    expect((await bea.sees(id)).answer?.citations).toMatchObject([{ verified: true }])
  })

  test('runs two questions at once and no more, each bound to its own ticket', async () => {
    let release = () => {}
    const released = new Promise<void>((resolve) => (release = resolve))
    const { ana, contact, model, respond, state, health, engines } = await rig(engine, async ({ turn, results }) => {
      if (turn === 0) return call('question')
      await released
      return reply(`You asked: ${JSON.parse(bare(results[0])).text}`)
    })
    const bea = await contact('bea')
    const ids = [await ana.ask('one'), await ana.ask('two'), await bea.ask('three')]
    await respond()
    await expect.poll(() => model.requests.length).toBe(4)
    await expect.poll(health).toMatchObject({ busy: 2 })
    expect(await Promise.all(ids.map(state))).toEqual(['answering', 'queued', 'answering'])
    expect(engines()).toHaveLength(2)
    release()
    await expect.poll(() => Promise.all(ids.map(state))).toEqual(['answered', 'answered', 'answered'])
    const texts = [await ana.sees(ids[0]), await ana.sees(ids[1]), await bea.sees(ids[2])].map(
      (each) => each.answer?.text,
    )
    expect(texts).toEqual(['You asked: one', 'You asked: two', 'You asked: three'])
  })

  test("shows a follow-up its own thread, and nothing of anyone else's", async () => {
    const { ana, contact, model, respond, state } = await rig(engine, answers)
    const bea = await contact('bea')
    await respond()
    const first = await ana.ask()
    await expect.poll(() => state(first)).toBe('answered')
    await ana.sees(first)
    const ids = [await ana.ask('And production?', { followUp: first }), await bea.ask('Hello?')]
    await expect.poll(() => Promise.all(ids.map(state))).toEqual(['answered', 'answered'])
    const asked = model.requests
      .flatMap(({ results }) => results.slice(0, 1))
      .map((result) => JSON.parse(bare(result)))
      .map(({ text, earlier }) => ({ text, earlier }))
    const earlier = [{ question: QUESTION, answer: 'On Tuesday.' }]
    expect(asked).toContainEqual({ text: 'And production?', earlier })
    expect(asked).toContainEqual({ text: 'Hello?', earlier: [] })
  })

  test('starts again when the scope narrows, so what was read before cannot leave', async () => {
    let narrowed = false
    const { ana, model, respond, share, state } = await rig(engine, ({ turn, results }) =>
      turn === 0 ? call('read', { path: 'private/salaries.md' }) : narrowed ? reply(results[0]) : never,
    )
    await respond()
    const id = await ana.ask()
    await expect.poll(() => model.requests[1]?.results[0]).toContain('bonus')
    narrowed = true
    await share(['private/'])
    await expect.poll(() => state(id)).toBe('answered')
    expect((await ana.sees(id)).answer?.text).toContain('no such shared file')
  })
})
