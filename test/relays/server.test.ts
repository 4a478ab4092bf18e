import { once } from 'node:events'
import fc from 'fast-check'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { WebSocket } from 'ws'
import { sign, throwawayKeys } from '../../src/core/crypto/curve.ts'
import type { Keys } from '../../src/core/crypto/keys.ts'
import { DAY, toSeconds } from '../../src/core/time.ts'
import { testRelay } from '../support/relay.ts'
import type { Frame } from '../support/relay-quirky.ts'
import { client, own, wrapFor } from './helpers.ts'

/** A client that speaks bare frames. */
async function visit(relay: { url: string }) {
  const socket = new WebSocket(relay.url)
  onTestFinished(() => socket.terminate())
  const frames: Frame[] = []
  socket.on('message', (data) => frames.push(JSON.parse(String(data))))
  await once(socket, 'message')
  const challenge = frames[0][1]
  const ask = async (...frame: Frame) => {
    const from = frames.length
    socket.send(JSON.stringify(frame))
    while (!frames.slice(from).some(([type]) => type !== 'EVENT')) await once(socket, 'message')
    return frames.slice(from)
  }
  const signIn = (keys: Keys, url = relay.url, answer = challenge) =>
    ask(
      'AUTH',
      sign(keys, {
        kind: 22242,
        content: '',
        tags: [
          ['relay', url],
          ['challenge', answer],
        ],
      }),
    )
  return { socket, frames, ask, signIn }
}

const [ana, eve] = [throwawayKeys(), throwawayKeys()]
const refusedAs = (words: RegExp) => [['OK', expect.any(String), false, expect.stringMatching(words)]]

test('wraps go only to their recipient, stored or live', async () => {
  const relay = await testRelay()
  const [owner, snoop, sender] = [await visit(relay), await visit(relay), await visit(relay)]
  const [stored, live] = [wrapFor(ana.pubkey), wrapFor(ana.pubkey)]
  await sender.ask('EVENT', stored)
  expect(await snoop.ask('REQ', 'a', { '#p': [ana.pubkey] })).toEqual([
    ['CLOSED', 'a', expect.stringMatching(/^auth-required/)],
  ])
  await snoop.signIn(eve)
  expect((await snoop.ask('REQ', 'b', { '#p': [ana.pubkey] }))[0][2]).toMatch(/^restricted/)
  for (const filter of [{}, { ids: [stored.id, live.id] }, { '#p': [ana.pubkey, eve.pubkey] }]) {
    await snoop.ask('REQ', JSON.stringify(filter).slice(0, 9), filter)
  }
  await owner.signIn(ana)
  expect(await owner.ask('REQ', 'c', { kinds: [1059] })).toEqual([
    ['EVENT', 'c', stored],
    ['EOSE', 'c'],
  ])
  await sender.ask('EVENT', live)
  await expect.poll(() => owner.frames.at(-1)).toEqual(['EVENT', 'c', live])
  await snoop.ask('REQ', 'last', {})
  expect(snoop.frames.filter(([type]) => type === 'EVENT')).toEqual([])
})

test('signing in needs this challenge and an address of this relay', async () => {
  const relay = await testRelay({ publicUrl: 'wss://Relay.Example.com/' })
  const guest = await visit({ url: `ws://127.0.0.1:${relay.port}` })
  expect(await guest.signIn(ana, relay.url, 'an old one')).toEqual(refusedAs(/challenge/))
  expect(await guest.signIn(ana, `ws://other.example:${relay.port}`)).toEqual(refusedAs(/address/))
  for (const url of ['wss://relay.example.com', `ws://localhost:${relay.port}/`, `ws://127.0.0.1:${relay.port}`]) {
    expect((await guest.signIn(ana, url))[0][2]).toBe(true)
  }
})

test.each([
  ['another kind', () => sign(ana, { kind: 1, tags: [], content: 'hi' }), /^blocked/],
  ['two recipients', () => wrapFor(ana.pubkey, { tags: [['p', eve.pubkey]] }), /one recipient/],
  ['changed content', () => ({ ...wrapFor(ana.pubkey), content: 'x' }), /signature/],
  ['a date in the future', () => wrapFor(ana.pubkey, { created_at: toSeconds() + 3600 }), /future/],
  ['a past expiration', () => wrapFor(ana.pubkey, { tags: [['expiration', '5']] }), /expired/],
  ['too many bytes', () => wrapFor(ana.pubkey, { size: 140_000 }), /too large/],
])('an event with %s is refused', async (_, event, words) => {
  expect(await (await visit(await testRelay())).ask('EVENT', event())).toEqual(refusedAs(words))
})

test('anyone reads the newest relay list, and only that one', async () => {
  const relay = await testRelay()
  const me = client()
  const lists = [2, 3, 1].map((n) => sign(ana, { kind: 10050, tags: [], content: '', created_at: 1000 + n }))
  for (const list of lists) expect(await me.write(relay, list)).toEqual({ ok: true })
  expect(await me.pool.query(own(relay), { kinds: [10050], authors: [ana.pubkey] })).toEqual([lists[1]])
})

