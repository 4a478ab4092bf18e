import { describe, expect, onTestFinished, test } from 'vitest'
import { changeContact } from '../../src/core/api/contacts.ts'
import { saveEngineSettings } from '../../src/core/api/responder.ts'
import { askTeam } from '../../src/core/api/teams.ts'
import { claimed } from '../../src/core/claim.ts'
import { setConfig } from '../../src/core/config.ts'
import type { Turn } from '../../src/core/doctor/scripted-model.ts'
import { responderDuty } from '../../src/core/responder/duty.ts'
import { responderWork } from '../../src/core/responder/responder.ts'
import { saveScope } from '../../src/core/scopes/scopes.ts'
import { answerByHand } from '../../src/core/tickets/answering.ts'
import { folder } from '../support/files.ts'
import { online, settle } from '../support/people.ts'
import { team } from '../teams/crowd.ts'
import { BY_HAND, FILES, modelOffice, never, office, QUESTION, reply } from './office.ts'
import { NO_PUPPETS, puppetOffice } from './puppet.ts'

describe('no engine starts', () => {
  test('until a relay has been read, where a revocation may be waiting', async () => {
    const { owner, ana, respond, state, health } = await office()
    const id = await ana.ask()
    await respond({ readiness: undefined })
    await expect.poll(health).toMatchObject({ busy: 0 })
    expect(await state(id)).toBe('queued')
    const courier = online(owner)
    await expect.poll(() => state(id)).toBe('answered')
    await courier.stop()
  })

  test('in a home whose identity has moved', async () => {
    const { owner, ana, respond, state, health } = await office()
    const id = await ana.ask()
    await owner.store.transaction((tx) => claimed.write(tx, false))
    await respond()
    await expect.poll(health).toMatchObject({ busy: 0 })
    expect(await state(id)).toBe('queued')
  })

  test('while questions-open of that contact are held', async () => {
    const { owner, ana, contact, respond, state } = await office()
    const bea = await contact('bea', { review: true })
    await setConfig(owner.store, 'questions-open', '1')
    const ids = [await bea.ask(), await bea.ask(), await ana.ask()]
    await respond()
    await expect.poll(() => Promise.all(ids.map(state))).toEqual(['held', 'queued', 'answered'])
    await answerByHand(owner, ids[0], {})
    await expect.poll(() => state(ids[1])).toBe('held')
  })

  test.skipIf(NO_PUPPETS)('past a budget, which counts the tokens that are reported after an answer', async () => {
    const { owner, ana, respond, next, state, started } = await puppetOffice()
    await changeContact(owner, 'ana', { tokensDaily: 5 })
    await respond()
    await ana.ask()
    const run = await next()
    await run.call('reply', { answer: 'Tuesday.', confidence: 'sure' })
    const second = await ana.ask()
    expect(await state(second)).toBe('queued')
    run.end()
    await expect.poll(() => state(second)).toBe('rejected')
    expect(started()).toEqual(['ana'])
  })
})

test('the asker is told when the responder starts, and when it stops', async () => {
  const { ana, respond } = await office({ engine: 'api', model: 'none', url: 'http://127.0.0.1:1', keyEnv: 'UNSET' })
  const id = await ana.ask()
  const waitingFor = async () => (await ana.sees(id)).waitingFor
  expect(await waitingFor()).toBe('responder')
  const { stop } = await respond({ firstPause: 60_000 })
  await expect.poll(waitingFor).toBe('engine')
  await stop()
  expect(await waitingFor()).toBe('responder')
})

test('a question to the team starts an engine only where a search finds something', async () => {
  const { homes } = await team('ana', 'ben', 'cleo')
  const [ana, ...members] = homes
  const shares = [FILES, { 'menu.md': '# Menu\n\nSoup is served at noon.\n' }]
  const events: string[][] = [[], []]
  await askTeam(ana, 'acme', QUESTION)
  await settle(...homes)
  for (const [index, home] of members.entries()) {
    const scope = { name: 'acme', folders: [folder(shares[index])], personal: false, exclude: [] }
    await home.store.transaction((tx) => saveScope(tx, scope))
    await saveEngineSettings(home, { engine: 'excerpts' })
    const onEvent = (event) => event.ticket && events[index].push(event.type)
    const running = await responderDuty.take(home.store, responderWork(home, { onEvent, readiness: BY_HAND }))
    onTestFinished(() => running?.stop())
  }
  await expect.poll(() => events).toEqual([['started', 'answered'], ['passed']])
})

test.each([
  ["a contact's", (owner) => changeContact(owner, 'ana', { tokensDaily: 1 })],
  ["everyone's", (owner) => setConfig(owner.store, 'tokens-daily', '1')],
])('questions that arrive together do not all start on %s last tokens', async (_, limit) => {
  const { owner, ana, respond, state, started } = await modelOffice(() => reply())
  await limit(owner)
  const ids = [await ana.ask(), await ana.ask(), await ana.ask()]
  await respond()
  await expect.poll(() => Promise.all(ids.map(state))).toEqual(['answered', 'rejected', 'rejected'])
  expect(started()).toEqual(['ana'])
})

test('with plenty of a budget left, questions are still answered side by side', async () => {
  let turn: Turn | Promise<Turn> = reply()
  const { owner, ana, answered, started } = await modelOffice(() => turn)
  await changeContact(owner, 'ana', { tokensDaily: 1_000_000 })
  await answered()
  turn = never
  await Promise.all([ana.ask(), ana.ask()])
  await expect.poll(started).toHaveLength(3)
})
