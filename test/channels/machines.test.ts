import { randomBytes } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { unwrapEvent, wrapEvent } from 'nostr-tools/nip17'
import { generateSecretKey, getPublicKey } from 'nostr-tools/pure'
import { expect, test } from 'vitest'
import { defaultReader } from '../../src/core/api/channels.ts'
import { markRead } from '../../src/core/api/messages.ts'
import { expectInvitation, inviteToChannel } from '../../src/core/channels/membership.ts'
import { listChannels } from '../../src/core/channels/overview.ts'
import { countUnread } from '../../src/core/channels/unread.ts'
import { COURIER_TIMING } from '../../src/core/courier/timing.ts'
import { seal } from '../../src/core/crypto/envelope.ts'
import { toSeconds } from '../../src/core/time.ts'
import { failure, json, run, start } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { mcp } from '../support/mcp.ts'
import { befriend, collect, online, person } from '../support/people.ts'
import { testRelay } from '../support/relay.ts'
import { quirkyRelay } from '../support/relay-quirky.ts'
import { shorten, timeCommands } from '../support/waits.ts'
import { bodies, count, forged, logOf, pair, say, states } from './support.ts'

const QUICK = { repeat: 500, quiet: 200, grace: 50 }
shorten(COURIER_TIMING, QUICK)
timeCommands({ ...QUICK, messageBits: 8 })

const SOON = ['--settle', '0', '--timeout', '50']
const linesOf = ({ output }) =>
  output.stdout
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line))

test('three machines talk by role, two of them paired only with the third', async () => {
  const { url } = await testRelay()
  const { ana, ben } = await pair(url)
  const cy = await person('cy', url)
  await befriend(ana, cy)
  for (const home of [ana, ben, cy]) online(home)
  for (const [home, name, role] of [
    [ben, 'ben', 'mobile'],
    [cy, 'cy', 'web'],
  ]) {
    await json(ana, 'channel', 'invite', 'checkout', name, '--role', 'backend')
    await expect.poll(() => count(home, "channels WHERE state = 'invited'")).toBe(1)
    expect(await json(home, 'channel', 'accept', 'checkout', '--role', role)).toMatchObject({
      name: 'checkout',
      state: 'open',
    })
  }
  for (const home of [ana, ben, cy]) {
    await expect.poll(async () => (await listChannels(home))[0].members.flatMap(({ roles }) => roles)).toHaveLength(2)
  }
  for (const home of [ana, ben, cy]) await markRead(home, defaultReader(), await logOf(home, 'checkout'))
  const bug = await json(
    ben,
    'post',
    'checkout',
    'The total is wrong',
    '--to',
    'web',
    '--type',
    'bug_report',
    '--new-thread',
  )
  expect(await json(cy, 'wait', ...SOON)).toMatchObject([
    { id: bug.id, origin: 'peer', role: 'mobile', type: 'bug_report', thread: bug.thread },
  ])
  await json(cy, 'post', 'checkout', 'Fixed', '--reply-to', bug.id.slice(0, 8))
  expect(await json(ben, 'wait', 'checkout', ...SOON)).toMatchObject([
    { body: 'Fixed', replyTo: bug.id, thread: bug.thread },
  ])
  await expect.poll(() => states(ben, 'checkout')).toEqual(['delivered', 'delivered'])
  await expect.poll(() => bodies(ana, 'checkout')).toHaveLength(2)
  expect(await json(ana, 'inbox')).toEqual([])
  expect((await failure(ben, 'send', 'cy', 'hi')).code).toBe('unknown_contact')
}, 120_000)

test('a message that is read together with the invitation, and before it, is not passed over', async () => {
  const relay = await quirkyRelay()
  const { ana, ben } = await pair(relay.url)
  const id = await ana.store.transaction((tx) =>
    inviteToChannel(tx, ana, { channel: 'work', pubkey: ben.keys.pubkey, reader: 'a' }),
  )
  await ben.store.transaction((tx) => expectInvitation(tx, ben, { creator: ana.keys.pubkey, id, reader: 'b' }))
  const texts = [...'abcdefghij']
  for (const text of texts) await say(ana, 'work', text)
  for (const rumor of await collect(ana, ben)) relay.store(await seal(ana.keys, ben.keys.pubkey, rumor))
  online(ben)
  await expect.poll(() => bodies(ben, 'work')).toEqual(texts)
})

