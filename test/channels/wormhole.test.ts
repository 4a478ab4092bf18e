import { spawn, spawnSync } from 'node:child_process'
import { hash, randomBytes } from 'node:crypto'
import { chmodSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { beforeAll, describe, expect, test, vi } from 'vitest'
import which from 'which'
import { postMessage } from '../../src/core/api/messages.ts'
import { download } from '../../src/core/channels/files/download.ts'
import { offerText } from '../../src/core/channels/files/offers.ts'
import { COURIER_TIMING } from '../../src/core/courier/timing.ts'
import { createRumor } from '../../src/core/crypto/event.ts'
import { untrust } from '../../src/core/pairing/peers.ts'
import { atEnd, kill } from '../support/cleanup.ts'
import { failure, json, start } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { carry, receive } from '../support/people.ts'
import { testRelay } from '../support/relay.ts'
import { shorten } from '../support/waits.ts'
import { count, forged, logOf, pair, settle, states } from './support.ts'

const [wormhole, twist] = ['wormhole', 'twist3'].map((name) => which.sync(name, { nothrow: true }))
const plugins = twist ? spawnSync(twist, ['--help'], { encoding: 'utf8' }).stdout : ''
const installed = wormhole && plugins.includes('wormhole-mailbox') && plugins.includes('transitrelay')
const offer = { name: '../a.bin', size: 2, sha256: hash('sha256', 'hi'), code: '7-some-words' }

async function fetched(env, terms, created_at?) {
  const { ana, ben } = await pair()
  Object.assign(ben.env, env)
  const rumor = forged(ana, offerText({ ...offer, ...terms }), [], created_at)
  await receive(ben, rumor)
  await download(ben, rumor, new AbortController().signal)
  await receive(ben, rumor)
  expect(await count(ben, 'offers')).toBe(0)
  return { ben, file: (await logOf(ben, '@ana'))[0].files[0] }
}

test('where magic-wormhole is missing, the sender is told before anything leaves', async () => {
  const { ana } = await pair()
  const path = join(folder({ 'big.bin': Buffer.alloc(6_000_000) }), 'big.bin')
  expect(await failure({ dir: ana.dir, env: { PATH: folder() } }, 'send', 'ben', 'here', '--file', path)).toMatchObject(
    { exit: 1, code: 'no_wormhole' },
  )
  expect(await count(ana, 'outbox')).toBe(0)
})

test.each([
  ['no_wormhole', {}, undefined],
  ['expired', {}, 1],
  ['no_room', { size: 2 ** 40 }, undefined],
])('an offer that cannot be taken is logged as %s', async (problem, terms, date) => {
  expect((await fetched({ PATH: folder() }, terms, date)).file).toMatchObject({ name: 'a.bin', path: null, problem })
})

test.skipIf(process.platform === 'win32')('untrusting a peer ends the offer that waits for them', async () => {
  const { ana } = await pair()
  const path = join(folder({ 'big.bin': Buffer.alloc(6_000_000) }), 'big.bin')
  const env = fakeWormhole('echo "code is: 7-some-words"; exec sleep 100')
  const sender = start({ dir: ana.dir, env }, '--json', 'send-file', 'ben', path)
  await expect.poll(() => count(ana, "outbox WHERE topic = 'offer'")).toBe(1)
  await untrust(ana, 'ben')
  await expect.poll(() => sender.output.stderr).toContain('not_a_peer')
  expect([await sender.ended, await count(ana, 'outbox')]).toEqual([1, 0])
})

test("another client's file message is logged as a file on a web server, once", async () => {
  const { ana, ben } = await pair()
  const tags = [
    ['file-type', 'image/png'],
    ['size', '1234'],
  ]
  const rumor = createRumor(ana.keys.pubkey, { kind: 15, tags, content: 'https://files.example/a/shot.png' })
  for (const _twice of [1, 2]) await receive(ben, rumor)
  expect(await logOf(ben, '@ana')).toMatchObject([
    { type: 'file', body: rumor.content, files: [{ name: 'shot.png', size: 1234, path: null, problem: 'on_server' }] },
  ])
})

test("another client's group message is logged as one", async () => {
  const { ana, ben } = await pair()
  const other = 'a'.repeat(64)
  for (const keys of [
    [ben.keys.pubkey, other],
    [ben.keys.pubkey, ana.keys.pubkey],
  ]) {
    await receive(
      ben,
      forged(
        ana,
        'hello',
        keys.map((key) => ['p', key]),
      ),
    )
  }
  expect((await logOf(ben, '@ana')).map(({ type, group }) => [type, group])).toEqual([
    ['group_message', [other]],
    ['text', undefined],
  ])
})

/** A stand-in for the program, which runs this shell script. */
function fakeWormhole(script: string) {
  const bin = folder({ wormhole: `#!/bin/sh\n${script}\n` })
  chmodSync(join(bin, 'wormhole'), 0o755)
  return { PATH: bin + delimiter + process.env.PATH }
}

describe.skipIf(process.platform === 'win32')('with a stand-in for magic-wormhole', () => {
  const transfer = { wormhole: () => ({ signal: new AbortController().signal, onProgress() {} }) }
  const paths = () => [join(folder({ 'big.bin': Buffer.alloc(6_000_000) }), 'big.bin')]
  const sendBig = (home) =>
    postMessage(home, '@ben', { reader: 'a', body: '', paths: paths(), allowSecrets: true }, transfer)

  test('with a proxy set it is never run, to fetch or to send', async () => {
    const { ana, ben } = await pair()
    const ran = join(folder(), 'ran')
    for (const home of [ana, ben]) Object.assign(home.env, fakeWormhole(`touch ${ran}`), { https_proxy: '127.0.0.1:1' })
    await receive(ben, forged(ana, offerText(offer)))
    expect([await count(ben, 'offers'), (await logOf(ben, '@ana'))[0].files[0].problem]).toEqual([0, 'proxy'])
    await expect(sendBig(ana)).rejects.toMatchObject({ code: 'wormhole_past_proxy' })
    expect(existsSync(ran)).toBe(false)
  })

  test('a server that one process was given is used by another, and no other variable of its is passed on', async () => {
    const { ana, ben } = await pair()
    const seen = join(folder(), 'seen')
    ben.env.WORMHOLE_RELAY_URL = 'ws://127.0.0.1:1/v1'
    await postMessage(ben, '@ana', { reader: 'b', body: 'hi' }, { offline: true })
    delete ben.env.WORMHOLE_RELAY_URL
    Object.assign(ben.env, fakeWormhole(`env | grep ^WORMHOLE_[RA] > ${seen}`), { WORMHOLE_ACCEPT_FILE: '1' })
    const rumor = forged(ana, offerText(offer))
    await receive(ben, rumor)
    await download(ben, rumor, new AbortController().signal)
    expect(readFileSync(seen, 'utf8')).toBe('WORMHOLE_RELAY_URL=ws://127.0.0.1:1/v1\n')
  })

  test('a transfer that ended well here is only sent, and is lost once they say that it failed there', async () => {
    shorten(COURIER_TIMING, { sendWait: 50 })
    const { ana, ben } = await pair()
    const done = join(folder(), 'done')
    Object.assign(ana.env, fakeWormhole(`echo "code is: 7-some-words"; until [ -e ${done} ]; do sleep 0.05; done`))
    Object.assign(ben.env, fakeWormhole('exit 1'))
    const sending = sendBig(ana)
    await expect.poll(() => count(ana, "outbox WHERE topic = 'offer'")).toBe(1)
    const [rumor] = await carry(ana, ben)
    writeFileSync(done, '')
    expect((await sending).state).toBe('sent')
    await download(ben, rumor, new AbortController().signal)
    await settle(ben, ana)
    expect([await states(ana, '@ben'), await count(ben, 'outbox')]).toEqual([['lost'], 0])
  })
})

test('an offer whose code is a flag is only text', async () => {
  const { ana, ben } = await pair()
  await receive(ben, forged(ana, offerText({ ...offer, code: '--tor' })))
  expect([await count(ben, 'offers'), await count(ben, 'messages')]).toEqual([0, 1])
})

describe.skipIf(!installed)('with magic-wormhole and its servers installed', () => {
  const env = {}

  /** Gives the first match in what a program says. */
  async function launch(command: string, args: string[], pattern: RegExp, cwd = folder()) {
    const child = spawn(command, args, { cwd, env: { ...process.env, ...env, PYTHONUNBUFFERED: '1' } })
    atEnd(() => kill(child))
    let said = ''
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (said += text))
    await vi.waitFor(() => expect(said).toMatch(pattern), { timeout: 50_000 })
    return pattern.exec(said)[1]
  }

  beforeAll(async () => {
    const serve = (plugin) => launch(twist, [plugin, '--port', 'tcp:0:interface=127.0.0.1'], /starting on (\d+)/)
    const [mailbox, transit] = await Promise.all([serve('wormhole-mailbox'), serve('transitrelay')])
    // Left to itself, it also listens on and dials this machine's other addresses.
    const bin = folder({ wormhole: `#!/bin/sh\nverb=$1; shift; exec ${wormhole} "$verb" --no-listen "$@"\n` })
    chmodSync(join(bin, 'wormhole'), 0o755)
    Object.assign(env, {
      PATH: bin + delimiter + process.env.PATH,
      WORMHOLE_RELAY_URL: `ws://127.0.0.1:${mailbox}/v1`,
      WORMHOLE_TRANSIT_HELPER: `tcp:127.0.0.1:${transit}`,
    })
  })

  test('a 50 MB file arrives', async () => {
    const { ana, ben } = await pair((await testRelay()).url)
    const bytes = randomBytes(50 * 1024 * 1024)
    const waiter = start({ dir: ben.dir, env }, '--json', 'wait', '--settle', '0')
    const sent = await json(
      { dir: ana.dir, env },
      'send-file',
      'ben',
      join(folder({ 'video.mp4': bytes }), 'video.mp4'),
    )
    expect([sent.state, await waiter.ended]).toEqual(['delivered', 0])
    const [{ id, files }] = JSON.parse(waiter.output.stdout)
    expect([id, files[0].name, statSync(files[0].path).mode & 0o777]).toEqual([sent.id, 'video.mp4', 0o600])
    expect(readFileSync(files[0].path).equals(bytes)).toBe(true)
  }, 180_000)

  test.each([
    ['other bytes', 'sent/file', 'damaged'],
    ['a folder', 'sent', 'failed'],
  ])('a sender who offers a file and sends %s leaves nothing here', async (_what, path, problem) => {
    const code = await launch('wormhole', ['send', path], /code is: (\S+)\s/, folder({ 'sent/file': 'ho' }))
    const { ben, file } = await fetched({ ...env, WORMHOLE_ACCEPT_FILE: '1' }, { code })
    expect(file).toMatchObject({ path: null, problem })
    expect(readdirSync(join(ben.dir, 'files'), { recursive: true })).toEqual(['.drafts'])
  })
})
