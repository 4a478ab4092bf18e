import { expect, test } from 'vitest'
import { claimed } from '../../src/core/claim.ts'
import { responderDuty } from '../../src/core/responder/duty.ts'
import { readEngineSettings } from '../../src/core/responder/settings.ts'
import { removeScope, saveScope } from '../../src/core/scopes/scopes.ts'
import { ask } from '../../src/core/tickets/asking.ts'
import { carry, introduce, person } from '../support/people.ts'
import { testRelay } from '../support/relay.ts'
import { owner } from './owner.ts'
import { dashboard, ESC } from './screen.ts'

test('the dashboard answers, and p pauses and resumes it', async () => {
  const { home } = await owner('excerpts', (await testRelay()).url)
  const ana = await person('ana', ...(await home.relays()))
  await introduce(ana, home)
  const screen = await dashboard(home, { online: true })
  await screen.sees(/answering with excerpts.*● running · 0 of 2 busy today 0/)
  await screen.press('p', /○ paused.*p resume/)
  await ask(ana, 'olga', 'When is staging deployed?')
  await carry(ana, home)
  await screen.press('4', '1 queued, 0 held')
  await screen.press('p', /← ana +answered.*today 1 · median/)
})

test("it shows another process's responder, with its trouble and remedy, and takes over when that ends", async () => {
  const { home } = await owner()
  const other = await responderDuty.take(home.store, (report) => {
    report({ engine: 'claude', profile: null, busy: 0, parallel: 7, paused: false, trouble: { code: 'billing' } })
    return { stop: async () => {} }
  })
  const screen = await dashboard(home)
  await screen.sees('✗ The account that claude uses has no credit. Press 4')
  await screen.press('4', /Add credit, or choose another engine.*at most 7/)
  await other?.stop()
  await screen.sees('answering with excerpts')
})

test('the responder starts when a folder is shared, and not before', async () => {
  const { home, shared } = await owner()
  const scope = await home.store.transaction((tx) => removeScope(tx, 'default'))
  const screen = await dashboard(home)
  await screen.press('4', /not answering Press s to share a folder/)
  expect(await responderDuty.health(home.store)).toBeUndefined()
  await home.store.transaction((tx) => saveScope(tx, { ...scope, folders: [shared] }))
  await screen.sees('answering with excerpts')
  await screen.press('e', 'Who writes the answers?')
  await screen.pick('manual', 'answering by hand')
  expect((await readEngineSettings(home)).engine).toBe('manual')
})

test("each relay's state, latency and trouble are in plain words, and the list can be changed", async () => {
  const { url } = await testRelay()
  const home = await person('olga', url, 'ws://127.0.0.1:1')
  const screen = await dashboard(home, { online: true })
  await screen.sees(/relays 1\/2.*● 127\.0\.0\.1:\d+ \d+ ms ✗ 127\.0\.0\.1:1 cannot be reached/)
  await screen.press('4')
  await screen.press('G', /Detail ─+╮ ✗ ws:\/\/127.0.0.1:1 cannot be reached. Check the address/)
  await screen.press('e', 'Up to five addresses')
  await screen.enter('not a relay', /› not a relay ✗/)
  await screen.enter(url, 'relays 1/1')
})

test('a message that was set aside is shown with its sender and cause', async () => {
  const home = await person('olga')
  const screen = await dashboard(home)
  await home.store.transaction((tx) =>
    tx.run(
      "INSERT INTO set_aside (rumor_id, sender, cause, at, retry_at, rumor) VALUES ('id', ?, 'dated_ahead', ?, 0, '{}')",
      'ab'.repeat(32),
      Date.now(),
    ),
  )
  await screen.sees('! 1 set aside')
  await screen.press('4')
  await screen.press('jj', /They block nothing.*abababab .* dated in the future/)
})

test('d runs doctor, and shows what fails with how to mend it', async () => {
  const screen = await dashboard((await owner()).home)
  await screen.press('d', /✓ Key.*✗ Relay ws:\/\/127.0.0.1:1 cannot be reached.* Check the address.*✓ Fence.*esc close/)
  await screen.press(ESC, 'q quit')
})

test('the api engine asks for its server and model, and says at once that the server is not there', async () => {
  const { home } = await owner()
  const screen = await dashboard(home)
  await screen.press('E')
  await screen.pick('api', "The address of the server's API")
  await screen.enter('not an address', '› not an address ✗')
  await screen.enter('http://127.0.0.1:1/v1', 'The name of the model')
  await screen.enter('tiny', 'never the key itself')
  await screen.enter('', /✗.*The settings were saved/)
  expect(await readEngineSettings(home)).toMatchObject({ engine: 'api', url: 'http://127.0.0.1:1/v1', model: 'tiny' })
})

test('it says when no relay could be read, when the store cannot be, and when quitting stops the answering', async () => {
  const { home } = await owner()
  const screen = await dashboard(home, { online: true }, 'answering with excerpts')
  await screen.sees('✗ No relay has been read yet, so news may be waiting')
  const { all } = home.store
  home.store.all = () =>
    Promise.reject(Object.assign(new Error('SQLITE_FULL: database or disk is full'), { code: 'SQLITE_FULL' }))
  home.store.doorbell.ring()
  await screen.sees(/✗ .*disk.* full/i)
  home.store.all = all
  await screen.press('q')
  expect(await screen.ended).toBe(true)
})

test('a home that only asks says so, and H moves the identity there', async () => {
  const { home } = await owner()
  await home.store.transaction((tx) => claimed.write(tx, false))
  const screen = await dashboard(home, {}, 'only asks')
  await screen.press('4', 'This home only asks. Press H')
  await screen.press('H', 'any other home then only asks')
  await screen.press('y', 'answering with excerpts')
})
