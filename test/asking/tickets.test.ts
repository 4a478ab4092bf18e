import { afterEach, expect, test, vi } from 'vitest'
import { listTickets } from '../../src/core/api/tickets.ts'
import { setConfig } from '../../src/core/config.ts'
import { ticketRumor } from '../../src/core/contacts/wire.ts'
import { answerByHand } from '../../src/core/tickets/answering.ts'
import { ask } from '../../src/core/tickets/asking.ts'
import { revoke } from '../../src/core/tickets/revoke.ts'
import { getTicket } from '../../src/core/tickets/tickets.ts'
import { holdTicket, mayStart } from '../../src/core/tickets/turns.ts'
import { DAY } from '../../src/core/time.ts'
import { carry, collect, introduce, person, receive } from '../support/people.ts'

afterEach(() => vi.useRealTimers())

const types = (rumors) => rumors.map(({ content }) => JSON.parse(content).type)

async function introduced() {
  const [asker, owner] = [await person('mobile'), await person('backend')]
  await introduce(asker, owner)
  const send = async () => {
    const { id } = await ask(asker, 'backend', 'Why?')
    await carry(asker, owner)
    return id
  }
  const seen = async (id: string) => {
    await carry(owner, asker)
    return getTicket(asker.store, id)
  }
  return { asker, owner, send, seen }
}

test('a ticket shows each state only once it is true', async () => {
  const { asker, owner, seen } = await introduced()
  const { id, state } = await ask(asker, 'backend', 'Why?')
  expect(state).toBe('sending')
  const [question] = await collect(asker, owner)
  expect(await seen(id)).toMatchObject({ state: 'sent' })
  await receive(owner, question)
  expect(await seen(id)).toMatchObject({ state: 'received', answer: null })
  await answerByHand(owner, id, { text: 'Because.' })
  expect(await seen(id)).toMatchObject({
    state: 'answered',
    answer: { text: 'Because.', confidence: 'likely', by: 'person' },
  })
  expect(await collect(asker, owner)).toEqual([])
})

test('a repeated question gets the same receipt and outcome, until the permission ends', async () => {
  const { asker, owner, send } = await introduced()
  await answerByHand(owner, await send(), { text: 'Because.' })
  const first = await collect(owner, asker)
  expect(types(first)).toEqual(['receipt', 'answer'])
  await carry(asker, owner)
  expect(await collect(owner, asker)).toEqual(first)
  await revoke(owner, 'mobile')
  await carry(asker, owner)
  expect(types(await collect(owner, asker))).not.toContain('answer')
  expect(await listTickets(owner)).toHaveLength(1)
})

test('revoking ends open tickets and stops an answer on its way, which its ticket keeps', async () => {
  const { owner, send, seen } = await introduced()
  const [open, unsent] = [await send(), await send()]
  await answerByHand(owner, unsent, { text: 'Because.' })
  await revoke(owner, 'mobile')
  const ended = { state: 'rejected', reason: 'stale_generation', answer: null, mayHaveArrived: false }
  expect([await seen(open), await seen(unsent), await getTicket(owner.store, open)]).toMatchObject([
    ended,
    ended,
    ended,
  ])
  expect(await getTicket(owner.store, unsent)).toMatchObject({
    ...ended,
    answer: { text: 'Because.' },
    mayHaveArrived: true,
  })
})

test('questions past questions-open wait their turn, and an answer makes room', async () => {
  const { owner, send, seen } = await introduced()
  await setConfig(owner.store, 'questions-open', '1')
  const [first, second] = [await send(), await send()]
  await owner.store.transaction(async (tx) => holdTicket(tx, owner, await getTicket(tx, first)))
  expect([await seen(second), await mayStart(owner, second)]).toMatchObject([
    { state: 'received', waitingFor: 'person' },
    false,
  ])
  await answerByHand(owner, first, { decline: true })
  expect(await mayStart(owner, second)).toBe(true)
})

test("the daily quota is each contact's own, and lifts after a day", async () => {
  const { owner, send, seen } = await introduced()
  await setConfig(owner.store, 'questions-daily', '1')
  await send()
  expect(await seen(await send())).toMatchObject({ reason: 'limit', detail: 'daily_limit' })
  const other = await person('web')
  await introduce(other, owner)
  const { id } = await ask(other, 'backend', 'And me?')
  await carry(other, owner)
  expect(await getTicket(owner.store, id)).toMatchObject({ state: 'queued' })
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + DAY + 1000 })
  expect(await seen(await send())).toMatchObject({ state: 'received' })
})

test("a stranger's question gets no reply and no storage", async () => {
  const [stranger, owner] = [await person('web'), await person('backend')]
  await receive(
    owner,
    ticketRumor(stranger.keys, { type: 'question', questionId: crypto.randomUUID(), generation: 1, text: 'Why?' }),
  )
  expect([await listTickets(owner), await collect(owner, stranger)]).toEqual([[], []])
})

test('only the contact who was asked can answer', async () => {
  const { asker, send, seen } = await introduced()
  const other = await person('web')
  await introduce(asker, other)
  const questionId = await send()
  await receive(
    asker,
    ticketRumor(other.keys, { type: 'answer', questionId, text: 'No.', source: 'web', confidence: 'seguro' }),
  )
  expect(await seen(questionId)).toMatchObject({ state: 'received', answer: null })
})

test("a question that reuses another contact's id gets a ticket of its own", async () => {
  const { owner, send } = await introduced()
  const other = await person('web')
  await introduce(other, owner)
  const questionId = await send()
  await answerByHand(owner, questionId, { text: 'For mobile alone.' })
  const { generation } = await ask(other, 'backend', 'Hello?')
  await receive(owner, ticketRumor(other.keys, { type: 'question', questionId, generation, text: 'Why?' }))
  expect(types(await collect(owner, other))).toEqual(['receipt'])
  expect(new Set((await listTickets(owner)).map(({ id }) => id)).size).toBe(2)
})
