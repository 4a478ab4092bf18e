import { randomBytes } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { currentText } from '../../src/core/api/cases.ts'
import { listAttended } from '../../src/core/api/wake.ts'
import { newCase, putCase } from '../../src/core/cases/editing.ts'
import { findChannel } from '../../src/core/channels/channels.ts'
import { acceptInvitation, invite } from '../../src/core/channels/membership.ts'
import { readLog } from '../../src/core/channels/messages.ts'
import { listChannels, listInvitations } from '../../src/core/channels/overview.ts'
import { post } from '../../src/core/channels/post.ts'
import { listUnread } from '../../src/core/channels/unread.ts'
import { startLan } from '../../src/core/pairing/lan.ts'
import { listPeers } from '../../src/core/pairing/peers.ts'
import { trust } from '../../src/core/pairing/trust.ts'
import { json } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { befriend, carry, online, person } from '../support/people.ts'
import { testRelay } from '../support/relay.ts'
import { pairQuickly } from '../support/waits.ts'
import { fillMessages } from './history.ts'
import { dashboard, ENTER, ESC } from './screen.ts'

pairQuickly()

async function peers(...relays: string[]) {
  const [home, ana] = [await person('olga', ...relays), await person('ana', ...relays)]
  await befriend(home, ana)
  return { home, ana }
}

test("a peer's message counts as unread until it is looked at, and stays unread for my agent", async () => {
  const { home, ana } = await peers()
  const screen = await dashboard(home)
  await screen.sees('Press P to pair')
  const files = [{ name: 'trace.log', bytes: Buffer.from('x'.repeat(2000)) }]
  await post(ana, '@olga', { reader: 'qa', type: 'bug_report', body: 'Login fails', files })
  await carry(ana, home)
  await screen.sees(/5 Channels \(1\).*@ana 1 new/)
  await screen.press('5', /← ana bug_report · \S+ Login fails \+ trace.log \(2 KB\)/)
  await screen.sees(/5 Channels ━.*@ana direct/)
  expect(await listUnread(home.store, 'backend')).toHaveLength(1)
})

test('what the owner writes is marked as it travels, and a note never leaves', async () => {
  const { home, ana } = await peers((await testRelay()).url)
  await post(home, '@ana', { reader: 'backend', body: 'Ready' })
  const screen = await dashboard(home, { online: true })
  await screen.press('5', /your agent backend \S+ · ✓ sent Ready/)
  await screen.press('o', 'Note to my agent ›')
  await screen.enter('Do not touch production', /you note, not sent · \S+ Do not touch production/)
  await screen.press('w', 'To @ana ›')
  await screen.enter('', '✗')
  await screen.enter('Back at five', /you \S+ · ✓ sent Back at five/)
  online(ana)
  await screen.sees('✓✓ delivered Back at five')
  const theirs = await readLog(ana.store, (await findChannel(ana.store, '@olga')).id)
  expect(theirs.map(({ body }) => body)).toEqual(['Ready', 'Back at five'])
  expect(await listUnread(home.store, 'backend')).toContainEqual(
    expect.objectContaining({ origin: 'owner', body: 'Do not touch production' }),
  )
})

test('a very long text can be the first thing written to a peer who was trusted by hand', async () => {
  const { url } = await testRelay()
  const [home, ana] = [await person('olga', url), await person('ana', url)]
  await trust(home, ana.keys.pubkey, 'ana', { relays: [url] })
  await trust(ana, home.keys.pubkey, 'olga', { relays: [url] })
  await json(ana, 'inbox')
  const screen = await dashboard(home, { online: true })
  await screen.sees('ana')
  await screen.press('1')
  await screen.press('w', 'To @ana ›')
  const body = randomBytes(45_000).toString('hex')
  screen.paste(body)
  await screen.press(ENTER)
  online(ana)
  await expect.poll(() => listUnread(ana.store, 'agent')).toMatchObject([{ from: 'olga' }])
})

test('a long conversation opens at its end, and holds still while it is scrolled back', async () => {
  const home = await person('olga')
  const { channelId } = await post(home, 'build', { reader: 'ci', body: 'first' })
  await fillMessages(home, channelId, 5000)
  const screen = await dashboard(home)
  await screen.press('5', '5000: Which')
  await screen.press(ENTER, '┏ build')
  await screen.press('k'.repeat(60), / 4980: Which[^:]*╯?.*↑↓/)
  await expect.poll(screen.text).not.toContain('4982:')
  await post(home, 'build', { reader: 'ci', body: 'newest' })
  await screen.sees('build 1 new')
  expect(screen.text()).toContain('4980: Which')
  await screen.press('G', 'newest')
  await screen.sees('build local')
})

test('an invitation is accepted or declined in Requests, and the channel can be left', async () => {
  const { home, ana } = await peers()
  for (const name of ['release', 'gossip']) await invite(ana, name, 'olga')
  await carry(ana, home)
  const screen = await dashboard(home)
  await screen.sees(/Requests \(2\).*ana invites you to the channel release/)
  await screen.press('a', /Join release\?.*reach your live agents: ana/)
  await screen.press('y', 'ana invites you to the channel gossip')
  await screen.press('r', 'Decline gossip?')
  await screen.press('y', 'Declined gossip')
  expect(await listInvitations(home)).toEqual([])
  await screen.press('5', 'release · ana')
  await screen.press('e')
  await screen.pick('Leave', 'You get nothing further')
  await screen.press('y', 'release you left')
})

