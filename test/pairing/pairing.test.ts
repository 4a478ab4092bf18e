import { userInfo } from 'node:os'
import { npubEncode } from 'nostr-tools/nip19'
import { afterEach, expect, test, vi } from 'vitest'
import { listPeers, trust } from '../../src/core/api/peers.ts'
import { listAttended } from '../../src/core/api/wake.ts'
import { listContacts } from '../../src/core/contacts/contacts.ts'
import { parseCode } from '../../src/core/crypto/code.ts'
import { Meeting } from '../../src/core/pairing/meeting.ts'
import { hostPairing, joinPairing, PAIRING_TIMING } from '../../src/core/pairing/pairing.ts'
import { MINUTE } from '../../src/core/time.ts'
import { failure, json, run, start } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { introduce, person } from '../support/people.ts'
import { testRelay } from '../support/relay.ts'
import { pairQuickly } from '../support/waits.ts'

pairQuickly()

const { url } = await testRelay()
PAIRING_TIMING.offer = 500
afterEach(() => vi.useRealTimers())

async function host(home, ...args: string[]) {
  const pairing = start(home, 'pair', '--json', ...args)
  await expect.poll(() => pairing.output.stdout).toContain('\n')
  return { ...pairing, ...JSON.parse(pairing.output.stdout) }
}

const bodies = async (home, channel: string) => (await json(home, 'log', channel)).map(({ body }) => body)

test.each([
  'amount-lecture-vital-orbit-salad-wolf',
  '  Amount LECTURE, vital,\r\norbit  salad wólf.',
  '“amou–lect–vita–orbi–sala–wolf”',
])('the code is read from %j', (typed) => expect(parseCode(typed)).toBe('amount-lecture-vital-orbit-salad-wolf'))

test('six words make two peers in a shared channel, and work once', async () => {
  const [backend, mobile, web] = await Promise.all(['backend', 'mobile', 'web'].map((name) => person(name, url)))
  const { code, expiresAt, ended, output } = await host(
    backend,
    '--channel',
    'checkout',
    '--role',
    'api',
    '--as',
    'ios',
  )
  expect(Math.round((Date.parse(expiresAt) - Date.now()) / MINUTE)).toBe(15)

  const joined = await json(mobile, 'join', ...code.toUpperCase().split('-'), '--role', 'app', '--attend')
  expect(await listAttended(mobile)).toMatchObject([{ channel: 'checkout', attended: true }])
  expect(joined).toMatchObject({ name: 'backend', pubkey: backend.keys.pubkey, channel: 'checkout' })
  expect(await ended).toBe(0)
  expect(JSON.parse(output.stdout.split('\n')[1])).toMatchObject({ name: 'ios', pubkey: mobile.keys.pubkey })
  expect(await listContacts(backend.store)).toMatchObject([{ peer: true, asksMe: 'none', iAsk: 'none' }])
  await json(backend, 'post', 'checkout', 'Ready?', '--to', 'app')
  await expect.poll(() => bodies(mobile, 'checkout')).toContain('Ready?')

  for (const late of [web, mobile])
    expect(await failure(late, 'join', code)).toMatchObject({ exit: 1, code: 'code_used' })
  expect(await listContacts(web.store)).toEqual([])
})

test('a wrong, short, misspelt or cancelled code fails by name', async () => {
  const [backend, mobile] = [await person('backend', url), await person('mobile', url)]
  const { code, stop } = await host(backend)
  const failed = (home, typed) => joinPairing(home, typed, { reader: 'agent' }).catch((error) => error.code)
  await expect(joinPairing(mobile, code.split('-').reverse().join(' '), { reader: 'agent' })).rejects.toThrow(
    'code_wrong',
  )
  PAIRING_TIMING.offer = 4000
  expect(await failed(mobile, 'amount lecture')).toBe('code_length')
  expect(await failed(mobile, code.replace(/^\w+/, 'zzzz'))).toBe('code_word')
  expect(await failed(backend, code)).toBe('code_own')
  expect(await stop('SIGINT')).toBe(1)
  expect(await failed(mobile, code)).toBe('code_expired')
  expect([await listContacts(backend.store), await listContacts(mobile.store)]).toEqual([[], []])
})

test("a code expires after fifteen minutes, by either side's clock", async () => {
  const [backend, mobile] = [await person('backend', url), await person('mobile', url)]
  const punctual = await host(backend)
  const asleep = await hostPairing(backend, { reader: 'agent' })
  const refused = expect(asleep.paired).rejects.toMatchObject({ code: 'code_expired' })
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 16 * MINUTE })
  await expect(joinPairing(mobile, punctual.code, { reader: 'agent' })).rejects.toMatchObject({ code: 'code_expired' })
  await refused
  expect(await listContacts(backend.store)).toEqual([])
})

