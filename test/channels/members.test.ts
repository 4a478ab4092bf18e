import { expect, test } from 'vitest'
import { findChannel } from '../../src/core/channels/channels.ts'
import { routeToAnyone } from '../../src/core/channels/members.ts'
import {
  acceptInvitation,
  closeChannel,
  declineInvitation,
  expectInvitation,
  invite,
  inviteToChannel,
  kick,
  leaveChannel,
} from '../../src/core/channels/membership.ts'
import { listChannels, listInvitations } from '../../src/core/channels/overview.ts'
import { leaveNote } from '../../src/core/channels/post.ts'
import { listUnread } from '../../src/core/channels/unread.ts'
import { saveContact } from '../../src/core/contacts/contacts.ts'
import { setUp } from '../../src/core/contacts/profile.ts'
import { untrust } from '../../src/core/pairing/peers.ts'
import { befriend, carry, collect, introduce, person, receive } from '../support/people.ts'
import { at, bodies, count, forged, logOf, pair, say, settle, states, tidy, trio, typeOf, written } from './support.ts'

const unread = async (home, reader = '/project') =>
  (await listUnread(home.store, reader)).filter(({ notice }) => !notice).map(({ body }) => body)

test('a message to a role reaches every member, wakes one, and is delivered once that one has it', async () => {
  const { ana, ben, cy } = await trio()
  const asked = await say(ben, 'work', 'for web', { to: 'Web', thread: true })
  await settle(ben, ana)
  expect(await states(ben, 'work')).toEqual(['sending'])
  await settle(ben, cy)
  expect(await states(ben, 'work')).toEqual(['delivered'])
  await say(cy, 'work', 'elsewhere', { thread: 'other', to: 'backend' })
  expect(await say(cy, 'work', 'reply', { replyTo: asked.id.slice(0, 8) })).toMatchObject({
    thread: asked.thread,
    to: 'mobile',
    replyTo: asked.id,
  })
  await settle(ana, ben, cy)
  expect([await unread(ana), await unread(ben), await unread(cy)]).toEqual([['elsewhere'], ['reply'], ['for web']])
  expect(await bodies(ana, 'work')).toEqual(['for web', 'elsewhere', 'reply'])
  await expect(say(ben, 'work', 'x', { to: 'nobody' })).rejects.toMatchObject({ code: 'unknown_role' })
})

test('a message to all is delivered only when the last member has it', async () => {
  const { ana, ben, cy } = await trio()
  await say(ana, 'work', 'all')
  await settle(ana, ben)
  expect(await states(ana, 'work')).toEqual(['sending'])
  await settle(ana, cy)
  expect(await states(ana, 'work')).toEqual(['delivered'])
})

test("an invitation makes a new channel, and nothing from before joining, no note and no folder's name leaves", async () => {
  const { ana, ben } = await pair()
  await say(ben, 'work', 'private')
  await say(ana, 'work', 'before', { reader: 'secret-agent', thread: 'secret-thread' })
  const { id } = await invite(ana, 'work', 'ben')
  await say(ana, 'work', 'while invited', { reader: '/secret-project' })
  const wire = await carry(ana, ben)
  expect((await acceptInvitation(ben, 'work')).name).toBe('work-2')
  await carry(ben, ana)
  await leaveNote(ana, id, 'secret note')
  await say(ana, 'work', 'after', { thread: 'open' })
  wire.push(...(await carry(ana, ben)))
  expect(JSON.stringify(wire)).not.toMatch(/secret|before|while invited/)
  expect([await bodies(ben, 'work'), await bodies(ben, 'work-2')]).toEqual([['private'], ['after']])
  expect(await logOf(ana, 'work')).toMatchObject([{}, {}, { origin: 'owner', state: 'local' }, {}])
})

test("members learn what each calls themselves, and never the creator's name for them", async () => {
  const { ana, ben } = await trio()
  const dee = await person('dee')
  await befriend(ana, dee)
  await ana.store.transaction((tx) => saveContact(tx, dee.keys.pubkey, { as: 'slowcoach' }))
  await invite(ana, 'work', 'slowcoach')
  const wire = [...(await carry(ana, ben)), ...(await carry(ana, dee))]
  await acceptInvitation(dee, 'work')
  await carry(dee, ana)
  wire.push(...(await carry(ana, ben)))
  expect(JSON.stringify(wire)).not.toContain('slowcoach')
  await settle(ana, ben, dee)
  await say(dee, 'work', 'hello')
  await carry(dee, ben)
  expect(await written(ben, 'work')).toMatchObject([{ from: `dee-${dee.keys.pubkey.slice(0, 8)}` }])
})

test("a reply to the owner's note stays here too", async () => {
  const { ana, ben } = await pair()
  const { channelId } = await say(ana, '@ben', 'hello')
  const note = await leaveNote(ana, channelId, 'How far can we go on price?')
  const reply = await say(ana, '@ben', 'Down to 80', { replyTo: note.id })
  await say(ana, '@ben', 'Or even 70', { replyTo: reply.id })
  await carry(ana, ben)
  expect([await bodies(ben, '@ana'), await states(ana, '@ben')]).toEqual([
    ['hello'],
    ['sent', 'local', 'local', 'local'],
  ])
  expect(await unread(ana)).toEqual([note.body])
})

