import { randomBytes } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { failure, json, run } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { mcp } from '../support/mcp.ts'
import { acquaintances, heard, released, running, ticketOf } from './versions.ts'

const twoHomes = await acquaintances()
const answerOf = async (home, ticket) => (await ticketOf(home, ticket)).answer?.text

test('a home that 1.0 left in the middle of its work finishes all of it', async () => {
  const { backend, mobile } = await twoHomes()
  const [before, other] = [released(backend), released(mobile)]
  const ask = (question) => json(other, 'ask', 'backend', question, '--no-wait')

  await json(before, 'contact', 'set', 'mobile', '--review')
  const held = await ask('Which timeout applies to card reads?')
  const oldResponder = running(before, 'responder')
  await expect.poll(async () => (await json(before, 'tickets', '--offline'))[0]?.state).toBe('held')
  await oldResponder.stop()
  await json(before, 'contact', 'set', 'mobile', '--no-review')
  const [queued, answered] = [await ask('When do parcels leave?'), await ask('Who is on call?')]
  await expect.poll(() => json(before, 'tickets')).toHaveLength(3)
  await json(before, 'answer', answered.id, 'The platform team.', '--offline')
  const unasked = await json(before, 'ask', 'mobile', 'When do invoices close?', '--no-wait', '--offline')
  const bytes = randomBytes(200_000)
  const file = join(folder({ 'trace.bin': bytes }), 'trace.bin')
  await json(before, 'send', 'mobile', 'First.', '--offline')
  await json(before, 'send', 'mobile', 'Second.', '--file', file, '--offline')

  running(backend, 'responder')
  running(other, 'responder')
  await expect.poll(() => answerOf(other, queued)).toContain('Tuesdays')
  await expect.poll(() => answerOf(other, answered)).toBe('The platform team.')
  await expect.poll(() => answerOf(backend, unasked)).toContain('Friday')
  await expect.poll(() => heard(other, '@backend')).toEqual(['First.', 'Second.'])
  const [, second] = await json(other, 'log', '@backend')
  expect(readFileSync(second.files[0].path).equals(bytes)).toBe(true)
  await expect
    .poll(() => json(backend, 'log', '@mobile'))
    .toMatchObject([{ state: 'delivered' }, { state: 'delivered' }])

  expect(await ticketOf(backend, held)).toMatchObject({ state: 'held' })
  await json(backend, 'answer', held.id)
  await expect.poll(() => answerOf(other, held)).toContain('37 seconds')
})

test('a 1.0 process that outlives the upgrade neither answers nor sends, and the owner is told', async () => {
  const { backend, mobile } = await twoHomes()
  const other = released(mobile)
  const oldResponder = running(released(backend), 'responder')
  const oldServer = await mcp(released(backend))
  expect((await json(other, 'ask', 'backend', 'When do parcels leave?')).state).toBe('answered')

  expect((await run(backend, 'whoami')).stderr).toMatch(/older agentbridge is still running.*responder.*\nRestart/)
  expect(await json(backend, 'status', '--offline')).toMatchObject({
    responder: { running: false },
    concerns: [{ code: 'outdated' }],
  })
  // It either refuses, or has already died of the same error.
  const posting = oldServer.call('bridge_post', { channel: '@mobile', from: 'api', body: 'Old.' })
  expect(
    await posting.then(
      ({ isError }) => isError,
      () => true,
    ),
  ).toBe(true)
  const asked = await json(other, 'ask', 'backend', 'Which timeout applies to card reads?', '--no-wait')
  await json(other, 'send', 'backend', 'Sent meanwhile.')
  await sleep(6000)
  expect(await json(other, 'ticket', asked.id)).toMatchObject({ state: 'sent' })

  // The old one still holds its locks.
  running(backend, 'responder')
  await expect.poll(async () => (await json(other, 'ticket', asked.id)).answer?.text).toContain('37 seconds')
  expect([await heard(backend, '@mobile'), await heard(other, '@backend')]).toEqual([['Sent meanwhile.'], []])
  await Promise.all([oldResponder.stop(), oldServer.client.close()])
  await expect.poll(async () => (await json(backend, 'status', '--offline')).concerns).toEqual([])
  expect(await failure(released(backend), 'status')).toMatchObject({ code: 'store_too_new' })
})

test('a key bundle that 1.0 exported still asks, and can be claimed', async () => {
  const { backend, mobile } = await twoHomes()
  const env = { AGENTBRIDGE_KEY_PASSWORD: 'a long password' }
  const { bundle } = await json({ ...released(mobile), env }, 'key', 'export')
  const job = { dir: folder() }
  await json({ ...job, env, input: bundle }, 'key', 'import')
  running(released(backend), 'responder')
  expect((await json(job, 'ask', 'backend', 'When do parcels leave?')).answer.text).toContain('Tuesdays')

  await json(job, 'key', 'claim')
  await json(job, 'setup-responder', '--engine', 'excerpts')
  running(job, 'responder')
  expect((await json(released(backend), 'ask', 'mobile', 'When do invoices close?')).answer.text).toContain('Friday')
})
