import { randomBytes } from 'node:crypto'
import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { afterEach, expect, test, vi } from 'vitest'
import { markRead, markReadByOwner } from '../../src/core/api/messages.ts'
import { findChannel } from '../../src/core/channels/channels.ts'
import { countMessages } from '../../src/core/channels/counts.ts'
import { setConfig } from '../../src/core/config.ts'
import { updateContact } from '../../src/core/contacts/contacts.ts'
import { DAY, SECOND } from '../../src/core/time.ts'
import { carry, collect, receive } from '../support/people.ts'
import { at, bodies, count, forged, logOf, pair, say, settle, states, story, tick, tidy, typeOf } from './support.ts'

afterEach(() => vi.useRealTimers())
const seconds = (count: number) => vi.setSystemTime(Date.now() + count * SECOND)
const later = (days: number) => vi.setSystemTime(Date.now() + days * DAY)

test('however messages are lost, repeated and shuffled, each is logged once, in order, and never called delivered before', async () => {
  const { ana, ben } = await pair()
  const long = randomBytes(30_000).toString('hex')
  const sent: string[] = []
  const fates = fc.array(fc.record({ copies: fc.integer({ min: 0, max: 2 }), delay: fc.nat(9) }), {
    minLength: 20,
    maxLength: 20,
  })
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.constantFrom('same', 'same', 'other', long), { minLength: 1, maxLength: 4 }),
      fates,
      async (texts, fate) => {
        for (const text of texts) sent.push((await say(ana, '@ben', text, { allowSecrets: true })).body)
        let turn = 0
        for (const [from, to] of [
          [ana, ben],
          [ben, ana],
          [ana, ben],
          [ben, ana],
        ]) {
          const copies = (await collect(from, to)).flatMap((rumor) => {
            const { copies, delay } = fate[turn++ % fate.length]
            return Array.from({ length: copies }, (_, copy) => ({ rumor, delay: delay * (copy + 1) }))
          })
          for (const { rumor } of copies.sort((one, other) => one.delay - other.delay)) await receive(to, rumor)
          const got = await bodies(ben, '@ana')
          expect(got).toEqual(sent.slice(0, got.length))
          expect((await states(ana, '@ben')).lastIndexOf('delivered')).toBeLessThan(got.length)
        }
        await settle(ana, ben)
        expect(await bodies(ben, '@ana')).toEqual(sent)
        expect(new Set(await states(ana, '@ben'))).toEqual(new Set(['delivered']))
      },
    ),
    { seed: 6, numRuns: 12, endOnFailure: true },
  )
  for (const home of [ana, ben])
    for (const table of ['outbox', 'parts', 'parcels', 'deliveries']) expect(await count(home, table)).toBe(0)
})

test('a message is sending, then sent, then delivered, and a batch costs one acknowledgement', async () => {
  const { ana, ben } = await pair()
  for (const text of 'abc') expect((await say(ana, '@ben', text)).state).toBe('sending')
  await carry(ana, ben)
  expect(await states(ana, '@ben')).toEqual(['sent', 'sent', 'sent'])
  expect((await carry(ben, ana)).map(typeOf)).toEqual(['ack'])
  expect(await states(ana, '@ben')).toEqual(['delivered', 'delivered', 'delivered'])
})

test('only the message that was lost is sent again', async () => {
  const { ana, ben } = await pair()
  for (const text of 'abc') await say(ana, '@ben', text)
  for (const rumor of (await collect(ana, ben)).slice(1)) await receive(ben, rumor)
  await carry(ana, ben)
  expect(await bodies(ben, '@ana')).toEqual([])
  await carry(ben, ana)
  expect((await carry(ana, ben)).filter(({ kind }) => kind === 14).map(({ content }) => content)).toEqual(['a'])
  expect(await bodies(ben, '@ana')).toEqual(['a', 'b', 'c'])
})

test('after a week a message is lost, says so, and lets through those behind it', async () => {
  const { ana, ben } = await pair()
  await say(ana, '@ben', 'never')
  await collect(ana, ben)
  later(5)
  await say(ana, '@ben', 'behind')
  await receive(
    ben,
    (await collect(ana, ben)).find(({ kind }) => kind === 14),
  )
  later(3)
  await tidy(ana)
  await settle(ana, ben)
  await tick(ben)
  await settle(ana, ben)
  expect(await story(ben, '@ana')).toEqual(['gap 1', 'behind'])
  expect(await states(ana, '@ben')).toEqual(['lost', 'delivered'])
})

test('a receiver who stops waiting for a gap does not acknowledge what fell in it', async () => {
  const { ana, ben } = await pair()
  for (const text of ['never', 'behind']) await say(ana, '@ben', text)
  await receive(ben, (await collect(ana, ben))[1])
  later(8)
  await tidy(ben)
  await carry(ben, ana)
  expect(await bodies(ben, '@ana')).toEqual(['behind'])
  expect(await states(ana, '@ben')).toEqual(['sent', 'delivered'])
})

test('a receiver who has lost their count, or a sender who has lost theirs, goes on', async () => {
  const { ana, ben } = await pair()
  const arrivals = {
    fiftieth: at(ben, 50, 50),
    'counted twice': at(ben, 50, 50),
    'new home': at(ben, 1, 1, 'f'.repeat(16)),
    'far on': at(ben, 999_999_999_999, 999_999_999_999),
  }
  for (const [text, position] of Object.entries(arrivals)) {
    await receive(ben, forged(ana, text, [position]))
    await tick(ben)
  }
  expect(await bodies(ben, '@ana')).toEqual(Object.keys(arrivals))
})

