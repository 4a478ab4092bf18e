import { randomBytes } from 'node:crypto'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { answerByHand, ask, getTicket, listTickets, readQuestionFiles } from '../../src/core/api/tickets.ts'
import { updateContact } from '../../src/core/contacts/contacts.ts'
import { createRumor, fitsEnvelope } from '../../src/core/crypto/event.ts'
import { filesOf } from '../../src/core/tickets/files.ts'
import { ticketsHandler } from '../../src/core/tickets/handler.ts'
import { answerDraft, fitAnswer, readAnswer } from '../../src/core/tickets/wire.ts'
import { folder } from '../support/files.ts'
import { collect, receive } from '../support/people.ts'
import { pair } from './pair.ts'

const { asker, owner, send } = await pair()
const SECRET = 'DB_PASSWORD=Xk29fjq81Lm0'
const received = async (id: string) => filesOf(owner.store, await getTicket(owner, id))

test('files and a long question arrive whole, in any order, and the ticket starts only then', async () => {
  const question = `${'¿Por qué falla? '.repeat(600)}Fin.`
  const noise = [...randomBytes(40_000)].join(' ')
  const files = [
    { name: '../a/change.diff', text: noise },
    { name: 'b\\change.diff', text: '' },
    { name: 'question.txt', text: 'é\r\n' },
  ]
  const { id } = await ask(asker, 'backend', question, { files })
  const [last, ...rest] = await collect(asker, owner)
  for (const rumor of rest.reverse()) await receive(owner, rumor)
  expect([rest.length > 2, await getTicket(owner, id)]).toEqual([true, undefined])
  await receive(owner, last)
  expect((await getTicket(owner, id)).question).toBe(question)
  expect(await received(id)).toEqual([
    { name: 'question.txt', text: question },
    { name: 'change.diff', text: noise },
    { name: '2-change.diff', text: '' },
    { name: '2-question.txt', text: 'é\r\n' },
  ])
})

test('a question is not called sent until a relay has every chunk too', async () => {
  const { id } = await ask(asker, 'backend', 'Why?', { files: [{ name: 'a.log', text: 'started' }] })
  const publish = (isHeader: boolean) =>
    asker.store.transaction(async (tx) => {
      const sql = isHeader
        ? 'UPDATE outbox SET sends = 1 WHERE subject = ? RETURNING *'
        : 'DELETE FROM outbox WHERE subject != ? AND sends = 0 RETURNING *'
      for (const row of await tx.all<never>(sql, id)) await ticketsHandler(asker).sent(tx, row)
    })
  const states = []
  for (const isHeader of [true, false]) {
    await publish(isHeader)
    states.push((await getTicket(asker, id)).state)
  }
  expect(states).toEqual(['sending', 'sent'])
})

test('a short question that is too large once it is escaped travels as a long one', async () => {
  const question = `Why ${'\x1b'.repeat(3990)}?`
  expect((await getTicket(owner, await send(question))).question).toBe(question)
})

test('a secret in a file is refused, or sent masked', async () => {
  const files = [{ name: 'run.log', text: `start\n${SECRET}\n` }]
  await expect(ask(asker, 'backend', 'Why?', { files })).rejects.toMatchObject({ code: 'holds_secret' })
  const id = await send(`Is ${SECRET} right?`, { files, maskSecrets: true })
  expect(JSON.stringify([await getTicket(owner, id), await received(id)])).toMatch(/^(?!.*Xk29).*start/)
})

test('too many files, too much text, a binary and a file of the vault are refused', async () => {
  const before = await listTickets(asker)
  const file = (bytes: number) => ({ name: 'a', text: 'x '.repeat(bytes / 2) })
  for (const files of [Array(6).fill(file(2)), [file(200 * 1024), file(56 * 1024 + 2)]]) {
    await expect(ask(asker, 'backend', 'Why?', { files })).rejects.toMatchObject({ code: 'question_too_large' })
  }
  const dir = folder({
    'a.png': Buffer.from([137, 80, 0]),
    '.env': 'A=1',
    'big.log': 'x'.repeat(600_000),
    'wide.txt': Buffer.from('\ufeffñ', 'utf16le'),
  })
  const read = (name: string) => readQuestionFiles(asker, [join(dir, name)]).catch(({ code }) => code)
  expect(await Promise.all(['a.png', '.env', 'big.log', 'none', 'wide.txt'].map(read))).toEqual([
    ...['not_text', 'holds_secret', 'question_too_large', 'not_attachable'],
    [{ name: 'wide.txt', text: 'ñ' }],
  ])
  expect(await listTickets(asker)).toEqual(before)
})

test('what an older program cannot take fails at once, with the reason', async () => {
  const old = await pair()
  const id = await old.send()
  for (const [home, other] of [
    [old.asker, old.owner],
    [old.owner, old.asker],
  ]) {
    await home.store.transaction((tx) => updateContact(tx, other.keys.pubkey, { accepts: ['unmined', '8060'] }))
  }
  const attempts = [
    ask(old.asker, 'backend', 'Why?', { files: [{ name: 'a', text: 'b' }] }),
    ask(old.asker, 'backend', 'why '.repeat(1001)),
    answerByHand(old.owner, id, { decline: true, text: 'Try the other team' }),
  ]
  const lacking = await Promise.all(attempts.map((attempt) => attempt.catch(({ details }) => details.lacks)))
  expect(lacking).toEqual(['files', 'long_question', 'reasons'])
})

test('any answer fits its envelope once its quotes are cut, and reads back as it was sent', () => {
  const text = fc.tuple(fc.string({ unit: 'grapheme', minLength: 1, maxLength: 6 }), fc.integer({ min: 1, max: 3000 }))
  const citation = fc.record(
    {
      path: fc.constant('a.md'),
      from: fc.constant(1),
      to: fc.constant(9),
      verified: fc.constant(true),
      quote: text.map(([unit, times]) => `"${unit}\n`.repeat(times)),
      commit: fc.constantFrom(null, 'a'.repeat(40)),
    },
    { requiredKeys: ['path', 'from', 'to', 'verified'] },
  )
  const holds = fc.property(fc.array(citation, { maxLength: 10 }), (citations) => {
    const revision = { commit: 'b'.repeat(40), branch: 'main', dirty: true }
    const fitted = fitAnswer({ text: 'é'.repeat(4000), confidence: 'sure', source: 'a.md', citations, revision })
    const draft = answerDraft(crypto.randomUUID(), fitted)
    expect(fitsEnvelope(draft)).toBe(true)
    expect(readAnswer(JSON.parse(draft.content), createRumor(owner.keys.pubkey, draft))).toEqual(fitted)
    for (const [index, { quote }] of citations.entries()) {
      if (quote) expect(quote.startsWith(fitted.citations[index].quote.replace(/…$/, ''))).toBe(true)
    }
  })
  fc.assert(holds, { seed: 17, numRuns: 12 })
})
