// Cases and their versions in the store.
import type { Channel } from '../channels/channels.ts'
import { BridgeError } from '../errors.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { fold } from '../text.ts'
import { describeChanges } from './changes.ts'
import {
  type Ancestry,
  type CaseHistory,
  keyOf,
  latest,
  textAt,
  type VersionContent,
  type VersionKey,
} from './history.ts'
import { tidyCase } from './text.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    unknown_case: { name: string; channel: string }
    unknown_version: { id: string; name: string; channel: string }
  }
}

export interface CaseKey {
  readonly channel: Pick<Channel, 'id' | 'name'>
  readonly name: string
}

/** A case as it stands on this machine. */
export interface CaseState extends VersionContent {
  readonly id: number
  /** The `row` of the version that came last. */
  readonly lastRow: number
  readonly versions: readonly LoggedVersion[]
}

export interface CaseSummary {
  readonly name: string
  readonly versions: number
  readonly updatedAt: number
}

export interface VersionRemarks {
  readonly note: string
  readonly ask: string
  readonly to: string | null
}

export interface VersionView extends VersionRemarks {
  /** Its number and the start of its author's key. Both are the same on every machine. */
  readonly id: string
  /** How many versions it includes, with itself. Versions made at the same time may share one. */
  readonly version: number
  readonly from: string
  readonly ts: string
}

export interface LoggedVersion extends VersionView, VersionKey {
  /** Rises in the order in which versions came here. */
  readonly row: number
  /** Who wrote it, if it was written here. */
  readonly reader: string | null
}

export function viewVersion({ id, version, from, note, ask, to, ts }: VersionView): VersionView {
  return { id, version, from, note, ask, to, ts }
}

export async function lookUpCase(db: Reader, channel: number, name: string): Promise<number | undefined> {
  return (await db.get<{ id: number }>('SELECT id FROM cases WHERE channel = ? AND name = ?', channel, name))?.id
}

async function findCase(db: Reader, { channel, name }: CaseKey): Promise<number> {
  const id = await lookUpCase(db, channel.id, name)
  if (id === undefined) throw new BridgeError('unknown_case', { name, channel: channel.name })
  return id
}

/** The one most recently changed comes first. */
export function listCases(db: Reader, channel: Pick<Channel, 'id'>): Promise<CaseSummary[]> {
  return db.all(
    `SELECT name, (SELECT count(*) FROM case_versions WHERE case_id = c.id) AS versions, updated_at AS updatedAt
     FROM cases c WHERE channel = ? ORDER BY updated_at DESC`,
    channel.id,
  )
}

/** Each after those that it includes. */
export async function listVersions(db: Reader, key: CaseKey): Promise<LoggedVersion[]> {
  type Stored = Omit<LoggedVersion, 'ts' | 'tag'> & { ts: number; tag: string | null }
  const rows = await db.all<Stored>(
    `SELECT number || '-' || substr(author, 1, 6) AS id, number AS version, writer AS "from", note, ask, addressee AS "to",
     at AS ts, author, count, tag, number, id AS row, reader FROM case_versions WHERE case_id = ? ORDER BY number, author, tag`,
    await findCase(db, key),
  )
  const versions: LoggedVersion[] = []
  for (const [index, row] of rows.entries()) {
    const tag = row.tag ?? (await tagOf(db, row))
    const hasTwin = [rows[index - 1]?.id, rows[index + 1]?.id].includes(row.id)
    const id = hasTwin ? `${row.id}-${tag.slice(0, 4)}` : row.id
    versions.push({ ...row, id, tag, ts: new Date(row.ts).toISOString() })
  }
  return versions
}

type Untagged = Pick<LoggedVersion, 'row' | 'author' | 'note' | 'ask'>

/** For a version that 1.0 stored. The case's next version saves it. */
async function tagOf(db: Reader, version: Untagged): Promise<string> {
  const { parents, text } = await load(db, version.row)
  return keyOf(version.author, parents.counts, text, [version.note, version.ask]).tag
}

