import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { listContacts, whoami } from '../../src/core/api/contacts.ts'
import { answerImportOffer, offerImport } from '../../src/core/api/moving.ts'
import { listTickets } from '../../src/core/api/tickets.ts'
import { saveContact } from '../../src/core/contacts/contacts.ts'
import { createIdentity } from '../../src/core/crypto/identity.ts'
import { Home } from '../../src/core/home.ts'
import { saveScope } from '../../src/core/scopes/scopes.ts'
import { SqliteConnection } from '../../src/core/store/connection.ts'
import { ask } from '../../src/core/tickets/asking.ts'
import { failure, run } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { carry, person } from '../support/people.ts'

const RELAY = 'ws://127.0.0.1:2'
const [asker, revoked] = [await person('mobile'), await person('intern')]

/** A home as 0.4 leaves it when it is killed: its last writes are still in the log. */
async function formerHome() {
  const dir = folder()
  createIdentity(dir)
  const db = await SqliteConnection.open(join(dir, 'agentbridge.db'), 0)
  await db.exec(`PRAGMA journal_mode = WAL;
    CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT);
    CREATE TABLE contacts (pubkey, direction, state, generation, max_generation_seen, local_name, declared_name, relays);
    INSERT INTO settings VALUES ('profile.name', 'backend'), ('profile.relays', '["${RELAY}"]');
    INSERT INTO contacts VALUES
      ('${asker.keys.pubkey}', 'inbound', 'approved', 3, 3, 'mobile', 'Mobile team', '["${RELAY}"]'),
      ('${asker.keys.pubkey}', 'outbound', 'approved', 7, 7, 'mobile', NULL, '["${RELAY}"]'),
      ('${revoked.keys.pubkey}', 'inbound', 'revoked', 2, 2, NULL, 'intern', '[]'),
      ('${'ab'.repeat(32)}', 'inbound', 'requested', 0, 0, NULL, 'stranger', '[]')`)
  const home = await Home.open(dir, asker.env)
  onTestFinished(() => Promise.all([db.close(), home.close()]))
  return home
}

const formerFiles = ({ dir }) =>
  ['agentbridge.db', 'agentbridge.db-wal'].map((name) => readFileSync(join(dir, name)).toString('hex'))

test('setup names who may then ask, needs a yes, and leaves the old file untouched', async () => {
  const home = await formerHome()
  const before = formerFiles(home)
  const refused = await failure(home, 'setup')
  expect(refused).toMatchObject({ exit: 1, message: expect.stringMatching(/ask you.*: mobile \([0-9a-f]{8}\)\n/) })
  expect(await listContacts(home)).toEqual([])

  expect(await run(home, 'setup', '--yes')).toMatchObject({ code: 0, stderr: expect.stringContaining('mobile') })
  expect(await whoami(home)).toMatchObject({ name: 'backend', relays: [RELAY] })
  expect(await listContacts(home)).toMatchObject([
    { name: 'intern', asksMe: 'revoked' },
    { name: 'mobile', asksMe: 'approved', generation: 3, iAsk: 'approved', theirGeneration: 7, relays: [RELAY] },
  ])
  expect([formerFiles(home), await offerImport(home)]).toEqual([before, undefined])
  expect(readdirSync(home.dir).filter((name) => name.startsWith('import-'))).toEqual([])

  await asker.store.transaction((tx) =>
    saveContact(tx, home.keys.pubkey, { as: 'backend' }, { iAsk: 'approved', theirGeneration: 3 }),
  )
  await ask(asker, 'backend', 'Is it on?')
  await carry(asker, home)
  expect(await listTickets(home)).toMatchObject([{ contact: 'mobile', state: 'queued' }])
})

test('it is offered once, even after a no', async () => {
  const home = await formerHome()
  await answerImportOffer(home, await offerImport(home), false)
  expect([await listContacts(home), await offerImport(home)]).toEqual([[], undefined])
})

test('a key that the store knows is not changed', async () => {
  const home = await formerHome()
  await home.store.transaction((tx) => saveContact(tx, asker.keys.pubkey, { as: 'gone' }, { asksMe: 'revoked' }))
  const offer = await offerImport(home)
  expect(offer.askers).toEqual([])
  await answerImportOffer(home, offer, true)
  expect((await listContacts(home))[0]).toMatchObject({ name: 'gone', asksMe: 'revoked', iAsk: 'none' })
})

test('nothing is imported into a home that shares a folder', async () => {
  const home = await formerHome()
  const offer = await offerImport(home)
  await home.store.transaction((tx) =>
    saveScope(tx, { name: 'default', folders: [folder()], personal: false, exclude: [] }),
  )
  expect(await offerImport(home)).toBeUndefined()
  await answerImportOffer(home, offer, true)
  expect(await listContacts(home)).toEqual([])
})

test('a file that is no such database is named', async () => {
  const home = await person('backend')
  writeFileSync(join(home.dir, 'agentbridge.db'), 'Not a database. '.repeat(100))
  await expect(offerImport(home)).rejects.toMatchObject({ code: 'predecessor_unreadable' })
})

test('sharing a folder before the import names those who would get no reply', async () => {
  const home = await formerHome()
  const { code, stderr } = await run(home, 'scope', 'add', 'docs', folder({ 'a.md': '# A\n' }))
  expect([code, stderr]).toEqual([0, expect.stringMatching(/no reply: mobile \(/)])
})
