import pLimit from 'p-limit'
import { BridgeError, type NoDetails } from '../errors.ts'
import type { Reader, SqliteConnection, Value } from './connection.ts'
import { openMigrated, openWriter, versionOf } from './opening.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    store_moved_on: NoDetails
  }
}

export type { Reader }

export interface Transaction extends Reader {
  /** Runs a statement that writes. Add `RETURNING` and use `get` or `all` to learn what it changed. */
  run(sql: string, ...values: Value[]): Promise<void>
  /** Undoes only this part if it throws. */
  attempt<Result>(work: () => Promise<Result>): Promise<Result>
}

/**
 * A SQLite file. Writes queue on one connection, because sqlite3 would interleave them; reads use another, so they see
 * only what is committed and never wait for a writer.
 */
export class Database implements Reader {
  readonly #oneAtATime = pLimit(1)
  #writer?: SqliteConnection
  #movedOn = false

  protected constructor(
    readonly file: string,
    private readonly version: number,
    private readonly reader: SqliteConnection,
  ) {}

  static async open(file: string, migrations: readonly string[]): Promise<Database> {
    return new Database(file, migrations.length, await openMigrated(file, migrations))
  }

  async all<Row>(sql: string, ...values: Value[]): Promise<Row[]> {
    if (this.#movedOn) throw new BridgeError('store_moved_on', {})
    return this.reader.all(sql, ...values)
  }

  async get<Row>(sql: string, ...values: Value[]): Promise<Row | undefined> {
    return (await this.all<Row>(sql, ...values))[0]
  }

  /** Commits durably, or not at all. Never start one inside another: pass the transaction down. */
  transaction<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result> {
    return this.#oneAtATime(async () => {
      this.#writer ??= await openWriter(this.file)
      const writer = this.#writer
      return writer.inTransaction(async () => {
        await this.checkVersion(writer)
        return work({
          file: writer.file,
          all: (sql, ...values) => writer.all(sql, ...values),
          get: (sql, ...values) => writer.get(sql, ...values),
          run: async (sql, ...values) => void (await writer.all(sql, ...values)),
          attempt: (part) => writer.inSavepoint(part),
        })
      })
    })
  }

  /** Throws once a newer version has migrated the file. From then on, reads fail too. */
  async checkVersion(connection: SqliteConnection = this.reader): Promise<void> {
    this.#movedOn ||= (await versionOf(connection)) > this.version
    if (this.#movedOn) throw new BridgeError('store_moved_on', {})
  }

  close(): Promise<void> {
    return this.#oneAtATime(async () => {
      await this.#writer?.close()
      await this.reader.close()
    })
  }
}
