// "Restore" means: copy the home, act, and put the copy back.
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { changeContact, findContact, getContact, removeContact, revoke } from '../../src/core/api/contacts.ts'
import { onlyAsks } from '../../src/core/api/home.ts'
import { claimKey } from '../../src/core/api/keys.ts'
import { queueNarrowingNotes } from '../../src/core/api/notes.ts'
import { untrust } from '../../src/core/api/peers.ts'
import { readScope } from '../../src/core/api/scopes.ts'
import { applyScopePlan, planScopeChange, removeScope } from '../../src/core/api/sharing.ts'
import { readConcerns } from '../../src/core/api/status.ts'
import { createTeam, leaveTeam, listTeams, setTeam } from '../../src/core/api/teams.ts'
import { Home } from '../../src/core/home.ts'
import { announcePresence } from '../../src/core/homes/presence.ts'
import { failure, json, run, start } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { befriend, collect, introduce, person, receive } from '../support/people.ts'
import { testRelay } from '../support/relay.ts'

const top = folder({
  'api/docs/reader.md': '# Card reader\n\nA card read times out after 37 seconds.\n',
  'api/docs/drafts/prices.md': '# Prices\n\nThe walnut hinge will cost 60 euros.\n',
  'api/src/main.ts': 'export {}\n',
  'api/.agentbridgeignore': 'private/\n',
  'api/private/plans.md': '# Plans\n',
  'hr/pay.md': '# Pay\n',
})
const [api, docs, src, hr] = ['api', 'api/docs', 'api/src', 'hr'].map((path) => join(top, path))
const share = async (home, change) => applyScopePlan(home, await planScopeChange(home, { name: 'default', ...change }))

async function backUp(home) {
  const dir = folder()
  cpSync(join(home.dir, 'identity.json'), join(dir, 'identity.json'))
  await home.store.get('VACUUM INTO ?', join(dir, 'state.db'))
  const copy = await Home.open(dir, home.env)
  onTestFinished(() => copy.close())
  return copy
}

async function notesOf(home) {
  await queueNarrowingNotes(home)
  return collect(home, home)
}

/** Newest first, the worst order. */
async function readNotes(home, notes) {
  for (const note of notes.toReversed()) await receive(home, note)
  return home
}

async function office(...relays) {
  const [owner, ana] = [await person('owner', ...relays), await person('ana', ...relays)]
  await share(owner, { folders: [api] })
  await share(owner, { name: 'docs', folders: [docs] })
  await share(owner, { name: 'hr', folders: [hr] })
  await introduce(ana, owner)
  return { owner, ana }
}

test.each([
  ['a revocation', (home) => revoke(home, 'ana'), { asksMe: 'revoked', peer: true }],
  ['a removal', (home) => removeContact(home, 'ana'), { removed: true, asksMe: 'revoked', peer: false }],
  ['an untrust', (home) => untrust(home, 'ana'), { peer: false, asksMe: 'approved' }],
  ['a review', (home) => changeContact(home, 'ana', { review: true }), { review: true }],
  ['a move to a scope within theirs', (home) => changeContact(home, 'ana', { scope: 'docs' }), { scope: 'docs' }],
  [
    'a move elsewhere, which gives neither scope',
    (home) => changeContact(home, 'ana', { scope: 'hr' }),
    { scope: 'hr?' },
  ],
])('a restored home learns of %s', async (_what, act, expected) => {
  const { owner, ana } = await office()
  await befriend(owner, ana)
  const restored = await backUp(owner)
  await act(owner)
  await readNotes(restored, await notesOf(owner))
  expect(await getContact(restored, ana.keys.pubkey)).toMatchObject(expected)
  expect(await notesOf(restored)).toEqual([])
})

test('a restored scope loses what was taken from it, and gains nothing that was added', async () => {
  const { owner } = await office()
  const restored = await backUp(owner)
  await share(owner, { folders: [docs, src], replace: true })
  await share(owner, { drop: src })
  await share(owner, { folders: [hr], exclude: ['drafts/', '!pay.md'] })
  await removeScope(owner, 'hr')
  await readNotes(restored, await notesOf(owner))
  expect(await readScope(restored, 'default')).toMatchObject({ folders: [docs], exclude: ['drafts/'] })
  expect(await readScope(restored, 'hr')).toBeUndefined()
})

