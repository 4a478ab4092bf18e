import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { isListening } from '../../src/core/channels/locks.ts'
import { countUnread, listUnread } from '../../src/core/channels/unread.ts'
import { failure, json, run, start } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { mcp } from '../support/mcp.ts'
import { person } from '../support/people.ts'
import { quirkyRelay } from '../support/relay-quirky.ts'
import { say } from './support.ts'

const NOW = ['--settle', '0', '--timeout', '0']

test('four processes posting 250 messages each to one channel give seq 1 to 1,000, with no setup', async () => {
  const where = { dir: folder() }
  const writers = ['a', 'b', 'c', 'd']
  const numbers = (length: number) => Array.from({ length }, (_, n) => n + 1)
  await Promise.all(
    writers.map(async (from) => {
      const { call, client } = await mcp(where)
      for (const n of numbers(250)) await call('bridge_post', { channel: 'busy', from, body: String(n) })
      await client.close()
    }),
  )
  const log = await json(where, 'log', 'busy')
  expect(log.map(({ seq }) => seq)).toEqual(numbers(1000))
  for (const writer of writers)
    expect(log.filter(({ from }) => from === writer).map(({ body }) => Number(body))).toEqual(numbers(250))
  expect(await json(where, 'post', 'BUSY', 'one more')).toMatchObject({
    seq: 1001,
    channel: 'busy',
    origin: 'local',
    state: 'local',
  })
}, 180_000)

test('each project is a reader of its own, and a local channel never dials', async () => {
  let dials = 0
  const home = await person('ana', (await quirkyRelay({ onConnect: () => dials++ })).url)
  const api = { dir: home.dir, cwd: join(folder({ '.git/HEAD': '', 'src/a': '' }), 'src') }
  const app = { dir: home.dir, cwd: folder() }
  expect((await run(api, 'post', 'work', 'hello')).stderr).toContain('Nobody is listening here')
  expect(await countUnread(home.store)).toBe(1)
  expect((await run({ ...api, cwd: join(api.cwd, '..') }, 'wait', 'work', ...NOW)).code).toBe(3)
  expect(await json(app, 'inbox', '--offline')).toHaveLength(1)
  expect(await json(app, 'wait', 'work', ...NOW)).toMatchObject([{ seq: 1, body: 'hello', files: [], replyTo: null }])
  expect((await run(app, 'wait', 'work', ...NOW)).code).toBe(3)
  expect([await countUnread(home.store), dials]).toEqual([0, 0])
})

test('wait has one listener for each reader, gathers a batch, and saves a long body whole', async () => {
  const home = await person('ana')
  const waiter = start(home, '--json', 'wait', 'work', '--from', 'Ben', '--settle', '1.5', '--max-body', '10')
  await expect.poll(() => isListening(home.dir, 'ben')).toBe(true)
  expect(await failure(home, 'wait', '--from', 'ben')).toMatchObject({ exit: 4, code: 'listener_running' })
  await say(home, 'work', 'my own', { reader: 'ben' })
  await say(home, 'work', 'not mine', { to: 'cy' })
  await say(home, 'work', 'first')
  await say(home, 'work', 'a rather long one')
  expect(await waiter.ended).toBe(0)
  const batch = JSON.parse(waiter.output.stdout)
  expect(batch.map(({ body }) => body)).toEqual(['first', 'a rather …'])
  expect(readFileSync(batch[1].bodyFile, 'utf8')).toBe('a rather long one')
})

test('a body cannot pass for a heading, nor reach the terminal', async () => {
  const home = await person('ana')
  await say(home, 'work', 'x\r\n#2 00000000 [owner] ana\u001b[2J\u2028#3')
  const lines = (await run(home, 'log', 'work')).stdout.trimEnd().split('\n')
  expect(lines.slice(1)).toEqual(['  | x', '  | #2 00000000 [owner] ana[2J#3'])
})

