import { resolve, sep } from 'node:path'
import { BridgeError, type NoDetails } from '../errors.ts'
import type { FolderAudit } from '../fence/audit.ts'
import type { Fence } from '../fence/fence.ts'
import type { Scope, Surroundings } from '../fence/types.ts'
import type { Home } from '../home.ts'
import { setting } from '../store/settings.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { fold, oneLine } from '../text.ts'
import { recordScopeChange, recordScopeRemoval } from './decisions.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    unknown_scope: { name: string; names: string[] }
    invalid_scope_name: { max: number }
    no_folders: NoDetails
    not_confirmed: NoDetails
  }
}

export const DEFAULT_SCOPE = 'default'
const MAX_NAME = 40

const profiles = setting<readonly string[]>('vaulted-profiles', [])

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

/** Replaces any scope of that name. Get one from `chooseFolders` or `choosePersonalFolder`, which check it. */
export async function saveScope(tx: Transaction, scope: Scope): Promise<void> {
  await recordScopeChange(tx, await readScope(tx, scope.name), scope)
  await tx.run(
    'REPLACE INTO named_scopes (name_key, definition) VALUES (?, ?)',
    fold(scope.name),
    JSON.stringify(scope),
  )
}

/** Saves a scope, keeping the exclusions of any that it replaces: choosing a folder again must not reopen them. */
export async function replaceFolders(tx: Transaction, scope: Scope): Promise<Scope> {
  const before = await readScope(tx, scope.name)
  const exclude = [...new Set([...(before?.exclude ?? []), ...asPatterns(scope.exclude, scope.folders)])]
  const saved = { ...scope, name: before?.name ?? scope.name, exclude }
  await saveScope(tx, saved)
  return saved
}

/** Creates a scope, or adds to the one of that name. */
export async function extendScope(tx: Transaction, scope: Scope): Promise<Scope> {
  const before = await readScope(tx, scope.name)
  const folders = [...new Set([...(before?.folders ?? []), ...scope.folders])]
  return replaceFolders(tx, { ...scope, folders, personal: scope.personal || Boolean(before?.personal) })
}

/** Its contacts keep the name and never fall back to another scope: their questions wait until they have one again. */
export async function removeScope(tx: Transaction, name: string): Promise<Scope> {
  const scope = await findScope(tx, name)
  await recordScopeRemoval(tx, name)
  await tx.run('DELETE FROM named_scopes WHERE name_key = ?', fold(name))
  return scope
}

/** A profile holds a login and past conversations, so it stays in the vault after the owner moves on to another. */
export async function rememberProfile(tx: Transaction, dir: string): Promise<void> {
  await profiles.write(tx, [...new Set([...(await profiles.read(tx)), resolve(dir)])])
}

export async function surroundings(home: Home, db: Reader = home.store): Promise<Surroundings> {
  return { ours: [home.dir, ...(await profiles.read(db))], env: home.env, home: home.dir }
}

/** What this contact may read now: nothing, unless they may ask and their scope exists. */
export async function scopeOf(db: Reader, pubkey: string): Promise<Scope | undefined> {
  const contact = await db.get<{ scope: string | null }>(
    "SELECT scope FROM contacts WHERE pubkey = ? AND asks_me = 'approved'",
    pubkey,
  )
  return contact && readScope(db, contact.scope ?? DEFAULT_SCOPE)
}

export async function fenceFor(home: Home, pubkey: string): Promise<Fence> {
  const { createFence } = await import('../fence/fence.ts')
  return createFence(() => scopeOf(home.store, pubkey), await surroundings(home))
}

export interface ScopeRequest {
  readonly name: string
  readonly exclude?: readonly string[]
}

export interface Choice {
  /** Not saved yet. */
  readonly scope: Scope
  /** The folders with warnings. Show them, and ask before saving. */
  readonly audits: readonly FolderAudit[]
}

export function draftScope(
  { name: typed, exclude = [] }: ScopeRequest,
  folders: readonly string[],
  personal: boolean,
): Scope {
  return { name: parseScopeName(typed), folders, personal, exclude: asPatterns(exclude, folders) }
}

/** People write `./private`, `private\notes` or a whole path, which as .gitignore patterns would match nothing. */
function asPatterns(typed: readonly string[], folders: readonly string[]): string[] {
  const patterns = typed.map((text) => {
    const inside = folders.find((folder) => text.trim().startsWith(folder + sep))
    return text
      .trim()
      .slice(inside?.length)
      .replace(/\\(?=[\p{L}\p{N}.*_]|$)/gu, '/')
      .replace(/^[.~]\//, '/')
      .replace(/^#/, '\\#')
  })
  return [...new Set(patterns.filter(Boolean))]
}

/** Throws `folder_refused` for a folder that must not be shared. `profile` is one that is about to be remembered. */
export async function chooseFolders(
  home: Home,
  request: ScopeRequest & { readonly folders: readonly string[]; readonly profile?: string },
): Promise<Choice> {
  if (request.folders.length === 0) throw new BridgeError('no_folders', {})
  const { auditFolder } = await import('../fence/audit.ts')
  const { ours, env } = await surroundings(home)
  const around = { ours: request.profile ? [...ours, resolve(request.profile)] : ours, env }
  const audits = new Map<string, FolderAudit>()
  for (const folder of request.folders) {
    const audit = await auditFolder(folder, around)
    audits.set(audit.folder, audit)
  }
  return {
    scope: draftScope(request, [...audits.keys()], false),
    audits: [...audits.values()].filter((audit) => audit.warnings.length > 0),
  }
}

/** The personal folder minus the vault. `typed` is what the owner wrote after being told what stays readable. */
export async function choosePersonalFolder(home: Home, request: ScopeRequest, typed: string): Promise<Scope> {
  if (!/^CONFIRM(?:AR)?$/.test(typed.trim())) throw new BridgeError('not_confirmed', {})
  const { personalFolder } = await import('../fence/gate/vault.ts')
  return draftScope(request, [personalFolder(home.env)], true)
}
