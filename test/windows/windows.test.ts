// One Windows user and one Linux user, in order: each test builds on the ones before it.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { json, start } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { testRelay } from '../support/relay.ts'
import { installWindows, onLinux, onWindows, PROFILE, startOnWindows, writeFiles } from './wine.ts'

await installWindows()
const relay = await testRelay()
const linux = { dir: folder() }
const PROJECT = `${PROFILE}\\My Projects\\api`
const windows = (...args: string[]) => onWindows(PROJECT, ...args)

writeFiles(PROJECT, {
  'docs/reader.md': '# Card reader\r\n\r\nA card read times out after 37 seconds.\r\n',
  'docs/facturación.txt': Buffer.from('\ufeffLa facturación cierra el día 5.\r\n', 'utf16le'),
  'docs/Drafts/prices.md': 'A card read will cost closed-draft cents.\r\n',
  'docs/build/out.md': 'A card read was closed-ignored.\r\n',
  'docs/.gitignore': 'build/\r\n',
  'docs/.ENV': 'CARD_READ=closed-vault\r\n',
  'outside.md': 'A card read is closed-outside.\r\n',
  'trace.log': 'read timed out\r\n',
})

test('set-up makes a home in the profile, and shares a folder by its Windows path', async () => {
  expect(await windows('setup', '--yes', '--name', 'desktop', '--relays', relay.url)).toMatchObject({ name: 'desktop' })
  expect(readFileSync(onLinux(`${PROFILE}\\.agentbridge\\identity.json`), 'utf8')).toContain('secretKey')
  await windows('setup-responder', '--share', '.\\docs\\', '--engine', 'excerpts', '--yes')
  await windows('scope', 'add', 'default', `${PROJECT}\\docs`, '--exclude', '.\\docs\\drafts\\', '--yes')
  expect(await windows('scope', 'list')).toMatchObject([{ folders: [`${PROJECT}\\docs`] }])
  for (const refused of ['C:\\', PROFILE, `${PROFILE}\\AppData\\Roaming`, `${PROFILE}\\.agentbridge`]) {
    await expect(windows('scope', 'add', 'wide', refused, '--yes')).rejects.toThrow('folder_refused')
  }
})

test("the fence opens a file by Windows' spellings, and no other spelling gets past it", async () => {
  const read = async (path) => (await startOnWindows(PROJECT, 'fence', 'default', '--read', path).ended).stdout
  expect(await read('.\\reader.md')).toContain('37 seconds')
  expect(await read('facturación.txt')).toContain('el día 5')
  const closed = [
    'Drafts\\prices.md',
    'DRAFTS\\PRICES.MD',
    'Drafts.\\prices.md',
    'BUILD\\out.md',
    '.env',
    '.ENV.',
    '.ENV::$DATA',
  ]
  const outside = ['..\\outside.md', `${PROJECT}\\outside.md`, `\\\\?\\${PROJECT}\\outside.md`, 'C:outside.md', 'CON']
  for (const path of [...closed, ...outside]) expect([path, await read(path)]).toEqual([path, ''])
  const hits = await windows('fence', 'default', '--search', 'card read')
  expect(hits.map(({ path }) => path)).toEqual(['reader.md'])
})

test('a question goes to Linux and one comes from it', async () => {
  await json(linux, 'setup', '--yes', '--name', 'server', '--relays', relay.url)
  const shared = folder({ 'shipping.md': '# Shipping\n\nParcels leave the warehouse on Tuesdays.\n' })
  await json(linux, 'setup-responder', '--share', shared, '--engine', 'excerpts', '--yes')
  await windows('connect', (await json(linux, 'link')).link, '--offer', 'default')
  await json(linux, 'approve', (await json(linux, 'requests'))[0].id, '--ask-back')
  start(linux, 'responder')
  expect((await windows('ask', 'server', 'When do parcels leave?')).answer.text).toContain('Tuesdays')

  const responder = startOnWindows(PROJECT, 'responder')
  await expect.poll(() => json(linux, 'contacts')).toMatchObject([{ iAsk: 'approved' }])
  const { answer } = await json(linux, 'ask', 'desktop', 'When does a card read time out?')
  responder.child.kill('SIGKILL')
  expect(answer.citations).toMatchObject([{ path: 'reader.md', verified: true }])
  expect(answer.text).toContain('37 seconds')
  expect(JSON.stringify(answer)).not.toMatch(/closed-|My Projects/)
})

test('channels carry messages and a file, locally and to Linux', async () => {
  await windows('post', 'notes', 'Deploy on Tuesday.', '--from', 'api')
  expect(await windows('inbox', '--from', 'web')).toMatchObject([{ body: 'Deploy on Tuesday.' }])
  await windows('trust', (await json(linux, 'link')).link, 'server')
  await json(linux, 'trust', (await windows('link')).link, 'desktop')
  await windows('send', 'server', 'The trace.', '--file', '.\\trace.log')
  await expect.poll(() => json(linux, 'log', '@desktop')).toMatchObject([{ body: 'The trace.' }])

  await json(linux, 'send', 'desktop', 'Back.', '--file', join(folder({ 'a:b?.txt': 'Fixed.' }), 'a:b?.txt'))
  const { files } = (await windows('log', '@server')).at(-1)
  expect(readFileSync(onLinux(files[0].path), 'utf8')).toBe('Fixed.')
})

test('install registers the server with a Windows path, and doctor finds nothing wrong', async () => {
  await windows('install', 'claude')
  const { command, args } = JSON.parse(readFileSync(onLinux(`${PROFILE}\\.claude.json`), 'utf8')).mcpServers.agentbridge
  expect([command, args[0]]).toEqual([
    expect.stringMatching(/node\.exe$/),
    expect.stringMatching(/^C:\\.*agentbridge\.js$/),
  ])
  const findings = await windows('doctor')
  expect(findings.filter(({ ok }) => !ok)).toEqual([])
  expect(findings.map(({ check }) => check)).toEqual(expect.arrayContaining(['relay', 'scope', 'mcp', 'fence']))
})
