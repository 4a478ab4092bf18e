import { expect, onTestFinished, test, vi } from 'vitest'
import { listTickets } from '../../src/core/api/tickets.ts'
import { lookUpChannel } from '../../src/core/channels/channels.ts'
import { readLog } from '../../src/core/channels/messages.ts'
import { post } from '../../src/core/channels/post.ts'
import { ClockWatch } from '../../src/core/courier/clock.ts'
import { listSetAside } from '../../src/core/courier/dispatch.ts'
import { courierDuty } from '../../src/core/courier/duty.ts'
import { seal } from '../../src/core/crypto/envelope.ts'
import { tagValue } from '../../src/core/crypto/event.ts'
import type { Home } from '../../src/core/home.ts'
import { answerByHand } from '../../src/core/tickets/answering.ts'
import { ask } from '../../src/core/tickets/asking.ts'
import { DAY, HOUR, LIFETIME, MINUTE, toSeconds } from '../../src/core/time.ts'
import { states } from '../channels/support.ts'
import { befriend, carry, receive } from '../support/people.ts'
import { type Quirks, quirkyRelay } from '../support/relay-quirky.ts'
import { held } from '../support/wire.ts'
import { couple, deliverFor, moveClock, outboxOf, questionsAt, stateOf } from './helpers.ts'

async function bodiesAt(home: Home, name: string) {
  const channel = await lookUpChannel(home.store, name)
  return channel ? (await readLog(home.store, channel.id)).map(({ body }) => body) : []
}

test.each([
  ['while it runs', false],
  ['between two runs', true],
])('what was sent by a clock a day fast moves as soon as that is corrected, %s', async (_, restarts) => {
  const quirks = { clockOffset: 0 }
  const relay = await quirkyRelay(quirks)
  const { ana, olga } = await couple(relay)
  await befriend(ana, olga)
  moveClock(DAY)
  quirks.clockOffset = -DAY
  const { id } = await ask(ana, 'olga', 'Early?')
  await post(ana, '@olga', { reader: 'agent', body: 'First' })
  const fast = await deliverFor(ana)
  await expect.poll(async () => (await outboxOf(ana)).every(({ sends }) => sends > 0)).toBe(true)
  if (restarts) await fast.stop()

  quirks.clockOffset = 0
  moveClock(-DAY, ana)
  await post(ana, '@olga', { reader: 'agent', body: 'Second' })
  await Promise.all([deliverFor(olga), restarts && deliverFor(ana)])
  await expect.poll(() => bodiesAt(olga, '@ana')).toEqual(['First', 'Second'])
  await expect.poll(() => stateOf(ana, id)).toBe('received')
  await expect.poll(() => listSetAside(olga.store)).toEqual([])
})

test('an answer written by a fast clock arrives once that is corrected, though its row is long gone', async () => {
  const quirks = { clockOffset: 0 }
  const relay = await quirkyRelay(quirks)
  const { ana, olga } = await couple(relay)
  const { id } = await ask(ana, 'olga', 'When?')
  await carry(ana, olga)
  await carry(olga, ana)
  moveClock(DAY)
  quirks.clockOffset = -DAY
  await answerByHand(olga, id, { text: 'Tomorrow.' })
  const fast = await deliverFor(olga)
  await expect.poll(() => outboxOf(olga)).toEqual([])
  await fast.stop()

  moveClock(-DAY)
  quirks.clockOffset = 0
  await deliverFor(ana)
  await expect.poll(() => listSetAside(ana.store)).toMatchObject([{ cause: 'dated_ahead' }])
  await deliverFor(olga)
  await expect.poll(() => stateOf(ana, id)).toBe('answered')
})

/** A relay that refuses expired wraps, as most do. Its own clock is right when `clockOffset` undoes the test's. */
async function strictRelay() {
  const quirks: Quirks = {
    clockOffset: 0,
    onFrame([type, event], visitor, proceed) {
      const expiration = type === 'EVENT' && Number(tagValue(event, 'expiration'))
      const isExpired = expiration && expiration < toSeconds(Date.now() + quirks.clockOffset)
      return isExpired ? visitor.send('OK', event.id, false, 'invalid: event expired') : proceed()
    },
  }
  return { quirks, relay: await quirkyRelay(quirks) }
}

test('what a relay refused from a clock a month slow arrives once that is corrected', async () => {
  const { quirks, relay } = await strictRelay()
  const { ana, olga } = await couple(relay)
  await befriend(ana, olga)
  moveClock(-30 * DAY)
  quirks.clockOffset = 30 * DAY
  const { id } = await ask(ana, 'olga', 'Late?', { files: [{ name: 'error.log', text: 'It timed out.' }] })
  await post(ana, '@olga', { reader: 'agent', body: 'First' })
  const slow = await deliverFor(ana)
  await expect.poll(async () => (await outboxOf(ana)).every(({ failures }) => failures > 0)).toBe(true)
  await slow.stop()

  quirks.clockOffset = 0
  moveClock(30 * DAY)
  await Promise.all([deliverFor(olga), deliverFor(ana)])
  await expect.poll(() => stateOf(ana, id)).toBe('received')
  await expect.poll(() => states(ana, '@olga')).toEqual(['delivered'])
  expect(await bodiesAt(olga, '@ana')).toEqual(['First'])
})

test('a retry that a fast clock put off leaves when the clock is put back', async () => {
  const relay = await quirkyRelay()
  const { ana, olga } = await couple(relay)
  await ask(ana, 'olga', 'Anyone?')
  moveClock(HOUR)
  const fast = await deliverFor(ana)
  await expect.poll(async () => (await outboxOf(ana))[0].sends).toBe(1)
  await fast.stop()
  relay.events.clear()
  moveClock(-HOUR)
  await deliverFor(ana)
  await expect.poll(() => held(relay, olga, 'question').length).toBeGreaterThan(0)
})

