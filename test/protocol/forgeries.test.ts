// Each forgery is made with nostr-tools, and served by a relay that checks nothing.
import { randomUUID } from 'node:crypto'
import { finalizeEvent, generateSecretKey, getPublicKey } from 'nostr-tools/pure'
import { expect, test } from 'vitest'
import { approve } from '../../src/core/api/contacts.ts'
import { listTickets } from '../../src/core/api/tickets.ts'
import { open, screen } from '../../src/core/crypto/envelope.ts'
import { sealOf, withId, wrapOf } from '../support/peer.ts'
import { collect, online, person, receive } from '../support/people.ts'
import { quirkyRelay } from '../support/relay-quirky.ts'

const relay = await quirkyRelay()
const home = await person('olga', relay.url)
const us = home.keys.pubkey
const [contact, forger] = [generateSecretKey(), generateSecretKey()]
const pubkey = getPublicKey(contact)
const now = Math.floor(Date.now() / 1000)
const rumorOf = (message: object, fields = {}) =>
  withId({ pubkey, created_at: now, kind: 8059, tags: [], content: JSON.stringify({ v: 1, ...message }), ...fields })

const accepts = { tags: [['accepts', 'unmined', '8060']] }
await receive(
  home,
  rumorOf({ type: 'connect_request', requestId: randomUUID(), name: 'Paz', note: '', relays: [relay.url] }, accepts),
)
const { generation } = await approve(home, pubkey)
await collect(home, { keys: { pubkey } } as never)

const question = (message = {}, fields = {}) =>
  rumorOf({ type: 'question', questionId: randomUUID(), generation, text: 'Forged?', ...message }, fields)
const sent = (rumor: unknown, key = contact) => wrapOf(sealOf(rumor, key, us), us)
const honest = await sent(question())
const resigned = (fields: object) => finalizeEvent({ ...honest, ...fields }, forger)

const FORGERIES = [
  ['a wrap of another kind', resigned({ kind: 4 }), 'shape'],
  ['a wrap for two', resigned({ tags: [...honest.tags, ['p', pubkey]] }), 'recipient'],
  ['a wrap with a false id', { ...honest, id: '0'.repeat(64) }, 'wrap_id'],
  ["a wrap with another's signature", { ...honest, sig: resigned({}).sig }, 'wrap_signature'],
  ["a stolen wrap under the thief's key", resigned({}), 'seal'],
  ['a seal with tags', await wrapOf(sealOf(question(), contact, us, [['p', us]]), us), 'seal'],
  [
    "a seal that claims the contact's key",
    await wrapOf(withId({ ...sealOf(question(), forger, us), pubkey }), us),
    'seal_signature',
  ],
  ['a seal with a false id', await wrapOf({ ...sealOf(question(), contact, us), created_at: 1 }, us), 'seal_signature'],
  [
    'a seal that was meant for someone else',
    await wrapOf(sealOf(question(), contact, getPublicKey(forger)), us),
    'rumor',
  ],
  ['a signed rumor', await sent(finalizeEvent(question(), contact)), 'rumor'],
  ['a rumor with a false id', await sent({ ...question(), id: question().id }), 'rumor_id'],
  ["the contact's rumor in a stranger's seal", await sent(question(), forger), 'author'],
  ['a rumor dated a day ahead', await sent(question({}, { created_at: now + 86_400 })), 'future'],
] as const

const MISFITS = [
  { extra: true },
  { v: 2 },
  { text: ' \n' },
  { text: 'x'.repeat(4001) },
  { questionId: '1' },
  { generation: `${generation}` },
]

test.each(FORGERIES)('%s fails its own check', (_, event, flaw) => {
  const wrap = screen(event, us)
  expect(typeof wrap === 'string' ? wrap : open(home.keys, wrap)).toBe(flaw)
})

test('no forgery, and no message outside the schema, makes a ticket or gets a reply', async () => {
  online(home)
  await expect.poll(() => [...relay.visitors][0]?.subscriptions.has('r1')).toBe(true)
  const misfits = await Promise.all(MISFITS.map((message) => sent(question(message))))
  const [reader] = relay.visitors
  const wraps = [...FORGERIES.map(([, event]) => event), ...misfits, await sent(question({ text: 'Real?' }))]
  for (const wrap of wraps) reader.send('EVENT', 'r1', wrap)
  await expect.poll(() => relay.events.size).toBe(1)
  expect(await listTickets(home)).toMatchObject([{ question: 'Real?' }])
  await expect.poll(() => home.store.all('SELECT * FROM outbox')).toEqual([])
  expect(relay.events.size).toBe(1)
})
