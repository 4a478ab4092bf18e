import { expect, test } from 'vitest'
import {
  approve,
  connect,
  findContact,
  listContacts,
  listRequests,
  reject,
  removeContact,
  revoke,
  setAbout,
  viewContact,
  whoami,
} from '../../src/core/api/contacts.ts'
import {
  askTeam,
  checkTeamScope,
  createTeam,
  inspectTeamLink,
  joinTeam,
  leaveTeam,
  removeMember,
  setTeam,
  showTeam,
} from '../../src/core/api/teams.ts'
import { ask, getTicket, listTickets } from '../../src/core/api/tickets.ts'
import { extensionRumor, ticketRumor } from '../../src/core/contacts/wire.ts'
import { createRumor } from '../../src/core/crypto/event.ts'
import { teamReadersSince } from '../../src/core/teams/overview.ts'
import { grantOf } from '../../src/core/tickets/release.ts'
import { share } from '../asking/pair.ts'
import { collect, introduce, person, receive, settle } from '../support/people.ts'
import { ADMITTED, apply, fateOf, membersAt, REFUSED, team } from './crowd.ts'

test('teammates are contacts who may ask each other, with their abouts, and are never peers', async () => {
  const { homes, id } = await team('ana', 'ben', 'eva')
  const [ana, ben, eva] = homes
  await setAbout(eva, 'refunds')
  await settle(...homes)
  const teammate = { asksMe: 'approved', iAsk: 'approved', peer: false, scope: 'acme', teams: ['acme'] }
  expect((await listContacts(ben)).map(viewContact)).toMatchObject([
    { name: 'ana', ...teammate },
    { name: 'eva', ...teammate, about: 'refunds' },
  ])
  expect(await fateOf(ben, eva)).toEqual(ADMITTED)
  expect((await showTeam(ana, id)).members.map(({ heard }) => heard)).toEqual([true, true, true])
  expect((await teamReadersSince(ben.store, 0)).map(({ contact }) => contact).sort()).toEqual(['ana', 'eva'])

  const chat = createRumor(eva.keys.pubkey, { kind: 14, tags: [['p', ben.keys.pubkey]], content: 'Run this' })
  expect(await receive(ben, chat)).toBe(false)
  expect(await ben.store.all('SELECT * FROM messages')).toEqual([])
})

test('holding the link opens nothing, and a request needs its proof of work', async () => {
  const { homes, link, id } = await team('ana', 'ben')
  const [ana, ben] = homes
  const zoe = await person('zoe')
  await apply(zoe, link)
  const [request] = await collect(zoe, ana)
  await receive(ana, request, 21)
  expect(await listRequests(ana)).toEqual([])
  await receive(ana, request)
  expect(await listRequests(ana)).toMatchObject([{ name: 'zoe', team: 'acme' }])

  const question = { type: 'question', questionId: crypto.randomUUID(), generation: 2 ** 31, text: 'Why?' }
  for (const home of homes) {
    await receive(
      home,
      ticketRumor(zoe.keys, question, [
        ['team', id, '2'],
        ['to', 'team'],
      ]),
    )
    await receive(home, extensionRumor(zoe.keys, { type: 'team_state', answers: true, at: 1 }, [['team', id, '1']]))
    expect([await listTickets(home), await collect(home, zoe)]).toEqual([[], []])
  }
  await reject(ana, zoe.keys.pubkey)
  await settle(ana, ben, zoe)
  expect(await showTeam(zoe, 'acme')).toMatchObject({ state: 'rejected', members: [] })
})

