import { expect, test } from 'vitest'
import { getContact, updateContact } from '../../src/core/contacts/contacts.ts'
import { setUp, whoami } from '../../src/core/contacts/profile.ts'
import { meetAt } from '../../src/core/courier/meeting-relays.ts'
import { advertised } from '../../src/core/courier/my-relays.ts'
import { seal } from '../../src/core/crypto/envelope.ts'
import { answerByHand } from '../../src/core/tickets/answering.ts'
import { ask } from '../../src/core/tickets/asking.ts'
import { DAY } from '../../src/core/time.ts'
import { quirkyRelay } from '../support/relay-quirky.ts'
import { held } from '../support/wire.ts'
import { couple, deliverFor, moveClock, outboxOf, questionsAt, stateOf } from './helpers.ts'

test('changing my relays reaches my contacts, and loses nothing that was on its way to the old ones', async () => {
  const [old, fresh] = await Promise.all([quirkyRelay(), quirkyRelay()])
  const { ana, olga } = await couple(old)
  await setUp(ana, { relays: [old.url, fresh.url] })
  const { id } = await ask(ana, 'olga', 'In flight?')
  const asking = await deliverFor(ana)
  await expect.poll(() => stateOf(ana, id)).toBe('sent')
  await asking.stop()

  await setUp(olga, { relays: [fresh.url] })
  const [answering] = await Promise.all([deliverFor(olga), deliverFor(ana)])
  await expect.poll(async () => (await getContact(ana.store, olga.keys.pubkey))?.relays).toEqual([fresh.url])
  await expect.poll(() => stateOf(olga, id)).toBe('queued')
  await answerByHand(olga, id, { text: 'Arrived.' })
  await expect.poll(() => stateOf(ana, id)).toBe('answered')
  for (const home of [ana, olga]) await expect.poll(() => outboxOf(home)).toEqual([])

  await ask(ana, 'olga', 'After?')
  await expect.poll(() => questionsAt(olga)).toContain('After?')
  expect(held(old, olga, 'question').map(({ message }) => message.text)).not.toContain('After?')
  moveClock(9 * DAY + 1000, olga)
  await expect.poll(() => answering.health?.relays.map(({ url }) => url)).toEqual([fresh.url])
})

test('a question stuck behind a dead relay leaves as soon as its recipient names a new one', async () => {
  const [dead, shared] = await Promise.all([quirkyRelay(), quirkyRelay()])
  const { ana, olga } = await couple(shared)
  await ana.store.transaction((tx) =>
    updateContact(tx, olga.keys.pubkey, { relays: [dead.url], trustedRelays: [dead.url] }),
  )
  await dead.close()
  const { id } = await ask(ana, 'olga', 'Anyone?')
  // As after an hour of failures.
  await ana.store.transaction((tx) => tx.run('UPDATE outbox SET failures = 20'))
  await deliverFor(ana)
  await expect.poll(async () => (await outboxOf(ana))[0].failures).toBeGreaterThan(20)
  await setUp(olga, { relays: [shared.url, dead.url] })
  await deliverFor(olga)
  await expect.poll(() => stateOf(ana, id)).toBe('received')
})

test('a relay on which I meet a peer is read, and appears in no link or relay list', async () => {
  const [mine, meeting] = await Promise.all([quirkyRelay(), quirkyRelay()])
  const { ana, olga, question } = await couple(mine)
  await deliverFor(olga)
  await olga.store.transaction(async (tx) => {
    await meetAt(tx, ana.keys.pubkey, meeting.url)
    await advertised.write(tx, true)
  })
  meeting.store(await seal(ana.keys, olga.keys.pubkey, question('Here?')))
  await expect.poll(() => questionsAt(olga)).toEqual(['Here?'])
  await expect
    .poll(() => [...mine.events.values()].find(({ kind }) => kind === 10050)?.tags.filter(([name]) => name === 'relay'))
    .toEqual([['relay', mine.url]])
  expect((await whoami(olga)).relays).toEqual([mine.url])
})

test('a relay that I left before a long absence is read once more before it is forgotten', async () => {
  const [old, fresh] = await Promise.all([quirkyRelay(), quirkyRelay()])
  const { ana, olga, question } = await couple(old)
  await setUp(olga, { relays: [fresh.url] })
  moveClock(8 * DAY)
  old.store(await seal(ana.keys, olga.keys.pubkey, question('Still there?')))
  moveClock(3 * DAY)
  const courier = await deliverFor(olga)
  await expect.poll(() => questionsAt(olga)).toEqual(['Still there?'])
  await expect.poll(() => courier.health?.relays.map(({ url }) => url)).toEqual([fresh.url])
})