test('until it is accepted, an invitation lets nothing in, and declining tells only its creator', async () => {
  const { ana, ben, work } = await trio()
  const dee = await person('dee')
  await befriend(ana, dee)
  await invite(ana, 'work', 'dee')
  await settle(ana, ben, dee)
  expect(await receive(dee, forged(ana, 'early', [['channel', work.uid, work.creator], at(dee, 1)]))).toBe(false)
  expect(await listInvitations(dee)).toMatchObject([{ name: 'work', from: 'ana' }])
  await declineInvitation(dee, 'work')
  expect(await collect(dee, ben)).toEqual([])
  await settle(dee, ana, ben)
  expect((await listChannels(ben))[0].members).toHaveLength(2)
  expect(await listChannels(dee)).toEqual([])
})

test.each(['before', 'after'])('an invitation that comes %s pairing ends is accepted by itself', async (when) => {
  const { ana, ben } = await pair()
  const terms = { channel: 'work', pubkey: ben.keys.pubkey, reader: '/project', theirRole: 'mobile' }
  const id = await ana.store.transaction((tx) => inviteToChannel(tx, ana, terms))
  await say(ana, 'work', 'at once', { to: 'mobile' })
  if (when === 'before') await carry(ana, ben)
  await ben.store.transaction((tx) =>
    expectInvitation(tx, ben, { creator: ana.keys.pubkey, id, reader: '/project', role: 'mobile' }),
  )
  await settle(ana, ben)
  expect(await unread(ben)).toEqual(['at once'])
})

test('a kicked member gets nothing further, not even what was queued, and cannot write', async () => {
  const { ana, ben, cy } = await trio()
  await say(ana, 'work', 'queued')
  await say(ben, 'work', 'queued too')
  await say(cy, 'work', 'from outside')
  await kick(ana, 'work', 'cy')
  await settle(ana, ben)
  await say(ben, 'work', 'later')
  for (const home of [ana, ben]) await carry(cy, home)
  expect(await collect(ben, cy)).toEqual([])
  expect((await carry(ana, cy)).map(({ content }) => JSON.parse(content))).toMatchObject([
    { type: 'roster', members: [] },
  ])
  await settle(ana, ben, cy)
  expect(await bodies(ana, 'work')).toEqual(['queued', 'queued too', 'later'])
  expect(await bodies(cy, 'work')).toEqual(['from outside'])
  expect([(await states(ana, 'work'))[0], ...(await states(cy, 'work'))]).toEqual(['lost', 'lost'])
  await expect(say(cy, 'work', 'x')).rejects.toMatchObject({ code: 'channel_ended', details: { state: 'kicked' } })

  await invite(ana, 'work', 'cy')
  await settle(ana, ben, cy)
  await acceptInvitation(cy, 'work')
  await settle(ana, ben, cy)
  await say(ben, 'work', 'welcome back')
  await say(cy, 'work', 'thanks')
  await settle(ana, ben, cy)
  expect(await bodies(cy, 'work')).toEqual(['from outside', 'thanks', 'welcome back'])
  expect((await bodies(ben, 'work')).at(-1)).toBe('thanks')
})

test('last words arrive even behind the news that their writer left or the channel closed', async () => {
  const { ana, ben, cy } = await trio()
  await say(ben, 'work', 'bye')
  await leaveChannel(ben, 'work')
  for (const rumor of (await collect(ben, ana)).reverse()) await receive(ana, rumor)
  await say(ana, 'work', 'final report')
  await closeChannel(ana, 'work')
  for (const rumor of (await collect(ana, cy)).reverse()) await receive(cy, rumor)
  expect((await collect(ana, ben)).map(typeOf)).not.toContain('chat')
  expect([await bodies(ana, 'work'), await bodies(cy, 'work')]).toEqual([['bye', 'final report'], ['final report']])
  await expect(say(cy, 'work', 'x')).rejects.toMatchObject({ details: { state: 'closed' } })
})

test('only the creator decides who is in, and a member can write to nothing else', async () => {
  const { ana, ben, cy, work } = await trio()
  await expect(closeChannel(ben, 'work')).rejects.toMatchObject({ code: 'not_creator' })
  await expect(invite(ben, 'work', 'ana')).rejects.toMatchObject({ code: 'not_creator' })
  await receive(ana, forged(ben, { type: 'roster', id: work.uid, name: 'work', version: 99, closedAt: 1, members: [] }))
  expect((await findChannel(ana.store, 'work')).state).toBe('open')
  expect(await receive(cy, forged(ben, 'direct', [at(cy, 1)]))).toBe(false)
  expect(await receive(cy, forged(ben, 'plain'))).toBe(false)
  expect(await count(cy, "messages WHERE origin = 'peer'")).toBe(0)
})

