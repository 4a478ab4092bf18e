// The owner's latest word on each thing that can be opened or closed. It is written in the transaction that makes the
// change; homes/narrowing.ts sends each restriction to my own key, so that a restored backup learns of it.
import type { Anchor, Pin } from './fence/types.ts'
import type { Reader, Transaction } from './store/store.ts'

export type Restriction =
  | { readonly kind: 'revoked' | 'removed' | 'untrusted' | 'reviewed'; readonly pubkey: string }
  | { readonly kind: 'reassigned'; readonly pubkey: string; readonly scope: string }
  | { readonly kind: 'team_left' | 'team_reviewed'; readonly team: string }
  | { readonly kind: 'team_reassigned'; readonly team: string; readonly scope: string | null }
  | ScopeRestriction

export type ScopeRestriction = { readonly scope: string } & (
  | { readonly kind: 'scope_removed' }
  | { readonly kind: 'excluded'; readonly exclusion: string; readonly anchors: readonly Anchor[] }
  | FolderNarrowed
)

/** Of this folder, only these are still shared, with these pins. */
export interface FolderNarrowed {
  readonly kind: 'folder_narrowed'
  readonly folder: string
  readonly kept: readonly string[]
  readonly pins: readonly Pin[]
}

export interface DatedRestriction {
  /** What was decided on, such as `revoked <key>`. A later decision on it replaces an earlier one. */
  readonly subject: string
  readonly at: number
  readonly restriction: Restriction
}

/** Records a restriction or, with null, the yes that lifts one. It is later than the last word, whatever the clock says. */
export async function decide(tx: Transaction, subject: string, restriction: Restriction | null): Promise<void> {
  if (obeying.has(tx)) return
  await tx.run(
    `INSERT INTO decisions (subject, at, restriction, unsent) VALUES (?1, ?2, ?3, ?3 IS NOT NULL)
     ON CONFLICT DO UPDATE SET at = max(at + 1, ?2), restriction = ?3, unsent = ?3 IS NOT NULL`,
    subject,
    Date.now(),
    restriction && JSON.stringify(restriction),
  )
}

/** Keeps a restriction that a note brought. False if this home knows of it already, or has a later word. */
export async function learn(tx: Transaction, { subject, at, restriction }: DatedRestriction): Promise<boolean> {
  const kept = await tx.get(
    `INSERT INTO decisions (subject, at, restriction, unsent) VALUES (?1, ?2, ?3, 0)
     ON CONFLICT DO UPDATE SET at = ?2, restriction = ?3, unsent = 0 WHERE at < ?2 RETURNING 1`,
    subject,
    at,
    JSON.stringify(restriction),
  )
  return kept !== undefined
}

/** Transactions that are carrying out a note, which is no new word of the owner's. */
const obeying = new WeakSet<Transaction>()

export async function whileObeying(tx: Transaction, work: () => Promise<void>): Promise<void> {
  obeying.add(tx)
  await work().finally(() => obeying.delete(tx))
}

export async function hasUnsentRestrictions(db: Reader): Promise<boolean> {
  return (await db.get('SELECT 1 FROM decisions WHERE unsent LIMIT 1')) !== undefined
}

/** Has every standing restriction from before that time sent again. */
export function renewRestrictions(tx: Transaction, before: number): Promise<void> {
  return tx.run('UPDATE decisions SET unsent = 1 WHERE restriction IS NOT NULL AND at < ?', before)
}

export async function takeUnsentRestrictions(tx: Transaction): Promise<DatedRestriction[]> {
  const rows = await tx.all<{ subject: string; at: number; restriction: string }>(
    'UPDATE decisions SET unsent = 0 WHERE unsent RETURNING subject, at, restriction',
  )
  return rows.map((row) => ({ ...row, restriction: JSON.parse(row.restriction) }))
}

/** Oldest first. */
export async function narrowedFolders(db: Reader, scope: string): Promise<FolderNarrowed[]> {
  const sql = `SELECT restriction FROM decisions
    WHERE restriction ->> 'kind' = 'folder_narrowed' AND restriction ->> 'scope' = ? ORDER BY at`
  return (await db.all<{ restriction: string }>(sql, scope)).map((row) => JSON.parse(row.restriction))
}