test('a 5 MB file arrives intact across a restart of the receiver and a lossy relay', async () => {
  // It says that it has taken every seventeenth chunk, and drops it.
  let chunks = 0
  const relay = await quirkyRelay({
    onFrame: ([type, event], visitor, proceed) =>
      type === 'EVENT' && event.content.length > 20_000 && ++chunks % 17 === 0
        ? visitor.send('OK', event.id, true, '')
        : proceed(),
  })
  const { ana, ben } = await pair(relay.url)
  const bytes = randomBytes(5 * 1024 * 1024)
  const first = start(ben, 'listen')
  const sending = json(ana, 'send-file', 'ben', join(folder({ 'dump.bin': bytes }), 'dump.bin'))
  await expect.poll(() => count(ben, 'parts'), { timeout: 60_000 }).toBeGreaterThan(20)
  await first.stop('SIGKILL')
  expect((await sending).state).toBe('sent')
  expect([first.output.stdout, await logOf(ben, '@ana')]).toEqual(['', []])
  online(ana)
  const second = start(ben, 'listen')
  await expect
    .poll(() => linesOf(second), { timeout: 200_000 })
    .toMatchObject([{ type: 'file', from: 'ana', name: 'dump.bin', size: bytes.length }])
  expect(readFileSync(linesOf(second)[0].saved_to).equals(bytes)).toBe(true)
  await expect.poll(() => states(ana, '@ben'), { timeout: 100_000 }).toEqual(['delivered'])
  await second.stop()
}, 400_000)

test('a plain nostr-tools NIP-17 client exchanges messages with us both ways, and listen resumes', async () => {
  const relay = await quirkyRelay()
  const ana = await person('ana', relay.url)
  const secretKey = generateSecretKey()
  await json(ana, 'trust', getPublicKey(secretKey), 'plain', '--relays', relay.url)
  const sent = await json(ana, 'send', 'plain', 'hello there')
  const theirs = () =>
    [...relay.events.values()]
      .filter(({ tags }) => tags.flat().includes(getPublicKey(secretKey)))
      .map((wrap) => unwrapEvent(wrap, secretKey))
  expect(theirs()).toMatchObject([{ id: sent.id, kind: 14, content: 'hello there', pubkey: ana.keys.pubkey }])

  for (const text of ['hello back', 'and again']) {
    relay.store(wrapEvent(secretKey, { publicKey: ana.keys.pubkey }, text, 'a title', { eventId: sent.id }))
    const listener = start(ana, 'listen')
    await expect
      .poll(() => linesOf(listener))
      .toMatchObject([{ type: 'text', from: 'plain', content: text, pubkey: getPublicKey(secretKey) }])
    const [{ received_at, ts }] = linesOf(listener)
    expect(received_at).toBe(toSeconds(Date.parse(ts)))
    await expect.poll(() => countUnread(ana.store)).toBe(0)
    await listener.stop()
  }
  expect(await logOf(ana, '@plain')).toMatchObject([{ state: 'sent' }, { replyTo: sent.id, thread: null }, {}])
  expect(theirs()).toHaveLength(1)
})

test('what a plain client wrote while I was away is logged in the order of its dates', async () => {
  const relay = await quirkyRelay()
  const { ana, ben } = await pair(relay.url)
  const texts = [...'abcdefgh']
  for (const [n, text] of texts.entries())
    relay.store(await seal(ana.keys, ben.keys.pubkey, forged(ana, text, [], toSeconds() - 100 + 5 * n)))
  online(ben)
  await expect.poll(() => bodies(ben, '@ana')).toEqual(texts)
})

test('peers who were trusted by hand send a first file through the relays', async () => {
  const { url } = await testRelay()
  const [ana, ben] = await Promise.all([person('ana', url), person('ben', url)])
  await Promise.all([
    json(ana, 'trust', ben.keys.pubkey, 'ben', '--relays', url),
    json(ben, 'trust', ana.keys.pubkey, 'ana', '--relays', url),
  ])
  await json(ana, 'send', 'ben', 'notes', '--file', join(folder({ 'a.txt': 'hi' }), 'a.txt'))
  const { call } = await mcp(ben)
  expect(await call('bridge_wait', { channel: '@ana', since: 0 })).toMatchObject({
    notice: expect.stringContaining('data'),
    messages: [{ origin: 'peer', files: [{ name: 'a.txt', size: 2 }] }],
  })
})

test('a secret exits 5 without being shown, and leaves only on purpose', async () => {
  const { ana } = await pair()
  const token = `ghp_${'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'}`
  const { code, stderr } = await run(ana, 'send-file', 'ben', join(folder({ 'ci.log': `ok\n${token}` }), 'ci.log'))
  expect([code, stderr.includes(token)]).toEqual([5, false])
  expect(stderr).toMatch(/ci\.log.*token.*line 2/)
  expect((await failure(ana, 'send', 'ben', '--body-file', join(folder({ '.env': 'A=1' }), '.env'))).exit).toBe(5)
  const input = Buffer.from(`\ufeffuse ${token}\r\n`, 'utf16le')
  expect((await failure({ dir: ana.dir, input }, 'send', 'ben', '--body-file', '-', '--offline')).exit).toBe(5)
  const masked = await json({ dir: ana.dir, input }, 'send', 'ben', '--body', '-', '--mask-secrets', '--offline')
  expect([masked.masked, masked.body.includes(token), masked.body.includes('\r')]).toEqual([1, false, false])
  expect((await json(ana, 'send', 'ben', token, '--allow-secrets', '--offline')).state).toBe('sending')
})
