import * as fs from 'node:fs'
import { join } from 'node:path'
import { LATEST_PROTOCOL_VERSION } from '@modelcontextprotocol/sdk/types.js'
import { expect, test } from 'vitest'
import { attend } from '../../src/core/api/wake.ts'
import { post } from '../../src/core/channels/post.ts'
import { claimed } from '../../src/core/claim.ts'
import { Home } from '../../src/core/home.ts'
import { reportTicket } from '../../src/mcp/answers.ts'
import { run } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { mcp } from '../support/mcp.ts'
import { person } from '../support/people.ts'

const home = await person('ana')
const project = folder({ 'notes.txt': 'yes' })
const { client, call } = await mcp({ dir: home.dir, cwd: project })
const bytes = (value) => Buffer.byteLength(JSON.stringify(value))
const progress = []
const longWait = client.callTool(
  { name: 'bridge_wait', arguments: { channel: 'quiet', since: 0, timeout_ms: 5500 } },
  undefined,
  {
    onprogress: (each) => progress.push(each),
  },
)

test('the definitions stay under 8 KB, and suit the strictest client', async () => {
  const { tools } = await client.listTools()
  expect(bytes(tools)).toBeLessThan(8000)
  expect(JSON.stringify(tools)).not.toMatch(/"type":\[|anyOf/)
  expect(tools.filter(({ annotations }) => annotations?.readOnlyHint === undefined)).toEqual([])
  expect(client.getInstructions()).toContain('ask_contact')
  const params = {
    protocolVersion: LATEST_PROTOCOL_VERSION,
    capabilities: {},
    clientInfo: { name: 'test', version: '1' },
  }
  const input = `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params })}\n`
  expect(JSON.parse((await run({ dir: folder(), input }, 'mcp')).stdout).result.protocolVersion).toBe(
    LATEST_PROTOCOL_VERSION,
  )
})

test('a script that closes its end at once still gets the list of tools', async () => {
  const input = `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' })}\n`
  const { stdout } = await run({ dir: folder(), input }, 'mcp')
  expect(JSON.parse(stdout).result.tools.map(({ name }) => name)).toContain('bridge_reply')
})

test('arguments are taken as models send them, and an unknown one is named', async () => {
  const draft = { channel: 'loose', from: 'api', body: 'hi' }
  expect(
    await call('bridge_post', { ...draft, type: '', to: null, thread: ' ', files: '', reply_to: '' }),
  ).toMatchObject({ seq: 1 })
  await call('bridge_post', { ...draft, reply_to: 1, files: '["notes.txt"]' })
  expect((await call('bridge_read', { channel: 'loose', since: '1', limit: '5' })).messages).toMatchObject([
    { seq: 2, replyTo: expect.any(String), files: [{ name: 'notes.txt' }] },
  ])
  const refused = await call('bridge_post', { ...draft, attachments: ['notes.txt'] })
  expect(refused).toMatchObject({ isError: true, error: { message: expect.stringContaining('attachments') } })
  expect((await call('bridge_read', { channel: 'loose', since: 'soon' })).error.message).toContain('since')
  expect((await call('bridge_read', { channel: 'loose' })).lastSeq).toBe(2)
})

test('every page of long Chinese messages fits, and following next_since shows them all', async () => {
  const bodies = [
    ...Array.from({ length: 30 }, (_, index) => `${index}${'订单'.repeat(400)}`),
    '"\\'.repeat(9000),
    '款'.repeat(20_000),
  ]
  for (const body of bodies) await post(home, 'chinese', { reader: 'app', body })
  const shown = []
  for (let since = 0; since < bodies.length; ) {
    const page = await call('bridge_read', { channel: 'chinese', since })
    expect(bytes(JSON.stringify(page))).toBeLessThan(27_000)
    shown.push(...page.messages.map(({ body, bodyFile }) => (bodyFile ? fs.readFileSync(bodyFile, 'utf8') : body)))
    since = page.next_since
  }
  expect(shown).toEqual(bodies)
})

test('a long answer comes in pages that lose neither text nor citations', () => {
  const citations = Array.from({ length: 20 }, (_, from) => ({ path: 'a.md', from, quote: '行'.repeat(900) }))
  const answer = { text: '答😀'.repeat(6000), citations }
  const pages = []
  for (let offset = 0; offset !== undefined; offset = pages.at(-1).next_offset) {
    pages.push(reportTicket({ id: 'q', direction: 'out', state: 'answered', answer }, offset))
  }
  expect(Math.max(...pages.map(bytes))).toBeLessThan(27_000)
  const parts = pages.map((page) => page.answer)
  expect({ text: parts.map(({ text }) => text).join(''), citations: parts.flatMap((part) => part.citations) }).toEqual(
    answer,
  )
})

test('bridge_reply writes only to a channel that this project attends, and takes no files', async () => {
  const { channelId, seq } = await post(home, 'work', { reader: 'app', body: 'Ready?' })
  const reply = (more = {}) => call('bridge_reply', { channel: `:${channelId}`, reply_to: seq, body: 'Yes.', ...more })
  await attend(home, 'work', folder(), true)
  expect((await reply()).error.code).toBe('not_attended')
  expect((await reply({ channel: 'new' })).error.code).toBe('not_attended')
  await attend(home, 'work', project, true)
  expect((await reply({ files: ['notes.txt'] })).error.code).toBe('bad_arguments')
  expect(await reply()).toMatchObject({ channel: 'work', seq: 2 })
})

test("started in the user's home or in /, it sends files only from a project that the client names", async () => {
  const user = folder({
    'Documents/diary.txt': 'dear diary',
    'app/a.txt': 'a',
    'app/b.txt': 'b',
    'app/.agentbridgeignore': 'b.txt',
  })
  const env = { HOME: user, USERPROFILE: user }
  const app = join(user, 'app')
  const [bare, named, rooted] = await Promise.all([
    mcp({ dir: home.dir, cwd: user, env: { ...env, CLAUDE_PROJECT_DIR: user }, roots: [user] }),
    mcp({ dir: home.dir, cwd: user, env: { ...env, CLAUDE_PROJECT_DIR: app } }),
    mcp({ dir: home.dir, cwd: '/', env, roots: [app] }),
  ])
  const sends = async (server, path) =>
    !(await server.call('bridge_post', { channel: 'f', from: 'me', body: '.', files: [path] })).isError
  expect(await sends(bare, 'Documents/diary.txt')).toBe(false)
  for (const server of [named, rooted]) {
    const paths = ['a.txt', 'b.txt', join(user, 'Documents/diary.txt')]
    expect(await Promise.all(paths.map((path) => sends(server, path)))).toEqual([true, false, false])
  }
  const { messages } = await bare.call('bridge_read', { channel: 'f' })
  expect(await sends(bare, messages[0].files[0].path)).toBe(true)
})

test('a home that only asks serves only the asking tools', async () => {
  const asker = await person('ci')
  await asker.store.transaction((tx) => claimed.write(tx, false))
  const server = await mcp(asker)
  const names = (await server.client.listTools()).tools.map(({ name }) => name)
  expect([names.includes('ask_contact'), names.filter((name) => name.startsWith('bridge_'))]).toEqual([true, []])
  expect((await server.call('bridge_read', { channel: 'work' })).error).toMatchObject({ code: 'only_asks' })
})

test.skipIf(process.platform === 'win32')(
  'it stays up through a damaged store, a deleted folder and an upgrade, and names each',
  async () => {
    const [dir, cwd] = [
      folder({ 'state.db': 'not a database, but long enough to be read as one' }),
      folder({ 'a.txt': 'a' }),
    ]
    const server = await mcp({ dir, cwd })
    const say = (more = {}) => server.call('bridge_post', { channel: 'work', from: 'api', body: 'hi', ...more })
    expect((await server.client.listTools()).tools.length).toBeGreaterThan(8)
    expect((await say()).error.code).toBe('store_damaged')
    fs.rmSync(join(dir, 'state.db'))
    fs.rmSync(cwd, { recursive: true })
    expect((await say({ files: ['a.txt'] })).error.message).toContain('working folder has been deleted')
    expect(await say()).toMatchObject({ seq: 1 })
    expect((await server.call('bridge_read', { channel: 'work' })).messages).toHaveLength(1)
    const newer = await Home.open(dir)
    await newer.store.transaction((tx) => tx.run('PRAGMA user_version = 999'))
    await newer.close()
    expect((await say()).error.code).toBe('store_moved_on')
    await server.client.ping()
  },
)

test('a long wait sends progress', async () => {
  await longWait
  expect(progress).not.toEqual([])
})
