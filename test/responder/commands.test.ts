import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { readScope } from '../../src/core/scopes/scopes.ts'
import { failure, json, start } from '../support/command.ts'
import { office, QUESTION } from './office.ts'
import { NO_PUPPETS, puppetOffice } from './puppet.ts'

describe('agentbridge responder', () => {
  test('logs each event with no text of a question, and a second one exits 4', async () => {
    const { owner, ana } = await office()
    const first = start(owner, 'responder')
    const id = await ana.ask()
    await expect.poll(() => first.output.stdout).toContain(`${id.slice(0, 8)} ana: answered`)
    expect(await failure(owner, 'responder')).toMatchObject({ exit: 4, code: 'responder_running' })
    expect(first.output.stdout).not.toMatch(/staging|Tuesday/i)
    await first.stop()
  })

  test.skipIf(NO_PUPPETS)('says why questions wait and how to mend it, in Spanish too', async () => {
    const { owner, ana, env, next } = await puppetOffice()
    const profile = join(owner.dir, 'mi perfil')
    const responder = start(
      { dir: owner.dir, env: { ...env, AGENTBRIDGE_LANG: 'es' } },
      'responder',
      '--profile',
      profile,
    )
    await ana.ask()
    ;(await next()).fail('authentication_failed')
    await expect.poll(() => responder.output.stdout).toContain(`CLAUDE_CONFIG_DIR='${profile}' claude auth login`)
    expect(responder.output.stdout).toContain('no tiene la sesión iniciada. Las preguntas esperan.')
    expect(await responder.stop()).toBe(0)
  })
})

describe('agentbridge answer', () => {
  test("sends, edits or declines what is held for review, and an edit drops the draft's sources", async () => {
    const { owner, contact, respond, state } = await office()
    const bea = await contact('bea', { review: true })
    await respond()
    const ids = [await bea.ask(), await bea.ask(), await bea.ask()]
    await expect.poll(() => Promise.all(ids.map(state))).toEqual(['held', 'held', 'held'])
    expect(await bea.sees(ids[0])).toMatchObject({ state: 'received', answer: null })
    const words = [[], ['Ask me on Monday.'], ['--decline']]
    await Promise.all(ids.map((id, index) => json(owner, '--offline', 'answer', id.slice(0, 8), ...words[index])))
    expect((await bea.sees(ids[0])).answer).toMatchObject({ text: expect.stringContaining('Tuesday'), citations: [{}] })
    expect((await bea.sees(ids[1])).answer).toMatchObject({ text: 'Ask me on Monday.', source: 'olga', citations: [] })
    expect(await bea.sees(ids[2])).toMatchObject({ state: 'rejected', detail: 'declined', answer: null })
  })

  test('writes the answer for the manual engine, which needs a text with no secret, once', async () => {
    const { owner, ana, respond, ticket } = await office({ engine: 'manual' })
    await respond()
    const id = await ana.ask()
    await expect.poll(() => ticket(id)).toMatchObject({ state: 'held', question: QUESTION, answer: null })
    const refusals = [[], [`ghp_${'a1B2c3D4e5F6'.repeat(3)}`]].map((text) =>
      failure(owner, '--offline', 'answer', id, ...text),
    )
    expect(await Promise.all(refusals)).toMatchObject([{ exit: 1, code: 'empty_answer' }, { exit: 5 }])
    await json({ dir: owner.dir, input: '\ufeffOn Tuesday.\r\nUsually.\r\n' }, '--offline', 'answer', id, '-')
    expect((await ana.sees(id)).answer?.text).toBe('On Tuesday.\nUsually.')
    expect(await failure(owner, '--offline', 'answer', id, 'No.')).toMatchObject({ code: 'not_answerable' })
  })
})

test('setup-responder changes the engine alone when it is given no folder', async () => {
  const { owner, shared } = await office()
  expect(await json(owner, 'setup-responder', '--engine', 'Manual')).toMatchObject({ engine: 'manual' })
  expect(await readScope(owner.store, 'default')).toMatchObject({ folders: [shared] })
  expect(await failure(owner, 'setup-responder')).toMatchObject({
    exit: 1,
    message: expect.stringContaining('--share'),
  })
})
