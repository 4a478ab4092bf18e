import { existsSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { nsecEncode } from 'nostr-tools/nip19'
import * as nip49 from 'nostr-tools/nip49'
import { expect, onTestFinished, test } from 'vitest'
import { claimKey } from '../../src/core/api/keys.ts'
import { exportKey, importKey } from '../../src/core/backup/backup.ts'
import { openBundle } from '../../src/core/backup/bundle.ts'
import { claimed } from '../../src/core/claim.ts'
import { listContacts } from '../../src/core/contacts/contacts.ts'
import { whoami } from '../../src/core/contacts/profile.ts'
import { meetAt, meetingRelays } from '../../src/core/courier/meeting-relays.ts'
import { Home } from '../../src/core/home.ts'
import { readEngineSettings, saveEngineSettings } from '../../src/core/responder/settings.ts'
import { answerByHand } from '../../src/core/tickets/answering.ts'
import { ask } from '../../src/core/tickets/asking.ts'
import { revoke } from '../../src/core/tickets/revoke.ts'
import { share } from '../asking/pair.ts'
import { logOf } from '../channels/support.ts'
import { failure, json, run, start } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { befriend, carry, collect, introduce, person, receive } from '../support/people.ts'
import { testRelay } from '../support/relay.ts'

const PASSWORD = 'contraseña larga'
const env = { AGENTBRIDGE_KEY_PASSWORD: PASSWORD }
const password = async () => PASSWORD

const relay = await testRelay()
const [olga, ana, bruno, pia] = await Promise.all(
  ['olga', 'ana', 'bruno', 'pia'].map((name) => person(name, relay.url)),
)
await introduce(ana, olga)
await introduce(bruno, olga)
await revoke(olga, 'bruno')
await befriend(olga, pia)
await olga.store.transaction((tx) => meetAt(tx, pia.keys.pubkey, 'ws://127.0.0.1:1'))
const decided = await ask(ana, 'olga', 'Is it on?')
const [question] = await carry(ana, olga)
await answerByHand(olga, decided.id, { text: 'It is.' })
const answer = (await carry(olga, ana)).at(-1)
const bundle = await exportKey(olga, PASSWORD)
const hex = Buffer.from(olga.keys.secretKey).toString('hex')

async function freshHome() {
  const home = await Home.open(folder(), olga.env)
  onTestFinished(() => home.close())
  return home
}

test('a bundle restores contacts, permissions, peers and decisions, with answering off', async () => {
  const home = await freshHome()
  // As PowerShell saves it, after a mail client has wrapped it.
  const saved = Buffer.from(`\ufeff${bundle.replace(/.{76}/g, '$&\r\n')}`, 'utf16le')
  expect(await importKey(home, await openBundle(saved, password))).toMatchObject({
    name: 'olga',
    contacts: 3,
    restored: true,
  })
  expect(await whoami(home)).toEqual(await whoami(olga))
  expect(await listContacts(home.store)).toEqual(await listContacts(olga.store))
  expect(await meetingRelays.read(home.store)).toEqual(await meetingRelays.read(olga.store))

  await receive(home, question)
  expect(await collect(home, ana)).toEqual([])
  await claimKey(home)
  await receive(home, question)
  expect((await collect(home, ana)).at(-1)).toEqual(answer)
})

test.each([
  ['manual', 'manual', {}],
  ['excerpts', 'excerpts', {}],
  ['api', 'manual', { url: 'http://localhost:1/v1', model: 'local' }],
  ['excerpts', 'manual', { profile: folder() }],
])('the engine %s is restored as %s, and never as the default (%j)', async (engine, restored, settings) => {
  const owner = await person('owner')
  await saveEngineSettings(owner, { engine, ...settings })
  const home = await freshHome()
  await importKey(home, await openBundle(Buffer.from(await exportKey(owner, PASSWORD)), password))
  expect(await readEngineSettings(home)).toEqual({ engine: restored, model: null, effort: null, profile: null })
})

test('a bundle that names no engine leaves every question to the owner', async () => {
  const { keys, state } = await openBundle(Buffer.from(bundle), password)
  const home = await freshHome()
  await importKey(home, { keys, state: { ...state, engine: undefined } })
  expect((await run(home, 'key', 'claim', '--offline')).stderr).toContain('the engine "manual"')
})

test('it is one line that starts with a NIP-49 key, and shows nothing in the clear', () => {
  expect(bundle).toMatch(/^agentbridge-key-2:ncryptsec1\w+(:[\w+/=]+)+$/)
  expect(Buffer.from(nip49.decrypt(bundle.split(':')[1], PASSWORD.normalize('NFD'))).toString('hex')).toBe(hex)
  const decoded = bundle.split(':').map((part) => Buffer.from(part, 'base64').toString('latin1'))
  for (const secret of [hex, 'bruno', 'It is.', '\x1f\x8b\x08\0']) expect(bundle + decoded.join()).not.toContain(secret)
})

test.each([
  ['hex', hex],
  ['hex in capitals, quoted', ` "${hex.toUpperCase()}"\r\n`],
  ['an nsec', `nostr:${nsecEncode(olga.keys.secretKey)}\n`],
  ["agent-wormhole's 32 raw bytes", olga.keys.secretKey],
  ['an identity.json', JSON.stringify({ version: 1, secretKey: hex }, null, 2)],
  ['an identity.json pasted from a chat', `\`\`\`json\n{"version": 1, "secretKey": "${hex}",}\n\`\`\``],
])('a bare key as %s needs no password, and is claimed at once', async (_, saved) => {
  const home = await freshHome()
  const opened = await openBundle(Buffer.from(saved), () => Promise.reject(new Error('asked for a password')))
  expect(await importKey(home, opened)).toMatchObject({ pubkey: olga.keys.pubkey, contacts: 0 })
  expect(await claimed.read(home.store)).toBe(true)
})

test.each([
  ['a bundle cut short', bundle.slice(0, -40), 'mangled'],
  ['a bundle cut after its key', bundle.split(':').slice(0, 2).join(':'), 'mangled'],
  ['a mistyped nsec', `${nsecEncode(olga.keys.secretKey).slice(0, -1)}b`, 'mangled'],
  ['a key of zeros', '0'.repeat(64), 'mangled'],
  ['a later format', 'agentbridge-key-3:abc', 'newer'],
  ['a link', 'agentbridge:nprofile1abc', 'public'],
  ['nothing', '', 'not_a_key'],
])('%s is refused for what it is', async (_, saved, problem) => {
  await expect(openBundle(Buffer.from(saved), password)).rejects.toMatchObject({
    code: 'invalid_key',
    details: { problem },
  })
})

test('an import replaces no identity, and turns off no answering that is in use', async () => {
  await expect(importKey(ana, { keys: olga.keys })).rejects.toMatchObject({ code: 'other_identity' })
  expect(await importKey(olga, { keys: olga.keys })).toMatchObject({ restored: false })
  for (const { store } of [ana, olga]) expect(await claimed.read(store)).toBe(true)
})

test('the password comes from the environment or a terminal, and a wrong one creates nothing', async () => {
  expect(await failure(olga, 'key', 'export')).toMatchObject({ exit: 1, code: 'no_password' })
  const dir = folder()
  const wrong = { dir, input: bundle, env: { AGENTBRIDGE_KEY_PASSWORD: 'another' } }
  expect(await failure(wrong, 'key', 'import')).toMatchObject({ exit: 1, code: 'wrong_password' })
  expect(existsSync(join(dir, 'identity.json'))).toBe(false)
})

test('parallel CI jobs import one bundle into fresh homes, and each gets the answer to its own question', async () => {
  const file = join(folder(), 'ci.key')
  await share(olga, 'default', {
    'staging.md': 'Staging uses port 8443.\n',
    'billing.md': 'Billing closes on Friday.\n',
  })
  await saveEngineSettings(olga, { engine: 'excerpts' })
  const responder = start(olga, 'responder')
  await json({ dir: ana.dir, env }, 'key', 'export', file)
  // These letters spell NIP-49's version and 2^16 rounds.
  expect(readFileSync(file, 'utf8')).toContain(':ncryptsec1qgg')
  if (process.platform !== 'win32') expect(statSync(file).mode & 0o777).toBe(0o600)
  expect(await failure({ dir: ana.dir, env }, 'key', 'export', file)).toMatchObject({ code: 'bundle_exists' })

  const job = async (text: string) => {
    const dir = folder()
    await json({ dir, env }, 'key', 'import', file)
    return (await json({ dir }, 'ask', 'olga', text)).answer.text
  }
  const answers = await Promise.all([job('Which port does staging use?'), job('When does billing close?')])
  expect(answers).toEqual([expect.stringContaining('8443'), expect.stringContaining('Friday')])
  await responder.stop()
})

test("an imported home that only asks acknowledges no peer's message, and takes it once it is claimed", async () => {
  const [owner, peer] = [await person('owner', relay.url), await person('peer', relay.url)]
  await befriend(owner, peer)
  const home = await freshHome()
  await importKey(home, await openBundle(Buffer.from(await exportKey(owner, PASSWORD)), password))
  await json(peer, 'send', 'owner', 'Keep this.')
  for (const command of ['contacts', 'status', 'tickets']) await json(home, command)
  expect(await logOf(home, '@peer')).toEqual([])
  expect(await json(peer, 'log', '@owner')).toMatchObject([{ state: 'sent' }])
  expect(await failure(home, 'inbox')).toMatchObject({ exit: 1, hint: expect.stringContaining('key claim') })
  await json(home, 'key', 'claim')
  expect(await json(home, 'inbox')).toMatchObject([{ body: 'Keep this.' }])
})
