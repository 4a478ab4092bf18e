import { join } from 'node:path'
import { expect, test } from 'vitest'
import { approve, setAbout } from '../../src/core/api/contacts.ts'
import { pendingEvents } from '../../src/core/api/events.ts'
import { createTeam, joinTeam } from '../../src/core/api/teams.ts'
import { answerByHand, filesOf, listTickets } from '../../src/core/api/tickets.ts'
import { noteToolCall } from '../../src/core/api/wake.ts'
import { saveScope } from '../../src/core/scopes/scopes.ts'
import { becomeWaiter } from '../../src/core/wake/waiter.ts'
import { settle } from '../channels/support.ts'
import { folder } from '../support/files.ts'
import { mcp } from '../support/mcp.ts'
import { online, person } from '../support/people.ts'
import { testRelay } from '../support/relay.ts'

const { url } = await testRelay()
const [ana, ben, cai] = await Promise.all(['ana', 'ben', 'cai'].map((name) => person(name, url)))
for (const home of [ana, ben, cai]) {
  await home.store.transaction((tx) => saveScope(tx, { name: 'docs', folders: [folder()], exclude: [] }))
}
await setAbout(ben, 'Refunds')
const { link } = await createTeam(ana, 'shop', { scope: 'docs' })
for (const home of [ben, cai]) {
  await joinTeam(home, link, { scope: 'docs' })
  await settle(home, ana)
  await approve(ana, home.keys.pubkey)
}
await settle(ana, ben, cai)
for (const home of [ben, cai]) online(home)
const project = folder({ 'change.diff': '+ refund()\n' })
const { call } = await mcp({ dir: ana.dir, cwd: project })

async function openTicket(home, question) {
  const find = async () => (await listTickets(home, { open: true })).find((ticket) => ticket.question === question)
  await expect.poll(find).toBeDefined()
  return find()
}

test('list_contacts gives abouts and teams, and an event says who may now read my scope', async () => {
  expect(await call('list_contacts')).toMatchObject({
    notice: expect.stringContaining('data'),
    teams: [{ name: 'shop' }],
    contacts: [{ name: 'ben', about: 'Refunds', teams: ['shop'], iAsk: 'approved' }, { name: 'cai' }],
  })
  expect(await pendingEvents(ben)).toContainEqual({
    type: 'new_reader',
    id: cai.keys.pubkey,
    team: 'shop',
    scope: 'docs',
  })
})

test('one call of ask_contact carries a file from the project, and gives the answer', async () => {
  const outside = join(folder({ 'diary.txt': 'no' }), 'diary.txt')
  expect((await call('ask_contact', { contact: 'ben', question: 'Why?', files: [outside] })).error.code).toBe(
    'outside_project',
  )
  const asking = call('ask_contact', { contact: 'ben', question: 'Why?', files: ['change.diff'], wait_seconds: '45' })
  const ticket = await openTicket(ben, 'Why?')
  expect(await filesOf(ben, ticket)).toEqual([{ name: 'change.diff', text: '+ refund()\n' }])
  await answerByHand(ben, ticket.id, { text: 'It is async.' })
  expect(await asking).toMatchObject({ state: 'answered', answer: { text: 'It is async.' } })
})

test("a team's answer wakes the session that asked, and a pass does not", async () => {
  const session = { id: 'asker', project }
  const wakes = async () =>
    (await becomeWaiter(ana.store, session, { idle: true }))({ signal: AbortSignal.abort(), state: () => 'idle' })
  const asked = await call('ask_team', { team: 'shop', question: 'Who refunds?' })
  expect(asked).toMatchObject({ answers: [], waiting: ['ben', 'cai'] })
  await noteToolCall(ana, session, { tool_response: [{ text: JSON.stringify(asked) }] })
  const check = () => call('check_answer', { question_id: asked.question_id, wait_seconds: 0 })

  await answerByHand(cai, (await openTicket(cai, 'Who refunds?')).id, { text: '', decline: true })
  await expect.poll(check).toMatchObject({ passed: ['cai'] })
  expect(await wakes()).toEqual([])
  await answerByHand(ben, (await openTicket(ben, 'Who refunds?')).id, { text: 'I do.' })
  await expect.poll(check).toMatchObject({ answers: [{ contact: 'ben', answer: { text: 'I do.' } }], waiting: [] })
  expect(await wakes()).toEqual([{ kind: 'team', id: asked.question_id }])
})
