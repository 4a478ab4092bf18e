import { closeSync, openSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { BridgeError, hasCode } from '../errors.ts'
import { SECOND } from '../time.ts'
import { Connection, type Reader, type Value } from './connection.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    store_too_new: { path: string }
    store_damaged: { path: string }
  }
}

export type { Reader }

export interface Transaction extends Reader {
  /** Runs a statement that writes. Add `RETURNING` and use `get` or `all` to learn what it changed. */
  run(sql: string, ...values: Value[]): Promise<void>
  /** Undoes only this part if it throws. */
  attempt<Result>(work: () => Promise<Result>): Promise<Result>
}

const BUSY_TIMEOUT = 10 * SECOND

/**
 * A SQLite file in WAL mode. Writes queue on one connection, because sqlite3 would interleave them; reads use another,
 * so they see only what is committed and never wait for a writer.
 */
export class Database implements Reader {
  #writer?: Connection
  #queue: Promise<unknown> = Promise.resolve()

  protected constructor(
    readonly file: string,
    private readonly reader: Connection,
  ) {}

  /** `migrations[n]` takes the file from version n to n + 1. A file from a newer version is refused untouched. */
  static async open(file: string, migrations: readonly string[]): Promise<Database> {
    return new Database(file, await connect(file, migrations))
  }

  all<Row>(sql: string, ...values: Value[]): Promise<Row[]> {
    return this.reader.all(sql, ...values)
  }

  get<Row>(sql: string, ...values: Value[]): Promise<Row | undefined> {
    return this.reader.get(sql, ...values)
  }

  /** Commits durably, or not at all. Never start one inside another: pass the transaction down. */
  transaction<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(async () => {
      this.#writer ??= await openWriter(this.file)
      return transact(this.#writer, work)
    })
    this.#queue = result.catch(() => {})
    return result
  }

  async close(): Promise<void> {
    await this.#queue
    await this.#writer?.close()
    await this.reader.close()
  }
}

async function openWriter(file: string): Promise<Connection> {
  const writer = await Connection.open(file, BUSY_TIMEOUT)
  await writer.exec('PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON')
  return writer
}

async function transact<Result>(writer: Connection, work: (tx: Transaction) => Promise<Result>): Promise<Result> {
  const bracket = async <Inner>(begin: string, end: string, undo: string, inner: () => Promise<Inner>) => {
    await writer.exec(begin)
    try {
      const result = await inner()
      await writer.exec(end)
      return result
    } catch (error) {
      // After a full disk SQLite has already rolled back, and says so.
      await writer.exec(undo).catch(() => {})
      throw error
    }
  }
  const tx: Transaction = {
    file: writer.file,
    all: (sql, ...values) => writer.all(sql, ...values),
    get: (sql, ...values) => writer.get(sql, ...values),
    run: async (sql, ...values) => void (await writer.all(sql, ...values)),
    attempt: (inner) => bracket('SAVEPOINT part', 'RELEASE part', 'ROLLBACK TO part; RELEASE part', inner),
  }
  return bracket('BEGIN IMMEDIATE', 'COMMIT', 'ROLLBACK', () => work(tx))
}

export async function connect(file: string, migrations: readonly string[]): Promise<Connection> {
  createPrivately(file)
  const connection = await Connection.open(file, BUSY_TIMEOUT)
  const version = async (): Promise<number> => {
    const found = (await connection.get<{ user_version: number }>('PRAGMA user_version'))?.user_version ?? 0
    if (found > migrations.length) throw new BridgeError('store_too_new', { path: file })
    return found
  }
  try {
    if ((await version()) === migrations.length) return connection
    await enterWalMode(connection)
    await transact(connection, async () => {
      // Read again under the lock: another process may have migrated meanwhile.
      for (const migration of migrations.slice(await version())) await connection.exec(migration)
      await connection.exec(`PRAGMA user_version = ${migrations.length}`)
    })
    return connection
  } catch (error) {
    await connection.close()
    throw hasCode(error, 'SQLITE_NOTADB', 'SQLITE_CORRUPT') ? new BridgeError('store_damaged', { path: file }) : error
  }
}

/** When two processes race to switch a new file to WAL, SQLite fails one at once, whatever the busy timeout. */
async function enterWalMode(connection: Connection, tries = 100): Promise<void> {
  try {
    await connection.exec('PRAGMA journal_mode = WAL')
  } catch (error) {
    if (tries === 0 || !hasCode(error, 'SQLITE_BUSY')) throw error
    await sleep(20)
    await enterWalMode(connection, tries - 1)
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
