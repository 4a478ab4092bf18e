// Nothing that was read from a file now closed leaves.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { changeContact } from '../../src/core/api/contacts.ts'
import { answerByHand, ask, getTicket } from '../../src/core/api/tickets.ts'
import { saveScope } from '../../src/core/scopes/scopes.ts'
import { sendAnswer } from '../../src/core/tickets/answering.ts'
import { threadOf } from '../../src/core/tickets/release.ts'
import { holdTicket } from '../../src/core/tickets/turns.ts'
import { failure, json, start } from '../support/command.ts'
import { carry, collect, online } from '../support/people.ts'
import { testRelay } from '../support/relay.ts'
import { pair, share } from './pair.ts'

const FACT = 'The bonus is paid in March, and is 12 per cent.'
const FILES = { 'pay.md': `# Bonus\n\n${FACT}\n`, 'menu.md': 'Soup.\n' }
const answer = { text: FACT, confidence: 'sure', source: 'pay.md', citations: [] }
const withheld = { state: 'rejected', detail: 'withheld', answer: null }

test('a held answer is not released once its file is excluded', async () => {
  const { asker, owner } = await pair({ review: true }, (await testRelay()).url)
  await json(
    owner,
    'setup-responder',
    '--share',
    (await share(owner, 'other', FILES)).folders[0],
    '--engine',
    'excerpts',
    '--yes',
  )
  const responder = start(owner, 'responder')
  const { id } = await json(asker, 'ask', 'backend', 'When is the bonus paid?', '--no-wait')
  await expect.poll(async () => (await getTicket(owner, id))?.answer?.text).toContain(FACT)
  await json(owner, 'scope', 'add', 'default', '--exclude', 'pay.md')
  expect(await failure(owner, 'answer', id)).toMatchObject({
    exit: 1,
    code: 'draft_outdated',
    message: expect.stringContaining('pay.md'),
  })
  await responder.stop()
})

test('an edit that keeps lines of such a draft is refused too, and words of my own are sent', async () => {
  const { owner, send, seen, step } = await pair()
  const scope = await share(owner, 'default', FILES)
  const id = await send()
  await step(id, holdTicket, { answer, provenance: { scope, paths: ['pay.md'] } })
  writeFileSync(join(scope.folders[0], '.agentbridgeignore'), 'pay.md\n')
  for (const word of [{ text: `Hello!\n${FACT}` }, { text: 'See there.', keepCitations: true }]) {
    await expect(answerByHand(owner, id, word)).rejects.toMatchObject({ code: 'draft_outdated' })
  }
  await answerByHand(owner, id, { text: 'Ask HR.' })
  expect((await seen(id)).answer.text).toBe('Ask HR.')
})

test('an answer in the outbox, or asked for again, or carried into a follow-up, stays once its file is closed', async () => {
  const { asker, owner, step } = await pair({}, (await testRelay()).url)
  const scope = await share(owner, 'default', FILES)
  const answered = async (paths: string[], followUp?: string) => {
    const { id } = await ask(asker, 'backend', 'When?', { followUp })
    await carry(asker, owner)
    await step(id, sendAnswer, answer, { provenance: { scope, paths } })
    return id
  }
  const lostOnce = await answered(['pay.md'])
  await collect(owner, asker)
  const [waiting, followUp, unrelated] = [
    await answered(['pay.md']),
    await answered([], lostOnce),
    await answered(['menu.md']),
  ]
  const thread = async () =>
    (await threadOf(owner, await getTicket(owner, followUp))).map((earlier) => earlier.answer?.text)
  expect(await thread()).toEqual([FACT])

  await owner.store.transaction((tx) => saveScope(tx, { ...scope, exclude: ['pay.md'] }))
  expect(await thread()).toEqual([undefined])
  for (const home of [owner, asker]) online(home)
  const outcomes = () => Promise.all([lostOnce, waiting, followUp, unrelated].map((id) => getTicket(asker, id)))
  await expect.poll(outcomes, { timeout: 50_000 }).toMatchObject([withheld, withheld, withheld, { state: 'answered' }])
  expect(await getTicket(owner, waiting)).toMatchObject({ detail: 'withheld', answer, mayHaveArrived: true })
})

test('a file of the same name in another scope does not let a draft leave', async () => {
  const { owner, send, step } = await pair()
  const [scope] = [await share(owner, 'default', FILES), await share(owner, 'public', FILES)]
  const id = await send()
  await step(id, holdTicket, { answer, provenance: { scope, paths: ['pay.md'] } })
  await changeContact(owner, 'mobile', { scope: 'public' })
  await expect(answerByHand(owner, id, {})).rejects.toMatchObject({ code: 'draft_outdated' })
})
