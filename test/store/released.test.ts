// Homes that released versions made, with scripts/fixture.sh. Neither a home nor what is expected of it ever changes.
import { cpSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { json } from '../support/command.ts'
import { folder } from '../support/files.ts'

test('a home from 1.0.0 opens whole, wherever it is put, and can be written to', async () => {
  const dir = folder()
  cpSync(new URL('../fixtures/home-1.0.0', import.meta.url), dir, { recursive: true })
  const show = (line: string) => json({ dir, cwd: folder() }, ...line.split(' '), '--offline')
  const mobile = { name: 'mobile', pubkey: expect.stringMatching(/^d00de3bc/) }

  expect(await show('whoami')).toMatchObject({
    name: 'backend',
    pubkey: expect.stringMatching(/^51bd90a0/),
    relays: ['ws://127.0.0.1:7797'],
  })
  expect(await show('config list')).toMatchObject({ 'questions-daily': 50 })
  expect(await show('contacts')).toMatchObject([
    { ...mobile, asksMe: 'approved', iAsk: 'approved', peer: true, scope: 'default' },
  ])
  expect(await show('scope list')).toMatchObject([{ name: 'default', folders: [expect.stringMatching(/docs$/)] }])
  expect(await show('status')).toMatchObject({
    responder: { engine: 'excerpts' },
    openTickets: 1,
    unread: 2,
    unsent: 1,
  })
  expect(await show('tickets')).toMatchObject([
    { direction: 'out', question: 'Which build is in the store?', state: 'sending', unsent: true },
    {
      direction: 'in',
      question: 'Which timeout applies to card reads?',
      state: 'answered',
      reads: ['reader.md'],
      answer: {
        text: expect.stringContaining('37 seconds'),
        citations: [{ path: 'reader.md', from: 1, to: 3, verified: true }],
      },
    },
  ])
  expect(await show('channels')).toMatchObject([
    { name: 'notes', lastSeq: 1, members: [] },
    { name: 'checkout', lastSeq: 3, members: [{ ...mobile, roles: ['app'] }] },
  ])
  const [report, ...unread] = await show('inbox --from api')
  expect([report, unread]).toMatchObject([
    { from: 'mobile', origin: 'peer', type: 'bug_report', body: '¿Por qué falla? 🙂' },
    [],
  ])
  expect(report.files[0].path).toContain(dir)
  expect(readFileSync(report.files[0].path, 'utf8')).toBe('read timed out\n')
  expect(await show('case log double-charge --channel checkout')).toMatchObject([
    { version: 1 },
    { version: 2, note: 'Same key twice' },
  ])
  expect((await show('case get double-charge --channel checkout --version 2')).text).toContain('one idempotency key')
  expect(await show('approval list')).toMatchObject([{ title: 'Seed three test cards', state: 'pending' }])

  expect(await show('post checkout Fixed. --from api')).toMatchObject({ seq: 4, state: 'sending' })
})

test('a home from 2.0.0 opens whole, with its team, its exclusions and its mutual permission', async () => {
  const dir = folder()
  cpSync(new URL('../fixtures/home-2.0.0', import.meta.url), dir, { recursive: true })
  const show = (line: string) => json({ dir, cwd: folder() }, ...line.split(' '), '--offline')

  expect(await show('contacts')).toMatchObject([{ name: 'mobile', asksMe: 'approved', iAsk: 'approved', peer: true }])
  expect(await show('scope list')).toMatchObject([{ name: 'default', exclude: ['drafts/'], teams: ['shop'] }])
  expect(await show('team show shop')).toMatchObject({ members: [{ name: 'backend', about: 'the card reader' }] })
  expect(await show('tickets')).toMatchObject([
    { direction: 'out', state: 'sending' },
    { direction: 'in', answer: { citations: [{ path: 'reader.md', quote: expect.stringContaining('37 seconds') }] } },
  ])
  const [report] = await show('inbox --from api')
  expect(readFileSync(report.files[0].path, 'utf8')).toBe('read timed out\n')
  expect(await show('case log double-charge --channel checkout')).toMatchObject([{ version: 1 }, { version: 2 }])
  expect(await show('approval list')).toMatchObject([{ title: 'Seed three test cards', state: 'pending' }])
  expect(await show('post checkout Fixed. --from api')).toMatchObject({ state: 'sending' })
})
