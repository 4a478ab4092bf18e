import * as fs from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { caseListeners } from '../../src/core/cases/handler.ts'
import { parseCaseName } from '../../src/core/cases/text.ts'
import { changesOf, currentText, findVersion, listCases, listVersions } from '../../src/core/cases/versions.ts'
import { pair, say, settle, states } from '../channels/support.ts'
import { person } from '../support/people.ts'
import { editor } from './members.ts'

const TEXT = '# Año\none\ntwo\n'
const SECRET = 'DB_PASSWORD=hunter2hunter2'
const home = await person('ana')
let cases = 0

async function twoEditors() {
  const channel = `work${cases++}`
  const [one, other] = [await editor(home, 'bug', channel), await editor(home, 'bug', channel)]
  await one.create(TEXT)
  await other.get()
  return [one, other]
}

test('a conflict keeps both sides until someone settles it', async () => {
  const [one, other] = await twoEditors()
  one.edit((text) => text.replace('two', 'mine'))
  other.edit((text) => text.replace('two', 'yours'))
  await one.put()
  expect(await other.put()).toMatchObject({ conflicts: 1, changes: '@@ 3 # Año\n-two\n+mine\n' })
  await one.get()
  expect(one.read()).toMatch(/<{7}.*\nmine\n={7}\nyours\n>{7}/)
  one.edit((text) => text.replace(/<{7}[\s\S]*/, 'ours\n'))
  await one.put()
  expect(await other.get()).toMatchObject({ conflicts: 0, text: '# Año\none\nours\n' })
})

