import { expect, test } from 'vitest'
import { routeTo } from '../../src/core/contacts/contacts.ts'
import { Intake } from '../../src/core/courier/intake.ts'
import { markSeen, trimSeen } from '../../src/core/courier/seen.ts'
import { sign, throwawayKeys } from '../../src/core/crypto/curve.ts'
import { seal } from '../../src/core/crypto/envelope.ts'
import { createRumor } from '../../src/core/crypto/event.ts'
import type { Home } from '../../src/core/home.ts'
import { receive } from '../support/people.ts'
import { quirkyRelay } from '../support/relay-quirky.ts'
import { couple, deliverFor, outboxOf, questionsAt } from './helpers.ts'

/** NIP-44 refuses this content at a glance, which keeps the tests quick. */
const junk = ({ keys }: Home, count: number, size: number) =>
  Array.from({ length: count }, () =>
    sign(throwawayKeys(), { kind: 1059, tags: [['p', keys.pubkey]], content: '#'.repeat(size) }),
  )

test('a mined question goes ahead of a flood, and what does not fit in memory is let go and asked for again', async () => {
  const { ana, olga, question } = await couple()
  const wrap = await seal(ana.keys, olga.keys.pubkey, question('Through?'), { bits: 16 })
  const seen = async (db = olga.store) => (await db.get<{ count: number }>('SELECT count(*) AS count FROM seen'))?.count
  const ahead: unknown[] = []
  const problems: unknown[] = []
  const intake = new Intake(olga, [{ receive: async (tx) => ahead.push(await seen(tx)) > 0 }], routeTo, {
    onDropped: () => problems.push('dropped'),
    onError: (error) => problems.push(error),
  })
  const flood = junk(olga, 300, 80_000)
  for (const event of [...flood.slice(0, 150), wrap, ...flood.slice(150)]) intake.offer(event)
  await intake.stored()
  expect(ahead).toHaveLength(1)
  expect(ahead[0]).toBeLessThan(70)
  expect(await seen()).toBeLessThan(250)
  expect(problems).toEqual(['dropped'])
})

test('an unmined question that a flood crowds out is read from the relay afterwards', async () => {
  const relay = await quirkyRelay()
  const { ana, olga, question } = await couple(relay)
  const courier = await deliverFor(olga)
  await expect.poll(() => courier.health?.caughtUp).toBe(true)
  const wrap = await seal(ana.keys, olga.keys.pubkey, question('Through?'))
  const flood = junk(olga, 320, 80_000)
  // The store is kept busy, so that the queue must overflow.
  await olga.store.transaction(async () => {
    for (const event of [...flood, wrap]) relay.store(event)
    await expect.poll(() => [...relay.visitors].every(({ socket }) => socket.bufferedAmount === 0)).toBe(true)
  })
  await expect.poll(() => questionsAt(olga)).toEqual(['Through?'])
})

test("a stranger's well-formed question gets no reply and no storage", async () => {
  const { olga, question } = await couple()
  expect(await receive(olga, createRumor(throwawayKeys().pubkey, question('Who am I?')))).toBe(false)
  expect([await questionsAt(olga), await outboxOf(olga)]).toEqual([[], []])
})

test("at most 50,000 of strangers' wraps are remembered, and they push out none of a contact's", async () => {
  const { olga } = await couple()
  await olga.store.transaction(async (tx) => {
    await markSeen(tx, [['mine', false]])
    await markSeen(
      tx,
      Array.from({ length: 50_100 }, (_, index) => [`junk ${index}`, true]),
    )
    await trimSeen(tx)
  })
  expect(await olga.store.all('SELECT stranger, count(*) AS count FROM seen GROUP BY 1')).toEqual([
    { stranger: 0, count: 1 },
    { stranger: 1, count: 50_000 },
  ])
})
