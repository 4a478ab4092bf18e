// The answerer's side of a permission: requests, and the owner's decisions on them.
import { config } from '../config.ts'
import { enqueue, type OutboxKey, type Policy, type Route, withdrawAll } from '../courier/outbox.ts'
import { BridgeError } from '../errors.ts'
import type { Home } from '../home.ts'
import { DEFAULT_SCOPE, readScope } from '../scopes/scopes.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { fold, oneLine } from '../text.ts'
import { LIFETIME, toSeconds } from '../time.ts'
import { type Contact, getContact, saveContact, shortKey, updateContact } from './contacts.ts'
import { ASKS_ME, type Permission } from './permissions.ts'
import { type Message, ticketRumor } from './wire.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    unknown_request: { id: string }
    not_approved: { name: string }
    missing_scope: { scope: string }
  }
}

const MAX_PENDING = 20

/** What a stranger claims. `name` and `note` are their text. */
export interface Application {
  readonly pubkey: string
  readonly requestId: string
  readonly name: string
  readonly note: string
  readonly relays: readonly string[]
  readonly native: boolean
  readonly writtenAt: number
}

interface Stored extends Application {
  readonly state: 'pending' | 'rejected'
  readonly at: number
}

export interface Request {
  readonly id: string
  readonly pubkey: string
  readonly name: string
  readonly note: string
  readonly receivedAt: string
}

export interface Terms {
  readonly as?: string
  readonly scope?: string
  readonly review?: boolean
}

/** The outbox row for the decision on one request or, with no request, for a revocation. */
export function decisionKey(recipient: string, requestId = ''): OutboxKey {
  return { topic: 'decision', subject: requestId, recipient }
}

async function stored(db: Reader, where: string, ...values: string[]): Promise<Stored[]> {
  const rows = await db.all<Omit<Stored, 'relays'> & { relays: string }>(
    `SELECT pubkey, request_id AS requestId, state, name, note, relays, native, written_at AS writtenAt, at
     FROM requests WHERE at > ? AND ${where} ORDER BY at, rowid`,
    Date.now() - LIFETIME,
    ...values,
  )
  return rows.map((row) => ({ ...row, relays: JSON.parse(row.relays), native: Boolean(row.native) }))
}

function view({ pubkey, name, note, at }: Stored): Request {
  return { id: shortKey(pubkey), pubkey, name: oneLine(name), note, receivedAt: new Date(at).toISOString() }
}

/** Oldest first. */
export async function listRequests(db: Reader): Promise<Request[]> {
  return (await stored(db, "state = 'pending'")).map(view)
}

/** By the start of the key only: a name is the stranger's to choose. */
async function findRequest(db: Reader, id: string): Promise<Stored> {
  const typed = fold(id)
  const matches = (await stored(db, "state = 'pending'")).filter(({ pubkey }) => typed && pubkey.startsWith(typed))
  if (matches.length > 1) throw new BridgeError('ambiguous_id', { id, matches: matches.map(({ pubkey }) => pubkey) })
  if (!matches[0]) throw new BridgeError('unknown_request', { id })
  return matches[0]
}

export function approve(
  home: Home,
  id: string,
  { as, scope = DEFAULT_SCOPE, review = false }: Terms = {},
): Promise<Contact> {
  return home.store.transaction(async (tx) => {
    const request = await findRequest(tx, id)
    const saved = await readScope(tx, scope)
    if (!saved && fold(scope) !== DEFAULT_SCOPE) throw new BridgeError('missing_scope', { scope })
    await tx.run('DELETE FROM requests WHERE pubkey = ?', request.pubkey)
    const changes = { asksMe: ASKS_ME.pending.approve, scope: saved?.name ?? DEFAULT_SCOPE, review }
    const contact = await saveContact(tx, request.pubkey, { as, claimed: request.name }, changes)
    return grant(tx, home, contact, request, nextGeneration(contact))
  })
}

export function reject(home: Home, id: string): Promise<Request & Pick<Application, 'requestId'>> {
  return home.store.transaction(async (tx) => {
    const request = await findRequest(tx, id)
    await tx.run(
      'UPDATE requests SET state = ?, at = ? WHERE pubkey = ?',
      ASKS_ME.pending.reject,
      Date.now(),
      request.pubkey,
    )
    await turnDown(tx, home, request, 'once')
    return { ...view(request), requestId: request.requestId }
  })
}

