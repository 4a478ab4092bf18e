// Housekeeping of the files in the home.
import { existsSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { Home } from '../../home.ts'
import type { Transaction } from '../../store/store.ts'
import { DAY } from '../../time.ts'
import { storedBytes, storedFiles } from '../messages.ts'
import { discard, draftsOf, MB } from './shelf.ts'

/** Clears what a crash left half written, and gives a heavy sender back the room of files that the owner deleted. */
export async function tidyFiles(tx: Transaction, home: Home, now: number): Promise<void> {
  const drafts = draftsOf(home.dir)
  for (const name of existsSync(drafts) ? readdirSync(drafts) : []) {
    const made = statSync(join(drafts, name), { throwIfNoEntry: false })?.mtimeMs ?? 0
    if (made < now - DAY) discard(join(drafts, name))
  }
  const heavy = await tx.all<{ key: number; author: string; files: string; bytes: number; text: number }>(
    `SELECT m.rowid AS key, author, files, m.bytes, length(CAST(body AS BLOB)) AS text FROM disk_use d CROSS JOIN messages m
     WHERE d.bytes > ? AND author = pubkey AND origin = 'peer' AND files != '[]'`,
    512 * MB,
  )
  for (const { key, author, files, bytes, text } of heavy) {
    const left = storedBytes(
      text,
      storedFiles(tx, files).filter(({ path }) => path && existsSync(path)),
    )
    if (left === bytes) continue
    await tx.run('UPDATE messages SET bytes = ? WHERE rowid = ?', left, key)
    await tx.run('UPDATE disk_use SET bytes = bytes + ? WHERE pubkey = ?', left - bytes, author)
  }
}
