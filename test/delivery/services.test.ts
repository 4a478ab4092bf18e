// What the courier offers to every feature.
import { randomBytes } from 'node:crypto'
import { expect, onTestFinished, test } from 'vitest'
import { routeTo } from '../../src/core/contacts/contacts.ts'
import { Courier } from '../../src/core/courier/courier.ts'
import { awaitRelaysRead } from '../../src/core/courier/duty.ts'
import type { Handler } from '../../src/core/courier/handler.ts'
import { acknowledge } from '../../src/core/courier/notices.ts'
import { enqueue, withdraw, withdrawEverything } from '../../src/core/courier/outbox.ts'
import { courierHandler } from '../../src/core/courier/own-handler.ts'
import { pack } from '../../src/core/courier/packing.ts'
import { collectParcel, enqueueParcel } from '../../src/core/courier/parcels.ts'
import { seal } from '../../src/core/crypto/envelope.ts'
import { createRumor } from '../../src/core/crypto/event.ts'
import type { Home } from '../../src/core/home.ts'
import { DAY, toSeconds } from '../../src/core/time.ts'
import { online } from '../support/people.ts'
import { quirkyRelay } from '../support/relay-quirky.ts'
import { held, peek } from '../support/wire.ts'
import { couple, outboxOf, questionsAt } from './helpers.ts'

/** A courier with one made-up feature, and none of the real ones. */
function withFeature(home: Home, feature: Partial<Handler>) {
  const handler = { receive: async () => false, ...feature }
  const courier = new Courier(home, [handler, courierHandler(home, [handler], routeTo)], routeTo, () => {})
  onTestFinished(() => courier.stop())
}

const word = (from: Home, to: Home, type: string, tags: string[][] = []) => ({
  topic: type,
  subject: '',
  recipient: to.keys.pubkey,
  rumor: createRumor(from.keys.pubkey, { kind: 8060, tags, content: JSON.stringify({ type }) }),
})

test('a notice repeats until its recipient notes it, and its feature is told', async () => {
  const { ana, olga } = await couple(await quirkyRelay())
  const acknowledged: string[] = []
  await ana.store.transaction((tx) => enqueue(tx, { ...word(ana, olga, 'news'), policy: 'notice' }))
  withFeature(ana, { acknowledged: async (_, { topic }) => void acknowledged.push(topic) })
  await expect.poll(() => outboxOf(ana)).toMatchObject([{ sends: 1 }])
  withFeature(olga, { receive: (tx, incoming) => acknowledge(tx, olga.keys, incoming) })
  await expect.poll(() => acknowledged).toEqual(['news'])
  await expect.poll(() => outboxOf(ana)).toEqual([])
})

test('a veto that comes while a row waits on a throttling relay still keeps it from leaving', async () => {
  let closed = false
  const relay = await quirkyRelay({
    onFrame([type, event], visitor, proceed) {
      if (type !== 'EVENT' || closed) return proceed()
      closed = true
      visitor.send('OK', event.id, false, 'rate-limited: slow down')
    },
  })
  const { ana, olga } = await couple(relay)
  const vetoed: string[] = []
  await ana.store.transaction((tx) => enqueue(tx, { ...word(ana, olga, 'quote'), policy: 'once' }))
  withFeature(ana, { mayLeave: async () => !closed, vetoed: async (_, { topic }) => void vetoed.push(topic) })
  await expect.poll(() => vetoed).toEqual(['quote'])
  await expect.poll(() => outboxOf(ana)).toEqual([])
  expect(held(relay, olga, 'quote')).toEqual([])
})

test('a row whose check fails does not leave, and is not lost', async () => {
  const relay = await quirkyRelay()
  const { ana, olga } = await couple(relay)
  let checks = 0
  await ana.store.transaction((tx) => enqueue(tx, { ...word(ana, olga, 'quote'), policy: 'once' }))
  withFeature(ana, { mayLeave: () => Promise.reject(new Error(`no verdict ${++checks}`)) })
  await expect.poll(() => checks).toBe(1)
  expect([held(relay, olga, 'quote'), await outboxOf(ana)]).toMatchObject([[], [{ topic: 'quote' }]])
})

test('rows of a topic that waits for reading stay until one of my own relays has been read', async () => {
  const [mine, theirs] = await Promise.all([quirkyRelay(), quirkyRelay()])
  const { ana, olga } = await couple(mine)
  await mine.close()
  const route = { relays: [{ url: theirs.url, trusted: true }], unmined: true }
  await ana.store.transaction(async (tx) => {
    for (const type of ['careful', 'plain']) await enqueue(tx, { ...word(ana, olga, type), policy: 'once', route })
  })
  withFeature(ana, { waitsForReading: ['careful'] })
  await expect.poll(() => outboxOf(ana)).toMatchObject([{ topic: 'careful', failures: 0 }])
  await mine.start()
  await expect.poll(() => held(theirs, olga, 'careful').length).toBe(1)
})