test.each([
  ['Windows line ends and a BOM', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ['old Mac line ends', (text) => text.replaceAll('\n', '\r')],
  ['spaces at the ends of lines', (text) => text.replaceAll('\n', ' \n')],
  ['no last line end', (text) => text.trimEnd()],
  ['UTF-16, as PowerShell writes it', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['decomposed accents', (text) => text.normalize('NFD')],
])('saving with %s is no edit', async (_, save) => {
  const [one] = await twoEditors()
  one.edit(save)
  expect((await one.put()).version).toBe(1)
})

test('a working copy with Windows line ends keeps them', async () => {
  const [one, other] = await twoEditors()
  other.edit((text) => text.replaceAll('\n', '\r\n'))
  one.edit((text) => `${text}three\n`)
  await one.put()
  await other.get()
  expect(other.read()).toBe('# Año\r\none\r\ntwo\r\nthree\r\n')
})

test.each([
  ['case_not_text', (text) => Buffer.from(text, 'latin1'), {}],
  ['case_not_text', () => Buffer.from('plain', 'utf16le'), {}],
  ['case_too_large', (text) => text + 'word\n'.repeat(53_000), {}],
  ['no_working_copy', () => '', {}],
  ['holds_secret', (text) => text + SECRET, {}],
  ['holds_secret', (text) => text, { note: SECRET }],
  ['holds_secret', (text) => text, { ask: SECRET }],
  ['text_length', (text) => text, { note: 'x'.repeat(2001) }],
])('a put that is refused as %s makes no version and leaves the file alone (%#)', async (code, change, sharing) => {
  const [one] = await twoEditors()
  one.edit(change)
  const before = fs.readFileSync(one.path, 'latin1')
  await expect(one.put(sharing)).rejects.toThrow(code)
  expect(fs.readFileSync(one.path, 'latin1')).toBe(before)
  expect(await listVersions(home.store, one.editing)).toHaveLength(1)
})

test("Markdown's two-space line break reaches the others", async () => {
  const [one, other] = await twoEditors()
  one.edit((text) => text.replace('one\n', 'one   \r\n  \r\n'))
  await one.put()
  await other.get()
  expect(other.read()).toBe('# Año\none  \n\ntwo\n')
})

test.each([
  ['added', (text) => `${text}theirs\n`, ['-theirs']],
  ['changed', (text) => text.replace('two', 'TWO'), ['-TWO', '+two']],
  ['deleted', (text) => text.replace('two\n', ''), ['+two']],
])('saving an older buffer over a line that a colleague %s is refused, unless forced', async (_, change, lines) => {
  const [one, other] = await twoEditors()
  const buffer = `${one.read()}mine\n`
  other.edit(change)
  await other.put()
  await one.get()
  await one.get()
  one.edit(() => buffer)
  await expect(one.put()).rejects.toMatchObject({ code: 'undoes_merge', details: { lines } })
  expect((await one.put({ force: true })).text).toBe(buffer)
})

test("an edit that keeps some of a merge, or adds to a colleague's line, undoes nothing", async () => {
  const [one, other] = await twoEditors()
  other.edit((text) => `${text}first\nsecond\n`)
  await other.put()
  await one.get()
  for (const change of [(text) => text.replace('first\n', ''), (text) => text.replace('second', 'second: confirmed')]) {
    one.edit(change)
    await one.put()
  }
  expect(one.read()).toBe(`${TEXT}second: confirmed\n`)
})

test('with its secrets masked, a case is sent without them', async () => {
  const [one, other] = await twoEditors()
  one.edit((text) => text + SECRET)
  await one.put({ maskSecrets: true, note: SECRET })
  expect(JSON.stringify(await other.get())).toMatch(/^(?!.*hunter2).*DB_PASSWORD=/)
})

test('a secret that only the merge brings in is found too', async () => {
  const [one, other] = await twoEditors()
  one.edit((text) => text + SECRET)
  await one.put({ allowSecrets: true })
  other.edit((text) => text.replace('one', 'ONE'))
  await expect(other.put()).rejects.toThrow('holds_secret')
})

test('a file that is not a working copy is never overwritten, and a vault file never sent', async () => {
  const [one] = await twoEditors()
  for (const name of ['notes.md', '.env']) fs.writeFileSync(join(one.editing.cwd, name), 'mine')
  await expect(one.get('notes.md')).rejects.toThrow('not_a_working_copy')
  await expect(one.put({ allowSecrets: true }, '.env')).rejects.toThrow('holds_secret')
  await expect(one.create('again')).rejects.toThrow('case_exists')
})

test('putting a draft that was copied earlier does not undo what others wrote since', async () => {
  const [one, other] = await twoEditors()
  fs.writeFileSync(join(one.editing.cwd, 'draft.md'), one.read().replace('one', 'ONE'))
  other.edit((text) => `${text}three\n`)
  await other.put()
  await one.get()
  expect((await one.put({}, 'draft.md')).text).toBe('# Año\nONE\ntwo\nthree\n')
})

test('a deleted working copy is written again, and shown whole only to a new reader', async () => {
  const [one] = await twoEditors()
  fs.rmSync(one.path)
  expect(await one.get()).toMatchObject({ changes: '', news: [], unsent: false })
  expect(one.read()).toBe(TEXT)
})

test.each(['../up', '-flag', 'a;b', '', 'x'.repeat(51)])('%j cannot be a name', (name) => {
  expect(() => parseCaseName(name)).toThrow('invalid_case_name')
})

const PEER = 'b'.repeat(64)
const receive = ({ channel }, fields) => {
  const version = { type: 'case', name: 'bug', parents: { [home.keys.pubkey]: 1 }, note: '', ask: '', to: null }
  const payload = JSON.stringify({ ...version, text: 'theirs\n', ...fields })
  return home.store.transaction((tx) => caseListeners.onPayload(tx, { channel, sender: PEER, from: 'bea', payload }))
}

test("a member's version counts once, without its control characters, and beside one made at the same time", async () => {
  const [one] = await twoEditors()
  one.edit((text) => text.replace('one', 'ONE'))
  await one.put()
  for (const _ of [1, 2]) await receive(one.editing, { text: `${TEXT}\x1b[2Jthree\n`, note: 'a\nb' })
  expect(await currentText(home.store, one.editing)).toBe('# Año\nONE\ntwo\n[2Jthree\n')
  await expect(findVersion(home.store, one.editing, '2')).rejects.toThrow('ambiguous_id')
  expect(await findVersion(home.store, one.editing, '2-bbbbbb')).toMatchObject({ from: 'bea', note: 'a b' })
  expect(await changesOf(home.store, one.editing, '2-bbbbbb')).toBe('@@ 4 # Año\n+[2Jthree\n')
})

test.each([
  { name: '../../escape' },
  { name: 'Bug' },
  { parents: { someone: 1 } },
  { parents: { [PEER]: -1 } },
  { text: 'x'.repeat(256 * 1024 + 1) },
  { note: 7 },
])('a version that does not fit is refused (%#)', async (fields) => {
  const [one] = await twoEditors()
  await expect(receive(one.editing, fields)).rejects.toThrow()
  expect(await listCases(home.store, one.editing.channel)).toMatchObject([{ name: 'bug', versions: 1 }])
})

test('a version that the other side cannot keep is never called delivered', async () => {
  const { ana, ben } = await pair()
  for (const type of ['case', 'something newer']) await say(ana, '@ben', type, { payload: JSON.stringify({ type }) })
  await settle(ana, ben)
  expect(await states(ana, '@ben')).toEqual(['lost', 'delivered'])
})

async function conflicted() {
  const [one, other] = await twoEditors()
  one.edit((text) => text.replace('two', 'mine'))
  const buffer = one.read()
  other.edit((text) => text.replace('two', 'theirs'))
  await other.put()
  expect((await one.put()).conflicts).toBe(1)
  return { one, buffer }
}

test("saving an older buffer over a conflict would delete the colleague's side, and is refused unless forced", async () => {
  const { one, buffer } = await conflicted()
  one.edit(() => buffer)
  await expect(one.put()).rejects.toMatchObject({ code: 'undoes_merge', details: { lines: ['-theirs'] } })
  expect((await one.put({ force: true })).text).toBe(buffer)
})

test.each(['theirs\n', 'mine\ntheirs\n', 'agreed\n', ''])('a conflict can be settled as %j', async (settled) => {
  const { one } = await conflicted()
  one.edit((text) => text.replace(/<{7}[\s\S]*/, settled))
  expect((await one.put()).text).toBe(`# Año\none\n${settled}`)
})