test('a note does not open a folder that was closed as part of a larger one', async () => {
  const { owner } = await office()
  const restored = await backUp(owner)
  await share(owner, { folders: [join(api, 'private')], replace: true })
  await readNotes(restored, await notesOf(owner))
  expect((await readScope(restored, 'default')).folders).toEqual([])
})

test('a restored home learns what was taken from a team, and that it left one', async () => {
  const { owner } = await office()
  for (const name of ['web', 'mobile']) await createTeam(owner, name, { scope: 'default' })
  const restored = await backUp(owner)
  await setTeam(owner, 'web', { scope: 'docs', review: true })
  await leaveTeam(owner, 'mobile')
  await readNotes(restored, await notesOf(owner))
  expect(await listTeams(restored)).toMatchObject([{ name: 'web', scope: 'docs', review: true }])
})

test('a later yes beats a note, and lifts nothing else', async () => {
  const { owner, ana } = await office()
  await share(owner, { exclude: ['src/'] })
  const restored = await backUp(owner)
  await revoke(owner, 'ana')
  await share(owner, { exclude: ['drafts/'] })
  const notes = await notesOf(owner)

  await share(restored, { drop: 'src/' })
  await readNotes(restored, notes)
  expect((await readScope(restored, 'default')).exclude).toEqual(['drafts/'])
  for (const rumor of await collect(restored, ana)) await receive(ana, rumor)
  await introduce(ana, restored)
  await readNotes(restored, notes)
  expect(await findContact(restored, 'ana')).toMatchObject({ asksMe: 'approved' })
})

test("another person's note is none of mine", async () => {
  const { owner, ana } = await office()
  await share(ana, { folders: [api] })
  await removeScope(ana, 'default')
  await readNotes(owner, await notesOf(ana))
  expect(await readScope(owner, 'default')).toBeDefined()
})

test('a restored responder reads its notes before it answers', async () => {
  const { owner, ana } = await office((await testRelay()).url)
  await json(owner, 'setup-responder', '--share', api, '--engine', 'excerpts', '--yes')
  const [beforeExcluding, beforeRevoking] = [await backUp(owner), await backUp(owner)]
  await json(owner, 'scope', 'add', 'default', api, '--exclude', 'drafts/')
  const asked = await json(ana, 'ask', 'owner', 'What will the walnut hinge cost?', '--no-wait')
  const responder = start(beforeExcluding, 'responder')
  const { state, answer } = await json(ana, 'ticket', asked.id, '--wait', '30')
  expect([state, answer.text]).toEqual(['answered', expect.not.stringContaining('60 euros')])
  await responder.stop()

  await json(ana, 'ask', 'owner', 'When does a card read time out?', '--no-wait')
  await json(owner, 'revoke', 'ana')
  start(beforeRevoking, 'responder')
  await expect.poll(async () => (await findContact(beforeRevoking, 'ana')).asksMe).toBe('revoked')
  const tickets = await json(beforeRevoking, 'tickets')
  expect(tickets.filter((ticket) => ticket.answer || ticket.reads.length > 0)).toEqual([])
})

const sayItAnswers = (home) => home.store.transaction((tx) => announcePresence(tx, home))
const passNotes = async (from, to) => readNotes(to, await notesOf(from))

test('two homes that answer name each other, until one claims the identity', async () => {
  const { owner } = await office()
  await sayItAnswers(owner)
  await notesOf(owner)
  const copy = await backUp(owner)
  await sayItAnswers(copy)
  await passNotes(copy, owner)
  await passNotes(owner, copy)
  expect(await readConcerns(owner)).toMatchObject([{ code: 'two_homes', place: expect.stringContaining(copy.dir) }])
  expect((await run(copy, 'status', '--offline')).stdout).toMatch(/Two homes answer.*\n.*key claim/)

  await claimKey(copy)
  await passNotes(copy, owner)
  expect([await onlyAsks(owner), await readConcerns(owner)]).toMatchObject([true, [{ code: 'moved' }]])
  expect([await onlyAsks(copy), await readConcerns(copy)]).toEqual([false, []])
  expect(await failure(owner, 'revoke', 'ana', '--offline')).toMatchObject({ exit: 1, code: 'only_asks' })
})

test('a home that was only moved to another folder is not taken for two', async () => {
  const { owner } = await office()
  await sayItAnswers(owner)
  const notes = await notesOf(owner)
  const moved = await backUp(owner)
  await sayItAnswers(moved)
  expect(await readConcerns(await readNotes(moved, notes))).toEqual([])
})
