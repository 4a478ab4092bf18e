// Looking at scopes, and through them. Changes are in sharing.ts.
import { findContact } from '../contacts/contacts.ts'
import { readersOf, scopeNameOf } from '../contacts/grants.ts'
import { hasCode } from '../errors.ts'
import type { PathVerdict } from '../fence/browse.ts'
import type { Place } from '../fence/gate/gate.ts'
import type { ScopeOverview } from '../fence/overview.ts'
import type { SearchRequest } from '../fence/search/search.ts'
import type { Hits } from '../fence/search/types.ts'
import type { Passage, Scope } from '../fence/types.ts'
import type { Home } from '../home.ts'
import { fenceOver } from '../scopes/fences.ts'
import * as scopes from '../scopes/scopes.ts'
import { surroundings } from '../scopes/surroundings.ts'
import { fold } from '../text.ts'

export type { FolderAudit, FolderWarningKind } from '../fence/audit.ts'
export type { RuleOrigin } from '../fence/gate/rules.ts'
export type { AlsoClosed, UnreadableFile } from '../fence/overview.ts'
export type { RuleTally } from '../fence/tally.ts'
export type { Pin, Withheld } from '../fence/types.ts'
export { projectsAmong } from '../scopes/attaching.ts'
export { DEFAULT_SCOPE, parseScopeName } from '../scopes/scopes.ts'
export type { Passage, PathVerdict, Place, Scope, ScopeOverview }

export interface ScopeView extends Omit<Scope, 'anchors' | 'vaulted'> {
  /** The names of those who have it. */
  readonly contacts: readonly string[]
  /** Left out when there is none. */
  readonly teams?: readonly string[]
}

export interface ScopeReaders {
  readonly contacts: readonly string[]
  readonly teams: readonly string[]
}

/** Who has this scope, whether or not it exists. */
export function scopeReaders({ store }: Home, name: string): Promise<ScopeReaders> {
  return readersOf(store, name)
}

/** As `--json` shows it. */
export function plainScope({ anchors: _, vaulted: __, ...scope }: Scope): Omit<Scope, 'anchors' | 'vaulted'> {
  return scope
}

export async function viewScope(home: Home, scope: Scope): Promise<ScopeView> {
  const { contacts, teams } = await scopeReaders(home, scope.name)
  return { ...plainScope(scope), contacts, ...(teams.length > 0 && { teams }) }
}

export async function listScopes(home: Home): Promise<ScopeView[]> {
  return Promise.all((await scopes.listScopes(home.store)).map((scope) => viewScope(home, scope)))
}

export function readScope({ store }: Home, name: string): Promise<Scope | undefined> {
  return scopes.readScope(store, name)
}

/** Throws `unknown_scope`. */
export function findScope({ store }: Home, name: string): Promise<Scope> {
  return scopes.findScope(store, name)
}

export interface ScopeHolder {
  readonly contact?: string
  /** Null for a contact who may not ask. */
  readonly scopeName: string | null
  /** Undefined when nothing can be read. */
  readonly scope?: Scope
}

/** A name is a contact's, or failing that a scope's. With none, it is the default scope. */
export async function findScopeHolder({ store }: Home, name?: string): Promise<ScopeHolder> {
  const holding = async (scopeName: string | null, contact?: string): Promise<ScopeHolder> => ({
    contact,
    scopeName,
    scope: scopeName === null ? undefined : await scopes.readScope(store, scopeName),
  })
  if (name === undefined) return holding(scopes.DEFAULT_SCOPE)
  const named = await holding(name)
  try {
    const contact = await findContact(store, name)
    // A scope called "cafe" is not the contact whose key starts that way.
    if (named.scope && fold(contact.name) !== fold(name)) return named
    return await holding(scopeNameOf(contact), contact.name)
  } catch (error) {
    if (named.scope && hasCode(error, 'unknown_contact', 'ambiguous_contact')) return named
    throw error
  }
}

/** Goes through all of a scope, saved or only planned, and tries its files. A large one takes some seconds. */
export async function overviewOfScope(home: Home, scope: Scope | undefined): Promise<ScopeOverview> {
  const { overviewOf } = await import('../fence/overview.ts')
  return overviewOf(scope, await surroundings(home))
}

/** What lies in one folder of a scope, each open or with the reason why it is withheld. */
export async function browseScope(home: Home, scope: Scope, path?: string): Promise<Place[]> {
  const { browse } = await import('../fence/browse.ts')
  return browse(scope, await surroundings(home), path)
}

export async function checkScopePath(home: Home, scope: Scope | undefined, path: string): Promise<PathVerdict> {
  const { checkPath } = await import('../fence/browse.ts')
  return checkPath(scope, await surroundings(home), path)
}

/** Searches with the very fence that a question gets. */
export async function searchScope(home: Home, scope: Scope | undefined, request: SearchRequest): Promise<Hits> {
  return (await fenceOver(home, async () => scope)).search(request)
}

/** All of a file's text as an engine would get it. Throws `not_found` or `unreadable_file`. */
export async function readWholeFile(home: Home, scope: Scope | undefined, path: string): Promise<Passage> {
  const { readWhole } = await import('../fence/browse.ts')
  return readWhole(scope, await surroundings(home), path)
}
