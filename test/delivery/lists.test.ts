// NIP-17 relay lists, and moves that happen during an absence.
import { expect, test, vi } from 'vitest'
import { post } from '../../src/core/channels/post.ts'
import { getContact, saveContact } from '../../src/core/contacts/contacts.ts'
import { setUp } from '../../src/core/contacts/profile.ts'
import { advertised, foreignList } from '../../src/core/courier/my-relays.ts'
import { sign, throwawayKeys } from '../../src/core/crypto/curve.ts'
import type { Keys } from '../../src/core/crypto/keys.ts'
import { ask } from '../../src/core/tickets/asking.ts'
import { DAY, toSeconds } from '../../src/core/time.ts'
import { person } from '../support/people.ts'
import { quirkyRelay } from '../support/relay-quirky.ts'
import { couple, deliverFor, moveClock, outboxOf } from './helpers.ts'

const listOf = (keys: Keys, url: string, created_at = toSeconds()) =>
  sign(keys, { kind: 10050, tags: [['relay', url]], content: '', created_at })

const kindsOn = ({ events }, kind: number) => [...events.values()].filter((event) => event.kind === kind)

test("a NIP-17 peer's newer relay list is learned, and the message that was leaving goes there too", async () => {
  const [old, fresh] = await Promise.all([quirkyRelay(), quirkyRelay()])
  const ana = await person('ana', old.url, fresh.url)
  const peer = throwawayKeys()
  await ana.store.transaction((tx) => saveContact(tx, peer.pubkey, { as: 'pat' }, { relays: [old.url], peer: true }))
  old.store(listOf(peer, 'wss://older.example.com', toSeconds() - 100))
  old.store(listOf(peer, fresh.url))
  await post(ana, '@pat', { reader: 'agent', body: 'Hello' })
  await deliverFor(ana)
  await expect.poll(() => kindsOn(fresh, 1059).length).toBe(1)
  expect((await getContact(ana.store, peer.pubkey))?.relays).toEqual([fresh.url, old.url])
})

test("another client's list does not move a contact who runs this program", async () => {
  const relay = await quirkyRelay()
  const { ana, olga } = await couple(relay)
  relay.store(listOf(olga.keys, 'ws://127.0.0.1:1', toSeconds() + 60))
  await ask(ana, 'olga', 'Anyone?')
  await ana.store.transaction((tx) => tx.run('UPDATE outbox SET failures = 1'))
  const listed = vi.fn()
  const courier = await deliverFor(ana, { receive: async () => false, listed })
  await expect.poll(() => listed).toHaveBeenCalled()
  await courier.stop()
  expect((await getContact(ana.store, olga.keys.pubkey))?.relays).toEqual([relay.url])
})

test('a list that another client published for my key is replaced on no relay', async () => {
  const relays = await Promise.all([quirkyRelay(), quirkyRelay()])
  const ana = await person('ana', ...relays.map(({ url }) => url))
  const theirs = listOf(ana.keys, 'wss://inbox.example.com', toSeconds() - 100)
  relays[1].store(theirs)
  await ana.store.transaction((tx) => advertised.write(tx, true))
  const courier = await deliverFor(ana)
  await expect.poll(() => foreignList.read(ana.store)).toEqual(['wss://inbox.example.com'])
  await courier.stop()
  expect(relays.map((relay) => kindsOn(relay, 10050).map(({ id }) => id))).toEqual([[], [theirs.id]])
})

test('a contact who moved while I was away for two months is found', async () => {
  const [old, fresh] = await Promise.all([quirkyRelay(), quirkyRelay()])
  const { ana, olga } = await couple(old)
  await setUp(olga, { relays: [fresh.url] })
  await olga.store.transaction((tx) => saveContact(tx, ana.keys.pubkey, {}, { trustedRelays: [old.url] }))
  const moving = await deliverFor(olga)
  await expect.poll(() => outboxOf(olga)).toMatchObject([{ topic: 'relays', sends: 1 }])
  old.events.clear()
  moveClock(60 * DAY, olga)
  await expect.poll(() => outboxOf(olga)).toMatchObject([{ topic: 'relays', sends: 2 }])
  await moving.stop()

  await deliverFor(ana)
  await expect.poll(async () => (await getContact(ana.store, olga.keys.pubkey))?.relays).toEqual([fresh.url])
})
