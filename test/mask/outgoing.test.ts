import { createHash } from 'node:crypto'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { screenOutgoing } from '../../src/core/fence/mask/outgoing.ts'
import { scanFile } from '../../src/core/fence/mask/outgoing-files.ts'
import { explain } from '../../src/i18n/errors/index.ts'
import { docx } from '../fence/documents.ts'
import { folder } from '../support/files.ts'

const LINE = 'password: pumpkin'
const file = (name: string, bytes: string | Buffer) => ({ name, bytes: Buffer.from(bytes) })
const refusal = (parts: object, choice = {}) =>
  screenOutgoing(parts, choice).then(
    () => undefined,
    (error) => error,
  )

test('every hit is listed at once, by its place and line and never by its value', async () => {
  const error = await refusal({ texts: { message: `Hi.\n${LINE}\n${LINE}` }, files: [file('a.yml', LINE)] })
  expect(explain(error).message.split('\n')).toEqual([
    'Not sent: it seems to hold 3 secrets.',
    '  the message, line 2: a password or key',
    '  the message, line 3: a password or key',
    '  a.yml, line 1: a password or key',
  ])
  expect(JSON.stringify(error.details)).not.toContain('pumpkin')
})

test('masking changes the secrets and nothing else', async () => {
  const clean = file('b.txt', 'Hello.')
  const files = [file('a.csv', Buffer.from('\ufeffuser,password\r\nana,pumpkin\r\n', 'utf16le')), clean]
  const sent = await screenOutgoing({ texts: { message: LINE }, files }, { maskSecrets: true, allowSecrets: true })
  expect(sent.texts).toEqual({ message: 'password: [masked]' })
  expect(sent.files).toEqual([file('a.csv', '\ufeffuser,password\r\nana,[masked]\r\n'), clean])
})

test.each([
  ['a label', { labels: { '--type': LINE } }],
  ['a Word file', { files: [file('a.docx', docx(LINE))] }],
  ['a page whose text alone shows it', { files: [file('a.html', '<p>pass<b>word</b>: pumpkin</p>')] }],
  ['JSON whose escapes hide it', { files: [file('a.json', String.raw`{"contrase\u00f1a": "pumpkin"}`)] }],
  ['text in Latin-1', { files: [file('a.txt', Buffer.from('Contraseña: pumpkin', 'latin1'))] }],
  ['UTF-16 with no mark', { files: [file('a.txt', Buffer.from(LINE, 'utf16le'))] }],
])('a secret in %s cannot be masked, so it is refused unless it is allowed', async (_, parts) => {
  expect((await refusal(parts, { maskSecrets: true })).details.hits).toMatchObject([{ maskable: false }])
  expect(await refusal(parts, { allowSecrets: true })).toBeUndefined()
})

test('noise holds no secret, but text inside it may', async () => {
  const noise = createHash('shake256', { outputLength: 500_000 }).digest()
  const around = (text: string) => ({ files: [file('a.bin', Buffer.concat([noise, Buffer.from(text), noise]))] })
  expect(await refusal(around('\x01pw=Ab3d\x01'))).toBeUndefined()
  expect((await refusal(around('\nDATABASE_PASSWORD=pumpkin\n'))).code).toBe('holds_secret')
})

test('a large file is scanned in pieces, each under its column titles', async () => {
  const path = join(folder({ 'a.csv': `user,password\n${'ana,\n'.repeat(9000)}ben,pumpkin\n` }), 'a.csv')
  const scan = await scanFile({ name: 'a.csv', path }, { whole: 10_000, piece: 10_000 })
  expect(scan).toEqual({ found: [{ kind: 'password', line: 9002 }] })
})
