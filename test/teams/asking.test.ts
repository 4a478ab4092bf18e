// With the built command, a real relay and real responders.
import { expect, test, vi } from 'vitest'
import { changeContact, listRequests } from '../../src/core/api/contacts.ts'
import { ticketsAround } from '../../src/core/api/dashboard.ts'
import { findTeamQuestion, setTeam } from '../../src/core/api/teams.ts'
import { listTickets } from '../../src/core/api/tickets.ts'
import { Home } from '../../src/core/home.ts'
import { responderDuty } from '../../src/core/responder/duty.ts'
import { responderWork } from '../../src/core/responder/responder.ts'
import { saveEngineSettings } from '../../src/core/responder/settings.ts'
import { joinTeam } from '../../src/core/teams/membership.ts'
import { share } from '../asking/pair.ts'
import { closedAtEnd } from '../support/cleanup.ts'
import { failure, json, run } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { carry, online, person } from '../support/people.ts'
import { testRelay } from '../support/relay.ts'
import { timeCommands } from '../support/waits.ts'

const REFUNDS = { 'refunds.md': '# Refunds\n\nA card refund takes five working days.\n' }
const QUESTION = 'How long does a card refund take?'

// The command gives up on the relays after ten seconds, which a busy machine can take.
timeCommands({ sendWait: 120_000, catchUp: 120_000 })
vi.setConfig({ testTimeout: 300_000 })

const { url } = await testRelay()
const fresh = () => ({ dir: folder(), env: { AGENTBRIDGE_RELAYS: url } })
const opened = async ({ dir }) => closedAtEnd(await Home.open(dir, {}))

const [atAna, atCi] = [fresh(), fresh()]
const created = await json(
  atAna,
  'team',
  'create',
  'acme',
  '--name',
  'ana',
  '--share',
  folder(REFUNDS),
  '--engine',
  'excerpts',
  '--yes',
)
// Offline, and carried by hand, so that no request is mined.
const joined = await run(atCi, 'team', 'join', created.link, '--name', 'ci', '--wait', '0', '--offline', '--json')
const [ana, ci] = [await opened(atAna), await opened(atCi)]

async function member(name: string, files: Record<string, string>, engine = 'excerpts') {
  const home = await person(name, url)
  await Promise.all([share(home, 'acme', files), saveEngineSettings(home, { engine })])
  await joinTeam(home, created.link, { scope: 'acme' })
  return home
}
const [ben, eva, leo, zoe, away] = await Promise.all([
  member('ben', { 'cards.md': '# Card refund times\n\nHow long a card refund takes: a week, at most.\n' }),
  member('eva', { 'menu.md': '# Menu\n\nSoup on Mondays.\n' }),
  member('leo', REFUNDS),
  member('zoe', REFUNDS, 'manual'),
  member('away', REFUNDS),
])

test('fresh machines make a team and ask to join it, and one approve admits everyone', async () => {
  expect(created).toEqual({ name: 'acme', link: expect.stringMatching(/^agentbridge:naddr1/) })
  expect([joined.code, JSON.parse(joined.stdout)]).toEqual([
    3,
    { name: 'acme', id: ci.keys.pubkey.slice(0, 8), state: 'pending' },
  ])
  for (const home of [ci, ben, eva, leo, zoe, away]) await carry(home, ana)
  const ids = (await listRequests(ana)).map(({ id }) => id)
  expect(await json(ana, 'approve', ...ids)).toMatchObject(ids.map(() => ({ teams: ['acme'], sent: true })))

  const { members, ...shown } = await json(ci, 'team', 'show', 'acme')
  expect(shown).toMatchObject({ name: 'acme', link: created.link, admin: 'ana', version: 2 })
  expect(members.filter(({ answers }) => !answers)).toMatchObject([{ name: 'ci', pubkey: ci.keys.pubkey, about: '' }])
  expect(members).toHaveLength(7)
})

test('those who know answer, the others pass unseen, and someone who is away holds nothing up', async () => {
  await setTeam(leo, 'acme', { review: true })
  for (const home of [ana, ben, eva, leo, zoe]) {
    online(home)
    const responder = await responderDuty.take(home.store, responderWork(home))
    closedAtEnd({ close: () => responder.stop() })
  }
  const { code, stdout } = await run(ci, 'team', 'ask', 'acme', QUESTION, '--wait', '200', '--json')
  const { id, ...first } = JSON.parse(stdout)
  expect([code, first.answers.length > 0, first.waiting]).toEqual([0, true, expect.arrayContaining(['away'])])
  await expect
    .poll(() => json(ci, 'ticket', id), { timeout: 120_000 })
    .toMatchObject({ passed: ['eva', 'leo', 'zoe'], waiting: ['away'] })
  const { answers } = await findTeamQuestion(ci, id)
  expect(answers.map(({ answer }) => answer.citations[0].path).sort()).toEqual(['cards.md', 'refunds.md'])

  const heads = await ticketsAround(ci, Number.MAX_SAFE_INTEGER, 10, { text: 'working days', pubkeys: [], states: [] })
  expect(heads).toMatchObject([{ team: 'acme', state: 'answered', question: QUESTION }])

  const passAt = async (home: Home) => [
    await listTickets(home),
    (await listTickets(home, { passes: true }))[0].steps.length,
  ]
  expect(await Promise.all([eva, leo, zoe].map(passAt))).toEqual([
    [[], 1],
    [[], 0],
    [[], 0],
  ])

  online(away)
  const responder = await responderDuty.take(away.store, responderWork(away))
  closedAtEnd({ close: () => responder.stop() })
  const again = async () => (await run(ci, 'ticket', id.slice(0, 8), '--wait', '200')).stdout
  await expect.poll(again, { timeout: 120_000 }).toMatch(/→ acme.*→ away {2}answered.*Passed: eva, leo, zoe/s)
})

test("a CI job's bundle keeps working as the roster changes, and all passing exits 1", async () => {
  const env = { AGENTBRIDGE_KEY_PASSWORD: 'correct horse battery' }
  const job = { dir: folder(), env, input: (await run({ dir: ci.dir, env }, 'key', 'export')).stdout }
  await json(ana, 'team', 'remove', 'acme', 'away')
  await changeContact(ben, 'ci', { review: true })
  await json(job, 'key', 'import', '-')
  const { code, stdout } = await run(job, 'team', 'ask', 'acme', 'Which kubernetes version?', '--json')
  expect([code, JSON.parse(stdout)]).toMatchObject([
    1,
    { answers: [], passed: ['ana', 'ben', 'eva', 'leo', 'zoe'], waiting: [] },
  ])
  expect(await failure(job, 'team', 'leave', 'acme')).toMatchObject({ exit: 1, code: 'only_asks' })
})
