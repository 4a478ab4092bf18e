import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { inOrder } from '../../src/core/doctor/scripted-model.ts'
import { viewTicket } from '../../src/core/tickets/view.ts'
import { call, modelOffice, QUESTION, reply } from './office.ts'

const line = (path: string, number = 1) => ({ path, from: number, to: number })

test('the question comes with a map and its best passages, which can be cited and quoted at once', async () => {
  const { ana, model, answered } = await modelOffice(
    inOrder(call('question'), reply('Tuesday.', [line('deploy.md', 3)])),
  )
  const ticket = await answered()
  expect(JSON.parse(model.requests[1].results[0])).toEqual({
    text: QUESTION,
    earlier: [],
    map: 'private/\ndeploy.md\nprivate/salaries.md',
    passages: [expect.stringMatching(/^deploy\.md:1-4 \(in Deploy\)\n1\t# Deploy/)],
  })
  expect(viewTicket(ticket).reads).toEqual(['deploy.md'])
  expect((await ana.sees(ticket.id)).answer?.citations).toEqual([
    { ...line('deploy.md', 3), verified: true, quote: 'Staging is deployed every Tuesday.' },
  ])
})

test("refused reads are in the ticket's steps, and a long line is verified only once all of it was shown", async () => {
  const text = 'word '.repeat(8000)
  const { shared, model, answered } = await modelOffice(({ turn, results }) => {
    const reads = ['../secret', 'old.doc', 'half.txt', 'whole.txt'].map((path) => ({ name: 'read', input: { path } }))
    if (turn === 0) return { calls: reads }
    const column = /and column (\d+)/.exec(results.at(-1))?.[1]
    return column ? call('read', { path: 'whole.txt', column }) : reply('Words.', [line('half.txt'), line('whole.txt')])
  })
  for (const name of ['old.doc', 'half.txt', 'whole.txt']) writeFileSync(join(shared, name), text)
  const { steps, answer } = await answered()
  expect(model.requests).toHaveLength(3)
  expect(steps).toContainEqual({ tool: 'refused', path: '../secret', problem: 'not_found' })
  expect(steps).toContainEqual({ tool: 'refused', path: 'old.doc', problem: 'format' })
  expect(answer?.citations.map(({ verified }) => verified)).toEqual([false, true])
})

test("attachments and a long question are marked as the asker's, and never offered as the owner's passages", async () => {
  const script = inOrder(call('question'), call('read', { path: 'asker:my.diff' }), reply())
  const { ana, model, respond, state } = await modelOffice(script)
  await respond()
  const id = await ana.ask(`${QUESTION} ${'Please. '.repeat(900)}`, {
    files: [{ name: 'my.diff', text: '+staging deployed' }],
  })
  await expect.poll(() => state(id)).toBe('answered')
  const [question, attachment] = model.requests[2].results
  const { text, attachments, passages } = JSON.parse(question)
  expect([text.length, attachments.sort()]).toEqual([4000, ['asker:my.diff', 'asker:question.txt']])
  expect(passages).toEqual([expect.stringContaining('deploy.md')])
  expect(attachment).toMatch(/The asker attached this.*\+staging deployed/s)
})
