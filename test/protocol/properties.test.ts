import fc from 'fast-check'
import { encrypt } from 'nostr-tools/nip44'
import { expect, test } from 'vitest'
import { setConfig } from '../../src/core/config.ts'
import { getContact } from '../../src/core/contacts/contacts.ts'
import { extensionRumor, ticketRumor } from '../../src/core/contacts/wire.ts'
import { dispatch, listSetAside } from '../../src/core/courier/dispatch.ts'
import { conversationKey, sign, throwawayKeys } from '../../src/core/crypto/curve.ts'
import { open, screen, seal } from '../../src/core/crypto/envelope.ts'
import { createRumor, type Rumor, type SignedEvent } from '../../src/core/crypto/event.ts'
import { formatLink, parseLink } from '../../src/core/crypto/link.ts'
import { BridgeError } from '../../src/core/errors.ts'
import { handlersFor } from '../../src/core/handlers.ts'
import { usableRelays } from '../../src/core/relays/url.ts'
import type { Transaction } from '../../src/core/store/store.ts'
import { ask } from '../../src/core/tickets/asking.ts'
import { searchTickets } from '../../src/core/tickets/history.ts'
import { befriend, introduce, person } from '../support/people.ts'

const seeded = (numRuns: number) => ({ seed: 1059, numRuns })
const anyText = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.constantFrom('', '\ud800', '\0', '__proto__', 'x'.repeat(9000)),
)

const [olga, ana] = await Promise.all([person('olga'), person('ana')])
await introduce(ana, olga)
await introduce(olga, ana)
await befriend(ana, olga)
await setConfig(olga.store, 'questions-open', '50')
const [me, contact] = [olga.keys.pubkey, await getContact(olga.store, ana.keys.pubkey)]
const asked = [await ask(olga, 'ana', 'One?'), await ask(olga, 'ana', 'Two?'), await ask(olga, 'ana', 'Three?')]
const handlers = handlersFor(olga)

/** What Olga's store would hold after these rumors. It is then put back as it was. */
async function after<Seen>(rumors: Rumor[], look: (tx: Transaction) => Promise<Seen>) {
  let seen: Seen
  const undo = new Error('undo')
  const trial = olga.store.transaction(async (tx) => {
    for (const rumor of rumors) await dispatch(tx, handlers, { sender: rumor.pubkey, rumor, work: 22 })
    seen = await look(tx)
    throw undo
  })
  await expect(trial).rejects.toBe(undo)
  return seen
}

/** A true object with one field replaced by anything. */
const spoilt = (object: object) =>
  fc
    .tuple(fc.constantFrom(...Object.keys(object), 'extra'), fc.oneof(fc.jsonValue(), anyText))
    .map(([field, value]) => ({ ...object, [field]: value }))

test('no change to any layer of an envelope throws, or opens as another rumor', async () => {
  const rumor = createRumor(ana.keys.pubkey, { kind: 8059, tags: [], content: 'true' })
  const once = throwawayKeys()
  const layer = (keys: typeof once, kind: number, tags: string[][]) => {
    const key = conversationKey(keys.secretKey, me)
    return (inner: unknown) => sign(keys, { kind, tags, content: encrypt(JSON.stringify(inner), key) })
  }
  const [sealed, wrapped] = [layer(ana.keys, 13, []), layer(once, 1059, [['p', me]])]
  const envelopes = fc.oneof(
    fc.jsonValue(),
    spoilt(wrapped(sealed(rumor))),
    fc.oneof(fc.jsonValue(), spoilt(sealed(rumor))).map(wrapped),
    fc.oneof(fc.jsonValue(), spoilt(rumor)).map((inner) => wrapped(sealed(inner))),
  )
  const holds = fc.property(envelopes, (event) => {
    const wrap = screen(event, me)
    const opened = typeof wrap === 'string' ? wrap : open(olga.keys, wrap)
    if (typeof opened !== 'string') expect(opened).toEqual(rumor)
  })
  fc.assert(holds, seeded(250))
})

test('any text survives its envelope', async () => {
  const holds = fc.asyncProperty(anyText, fc.array(fc.array(fc.string({ unit: 'binary' }))), async (content, tags) => {
    const rumor = createRumor(ana.keys.pubkey, { kind: 14, tags, content })
    const onTheWire = JSON.parse(Buffer.from(JSON.stringify(await seal(ana.keys, me, rumor))).toString())
    expect(open(olga.keys, screen(onTheWire, me) as SignedEvent)).toEqual(rumor)
  })
  await fc.assert(holds, seeded(30))
})

test('a link gives its own key or a named error, and its relays never throw', () => {
  const link = formatLink({ pubkey: me, relays: ['wss://relay.example.com'] })
  const edited = fc
    .tuple(fc.nat(link.length), fc.nat(3), fc.string({ unit: 'binary', maxLength: 3 }))
    .map(([at, cut, added]) => link.slice(0, at) + added + link.slice(at + cut))
  const addresses = fc.array(fc.oneof(fc.webUrl({ validSchemes: ['wss', 'ws'] }), fc.string({ unit: 'binary' })), {
    maxLength: 6,
  })
  const holds = fc.property(
    fc.oneof(
      anyText,
      edited,
      addresses.map((relays) => formatLink({ pubkey: me, relays })),
    ),
    (text) => {
      let address: ReturnType<typeof parseLink>
      try {
        address = parseLink(text)
      } catch (error) {
        return error instanceof BridgeError && error.code === 'invalid_link'
      }
      return address.pubkey === me && usableRelays(address.relays).every((url) => /^wss?:$/.test(new URL(url).protocol))
    },
  )
  fc.assert(holds, seeded(600))
})

