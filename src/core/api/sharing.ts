// Changing what is shared. A change is planned, shown to the owner, and only then applied.
import { isDeepStrictEqual } from 'node:util'
import { requireClaim } from '../claim.ts'
import { type Contact, findContact, updateContact } from '../contacts/contacts.ts'
import { readersOf } from '../contacts/grants.ts'
import { BridgeError, hasCode } from '../errors.ts'
import type { Scope } from '../fence/types.ts'
import type { Home } from '../home.ts'
import { claimIdentity } from '../homes/claim.ts'
import {
  type EngineChoice,
  type EngineSettings,
  readEngineSettings,
  saveEngineSettings,
} from '../responder/settings.ts'
import type { ScopeChange, ScopeDraft } from '../scopes/drafting.ts'
import { type Gain, gainsOf } from '../scopes/gains.ts'
import type { PinChoice, RepositoryRefs } from '../scopes/pinning.ts'
import * as scopes from '../scopes/scopes.ts'
import { surroundings } from '../scopes/surroundings.ts'
import type { Transaction } from '../store/store.ts'
import { type ScopeReaders, type ScopeView, viewScope } from './scopes.ts'

export { typedPath } from '../fence/audit.ts'
export { personalFolder } from '../fence/gate/vault.ts'
export type { Gain, PinChoice, ScopeChange }

declare module '../errors.ts' {
  interface ErrorDetails {
    scope_changed: { name: string }
    scope_needs_approval: { name: string }
  }
}

/** Who would gain what. */
export interface Widening {
  readonly scope: { readonly name: string }
  readonly readers: ScopeReaders
  readonly gains: readonly Gain[]
}

export interface ScopePlan extends ScopeDraft, Omit<Widening, 'scope'> {
  readonly before?: Scope
  /** The owner must be shown the readers and the gains, and say yes. Warnings in `audits` need a yes too. */
  readonly widens: boolean
}

/** Saves nothing. Throws `folder_refused` for a folder that must not be shared. */
export async function planScopeChange(home: Home, change: ScopeChange): Promise<ScopePlan> {
  await requireClaim(home.store)
  return plan(home, change)
}

/** The same, for `turnAnsweringOn`: this home may only ask so far, and the engine may be about to get a profile. */
export async function planAnswering(home: Home, change: ScopeChange, engine?: EngineChoice): Promise<ScopePlan> {
  return plan(home, change, (await readEngineSettings(home, engine)).profile)
}

async function plan(home: Home, change: ScopeChange, profile?: string | null): Promise<ScopePlan> {
  const { store } = home
  const before = await (change.drop === undefined ? scopes.readScope : scopes.findScope)(store, change.name)
  const around = await surroundings(home)
  const { draftChange } = await import('../scopes/drafting.ts')
  const draft = await draftChange(before, change, profile ? { ...around, ours: [...around.ours, profile] } : around)
  const readers = await readersOf(store, draft.scope.name)
  const { uncoveredBy } = await import('../scopes/uncovering.ts')
  const uncovered = before ? await uncoveredBy(before, draft.scope, around) : []
  const gains = [...gainsOf(before, draft.scope), ...uncovered]
  const hasReaders = readers.contacts.length + readers.teams.length > 0
  const widens = gains.some((gain) => hasReaders || gain.kind === 'unexcluded')
  return { ...draft, before, readers, gains, widens }
}

/** For offering a ref and history. Undefined if the folder lies in no repository that can be read. */
export async function describeRepository(home: Home, folder: string): Promise<RepositoryRefs | undefined> {
  const { refsAround } = await import('../scopes/pinning.ts')
  return refsAround(folder, await surroundings(home)).catch((error) => {
    if (hasCode(error, 'repository_unreadable', 'history_unreadable')) return undefined
    throw error
  })
}

/** Searching a ref leaves a copy of its files in the home. */
async function forgetUnshared(home: Home, before?: Scope, after?: Scope): Promise<void> {
  if (!before?.pins) return
  const { forgetRawCopies } = await import('../fence/history/raw-copy.ts')
  for (const { folder } of before.pins)
    if (!after?.pins?.some((pin) => pin.folder === folder && pin.files === 'ref')) forgetRawCopies(home.dir, folder)
}

/** The owner's yes was to this plan, so it does not hold if the scope or its readers have changed since. */
async function savePlan(tx: Transaction, { before, scope, readers, gains }: ScopePlan): Promise<void> {
  const sameScope = isDeepStrictEqual(await scopes.readScope(tx, scope.name), before)
  const sameReaders = gains.length === 0 || isDeepStrictEqual(await readersOf(tx, scope.name), readers)
  if (!sameScope || !sameReaders) throw new BridgeError('scope_changed', { name: scope.name })
  await scopes.saveScope(tx, scope)
}

export async function applyScopePlan(home: Home, plan: ScopePlan): Promise<ScopeView> {
  await home.store.transaction(async (tx) => {
    await requireClaim(tx)
    await savePlan(tx, plan)
  })
  await forgetUnshared(home, plan.before, plan.scope)
  return viewScope(home, plan.scope)
}

export interface AnsweringChoice {
  readonly plan?: ScopePlan
  readonly engine?: EngineChoice
}

/**
 * Makes this the home that answers, with a planned scope and an engine if given. The engine is checked and saved first,
 * so that a bad choice shares nothing, and its profile is in the vault before any folder opens.
 */
export async function turnAnsweringOn(home: Home, { plan, engine }: AnsweringChoice = {}): Promise<EngineSettings> {
  const settings = await (engine ? saveEngineSettings(home, engine) : readEngineSettings(home))
  await home.store.transaction(async (tx) => {
    if (plan) await savePlan(tx, plan)
    await claimIdentity(tx, home)
  })
  await forgetUnshared(home, plan?.before, plan?.scope)
  return settings
}

export async function removeScope(home: Home, name: string): Promise<ScopeView> {
  const removed = await home.store.transaction(async (tx) => {
    await requireClaim(tx)
    return scopes.removeScope(tx, name)
  })
  await forgetUnshared(home, removed)
  return viewScope(home, removed)
}

export function assignScope({ store }: Home, contactName: string, scopeName: string): Promise<Contact> {
  return store.transaction(async (tx) => {
    await requireClaim(tx)
    const { pubkey, name, asksMe } = await findContact(tx, contactName)
    // Approval sets the scope anew, so one given before it would be lost without a word.
    if (asksMe !== 'approved') throw new BridgeError('scope_needs_approval', { name })
    return updateContact(tx, pubkey, { scope: (await scopes.findScope(tx, scopeName)).name })
  })
}
