import { join } from 'node:path'
import { marked } from 'marked'
import { expect, test } from 'vitest'
import { getTicket } from '../../src/core/api/tickets.ts'
import { sendAnswer } from '../../src/core/tickets/answering.ts'
import { json, run } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { settle } from '../support/people.ts'
import { pair } from './pair.ts'

const { asker, owner, send, seen, step } = await pair()
const offline = (home, ...args: string[]) => json(home, '--offline', ...args)

test('ask attaches files and stdin, and a decline delivers its reason', async () => {
  const path = join(folder({ 'change.diff': '+ retry\n' }), 'change.diff')
  const { id } = await offline(
    { ...asker, input: 'trace' },
    'ask',
    'backend',
    'Does it break?',
    '--file',
    '-',
    '--file',
    path,
  )
  await settle(asker, owner)
  expect((await getTicket(owner, id)).files).toEqual([
    { name: 'stdin', bytes: 5 },
    { name: 'change.diff', bytes: 8 },
  ])
  await offline(owner, 'answer', id, 'Try the other team', '--decline')
  await seen(id)
  const { code, stdout } = await run(asker, 'ticket', id)
  expect([code, stdout]).toEqual([1, expect.stringMatching(/attached change\.diff.*declined.*│ Try the other team/s)])
})

test('an answer shows its quotes and revision, and as Markdown nothing of theirs becomes a link or HTML', async () => {
  const hostile = '```\n![x](https://example.com/x.png) <img src=x> [a](https://example.com)\n````\n# Title'
  const citations = [
    {
      path: '[b](https://example.com)`',
      from: 9,
      to: 10,
      verified: true,
      quote: 'uno\n<b>dos</b>',
      commit: 'c'.repeat(40),
    },
  ]
  const revision = { commit: 'd'.repeat(40), branch: '<i>main', dirty: true }
  const id = await send('¿Cuándo cambió el PLAZO?')
  await step(id, sendAnswer, { text: `Aquí está.\n${hostile}`, confidence: 'sure', source: 'x', citations, revision })
  await seen(id)
  const [plain, markdown] = await Promise.all([run(asker, 'ticket', id), run(asker, 'ticket', id, '--markdown')])
  expect(plain.stdout).toMatch(/dddddddd, with uncommitted changes.*\(verified, cccccccc\)\n +9 │ uno\n +10 │ <b>dos/s)
  const tags = new Set(marked.parse(markdown.stdout).match(/(?<=<)\w+/g))
  expect([...tags].sort()).toEqual(['code', 'p', 'pre', 'strong'])
})

test('tickets searches questions and answers, shows dates, and takes --since and --n', async () => {
  const newest = await send('Third?')
  const [found, none, one] = await Promise.all([
    offline(asker, 'tickets', '--search', 'plazo aqui', '--since', '1d'),
    offline(asker, 'tickets', '--since', '2999/1/1'),
    run(asker, 'tickets', '--offline', '--n', '1'),
  ])
  expect([found, none]).toMatchObject([[{ question: '¿Cuándo cambió el PLAZO?' }], []])
  expect(one.stdout).toMatch(new RegExp(`^${newest.slice(0, 8)} .* \\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d +Third\\?\\n$`))
  const withdrawal = await run(asker, 'ticket', newest, '--withdraw', '--offline')
  expect([withdrawal.code, withdrawal.stdout]).toEqual([0, expect.stringContaining('withdrew')])
})

test('budgets are set and shown, and usage counts questions', async () => {
  const { budget } = await offline(
    owner,
    'contact',
    'set',
    'mobile',
    '--tokens-daily',
    '200,000',
    '--questions-open',
    '2',
  )
  expect(budget).toEqual({ questionsOpen: 2, questionsDaily: null, tokensDaily: 200_000 })
  expect(await offline(owner, 'usage', '--days', '7')).toMatchObject([
    { contact: 'mobile', questions: 3, tokens: 0, costUsd: null },
  ])
})
