import { config } from '../config.ts'
import { enqueue, type Policy, type Route, withdrawAll } from '../courier/outbox.ts'
import { BridgeError } from '../errors.ts'
import type { Home } from '../home.ts'
import { DEFAULT_SCOPE, readScope } from '../scopes/scopes.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { fold } from '../text.ts'
import { LIFETIME, toSeconds } from '../time.ts'
import { tellAbout } from './about.ts'
import { takes } from './accepts.ts'
import { type Contact, getContact, noteAccepts, relaysAsOf, saveContact, updateContact } from './contacts.ts'
import { supersedes } from './dates.ts'
import { grantsOf } from './grants.ts'
import { decisionKey } from './keys.ts'
import { askBack } from './my-requests.ts'
import { ASKS_ME, type Permission } from './permissions.ts'
import {
  type Application,
  type ApprovalTerms,
  describeRequest,
  dropRequest,
  keepRequest,
  markRejected,
  requestFrom,
  type StoredRequest,
} from './request-list.ts'
import { ticketRumor } from './wire.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    not_approved: { name: string }
    missing_scope: { scope: string }
  }
}

/** What is left out stays as it was when they could last ask. */
export interface Terms extends Partial<ApprovalTerms> {
  /** Also take up their offer to let me ask them, or else request it. */
  readonly askBack?: boolean
}

export async function approveRequest(
  tx: Transaction,
  home: Home,
  request: StoredRequest,
  terms: Terms,
): Promise<Contact> {
  const earlier = (await describeRequest(tx, request)).terms
  const scope = terms.scope === undefined ? earlier.scope : await existingScope(tx, terms.scope)
  await dropRequest(tx, request.pubkey)
  const changes = {
    asksMe: ASKS_ME.pending.approve,
    scope,
    review: terms.review ?? earlier.review,
    barred: false,
    offer: null,
  }
  const approved = await saveContact(tx, request.pubkey, { as: terms.as, claimed: earlier.as }, changes)
  const contact = terms.askBack ? await askBack(tx, home, approved, request.offer) : approved
  return grant(tx, home, contact, request, nextGeneration(contact, request.seen))
}

/** The scope's own spelling. The default one may be named before anything is shared. */
export async function existingScope(db: Reader, typed: string): Promise<string> {
  const saved = await readScope(db, typed)
  if (!saved && fold(typed) !== DEFAULT_SCOPE) throw new BridgeError('missing_scope', { scope: typed })
  return saved?.name ?? DEFAULT_SCOPE
}

export async function rejectRequest(tx: Transaction, home: Home, request: StoredRequest): Promise<void> {
  await markRejected(tx, request)
  await sendRejection(tx, home, request, 'once')
}

/** Ends my approval, and bars what any team gives. Use `revoke` in tickets/, which also ends their tickets. */
export async function endPermission(tx: Transaction, home: Home, contact: Contact): Promise<Contact> {
  const [held] = grantsOf(contact)
  const couldGainFromTeam = contact.teams.length > 0 && !contact.barred
  if (!held && !couldGainFromTeam && !contact.offer) throw new BridgeError('not_approved', { name: contact.name })
  // The terms are kept for a later approval, also those that came from a team.
  const terms = { scope: held?.scope ?? contact.offer?.scope, review: held?.review }
  const generation = nextGeneration(contact, contact.offer?.generation)
  const revoked = await updateContact(tx, contact.pubkey, {
    ...terms,
    asksMe: 'revoked',
    barred: true,
    offer: null,
    generation,
  })
  await withdrawAll(tx, 'decision', contact.pubkey)
  await announceRevocation(tx, home, revoked, 'once')
  return revoked
}

export function announceRevocation(
  tx: Transaction,
  home: Home,
  { pubkey, generation }: Contact,
  policy: Policy,
): Promise<void> {
  const rumor = ticketRumor(home.keys, { type: 'connect_revoked', generation })
  return enqueue(tx, { ...decisionKey(pubkey), rumor, policy })
}

