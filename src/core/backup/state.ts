// The part of the store that belongs to the identity, and so travels in a key bundle.
import { mkdtempSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { config } from '../config.ts'
import { BACKDATING } from '../crypto/envelope.ts'
import { BridgeError } from '../errors.ts'
import type { EngineName } from '../responder/settings.ts'
import type { Value } from '../store/connection.ts'
import { Database } from '../store/database.ts'
import { migrations } from '../store/migrations/index.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { LIFETIME } from '../time.ts'

type Row = Record<string, Value>

export interface BundledState {
  /** The store's version, which gives the tables their shape. */
  readonly version: number
  /** In an order that satisfies the foreign keys. */
  readonly tables: Record<string, Row[]>
  /** Version 1.0 names none. */
  readonly engine?: EngineName
}

/** The rest belong to the machine, and a bundle must never set them: the engine's server, or a command to run. */
const SETTINGS = [
  ...Object.keys(config).filter((key) => key !== 'notify-command'),
  'relays',
  'former-relays',
  'meeting-relays',
  'relays-announced-at',
  'advertised',
  'about',
]
const WHOLE_TABLES = ['contacts', 'requests', 'named_scopes', 'decisions', 'teams', 'teammates', 'shut_out']

/** Contacts, permissions, and each decision that an asker could still ask for again. */
export async function collectState(db: Reader): Promise<BundledState> {
  const tables: BundledState['tables'] = {}
  tables.preferences = await db.all(
    'SELECT * FROM preferences WHERE key IN (SELECT value FROM json_each(?))',
    JSON.stringify(SETTINGS),
  )
  for (const table of WHOLE_TABLES) tables[table] = await db.all(`SELECT * FROM ${table}`)
  tables.tickets = await db.all(
    "SELECT * FROM tickets WHERE NOT pruned AND closed_at > ? AND direction = 'in'",
    Date.now() - LIFETIME - BACKDATING,
  )
  return { version: migrations.length, tables }
}

/** A bundle's state in today's format. An older one goes through the store's own migrations, in a scratch file. */
export async function upgradeState(state: BundledState, dir: string): Promise<BundledState> {
  if (state.version > migrations.length) throw new BridgeError('invalid_key', { problem: 'newer' })
  const scratch = mkdtempSync(join(dir, 'import-'))
  const file = join(scratch, 'state.db')
  try {
    const old = await Database.open(file, migrations.slice(0, state.version))
    await old.transaction((tx) => insertState(tx, state)).finally(() => old.close())
    const migrated = await Database.open(file, migrations)
    return await collectState(migrated).finally(() => migrated.close())
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}

/** Only tables and columns that the store has are named in SQL. Generated columns are left out. */
export async function insertState(tx: Transaction, { tables }: BundledState): Promise<void> {
  for (const [table, rows] of Object.entries(tables)) {
    const known = await tx.all<{ name: string }>('SELECT name FROM pragma_table_info(?)', table)
    if (known.length === 0) continue
    for (const row of rows) {
      const columns = known.map(({ name }) => name).filter((name) => name in row)
      const sql = `REPLACE INTO ${table} (${columns.join()}) VALUES (${columns.map(() => '?').join()})`
      await tx.run(sql, ...columns.map((name) => row[name]))
    }
  }
}
