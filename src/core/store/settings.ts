import type { Reader, Transaction } from './database.ts'

export interface Setting<Value> {
  read(db: Reader): Promise<Value>
  write(tx: Transaction, value: Value): Promise<void>
  /** False while it has only its fallback. */
  isSaved(db: Reader): Promise<boolean>
}

/** One named JSON value in the store. */
export function setting<Value>(key: string, fallback: Value): Setting<Value> {
  return {
    async read(db) {
      const row = await db.get<{ value: string }>('SELECT value FROM preferences WHERE key = ?', key)
      return row ? JSON.parse(row.value) : fallback
    },
    isSaved: async (db) => (await db.get('SELECT 1 FROM preferences WHERE key = ?', key)) !== undefined,
    write: (tx, value) => tx.run('REPLACE INTO preferences (key, value) VALUES (?, ?)', key, JSON.stringify(value)),
  }
}