test('a file of 5 MB survives a restart', async () => {
  const relay = await testRelay()
  const me = client()
  const wraps = Array.from({ length: 260 }, () => wrapFor(me.pubkey, { size: 55_000 }))
  const results = await Promise.all(wraps.map((wrap) => me.write(relay, wrap, true)))
  expect(results.filter(({ ok }) => ok).length).toBe(260)
  await relay.close()
  await relay.start()
  me.read(relay)
  await expect.poll(() => me.caughtUp).toBe(1)
  expect(me.got.size).toBe(260)
})

describe('limits', () => {
  test('a full mailbox refuses new wraps and no one else’s, until its own expire', async () => {
    const relay = await testRelay({ limits: { mailboxBytes: 3000, storageBytes: 6000 } })
    const me = client()
    const put = async (keys: Keys) => (await me.write(relay, wrapFor(keys.pubkey, { size: 2000 }))).ok
    expect([await put(ana), await put(ana), await put(eve), await put(me.keys)]).toEqual([true, false, true, false])
    await relay.close()
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 91 * DAY })
    onTestFinished(() => void vi.useRealTimers())
    await relay.start()
    expect([await put(ana), await put(me.keys)]).toEqual([true, true])
  })

  test('a wrap that asks for 90 days is still served after 89', async () => {
    const relay = await testRelay()
    const guest = await visit(relay)
    const expiration = String(toSeconds(Date.now() + 90 * DAY))
    await guest.ask('EVENT', wrapFor(ana.pubkey, { tags: [['expiration', expiration]] }))
    await guest.signIn(ana)
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 89 * DAY })
    onTestFinished(() => void vi.useRealTimers())
    expect(await guest.ask('REQ', 'a', {})).toHaveLength(2)
  })

  test('an expired wrap is not served', async () => {
    const relay = await testRelay()
    const guest = await visit(relay)
    await guest.ask('EVENT', wrapFor(ana.pubkey, { tags: [['expiration', String(toSeconds() + 100)]] }))
    await guest.signIn(ana)
    expect(await guest.ask('REQ', 'a', {})).toHaveLength(2)
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 101_000 })
    onTestFinished(() => void vi.useRealTimers())
    expect(await guest.ask('REQ', 'a', {})).toEqual([['EOSE', 'a']])
  })

  test('a burst past the rate is told to slow down', async () => {
    const guest = await visit(await testRelay({ limits: { burst: 2, perSecond: 0.001 } }))
    for (const _ of [1, 2]) expect((await guest.ask('EVENT', wrapFor(ana.pubkey)))[0][2]).toBe(true)
    expect(await guest.ask('EVENT', wrapFor(ana.pubkey))).toEqual(refusedAs(/^rate-limited/))
  })

  test('connections and subscriptions are counted', async () => {
    const relay = await testRelay({ limits: { connections: 1, subscriptions: 1 } })
    const guest = await visit(relay)
    expect(await client().write(relay)).toMatchObject({ trouble: 'rate_limited' })
    expect(await guest.ask('REQ', 'a', { kinds: [10050] })).toEqual([['EOSE', 'a']])
    expect((await guest.ask('REQ', 'b', { kinds: [10050] }))[0][0]).toBe('CLOSED')
  })

  test('they are stated by NIP-11', async () => {
    const { port } = await testRelay()
    const response = await fetch(`http://127.0.0.1:${port}`, { headers: { accept: 'application/nostr+json' } })
    expect(await response.json()).toMatchObject({
      supported_nips: [1, 11, 40, 42],
      limitation: { max_message_length: 131_072, max_limit: 5000 },
    })
  })
})

test('no frame closes the socket or stops the relay', async () => {
  const guest = await visit(await testRelay())
  await guest.signIn(ana)
  const field = fc.constantFrom('ids', 'authors', 'kinds', '#p', 'since', 'until', 'limit', '__proto__')
  const filter = fc.dictionary(field, fc.oneof(fc.jsonValue(), fc.nat(), fc.array(fc.string())))
  const part = fc.oneof(fc.jsonValue(), fc.string(), filter)
  const shaped = fc.tuple(fc.constantFrom('EVENT', 'REQ', 'AUTH', 'CLOSE'), part, part).map((it) => JSON.stringify(it))
  for (const frame of fc.sample(fc.oneof(shaped, shaped, fc.json(), fc.uint8Array()), { seed: 7, numRuns: 400 })) {
    guest.socket.send(frame)
  }
  const wrap = wrapFor(eve.pubkey)
  guest.socket.send(JSON.stringify(['EVENT', wrap]))
  await expect.poll(() => guest.frames).toContainEqual(['OK', wrap.id, true, ''])
})

test('a port in use is named', async () => {
  const { port } = await testRelay()
  await expect(testRelay({ port })).rejects.toMatchObject({ code: 'cannot_listen', details: { cause: 'EADDRINUSE' } })
})
