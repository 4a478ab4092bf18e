import { expect, onTestFinished, test, vi } from 'vitest'
import { updateContact } from '../../src/core/contacts/contacts.ts'
import { enqueue } from '../../src/core/courier/outbox.ts'
import { pauseAfterFailure, pauseAfterSend } from '../../src/core/courier/states.ts'
import { COURIER_TIMING } from '../../src/core/courier/timing.ts'
import { answerByHand } from '../../src/core/tickets/answering.ts'
import { ask } from '../../src/core/tickets/asking.ts'
import { getTicket } from '../../src/core/tickets/tickets.ts'
import { DAY, HOUR, MINUTE, SECOND } from '../../src/core/time.ts'
import { quirkyRelay } from '../support/relay-quirky.ts'
import { shorten } from '../support/waits.ts'
import { held } from '../support/wire.ts'
import { couple, deliverFor, moveClock, outboxOf, stateOf } from './helpers.ts'

test('the first try is unmined, and a retry is the same rumor in a mined wrap', async () => {
  const relay = await quirkyRelay()
  const { ana, olga } = await couple(relay)
  const { id } = await ask(ana, 'olga', 'Is it on?')
  await deliverFor(ana)
  await expect.poll(() => stateOf(ana, id)).toBe('sent')
  moveClock(10 * SECOND, ana)
  await expect.poll(() => held(relay, olga, 'question').length).toBeGreaterThan(1)

  const [first, second] = held(relay, olga, 'question')
  expect([...relay.events.values()][0].tags.map(([name]) => name)).toEqual(['p', 'expiration'])
  expect(second.work).toBe(16)
  expect(second.rumor).toEqual(first.rumor)
})

test('replies that wait to be mined again do not hold up a first try', async () => {
  const relay = await quirkyRelay()
  const { ana, olga, question } = await couple(relay)
  await ana.store.transaction(async (tx) => {
    for (let count = 0; count < 60; count++) {
      await enqueue(tx, {
        topic: 'again',
        subject: `${count}`,
        recipient: olga.keys.pubkey,
        rumor: question('Old?'),
        policy: 'again',
      })
    }
  })
  const { id } = await ask(ana, 'olga', 'New?')
  await deliverFor(ana)
  await expect.poll(() => stateOf(ana, id)).toBe('sent')
  expect(held(relay, olga, 'question').findIndex(({ message }) => message.text === 'New?')).toBeLessThan(20)
})

test('a contact who has not said that they take unmined wraps gets none', async () => {
  const relay = await quirkyRelay()
  const { ana, olga } = await couple(relay)
  await ana.store.transaction((tx) => updateContact(tx, olga.keys.pubkey, { accepts: [] }))
  await ask(ana, 'olga', 'Is it on?')
  await deliverFor(ana)
  await expect.poll(() => held(relay, olga, 'question')[0]?.work).toBe(16)
})

test.each([
  ['a question', (count: number) => pauseAfterSend('repeat', count), [4 * SECOND, 16 * SECOND, 64 * SECOND], 2 * HOUR],
  ['a request', (count: number) => pauseAfterSend('request', count), [10 * MINUTE, 40 * MINUTE, 160 * MINUTE], DAY],
  ['an announcement', (count: number) => pauseAfterSend('announcement', count), [MINUTE, 4 * MINUTE], DAY],
  ['a failure', pauseAfterFailure, [SECOND, 2 * SECOND, 4 * SECOND], 5 * MINUTE],
])('the pauses after %s grow to a ceiling, and vary by a quarter', (_, pause, firsts, ceiling) => {
  shorten(COURIER_TIMING, { retry: SECOND })
  for (const [count, usual] of [...firsts.map((each, index) => [index + 1, each]), [2000, ceiling]]) {
    const ratios = Array.from({ length: 50 }, () => pause(count) / usual)
    expect(ratios.every((ratio) => ratio >= 0.75 && ratio <= 1.25)).toBe(true)
    expect(new Set(ratios).size).toBeGreaterThan(10)
  }
})

