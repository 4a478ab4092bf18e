// The saved scopes.
import { BridgeError } from '../errors.ts'
import type { Scope } from '../fence/types.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { fold, oneLine } from '../text.ts'
import { recordScopeChange, recordScopeRemoval } from './decisions.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    unknown_scope: { name: string; names: string[] }
    invalid_scope_name: { max: number }
  }
}

export const DEFAULT_SCOPE = 'default'
const MAX_NAME = 40

export function parseScopeName(typed: string): string {
  const name = oneLine(typed).normalize()
  if (!fold(name) || name.length > MAX_NAME) throw new BridgeError('invalid_scope_name', { max: MAX_NAME })
  return name
}

export async function readScope(db: Reader, name: string): Promise<Scope | undefined> {
  const row = await db.get<{ definition: string }>('SELECT definition FROM named_scopes WHERE name_key = ?', fold(name))
  return row && JSON.parse(row.definition)
}

export async function listScopes(db: Reader): Promise<Scope[]> {
  const rows = await db.all<{ definition: string }>('SELECT definition FROM named_scopes ORDER BY name_key')
  return rows.map((row) => JSON.parse(row.definition))
}

/** Like `readScope`, for a name that someone typed. */
export async function findScope(db: Reader, name: string): Promise<Scope> {
  const scope = await readScope(db, name)
  if (!scope) throw new BridgeError('unknown_scope', { name, names: (await listScopes(db)).map((each) => each.name) })
  return scope
}

/** Replaces any scope of that name. Get one from `draftChange`, which checks it. */
export async function saveScope(tx: Transaction, scope: Scope): Promise<void> {
  await recordScopeChange(tx, await readScope(tx, scope.name), scope)
  await tx.run(
    'REPLACE INTO named_scopes (name_key, definition) VALUES (?, ?)',
    fold(scope.name),
    JSON.stringify(scope),
  )
}

/** Its contacts keep the name and never fall back to another scope: their questions wait until they have one again. */
export async function removeScope(tx: Transaction, name: string): Promise<Scope> {
  const scope = await findScope(tx, name)
  await recordScopeRemoval(tx, name)
  await tx.run('DELETE FROM named_scopes WHERE name_key = ?', fold(name))
  return scope
}
