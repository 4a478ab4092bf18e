import { expect, test } from 'vitest'
import { listTickets } from '../../src/core/api/tickets.ts'
import { courierDuty } from '../../src/core/courier/duty.ts'
import { seal } from '../../src/core/crypto/envelope.ts'
import type { Home } from '../../src/core/home.ts'
import { saveEngineSettings } from '../../src/core/responder/settings.ts'
import { saveScope } from '../../src/core/scopes/scopes.ts'
import { ask } from '../../src/core/tickets/asking.ts'
import { json, start } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { quirkyRelay } from '../support/relay-quirky.ts'
import { held, peek } from '../support/wire.ts'
import { couple, deliverFor, questionsAt, stateOf } from './helpers.ts'

async function share(home: Home) {
  const folders = [folder({ 'ports.md': 'Staging uses port 8443.\n' })]
  await home.store.transaction((tx) => saveScope(tx, { name: 'default', folders, personal: false, exclude: [] }))
  await saveEngineSettings(home, { engine: 'excerpts' })
}

/** SQLite then fails as it does on a full disk. */
const limitPages = ({ store }: Home, pages: number) =>
  store.transaction((tx) => tx.run(`PRAGMA max_page_count = ${pages}`))

test('a full disk is reported, confirms nothing, and loses nothing once there is room', async () => {
  const relay = await quirkyRelay()
  const { ana, olga, question } = await couple(relay)
  const courier = await deliverFor(olga)
  await expect.poll(() => courier.health?.caughtUp).toBe(true)
  await limitPages(olga, 1)
  const text = '語'.repeat(4000)
  relay.store(await seal(ana.keys, olga.keys.pubkey, question(text)))
  await expect.poll(() => courier.health?.error).toMatch(/disk is full/)
  expect([await questionsAt(olga), held(relay, ana, 'receipt')]).toEqual([[], []])

  await limitPages(olga, 1_000_000)
  await expect.poll(() => held(relay, ana, 'receipt').length).toBe(1)
  expect(await questionsAt(olga)).toEqual([text])
})

test('on a full disk a question is refused whole', async () => {
  const { ana } = await couple()
  await limitPages(ana, 1)
  await expect(ask(ana, 'olga', '語'.repeat(4000))).rejects.toMatchObject({ code: 'SQLITE_FULL' })
  expect([await questionsAt(ana), await ana.store.all('SELECT * FROM outbox')]).toEqual([[], []])
})

test('kill -9 while an answer is on the wire sends that same answer again, and runs no second engine', async () => {
  let victim: ReturnType<typeof start> | undefined
  const swallowed: unknown[] = []
  const relay = await quirkyRelay({
    onFrame([type, event], _, proceed) {
      const sent = type === 'EVENT' ? peek(ana, event) : undefined
      if (sent?.message.type !== 'answer' || swallowed.length > 0) return proceed()
      swallowed.push(sent.rumor)
      victim?.stop('SIGKILL')
    },
  })
  const { ana, olga } = await couple(relay)
  await Promise.all([share(olga), deliverFor(ana)])
  const { id } = await ask(ana, 'olga', 'Which port does staging use?')
  victim = start(olga, 'responder')
  await victim.ended

  const heir = start(olga, 'responder', '--json')
  await expect.poll(() => stateOf(ana, id)).toBe('answered')
  await heir.stop()
  expect(held(relay, ana, 'answer')[0].rumor).toEqual(swallowed[0])
  expect(heir.output.stdout).not.toContain('"started"')
})

test('several processes on one home each get their own answer, and each question is answered once', async () => {
  const relay = await quirkyRelay()
  const { ana, olga } = await couple(relay)
  await share(olga)
  const responder = start(olga, 'responder')
  const questions = ['one', 'two', 'three', 'four'].map((word) => `Which port does staging use, ${word}?`)
  const tickets = await Promise.all(questions.map((question) => json(ana, 'ask', 'olga', question)))
  await responder.stop()
  expect(tickets).toMatchObject(questions.map((question) => ({ question, state: 'answered' })))
  expect(new Set(held(relay, ana, 'answer').map(({ rumor }) => rumor.id)).size).toBe(4)
  expect((await listTickets(olga)).map(({ tries }) => tries)).toEqual([1, 1, 1, 1])
})

test.skipIf(process.platform === 'win32').concurrent.for(['SIGKILL', 'SIGSTOP'] as const)(
  'another process delivers when the courier gets %s',
  async (signal, { expect }) => {
    const relay = await quirkyRelay()
    const { ana } = await couple(relay)
    const holder = start(ana, 'responder')
    await expect.poll(async () => (await courierDuty.health(ana.store))?.caughtUp).toBe(true)
    // Under the write lock, so that it is not suspended while holding that.
    await ana.store.transaction(async () => holder.child.kill(signal))
    const { id } = await json(ana, 'ask', 'olga', 'Anyone?', '--offline')
    const heir = start(ana, 'ticket', id, '--wait', '60')
    await expect.poll(() => stateOf(ana, id)).toBe('sent')
    await Promise.all([holder.stop('SIGKILL'), heir.stop()])
  },
)