test('a body file reads the same however it was saved, and bad input names its cause', async () => {
  const cwd = folder({
    'windows.md': Buffer.from('\ufeffaño\r\ndos', 'utf16le'),
    'old.md': Buffer.from('año', 'latin1'),
  })
  const where = { dir: folder(), cwd }
  expect((await json(where, 'post', 'c', '--body-file', 'windows.md')).body).toBe('año\ndos')
  const failures = [
    ['c', '--body-file', 'old.md'],
    ['c', ' '],
    ['c', 'x', '--file', '.'],
    ['c', 'x', '--from', ':owner'],
    ['c', 'x', '--reply-to', '9'],
  ]
  const codes = await Promise.all(failures.map(async (args) => (await failure(where, 'post', ...args)).code))
  expect(codes).toEqual(['not_text', 'empty_message', 'not_attachable', 'invalid_label', 'unknown_message'])
})

test('the bridge tools post, read, wait and list, in under 8 KB with the others', async () => {
  const outside = folder({ 'other.txt': 'no' })
  const where = { dir: folder(), cwd: folder({ 'notes.txt': 'yes', '.env': 'A=1' }) }
  const [one, other] = await Promise.all([mcp(where), mcp(where)])
  const { tools } = await one.client.listTools()
  expect([tools.length, Buffer.byteLength(JSON.stringify(tools)) < 8000]).toEqual([10, true])
  expect(await other.call('bridge_wait', { channel: 'c', since: 0, timeout_ms: 0 })).toMatchObject({
    timedOut: true,
    messages: [],
  })
  const waiting = other.call('bridge_wait', { channel: 'c', since: 0 })
  const post = (more) => one.call('bridge_post', { channel: 'c', from: 'api', body: 'hi', ...more })
  const { id } = await post({ type: 'hello', files: ['notes.txt'] })
  const { timedOut, messages } = await waiting
  expect([timedOut, messages[0].from, messages[0].type, readFileSync(messages[0].files[0].path, 'utf8')]).toEqual([
    false,
    'api',
    'hello',
    'yes',
  ])
  expect((await post({ files: [join(outside, 'other.txt')] })).error.code).toBe('outside_project')
  expect((await post({ files: ['.env'] })).error.code).toBe('holds_secret')
  await post({ reply_to: 1, body: 'x'.repeat(30_000) })
  expect(await other.call('bridge_read', { channel: 'c' })).toMatchObject({
    messages: [{ seq: 1 }],
    next_since: 1,
    lastSeq: 2,
  })
  expect((await other.call('bridge_read', { channel: 'c', since: 1 })).messages).toMatchObject([
    { replyTo: id, bodyFile: expect.any(String) },
  ])
  expect((await other.call('bridge_channels')).channels).toMatchObject([{ name: 'c', lastSeq: 2, members: [] }])
})

test('what an agent skipped over with since stays unread', async () => {
  const home = await person('ana')
  const { call } = await mcp(home)
  const unread = async () => (await listUnread(home.store, 'api')).map(({ body }) => body)
  await say(home, 'work', 'crossed with the post')
  const { seq } = await call('bridge_post', { channel: 'work', from: 'api', body: 'question' })
  await say(home, 'work', 'answer')
  expect((await call('bridge_wait', { channel: 'work', since: seq })).messages).toMatchObject([{ body: 'answer' }])
  // Marks are made in order, so once this one shows, the one before has been made too.
  await say(home, 'other', 'marker')
  await call('bridge_read', { channel: 'other' })
  await expect.poll(unread).toEqual(['crossed with the post', 'answer'])
  await call('bridge_read', { channel: 'work' })
  await expect.poll(unread).toEqual([])
})

test('waiting on a closed channel gives what is unread, and then says that it has ended', async () => {
  const where = { dir: folder() }
  await json(where, 'post', 'work', 'Done.', '--from', 'api')
  await json(where, 'channel', 'close', 'work')
  const wait = ['wait', 'work', '--from', 'app', '--settle', '0']
  expect(await json(where, ...wait)).toMatchObject([{ body: 'Done.' }])
  expect(await failure(where, ...wait)).toMatchObject({ exit: 1, code: 'channel_ended' })
})
