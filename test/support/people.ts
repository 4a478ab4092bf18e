import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { approve, type Terms } from '../../src/core/api/contacts.ts'
import { startCourier } from '../../src/core/bridge.ts'
import { CAPABILITIES } from '../../src/core/contacts/accepts.ts'
import { connect } from '../../src/core/contacts/connect.ts'
import { saveContact } from '../../src/core/contacts/contacts.ts'
import { setUp, whoami } from '../../src/core/contacts/profile.ts'
import { dispatch } from '../../src/core/courier/dispatch.ts'
import type { Rumor } from '../../src/core/crypto/event.ts'
import { REQUEST_BITS } from '../../src/core/crypto/work.ts'
import { handlersFor } from '../../src/core/handlers.ts'
import { Home } from '../../src/core/home.ts'
import { storeFile } from '../../src/core/store/store.ts'
import { atEnd } from './cleanup.ts'
import { folder } from './files.ts'

let migrated: Promise<Buffer> | undefined

/** Running the migrations is most of what a home costs, so it is done once. */
function emptyStore() {
  migrated ??= Home.open(folder()).then(async (home) => {
    await home.close()
    return readFileSync(storeFile(home.dir))
  })
  return migrated
}

/** A home with an identity. With no relays it is given one that nothing listens on. */
export async function person(name: string, ...relays: string[]) {
  const { AGENTBRIDGE_RELAYS: nowhere = '', ...env } = process.env
  const dir = folder()
  writeFileSync(storeFile(dir), await emptyStore(), { mode: 0o600 })
  const home = await Home.open(dir, env)
  atEnd(() => home.close())
  await setUp(home, { name, relays: relays.length > 0 ? relays : [nowhere] })
  return home
}

/** Runs this home's courier in the test's own process, until it is stopped or the file ends. */
export function online(home: Home) {
  const courier = startCourier(home)
  let stopped: Promise<void> | undefined
  const stop = () => (stopped ??= courier.stop())
  atEnd(stop)
  return { stop }
}

/** Hands one rumor to a home's real handlers, as the courier would after opening it. */
export async function receive(home: Home, rumor: Rumor, work = REQUEST_BITS) {
  const handlers = handlersFor(home)
  return home.store.transaction((tx) => dispatch(tx, handlers, { sender: rumor.pubkey, rumor, work }))
}

/** Takes what one home has queued for another as if a relay had accepted it. Rows that repeat stay queued. */
export async function collect(from: Home, to: Home): Promise<Rumor[]> {
  const handlers = handlersFor(from)
  return from.store.transaction(async (tx) => {
    const rows = await tx.all<never>('SELECT * FROM outbox WHERE recipient = ? ORDER BY id', to.keys.pubkey)
    await tx.run("DELETE FROM outbox WHERE recipient = ? AND policy IN ('once', 'again')", to.keys.pubkey)
    await tx.run('UPDATE outbox SET sends = sends + 1 WHERE recipient = ?', to.keys.pubkey)
    for (const row of rows) for (const handler of handlers) await handler.sent?.(tx, row)
    return rows.map(({ rumor }) => JSON.parse(rumor))
  })
}

/** Delivers one home's outbox to another with no relay and no mining. */
export async function carry(from: Home, to: Home) {
  const rumors = await collect(from, to)
  for (const rumor of rumors) await receive(to, rumor)
  return rumors
}

/** Lets `asker` ask `answerer`, by the real request and approval but without the mining. Each knows the other by their own name. */
export async function introduce(asker: Home, answerer: Home, terms?: Terms) {
  await connect(asker, (await whoami(answerer)).link)
  await carry(asker, answerer)
  await approve(answerer, asker.keys.pubkey, terms)
  await carry(answerer, asker)
}

/** Makes two homes peers, as pairing leaves them. */
export async function befriend(one: Home, other: Home) {
  for (const [home, peer] of [
    [one, other],
    [other, one],
  ]) {
    const { pubkey, name, relays } = await whoami(peer)
    await home.store.transaction((tx) =>
      saveContact(tx, pubkey, { claimed: name }, { relays, peer: true, accepts: CAPABILITIES }),
    )
  }
}

/** A second home with all that this one holds now, as a restored backup would have it. */
export async function copyOf(home: Home) {
  const dir = folder({ 'identity.json': readFileSync(join(home.dir, 'identity.json')) })
  await home.store.all('VACUUM INTO ?', storeFile(dir))
  const copy = await Home.open(dir, home.env)
  atEnd(() => copy.close())
  return copy
}

/**
 * Carries all that these homes have for each other and has not left yet, until nothing is left. What is for anyone
 * else waits. Gives each rumor that travelled, with its recipient.
 */
export async function settle(...homes: Home[]) {
  const byKey = new Map(homes.map((home) => [home.keys.pubkey, home]))
  const carried: { to: string; rumor: Rumor }[] = []
  const unsent = 'sends = 0 AND recipient IN (SELECT value FROM json_each(?))'
  const keys = JSON.stringify([...byKey.keys()])
  for (let before = -1; carried.length > before; ) {
    before = carried.length
    for (const from of homes) {
      const rows = await from.store.all<{ recipient: string; rumor: string }>(
        `SELECT * FROM outbox WHERE ${unsent} ORDER BY id`,
        keys,
      )
      if (rows.length === 0) continue
      const handlers = handlersFor(from)
      await from.store.transaction(async (tx) => {
        await tx.run(`DELETE FROM outbox WHERE ${unsent} AND policy IN ('once', 'again')`, keys)
        await tx.run(`UPDATE outbox SET sends = 1 WHERE ${unsent}`, keys)
        for (const row of rows) for (const handler of handlers) await handler.sent?.(tx, row as never)
      })
      for (const row of rows) {
        const rumor = JSON.parse(row.rumor)
        carried.push({ to: row.recipient, rumor })
        await receive(byKey.get(row.recipient), rumor)
      }
    }
    if (carried.length > 5000) throw new Error('They never stop writing to each other.')
  }
  return carried
}