/** Tells them the generation that holds now. */
export async function announceApproval(
  tx: Transaction,
  home: Home,
  { pubkey, generation }: Contact,
  requestId: string,
  tags: string[][] = [],
): Promise<void> {
  const mine = { name: await config.name.read(tx), relays: await home.relays(tx) }
  const rumor = ticketRumor(home.keys, { type: 'connect_approved', requestId, generation, ...mine }, [
    ['standing'],
    ...tags,
  ])
  await enqueue(tx, { ...decisionKey(pubkey, requestId), rumor, policy: 'once' })
}

/** They have taken up what I offered with my request. */
export async function grantOffer(tx: Transaction, contact: Contact): Promise<Contact> {
  if (!contact.offer) return contact
  await dropRequest(tx, contact.pubkey)
  return updateContact(tx, contact.pubkey, { ...contact.offer, asksMe: 'approved', barred: false, offer: null })
}

/** True if the request was taken or answered. */
export async function receiveRequest(tx: Transaction, home: Home, request: Application): Promise<boolean> {
  const contact = await getContact(tx, request.pubkey)
  const earlier = await requestFrom(tx, request.pubkey)
  const state: Permission = earlier?.state ?? contact?.asksMe ?? 'none'
  // An old request is a replay, unless they are approved: then each of their homes may be waiting on its own.
  const latest = state === 'approved' ? 0 : (earlier?.writtenAt ?? contact?.theirRequestAt ?? 0)
  if (!supersedes(request.writtenAt, latest) || request.writtenAt < Date.now() - LIFETIME) return false
  const repeated = request.requestId === (earlier?.requestId ?? contact?.theirRequestId)

  if (repeated && (state === 'rejected' || state === 'revoked')) await sendRejection(tx, home, request, 'again')
  else if (contact && ASKS_ME[state].request === 'approved') {
    const generation =
      !repeated && needsHigherGeneration(contact, request) ? nextGeneration(contact, request.seen) : contact.generation
    await grant(tx, home, contact, request, generation)
  } else if (ASKS_ME[state].request) await keepRequest(tx, request, repeated ? earlier?.at : undefined)
  else return false
  return true
}

/**
 * An approved contact asks again when they have lost their copy. The generation then stays, so that their other homes
 * keep working, unless they would take it for an old one. AgentBridge 0.4 never says what it has seen.
 */
function needsHigherGeneration(contact: Contact, request: Application): boolean {
  // Nobody waits on an older request, so a rise would only turn their questions stale.
  if (!supersedes(request.writtenAt, contact.theirRequestAt)) return false
  return !takes(request, '8060') || (request.seen ?? 0) >= contact.generation
}

/** The time keeps it rising after a restore, and `seen` after a clock that ran fast. */
export function nextGeneration({ generation }: Contact, seen = 0): number {
  return Math.max(generation + 1, seen + 1, toSeconds())
}

async function grant(
  tx: Transaction,
  home: Home,
  contact: Contact,
  request: Application,
  generation: number,
): Promise<Contact> {
  const { pubkey, requestId, writtenAt, relays, accepts, offer } = request
  const isNewest = supersedes(writtenAt, contact.theirRequestAt)
  const newest = isNewest ? { theirRequestId: requestId, theirRequestAt: writtenAt } : {}
  // A request with no `accepts` tag comes from someone who has gone back to a program that takes none of it.
  if (isNewest && accepts.length === 0) await updateContact(tx, pubkey, { accepts })
  await noteAccepts(tx, pubkey, accepts)
  const granted = await updateContact(tx, pubkey, { generation, ...newest, ...relaysAsOf(contact, relays, writtenAt) })
  const tookOffer = granted.iAsk === 'approved' && granted.theirGeneration === offer
  await announceApproval(tx, home, granted, requestId, tookOffer ? [['ask-back', String(offer)]] : [])
  await tellAbout(tx, home, granted)
  return granted
}

/** Where a stranger said that they are. */
export function routeOf(request: Application): Route {
  return { relays: request.relays.map((url) => ({ url, trusted: false })), unmined: takes(request, 'unmined') }
}

function sendRejection(tx: Transaction, home: Home, request: Application, policy: Policy): Promise<void> {
  const { pubkey, requestId } = request
  const rumor = ticketRumor(home.keys, { type: 'connect_rejected', requestId })
  return enqueue(tx, { ...decisionKey(pubkey, requestId), rumor, policy, route: routeOf(request) })
}
