import { expect, test } from 'vitest'
import {
  approve,
  changeContact,
  connect,
  findContact,
  listContacts,
  listRequests,
  reject,
  removeContact,
  revoke,
  setAbout,
  setUp,
  whoami,
} from '../../src/core/api/contacts.ts'
import { ask, getTicket } from '../../src/core/api/tickets.ts'
import { json, run } from '../support/command.ts'
import { carry, collect, copyOf, introduce, person, receive, settle } from '../support/people.ts'
import { pair, share, typesOf } from './pair.ts'

test('a bare approval gives a revoked or removed contact their earlier terms, and requests says so', async () => {
  const { asker, owner } = await pair()
  await share(owner, 'narrow')
  await changeContact(owner, 'mobile', { as: 'ios', scope: 'narrow', review: true })
  const terms = { name: 'ios', asksMe: 'approved', scope: 'narrow', review: true }
  for (const end of [revoke, removeContact]) {
    await end(owner, 'ios')
    await settle(asker, owner)
    await connect(asker, 'backend')
    await settle(asker, owner)
    const [{ id, revoked }] = await listRequests(owner)
    expect(revoked).toBe(true)
    if (end === revoke) {
      expect((await run(owner, 'requests', '--offline')).stdout).toMatch(/revoked.*narrow, with review/)
      expect(await json(owner, 'approve', id, '--offline')).toMatchObject(terms)
    } else expect(await approve(owner, id)).toMatchObject(terms)
    await settle(asker, owner)
    expect((await findContact(asker, 'backend')).iAsk).toBe('approved')
  }
})

test('of all that waited for a removed contact, only the revocation leaves', async () => {
  const { asker, owner, send } = await pair()
  await introduce(owner, asker)
  await send()
  const mine = await ask(owner, 'mobile', 'Still there?', { files: [{ name: 'a.diff', text: '+ private' }] })
  await setAbout(owner, 'payments')
  await setUp(owner, { relays: ['wss://new.example.com'] })
  await removeContact(owner, 'mobile')
  await setUp(owner, { relays: ['wss://newer.example.com'] })
  expect(typesOf(await collect(owner, asker))).toEqual(['connect_revoked'])
  expect(await getTicket(owner, mine.id)).toMatchObject({ state: 'rejected', detail: 'withdrawn' })
})

async function offered() {
  const [mobile, backend] = await Promise.all([person('mobile'), person('backend')])
  await share(mobile, 'app')
  await connect(mobile, (await whoami(backend)).link, { offer: 'app' })
  await settle(mobile, backend)
  const permissions = async () => {
    await settle(mobile, backend)
    return (await Promise.all([mobile, backend].map(listContacts))).map(([each]) => [each?.asksMe, each?.iAsk])
  }
  return { mobile, backend, permissions }
}

test('an offer that is taken up makes the permission mutual in one exchange, in whichever order it arrives', async () => {
  const { mobile, backend, permissions } = await offered()
  expect(await listRequests(backend)).toMatchObject([{ offers: true }])
  expect((await listContacts(mobile))[0].asksMe).toBe('none')
  await approve(backend, mobile.keys.pubkey, { askBack: true })
  const { id } = await ask(backend, 'mobile', 'And you?')
  for (const rumor of (await collect(backend, mobile)).reverse()) await receive(mobile, rumor)
  expect(await permissions()).toEqual([
    ['approved', 'approved'],
    ['approved', 'approved'],
  ])
  expect([await getTicket(mobile, id), await findContact(mobile, 'backend')]).toMatchObject([
    { state: 'queued' },
    { scope: 'app' },
  ])
})

test.each([approve, reject])('an offer that is not taken up opens nothing, then or later (%#)', async (decide) => {
  const { mobile, backend, permissions } = await offered()
  await decide(backend, mobile.keys.pubkey)
  expect((await permissions())[0][0]).toBe('none')
  expect((await listContacts(mobile))[0].offer).toBeNull()
})

test('asking back with no offer leaves a request for them to decide', async () => {
  const [mobile, backend] = await Promise.all([person('mobile'), person('backend')])
  await connect(mobile, (await whoami(backend)).link)
  await settle(mobile, backend)
  expect(await approve(backend, mobile.keys.pubkey, { askBack: true })).toMatchObject({ iAsk: 'pending' })
  await settle(mobile, backend)
  expect(await listRequests(mobile)).toMatchObject([{ name: 'backend' }])
})

test('contacts see my about, whether they came before it or after, and a revoked one sees no change', async () => {
  const { asker, owner } = await pair()
  await setAbout(owner, ' payments,\r\nrefunds ')
  const web = await person('web')
  await introduce(web, owner)
  await settle(asker, owner, web)
  await revoke(owner, 'web')
  await setAbout(owner, 'the card reader')
  await settle(asker, owner, web)
  const abouts = await Promise.all([asker, web].map(async (home) => (await findContact(home, 'backend')).about))
  expect(abouts).toEqual(['the card reader', 'payments, refunds'])
  await expect(setAbout(owner, 'x '.repeat(151))).rejects.toMatchObject({ code: 'about_too_long' })
})

test('after a revocation and a new approval, a restored home of either side still asks or answers', async () => {
  const { asker, owner } = await pair()
  const [oldAsker, oldOwner] = await Promise.all([copyOf(asker), copyOf(owner)])
  await revoke(owner, 'mobile')
  await settle(asker, owner)
  await introduce(asker, owner)

  const { id } = await ask(asker, 'backend', 'To the restored owner?')
  await settle(asker, oldOwner)
  expect(await getTicket(oldOwner, id)).toMatchObject({ state: 'queued' })

  await ask(oldAsker, 'backend', 'Under the old generation?')
  await settle(oldAsker, owner)
  const again = await ask(oldAsker, 'backend', 'And now?')
  await settle(oldAsker, owner)
  expect(await getTicket(owner, again.id)).toMatchObject({ state: 'queued' })
})

test('an asker who has seen a later revocation than a restored owner knows can be approved again', async () => {
  const { asker, owner } = await pair()
  const restored = await copyOf(owner)
  await revoke(owner, 'mobile')
  await carry(owner, asker)
  await connect(asker, 'backend')
  await settle(asker, restored)
  expect((await findContact(asker, 'backend')).iAsk).toBe('approved')
})

test('an owner who was restored from before the approval gets a new request, once questions go unheard', async () => {
  const [asker, owner] = await Promise.all([person('mobile'), person('backend')])
  const restored = await copyOf(owner)
  await introduce(asker, owner)
  expect((await connect(asker, 'backend')).myRequestId).toBeNull()
  await ask(asker, 'backend', 'Anyone?')
  await settle(asker, restored)
  await connect(asker, 'backend')
  await settle(asker, restored)
  expect(await listRequests(restored)).toMatchObject([{ name: 'mobile' }])
})