async function load(db: Reader, row: number): Promise<VersionContent> {
  const sql = 'SELECT parents, parent_tags AS tags, text FROM case_versions WHERE id = ?'
  const { parents, tags, text } = (await db.get(sql, row)) as { parents: string; tags: string; text: string }
  return { parents: { counts: JSON.parse(parents), tags: JSON.parse(tags) }, text }
}

function historyOf(db: Reader, versions: readonly LoggedVersion[]): CaseHistory {
  return { versions, load: (version) => load(db, (version as LoggedVersion).row) }
}

export async function readCase(db: Reader, key: CaseKey): Promise<CaseState> {
  const versions = await listVersions(db, key)
  const { parents, text } = await latest(historyOf(db, versions))
  const lastRow = versions.reduce((last, { row }) => Math.max(last, row), 0)
  return { id: await findCase(db, key), lastRow, versions, parents, text: tidyCase(text) }
}

/** Whether no version has come since it was read. */
export async function isUnchanged(db: Reader, { id, lastRow }: CaseState): Promise<boolean> {
  return !(await db.get('SELECT 1 FROM case_versions WHERE case_id = ? AND id > ?', id, lastRow))
}

export async function currentText(db: Reader, key: CaseKey): Promise<string> {
  return (await readCase(db, key)).text
}

export async function textOfVersion(db: Reader, { row }: LoggedVersion): Promise<string> {
  return (await load(db, row)).text
}

/** By its id, or by its number if no other has that. */
export async function findVersion(db: Reader, key: CaseKey, typed: string): Promise<LoggedVersion & VersionContent> {
  const id = fold(typed).replace(/^v/, '')
  const matches = (await listVersions(db, key)).filter((each) => `${each.id}-`.startsWith(`${id}-`))
  if (matches.length > 1) throw new BridgeError('ambiguous_id', { id, matches: matches.map((each) => each.id) })
  if (!matches[0]) throw new BridgeError('unknown_version', { id: typed, name: key.name, channel: key.channel.name })
  return { ...matches[0], ...(await load(db, matches[0].row)) }
}

/** What its author changed. If its parents never came here, that is all of it. */
export async function changesOf(db: Reader, key: CaseKey, id: string): Promise<string> {
  const { parents, text } = await findVersion(db, key, id)
  const before = await textAt(historyOf(db, await listVersions(db, key)), parents)
  return describeChanges(tidyCase(before ?? ''), text)
}

export interface NewVersion extends VersionRemarks {
  readonly author: string
  readonly from: string
  /** Who wrote it, if it was written here. */
  readonly reader?: string
  readonly parents: Ancestry
  readonly text: string
}

/** A version that is here already changes nothing. */
export async function addVersion(
  tx: Transaction,
  channel: number,
  name: string,
  { author, parents, from, reader, note, ask, to, text }: NewVersion,
): Promise<Pick<CaseState, 'id' | 'lastRow'>> {
  const { id } = (await tx.get(
    'INSERT INTO cases (channel, name, updated_at) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET updated_at = ?3 RETURNING id',
    ...[channel, name, Date.now()],
  )) as { id: number }
  const untagged = 'SELECT id AS row, author, note, ask FROM case_versions WHERE case_id = ? AND tag IS NULL'
  for (const old of await tx.all<Untagged>(untagged, id)) {
    await tx.run('UPDATE case_versions SET tag = ? WHERE id = ?', await tagOf(tx, old), old.row)
  }
  const { count, tag, number } = keyOf(author, parents.counts, text, [note, ask])
  await tx.run(
    'INSERT OR IGNORE INTO case_versions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
    ...[id, author, count, tag, number, from, reader, note, ask, to, Date.now()],
    ...[JSON.stringify(parents.counts), JSON.stringify(parents.tags), text],
  )
  const last = await tx.get<{ row: number }>('SELECT max(id) AS row FROM case_versions WHERE case_id = ?', id)
  return { id, lastRow: last?.row ?? 0 }
}
