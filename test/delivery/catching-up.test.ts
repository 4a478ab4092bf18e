import { expect, test, vi } from 'vitest'
import { listSetAside } from '../../src/core/courier/dispatch.ts'
import { sign, throwawayKeys } from '../../src/core/crypto/curve.ts'
import * as envelope from '../../src/core/crypto/envelope.ts'
import { createRumor } from '../../src/core/crypto/event.ts'
import { ask } from '../../src/core/tickets/asking.ts'
import { DAY, HOUR, toSeconds } from '../../src/core/time.ts'
import { json } from '../support/command.ts'
import { quirkyRelay } from '../support/relay-quirky.ts'
import { couple, deliverFor, moveClock, questionsAt, stateOf } from './helpers.ts'

const unseal = vi.spyOn(envelope, 'unseal')

test('a week of back-dated questions is read once from two relays, and a restart decrypts none again', async () => {
  const relays = await Promise.all([quirkyRelay({ cap: 7 }), quirkyRelay()])
  const { ana, olga, question } = await couple(...relays)
  const post = (wrap) => relays.map((relay) => relay.store(wrap))
  const texts = Array.from({ length: 28 }, (_, index) => `Question ${10 + index}?`)
  for (const text of texts) {
    post(await envelope.seal(ana.keys, olga.keys.pubkey, question(text)))
    moveClock(6 * HOUR - 1000)
  }
  post(sign(throwawayKeys(), { kind: 1059, tags: [['p', olga.keys.pubkey]], content: 'junk' }))

  unseal.mockClear()
  const first = await deliverFor(olga)
  await expect.poll(() => questionsAt(olga)).toEqual(texts)
  await expect.poll(() => first.health?.caughtUp).toBe(true)
  await first.stop()
  expect(unseal).toHaveBeenCalledTimes(29)

  post(await envelope.seal(ana.keys, olga.keys.pubkey, question('Question 99?')))
  const second = await deliverFor(olga)
  await expect.poll(() => second.health?.caughtUp).toBe(true)
  expect(await questionsAt(olga)).toEqual([...texts, 'Question 99?'])
  expect(unseal).toHaveBeenCalledTimes(30)
})

test('a copy with a spoilt signature does not keep the real wrap out', async () => {
  const relay = await quirkyRelay()
  const { ana, olga, question } = await couple(relay)
  const wrap = await envelope.seal(ana.keys, olga.keys.pubkey, question('Real?'))
  relay.store({ ...wrap, sig: '0'.repeat(128) })
  const courier = await deliverFor(olga)
  await expect.poll(() => courier.health?.caughtUp).toBe(true)
  expect(await questionsAt(olga)).toEqual([])
  relay.events.clear()
  relay.store(wrap)
  await expect.poll(() => questionsAt(olga)).toEqual(['Real?'])
})

test("a contact's question from a fast clock is reported, and admitted when its time comes; a stranger's is not kept", async () => {
  const relay = await quirkyRelay()
  const { ana, olga, question } = await couple(relay)
  const stranger = throwawayKeys()
  const early = createRumor(stranger.pubkey, {
    kind: 14,
    tags: [],
    content: 'hi',
    created_at: toSeconds(Date.now() + HOUR),
  })
  relay.store(await envelope.seal(stranger, olga.keys.pubkey, early))
  relay.store(await envelope.seal(ana.keys, olga.keys.pubkey, question('Early?', Date.now() + HOUR)))
  const courier = await deliverFor(olga)
  await expect.poll(() => courier.health?.caughtUp).toBe(true)
  expect(await listSetAside(olga.store)).toMatchObject([{ sender: ana.keys.pubkey, cause: 'dated_ahead' }])
  expect(await questionsAt(olga)).toEqual([])

  moveClock(HOUR, olga)
  await expect.poll(() => questionsAt(olga)).toEqual(['Early?'])
  await expect.poll(() => listSetAside(olga.store)).toEqual([])
})

test('a clock that jumps ten days ahead is named, and loses no question', async () => {
  const quirks = { clockOffset: 0 }
  const relay = await quirkyRelay(quirks)
  const { ana } = await couple(relay)
  const { id } = await ask(ana, 'olga', 'Is it on?')
  moveClock(10 * DAY)
  quirks.clockOffset = -10 * DAY
  const courier = await deliverFor(ana)
  await expect.poll(() => courier.health).toMatchObject({ caughtUp: true, relays: [{ trouble: 'clock' }] })
  ana.store.doorbell.ring()
  await courier.stop()
  expect(await stateOf(ana, id)).toBe('sending')

  moveClock(-10 * DAY)
  quirks.clockOffset = 0
  await deliverFor(ana)
  await expect.poll(() => stateOf(ana, id)).toBe('sent')
})

test('a message that a handler fails on is set aside and reported, blocks nothing, and is tried after a restart', async () => {
  const relay = await quirkyRelay()
  const { ana, olga, question } = await couple(relay)
  for (const text of ['One?', 'Poison?', 'Two?'])
    relay.store(await envelope.seal(ana.keys, olga.keys.pubkey, question(text)))
  const faulty = await deliverFor(olga, {
    async receive(tx, { rumor }) {
      if (!rumor.content.includes('Poison')) return false
      await tx.run("INSERT INTO preferences VALUES ('half-done', '1')")
      throw new Error('choked')
    },
  })
  await expect.poll(() => questionsAt(olga)).toEqual(['One?', 'Two?'])
  await faulty.stop()
  expect(await olga.store.get("SELECT 1 FROM preferences WHERE key = 'half-done'")).toBeUndefined()
  expect((await json(olga, 'status', '--offline')).setAside).toMatchObject([
    { sender: ana.keys.pubkey, cause: 'choked' },
  ])

  await deliverFor(olga)
  await expect.poll(() => questionsAt(olga)).toEqual(['One?', 'Poison?', 'Two?'])
  expect(await listSetAside(olga.store)).toEqual([])
})
