// Creating a database file, and bringing it to this version's format.
import { randomUUID } from 'node:crypto'
import { closeSync, existsSync, linkSync, openSync, rmSync, statfsSync } from 'node:fs'
import { dirname } from 'node:path'
import { BridgeError, hasCode } from '../errors.ts'
import { SECOND } from '../time.ts'
import { SqliteConnection } from './connection.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    store_too_new: { path: string }
    store_damaged: { path: string }
  }
}

const BUSY_TIMEOUT = 10 * SECOND

/** Linux's numbers for NFS, SMB, CIFS and SMB2. */
const NETWORK_FILE_SYSTEMS = [0x6969, 0x517b, 0xff534d42, 0xfe534d42]

/** `migrations[n]` takes the file from version n to n + 1. A file from a newer version is refused untouched. */
export async function openMigrated(file: string, migrations: readonly string[]): Promise<SqliteConnection> {
  if (!existsSync(file)) await create(file)
  const connection = await SqliteConnection.open(file, BUSY_TIMEOUT)
  const checkedVersion = async (): Promise<number> => {
    const version = await versionOf(connection)
    if (version > migrations.length) throw new BridgeError('store_too_new', { path: file })
    return version
  }
  try {
    if ((await checkedVersion()) === migrations.length) return connection
    await connection.exec(`PRAGMA fullfsync = ON; PRAGMA journal_mode = ${journalMode(file)}`)
    await connection.inTransaction(async () => {
      // Read again under the lock: another process may have migrated meanwhile.
      for (const migration of migrations.slice(await checkedVersion())) await connection.exec(migration)
      await connection.exec(`PRAGMA user_version = ${migrations.length}`)
    })
    return connection
  } catch (error) {
    await connection.close()
    throw error
  }
}

export async function openWriter(file: string): Promise<SqliteConnection> {
  const writer = await SqliteConnection.open(file, BUSY_TIMEOUT)
  // On macOS only fullfsync reaches the disk itself. A spilled cache would lock out readers where there is no WAL.
  await writer.exec(`PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA cache_spill = OFF;
    PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON`)
  return writer
}

export async function versionOf(connection: SqliteConnection): Promise<number> {
  return (await connection.get<{ user_version: number }>('PRAGMA user_version'))?.user_version ?? 0
}

/** WAL needs memory that all processes share, which a network's file system cannot give. */
export function journalMode(file: string, fileSystem: number = statfsSync(dirname(file)).type): 'WAL' | 'DELETE' {
  const isWindowsShare = /^\\\\[^?.]/.test(file)
  return isWindowsShare || NETWORK_FILE_SYSTEMS.includes(fileSystem >>> 0) ? 'DELETE' : 'WAL'
}

/** The file appears with its header already written, so one of 0 bytes is never a store in the making. */
async function create(file: string): Promise<void> {
  const draft = `${file}.${randomUUID()}`
  createPrivately(draft)
  try {
    const connection = await SqliteConnection.open(draft, BUSY_TIMEOUT)
    await connection
      .exec(`PRAGMA journal_mode = ${journalMode(file)}; PRAGMA user_version = 0`)
      .finally(() => connection.close())
    linkSync(draft, file)
  } catch (error) {
    if (!hasCode(error, 'EEXIST')) throw error
  } finally {
    rmSync(draft, { force: true })
  }
}

/** An existing file is never opened here: closing any descriptor of it would drop this process's SQLite locks. */
export function createPrivately(file: string): void {
  try {
    closeSync(openSync(file, 'wx', 0o600))
  } catch (error) {
    if (!hasCode(error, 'EEXIST')) throw error
  }
}
