// Documents that a channel edits together. Editing loads the secret scan, so it is loaded only when it is used.
import type { CaseSharing, SavedCase, SyncedCase } from '../cases/editing.ts'
import type { CaseKey, CaseSummary, VersionView } from '../cases/versions.ts'
import * as versions from '../cases/versions.ts'
import type { CaseEditing } from '../cases/working-copy.ts'
import type { Home } from '../home.ts'

export { countConflicts } from '../cases/merge.ts'
export { parseCaseName } from '../cases/text.ts'
export { viewVersion } from '../cases/versions.ts'
export type { CaseEditing, CaseKey, CaseSharing, SyncedCase, VersionView }

const editing = () => import('../cases/editing.ts')

/** The one most recently changed comes first. */
export function listCases(home: Home, channel: { readonly id: number }): Promise<CaseSummary[]> {
  return versions.listCases(home.store, channel)
}

/** Each after those that it includes. */
export async function listVersions(home: Home, key: CaseKey): Promise<VersionView[]> {
  return (await versions.listVersions(home.store, key)).map(versions.viewVersion)
}

export function currentText(home: Home, key: CaseKey): Promise<string> {
  return versions.currentText(home.store, key)
}

/** By its id or its number. */
export async function readVersion(home: Home, key: CaseKey, id: string): Promise<VersionView & { text: string }> {
  const version = await versions.findVersion(home.store, key, id)
  return { ...versions.viewVersion(version), text: version.text }
}

/** What a version's author changed, as `-` and `+` lines. */
export function changesOf(home: Home, key: CaseKey, id: string): Promise<string> {
  return versions.changesOf(home.store, key, id)
}

export async function newCase(home: Home, copy: CaseEditing, template: string, how?: CaseSharing): Promise<SyncedCase> {
  return (await editing()).newCase(home, copy, template, how)
}

export async function getCase(home: Home, copy: CaseEditing): Promise<SyncedCase> {
  return (await editing()).getCase(home, copy)
}

export async function putCase(home: Home, copy: CaseEditing, how?: CaseSharing): Promise<SyncedCase> {
  return (await editing()).putCase(home, copy, how)
}

/** The owner's edit, with no file. `base` is the `currentText` that they began with; what came since is merged in. */
export async function saveCase(
  home: Home,
  key: CaseKey,
  edit: { readonly base: string; readonly text: string },
  how?: CaseSharing,
): Promise<SavedCase> {
  return (await editing()).saveCase(home, key, edit, how)
}