test('a question is not called sent while no relay has it, and leaves when one is back', async () => {
  const relay = await quirkyRelay()
  const { ana } = await couple(relay)
  await relay.close()
  const { id } = await ask(ana, 'olga', 'Is it on?')
  await deliverFor(ana)
  await expect.poll(() => getTicket(ana.store, id)).toMatchObject({ state: 'sending', trouble: 'unreachable' })
  await relay.start()
  await expect.poll(() => getTicket(ana.store, id)).toMatchObject({ state: 'sent', trouble: null })
})

test('a try that falls due while the store is read sets no negative timer, which newer Node warns of', async () => {
  const { ana } = await couple(await quirkyRelay())
  const get = ana.store.get.bind(ana.store)
  let looks = 0
  ana.store.get = async (sql, ...values) =>
    sql.includes('min(due_at)') && ++looks < 3 ? { at: Date.now() - 5 } : get(sql, ...values)
  const timers = vi.spyOn(globalThis, 'setTimeout')
  onTestFinished(() => timers.mockRestore())
  await deliverFor(ana)
  await expect.poll(() => looks).toBeGreaterThan(2)
  expect(timers.mock.calls.filter(([, delay]) => delay < 0)).toEqual([])
})

test('a relay that refuses old dates gets a new one, and the others still get a back-dated wrap', async () => {
  const isRecent = ({ created_at }) => created_at > Date.now() / 1000 - 10
  const strict = await quirkyRelay({
    onFrame: ([type, event], visitor, proceed) =>
      type === 'EVENT' && !isRecent(event)
        ? visitor.send('OK', event.id, false, 'invalid: created_at too early')
        : proceed(),
  })
  const plain = await quirkyRelay()
  const { ana, olga } = await couple(strict, plain)
  for (const text of ['One?', 'Two?']) await ask(ana, 'olga', text)
  await deliverFor(ana)
  for (const relay of [strict, plain]) await expect.poll(() => held(relay, olga, 'question').length).toBeGreaterThan(1)
  expect([...plain.events.values()].every(isRecent)).toBe(false)
})

test('an answer that a relay took and lost is sent again when the asker repeats, and then all retries end', async () => {
  const relay = await quirkyRelay()
  const { ana, olga } = await couple(relay)
  const { id } = await ask(ana, 'olga', 'Is it on?')
  const [asking] = await Promise.all([deliverFor(ana), deliverFor(olga)])
  await expect.poll(() => stateOf(ana, id)).toBe('received')
  await asking.stop()
  await answerByHand(olga, id, { text: 'It is.' })
  await expect.poll(() => outboxOf(olga)).toEqual([])
  const [lost] = held(relay, ana, 'answer')
  relay.events.clear()

  moveClock(2 * MINUTE)
  await deliverFor(ana)
  await expect.poll(() => stateOf(ana, id)).toBe('answered')
  expect(held(relay, ana, 'answer')[0]).toMatchObject({ rumor: lost.rumor, work: 16 })
  expect(await outboxOf(ana)).toEqual([])
})

test('after seven days a question is lost, but not one whose answer is waiting on a relay', async () => {
  const relay = await quirkyRelay()
  const { ana, olga } = await couple(relay)
  const [answered, ignored] = [await ask(ana, 'olga', 'One?'), await ask(ana, 'olga', 'Two?')]
  const couriers = await Promise.all([deliverFor(ana), deliverFor(olga)])
  for (const { id } of [answered, ignored]) await expect.poll(() => stateOf(ana, id)).toBe('received')
  await couriers[0].stop()
  moveClock(DAY)
  await answerByHand(olga, answered.id, { text: 'Yes.' })
  await expect.poll(() => outboxOf(olga)).toEqual([])
  await couriers[1].stop()

  moveClock(6 * DAY + MINUTE)
  const expired: string[] = []
  await deliverFor(ana, { receive: async () => false, expired: async (_, { subject }) => void expired.push(subject) })
  await expect.poll(() => stateOf(ana, ignored.id)).toBe('lost')
  expect(await stateOf(ana, answered.id)).toBe('answered')
  expect(expired).toEqual([ignored.id])
})
