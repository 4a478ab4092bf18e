// A held answer rests on the names and the messages that its engine saw, as well as on the lines.
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { applyScopePlan, planScopeChange } from '../../src/core/api/sharing.ts'
import { answerByHand } from '../../src/core/api/tickets.ts'
import { inOrder, type Turn } from '../../src/core/doctor/scripted-model.ts'
import { history, write } from '../fence/git.ts'
import { folder } from '../support/files.ts'
import { call, modelOffice, reply } from './office.ts'

/** Holds the answer of a model that made one call. Gives the function that releases it. */
async function held(dir: string, turn: Turn, withHistory = false) {
  const { owner, contact, respond, state } = await modelOffice(inOrder(turn, reply()), {}, { PATH: process.env.PATH })
  const change = { name: 'default', replace: true, folders: [dir], history: withHistory }
  await applyScopePlan(owner, await planScopeChange(owner, change))
  await respond()
  const id = await (await contact('ben', { review: true })).ask('Anything?')
  await expect.poll(() => state(id)).toBe('held')
  return () => answerByHand(owner, id, {})
}

const outdated = (path: string) => ({ code: 'draft_outdated', details: { paths: [path] } })
/** Deeper than the map that comes with the question. */
const DEEP = 'a/b/c/d'

test.each([
  ['listed', call('list', { path: DEEP })],
  ['named as unreadable', call('search', { query: 'menu' })],
])('it is not released once a file that was %s is closed', async (_, turn) => {
  const dir = folder({ [`${DEEP}/layoffs.doc`]: 'Unreadable.' })
  const release = await held(dir, turn)
  write(dir, { '.agentbridgeignore': 'layoffs.doc\n' })
  await expect(release()).rejects.toMatchObject(outdated(`${DEEP}/layoffs.doc`))
})

test('it is released although a file that was only listed is gone', async () => {
  const dir = folder({ 'menu.md': 'Soup.', 'scratch.md': '' })
  const release = await held(dir, call('list'))
  rmSync(join(dir, 'scratch.md'))
  expect((await release()).state).toBe('answered')
})

test("it is not released once any file of a commit whose message was shown is closed, however long that commit's list", async () => {
  const many = Object.fromEntries(Array.from({ length: 12 }, (_, n) => [`${DEEP}/${n}.md`, '']))
  const { dir } = history([{ message: 'Plan the layoffs', files: { ...many, [`${DEEP}/who.md`]: '' } }])
  const release = await held(dir, call('log'), true)
  write(dir, { '.agentbridgeignore': 'who.md\n' })
  await expect(release()).rejects.toMatchObject(outdated(`${DEEP}/who.md`))
})
