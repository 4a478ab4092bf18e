// Carries out a restriction that this home has learnt from a note. Whatever the note says, nobody gains anything.

import { partWith } from '../channels/parting.ts'
import { getContact, hideContact, saveContact, updateContact } from '../contacts/contacts.ts'
import { isRevocable } from '../contacts/grants.ts'
import type { Contact } from '../contacts/types.ts'
import type { Scope } from '../fence/types.ts'
import type { Home } from '../home.ts'
import { removePeer } from '../pairing/peers.ts'
import { dropContact } from '../pairing/removal.ts'
import { type FolderNarrowed, narrowedFolders, type Restriction, type ScopeRestriction } from '../restrictions.ts'
import { withFolders } from '../scopes/drafting.ts'
import { gainsOf } from '../scopes/gains.ts'
import { DEFAULT_SCOPE, readScope, removeScope, saveScope } from '../scopes/scopes.ts'
import { surroundings } from '../scopes/surroundings.ts'
import { uncoveredBy } from '../scopes/uncovering.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { narrowTeam } from '../teams/membership.ts'
import { getTeam } from '../teams/teams.ts'
import { revokeContact } from '../tickets/revoke.ts'

export async function obey(tx: Transaction, home: Home, restriction: Restriction): Promise<void> {
  if ('pubkey' in restriction) return restrictContact(tx, home, restriction)
  if ('team' in restriction) return restrictTeam(tx, home, restriction)
  return restrictScope(tx, home, restriction)
}

async function opensNoMore(db: Reader, home: Home, before: Scope | undefined, after: Scope): Promise<boolean> {
  if (gainsOf(before, after).length > 0) return false
  return !before || (await uncoveredBy(before, after, await surroundings(home, db))).length === 0
}

/** Whether someone who is moved from one scope to the other gains nothing. */
async function isWithin(db: Reader, home: Home, from: string, to: string): Promise<boolean> {
  const target = await readScope(db, to)
  return !target || opensNoMore(db, home, await readScope(db, from), target)
}

async function restrictContact(
  tx: Transaction,
  home: Home,
  restriction: Extract<Restriction, { pubkey: string }>,
): Promise<void> {
  const { kind, pubkey } = restriction
  const contact = await getContact(tx, pubkey)
  if (!contact) {
    // Someone who is no contact may still be a member of a channel that I am in.
    if (kind === 'untrusted' || kind === 'removed') await partWith(tx, home, pubkey)
    // They came after the backup was made, and a team's roster could bring them back.
    if (kind !== 'revoked' && kind !== 'removed') return
    await saveContact(tx, pubkey, {}, { barred: true })
    return hideContact(tx, pubkey)
  }
  if (contact.removed) return
  if (kind === 'removed') await dropContact(tx, home, contact)
  else if (kind === 'revoked') await bar(tx, home, contact)
  else if (kind === 'untrusted') await removePeer(tx, home, pubkey)
  else if (kind === 'reviewed') await updateContact(tx, pubkey, { review: true })
  else if (restriction.kind === 'reassigned') {
    const isSafe = await isWithin(tx, home, contact.scope ?? DEFAULT_SCOPE, restriction.scope)
    // No scope has that name, so their questions wait, and doctor says why, until the owner chooses again.
    await updateContact(tx, pubkey, { scope: isSafe ? restriction.scope : `${restriction.scope}?` })
  }
}

function bar(tx: Transaction, home: Home, contact: Contact): Promise<Contact> {
  return isRevocable(contact) ? revokeContact(tx, home, contact) : updateContact(tx, contact.pubkey, { barred: true })
}

async function restrictTeam(
  tx: Transaction,
  home: Home,
  restriction: Extract<Restriction, { team: string }>,
): Promise<void> {
  const { team } = restriction
  if (restriction.kind === 'team_left') return narrowTeam(tx, home, team, { left: true })
  if (restriction.kind === 'team_reviewed') return narrowTeam(tx, home, team, { review: true })
  if (restriction.kind !== 'team_reassigned') return
  const [from, to] = [(await getTeam(tx, team))?.scope, restriction.scope]
  const isSafe = from && to && (await readScope(tx, to)) && (await isWithin(tx, home, from, to))
  await narrowTeam(tx, home, team, { scope: isSafe ? to : null })
}

async function restrictScope(tx: Transaction, home: Home, restriction: ScopeRestriction): Promise<void> {
  let scope = await readScope(tx, restriction.scope)
  if (!scope) return
  if (restriction.kind === 'scope_removed') return void (await removeScope(tx, scope.name))
  if (restriction.kind === 'excluded') scope = withExclusion(scope, restriction)
  else {
    // Notes arrive in any order, and an earlier one may bring in the very folder that a later one drops.
    for (const each of await narrowedFolders(tx, restriction.scope))
      scope = await withFolderNarrowed(tx, home, scope, each)
  }
  await saveScope(tx, scope)
}

function withExclusion(scope: Scope, { exclusion, anchors }: Extract<Restriction, { kind: 'excluded' }>): Scope {
  const others = scope.exclude.filter((each) => each !== exclusion)
  // One that starts with ! opens files, so the restriction was to drop it.
  if (exclusion.startsWith('!')) return { ...scope, exclude: others }
  return { ...scope, exclude: [...others, exclusion], anchors: [...(scope.anchors ?? []), ...anchors] }
}

async function withFolderNarrowed(
  db: Reader,
  home: Home,
  scope: Scope,
  { folder, kept, pins }: FolderNarrowed,
): Promise<Scope> {
  if (!scope.folders.includes(folder)) return scope
  const otherFolders = scope.folders.filter((each) => each !== folder)
  const otherPins = (scope.pins ?? []).filter((pin) => pin.folder !== folder)
  const narrowed = { ...withFolders(scope, [...otherFolders, ...kept], home.env), pins: [...otherPins, ...pins] }
  const dropped = { ...withFolders(scope, otherFolders, home.env), pins: otherPins }
  return (await opensNoMore(db, home, scope, narrowed)) ? narrowed : dropped
}