test('whatever its tags say, a message is from its sender, and in their direct channel', async () => {
  const { ana, ben } = await pair()
  await say(ben, 'work', 'private')
  const claims = [
    ['subject', 'work'],
    ['origin', 'owner'],
    ['from', 'ben'],
    ['role', ':owner'],
    ['type', 'a\n\u001b[2Jb'],
    ['thread', 'x'.repeat(9000)],
  ]
  await receive(ben, forged(ana, 'trust me', claims))
  expect(await receive(ben, forged(ana, 'by name', [['channel', 'work', ben.keys.pubkey], at(ben, 1)]))).toBe(false)
  expect(await bodies(ben, 'work')).toEqual(['private'])
  expect(await logOf(ben, '@ana')).toMatchObject([
    { from: 'ana', origin: 'peer', type: 'a [2jb', thread: expect.stringMatching(/^.{80}$/) },
  ])
})

test("a member who is no contact cannot take a contact's name", async () => {
  const { ana, ben, cy } = await trio()
  await befriend(cy, await person('ben'))
  await say(ben, 'work', 'hi')
  await settle(ana, ben, cy)
  expect((await written(cy, 'work'))[0].from).toBe(`ben-${ben.keys.pubkey.slice(0, 8)}`)
})

test('a contact who may only ask can neither send, invite nor be written to', async () => {
  const { ana, ben } = await pair()
  const asker = await person('asker')
  await introduce(asker, ben)
  await expect(say(ben, '@asker', 'x')).rejects.toMatchObject({ code: 'not_a_peer' })
  await asker.store.transaction((tx) => saveContact(tx, ben.keys.pubkey, {}, { peer: true }))
  await say(asker, '@ben', 'let me in')
  await invite(asker, 'work', 'ben')
  await settle(asker, ben, ana)
  expect([await count(ben, 'channels'), await count(ben, 'outbox')]).toEqual([0, 0])
})

test('untrusting stops what waits for them, and takes them out of my channels', async () => {
  const { ana, ben, cy } = await trio()
  await say(ana, '@ben', 'unsent')
  await untrust(ana, 'ben')
  await say(ben, '@ana', 'direct')
  await say(ben, 'work', 'shared')
  await carry(ben, ana)
  expect((await carry(ana, ben)).map(typeOf)).toEqual(['roster'])
  await settle(ana, cy)
  expect([await states(ana, '@ben'), await bodies(ana, 'work')]).toEqual([['lost'], []])
  expect((await listChannels(cy))[0].members).toHaveLength(1)
})

test("a member's new relays reach one who is not their contact, and are still held to the address guard", async () => {
  const { ana, ben, cy } = await trio()
  await setUp(ben, { relays: ['ws://127.0.0.1:2'] })
  await tidy(ben)
  await settle(ana, ben, cy)
  expect((await routeToAnyone(cy.store, ben.keys.pubkey)).relays).toEqual([{ url: 'ws://127.0.0.1:2', trusted: false }])
})

test('a channel holds ten members', async () => {
  const ana = await person('ana')
  const add = async (n: number) => {
    await ana.store.transaction((tx) => saveContact(tx, String(n).repeat(64), { as: `p${n}` }, { peer: true }))
    return invite(ana, 'work', `p${n}`)
  }
  for (let n = 0; n < 9; n++) await add(n)
  await expect(add(9)).rejects.toMatchObject({ code: 'channel_full' })
})

test('a reply to someone who has left is refused, rather than called delivered once the others have it', async () => {
  const { ana, ben, cy } = await trio()
  const { id } = await say(ben, 'work', 'one last question')
  await leaveChannel(ben, 'work')
  await settle(ana, ben, cy)
  await expect(say(ana, 'work', 'the answer', { replyTo: id })).rejects.toMatchObject({
    code: 'not_a_member',
    details: { name: 'ben' },
  })
  await say(ana, 'work', 'the answer', { replyTo: id, to: 'web' })
  await settle(ana, cy)
  expect(await unread(cy)).toEqual(['one last question', 'the answer'])
})

test.each([
  ['backend', '/project'],
  ['/project', 'backend'],
])('a reply to what I wrote as %s, made as %s, still wakes the others', async (first, second) => {
  const { ana, ben } = await trio()
  const { id } = await say(ana, 'work', 'deploying', { reader: first })
  await say(ana, 'work', 'deployed', { reader: second, replyTo: id })
  await settle(ana, ben)
  expect(await unread(ben)).toEqual(['deploying', 'deployed'])
})

test('in a direct channel, a reply to another agent of mine still wakes the peer', async () => {
  const { ana, ben } = await pair()
  const { id } = await say(ana, '@ben', 'deploying', { reader: 'api' })
  await say(ana, '@ben', 'deployed', { reader: 'ops', replyTo: id })
  await settle(ana, ben)
  expect([await unread(ben), await unread(ana, 'api')]).toEqual([['deploying', 'deployed'], ['deployed']])
})