test.skipIf(process.platform === 'win32')(
  'a host that stalls until the other side has given up is left with no peer',
  async () => {
    const [backend, mobile] = [await person('backend', url), await person('mobile', url)]
    const { code, child, ended, output } = await host(backend)
    const watcher = await Meeting.open(mobile, code, [url])
    await watcher.until(() => watcher.notes('pair_offer')[0], 20_000)
    child.kill('SIGSTOP')
    const giveUp = new AbortController()
    const refused = expect(joinPairing(mobile, code, { reader: 'agent', signal: giveUp.signal })).rejects.toThrow(
      'host_silent',
    )
    await watcher.until(() => watcher.notes('pair_join')[0], 20_000)
    giveUp.abort()
    await refused
    child.kill('SIGCONT')
    expect([await ended, JSON.parse(output.stderr).error.code]).toEqual([1, 'joiner_left'])
    expect([await listPeers(backend), await listPeers(mobile)]).toEqual([[], []])
    await watcher.close()
  },
)

test('pairing works on a fresh machine, under a real name', async () => {
  const fresh = { dir: folder(), env: { AGENTBRIDGE_RELAYS: url } }
  const { code, ended } = await host(fresh)
  const { contact } = await joinPairing(await person('mobile', url), code, { reader: 'agent' })
  expect([contact.name, await ended]).toEqual([userInfo().username, 0])
})

test('a contact is trusted by name, and a stranger needs one', async () => {
  const [mobile, backend] = [await person('mobile', url), await person('backend', url)]
  await expect(trust(mobile, backend.keys.pubkey)).rejects.toThrow('needs_name')
  await introduce(mobile, backend)
  expect(await json(mobile, 'trust', 'Backend')).toMatchObject({ name: 'backend', pubkey: backend.keys.pubkey })
  expect([await listContacts(mobile.store), await listPeers(backend)]).toMatchObject([
    [{ peer: true, iAsk: 'approved' }],
    [],
  ])
})

test('of two who join at once, one becomes a peer and the other is told', async () => {
  const [backend, ...joiners] = await Promise.all(['backend', 'mobile', 'web'].map((name) => person(name, url)))
  const { code, paired } = await hostPairing(backend, { reader: 'agent' })
  const outcomes = await Promise.all(
    joiners.map((home) =>
      joinPairing(home, code, { reader: 'agent' }).then(
        () => home.keys.pubkey,
        (error) => error.code,
      ),
    ),
  )
  expect(outcomes.sort()).toEqual([(await paired).contact.pubkey, 'code_used'].sort())
})

test('a LAN host keeps serving, serves again after a restart, and is followed to a new address', async () => {
  const [box, laptop] = [await person('box'), await person('laptop')]
  const { code, line, stop } = await host(box, '--lan', '--host', '127.0.0.1', '--port', '0')
  const address = line.split('--relay ws://')[1]
  expect(await json(laptop, 'connect', address, '--code', code)).toMatchObject({ name: 'box' })
  expect(await json(laptop, 'send', 'box', 'Build it.')).toMatchObject({
    state: expect.stringMatching(/sent|delivered/),
  })
  await expect.poll(() => bodies(box, '@laptop')).toEqual(['Build it.'])
  expect(await stop()).toBe(0)

  const listener = start(box, 'listen')
  await expect.poll(async () => (await json(laptop, 'resume', 'localhost')).connected).toBe(true)
  await json(laptop, 'send', 'box', 'Again.')
  await expect.poll(() => listener.output.stdout).toContain('Again.')
  await json(box, 'send', 'laptop', 'Built.')
  await expect.poll(() => bodies(laptop, '@box')).toContain('Built.')
})

test('trust takes an identity envelope or an npub, finds published relays, and can be ended', async () => {
  const other = await testRelay()
  const [backend, mobile] = [await person('backend', url, other.url), await person('mobile', url)]
  const envelope = (await run(mobile, 'identity-envelope')).stdout
  expect(JSON.parse(envelope)).toEqual({ type: 'identity', pubkey: mobile.keys.pubkey, name: 'mobile', relays: [url] })
  await json(backend, 'trust', envelope, 'phone')
  await json(mobile, 'trust', npubEncode(backend.keys.pubkey), 'api')
  expect(await json(mobile, 'peers')).toEqual([{ name: 'api', pubkey: backend.keys.pubkey, relays: [url, other.url] }])

  await json(mobile, 'untrust', 'API')
  expect(await json(mobile, 'peers')).toEqual([])
  expect(await failure(mobile, 'send', 'api', 'Hello')).toMatchObject({ code: 'not_a_peer' })
})
