import { describe, expect, test } from 'vitest'
import { setResponderPaused } from '../../src/core/api/responder.ts'
import { setConfig } from '../../src/core/config.ts'
import { CAPABILITIES } from '../../src/core/contacts/accepts.ts'
import { updateContact } from '../../src/core/contacts/contacts.ts'
import { createRumor } from '../../src/core/crypto/event.ts'
import { claim } from '../../src/core/responder/queue.ts'
import { saveEngineSettings } from '../../src/core/responder/settings.ts'
import { removeScope } from '../../src/core/scopes/scopes.ts'
import { ask } from '../../src/core/tickets/asking.ts'
import { RECEIPT_TIMING } from '../../src/core/tickets/receipts.ts'
import { viewTicket } from '../../src/core/tickets/view.ts'
import { carry, collect, receive } from '../support/people.ts'
import { shorten } from '../support/waits.ts'
import { office, QUESTION } from './office.ts'

describe('the responder', () => {
  test('answers with verified citations, and the owner sees what was read', async () => {
    const { ana, respond, state, ticket } = await office()
    await respond()
    const id = await ana.ask()
    await expect.poll(() => state(id)).toBe('answered')
    const { answer } = await ana.sees(id)
    expect(answer?.text).toContain('every Tuesday')
    expect(answer?.citations[0]).toMatchObject({ path: 'deploy.md', verified: true })
    expect(answer?.source).toMatch(/^deploy\.md:\d+-\d+$/)
    expect(viewTicket(await ticket(id))).toMatchObject({ reads: ['deploy.md'], usage: { engine: 'excerpts' } })
  })

  test.each([
    ['takes reasons', CAPABILITIES, ['answer']],
    ['runs version 1.0', ['unmined', '8060'], ['receipt', 'answer']],
  ])('sends a receipt before an instant answer only where it must, to an asker who %s', async (_, accepts, sent) => {
    shorten(RECEIPT_TIMING, { delay: 600_000 })
    const { owner, ana, respond, state, health } = await office()
    await respond()
    await expect.poll(health).toMatchObject({ paused: false })
    await carry(owner, ana.home)
    await owner.store.transaction((tx) => updateContact(tx, ana.home.keys.pubkey, { accepts }))
    const { id } = await ask(ana.home, 'olga', QUESTION)
    const question = (await collect(ana.home, owner)).at(-1)
    const tags = [...question.tags.filter(([name]) => name !== 'accepts'), ['accepts', ...accepts]]
    await receive(owner, createRumor(question.pubkey, { ...question, tags }))
    await expect.poll(() => state(id)).toBe('answered')
    expect((await collect(owner, ana.home)).map(({ content }) => JSON.parse(content).type)).toEqual(sent)
  })

  test('gives each contact a turn before anyone has a second', async () => {
    const { owner, ana, contact, respond, started } = await office()
    const bea = await contact('bea')
    await setConfig(owner.store, 'parallel', '1')
    for (const asker of [ana, ana, ana, ana, bea, bea]) await asker.ask()
    await respond()
    await expect.poll(started).toEqual(['ana', 'bea', 'ana', 'bea', 'ana', 'ana'])
  })

  test('lets questions wait for a scope that does not exist, without holding up anyone else', async () => {
    const { owner, ana, contact, respond, share, state, health } = await office()
    await share([], 'docs')
    const waiting = await (await contact('bea', { scope: 'docs' })).ask()
    await owner.store.transaction((tx) => removeScope(tx, 'docs'))
    const other = await ana.ask()
    await respond()
    await expect.poll(() => state(other)).toBe('answered')
    await expect.poll(health).toMatchObject({ trouble: { code: 'no_scope', detail: 'docs' } })
    expect(await state(waiting)).toBe('queued')
    await share([], 'docs')
    await expect.poll(() => state(waiting)).toBe('answered')
    await expect.poll(health).toMatchObject({ trouble: null, busy: 0 })
  })

  test('takes nothing while paused', async () => {
    const { owner, ana, respond, state, health } = await office()
    await setResponderPaused(owner, true)
    const id = await ana.ask()
    await respond()
    await expect.poll(health).toMatchObject({ engine: 'excerpts', paused: true, parallel: 2, busy: 0 })
    expect(await state(id)).toBe('queued')
    await setResponderPaused(owner, false)
    await expect.poll(() => state(id)).toBe('answered')
  })

  test('takes again what a killed responder left, at no cost in tries, and answers it once', async () => {
    const { owner, ana, respond, state, ticket, started } = await office()
    const id = await ana.ask()
    await claim(owner, id)
    const first = await respond()
    await expect.poll(() => state(id)).toBe('answered')
    await first.stop()
    await respond()
    const next = await ana.ask()
    await expect.poll(() => state(next)).toBe('answered')
    expect(started()).toHaveLength(2)
    expect((await ticket(id)).tries).toBe(1)
  })

  test('leaves every question to the owner with the manual engine, even with no scope', async () => {
    const { owner, ana, respond, ticket } = await office({ engine: 'manual' })
    await owner.store.transaction((tx) => removeScope(tx, 'default'))
    const id = await ana.ask()
    await respond()
    await expect.poll(() => ticket(id)).toMatchObject({ state: 'held', answer: null, steps: [] })
  })

  test('keeps questions queued while the engine is missing, and resumes when another is chosen', async () => {
    const { owner, ana, respond, ticket, state, health } = await office()
    await owner.store.transaction((tx) =>
      tx.run(`UPDATE preferences SET value = '{"engine":"codex"}' WHERE key = 'engine'`),
    )
    const id = await ana.ask()
    await respond({ firstPause: 60_000 })
    await expect.poll(health).toMatchObject({ trouble: { code: 'not_installed', resumesAt: expect.any(Number) } })
    expect(await ticket(id)).toMatchObject({ state: 'queued', tries: 0 })
    await saveEngineSettings(owner, { engine: 'excerpts' })
    await expect.poll(() => state(id)).toBe('answered')
  })
})
