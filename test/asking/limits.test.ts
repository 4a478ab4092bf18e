import { expect, test } from 'vitest'
import { changeContact, findContact } from '../../src/core/api/contacts.ts'
import { answerByHand, ask, getTicket, listTickets, readUsage, withdrawQuestion } from '../../src/core/api/tickets.ts'
import { setConfig } from '../../src/core/config.ts'
import { ticketRumor } from '../../src/core/contacts/wire.ts'
import { sendAnswer } from '../../src/core/tickets/answering.ts'
import { tellWaiting } from '../../src/core/tickets/receipts.ts'
import { holdTicket, startTicket } from '../../src/core/tickets/turns.ts'
import { DAY } from '../../src/core/time.ts'
import { ticketSummary } from '../../src/i18n/tickets.ts'
import { collect, receive, settle } from '../support/people.ts'
import { pair, share, typesOf } from './pair.ts'

test('eight questions to someone who is away all wait, and the daily refusal gives its number and time', async () => {
  const { owner, send, seen } = await pair()
  await changeContact(owner, 'mobile', { questionsDaily: 8 })
  for (let count = 0; count < 8; count++) await send()
  const queued = await listTickets(owner)
  expect(queued.map(({ state }) => state)).toEqual(Array(8).fill('queued'))
  const refused = await seen(await send())
  expect(refused).toMatchObject({ reason: 'limit', detail: 'daily_limit', limit: { max: 8 } })
  expect(refused.limit.resetsAt).toBe(Math.ceil((queued[7].createdAt + DAY) / 1000) * 1000)
  expect(ticketSummary(refused)).toMatch(/8 questions a day\. .* \d{4}-\d\d-\d\d \d\d:\d\d/)
})

test('of the questions that go over the quota, only the start of a few is kept', async () => {
  const { asker, owner } = await pair()
  await setConfig(owner.store, 'questions-daily', '1')
  const { generation } = await findContact(owner, 'mobile')
  for (let count = 0; count < 30; count++) {
    await receive(
      owner,
      ticketRumor(asker.keys, {
        type: 'question',
        questionId: crypto.randomUUID(),
        generation,
        text: 'x'.repeat(4000),
      }),
    )
  }
  expect((await listTickets(owner)).map(({ question }) => question.length)).toEqual([...Array(20).fill(200), 4000])
  expect(typesOf(await collect(owner, asker)).filter((type) => type === 'rejected').length).toBeGreaterThan(20)
})

test('past a budget no engine starts, the asker is told which it was, and usage adds it up', async () => {
  const { owner, send, seen, step } = await pair()
  const answer = { text: 'So.', confidence: 'sure', source: 'engine', citations: [] }
  const usage = { engine: 'api', inputTokens: 900, outputTokens: 100, costUsd: 0.25 }
  const tryOne = async () => {
    const id = await send()
    if (await step(id, startTicket)) await step(id, sendAnswer, answer, { usage })
    const { state, detail, limit } = await seen(id)
    return [state, detail, limit?.max]
  }
  await changeContact(owner, 'mobile', { tokensDaily: 1500 })
  const answered = ['answered', null, undefined]
  expect([await tryOne(), await tryOne(), await tryOne()]).toEqual([
    answered,
    answered,
    ['rejected', 'token_limit', 1500],
  ])
  await changeContact(owner, 'mobile', { tokensDaily: null })
  await setConfig(owner.store, 'tokens-daily', '3000')
  expect([await tryOne(), await tryOne()]).toEqual([answered, ['rejected', 'total_token_limit', 3000]])
  expect(await readUsage(owner, 1)).toMatchObject([{ contact: 'mobile', questions: 3, tokens: 3000, costUsd: 0.75 }])
})

test('the asker sees what a question waits for, and a late receipt does not turn that back', async () => {
  const { asker, owner, seen, step } = await pair()
  await share(owner)
  const { id, waitingFor } = await ask(asker, 'backend', 'Why?')
  const waits = async () => (await seen(id)).waitingFor
  const [, first] = await settle(asker, owner)
  expect([waitingFor, await waits()]).toEqual([null, 'responder'])
  await owner.store.transaction((tx) => tellWaiting(tx, owner, true))
  expect(await waits()).toBe('engine')
  await step(id, holdTicket)
  expect(await waits()).toBe('person')
  await receive(asker, first.rumor)
  expect(await waits()).toBe('person')
  await answerByHand(owner, id, { text: 'Not sure…', confidence: 'unknown' })
  expect(await seen(id)).toMatchObject({ waitingFor: null, answer: { by: 'person', confidence: 'unknown' } })
})

test('a withdrawn question ends on both sides, even if the withdrawal overtakes it', async () => {
  const { asker, owner, send, seen } = await pair()
  const withdrawn = { state: 'rejected', detail: 'withdrawn' }
  const first = await send()
  await withdrawQuestion(asker, first)
  expect([await seen(first), await getTicket(owner, first)]).toMatchObject([withdrawn, withdrawn])

  const { id } = await ask(asker, 'backend', 'Never mind?')
  const [question] = await collect(asker, owner)
  await withdrawQuestion(asker, id)
  await settle(asker, owner)
  await receive(owner, question)
  expect(await getTicket(owner, id)).toMatchObject(withdrawn)
  await expect(withdrawQuestion(asker, id)).rejects.toMatchObject({ code: 'not_withdrawable' })
})