test.each(['is down', 'gives no date'])(
  'nothing is given up by a clock that jumps ahead while the relay %s',
  async (how) => {
    const relay = await quirkyRelay({ undated: true })
    const { ana } = await couple(relay)
    if (how === 'is down') await relay.close()
    const { id } = await ask(ana, 'olga', 'Is it on?')
    moveClock(10 * DAY)
    const tidy = vi.fn()
    const courier = await deliverFor(ana, { receive: async () => false, tidy })
    await expect.poll(() => courier.health).toMatchObject({ caughtUp: true, confirmedTime: null, mayGiveUp: false })
    await courier.stop()
    expect([await stateOf(ana, id), tidy.mock.calls]).toEqual(['sending', []])
  },
)

test('the date that a relay gave before a jump does not confirm the clock after it', async () => {
  const quirks = { clockOffset: 0 }
  const { ana } = await couple(await quirkyRelay(quirks))
  const { id } = await ask(ana, 'olga', 'Is it on?')
  const courier = await deliverFor(ana)
  await expect.poll(() => courier.health?.mayGiveUp).toBe(true)
  await expect.poll(() => stateOf(ana, id)).toBe('sent')
  quirks.clockOffset = -10 * DAY
  moveClock(10 * DAY, ana)
  await expect.poll(() => courier.health).toMatchObject({ listening: true, relays: [{ trouble: 'clock' }] })
  await courier.stop()
  expect(await stateOf(ana, id)).toBe('sent')
})

test('a clock that jumps ahead in the middle of the housekeeping gives nothing up', async () => {
  const quirks = { clockOffset: 0 }
  const { ana, olga } = await couple(await quirkyRelay(quirks))
  await befriend(ana, olga)
  await post(ana, '@olga', { reader: 'agent', body: 'Unacknowledged' })
  const jump = vi.fn(async () => {
    quirks.clockOffset = -10 * DAY
    moveClock(10 * DAY)
  })
  const courier = await deliverFor(ana, { receive: async () => false, tidy: jump })
  await expect.poll(() => jump.mock.calls.length).toBe(1)
  await courier.stop()
  const [message] = await readLog(ana.store, (await lookUpChannel(ana.store, '@olga')).id)
  expect(message.state).toMatch(/^(sending|sent)$/)
})

test("with no relay's date, a day of running with no jump confirms the clock", () => {
  vi.useFakeTimers({ toFake: ['Date', 'performance'] })
  const clock = new ClockWatch()
  const verdictAfter = (running: number, jump = 0) => {
    vi.advanceTimersByTime(running)
    vi.setSystemTime(Date.now() + jump)
    return [clock.hasJumped(), clock.isConfirmed([])]
  }
  const verdicts = [verdictAfter(23 * HOUR), verdictAfter(2 * HOUR), verdictAfter(0, HOUR), verdictAfter(DAY)]
  const againstRelay = clock.isConfirmed([3 * DAY])
  vi.useRealTimers()
  expect(verdicts.join(' ')).toBe('false,false false,true true,false false,true')
  expect(againstRelay).toBe(false)
})

test('after an absence, all that the relay still holds is read, however far back it is dated', async () => {
  const relay = await quirkyRelay({ cap: 2 })
  const { ana, olga, question } = await couple(relay)
  const before = await deliverFor(olga)
  await expect.poll(() => before.health?.mayGiveUp).toBe(true)
  await before.stop()
  const texts = Array.from({ length: 12 }, (_, index) => `Question ${10 + index}?`)
  for (const text of texts) relay.store(await seal(ana.keys, olga.keys.pubkey, question(text)))
  moveClock(30 * DAY)
  expect([...relay.events.values()].every(({ created_at }) => created_at < toSeconds(Date.now() - 29 * DAY))).toBe(true)
  const seen: string[] = []
  await deliverFor(olga, { receive: async (_, { rumor }) => seen.push(JSON.parse(rumor.content).text) > 0 })
  await expect.poll(() => seen.toSorted()).toEqual(texts)
  expect(await questionsAt(olga)).toEqual([])
})

test('a recipient who missed the word that my clock was corrected gets it again with the next repeat', async () => {
  const relay = await quirkyRelay()
  const { ana, olga } = await couple(relay)
  moveClock(DAY)
  const { id } = await ask(ana, 'olga', 'Early?')
  moveClock(-DAY)
  // As if that word had been sent and noted, and Olga's home then restored.
  await ana.store.transaction(async (tx) => {
    await tx.run('DELETE FROM written_at')
    await tx.run('UPDATE outbox SET due_at = 0, paused_at = 0')
  })
  await Promise.all([deliverFor(ana), deliverFor(olga)])
  await expect.poll(() => stateOf(ana, id)).toBe('received')
})

test.each([
  { age: 0, jump: 10 * DAY, state: 'queued' },
  { age: LIFETIME - 10 * MINUTE, jump: 20 * MINUTE, state: 'queued' },
  { age: LIFETIME + 10 * MINUTE, jump: 20 * MINUTE, state: 'rejected' },
])('a question $age ms old is $state after a jump of $jump ms that the courier has yet to notice', async (row) => {
  const { olga, question } = await couple(await quirkyRelay())
  const courier = await deliverFor(olga)
  await expect.poll(() => courier.health?.mayGiveUp).toBe(true)
  const published = vi.spyOn(courierDuty, 'health').mockResolvedValue(courier.health)
  onTestFinished(() => published.mockRestore())
  await courier.stop()
  const asked = question('Still on?', Date.now() - row.age)
  moveClock(row.jump)
  await receive(olga, asked)
  expect(await listTickets(olga)).toMatchObject([{ state: row.state }])
})
