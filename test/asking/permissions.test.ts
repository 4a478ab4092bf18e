import { afterEach, expect, test, vi } from 'vitest'
import { approve, reject } from '../../src/core/api/contacts.ts'
import { connect } from '../../src/core/contacts/connect.ts'
import { findContact, listContacts } from '../../src/core/contacts/contacts.ts'
import { whoami } from '../../src/core/contacts/profile.ts'
import { listRequests } from '../../src/core/contacts/request-list.ts'
import { ticketRumor } from '../../src/core/contacts/wire.ts'
import { throwawayKeys } from '../../src/core/crypto/curve.ts'
import { removeContact } from '../../src/core/pairing/removal.ts'
import { revoke } from '../../src/core/tickets/revoke.ts'
import { DAY } from '../../src/core/time.ts'
import { run } from '../support/command.ts'
import { carry, collect, introduce, person, receive } from '../support/people.ts'

afterEach(() => vi.useRealTimers())

const later = (time: number) => vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + time })
const request = (fields = {}, keys = throwawayKeys()) =>
  ticketRumor(keys, {
    type: 'connect_request',
    requestId: crypto.randomUUID(),
    name: 'web',
    note: '',
    relays: ['wss://relay.example.com'],
    ...fields,
  })

async function requested() {
  const [asker, owner] = [await person('mobile'), await person('backend')]
  const apply = async () => {
    await connect(asker, (await whoami(owner)).link)
    await carry(asker, owner)
  }
  await apply()
  return { asker, owner, apply, iAsk: async () => (await listContacts(asker.store))[0].iAsk }
}

test('permission goes one way, and makes nobody a peer', async () => {
  const [asker, owner] = [await person('mobile'), await person('backend')]
  await introduce(asker, owner)
  expect(await listContacts(asker.store)).toMatchObject([
    { name: 'backend', iAsk: 'approved', asksMe: 'none', peer: false },
  ])
  expect(await listContacts(owner.store)).toMatchObject([
    { name: 'mobile', iAsk: 'none', asksMe: 'approved', peer: false },
  ])
})

test('a rejected key is ignored for seven days', async () => {
  const { asker, owner, apply, iAsk } = await requested()
  await reject(owner, asker.keys.pubkey)
  await carry(owner, asker)
  expect(await iAsk()).toBe('rejected')
  await apply()
  expect(await listRequests(owner.store)).toEqual([])
  later(7 * DAY + 1000)
  await apply()
  expect(await listRequests(owner.store)).toHaveLength(1)
})

test('an approval that arrives after its revocation grants nothing', async () => {
  const { asker, owner, iAsk } = await requested()
  await approve(owner, asker.keys.pubkey)
  const [approval] = await collect(owner, asker)
  await revoke(owner, 'mobile')
  await carry(owner, asker)
  await receive(asker, approval)
  expect(await iAsk()).toBe('revoked')
})

test('an old revocation does not end a newer approval', async () => {
  const { asker, owner, apply, iAsk } = await requested()
  await approve(owner, asker.keys.pubkey)
  await carry(owner, asker)
  await revoke(owner, 'mobile')
  const [revocation] = await carry(owner, asker)
  await apply()
  await approve(owner, asker.keys.pubkey)
  await carry(owner, asker)
  await receive(asker, revocation)
  expect(await iAsk()).toBe('approved')
})

test('a replayed request does not bring back someone who was removed', async () => {
  const [asker, owner] = [await person('mobile'), await person('backend')]
  await connect(asker, (await whoami(owner)).link)
  const [first] = await carry(asker, owner)
  await approve(owner, asker.keys.pubkey)
  await removeContact(owner, 'mobile')
  await receive(owner, first)
  expect([await listRequests(owner.store), await listContacts(owner.store)]).toEqual([[], []])
})

test('a request needs 22 bits of work', async () => {
  const owner = await person('backend')
  await receive(owner, request(), 21)
  expect(await listRequests(owner.store)).toEqual([])
})

test('twenty requests are kept, one for each key, and the oldest gives way', async () => {
  const owner = await person('backend')
  const keys = throwawayKeys()
  for (let index = 0; index < 21; index++)
    await receive(owner, request({ name: `${index}` }, index > 19 ? keys : undefined))
  await receive(owner, request({ name: 'again' }, keys))
  const names = (await listRequests(owner.store)).map(({ name }) => name)
  expect([names.length, names[0], names.at(-1)]).toEqual([20, '1', 'again'])
})

test.each(['mobile', 'MÓBILE ', 'mo\u200bbile', '@mobile'])(
  'a stranger who claims to be %j does not take that name',
  async (name) => {
    const [asker, owner] = [await person('mobile'), await person('backend')]
    await introduce(asker, owner)
    const claim = request({ name })
    await receive(owner, claim)
    expect((await approve(owner, claim.pubkey)).name).toContain(claim.pubkey.slice(0, 8))
    expect((await findContact(owner.store, 'mobile')).pubkey).toBe(asker.keys.pubkey)
  },
)

test("escape sequences and bidi marks in a request are inert, and JSON keeps the note's value", async () => {
  const owner = await person('backend')
  const note = 'hi\u001b]52;c;aGk=\u0007\u009b2J\u202e\nffffffff  boss'
  await receive(owner, request({ name: '\u001b[31mweb', note }))
  const [text, data] = [await run(owner, 'requests', '--offline'), await run(owner, 'requests', '--offline', '--json')]
  for (const { stdout } of [text, data]) expect(stdout.trim()).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u)
  expect(JSON.parse(data.stdout)[0].note).toBe(note)
})
