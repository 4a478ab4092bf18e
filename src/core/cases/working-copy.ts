// A reader's file of a case, and the text that it started from: its base.
import { isUtf8 } from 'node:buffer'
import { existsSync, realpathSync, writeFileSync } from 'node:fs'
import { isAbsolute, join, resolve } from 'node:path'
import { safeName } from '../channels/files/names.ts'
import { readerKey } from '../channels/names.ts'
import { BridgeError } from '../errors.ts'
import { readAttachment } from '../fence/gate/vault.ts'
import type { Surroundings } from '../fence/types.ts'
import { replaceFile } from '../files.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { describeChanges } from './changes.ts'
import type { Counts } from './history.ts'
import { MAX_CASE, tidyCase } from './text.ts'
import { type Case, type CaseKey, findVersion, listVersions } from './versions.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    case_not_text: { path: string }
  }
}

const FOLDER = '.agentbridge-cases'
/** Conflicts can take a copy past the limit of a version, and it must still be possible to settle them. */
const MAX_COPY = 32 * MAX_CASE
const MAX_CANDIDATES = 10

export interface CaseEditing extends CaseKey {
  readonly reader: string
  /** The current folder. */
  readonly cwd: string
  readonly file?: string
}

export interface WorkingCopy {
  readonly path: string
  /** Undefined if there is no such file. */
  readonly text?: string
  write(text: string): void
}

export interface CopyBase {
  readonly text: string
  readonly counts: Counts
  /** It is of this very file, rather than of another that the reader had. */
  readonly own: boolean
}

/** Readers with names may share a folder, so each has a copy of their own. */
function defaultPath({ cwd, channel, name, reader }: CaseEditing): string {
  const who = isAbsolute(reader) ? '' : `.${readerKey(reader)}`
  return join(cwd, FOLDER, safeName(channel.name.replace(/[/\\]/g, '_')), safeName(`${name}${who}.md`))
}

export function openCopy(editing: CaseEditing, surroundings: Surroundings): WorkingCopy {
  const { cwd, file } = editing
  const path = file === undefined ? defaultPath(editing) : resolve(cwd, file)
  const bytes = existsSync(path) ? readAttachment(path, surroundings, MAX_COPY).bytes : undefined
  if (bytes && (!isUtf8(bytes) || bytes.includes(0))) throw new BridgeError('case_not_text', { path })
  const text = bytes && tidyCase(new TextDecoder().decode(bytes))
  return {
    path,
    text,
    write(next) {
      if (next === text) return
      replaceFile(path, bytes?.includes('\r\n') ? next.replaceAll('\n', '\r\n') : next)
      if (file === undefined) writeFileSync(join(cwd, FOLDER, '.gitignore'), '*\n')
    },
  }
}

/** For a file with none of its own, such as a copy of the working copy: what the reader last saw. */
export async function baseOf(db: Reader, { id }: Case, reader: string, path: string): Promise<CopyBase | undefined> {
  const row = await db.get<{ text: string; counts: string; own: number }>(
    `SELECT base AS text, counts, path = ?2 AS own FROM case_copies WHERE case_id = ?1 AND (path = ?2 OR reader = ?3)
     ORDER BY own DESC, rowid DESC LIMIT 1`,
    ...[id, realPathOf(path), readerKey(reader)],
  )
  return row && { text: row.text, counts: JSON.parse(row.counts), own: Boolean(row.own) }
}

/** Such a file may have been made before the reader last saw others' edits, and must not seem to delete them. */
export async function nearestText(db: Reader, key: CaseEditing, seen: CopyBase, text: string): Promise<string> {
  const known = (await listVersions(db, key)).filter(({ author, count }) => count <= (seen.counts[author] ?? 0))
  const lastOwn = known.findLastIndex(({ reader }) => reader === readerKey(key.reader))
  const recent = known.slice(Math.max(0, lastOwn)).slice(-MAX_CANDIDATES)
  const texts = [...(await Promise.all(recent.map(async ({ id }) => (await findVersion(db, key, id)).text))), seen.text]
  const distances = texts.map((each) => describeChanges(each, text).length)
  return texts[distances.indexOf(Math.min(...distances))] as string
}

export function saveBase(tx: Transaction, found: Case, reader: string, path: string, text: string): Promise<void> {
  const values = [found.id, readerKey(reader), realPathOf(path), JSON.stringify(found.counts), text]
  return tx.run('REPLACE INTO case_copies VALUES (?, ?, ?, ?, ?)', ...values)
}

const realPathOf = (path: string): string => (existsSync(path) ? realpathSync.native(path) : path)
