import { distance } from 'fastest-levenshtein'
import { MAX_NAME, parseName } from '../config.ts'
import { hasten, type Route } from '../courier/outbox.ts'
import { BridgeError } from '../errors.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { clip, fold, oneLine, withoutInvisibles } from '../text.ts'
import { LIFETIME } from '../time.ts'
import { normalize } from '../unicode.ts'
import { CAPABILITIES, type Capability, takes } from './accepts.ts'
import { believable, supersedes } from './dates.ts'
import { changesAccess, recordContactChange } from './decisions.ts'
import { withGrants } from './grants.ts'
import type { Contact, ContactBudget, ContactChanges, SharedTeam } from './types.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    unknown_contact: { name: string; similar?: string }
    ambiguous_contact: { name: string; matches: string[] }
    name_taken: { name: string }
  }
}

export type { Contact, ContactChanges }

export const shortKey = (pubkey: string): string => pubkey.slice(0, 8)

const SHARED_TEAMS = `SELECT json_group_array(json_object('id', t.id, 'name', t.name, 'version', t.version,
    'scope', t.scope, 'review', t.review, 'answers', m.answers, 'generation', m.generation, 'myGeneration', t.generation) ORDER BY t.seq)
  FROM teammates m CROSS JOIN teams t ON t.id = m.team WHERE m.pubkey = c.pubkey`

const SELECT = `SELECT pubkey, name, name_key IS NULL AS removed, barred, relays, relays_at AS relaysAt,
  trusted_relays AS trustedRelays, accepts, about, about_at AS aboutAt, peer, (${SHARED_TEAMS}) AS teams,
  coalesce((SELECT state FROM requests r WHERE r.pubkey = c.pubkey AND team = '' AND at > ?), asks_me) AS asksMe, generation,
  their_request_id AS theirRequestId, their_request_at AS theirRequestAt, scope, review, offer, i_ask AS iAsk,
  their_generation AS theirGeneration, my_request_id AS myRequestId,
  questions_open AS questionsOpen, questions_daily AS questionsDaily, tokens_daily AS tokensDaily
  FROM contacts c`

type JsonField = 'relays' | 'trustedRelays' | 'accepts' | 'teams'
type ContactRow = Omit<Contact, JsonField | 'offer'> & Record<JsonField, string> & { offer: string | null }

async function select(db: Reader, where: string, ...values: string[]): Promise<Contact[]> {
  return (await db.all<ContactRow>(`${SELECT} WHERE ${where}`, Date.now() - LIFETIME, ...values)).map((row) => ({
    ...row,
    relays: JSON.parse(row.relays),
    trustedRelays: JSON.parse(row.trustedRelays),
    accepts: JSON.parse(row.accepts),
    offer: JSON.parse(row.offer ?? 'null'),
    teams: JSON.parse(row.teams).map((team: SharedTeam) => ({
      ...team,
      review: Boolean(team.review),
      answers: Boolean(team.answers),
    })),
    removed: Boolean(row.removed),
    barred: Boolean(row.barred),
    peer: Boolean(row.peer),
    review: Boolean(row.review),
  }))
}

/** Finds removed contacts too; they have no permission of any kind. */
export async function getContact(db: Reader, pubkey: string): Promise<Contact | undefined> {
  return (await select(db, 'pubkey = ?', pubkey))[0]
}

export function listContacts(db: Reader): Promise<Contact[]> {
  return select(db, 'name_key IS NOT NULL ORDER BY name_key')
}

export async function hasPeers(db: Reader): Promise<boolean> {
  return Boolean(await db.get('SELECT 1 FROM contacts WHERE peer LIMIT 1'))
}

/** By name, or by the start of their key. Part of a name is never enough: it could send a question to the wrong person. */
export async function findContact(db: Reader, name: string): Promise<Contact> {
  const typed = fold(oneLine(name))
  const [named] = await select(db, 'name_key = ?', typed)
  if (named) return named
  const all = await listContacts(db)
  const byKey = typed.length >= 4 ? all.filter(({ pubkey }) => pubkey.startsWith(typed)) : []
  if (byKey[0] && byKey.length === 1) return byKey[0]
  const similar = all.filter((each) => typed && fold(each.name).includes(typed.replace(/^@/, '')))
  const matches = [...byKey, ...similar].map((each) => each.name)
  if (matches.length > 1) throw new BridgeError('ambiguous_contact', { name, matches })
  const misspelt = all.find((each) => distance(typed, fold(each.name)) <= Math.min(2, typed.length / 3))
  throw new BridgeError('unknown_contact', { name, similar: matches[0] ?? misspelt?.name })
}

export async function updateContact(tx: Transaction, pubkey: string, changes: ContactChanges): Promise<Contact> {
  if (await namesNewRelay(tx, pubkey, changes)) await hasten(tx, pubkey)
  const before = changesAccess(changes) && (await getContact(tx, pubkey))
  const entries = Object.entries(changes).filter(([, value]) => value !== undefined)
  const columns = entries.map(([field]) => `${columnOf(field)} = ?`)
  const values = entries.map(([, value]) => (value && typeof value === 'object' ? JSON.stringify(value) : value))
  if (entries.length > 0) await tx.run(`UPDATE contacts SET ${columns.join(', ')} WHERE pubkey = ?`, ...values, pubkey)
  const after = (await getContact(tx, pubkey)) as Contact
  if (before) await recordContactChange(tx, before, after)
  return after
}

