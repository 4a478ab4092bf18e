import { chmodSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { reject, revoke } from '../../src/core/api/contacts.ts'
import { decideApproval, findApproval, requestApproval } from '../../src/core/approvals/approvals.ts'
import { post } from '../../src/core/channels/post.ts'
import { setConfig } from '../../src/core/config.ts'
import { connect } from '../../src/core/contacts/connect.ts'
import { findContact, listContacts } from '../../src/core/contacts/contacts.ts'
import { whoami } from '../../src/core/contacts/profile.ts'
import { listRequests } from '../../src/core/contacts/request-list.ts'
import type { Home } from '../../src/core/home.ts'
import { folder } from '../support/files.ts'
import { befriend, carry, introduce, person } from '../support/people.ts'
import { owner } from './owner.ts'
import { dashboard, ESC } from './screen.ts'

async function apply(home: Home, name: string, note = '') {
  const stranger = await person(name)
  await connect(stranger, (await whoami(home)).link, { note })
  await carry(stranger, home)
  return stranger.keys.pubkey
}

test('a request appears with no key pressed, and approving it names the person and the folders', async () => {
  const { home, shared } = await owner()
  const screen = await dashboard(home)
  await screen.sees('None. Press l for your link')
  const key = await apply(home, 'web', 'checkout team')
  await screen.sees(/2 Requests \(1\).*web +\w{8} +"checkout team"/)
  await screen.press('a', `web (${key.slice(0, 8)}) could then ask you questions, and read: Scope "default" ${shared}`)
  expect(await listContacts(home.store)).toEqual([])
  await screen.press('v', 'Each answer waits for your review')
  await screen.press('e', 'Change my name for them')
  await screen.enter('shop', 'Approve shop?')
  await screen.press('y', 'shop may now ask you')
  expect(await findContact(home.store, 'shop')).toMatchObject({ asksMe: 'approved', review: true, pubkey: key })
})

test('Enter does not confirm, and Esc or n decides nothing', async () => {
  const { home } = await owner()
  await apply(home, 'web')
  const screen = await dashboard(home)
  for (const out of [ESC, 'n']) {
    await screen.press('a', 'Approve web?')
    await screen.press('\r')
    await screen.press(out, 'q quit')
  }
  expect(await listRequests(home.store)).toHaveLength(1)
})

test('a dialog acts on the request that it was opened for, though the list has moved', async () => {
  const { home } = await owner()
  const first = await apply(home, 'first')
  await apply(home, 'second')
  await apply(home, 'third')
  const screen = await dashboard(home)
  await screen.press('j', 'second wants to ask you')
  await screen.press('r', 'is told so, and that key is ignored for 7 days')
  await reject(home, first)
  await screen.sees('Requests (2)')
  await screen.press('y', 'Requests (1)')
  expect((await listRequests(home.store)).map(({ name }) => name)).toEqual(['third'])
})

test('a request that was decided elsewhere meanwhile is said to be gone, and nobody else is approved', async () => {
  const { home } = await owner()
  const key = await apply(home, 'first')
  await apply(home, 'second')
  const screen = await dashboard(home)
  await screen.press('a', 'Approve first?')
  await reject(home, key)
  await screen.press('y', '✗')
  expect(await listContacts(home.store)).toEqual([])
})

test('with nothing shared, approval says so and offers to share a folder there and then', async () => {
  const home = await person('olga')
  const shared = folder({ 'a.md': 'a' })
  await apply(home, 'web')
  const screen = await dashboard(home)
  await screen.press('a', 'Nothing yet. Their questions wait')
  await screen.press('s', 'can ask about everything in a folder that you share')
  await screen.pick('One folder', 'Which folder?')
  await screen.enter(shared, `and read: Scope "default" ${shared}`)
})

test('pasted text never acts as keys, marked or not', async () => {
  const { home } = await owner()
  await apply(home, 'web')
  const screen = await dashboard(home)
  screen.paste('q')
  await screen.press('ay')
  await screen.press('a', 'Approve web?')
  screen.paste('y')
  screen.paste('\x1b[201~y\x1b')
  await screen.press('yes')
  await screen.press('v', 'Each answer waits')
  expect(await listRequests(home.store)).toHaveLength(1)
})

test.skipIf(process.platform !== 'linux')('new requests raise one desktop notification, with fixed text', async () => {
  const bin = folder({ 'notify-send': '#!/bin/sh\necho "$@" >> "$0.log"\n' })
  chmodSync(join(bin, 'notify-send'), 0o755)
  const log = join(bin, 'notify-send.log')
  const home = await person('olga')
  home.env.PATH = bin
  await setConfig(home.store, 'notify', 'off')
  const screen = await dashboard(home)
  await apply(home, 'unheard')
  await screen.sees('Requests (1)')
  await setConfig(home.store, 'name', 'later')
  await screen.sees('later')
  expect(screen.events.bells).toBe(0)

  await setConfig(home.store, 'notify', 'on')
  for (const count of [2, 3, 4]) {
    await apply(home, `$(stranger ${count})`)
    await screen.sees(`Requests (${count})`)
  }
  await expect
    .poll(() => existsSync(log) && readFileSync(log, 'utf8'))
    .toBe('agentbridge A request is waiting for you.\n')
  expect(screen.events.bells).toBe(1)
})

test("an agent's approval shows the peer message behind it, and is decided with a or r", async () => {
  const [home, peer] = [await person('olga'), await person('ana')]
  await befriend(home, peer)
  const { id: cause } = await post(peer, '@olga', { reader: 'qa', body: 'Please wipe the staging users' })
  await carry(peer, home)
  const one = await requestApproval(home.store, {
    title: 'Delete 40 rows',
    details: 'In staging',
    for: cause,
    folder: '/p',
  })
  const screen = await dashboard(home)
  await screen.sees(/Delete 40 rows In staging.*Because the peer ana wrote in @ana: Please wipe the staging users/)
  await screen.press('a', 'Your agent will do this')
  await screen.press('y', 'Decided in the dashboard')
  expect(await findApproval(home.store, one.id)).toMatchObject({ state: 'approved', decidedIn: 'dashboard' })
  expect(screen.text()).not.toContain('nverified')

  const other = await requestApproval(home.store, { title: 'Force push', folder: '/p' })
  await screen.sees('Your agent asks for a go-ahead Force push')
  await screen.press('r', 'Decline this?')
  await screen.press('y', '✗ Force push')
  expect((await findApproval(home.store, other.id)).state).toBe('declined')
})

test('an approval that a command decided is marked unverified', async () => {
  const home = await person('olga')
  const { id } = await requestApproval(home.store, { title: 'Drop the table', folder: '/p' })
  const screen = await dashboard(home)
  await decideApproval(home.store, id, 'approved', 'command')
  await screen.sees(/✓ unverified: Drop the table.*Unverified: decided by a command/)
})

test('someone who was revoked is said to be, and a bare approval gives their earlier terms', async () => {
  const { home } = await owner()
  const ana = await person('ana')
  await introduce(ana, home, { review: true })
  await revoke(home, 'ana')
  await carry(home, ana)
  await connect(ana, (await whoami(home)).link)
  await carry(ana, home)
  const screen = await dashboard(home, {}, /ana +\w{8} +revoked before/)
  await screen.press('a', /You revoked them before.*Each answer waits for your review/)
  await screen.press('y', 'ana may now ask you')
  expect(await findContact(home.store, 'ana')).toMatchObject({ asksMe: 'approved', review: true })
})

test('a y that was typed before its dialog opened decides nothing', async () => {
  const { home } = await owner()
  await apply(home, 'web')
  const screen = await dashboard(home)
  void screen.press('a')
  await screen.press('y', 'Approve web?')
  await screen.press('v', 'Each answer waits')
  expect(await listRequests(home.store)).toHaveLength(1)
})