const relays = ['wss://relay.example.com']
const question = (text: string) => ({
  type: 'question',
  questionId: crypto.randomUUID(),
  generation: contact.generation,
  text,
})
const answer = { type: 'answer', questionId: asked[0].id, text: 'Yes.', source: 'notes', confidence: 'creo' }
const TICKET_MESSAGES = [
  question('A?'),
  question('B?'),
  { ...question('Stale?'), generation: 1 },
  ...asked.map(({ id }) => ({ type: 'receipt', questionId: id })),
  answer,
  { type: 'rejected', questionId: asked[1].id, reason: 'unanswered' },
  { type: 'connect_revoked', generation: contact.theirGeneration + 1 },
  { type: 'connect_revoked', generation: contact.theirGeneration + 5 },
  { type: 'connect_request', requestId: contact.theirRequestId, name: 'ana', note: '', relays },
  { type: 'connect_approved', requestId: crypto.randomUUID(), generation: 2 ** 40, name: 'ana', relays },
  { type: 'connect_rejected', requestId: crypto.randomUUID() },
]
const EXTENSION_MESSAGES = [
  { type: 'relays', relays: ['wss://old.example.com'], at: Date.now() + 60_000 },
  { type: 'relays', relays: ['wss://new.example.com'], at: Date.now() + 60_001 },
  { type: 'relays_ack', at: 1 },
]

test("no message, a contact's or a stranger's, makes a handler fail", async () => {
  const contents = (messages: object[]) =>
    fc.oneof(
      anyText,
      fc.json(),
      ...messages.map((message) => fc.oneof(fc.constant(message), spoilt(message)).map((each) => JSON.stringify(each))),
    )
  const tag = fc.tuple(
    fc.constantFrom('cite', 'follows', 'detail', 'p', 'e', 'subject'),
    fc.array(fc.oneof(anyText, fc.constant('1')), { maxLength: 4 }),
  )
  const drafts = (kind: number, messages: object[]) =>
    fc.record({
      kind: fc.constant(kind),
      content: contents(messages),
      tags: fc.array(
        tag.map((parts) => parts.flat()),
        { maxLength: 3 },
      ),
      created_at: fc.constantFrom(undefined, 0),
    })
  const kinds = [
    drafts(
      8059,
      TICKET_MESSAGES.map((message) => ({ v: 1, ...message })),
    ),
    drafts(8060, EXTENSION_MESSAGES),
    drafts(14, []),
  ]
  const rumors = fc
    .tuple(fc.constantFrom(ana.keys.pubkey, throwawayKeys().pubkey), fc.oneof(...kinds))
    .map((parts) => createRumor(...parts))
  const holds = fc.asyncProperty(fc.array(rumors, { minLength: 10 }), async (batch) => {
    expect(await after(batch, listSetAside)).toEqual([])
  })
  await fc.assert(holds, seeded(60))
})

test("any order and repetition of a contact's messages ends in the same state", async () => {
  const rumors = [
    ...TICKET_MESSAGES.map((message) => ticketRumor(ana.keys, message)),
    ...EXTENSION_MESSAGES.map((message) => extensionRumor(ana.keys, message)),
    // A request from before the present permission, made with AgentBridge 0.4.
    createRumor(ana.keys.pubkey, {
      kind: 8059,
      tags: [],
      content: JSON.stringify({
        v: 1,
        type: 'connect_request',
        requestId: crypto.randomUUID(),
        name: 'ana',
        note: '',
        relays,
      }),
      created_at: Math.floor(Date.now() / 1000) - 3600,
    }),
  ]
  const look = async (tx: Transaction) => ({
    contact: await getContact(tx, ana.keys.pubkey),
    tickets: (await searchTickets(tx))
      .map(({ question, direction, state, reason, answer }) =>
        [question, direction, state, reason, answer?.text].join(' ').trim(),
      )
      .sort(),
    outbox: await tx.all('SELECT topic, subject FROM outbox ORDER BY 1, 2'),
  })
  const inOrder = await after(rumors, look)
  expect(inOrder).toMatchObject({
    contact: { asksMe: 'approved', iAsk: 'revoked', relays: ['wss://new.example.com'] },
    tickets: [
      'A? in queued',
      'B? in queued',
      'One? out answered  Yes.',
      'Three? out received',
      'Two? out rejected unanswered',
    ],
  })
  const shuffled = fc.array(fc.constantFrom(...rumors), { maxLength: 10 }).chain((repeats) => {
    const all = [...rumors, ...repeats]
    return fc.shuffledSubarray(all, { minLength: all.length })
  })
  await fc.assert(
    fc.asyncProperty(shuffled, async (order) => {
      expect(await after(order, look)).toEqual(inOrder)
    }),
    seeded(30),
  )
})
