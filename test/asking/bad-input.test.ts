import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { listTickets } from '../../src/core/api/tickets.ts'
import { whoami } from '../../src/core/contacts/profile.ts'
import { formatLink } from '../../src/core/crypto/link.ts'
import { failure, json, run } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { carry, introduce, person } from '../support/people.ts'

const me = await person('mobile')
for (const name of ['backend', 'backoffice']) await introduce(me, await person(name))
const { link, pubkey } = await whoami(await person('web'))
const mine = await whoami(me)

test.concurrent.each([
  ['a mangled link', ['connect', link.slice(0, -4)], 1, 'invalid_link'],
  ['something that is no link', ['connect', 'https://example.com'], 1, 'invalid_link'],
  ['my own link', ['connect', mine.link], 1, 'own_link'],
  ['a link to a private relay', ['connect', formatLink({ pubkey, relays: ['ws://127.0.0.1:2'] })], 1, 'private_relays'],
  ['a name that is taken', ['connect', link, '--as', 'BACKEND'], 1, 'name_taken'],
  ['an unknown name', ['ask', 'nobody', 'Why?'], 1, 'unknown_contact'],
  ['an ambiguous name', ['ask', 'back', 'Why?'], 1, 'ambiguous_contact'],
  ['an empty question', ['ask', 'backend', '  '], 1, 'empty_question'],
  ['too many files', ['ask', 'backend', 'Why?', ...Array(6).fill('--file=a')], 1, 'question_too_large'],
  ['stdin twice', ['ask', 'backend', '-', '--file', '-'], 1, 'stdin_twice'],
  ['a date that does not exist', ['tickets', '--since', '2026-02-30'], 1, 'invalid_value'],
  ['a budget of nothing', ['contact', 'set', 'backend', '--tokens-daily', '0'], 1, 'invalid_value'],
  ['a question with a secret', ['ask', 'backend', 'Is DB_PASSWORD=Xk29fjq81Lm0 right?'], 5, 'holds_secret'],
  ['a wait that is no number', ['ask', 'backend', 'Why?', '--wait', 'soon'], 1, 'invalid_value'],
  ['an unknown ticket', ['ticket', 'ffff'], 1, 'unknown_ticket'],
  ['an unknown request', ['approve', 'ffff'], 1, 'unknown_request'],
  ['revoking someone who never asked', ['revoke', 'backend'], 1, 'not_approved'],
  ['an unknown setting', ['config', 'set', 'colour', 'red'], 1, 'unknown_setting'],
  ['a setting out of range', ['config', 'set', 'parallel', '0'], 1, 'invalid_value'],
  ['setup without a terminal', ['setup'], 1, 'needs_terminal'],
  ['an unknown flag', ['contacts', '--all'], 1, 'usage'],
])('%s gets a sentence and a hint, and asks nothing', async (_name, args, exit, code) => {
  const { hits = [], ...error } = await failure(me, '--offline', ...args)
  expect(hits).toHaveLength(code === 'holds_secret' ? 1 : 0)
  expect(error).toEqual({ exit, code, message: expect.stringMatching(/^.+$/), hint: expect.stringMatching(/\S/) })
  expect(await listTickets(me)).toEqual([])
})

test.each([
  ['bakcend', 'Did you mean backend?'],
  ['BACKOFICE', 'Did you mean backoffice?'],
  ['frontend', 'See them with: agentbridge contacts'],
])('the name %s is never taken for another, and gets the hint "%s"', async (name, hint) => {
  expect(await failure(me, '--offline', 'ask', name, 'Why?')).toMatchObject({ code: 'unknown_contact', hint })
})

test('a missing folder is named, and not created', async () => {
  const missing = join(folder(), 'missing')
  for (const args of [
    ['setup-responder', '--yes', '--share', missing],
    ['demo', missing],
  ]) {
    expect(await failure(me, ...args)).toMatchObject({ exit: 1, message: expect.stringContaining(missing) })
  }
  expect(() => readFileSync(missing)).toThrow(/ENOENT/)
})

test('a damaged identity is reported and never replaced', async () => {
  const dir = folder({ 'identity.json': '{"version": 1, "secretK' })
  for (const args of [['whoami'], ['setup', '--yes']]) {
    expect(await failure({ dir }, ...args)).toMatchObject({ exit: 1, code: 'identity_damaged' })
  }
  expect(readFileSync(join(dir, 'identity.json'), 'utf8')).toBe('{"version": 1, "secretK')
})

test("AgentBridge 0.4's home keeps its key, and its database is left alone", async () => {
  const dir = folder({ 'agentbridge.db': 'theirs' })
  writeFileSync(join(dir, 'identity.json'), `\ufeff{"version": 1,\r\n"secretKey": "${'0'.repeat(63)}1"}\r\n`)
  expect((await json({ dir }, 'whoami')).pubkey).toBe(
    '79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798',
  )
  expect(readFileSync(join(dir, 'agentbridge.db'), 'utf8')).toBe('theirs')
})

test('a question asked with no relay in reach waits in the outbox, and is never called sent', async () => {
  const [asker, owner] = [await person('mobile'), await person('backend')]
  await introduce(asker, owner)
  const { code, stdout, stderr } = await run(
    { ...asker, input: '\ufeffWhy?\r\n' },
    'ask',
    'backend',
    '-',
    '--wait',
    '1',
  )
  expect([code, stdout, stderr]).toEqual([3, expect.stringContaining('sending'), expect.stringContaining('outbox')])
  expect(await json(asker, 'status', '--offline')).toMatchObject({ openTickets: 1, unsent: 1 })
  await carry(asker, owner)
  expect(await listTickets(owner)).toMatchObject([{ question: 'Why?', state: 'queued' }])
})

test('errors are worded in Spanish on request, under the same code', async () => {
  const spanish = await failure({ dir: me.dir, env: { AGENTBRIDGE_LANG: 'es' } }, 'ask', 'backend', '')
  expect(spanish).toMatchObject({ code: 'empty_question', message: expect.stringContaining('pregunta') })
})
