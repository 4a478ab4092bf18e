// Ways in which real relays, and the roads to them, differ from the specifications.
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import { throwawayKeys } from '../../src/core/crypto/curve.ts'
import { socketFailure } from '../../src/core/relays/dial.ts'
import { createPool } from '../../src/core/relays/pool.ts'
import { probeRelay } from '../../src/core/relays/probe.ts'
import { refusal } from '../../src/core/relays/refusal.ts'
import { TIMING } from '../../src/core/relays/timing.ts'
import { DEFAULT_RELAYS, normalizeRelay } from '../../src/core/relays/url.ts'
import { relayTrouble } from '../../src/i18n/relays.ts'
import { type Quirks, quirkyRelay } from '../support/relay-quirky.ts'
import { own, QUICK, wrapFor } from './helpers.ts'

const keys = throwawayKeys()

function poolWith(timing = QUICK) {
  const pool = createPool({ keys, env: {}, timing })
  onTestFinished(() => pool.close())
  return pool
}

/** Its clock is 164 s ahead of ours, and it lets in only a sign-in that is dated within a minute. */
const punctual = (undated: boolean): Quirks => ({
  undated,
  clockOffset: 164_000,
  onConnect: (visitor) => visitor.challenge(),
  onFrame([type, first], visitor, proceed) {
    const isLate = type === 'AUTH' && Math.abs(first.created_at - Date.now() / 1000 - 164) > 60
    if (isLate) visitor.send('OK', first.id, false, 'invalid: created_at too early')
    else if (type === 'REQ' && visitor.keys.size === 0) visitor.send('CLOSED', first, 'auth-required: sign in')
    else proceed()
  },
})

test('a clock that is 164 s slow still signs in to a relay that allows 60 s, and is named', async () => {
  const relay = await quirkyRelay(punctual(false))
  const wrap = wrapFor(keys.pubkey)
  relay.store(wrap)
  const events: unknown[] = []
  poolWith().subscribe(own(relay), { onEvent: (event) => events.push(event), ready: async () => {}, onCaughtUp() {} })
  await expect.poll(() => events).toContainEqual(wrap)
  expect(await probeRelay(own(relay), keys, {})).toMatchObject({ trouble: 'clock' })
})

test('where such a relay gives no date, its refusal names the clock', async () => {
  const relay = await quirkyRelay(punctual(true))
  expect(await probeRelay(own(relay), keys, {}, { timing: { ...QUICK, auth: 200 } })).toMatchObject({
    trouble: 'clock',
  })
})

async function refusing(words: string) {
  const tries: number[] = []
  const relay = await quirkyRelay({
    onFrame([type, event], visitor) {
      if (type === 'EVENT') tries.push(performance.now())
      visitor.send('OK', event.id, false, words)
    },
  })
  return { relay: own(relay), tries }
}

test('one message draws three refusals from a relay that throttles, in all the time that it waits', async () => {
  const { relay, tries } = await refusing('rate-limited: you are noting too much')
  const faster = Object.fromEntries(['throttled', 'maxPause', 'patience'].map((name) => [name, TIMING[name] / 40]))
  const result = await poolWith({ ...TIMING, ...faster }).publish(relay, wrapFor(keys.pubkey))
  expect(result).toMatchObject({ trouble: 'rate_limited' })
  expect(tries.length).toBeLessThanOrEqual(3)
})

test('a relay that has banned us is sent nothing more until the ban may be over', async () => {
  const { relay, tries } = await refusing('banned: too many rate-limit violations, try again later')
  const pool = poolWith({ ...QUICK, ban: 1000, patience: 10, idle: 10 })
  const publish = () => pool.publish(relay, wrapFor(keys.pubkey))
  expect([await publish(), await publish()]).toMatchObject([{ trouble: 'banned' }, { trouble: 'banned' }])
  expect(tries).toHaveLength(1)
  await sleep(1000)
  await publish()
  expect(tries).toHaveLength(2)
})

test.each([
  ['blocked: event too much in the future', 'clock'],
  ['blocked: you are noting too much', 'rate_limited'],
])('%s is taken for %s', (words, trouble) => expect(refusal(words).trouble).toBe(trouble))

test('a path keeps its last slash, and a bare host has none', () => {
  const typed = ['wss://example.com/nostr/', 'wss://example.com/nostr', 'wss://Example.com/', 'wss://example.com//']
  expect(typed.map(normalizeRelay)).toEqual([typed[0], typed[1], 'wss://example.com', 'wss://example.com'])
})

test.each([
  'SELF_SIGNED_CERT_IN_CHAIN',
  'DEPTH_ZERO_SELF_SIGNED_CERT',
  'UNABLE_TO_GET_ISSUER_CERT_LOCALLY',
  'UNABLE_TO_VERIFY_LEAF_SIGNATURE',
])('the hint for %s names the variable for a root certificate', (code) => {
  const { trouble } = socketFailure(Object.assign(new Error('TLS'), { code }))
  expect(relayTrouble(trouble).fix).toContain('NODE_EXTRA_CA_CERTS')
})

test('no default relay is one that is known to take wraps and serve none', () => {
  expect(DEFAULT_RELAYS.filter((url) => /relay\.damus\.io|relay\.nostr\.net/.test(url))).toEqual([])
})