test('a dropped message holds the others for a minute; then the gap is marked, and it is logged whole when it comes', async () => {
  const { ana, ben } = await pair()
  const bytes = randomBytes(50_000)
  await say(ana, '@ben', 'a')
  await say(ana, '@ben', 'b', { files: [{ name: 'b.bin', bytes }] })
  await say(ana, '@ben', 'c')
  const [a, header, chunk, , , c] = await collect(ana, ben)
  for (const rumor of [a, c]) await receive(ben, rumor)
  // Each part that comes starts the minute again.
  for (const part of [chunk, header]) {
    seconds(50)
    await tick(ben)
    await receive(ben, part)
  }
  seconds(50)
  await tick(ben)
  expect([await story(ben, '@ana'), (await countMessages(ben.store)).heldBack]).toEqual([['a'], 2])
  seconds(11)
  await tick(ben)
  await say(ana, '@ben', 'd')
  await receive(
    ben,
    (await collect(ana, ben)).find(({ content }) => content === 'd'),
  )
  await carry(ben, ana)
  expect(await story(ben, '@ana')).toEqual(['a', 'gap 1', 'c', 'd'])
  expect(await states(ana, '@ben')).toEqual(['delivered', 'sent', 'delivered', 'delivered'])
  expect(await countMessages(ana.store)).toMatchObject({ unacknowledged: 1, lost: 0 })

  await settle(ana, ben)
  expect(await story(ben, '@ana')).toEqual(['a', 'gap 1', 'c', 'd', 'b (late)'])
  expect(readFileSync((await logOf(ben, '@ana'))[4].files[0].path).equals(bytes)).toBe(true)
  expect(new Set(await states(ana, '@ben'))).toEqual(new Set(['delivered']))
  for (const home of [ana, ben]) for (const table of ['outbox', 'parts']) expect(await count(home, table)).toBe(0)
})

test('a gap is released within a minute even if the clock was put back meanwhile', async () => {
  const { ana, ben } = await pair()
  later(1)
  await receive(ben, forged(ana, 'second', [at(ben, 2)]))
  later(-1)
  await tick(ben)
  seconds(61)
  await tick(ben)
  expect(await story(ben, '@ana')).toEqual(['gap 1', 'second'])
})

test('a version 1.0 sender is never told that a gap has arrived, and is asked for it', async () => {
  const { ana, ben } = await pair()
  for (const n of [1, 3, 4]) await receive(ben, forged(ana, `#${n}`, [at(ben, n)]))
  seconds(61)
  await tick(ben)
  await receive(ben, forged(ana, { type: 'sync' }, [at(ben, 4)]))
  const replies = (await collect(ben, ana)).map(({ content }) => JSON.parse(content))
  const acknowledged = replies.filter(({ type }) => type === 'ack').map(({ first, last }) => `${first}-${last}`)
  expect(new Set(acknowledged)).toEqual(new Set(['1-1', '3-4']))
  expect(replies.at(-1)).toMatchObject({ type: 'gaps', next: 2, last: 2, have: {} })
})

test('an acknowledgement of more than was sent counts for nothing', async () => {
  const { ana, ben } = await pair()
  await say(ana, '@ben', 'one')
  const [{ tags }] = await collect(ana, ben)
  const stream = tags.find(([name]) => name === 'at')[2]
  await receive(ana, forged(ben, { type: 'ack', stream, first: 1, last: 2, refused: [] }))
  expect(await states(ana, '@ben')).toEqual(['sent'])
})

test('a plain client is sent nothing but the message, which stays sent for good', async () => {
  const { ana, ben } = await pair()
  await ana.store.transaction((tx) => updateContact(tx, ben.keys.pubkey, { accepts: [] }))
  await say(ana, '@ben', 'hello')
  await expect(say(ana, '@ben', 'long '.repeat(9000))).rejects.toMatchObject({ code: 'plain_peer' })
  expect([...(await collect(ana, ben)), ...(await collect(ana, ben))].map(typeOf)).toEqual(['chat'])
  later(8)
  await tidy(ana)
  expect(await states(ana, '@ben')).toEqual(['sent'])
  expect(await count(ana, 'parcels')).toBe(0)
})

test('history-days prunes what has been read, keeps seq rising, and lets no repeat back in', async () => {
  const { ana, ben } = await pair()
  await setConfig(ben.store, 'history-days', '1')
  for (const text of ['read', 'unread']) await say(ana, '@ben', text)
  const rumors = await carry(ana, ben)
  await markReadByOwner(ben, (await findChannel(ben.store, '@ana')).id, 1)
  later(2)
  await tidy(ben)
  await receive(ben, rumors[0])
  await say(ana, '@ben', 'new')
  await carry(ana, ben)
  expect((await logOf(ben, '@ana')).map(({ seq, body }) => [seq, body])).toEqual([
    [2, 'unread'],
    [3, 'new'],
  ])
})

test('history-days spares a message until its addressee has read it, whoever else has', async () => {
  const { ana } = await pair()
  await setConfig(ana.store, 'history-days', '1')
  const forWeb = await say(ana, 'work', 'for web', { reader: 'api', to: 'web' })
  const forAll = await say(ana, 'work', 'for all', { reader: 'api' })
  const afterReading = async (reader, message) => {
    await markRead(ana, reader, [message])
    later(2)
    await tidy(ana)
    return bodies(ana, 'work')
  }
  expect(await afterReading('api', forAll)).toEqual(['for web', 'for all'])
  expect(await afterReading('ops', forAll)).toEqual(['for web'])
  expect(await afterReading('web', forWeb)).toEqual([])
})
