// History through a real question, with a scripted model behind the `api` engine.
import { expect, test } from 'vitest'
import { applyScopePlan, planScopeChange, type ScopeChange } from '../../src/core/api/sharing.ts'
import { inOrder, type Turn } from '../../src/core/doctor/scripted-model.ts'
import { git, history, write } from '../fence/git.ts'
import { CANARY } from '../fence/tree.ts'
import { call, modelOffice, reply } from '../responder/office.ts'

const project = () =>
  history([
    { message: 'Start', files: { 'app.yml': 'host: db\nretries: 3\npassword: Zq8vLm3xTw9k\n' }, tag: 'v1' },
    {
      message: 'Retry more, since the link is flaky',
      files: { 'app.yml': 'host: db\nretries: 5\n' },
      author: `Ben Ruiz <${CANARY}@example.com>`,
      date: '2024-02-10',
    },
    { message: CANARY, files: { 'pay.md': CANARY, 'other.md': 'Other.' }, date: '2024-03-10' },
    { message: CANARY, files: { 'app.yml': CANARY }, branch: CANARY, from: 2 },
  ])

/** Ana asks once. Gives her answer, and all that the model was offered and sent. */
async function ask(
  change: Partial<ScopeChange>,
  turns: Turn[],
  before = () => {},
  files?: { name: string; text: string }[],
) {
  const { owner, model, ana, respond, state } = await modelOffice(
    inOrder(call('question'), ...turns),
    {},
    { PATH: process.env.PATH },
  )
  const plan = await planScopeChange(owner, { name: 'default', replace: true, exclude: ['pay.md'], ...change })
  await applyScopePlan(owner, plan)
  before()
  await respond()
  const id = await ana.ask('Why five retries?', { files })
  await expect.poll(() => state(id)).toBe('answered')
  const { tools = [], results = [], body = '' } = model.requests.at(-1) ?? {}
  return { answer: (await ana.sees(id)).answer, tools, results: results.slice(1), body }
}

const line = (number: number) => ({ path: 'app.yml', from: number, to: number })

test('an engine learns who changed a line, when and why, and what changed since a tag, but nothing closed', async () => {
  const { dir, ids } = project()
  const attacks = [ids[3], CANARY, '--all', ids[2]].map((commit) => call('show', { commit }))
  const turns = [call('blame', line(2)), call('log', { since: 'v1' }), call('show', { commit: ids[1] }), ...attacks]
  const { answer, results, body } = await ask({ folders: [dir], history: true }, [...turns, reply('Flaky.', [line(2)])])
  for (const fact of ['Ben Ruiz', '2024-02-10', 'the link is flaky']) expect(results[0]).toContain(fact)
  expect(ids.filter((id) => results[1].includes(id.slice(0, 7)))).toEqual([ids[1], ids[2]])
  expect(results[2]).toContain('-password: [masked]')
  expect(body).not.toMatch(/Zq8vLm3xTw9k|pay\.md|example\.com/)
  // The one mention is the refusal of the model's own guess at a branch.
  expect(results.filter((result) => result.includes(CANARY))).toEqual([results[4]])
  expect(answer).toMatchObject({
    revision: { commit: ids[2], branch: 'main', dirty: false },
    citations: [{ verified: true, commit: ids[2], quote: 'retries: 5' }],
  })
})

test('a line that is not committed is cited as such', async () => {
  const { dir, ids } = project()
  const turns = [call('read', { path: 'app.yml' }), reply('Nine.', [line(1), line(2)])]
  const edit = () => write(dir, { 'app.yml': 'host: db\nretries: 9\n' })
  const { answer } = await ask({ folders: [dir], history: true }, turns, edit)
  expect(answer).toMatchObject({ revision: { dirty: true }, citations: [{ commit: ids[2] }, { commit: null }] })
})

test('with a ref, a checkout changes nothing, and an attached diff is read and searched beside its files', async () => {
  const { dir, ids } = project()
  const diff = `${'+const filler = 1\n'.repeat(500)}+retryBudget = 7\n`
  const turns = [
    call('read', { path: 'app.yml' }),
    call('search', { query: 'retryBudget' }),
    call('read', { path: 'asker:my.diff' }),
  ]
  const checkout = () => void git(dir, 'checkout', '--quiet', CANARY)
  const files = [{ name: 'my.diff', text: diff }]
  const { answer, tools, results, body } = await ask(
    { folders: [dir], ref: 'main' },
    [...turns, reply()],
    checkout,
    files,
  )
  expect(tools).toHaveLength(5)
  expect(results.slice(0, 3)).toEqual(
    ['retries: 5', 'asker:my.diff', 'retryBudget = 7'].map((text) => expect.stringContaining(text)),
  )
  expect(body).not.toContain(CANARY)
  expect(answer?.revision).toEqual({ commit: ids[2], branch: 'main', dirty: false })
})

test('with neither a ref nor history, no commit or branch name leaves', async () => {
  const { dir } = project()
  const { answer, tools } = await ask({ folders: [dir] }, [
    call('read', { path: 'app.yml' }),
    reply('Five.', [line(2)]),
  ])
  expect(tools).toHaveLength(5)
  expect(answer?.citations).toMatchObject([{ verified: true }])
  expect(JSON.stringify(answer)).not.toMatch(/revision|commit|main/)
})
