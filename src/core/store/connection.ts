import * as sqlite3 from 'sqlite3'
import { BridgeError, hasCode } from '../errors.ts'

export type Value = string | number | boolean | Uint8Array | null | undefined

export interface Reader {
  /** The database's own path. */
  readonly file: string
  all<Row>(sql: string, ...values: Value[]): Promise<Row[]>
  get<Row>(sql: string, ...values: Value[]): Promise<Row | undefined>
}

type Done<Result> = (error: Error | null, result?: Result) => void

function settle<Result = void>(start: (done: Done<Result>) => void): Promise<Result> {
  return new Promise((resolve, reject) => start((error, result) => (error ? reject(error) : resolve(result as Result))))
}

/** One SQLite connection with promises. Statements are prepared once, so SQL must not embed values. */
export class SqliteConnection implements Reader {
  readonly #statements = new Map<string, Promise<sqlite3.Statement>>()

  private constructor(
    readonly file: string,
    private readonly database: sqlite3.Database,
  ) {}

  static async open(file: string, busyTimeout: number): Promise<SqliteConnection> {
    const database = await settle<sqlite3.Database>((done) => {
      const opening: sqlite3.Database = new sqlite3.Database(file, (error) => done(error, opening))
    })
    database.configure('busyTimeout', busyTimeout)
    return new SqliteConnection(file, database)
  }

  async all<Row>(sql: string, ...values: Value[]): Promise<Row[]> {
    const statement = await this.#prepare(sql).catch(this.#nameDamage)
    const bound = values.map((value) => value ?? null)
    return settle<Row[]>((done) => statement.all(bound, done)).catch(this.#nameDamage)
  }

  /** Runs to the last row, so that no statement is left holding a read lock. */
  async get<Row>(sql: string, ...values: Value[]): Promise<Row | undefined> {
    return (await this.all<Row>(sql, ...values))[0]
  }

  exec(sql: string): Promise<void> {
    return settle((done) => this.database.exec(sql, done)).catch(this.#nameDamage)
  }

  /** Takes the write lock at once, so that nothing which it reads can change before it commits. */
  inTransaction<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#bracket('BEGIN IMMEDIATE', 'COMMIT', 'ROLLBACK', work)
  }

  inSavepoint<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#bracket('SAVEPOINT part', 'RELEASE part', 'ROLLBACK TO part; RELEASE part', work)
  }

  async close(): Promise<void> {
    for (const prepared of await Promise.allSettled(this.#statements.values())) {
      if (prepared.status === 'fulfilled') await settle((done) => prepared.value.finalize(done))
    }
    await settle((done) => this.database.close(done))
  }

  readonly #nameDamage = (error: unknown): never => {
    throw hasCode(error, 'SQLITE_NOTADB', 'SQLITE_CORRUPT')
      ? new BridgeError('store_damaged', { path: this.file })
      : error
  }

  async #bracket<Result>(begin: string, end: string, undo: string, work: () => Promise<Result>): Promise<Result> {
    await this.exec(begin)
    try {
      const result = await work()
      await this.exec(end)
      return result
    } catch (error) {
      // After a full disk SQLite has already rolled back, and says so.
      await this.exec(undo).catch(() => {})
      throw error
    }
  }

  #prepare(sql: string): Promise<sqlite3.Statement> {
    let prepared = this.#statements.get(sql)
    if (!prepared) {
      prepared = settle<sqlite3.Statement>((done) => {
        const statement: sqlite3.Statement = this.database.prepare(sql, (error) => done(error, statement))
      })
      this.#statements.set(sql, prepared)
      prepared.catch(() => this.#statements.delete(sql))
    }
    return prepared
  }
}
