// A lock is an exclusive transaction on an empty SQLite file, so it dies with its process on every platform.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { hasCode } from '../errors.ts'
import { SqliteConnection } from './connection.ts'
import { createPrivately } from './opening.ts'

export interface Lock {
  release(): Promise<void>
}

/** Long enough to outlast another process's `isLocked`, which holds a shared lock for an instant. */
const PATIENCE = 250

/** `name` becomes a file name. Version 1.0 keeps its own in `locks/`, and does not let go of them after an upgrade. */
export function lockPath(dir: string, name: string): string {
  mkdirSync(join(dir, 'duties'), { recursive: true, mode: 0o700 })
  return join(dir, 'duties', name)
}

async function enter(file: string, patience: number, sql: string): Promise<SqliteConnection | undefined> {
  createPrivately(file)
  const connection = await SqliteConnection.open(file, patience)
  try {
    await connection.exec(sql)
    return connection
  } catch (error) {
    await connection.close()
    if (hasCode(error, 'SQLITE_BUSY')) return undefined
    throw error
  }
}

export function isLocked(dir: string, name: string): Promise<boolean> {
  return isFileLocked(lockPath(dir, name))
}

export async function isFileLocked(file: string): Promise<boolean> {
  const connection = await enter(file, 0, 'PRAGMA user_version')
  await connection?.close()
  return !connection
}

/** Gives undefined when another holder has it. */
export async function tryLock(dir: string, name: string): Promise<Lock | undefined> {
  if (await isLocked(dir, name)) return undefined
  const connection = await enter(lockPath(dir, name), PATIENCE, 'PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
  return connection && { release: () => connection.close() }
}