/** Ends the permission alone. Use `revoke` in tickets/, which ends their tickets in the same transaction. */
export async function endPermission(tx: Transaction, home: Home, contact: Contact): Promise<Contact> {
  const asksMe = ASKS_ME[contact.asksMe].revoke
  if (!asksMe) throw new BridgeError('not_approved', { name: contact.name })
  const revoked = await updateContact(tx, contact.pubkey, { asksMe, generation: nextGeneration(contact) })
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
  return tell(tx, home, pubkey, { type: 'connect_revoked', generation }, policy)
}

/** True if the request was taken or answered. */
export async function receiveRequest(tx: Transaction, home: Home, request: Application): Promise<boolean> {
  const contact = await getContact(tx, request.pubkey)
  const [earlier] = await stored(tx, 'pubkey = ?', request.pubkey)
  const state: Permission = earlier?.state ?? contact?.asksMe ?? 'none'
  // An old request is a replay, unless they are approved: then each of their homes may be waiting on its own.
  const latest = state === 'approved' ? 0 : (earlier?.writtenAt ?? contact?.theirRequestAt ?? 0)
  if (request.writtenAt < Math.max(latest, Date.now() - LIFETIME)) return false
  const repeated = request.requestId === (earlier?.requestId ?? contact?.theirRequestId)

  if (repeated && (state === 'rejected' || state === 'revoked')) await turnDown(tx, home, request, 'again')
  else if (contact && ASKS_ME[state].request === 'approved') {
    // They lost their copy. The generation stays, so their other homes keep working; but 0.4 needs to see it rise.
    // Never for an older request: nobody waits on that approval, so their questions would all turn stale.
    const rises = !repeated && !request.native && request.writtenAt >= contact.theirRequestAt
    await grant(tx, home, contact, request, rises ? nextGeneration(contact) : contact.generation)
  } else if (ASKS_ME[state].request) await keep(tx, request, repeated ? earlier?.at : undefined)
  else return false
  return true
}

export function forgetOldRequests(tx: Transaction): Promise<void> {
  return tx.run('DELETE FROM requests WHERE at <= ?', Date.now() - LIFETIME)
}

async function keep(tx: Transaction, request: Application, at: number = Date.now()): Promise<void> {
  const { pubkey, requestId, name, note, relays, native, writtenAt } = request
  const values = [pubkey, requestId, name, note, JSON.stringify(relays), native, writtenAt, at]
  await tx.run("REPLACE INTO requests VALUES (?, ?, 'pending', ?, ?, ?, ?, ?, ?)", ...values)
  await tx.run(
    `DELETE FROM requests WHERE rowid IN
     (SELECT rowid FROM requests WHERE state = 'pending' ORDER BY at DESC, rowid DESC LIMIT -1 OFFSET ?)`,
    MAX_PENDING,
  )
}

/** The time keeps it rising after a move to a new home. */
function nextGeneration({ generation }: Contact): number {
  return Math.max(generation + 1, toSeconds())
}

async function grant(
  tx: Transaction,
  home: Home,
  contact: Contact,
  request: Application,
  generation: number,
): Promise<Contact> {
  const { requestId, writtenAt, relays, native } = request
  const message = {
    type: 'connect_approved',
    requestId,
    generation,
    name: await config.name.read(tx),
    relays: await home.relays(tx),
  }
  await tell(tx, home, contact.pubkey, message, 'once')
  const moved = writtenAt >= contact.relaysAt ? { relays, relaysAt: writtenAt } : {}
  const newest =
    writtenAt >= contact.theirRequestAt ? { theirRequestId: requestId, theirRequestAt: writtenAt, native } : {}
  return updateContact(tx, contact.pubkey, { generation, ...newest, ...moved })
}

function turnDown(tx: Transaction, home: Home, request: Application, policy: Policy): Promise<void> {
  const route = { relays: request.relays.map((url) => ({ url, trusted: false })), unmined: request.native }
  return tell(tx, home, request.pubkey, { type: 'connect_rejected', requestId: request.requestId }, policy, route)
}

function tell(
  tx: Transaction,
  home: Home,
  pubkey: string,
  message: Message,
  policy: Policy,
  route?: Route,
): Promise<void> {
  const key = decisionKey(pubkey, message.requestId as string | undefined)
  return enqueue(tx, { ...key, rumor: ticketRumor(home.keys, message), policy, route })
}
