// Reads the database of AgentBridge 0.4, which shares our home and our identity.json.
import { copyFileSync, existsSync, mkdtempSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { HEX_32 } from '../crypto/keys.ts'
import { BridgeError } from '../errors.ts'
import { usableRelays } from '../relays/url.ts'
import { SqliteConnection } from '../store/connection.ts'
import { parseJson } from '../text.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    predecessor_unreadable: { path: string }
  }
}

/** One direction of one contact. Only what was decided is read: 0.4 repeats an open request by itself. */
export interface FormerPermission {
  readonly pubkey: string
  readonly direction: 'inbound' | 'outbound'
  readonly state: 'approved' | 'revoked'
  readonly generation: number
  readonly name: string
  readonly relays: readonly string[]
}

export interface FormerState {
  readonly name?: string
  readonly relays: readonly string[]
  readonly permissions: readonly FormerPermission[]
}

const PERMISSIONS = `SELECT lower(pubkey) AS pubkey, direction, state, relays,
    CAST(coalesce(iif(state = 'approved', generation, max(coalesce(generation, 0), coalesce(max_generation_seen, 0))), 0)
      AS INTEGER) AS generation,
    coalesce(nullif(local_name, ''), declared_name, '') AS name
  FROM contacts WHERE state IN ('approved', 'revoked') AND direction IN ('inbound', 'outbound') ORDER BY direction`

export const predecessorFile = (dir: string): string => join(dir, 'agentbridge.db')

/** It opens a copy, because SQLite would checkpoint the file's log, or write beside it, even to read. */
export async function readPredecessor(dir: string): Promise<FormerState> {
  const path = predecessorFile(dir)
  const scratch = mkdtempSync(join(dir, 'import-'))
  try {
    for (const suffix of ['', '-wal', '-journal']) {
      if (existsSync(path + suffix)) copyFileSync(path + suffix, predecessorFile(scratch) + suffix)
    }
    const db = await SqliteConnection.open(predecessorFile(scratch), 0)
    return await readTables(db).finally(() => db.close())
  } catch {
    throw new BridgeError('predecessor_unreadable', { path })
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}

async function readTables(db: SqliteConnection): Promise<FormerState> {
  const setting = async (key: string): Promise<string | undefined> =>
    (await db.get<{ value: string }>('SELECT value FROM settings WHERE key = ?', key))?.value
  const name = await setting('profile.name')
  const quotedName = parseJson(name ?? '')
  const rows = await db.all<Omit<FormerPermission, 'relays'> & { relays: string }>(PERMISSIONS)
  return {
    name: typeof quotedName === 'string' ? quotedName : name,
    relays: relaysIn(await setting('profile.relays')),
    permissions: rows
      .filter(({ pubkey }) => HEX_32.test(pubkey))
      .map((row) => ({ ...row, relays: relaysIn(row.relays) })),
  }
}

function relaysIn(json?: string): string[] {
  const list = parseJson(json ?? '')
  return Array.isArray(list) ? usableRelays(list.map(String)) : []
}
