import fc from 'fast-check'
import { afterEach, expect, test, vi } from 'vitest'
import { approve } from '../../src/core/api/contacts.ts'
import { askTeam, findTeamQuestion, removeMember, showTeam } from '../../src/core/api/teams.ts'
import { ask, getTicket, listTickets } from '../../src/core/api/tickets.ts'
import { ACCEPTS_TAG } from '../../src/core/contacts/accepts.ts'
import { extensionRumor } from '../../src/core/contacts/wire.ts'
import { sign } from '../../src/core/crypto/curve.ts'
import { fitsEnvelope } from '../../src/core/crypto/event.ts'
import { teamsHandler } from '../../src/core/teams/handler.ts'
import {
  covers,
  hasRoom,
  mergeRosters,
  readRoster,
  rosterDraft,
  withoutMember,
  withRemoval,
} from '../../src/core/teams/roster.ts'
import { getTeam, rosterOf } from '../../src/core/teams/teams.ts'
import { startTicket } from '../../src/core/tickets/turns.ts'
import { DAY } from '../../src/core/time.ts'
import { collect, copyOf, person, receive, settle } from '../support/people.ts'
import { ADMITTED, apply, fateOf, membersAt, REFUSED, rostersIn, team } from './crowd.ts'

afterEach(() => vi.useRealTimers())

test('a removed member gets nothing from someone who was away, by name, through the team, or with an old roster', async () => {
  const { homes, sent } = await team('ana', 'ben', 'eva')
  const [ana, ben, eva] = homes
  await removeMember(ana, 'acme', 'eva')
  const early = await ask(eva, 'ben', 'Before he hears?')
  await settle(eva, ben)
  await settle(ana, ben)
  expect(await getTicket(ben, early.id)).toMatchObject({ state: 'rejected', detail: 'revoked' })

  const old = rostersIn(sent).find(({ to }) => to === eva.keys.pubkey).rumor
  await receive(ben, extensionRumor(eva.keys, JSON.parse(old.content), old.tags))
  expect(await fateOf(eva, ben)).toEqual(REFUSED)
  const { id } = await askTeam(eva, 'acme', 'Anyone?')
  await settle(eva, ben)
  expect([(await findTeamQuestion(eva, id)).passed, await listTickets(ben, { open: true })]).toEqual([['ben'], []])
})

test('a member who missed a roster gets it from any teammate whom they write to, or who writes to them', async () => {
  const { homes } = await team('ana', 'ben', 'eva', 'leo', 'zoe')
  const [ana, ben, eva, leo] = homes
  await removeMember(ana, 'acme', 'zoe')
  await settle(ana, ben)
  await fateOf(eva, ben)
  await fateOf(ben, leo)
  for (const home of [eva, leo]) expect(await membersAt(home)).toEqual(['ana', 'ben', 'eva', 'leo'])
  expect((await showTeam(ana, 'acme')).members.filter(({ heard }) => !heard).map(({ name }) => name)).toEqual([
    'eva',
    'leo',
  ])
})

test('someone who is admitted and removed while away acknowledges that', async () => {
  const { homes, link } = await team('ana', 'ben')
  const [ana] = homes
  const eva = await person('eva')
  await apply(eva, link)
  await settle(ana, eva)
  await approve(ana, eva.keys.pubkey)
  await removeMember(ana, 'acme', 'eva')
  await settle(ana, eva)
  expect([(await showTeam(eva, 'acme')).state, await collect(ana, eva)]).toEqual(['removed', []])
})

test('a newcomer brings the roster to a member who has not heard of them', async () => {
  const { homes, link } = await team('ana', 'ben')
  const [ana, ben] = homes
  const eva = await person('eva')
  await apply(eva, link)
  await settle(ana, eva)
  await approve(ana, eva.keys.pubkey)
  await settle(ana, eva)
  const { id } = await ask(eva, 'ben', 'Do you know me?')
  for (const rumor of await collect(eva, ben)) await receive(ben, rumor)
  expect(await getTicket(ben, id)).toMatchObject({ state: 'queued' })
})

test("a forged roster, and a member's claim to be admin, change nothing", async () => {
  const { homes, id } = await team('ana', 'ben', 'eva')
  const [ana, ben, eva] = homes
  const mine = await getTeam(ben.store, id)
  const draft = rosterDraft({ ...withRemoval(rosterOf(mine), ana.keys.pubkey), version: 99 })
  const forgeries = [
    sign(eva.keys, draft),
    { ...sign(eva.keys, draft), pubkey: ana.keys.pubkey },
    { ...mine.roster, tags: draft.tags },
    sign(ana.keys, rosterDraft({ ...rosterOf(mine), id: 'f'.repeat(32), version: 99, ended: true })),
    sign(ana.keys, { ...draft, kind: 1 }),
    null,
  ]
  for (const roster of forgeries)
    await receive(ben, extensionRumor(eva.keys, { type: 'team_roster', roster }, [['team', id, '99']]))
  await receive(
    ben,
    extensionRumor(eva.keys, { type: 'team_rejected', requestId: crypto.randomUUID(), reason: 'ended' }, [
      ['team', id, '2'],
    ]),
  )
  expect(await getTeam(ben.store, id)).toEqual(mine)
})

