import { readdirSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { saveEngineSettings } from '../../src/core/responder/settings.ts'
import { SqliteConnection } from '../../src/core/store/connection.ts'
import { run, start } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { mcp } from '../support/mcp.ts'
import { introduce, person } from '../support/people.ts'
import { testRelay } from '../support/relay.ts'
import { FACT, QUESTION, story } from '../support/story.ts'
import { share } from './pair.ts'

// The same story runs with a request's full 22 bits in test/chaos/other-relay.test.ts.
test('two people connect, ask, answer and revoke, and the relay learns neither text nor sender', async () => {
  const relay = await testRelay()
  const { keys, texts } = await story(relay.url, { requestBits: 12 })

  const db = await SqliteConnection.open(relay.file, 1000)
  const events = (await db.all<{ json: string }>('SELECT json FROM events')).map((row) => JSON.parse(row.json))
  await db.close()
  expect(events.length).toBeGreaterThanOrEqual(7)
  expect(new Set(events.map(({ pubkey }) => pubkey)).size).toBe(events.length)
  for (const event of events) {
    const [[, recipient]] = event.tags
    const stored = JSON.stringify(event) + Buffer.from(event.content, 'base64').toString('latin1')
    expect(event.kind).toBe(1059)
    expect(keys).toContain(recipient)
    for (const secret of [...texts, ...keys.filter((key) => key !== recipient)]) expect(stored).not.toContain(secret)
  }
})

test('the demo answers from a folder with a citation, and leaves nothing behind', async () => {
  const [shared, dir, temporary] = [folder({ 'reader.md': `# Reader\n\n${FACT}\n` }), folder(), folder()]
  const env = { TMPDIR: temporary, TEMP: temporary }
  const { code, stdout, stderr } = await run({ dir, env }, 'demo', shared, '--ask', QUESTION)
  expect(stderr).toMatch(/1\. .*2\. .*3\. .*4\. .*5\. /s)
  expect(stdout).toContain(FACT)
  expect(stdout).toMatch(/reader\.md:\d+-\d+ \(verified\)/)
  expect([code, readdirSync(dir), readdirSync(temporary), readdirSync(shared)]).toEqual([0, [], [], ['reader.md']])
  expect(readFileSync(`${shared}/reader.md`, 'utf8')).toContain(FACT)
})

test('the official MCP client asks a contact, and gets the answer marked as their text', async () => {
  const { url } = await testRelay()
  const [mobile, backend] = [await person('mobile', url), await person('backend', url)]
  await introduce(mobile, backend)
  await share(backend, 'default', { 'reader.md': FACT })
  await saveEngineSettings(backend, { engine: 'excerpts' })
  start(backend, 'responder')
  const { call } = await mcp(mobile)

  expect((await call('list_contacts')).contacts).toMatchObject([{ name: 'backend', iAsk: 'approved' }])
  const { question_id } = await call('ask_contact', { contact: 'Backend', question: QUESTION })
  const checked = await call('check_answer', { question_id })
  expect(checked).toMatchObject({ state: 'answered', notice: expect.stringContaining('another person') })
  expect(checked.answer.text).toContain(FACT)
  expect(await call('ask_contact', { contact: 'web', question: QUESTION })).toMatchObject({
    isError: true,
    error: { code: 'unknown_contact' },
  })
  expect(await call('connect', { link: 'hello' })).toMatchObject({ isError: true, error: { code: 'invalid_link' } })
  const leaky = await call('ask_contact', { contact: 'backend', question: 'Is DB_PASSWORD=Xk29fjq81Lm0 right?' })
  expect(leaky.error.code).toBe('holds_secret')
  expect(JSON.stringify(leaky)).not.toMatch(/Xk29|allow-secrets/)
})