test('everything for one recipient can be withdrawn, and no other row', async () => {
  const { ana, olga } = await couple()
  await ana.store.transaction(async (tx) => {
    for (const type of ['one', 'two']) await enqueue(tx, { ...word(ana, olga, type), policy: 'repeat' })
    await enqueue(tx, { ...word(ana, ana, 'mine'), policy: 'once' })
    await withdrawEverything(tx, olga.keys.pubkey)
  })
  expect((await outboxOf(ana)).map(({ topic }) => topic)).toEqual(['mine'])
})

test('a parcel arrives whole though a relay loses some of its chunks, and only those go again', async () => {
  const parts: number[] = []
  const relay = await quirkyRelay({
    onFrame([type, event], visitor, proceed) {
      const part = type === 'EVENT' && peek(olga, event)?.message.part
      const isLost = part && !parts.includes(part) && part % 3 === 0
      if (part) parts.push(part)
      isLost ? visitor.send('OK', event.id, true, '') : proceed()
    },
  })
  const { ana, olga } = await couple(relay)
  const bytes = randomBytes(130_000)
  const packed = pack([{ kind: 'file', name: 'a.diff', bytes }])
  const header = word(ana, olga, 'header', packed.tags)
  await ana.store.transaction((tx) => enqueueParcel(tx, { ...header, policy: 'repeat' }, packed))
  withFeature(ana, {})
  await expect.poll(() => outboxOf(ana)).toMatchObject([{ sends: 1 }])
  const whole: Uint8Array[] = []
  withFeature(olga, {
    async receive(tx, incoming) {
      if (incoming.rumor.id !== header.rumor.id) return false
      const pieces = await collectParcel(tx, olga.keys, incoming, { file: [1, 200_000] })
      if (Array.isArray(pieces)) whole.push(pieces[0].bytes)
      return true
    },
  })
  await expect.poll(() => whole.length).toBe(1)
  expect(bytes.equals(whole[0])).toBe(true)
  expect(parts.toSorted()).toEqual([1, 2, 3, 3, 4, 5, 6, 6, 7])
  await expect.poll(() => olga.store.all('SELECT 1 FROM held_parts')).toEqual([])
})

test("withdrawing a parcel's header takes its chunks back, and one past the receiver's limit is not kept", async () => {
  const { ana, olga } = await couple()
  const packed = pack([{ kind: 'file', name: 'a.diff', bytes: randomBytes(50_000) }])
  const header = word(ana, olga, 'header', packed.tags)
  await ana.store.transaction((tx) => enqueueParcel(tx, { ...header, policy: 'repeat' }, packed))
  expect(await outboxOf(ana)).toHaveLength(4)
  await ana.store.transaction((tx) => withdraw(tx, header))
  expect([await outboxOf(ana), await ana.store.all('SELECT 1 FROM outbox_parcels')]).toEqual([[], []])
  const incoming = { sender: ana.keys.pubkey, rumor: header.rumor, work: 0 }
  expect(await olga.store.transaction((tx) => collectParcel(tx, olga.keys, incoming, { file: [1, 1000] }))).toBe(
    'damaged',
  )
})

test('a note to myself goes to my own relays, which are asked to keep it for 90 days', async () => {
  const relay = await quirkyRelay()
  const { ana } = await couple(relay)
  const senders: string[] = []
  await ana.store.transaction((tx) => enqueue(tx, { ...word(ana, ana, 'note'), policy: 'once' }))
  withFeature(ana, { receive: async (_, { sender }) => senders.push(sender) > 0 })
  await expect.poll(() => senders).toEqual([ana.keys.pubkey])
  const expiration = [...relay.events.values()][0].tags.find(([name]) => name === 'expiration')
  expect(Number(expiration?.[1])).toBeGreaterThan(toSeconds(Date.now() + 89 * DAY))
})

test('the relays count as read only when one has ended and the rest have ended or failed', async () => {
  const delayed: (() => void)[] = []
  let slow = true
  const [quick, dead, late] = await Promise.all([
    quirkyRelay(),
    quirkyRelay(),
    quirkyRelay({ onFrame: (_frame, _visitor, proceed) => (slow ? void delayed.push(proceed) : proceed()) }),
  ])
  const { ana, olga, question } = await couple(quick, dead, late)
  late.store(await seal(ana.keys, olga.keys.pubkey, question('On the slow one?')))
  await dead.close()
  online(olga)
  await expect.poll(() => delayed.length).toBeGreaterThan(0)
  expect(await awaitRelaysRead(olga.store, 0, { timeout: 500 })).toBe(false)
  slow = false
  for (const proceed of delayed) proceed()
  expect(await awaitRelaysRead(olga.store, Date.now())).toBe(true)
  expect(await questionsAt(olga)).toEqual(['On the slow one?'])
  expect(await awaitRelaysRead(olga.store, Date.now() + 1), 'a later moment is proved on request').toBe(true)

  await Promise.all([quick.close(), late.close()])
  expect(await awaitRelaysRead(olga.store, Date.now() + 1, { timeout: 500 }), 'failing everywhere is not enough').toBe(
    false,
  )
})
