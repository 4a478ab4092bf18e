// Works out the scope that a change would give. Nothing here saves it.
import { resolve } from 'node:path'
import { BridgeError, type NoDetails } from '../errors.ts'
import { auditFolder, type FolderAudit, typedPath } from '../fence/audit.ts'
import { below, inspect, realPath } from '../fence/gate/disk.ts'
import { movedPlaces, personalFolder } from '../fence/gate/vault.ts'
import type { Scope, Surroundings } from '../fence/types.ts'
import { addExclusion, anchorExclusions, findExclusion, removeExclusion } from './excluding.ts'
import { type PinChoice, pinFolders } from './pinning.ts'
import { parseScopeName } from './scopes.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    no_folders: NoDetails
    not_confirmed: NoDetails
    not_in_scope: { typed: string; name: string; folders: readonly string[]; exclude: readonly string[] }
  }
}

/** All as the owner typed it. */
export interface ScopeChange extends PinChoice {
  readonly name: string
  readonly folders?: readonly string[]
  /** Shares the personal folder. It is the word that the owner typed, after being told what stays readable. */
  readonly personal?: string
  /** The scope's other folders go. Its exclusions stay: choosing a folder again must not reopen them. */
  readonly replace?: boolean
  readonly exclude?: readonly string[]
  /** One folder or exclusion to take away. */
  readonly drop?: string
}

export interface ScopeDraft {
  readonly scope: Scope
  /** The new folders that have warnings. */
  readonly audits: readonly FolderAudit[]
}

async function auditAll(change: ScopeChange, surroundings: Surroundings): Promise<FolderAudit[]> {
  const { folders = [], personal } = change
  if (personal !== undefined) {
    if (folders.length > 0) throw new BridgeError('no_folders', {})
    if (!/^CONFIRM(?:AR)?$/.test(personal.trim())) throw new BridgeError('not_confirmed', {})
    return [{ folder: personalFolder(surroundings.env), warnings: [] }]
  }
  const audits = new Map<string, FolderAudit>()
  for (const folder of folders) {
    const audit = await auditFolder(folder, surroundings)
    audits.set(audit.folder, audit)
  }
  return [...audits.values()]
}

export function withFolders(scope: Scope, folders: readonly string[], env: NodeJS.ProcessEnv): Scope {
  const unique = [...new Set(folders)]
  const isSame = unique.join('\n') === scope.folders.join('\n')
  const { pins: all = [], ...rest } = isSame ? scope : anchorExclusions(scope)
  const pins = all.filter((pin) => unique.includes(pin.folder))
  return {
    ...rest,
    ...(pins.length > 0 && { pins }),
    folders: unique,
    personal: unique.includes(personalFolder(env)),
  }
}

/** An exclusion that is typed exactly as it is shown comes first, since a folder has other spellings. */
function without(scope: Scope, typed: string, env: NodeJS.ProcessEnv): Scope {
  if (scope.exclude.includes(typed)) return removeExclusion(scope, typed)
  const path = typedPath(typed, env)
  const byName = scope.folders.filter((each) => each.endsWith(resolve('/', typed).replace(/^\w:/, '')))
  const byPath = scope.folders.find((each) => each === path || each === realPath(path))
  const folder = typed.trim() && (byPath ?? (byName.length === 1 ? byName[0] : undefined))
  if (folder)
    return withFolders(
      scope,
      scope.folders.filter((each) => each !== folder),
      env,
    )
  const exclusion = findExclusion(scope, typed, env)
  if (exclusion) return removeExclusion(scope, exclusion)
  throw new BridgeError('not_in_scope', { typed, name: scope.name, folders: scope.folders, exclude: scope.exclude })
}

/** A shell turns `--exclude api/old-*` into several paths, and all but the first would be taken for folders to share. */
function refuseSpreadPattern({ folders }: Scope, added: readonly string[], exclude: readonly string[] = []): void {
  const inner = added.find((folder) => folders.some((outer) => below(outer, folder)))
  if (inner && exclude.some((typed) => inspect(typed)))
    throw new BridgeError('folder_refused', { path: inner, problem: 'spread_pattern' })
}

function rememberVaulted(scope: Scope, audits: readonly FolderAudit[], env: NodeJS.ProcessEnv): Scope {
  const moved = movedPlaces(env).map((place) => realPath(place) ?? place)
  const inside = moved.filter((place) => scope.folders.some((folder) => below(folder, place)))
  const links = audits.flatMap((audit) => audit.vaultLinks ?? [])
  const vaulted = [...new Set([...(scope.vaulted ?? []), ...inside, ...links])]
  return vaulted.length > 0 ? { ...scope, vaulted } : scope
}

export async function draftChange(
  before: Scope | undefined,
  change: ScopeChange,
  surroundings: Surroundings,
): Promise<ScopeDraft> {
  const { env } = surroundings
  let scope = before ?? { name: parseScopeName(change.name), folders: [], personal: false, exclude: [] }
  const audits = await auditAll(change, surroundings)
  const added = audits.map((audit) => audit.folder)
  const editsScope =
    before && (change.exclude ?? change.drop ?? change.ref ?? change.history ?? change.historySince) !== undefined
  if (added.length === 0 && !editsScope) throw new BridgeError('no_folders', {})

  if (added.length > 0) scope = withFolders(scope, change.replace ? added : [...scope.folders, ...added], env)
  refuseSpreadPattern(scope, added, change.exclude)
  if (change.drop !== undefined) scope = without(scope, change.drop, env)
  for (const typed of change.exclude ?? []) scope = addExclusion(scope, typed, env)
  scope = await pinFolders(before, scope, added, change, surroundings)
  return { scope: rememberVaulted(scope, audits, env), audits: audits.filter((audit) => audit.warnings.length > 0) }
}
