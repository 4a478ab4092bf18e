import { receiving } from '../channels/receiving.ts'
import { config } from '../config.ts'
import { answering, listContacts } from '../contacts/contacts.ts'
import { BACKDATING } from '../crypto/envelope.ts'
import { createIdentity } from '../crypto/identity.ts'
import { BridgeError } from '../errors.ts'
import { type Home, savedRelays } from '../home.ts'
import type { Value } from '../store/connection.ts'
import type { Transaction } from '../store/store.ts'
import { LIFETIME } from '../time.ts'
import { type Opened, sealBundle } from './bundle.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    other_identity: { dir: string }
  }
}

/** Those that belong to the identity. The rest, such as the engine, belong to the machine. */
const SETTINGS = [
  ...Object.keys(config),
  'relays',
  'former-relays',
  'meeting-relays',
  'relays-announced-at',
  'advertised',
]
/** In an order that satisfies the foreign keys. */
const TABLES = ['settings', 'contacts', 'requests', 'scopes', 'tickets'] as const

type State = Record<(typeof TABLES)[number], Record<string, Value>[]>

export interface Imported {
  readonly pubkey: string
  readonly name: string
  readonly contacts: number
  /** False if this identity was here already, and was left as it is. */
  readonly restored: boolean
}

/** The key with contacts, permissions and each decision that an asker could still ask for again. */
export async function exportKey(home: Home, password: string): Promise<string> {
  const { keys, store } = home
  const state = await store.transaction(
    async (tx): Promise<State> => ({
      settings: [
        { key: 'relays', value: JSON.stringify(await home.relays(tx)) },
        ...(await tx.all<State['settings'][number]>(
          "SELECT * FROM preferences WHERE key IN (SELECT value FROM json_each(?)) AND key != 'relays'",
          JSON.stringify(SETTINGS),
        )),
      ],
      contacts: await tx.all('SELECT * FROM contacts'),
      requests: await tx.all('SELECT * FROM requests'),
      scopes: await tx.all('SELECT * FROM scopes'),
      tickets: await tx.all(
        "SELECT * FROM tickets INDEXED BY tickets_closed WHERE NOT pruned AND closed_at > ? AND direction = 'in'",
        Date.now() - LIFETIME - BACKDATING,
      ),
    }),
  )
  return sealBundle(keys, state, password)
}

/** Restores with answering off, since the machine that exported may still answer. It never replaces an identity. */
export async function importKey(home: Home, { keys, state }: Opened): Promise<Imported> {
  const { store, dir } = home
  const isOther = (): boolean => home.hasIdentity && home.keys.pubkey !== keys.pubkey
  // The key comes last: after a crash in between there is no identity, and importing again finishes the job.
  const restored = await store.transaction(async (tx) => {
    if (isOther()) throw new BridgeError('other_identity', { dir })
    const inUse = await tx.get('SELECT 1 FROM contacts LIMIT 1')
    if (home.hasIdentity && (inUse || !state)) return false
    if (!state) await savedRelays.write(tx, await home.relays(tx))
    else if (!inUse) await restore(tx, state as State)
    await answering.write(tx, false)
    await receiving.write(tx, false)
    return true
  })
  createIdentity(dir, keys.secretKey)
  if (isOther()) throw new BridgeError('other_identity', { dir })
  const contacts = (await listContacts(store)).length
  return { pubkey: keys.pubkey, name: await config.name.read(store), contacts, restored }
}

/** By the columns that both sides know, so that a bundle outlives a migration. */
async function restore(tx: Transaction, state: State): Promise<void> {
  for (const table of TABLES) {
    const into = table === 'settings' ? 'preferences' : table
    const known = await tx.all<{ name: string }>('SELECT name FROM pragma_table_info(?)', into)
    for (const row of state[table]) {
      const columns = known.map(({ name }) => name).filter((name) => name in row)
      const sql = `REPLACE INTO ${into} (${columns.join()}) VALUES (${columns.map(() => '?').join()})`
      await tx.run(sql, ...columns.map((name) => row[name]))
    }
  }
}
