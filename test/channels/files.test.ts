import { hash, randomBytes } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { deflateRawSync } from 'node:zlib'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readQuestionFiles } from '../../src/core/api/tickets.ts'
import { MAX_DISK } from '../../src/core/channels/arrivals.ts'
import { safeName, safeNames } from '../../src/core/channels/files/names.ts'
import { invite } from '../../src/core/channels/membership.ts'
import { listTransfers } from '../../src/core/channels/transfers.ts'
import { dispatch } from '../../src/core/courier/dispatch.ts'
import { MAX_RUMOR_BYTES } from '../../src/core/crypto/event.ts'
import { findSecrets } from '../../src/core/fence/mask/secrets.ts'
import { handlersFor } from '../../src/core/handlers.ts'
import { folder } from '../support/files.ts'
import { carry, collect, receive } from '../support/people.ts'
import { at, bodies, count, forged, logOf, pair, say, settle, states, tidy, trio, typeOf } from './support.ts'

const file = (name: string, bytes: Uint8Array | string) => ({ name, bytes: Buffer.from(bytes) })
const TOKEN = `ghp_${'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'}`

test.each([
  ['../../.ssh/authorized_keys', 'authorized_keys'],
  ['C:\\Windows\\evil.bat', 'evil.bat'],
  ['..', 'file'],
  ['.bashrc', 'bashrc'],
  ['-rf', 'rf'],
  ['NUL.txt', '_NUL.txt'],
  ['CLAUDE.md', '_CLAUDE.md'],
  ['a.txt:stream', 'a.txt_stream'],
  ['$(id)`x`;.sh', '__id__x__.sh'],
  ['photo\u202egnp.exe', 'photognp.exe'],
  ['año 2026.pdf', 'año 2026.pdf'],
  [`${'長'.repeat(300)}.log`, `${'長'.repeat(50)}.log`],
])('the name %j is saved as %j', (name, safe) => expect(safeName(name)).toBe(safe))

test('any names become distinct, short, and single parts of a path', () => {
  const name = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 300 }),
    fc.constantFrom('a', 'A', '2-a', 'á', '/', '．．'),
  )
  fc.assert(
    fc.property(fc.array(name, { maxLength: 6 }), (names) => {
      const safe = safeNames(names)
      expect(new Set(safe.map((each) => each.toLowerCase())).size).toBe(names.length)
      for (const each of safe) expect(/^[^-. ][^/\\:\p{Cc}]*$/u.test(each) && Buffer.byteLength(each) < 256).toBe(true)
    }),
    { seed: 6 },
  )
})

test('files of one name overwrite nothing, and none is executable', async () => {
  const { ana, ben } = await pair()
  await say(ana, '@ben', '', { files: [file('run.sh', 'one'), file('RUN.sh', 'two'), file('empty', '')] })
  await say(ana, '@ben', '', { files: [file('run.sh', 'three')] })
  await carry(ana, ben)
  const paths = (await logOf(ben, '@ana')).flatMap(({ files }) => files.map(({ path }) => path))
  expect(paths.map((path) => readFileSync(path, 'utf8'))).toEqual(['one', 'two', '', 'three'])
  for (const path of paths)
    expect([dirname(dirname(path)), statSync(path).mode & 0o111]).toEqual([join(ben.dir, 'files'), 0])
})

test('a large file keeps its place in the order, shows its progress, and appears only when whole', async () => {
  const { ana, ben } = await pair()
  const bytes = randomBytes(200_000)
  await say(ana, '@ben', 'trace', { files: [file('trace.bin', bytes)] })
  await say(ana, '@ben', 'quick')
  expect(await count(ana, 'outbox WHERE bulk')).toBe(10)
  for (const rumor of (await collect(ana, ben)).toSpliced(3, 1)) await receive(ben, rumor)
  expect(await bodies(ben, '@ana')).toEqual([])
  expect(await listTransfers(ben.store)).toMatchObject([{ direction: 'in', name: 'trace.bin', done: 0.9 }])
  expect(existsSync(join(ben.dir, 'files'))).toBe(false)
  await carry(ana, ben)
  await carry(ben, ana)
  expect((await carry(ana, ben)).map(typeOf).filter((type) => type !== 'sync')).toEqual(['chunk'])
  expect(readFileSync((await logOf(ben, '@ana'))[0].files[0].path).equals(bytes)).toBe(true)
  expect(await bodies(ben, '@ana')).toEqual(['trace', 'quick'])
})

