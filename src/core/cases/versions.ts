// Cases and their versions in the store.
import type { Channel } from '../channels/channels.ts'
import { BridgeError } from '../errors.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { fold } from '../text.ts'
import { describeChanges } from './changes.ts'
import { type Counts, countsOf, textAt, total, union, type Version } from './history.ts'
import { tidyCase } from './text.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    unknown_case: { name: string; channel: string }
    unknown_version: { id: string }
  }
}

export interface CaseKey {
  readonly channel: Pick<Channel, 'id' | 'name'>
  readonly name: string
}

export interface Case {
  readonly id: number
  /** All the versions that this machine knows of. */
  readonly counts: Counts
}

export interface CaseSummary {
  readonly name: string
  readonly versions: number
  readonly updatedAt: number
}

export interface Remarks {
  readonly note: string
  readonly ask: string
  readonly to: string | null
}

export interface VersionView extends Remarks {
  /** Its number and the start of its author's key. Both are the same on every machine. */
  readonly id: string
  /** How many versions it includes, with itself. Versions made at the same time may share one. */
  readonly version: number
  readonly from: string
  readonly ts: string
}

export interface LoggedVersion extends VersionView {
  readonly author: string
  readonly count: number
  /** Who wrote it, if it was written here. */
  readonly reader: string | null
}

export function viewVersion({ id, version, from, note, ask, to, ts }: VersionView): VersionView {
  return { id, version, from, note, ask, to, ts }
}

export async function lookUpCase(db: Reader, channel: number, name: string): Promise<Case | undefined> {
  const sql = 'SELECT id, counts FROM cases WHERE channel = ? AND name = ?'
  const row = await db.get<{ id: number; counts: string }>(sql, channel, name)
  return row && { id: row.id, counts: JSON.parse(row.counts) }
}

export async function findCase(db: Reader, { channel, name }: CaseKey): Promise<Case> {
  const found = await lookUpCase(db, channel.id, name)
  if (!found) throw new BridgeError('unknown_case', { name, channel: channel.name })
  return found
}

/** The one most recently changed comes first. */
export function listCases(db: Reader, channel: Pick<Channel, 'id'>): Promise<CaseSummary[]> {
  return db.all(
    `SELECT name, (SELECT count(*) FROM case_versions WHERE case_id = id) AS versions, updated_at AS updatedAt
     FROM cases WHERE channel = ? ORDER BY updated_at DESC`,
    channel.id,
  )
}

/** Each after those that it includes. */
export async function listVersions(db: Reader, key: CaseKey): Promise<LoggedVersion[]> {
  const rows = await db.all<Omit<LoggedVersion, 'ts'> & { ts: number }>(
    `SELECT number || '-' || substr(author, 1, 6) AS id, number AS version, writer AS "from", note, ask, addressee AS "to",
     at AS ts, author, count, reader FROM case_versions WHERE case_id = ? ORDER BY number, author`,
    (await findCase(db, key)).id,
  )
  return rows.map((row) => ({ ...row, ts: new Date(row.ts).toISOString() }))
}

async function load(db: Reader, id: number, author: string, count: number): Promise<Version | undefined> {
  const sql = 'SELECT parents, text FROM case_versions WHERE case_id = ? AND author = ? AND count = ?'
  const row = await db.get<{ parents: string; text: string }>(sql, id, author, count)
  return row && { author, parents: JSON.parse(row.parents), text: row.text }
}

export async function textOf(db: Reader, { id, counts }: Case): Promise<string> {
  return tidyCase((await textAt(counts, (author, count) => load(db, id, author, count))) ?? '')
}

export async function currentText(db: Reader, key: CaseKey): Promise<string> {
  return textOf(db, await findCase(db, key))
}

/** By its id, or by its number if no other has that. */
export async function findVersion(db: Reader, key: CaseKey, typed: string): Promise<LoggedVersion & Version> {
  const id = fold(typed).replace(/^v/, '')
  const matches = (await listVersions(db, key)).filter((each) => [each.id, String(each.version)].includes(id))
  if (matches.length > 1) throw new BridgeError('ambiguous_id', { id, matches: matches.map((each) => each.id) })
  const [match] = matches
  const version = match && (await load(db, (await findCase(db, key)).id, match.author, match.count))
  if (!version) throw new BridgeError('unknown_version', { id: typed })
  return { ...match, ...version }
}

/** What its author changed. If its parents never came here, that is all of it. */
export async function changesOf(db: Reader, key: CaseKey, id: string): Promise<string> {
  const { parents, text } = await findVersion(db, key, id)
  return describeChanges(await textOf(db, { id: (await findCase(db, key)).id, counts: parents }), text)
}

/** A version that is here already changes nothing. */
export async function addVersion(
  tx: Transaction,
  channel: number,
  name: string,
  version: Version & Remarks & { readonly from: string; readonly reader?: string },
): Promise<Case> {
  const { author, parents, from, reader, note, ask, to, text } = version
  const own = countsOf(version)
  const known = await lookUpCase(tx, channel, name)
  if (known && (await load(tx, known.id, author, own[author] ?? 0))) return known
  const counts = union(known?.counts ?? {}, own)
  const { id } = (await tx.get<{ id: number }>(
    `INSERT INTO cases (channel, name, counts, updated_at) VALUES (?1, ?2, ?3, ?4)
     ON CONFLICT DO UPDATE SET counts = ?3, updated_at = ?4 RETURNING id`,
    ...[channel, name, JSON.stringify(counts), Date.now()],
  )) as { id: number }
  await tx.run(
    'INSERT INTO case_versions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
    ...[id, author, own[author], total(own), JSON.stringify(parents), from, reader, note, ask, to, Date.now(), text],
  )
  return { id, counts }
}