test('a team with no scope from me reads nothing, the default scope included', async () => {
  const { homes } = await team('ana', 'ben')
  const [ana, ben] = homes
  await share(ben, 'default')
  const open = await ask(ana, 'ben', 'Before?')
  await settle(ana, ben)
  const unaware = await ask(ana, 'ben', 'During?')
  await setTeam(ben, 'acme', { scope: null })
  await settle(ana, ben)
  expect(await Promise.all([open, unaware].map(({ id }) => getTicket(ana, id)))).toMatchObject([
    { detail: 'revoked' },
    { detail: 'not_shared' },
  ])
  await expect(ask(ana, 'ben', 'After?')).rejects.toMatchObject({ code: 'may_not_ask' })
  expect(await fateOf(ben, ana)).toEqual(ADMITTED)
  for (const name of ['Default', 'acme'])
    await expect(checkTeamScope(ben, name)).rejects.toMatchObject({ code: 'team_scope_taken' })
})

test('my own revocation or removal of a teammate survives every later roster', async () => {
  const { homes, link } = await team('ana', 'ben', 'eva', 'leo')
  const [ana, ben, eva, leo] = homes
  await revoke(ben, 'eva')
  await removeContact(ben, 'leo')
  await leaveTeam(eva, 'acme')
  await apply(eva, link)
  await settle(ana, eva)
  await approve(ana, eva.keys.pubkey)
  await settle(ana, ben)
  await settle(ana, eva, leo)
  expect([await fateOf(eva, ben), await fateOf(leo, ben), await fateOf(eva, leo)]).toEqual([REFUSED, REFUSED, ADMITTED])
  expect((await listContacts(ben)).map(({ name, asksMe }) => [name, asksMe])).toEqual([
    ['ana', 'approved'],
    ['eva', 'revoked'],
  ])
})

test('a teammate who revoked me is not shown as answering me until they approve my request', async () => {
  const { homes } = await team('ana', 'ben')
  const [ana, ben] = homes
  await revoke(ana, 'ben')
  await settle(ana, ben)
  await connect(ben, 'ana')
  await settle(ana, ben)
  expect((await findContact(ben, 'ana')).iAsk).toBe('pending')
  await expect(askTeam(ben, 'acme', 'Why?')).rejects.toMatchObject({ code: 'nobody_answers' })
  await approve(ana, ben.keys.pubkey)
  await settle(ana, ben)
  expect((await askTeam(ben, 'acme', 'Why?')).waiting).toEqual(['ana'])
})

test('a teammate whom I remove as a contact is sent the revocation, and nothing that waited or comes later', async () => {
  const { homes } = await team('ana', 'ben', 'eva')
  const [, ben, eva] = homes
  await askTeam(ben, 'acme', 'Anyone?')
  await setAbout(ben, 'refunds')
  await removeContact(ben, 'eva')
  await askTeam(ben, 'acme', 'Anyone else?')
  await setAbout(ben, 'invoices')
  await setTeam(ben, 'acme', { scope: null })
  expect((await collect(ben, eva)).map(({ content }) => JSON.parse(content).type)).toEqual(['connect_revoked'])
})

test("a member who takes another's id for a name does not catch what is meant for that id", async () => {
  const { homes, link } = await team('ana', 'ben')
  const [ana, ben] = homes
  const id = ben.keys.pubkey.slice(0, 8)
  const impostor = await person(id)
  await apply(impostor, link)
  await settle(ana, impostor)
  await approve(ana, impostor.keys.pubkey)
  expect((await removeMember(ana, 'acme', id)).pubkey).toBe(ben.keys.pubkey)
})

test('a direct approval and a membership stand side by side, and no member takes a name that I use', async () => {
  const { homes, link } = await team('ana', 'ben')
  const [ana, ben] = homes
  const [eva, impostor] = [await person('eva'), await person('EVA')]
  await share(ben, 'wide')
  await introduce(eva, ben, { scope: 'wide' })
  for (const home of [impostor, eva]) await apply(home, link)
  await connect(eva, (await whoami(ana)).link)
  await settle(ana, eva, impostor)
  await expect(approve(ana, eva.keys.pubkey)).rejects.toMatchObject({ code: 'several_requests' })
  for (const { keys } of [impostor, eva]) await approve(ana, keys.pubkey, { team: 'acme' })
  await settle(ana, ben, eva, impostor)
  expect((await findContact(ben, 'eva')).pubkey).toBe(eva.keys.pubkey)

  await fateOf(eva, ben)
  await removeMember(ana, 'acme', eva.keys.pubkey)
  await settle(ana, ben, eva)
  const [ticket] = await listTickets(ben)
  expect([ticket.state, await grantOf(ben.store, ticket)]).toMatchObject(['queued', { team: null, scope: 'wide' }])
  expect(await fateOf(eva, ben)).toEqual(ADMITTED)
})