test('over 5 MB of files is refused in a shared channel', async () => {
  const { ana } = await pair()
  await invite(ana, 'work', 'ben')
  const paths = [join(folder({ big: Buffer.alloc(5 * 1024 * 1024 + 1) }), 'big')]
  await expect(say(ana, 'work', '', { paths })).rejects.toMatchObject({ code: 'files_too_large' })
})

test('no rumor is too large for an envelope, whatever the body', async () => {
  const { ana, ben } = await trio()
  const texts = [
    'x'.repeat(25_000),
    'x'.repeat(28_000),
    '\u0001'.repeat(5000),
    '😀'.repeat(7000),
    randomBytes(50_000).toString('hex'),
  ]
  const files = Array.from({ length: 20 }, (_, n) => file(`${n}${'長'.repeat(60)}`, 'x'))
  for (const text of texts) for (const more of [{}, { files }]) await say(ana, 'work', text, more)
  for (const rumor of await carry(ana, ben))
    expect(Buffer.byteLength(JSON.stringify(rumor))).toBeLessThanOrEqual(MAX_RUMOR_BYTES)
  expect(await bodies(ben, 'work')).toEqual(texts.flatMap((text) => [text, text]))
})

test.each([
  ['inflates past its size', Buffer.alloc(15_000_000), '10'],
  ['is not what its hash says', Buffer.from('0123456789'), '10'],
  ['claims more than the limit', Buffer.alloc(10), '5242881'],
])('a file that %s is refused, and holds up nothing', async (_how, bytes, size) => {
  const { ana, ben } = await pair()
  await receive(
    ben,
    forged(ana, 'look', [at(ben, 1), ['chunks', '1'], ['file', 'a', size, hash('sha256', Buffer.alloc(10))]]),
  )
  await receive(
    ben,
    forged(ana, { type: 'chunk', part: 1, data: deflateRawSync(bytes).toString('base64') }, [at(ben, 1)]),
  )
  await receive(ben, forged(ana, 'next', [at(ben, 2)]))
  expect((await bodies(ben, '@ana')).at(-1)).toBe('next')
  expect(existsSync(join(ben.dir, 'files'))).toBe(false)
  expect(JSON.parse((await collect(ben, ana))[0].content)).toMatchObject({ type: 'ack', last: 2, refused: [1] })
})

test("a file past its sender's disk limit is refused, both sides see it, and deleting files makes room", async () => {
  const { ana, ben } = await pair()
  const send = async () => {
    await say(ana, '@ben', 'here', { files: [file('a', 'x'.repeat(1000))] })
    await settle(ana, ben)
    return (await logOf(ben, '@ana')).at(-1).files[0]
  }
  const { path } = await send()
  await ben.store.transaction((tx) => tx.run('UPDATE disk_use SET bytes = ?', MAX_DISK - 400))
  expect(await send()).toEqual({ name: 'a', size: 1000, path: null, problem: 'no_room' })
  expect(await states(ana, '@ben')).toEqual(['delivered', 'lost'])
  rmSync(path)
  await tidy(ben)
  expect((await ben.store.get('SELECT bytes FROM disk_use')).bytes).toBe(MAX_DISK - 400 + 504 - 1000)
})

test('a crash between the file and the store leaves one whole copy', async () => {
  const { ana, ben } = await pair()
  await say(ana, '@ben', '', { files: [file('a.txt', 'whole')] })
  const rumors = await collect(ana, ben)
  const handlers = handlersFor(ben)
  const crash = ben.store.transaction(async (tx) => {
    for (const rumor of rumors) await dispatch(tx, handlers, { sender: rumor.pubkey, rumor, work: 0 })
    throw new Error('crash')
  })
  await expect(crash).rejects.toThrow('crash')
  expect(await count(ben, 'outbox')).toBe(0)
  for (const rumor of rumors) await receive(ben, rumor)
  const [{ files }] = await logOf(ben, '@ana')
  expect(readFileSync(files[0].path, 'utf8')).toBe('whole')
  expect(
    readdirSync(join(ben.dir, 'files'), { recursive: true }).filter((path) => basename(path) === 'a.txt'),
  ).toHaveLength(1)
})

