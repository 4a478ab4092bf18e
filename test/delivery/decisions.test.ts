import { expect, test } from 'vitest'
import { setConfig } from '../../src/core/config.ts'
import { answerByHand } from '../../src/core/tickets/answering.ts'
import { ask } from '../../src/core/tickets/asking.ts'
import { markAnswersRead } from '../../src/core/tickets/pruning.ts'
import { revoke } from '../../src/core/tickets/revoke.ts'
import { getTicket } from '../../src/core/tickets/tickets.ts'
import { DAY } from '../../src/core/time.ts'
import { carry, collect, receive } from '../support/people.ts'
import { quirkyRelay } from '../support/relay-quirky.ts'
import { held, peek } from '../support/wire.ts'
import { couple, deliverFor, moveClock, outboxOf, questionsAt, stateOf } from './helpers.ts'

test.each(['down', 'throttling'])(
  'an answer that waits for a relay that is %s never leaves after a revocation',
  async (how) => {
    let throttling = how === 'throttling'
    let refusals = 0
    const relay = await quirkyRelay({
      onFrame([type, event], visitor, proceed) {
        if (type !== 'EVENT' || !throttling) return proceed()
        if (peek(ana, event)?.message.type === 'answer') refusals++
        visitor.send('OK', event.id, false, 'rate-limited: slow down')
      },
    })
    const { ana, olga } = await couple(relay)
    const { id } = await ask(ana, 'olga', 'The secret?')
    await carry(ana, olga)
    await carry(olga, ana)
    if (!throttling) await relay.close()
    await answerByHand(olga, id, { text: 'Swordfish.' })
    const answering = await deliverFor(olga)
    await expect.poll(() => (throttling ? refusals > 0 : answering.health?.caughtUp)).toBe(true)

    await revoke(olga, 'ana')
    if (throttling) throttling = false
    else await relay.start()
    await deliverFor(ana)
    await expect
      .poll(() => getTicket(ana.store, id))
      .toMatchObject({ state: 'rejected', detail: 'revoked', answer: null })
    await expect.poll(() => outboxOf(olga)).toEqual([])
    expect(held(relay, ana, 'answer')).toEqual([])
    expect(await stateOf(olga, id)).toBe('rejected')
  },
)

test('history-days prunes old text and reopens no decision', async () => {
  const { ana, olga } = await couple(await quirkyRelay())
  const { id } = await ask(ana, 'olga', 'The old question?')
  const [question] = await carry(ana, olga)
  await answerByHand(olga, id, { text: 'The old answer.' })
  await carry(olga, ana)
  await markAnswersRead(ana.store, [await getTicket(ana.store, id)])
  for (const { store } of [ana, olga]) await setConfig(store, 'history-days', '1')
  const repeat = async () => {
    await receive(olga, question)
    return (await collect(olga, ana)).map(({ content }) => JSON.parse(content)).at(-1)
  }

  moveClock(2 * DAY)
  const couriers = await Promise.all([deliverFor(ana), deliverFor(olga)])
  await expect.poll(() => getTicket(ana.store, id)).toMatchObject({ state: 'answered', question: '', answer: null })
  for (const courier of couriers) await courier.stop()
  expect(await repeat(), 'the asker may still be repeating').toMatchObject({ type: 'answer', text: 'The old answer.' })

  moveClock(6 * DAY)
  const courier = await deliverFor(olga)
  await expect.poll(() => questionsAt(olga)).toEqual([''])
  await courier.stop()
  expect(await repeat()).toMatchObject({ type: 'rejected', reason: 'expired' })
  expect(await getTicket(olga.store, id)).toMatchObject({ state: 'answered', answer: null })
})