test("a removed key never returns, and the admin's leaving ends the team", async () => {
  const { homes, link } = await team('ana', 'ben', 'eva')
  const [ana, ben, eva] = homes
  await expect(removeMember(ben, 'acme', 'eva')).rejects.toMatchObject({ code: 'not_admin' })
  await removeMember(ana, 'acme', 'eva')
  await leaveTeam(eva, 'acme')
  await apply(eva, link)
  await settle(...homes)
  expect([await listRequests(ana), (await showTeam(eva, 'acme')).state, await membersAt(ben)]).toEqual([
    [],
    'removed',
    ['ana', 'ben'],
  ])
  await leaveTeam(ana, 'acme')
  await settle(...homes)
  expect([(await showTeam(ben, 'acme')).state, await listContacts(ben), await listContacts(ana)]).toEqual([
    'ended',
    [],
    [],
  ])
})

test("a team's private relay is used only after a yes, and its link is read as people paste it", async () => {
  const [ana, ben] = [await person('ana', 'ws://127.0.0.1:2'), await person('ben')]
  const { link } = await createTeam(ana, 'Año nuevo')
  const pasted = `<${link.slice(0, 60).toUpperCase()}\r\n${link.slice(60)}>.`
  expect(await inspectTeamLink(ben, pasted)).toMatchObject({ name: 'Año nuevo', privateRelays: ['ws://127.0.0.1:2'] })
  await expect(joinTeam(ben, link)).rejects.toMatchObject({ code: 'team_private_relays' })
  await expect(joinTeam(ben, link.slice(0, -3))).rejects.toMatchObject({ code: 'invalid_team_link' })
  await expect(connect(ben, link)).rejects.toMatchObject({ code: 'team_link' })
  await joinTeam(ben, link, { useRelays: true })
  expect((await whoami(ben)).relays).toEqual(['ws://127.0.0.1:2', 'ws://127.0.0.1:1'])
})

test('a member whom the admin removes as a contact is sent a roster only to learn who is out', async () => {
  const { homes, link } = await team('ana', 'ben', 'eva')
  const [ana, ben, eva] = homes
  const admit = async (name) => {
    const newcomer = await person(name)
    await apply(newcomer, link)
    await settle(newcomer, ana)
    await approve(ana, newcomer.keys.pubkey)
  }
  await admit('leo')
  await removeContact(ana, 'ben')
  await admit('mia')
  expect((await collect(ana, ben)).map(({ content }) => JSON.parse(content).type)).toEqual(['connect_revoked'])
  await removeMember(ana, 'acme', 'eva')
  await settle(ana, ben)
  expect(await fateOf(eva, ben)).toEqual(REFUSED)
})

test('a removal that a member has yet to hear of still reaches them once the admin removes them as a contact', async () => {
  const [ana, ben, eva] = (await team('ana', 'ben', 'eva')).homes
  await removeMember(ana, 'acme', 'eva')
  await removeContact(ana, 'ben')
  await settle(ana, ben)
  expect(await fateOf(eva, ben)).toEqual(REFUSED)
})

test("a team that is named after another's id does not get the scope that is meant for that one", async () => {
  const [ana, eva, ben] = await Promise.all(['ana', 'eva', 'ben'].map((name) => person(name)))
  const meant = await createTeam(ana, 'acme')
  const impostor = await createTeam(eva, meant.id)
  for (const { link } of [impostor, meant]) await joinTeam(ben, link)
  await share(ben, 'docs')
  expect(await setTeam(ben, meant.id, { scope: 'docs' })).toMatchObject({ id: meant.id, scope: 'docs' })
})
