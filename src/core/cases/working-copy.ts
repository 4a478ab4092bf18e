// A reader's file of a case, and the text that it started from: its base. The sessions of a project share both.
import { existsSync, realpathSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { safeName } from '../channels/files/names.ts'
import { projectOf, seatKey } from '../channels/names.ts'
import { decodeText } from '../decode.ts'
import { BridgeError } from '../errors.ts'
import { readAttachment } from '../fence/gate/attaching.ts'
import type { Surroundings } from '../fence/types.ts'
import { replaceFile } from '../files.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { describeChanges } from './changes.ts'
import { MAX_CASE, tidyCase } from './text.ts'
import type { MergedIn } from './undoing.ts'
import { type CaseKey, type CaseState, textOfVersion } from './versions.ts'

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
  /** The reader as it was typed, for hints. */
  readonly from?: string
}

export interface WorkingCopy {
  readonly path: string
  readonly reader: string
  /** Undefined if there is no such file. */
  readonly text?: string
  write(text: string): void
}

export interface CopyBase extends Pick<CaseState, 'text' | 'lastRow'> {
  /** What the last merge into the file brought. */
  readonly merged: readonly MergedIn[]
  /** It is of this very file, rather than of another that the reader had. */
  readonly own: boolean
}

/** Readers with names may share a folder, so each has a copy of their own. */
function defaultPath({ cwd, channel, name, reader }: CaseEditing): string {
  const who = projectOf(reader) ? '' : `.${seatKey(reader)}`
  return join(cwd, FOLDER, safeName(channel.name.replace(/[/\\]/g, '_')), safeName(`${name}${who}.md`))
}

export function openCopy(editing: CaseEditing, surroundings: Surroundings): WorkingCopy {
  const { cwd, file } = editing
  const path = file === undefined ? defaultPath(editing) : resolve(cwd, file)
  const saved = existsSync(path)
    ? decodeText(readAttachment(path, surroundings, { maxBytes: MAX_COPY }).bytes)
    : undefined
  if (saved?.hasBadByte || saved?.hasNul) throw new BridgeError('case_not_text', { path })
  const text = saved && tidyCase(saved.text)
  return {
    path,
    reader: seatKey(editing.reader),
    text,
    write(next) {
      if (next === text) return
      replaceFile(path, saved?.text.includes('\r\n') ? next.replaceAll('\n', '\r\n') : next)
      if (file === undefined) writeFileSync(join(cwd, FOLDER, '.gitignore'), '*\n')
    },
  }
}

/** For a file with none of its own, such as a copy of the working copy: what the reader last saw. */
export async function baseOf(db: Reader, { id }: CaseState, copy: WorkingCopy): Promise<CopyBase | undefined> {
  const row = await db.get<{ text: string; lastRow: number; merged: string; own: number }>(
    `SELECT base AS text, last_row AS lastRow, merged, path = ?2 AS own FROM case_copies
     WHERE case_id = ?1 AND (path = ?2 OR reader = ?3) ORDER BY own DESC, rowid DESC LIMIT 1`,
    ...[id, realPathOf(copy.path), copy.reader],
  )
  return row && { ...row, merged: JSON.parse(row.merged), own: Boolean(row.own) }
}

/** Such a file may have been made before the reader last saw others' edits, and must not seem to delete them. */
export async function nearestText(
  db: Reader,
  { versions }: CaseState,
  reader: string,
  seen: CopyBase,
  text: string,
): Promise<string> {
  const known = versions.filter(({ row }) => row <= seen.lastRow)
  const lastOwn = known.findLastIndex((version) => version.reader !== null && seatKey(version.reader) === reader)
  const recent = known.slice(Math.max(0, lastOwn)).slice(-MAX_CANDIDATES)
  const texts = [...(await Promise.all(recent.map((version) => textOfVersion(db, version)))), seen.text]
  const distances = texts.map((each) => describeChanges(each, text).length)
  return texts[distances.indexOf(Math.min(...distances))] as string
}

/**
 * Writes the file, and then its base. After a crash in between, others' edits look like the reader's own, which loses
 * nothing, whereas the other order would make them look deleted.
 */
export function updateCopy(
  tx: Transaction,
  copy: WorkingCopy,
  text: string,
  base: Omit<CopyBase, 'own'> & Pick<CaseState, 'id'>,
): Promise<void> {
  copy.write(text)
  return tx.run(
    'REPLACE INTO case_copies (case_id, reader, path, last_row, base, merged) VALUES (?, ?, ?, ?, ?, ?)',
    ...[base.id, copy.reader, realPathOf(copy.path), base.lastRow, base.text, JSON.stringify(base.merged)],
  )
}

const realPathOf = (path: string): string => (existsSync(path) ? realpathSync.native(path) : path)