test('a restored admin undoes no removal and loses no member, and learns both back', async () => {
  const { homes, link } = await team('ana', 'ben', 'eva')
  const [ana, ben, eva] = homes
  const [leo, zoe] = [await person('leo'), await person('zoe')]
  const [restored, restoredAgain] = [await copyOf(ana), await copyOf(ana)]
  const evaUnaware = await copyOf(eva)
  await apply(leo, link)
  await settle(ana, leo)
  await approve(ana, leo.keys.pubkey)
  await removeMember(ana, 'acme', 'eva')
  const notes = rostersIn(await settle(ana, ben, leo)).filter(({ to }) => to === ana.keys.pubkey)

  // From the members, when it signs something that contradicts them.
  await apply(zoe, link)
  await settle(restored, zoe)
  await approve(restored, zoe.keys.pubkey)
  for (const rumor of await collect(restored, ben)) await receive(ben, rumor)
  expect(await fateOf(eva, ben)).toEqual(REFUSED)
  await settle(restored, ben, leo, zoe)
  for (const home of [restored, ben, leo, zoe]) expect(await membersAt(home)).toEqual(['ana', 'ben', 'leo', 'zoe'])
  expect([await fateOf(eva, restored), await fateOf(leo, zoe)]).toEqual([REFUSED, ADMITTED])

  // From its own copy on the relays, with nobody else online.
  for (const { rumor } of notes) await receive(restoredAgain, rumor)
  expect(await fateOf(evaUnaware, restoredAgain)).toEqual(REFUSED)
})

test('members are warned of an ageing roster, after 30 days its questions are held, and the admin renews it', async () => {
  const { homes } = await team('ana', 'ben', 'eva')
  const [ana, ben, eva] = homes
  const after = async (days: number) => {
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + days * DAY })
    const { id } = await ask(eva, 'ben', 'Why?')
    await settle(eva, ben)
    const ticket = await getTicket(ben, id)
    await ben.store.transaction((tx) => startTicket(tx, ben, ticket))
    return [(await showTeam(ben, 'acme')).roster, (await getTicket(ben, id)).state]
  }
  expect([await after(17), await after(14)]).toEqual([
    ['ageing', 'answering'],
    ['expired', 'held'],
  ])
  const handler = teamsHandler(ana)
  expect(await handler.isDue(ana.store)).toBe(true)
  await ana.store.transaction(handler.tick)
  await settle(...homes)
  expect([await handler.isDue(ana.store), await after(0)]).toEqual([false, ['fresh', 'answering']])
})

const key = (index: number) => index.toString(16).padStart(64, '0')
const member = (index: number, generation = 1) => ({
  pubkey: key(index),
  generation,
  answers: true,
  name: `m${index}`,
  relays: [],
})
const first = {
  id: 'a'.repeat(32),
  name: 'acme',
  version: 1,
  members: [member(0)],
  removed: [],
  left: {},
  ended: false,
}

test('however two copies of an admin go on, their merge covers both, and lists nobody whom either removed', () => {
  const history = fc.array(fc.tuple(fc.constantFrom('join', 'leave', 'remove'), fc.integer({ min: 1, max: 5 })), {
    maxLength: 12,
  })
  const advance = (roster, [event, index]) => {
    const listed = roster.members.find(({ pubkey }) => pubkey === key(index))
    if (event === 'remove') return withRemoval(roster, key(index))
    if (event === 'leave') return listed ? withoutMember(roster, listed) : roster
    if (listed || roster.removed.includes(key(index))) return roster
    return { ...roster, members: [...roster.members, member(index, (roster.left[key(index)] ?? 0) + 1)] }
  }
  const play = (start, events) => events.reduce(advance, start)
  const holds = fc.property(history, history, history, (common, ours, theirs) => {
    const base = play(first, common)
    const [one, other] = [play(base, ours), play(base, theirs)]
    const merged = readRoster(rosterDraft(mergeRosters(one, other)))
    expect([covers(one, base), covers(merged, one), covers(merged, other)]).toEqual([true, true, true])
    expect(merged.members.filter(({ pubkey }) => [...one.removed, ...other.removed].includes(pubkey))).toEqual([])
  })
  fc.assert(holds, { seed: 18, numRuns: 300 })
})

test('a roster that has room fits its envelope, and thirty members with five relays each have room', async () => {
  const { keys } = await person('ana')
  const relays = [1, 2, 3, 4, 5].map((index) => `wss://relay-${index}.a-company-with-a-long-name.example.com`)
  let roster = {
    ...first,
    members: Array.from({ length: 30 }, (_, index) => ({ ...member(index), name: '"é'.repeat(40), relays })),
  }
  expect([hasRoom(roster), hasRoom({ ...roster, members: [...roster.members, member(30)] })]).toEqual([true, false])
  for (let index = 100; hasRoom(withRemoval(roster, key(index))); index++) roster = withRemoval(roster, key(index))
  const message = { type: 'team_roster', roster: sign(keys, rosterDraft(roster)) }
  expect(fitsEnvelope(extensionRumor(keys, message, [ACCEPTS_TAG, ['team', first.id, '999999']]))).toBe(true)
})