test('the creator invites, kicks and closes', async () => {
  const { home, ana } = await peers()
  await post(home, 'release', { reader: 'ci', body: 'hello' })
  const screen = await dashboard(home)
  const change = async (label: string, then: string) => {
    await screen.press('e')
    await screen.pick(label, `release: ${label}`)
    await screen.press('y', then)
  }
  await screen.press('5', 'release · local')
  await change('Invite ana', 'release ana (invited)')
  await carry(home, ana)
  await acceptInvitation(ana, 'release')
  await carry(ana, home)
  await change('Kick ana', 'release only you')
  await change('Close the channel', 'release closed')
})

test('a case is listed under its channel, with its last change, its versions and its text, and is edited there', async () => {
  const home = await person('olga')
  await post(home, 'bugs', { reader: 'qa', body: 'hello' })
  const file = join(folder(), 'case.md')
  const editing = { channel: await findChannel(home.store, 'bugs'), name: 'login', reader: 'qa', file }
  await newCase(home, editing, 'blank')
  writeFileSync(file, '# Login\n\nIt is the cache.\n')
  await putCase(home, editing)
  writeFileSync(file, '# Login\n\nIt is the clock.\n')
  await putCase(home, editing, { note: 'found it', ask: 'please retest' })
  const screen = await dashboard(home)
  await screen.press('5', '└ login case · v3')
  await screen.press('j', /v3 · qa .* found it Asks: please retest .*-It is the cache. \+It is the clock./)
  await screen.press('t', /┏ login ━+┓ # Login It is the clock./)
  await screen.press(ESC, 'q quit')
  await screen.press('v')
  await screen.pick('v2', '+It is the cache.')
  await screen.press(ESC, 'enter choose')
  await screen.press(ESC, 'q quit')

  // The draft outlives its dialog, and what a colleague wrote meanwhile is kept.
  await screen.press('e', 'Edit the case login')
  await screen.press('Draft')
  await screen.press(ENTER, 'Draft # Login')
  await screen.press(ESC, 'q quit')
  writeFileSync(file, '# Login\n\nIt is the clock.\n\nRetested.\n')
  await putCase(home, editing)
  await screen.sees('case · v4')
  await screen.press('e', 'Draft # Login')
  await screen.press('\x13', 'Enter shares it in bugs')
  await screen.enter('a title', 'Saved as version 5')
  expect(await currentText(home, editing)).toBe('Draft\n# Login\n\nIt is the clock.\n\nRetested.\n')
})

test.each(['Get a code to give', 'Get a code, on a network'])(
  '"%s…" pairs two dashboards into a channel',
  async (way) => {
    const { url } = await testRelay()
    const [home, ana] = [await person('olga', url), await person('ana', url)]
    // A saved binding keeps the LAN relay on loopback.
    await (await startLan(home, { host: '127.0.0.1', port: 0 })).stop()
    const [host, guest] = [await dashboard(home, { online: true }), await dashboard(ana, { online: true })]
    await host.press('P')
    await host.pick(way, 'Name a channel')
    await host.enter('release', 'Waiting…')
    const [line] = /agentbridge join .*/.exec(host.frame()) ?? ['']
    expect(line.includes(url)).toBe(way.includes('give'))
    await guest.press('P')
    await guest.pick('Enter their code', 'Type the six words')
    await guest.enter('one two', /› one two ✗/)
    await guest.enter(line, `Paired with olga, key ${home.keys.pubkey}`)
    await host.sees(`Paired with ana, key ${ana.keys.pubkey}`)
    await host.press(ENTER, 'ana is now a peer')
    expect(await listPeers(ana.store)).toMatchObject([{ name: 'olga' }])
    await expect.poll(() => listChannels(ana)).toMatchObject([{ name: 'release', state: 'open' }])
  },
)

test('W attends a channel in a project, and stops', async () => {
  const home = await person('olga')
  await post(home, 'build', { reader: 'ci', body: 'hello' })
  const project = folder()
  const screen = await dashboard(home)
  await screen.press('5', 'W wake my agent')
  await screen.press('W', 'In which project folder')
  await screen.enter(join(project, 'nowhere'), '✗')
  await screen.enter(project, 'local · attended')
  expect(await listAttended(home)).toMatchObject([{ channel: 'build', project, attended: true }])
  await screen.press('W')
  await screen.pick('Stop waking', 'no longer attends build')
  expect(await listAttended(home)).toEqual([])
})

test('a file goes with a message, a diff is shown, and what I wrote is not new', async () => {
  const { home, ana } = await peers()
  const screen = await dashboard(home)
  await screen.press('1', 'w write')
  await screen.press('w', 'To @ana ›')
  await screen.press('\x0f', 'drag the file')
  await screen.enter(join(folder({ 'fix.patch': '@@ -1 +1 @@\n-old\n+new\n' }), 'fix.patch'), /fix\.patch.*To @ana ›/)
  await screen.enter('Apply this', /5 Channels ─.*@ana +direct/)
  await screen.press('5', /Apply this \+ fix\.patch.*-old \+new/)
  await carry(home, ana)
  expect(await listUnread(ana.store, 'agent')).toMatchObject([{ body: 'Apply this', files: [{ name: 'fix.patch' }] }])
})

test('a gap is shown as our own notice, and a message that fills it as late', async () => {
  const { home, ana } = await peers()
  for (const body of ['one', 'two']) await post(ana, '@olga', { reader: 'qa', body })
  await carry(ana, home)
  const gap = JSON.stringify({ notice: { kind: 'gap', count: 1, name: 'ana' } })
  await home.store.transaction(async (tx) => {
    await tx.run("UPDATE messages SET origin = 'system', marks = ? WHERE seq = 1", gap)
    await tx.run('UPDATE messages SET marks = ? WHERE seq = 2', JSON.stringify({ late: true }))
  })
  const screen = await dashboard(home)
  await screen.press('5', /! Gap: 1 message from "ana" did not arrive.*← ana \S+ · late two/)
})
