import { randomBytes } from 'node:crypto'
import { afterEach, expect, test, vi } from 'vitest'
import { acceptInvitation, invite, kick } from '../../src/core/channels/membership.ts'
import { listChannels } from '../../src/core/channels/overview.ts'
import { DAY, MINUTE } from '../../src/core/time.ts'
import { befriend, carry, collect, person, receive } from '../support/people.ts'
import { backUp, bodies, forged, logOf, pair, say, settle, states, story, tick, tidy, trio } from './support.ts'

afterEach(() => vi.useRealTimers())
const files = [{ name: 'patch.bin', bytes: randomBytes(30_000) }]
const memberKeys = async (home) => (await listChannels(home))[0].members.map(({ pubkey }) => pubkey).sort()

/** Ana sends one message, is copied, and sends three more. Gives the copy, and all that Ben acknowledged. */
async function restoredSender() {
  const { ana, ben } = await pair()
  await say(ana, '@ben', '1')
  await carry(ana, ben)
  const restored = await backUp(ana)
  const acks = []
  for (const text of '234') {
    await say(ana, '@ben', text)
    await carry(ana, ben)
    acks.push(...(await carry(ben, ana)))
  }
  vi.setSystemTime(Date.now() + MINUTE)
  return { restored, ben, acks }
}

test('an old acknowledgement does not settle what a restored sender numbers the same, and that still arrives', async () => {
  const { restored, ben, acks } = await restoredSender()
  await say(restored, '@ben', 'after', { files })
  await collect(restored, ben)
  for (const ack of acks) await receive(restored, ack)
  expect(await states(restored, '@ben')).toEqual(['delivered', 'sent'])
  await say(restored, '@ben', 'next')
  await settle(restored, ben)
  expect((await bodies(ben, '@ana')).sort()).toEqual(['1', '2', '3', '4', 'after', 'next'])
  expect((await logOf(ben, '@ana')).flatMap((message) => message.files)).toMatchObject([{ size: 30_000 }])
  expect(await states(restored, '@ben')).toEqual(['delivered', 'delivered', 'delivered'])
})

test('nor does an old one from version 1.0, which has only numbers', async () => {
  const { restored, ben, acks } = await restoredSender()
  await say(restored, '@ben', 'after', { files })
  const [header] = (await collect(restored, ben)).filter(({ kind }) => kind === 14)
  await restored.store.transaction((tx) => tx.run('UPDATE deliveries SET asked = 0'))
  for (const { content, created_at } of acks) {
    await receive(restored, forged(ben, { ...JSON.parse(content), ids: undefined }, [], created_at))
  }
  expect(await states(restored, '@ben')).toEqual(['delivered', 'sent'])
  await say(restored, '@ben', 'next')
  const [next] = (await collect(restored, ben)).filter(({ kind }) => kind === 14)
  expect([header, next].map(({ tags }) => tags.find(([name]) => name === 'at')[3])).toEqual(['2', '5'])
})

test.each([
  ['abcd', ''],
  ['badc', 'ac'],
  ['dabc', 'abc'],
  ['cbad', 'ba'],
  ['acbd', 'b'],
])("a restored sender's messages that come as %s are marked late only where overtaken", async (order, overtaken) => {
  const { restored, ben } = await restoredSender()
  for (const text of 'abcd') await say(restored, '@ben', text)
  const rumors = await collect(restored, ben)
  for (const text of order)
    await receive(
      ben,
      rumors.find(({ content }) => content === text),
    )
  const log = (await logOf(ben, '@ana')).slice(4)
  const textOf = (messages) => messages.map(({ body }) => body).join('')
  expect([textOf(log), textOf(log.filter(({ late }) => late))]).toEqual([order, overtaken])
})

test('two messages with one number, both still on the relay, are each logged whole', async () => {
  const { ana, ben } = await pair()
  await say(ana, '@ben', 'first')
  const restored = await backUp(ana)
  await say(ana, '@ben', 'before', { files })
  await say(restored, '@ben', 'after', { files: [{ name: 'other.bin', bytes: randomBytes(30_000) }] })
  const [one, other] = [await collect(ana, ben), await collect(restored, ben)]
  for (const rumor of one.flatMap((each, index) => [each, other[index]]).reverse()) await receive(ben, rumor)
  const log = await logOf(ben, '@ana')
  expect(log.map(({ body }) => body).sort()).toEqual(['after', 'before', 'first'])
  expect(log.flatMap((message) => message.files.map(({ problem }) => problem))).toEqual([undefined, undefined])
})

test('a restored receiver gets in order what the relay still has, and is shown the gap for the rest', async () => {
  const { ana, ben } = await pair()
  await say(ana, '@ben', '1')
  await settle(ana, ben)
  const restored = await backUp(ben)
  const onRelay = []
  for (const text of '2345') {
    await say(ana, '@ben', text)
    onRelay.push(...(await carry(ana, ben)))
    await settle(ben, ana)
  }
  for (const rumor of onRelay.filter(({ content }) => '45'.includes(content)).reverse()) await receive(restored, rumor)
  await tick(restored)
  expect(await story(restored, '@ana')).toEqual(['1', 'gap 2', '4', '5'])
})

test('a kick after a restore takes them out for everybody', async () => {
  const { ana, ben, cy } = await trio()
  const restored = await backUp(ana)
  await befriend(ana, await person('dee'))
  await invite(ana, 'work', 'dee')
  await settle(ana, ben, cy)
  vi.setSystemTime(Date.now() + MINUTE)
  await kick(restored, 'work', 'cy')
  await settle(restored, ben, cy)
  await say(ben, 'work', 'not for cy')
  expect(await collect(ben, cy)).toEqual([])
  expect((await listChannels(cy))[0].state).toBe('kicked')
})

test('a restored creator learns from its own notes whom it kicked and whom it let in', async () => {
  const { ana, ben, cy } = await trio()
  const dee = await person('dee')
  await befriend(ana, dee)
  const restored = await backUp(ana)
  await kick(ana, 'work', 'cy')
  await invite(ana, 'work', 'dee')
  await settle(ana, ben, cy, dee)
  await acceptInvitation(dee, 'work')
  const onRelay = [...(await collect(ana, ana)).reverse(), ...(await collect(dee, ana))]
  await settle(dee, ben)
  for (const rumor of onRelay) await receive(restored, rumor)
  await settle(restored, ben, cy, dee)
  await say(restored, 'work', 'after')
  await settle(restored, ben, cy, dee)
  expect(await Promise.all([ben, cy, dee].map((home) => bodies(home, 'work')))).toEqual([['after'], [], ['after']])
  expect(await memberKeys(ben)).toEqual([ana.keys.pubkey, dee.keys.pubkey].sort())
})

test('a receiver restored from an old backup is shown the gap even if the sender writes no more', async () => {
  const { ana, ben } = await pair()
  await say(ana, '@ben', '1')
  await settle(ana, ben)
  await tidy(ben)
  const restored = await backUp(ben)
  for (const text of '23') await say(ana, '@ben', text)
  await settle(ana, ben)
  vi.setSystemTime(Date.now() + 10 * DAY)
  for (const home of [ben, restored]) {
    await tidy(home)
    await settle(home, ana)
    await tick(home)
  }
  await say(ana, '@ben', '4')
  expect(await story(ben, '@ana')).toEqual(['1', '2', '3'])
  expect(await story(restored, '@ana')).toEqual(['1', 'gap 2'])
  await settle(ana, restored)
  expect(await story(restored, '@ana')).toEqual(['1', 'gap 2', '4'])
})