test('a secret is refused wherever it lies, leaving nothing behind, unless the channel is local', async () => {
  const { ana } = await pair()
  const utf16 = Buffer.from(`\ufeffkey ${TOKEN}`, 'utf16le')
  const drafts = [
    { body: `use ${TOKEN}` },
    { thread: TOKEN },
    { files: [file(`${TOKEN}.txt`, 'x')] },
    { files: [file('log', Buffer.concat([Buffer.from([0, 0xe9]), Buffer.from(`\n${TOKEN}`)]))] },
    { files: [file('wide.txt', utf16)] },
    { paths: [join(folder({ '.env': 'A=1' }), '.env')] },
    { paths: [join(ana.dir, 'identity.json')] },
  ]
  for (const draft of drafts) await expect(say(ana, '@ben', 'x', draft)).rejects.toMatchObject({ code: 'holds_secret' })
  expect([await count(ana, 'outbox'), await count(ana, 'messages')]).toEqual([0, 0])
  expect(readdirSync(join(ana.dir, 'files'), { recursive: true })).toEqual(['.drafts'])
  expect((await say(ana, 'local', TOKEN)).state).toBe('local')
})

test('noise that happens to read like a password is no secret', async () => {
  const { ana } = await pair()
  const noise = Buffer.from('\xfd\x01PWD=x7\xe1Qz\x93k9\xf0Lm2\x80\x00', 'latin1')
  expect(await findSecrets(noise.toString())).not.toEqual([])
  expect((await say(ana, '@ben', '', { files: [file('video.mp4', noise)] })).state).toBe('sending')
})

test('every secret is listed at once, and with maskSecrets the text and its files leave masked', async () => {
  const { ana, ben } = await pair()
  const files = [file('ci.log', `ok\n${TOKEN}\n`)]
  await expect(say(ana, '@ben', `use ${TOKEN}`, { files })).rejects.toMatchObject({
    details: { hits: [{ place: 'message' }, { place: 'ci.log', line: 2 }] },
  })
  const { masked, files: kept } = await say(ana, '@ben', `use ${TOKEN}`, { files, maskSecrets: true })
  await carry(ana, ben)
  const [{ body, files: got }] = await logOf(ben, '@ana')
  const text = readFileSync(got[0].path, 'utf8')
  expect([masked, body.slice(0, 4), text.slice(0, 3), kept[0].size]).toEqual([2, 'use ', 'ok\n', got[0].size])
  expect(body + text).not.toContain(TOKEN.slice(4))
  const vaulted = { paths: [join(folder({ '.env': 'A=1' }), '.env')], maskSecrets: true }
  await expect(say(ana, '@ben', 'x', vaulted)).rejects.toMatchObject({ details: { kind: 'vault' } })
})

test('a question takes no copy of a closed file from a local channel', async () => {
  const { ana } = await pair()
  const project = folder({ 'notes.md': 'notes', '.kube/config': 'server: inner' })
  const { files } = await say(ana, 'here', '', { paths: [join(project, 'notes.md'), join(project, '.kube/config')] })
  for (const rules of [{}, { projects: [project] }]) {
    expect(await readQuestionFiles(ana, [files[0].path], rules)).toEqual([{ name: 'notes.md', text: 'notes' }])
    await expect(readQuestionFiles(ana, [files[1].path], rules)).rejects.toMatchObject({ code: 'holds_secret' })
  }
})

test('a received file can be forwarded, but not the copy of a closed file that a local channel keeps', async () => {
  const { ana, ben } = await pair()
  await say(ben, '@ana', '', { files: [file('plan.md', 'the plan')] })
  await carry(ben, ana)
  const project = folder({ '.env': 'A=1', 'notes.md': 'notes' })
  const local = await say(ana, 'here', '', { paths: [join(project, 'notes.md'), join(project, '.env')] })
  const [received] = (await logOf(ana, '@ben'))[0].files
  for (const within of [undefined, [project]]) {
    const sent = await say(ana, '@ben', '', { paths: [received.path, local.files[0].path], within })
    expect(sent.files).toMatchObject([{ name: 'plan.md', size: 8 }, { name: 'notes.md' }])
    await expect(say(ana, '@ben', '', { paths: [local.files[1].path], within })).rejects.toMatchObject({
      code: 'holds_secret',
    })
  }
})
