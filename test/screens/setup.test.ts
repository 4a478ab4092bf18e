import { chmodSync, existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { createTeam } from '../../src/core/api/teams.ts'
import { config } from '../../src/core/config.ts'
import { listContacts } from '../../src/core/contacts/contacts.ts'
import { whoami } from '../../src/core/contacts/profile.ts'
import { createIdentity } from '../../src/core/crypto/identity.ts'
import { Home } from '../../src/core/home.ts'
import { readInstallation } from '../../src/core/install/install.ts'
import { responderPaused } from '../../src/core/responder/duty.ts'
import { readEngineSettings } from '../../src/core/responder/settings.ts'
import { listScopes } from '../../src/core/scopes/scopes.ts'
import { SqliteConnection } from '../../src/core/store/connection.ts'
import { runSetup } from '../../src/screens/setup/run.ts'
import { folder } from '../support/files.ts'
import { person } from '../support/people.ts'
import { owner } from './owner.ts'
import { ENTER, ESC, show } from './screen.ts'

async function newcomer(bin = folder(), options = {}) {
  const user = folder()
  const home = await Home.open(folder(), { ...process.env, PATH: bin, HOME: user, USERPROFILE: user })
  onTestFinished(() => home.close())
  const screen = show((stage) => runSetup(stage, home, options), { columns: 80, rows: 24 })
  await screen.sees(/Welcome.*See a demo first/)
  return { home, screen }
}

test('a newcomer who asks and answers is led through every step, and asked again after each mistake', async () => {
  const { home, screen } = await newcomer()
  const [shared, second, ana] = [folder({ 'a.md': 'a' }), folder({ 'b.md': 'b', 'c.md': 'c' }), await person('ana')]
  await screen.press(ENTER, 'What is your name?')
  await screen.press(ENTER, '✗ A name needs')
  expect(home.hasIdentity).toBe(false)
  await screen.enter(' Olga ', 'What do you want to do?')
  await screen.press(ENTER, /What sharing a folder means.*happy to hand over/)
  await screen.press(ENTER, 'What do you want to share?')
  await screen.press(ENTER, 'Which folder?')
  await screen.enter(join(shared, 'a.md'), 'is not a folder')
  await screen.enter(`'${shared}' `, /Open: 1 file.*▸ Keep sharing/)
  await screen.pick('Add another folder', 'Which folder?')
  await screen.enter(second, /Open: 3 files.*▸ Keep sharing/)
  await screen.press(ENTER, /Who writes the answers\?.*▸ excerpts/)
  await screen.press(ENTER, 'If someone has sent you their link')
  await screen.enter('agentbridge:nprofile1', '✗')
  await screen.enter((await whoami(ana)).link, 'What will you call them?')
  await screen.enter('ana', 'Offer nothing')
  await screen.press(ENTER, 'Add a note')
  await screen.enter('', `your id is ${home.keys.pubkey.slice(0, 8)}`)
  await screen.press(ENTER, /My link.*enter open the dashboard/)
  await screen.press(ENTER)

  expect(await screen.ended).toBe(true)
  expect((await whoami(home)).name).toBe('Olga')
  expect(await listScopes(home.store)).toMatchObject([{ name: 'default', folders: [shared, second] }])
  expect(await listContacts(home.store)).toMatchObject([{ name: 'ana', iAsk: 'pending' }])
  expect(screen.frames.join()).not.toMatch(/: agentbridge [a-z]/)
})

test('in Spanish, someone who only asks is never asked for a folder', async () => {
  const { home, screen } = await newcomer(folder(), { name: 'Íñigo', relays: 'ws://127.0.0.1:2' })
  delete home.env.AGENTBRIDGE_RELAYS
  await screen.pick('Configurar en español', /¿Cómo te llamas\?.*› Íñigo/)
  await screen.press(ENTER)
  await screen.pick('Solo preguntar', 'Si alguien te ha enviado su enlace')
  await screen.press(ENTER)
  expect(await screen.ended).toBe(true)
  expect(await config.language.read(home.store)).toBe('es')
  expect(await whoami(home)).toMatchObject({ name: 'Íñigo', relays: ['ws://127.0.0.1:2'] })
  expect(await listScopes(home.store)).toEqual([])
})

test('Esc goes back a step, over those that were skipped, and at the first one leaves', async () => {
  const { screen } = await newcomer()
  await screen.press(ENTER, 'What is your name?')
  await screen.enter('Olga', 'What do you want to do?')
  await screen.pick('Only ask', 'If someone has sent you')
  await screen.press(ESC, 'What do you want to do?')
  await screen.press(ESC, '› Olga')
  await screen.press(ESC, /Welcome.*esc quit/)
  await screen.press(ESC)
  expect(await screen.ended).toBe(false)
})

test('run again, Enter keeps every choice', async () => {
  const { home } = await owner('manual')
  Object.assign(home.env, { PATH: folder(), HOME: folder({ '.codex/config.toml': '' }) })
  const state = () =>
    Promise.all([
      whoami(home),
      listScopes(home.store),
      readEngineSettings(home),
      responderPaused.read(home.store),
      readInstallation(home, 'codex'),
    ])
  const before = await state()
  const screen = show((stage) => runSetup(stage, home))
  await screen.sees('Welcome')
  for (const next of [
    '› olga',
    '▸ Ask and answer',
    'means',
    '▸ Keep sharing',
    '▸ manual',
    '▸ Not now',
    'their link',
    'My link',
  ]) {
    await screen.press(ENTER, next)
  }
  await screen.press(ENTER)
  expect(await screen.ended).toBe(true)
  expect(await state()).toEqual(before)
})

test.skipIf(process.platform === 'win32')(
  "Claude's login is started when it is missing, and the MCP server is registered",
  async () => {
    const bin = folder({
      claude: '#!/bin/sh\n[ $1 = --version ] && echo 2.1.358 && exit\n[ -e "$0.in" ] && echo \'{"loggedIn":true}\'\n',
    })
    chmodSync(join(bin, 'claude'), 0o755)
    const { home, screen } = await newcomer(bin)
    await screen.press(ENTER, 'What is your name?')
    await screen.enter('Olga', 'What do you want to do?')
    await screen.pick('Only answer', 'means')
    await screen.press(ENTER)
    await screen.pick('Nothing for now', '▸ claude')
    await screen.press(ENTER, 'claude is not logged in')
    await screen.press(ENTER, 'The login was not completed')
    screen.events.onLend = async () => writeFileSync(join(bin, 'claude.in'), '')
    await screen.press(ENTER, /Add agentbridge to Claude Code\?.*▸ Yes/)
    expect(screen.events.lent).toMatchObject(Array(2).fill({ command: join(bin, 'claude'), args: ['auth', 'login'] }))
    expect(existsSync(join(home.env.HOME as string, '.claude.json'))).toBe(false)
    await screen.press(ENTER, /quote anything that it can read.*▸ Not now/)
    await screen.press(ENTER, 'Installed. Restart Claude Code')
    expect(readInstallation(home, 'claude')).toMatchObject({ installed: true, allowed: false })
    await screen.press(ENTER, 'their link')
    await screen.press(ENTER, 'My link')
  },
)

test('in a home of AgentBridge 0.4 it first offers the import, names who may then ask, and defaults to no', async () => {
  const [dir, asker] = [folder(), await person('mobile')]
  createIdentity(dir)
  const former = await SqliteConnection.open(join(dir, 'agentbridge.db'), 0)
  await former.exec(`CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT);
    CREATE TABLE contacts (pubkey, direction, state, generation, max_generation_seen, local_name, declared_name, relays);
    INSERT INTO settings VALUES ('profile.name', 'backend');
    INSERT INTO contacts VALUES ('${asker.keys.pubkey}', 'inbound', 'approved', 3, 3, 'mobile', NULL, '[]')`)
  await former.close()
  const home = await Home.open(dir, asker.env)
  onTestFinished(() => home.close())
  const screen = show((stage) => runSetup(stage, home))
  await screen.sees('Welcome')
  await screen.press(ENTER, /may then ask you.*mobile \(\w{8}\).*▸ No/)
  await screen.pick('Yes', '› backend')
  expect(await listContacts(home.store)).toMatchObject([{ name: 'mobile', asksMe: 'approved' }])
})

test("it says that the default relays are public, takes my own, and takes a team's link", async () => {
  const { link } = await createTeam(await person('ana'), 'payments')
  const { home, screen } = await newcomer()
  delete home.env.AGENTBRIDGE_RELAYS
  await screen.press(ENTER, 'What is your name?')
  await screen.enter('Olga', 'These relays are public')
  await screen.enter('ws://127.0.0.1:2', 'What do you want to do?')
  await screen.pick('Only ask', "or a team's")
  await screen.enter(link, /private addresses.*ws:\/\/127.0.0.1:1.*y join, and use them/)
  await screen.press('y', '▸ Nothing: I only ask')
  await screen.press(ENTER, 'Tell its admin that your id is')
  expect(await home.relays()).toEqual(['ws://127.0.0.1:1', 'ws://127.0.0.1:2'])
})