const columnOf = (field: string): string => field.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`)

async function namesNewRelay(
  db: Reader,
  pubkey: string,
  { relays = [], trustedRelays = [] }: ContactChanges,
): Promise<boolean> {
  const named = [...relays, ...trustedRelays]
  const before = named.length > 0 ? await getContact(db, pubkey) : undefined
  const known = before ? [...before.relays, ...before.trustedRelays] : []
  return named.some((url) => !known.includes(url))
}

/** Adds to what they accept. It never takes away, since an older message may arrive after a newer one. */
export async function noteAccepts(
  tx: Transaction,
  pubkey: string,
  announced: readonly Capability[],
): Promise<Contact | undefined> {
  const contact = await getContact(tx, pubkey)
  if (!contact || announced.every((capability) => takes(contact, capability))) return contact
  const accepts = CAPABILITIES.filter((capability) => takes(contact, capability) || announced.includes(capability))
  return updateContact(tx, pubkey, { accepts })
}

/** Their relays, unless a later message has named others. */
export function relaysAsOf(contact: Contact, relays: readonly string[], writtenAt: number): ContactChanges {
  const relaysAt = believable(writtenAt)
  return relays.length > 0 && supersedes(relaysAt, contact.relaysAt) ? { relays, relaysAt } : {}
}

export interface Naming {
  /** The owner's choice. It renames an existing contact, and fails if it is taken. */
  readonly as?: string
  /** What they call themselves. It names only a contact who has no name yet, and never takes another's. */
  readonly claimed?: string
}

/** Adds the contact if they are new, names them, and applies the changes. */
export async function saveContact(
  tx: Transaction,
  pubkey: string,
  naming: Naming,
  changes: ContactChanges = {},
): Promise<Contact> {
  const name = await chooseName(tx, pubkey, naming)
  await tx.run(
    `INSERT INTO contacts (pubkey, name, name_key, relays) VALUES (?1, ?2, ?3, '[]')
     ON CONFLICT (pubkey) DO UPDATE SET name = ?2, name_key = ?3`,
    pubkey,
    name,
    fold(name),
  )
  return updateContact(tx, pubkey, changes)
}

/** The name that `saveContact` would give. */
export async function chooseName(db: Reader, pubkey: string, { as, claimed = '' }: Naming): Promise<string> {
  const isFree = async (name: string): Promise<boolean> =>
    !(await db.get('SELECT 1 FROM contacts WHERE name_key = ? AND pubkey != ?', fold(name), pubkey))
  if (as !== undefined) {
    const name = parseName(as)
    if (!(await isFree(name))) throw new BridgeError('name_taken', { name })
    return name
  }
  const existing = await getContact(db, pubkey)
  if (existing && !existing.removed && existing.name !== shortKey(pubkey)) return existing.name
  // A leading dash or @ would read as a flag or a channel.
  const visible = oneLine(withoutInvisibles(claimed)).replace(/^[-@\s]+/, '')
  const base = clip(normalize(visible), MAX_NAME - 9)
  // A name is looked up before an id, so one that reads as another key's id would catch what is meant for that key.
  const readsAsOthersId = /^[0-9a-f]{8,}$/.test(fold(base)) && !pubkey.startsWith(fold(base))
  const withId = `${base}-${shortKey(pubkey)}`
  const choices = readsAsOthersId ? [withId] : [base, withId]
  for (const name of fold(base) ? choices : [shortKey(pubkey)]) {
    if (await isFree(name)) return name
  }
  return pubkey
}

export function hideContact(tx: Transaction, pubkey: string): Promise<void> {
  return tx.run('UPDATE contacts SET name_key = NULL WHERE pubkey = ?', pubkey)
}

export async function routeTo(db: Reader, pubkey: string): Promise<Route | undefined> {
  const contact = await getContact(db, pubkey)
  if (!contact) return undefined
  const urls = [...new Set([...contact.trustedRelays, ...contact.relays])]
  return {
    relays: urls.map((url) => ({ url, trusted: contact.trustedRelays.includes(url) })),
    unmined: takes(contact, 'unmined'),
  }
}

/** A contact as scripts see them. */
export interface ContactView
  extends Pick<Contact, 'name' | 'pubkey' | 'asksMe' | 'iAsk' | 'peer' | 'scope' | 'review' | 'about'> {
  readonly teams: readonly string[]
  readonly budget: ContactBudget
}

export function viewContact(contact: Contact): ContactView {
  const { name, pubkey, asksMe, iAsk, peer, scope, review, about, teams } = withGrants(contact)
  const { questionsOpen, questionsDaily, tokensDaily } = contact
  return {
    name,
    pubkey,
    asksMe,
    iAsk,
    peer,
    scope: asksMe === 'approved' ? scope : null,
    review,
    about,
    teams: teams.map((team) => team.name),
    budget: { questionsOpen, questionsDaily, tokensDaily },
  }
}
