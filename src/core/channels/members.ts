import { getContact, routeTo, shortKey } from '../contacts/contacts.ts'
import type { Route } from '../courier/outbox.ts'
import type { Reader, Transaction } from '../store/store.ts'
import type { Channel } from './channels.ts'
import type { MemberState } from './states.ts'

export const MAX_MEMBERS = 10
export const MAX_ROLES = 8
export const UNNAMED = 'member'

export interface Member {
  readonly pubkey: string
  /** What they call themselves, once they have said. Never the creator's own name for them, which is private. */
  readonly name: string
  readonly state: MemberState
  /** The version that invited them, which tells one invitation from the next. */
  readonly since: number
  /** When they last said their state, roles and relays, by their own clock. */
  readonly at: number
  readonly roles: readonly string[]
  readonly relays: readonly string[]
}

export interface NamedMember extends Member {
  /** My name for them. */
  readonly label: string
  /** I untrusted or removed them: they get nothing from me, and nothing is taken from them. */
  readonly shutOut: boolean
}

/** The key is always shown, so that someone who is no contact of mine cannot pass for one. */
const strangerLabel = (name: string, pubkey: string): string => `${name}-${shortKey(pubkey)}`

/** Of a shared channel, this machine included. */
export async function listMembers(db: Reader, channel: number): Promise<NamedMember[]> {
  type Row = Omit<Member, 'roles' | 'relays'> & { roles: string; relays: string; label: string | null; shutOut: number }
  const rows = await db.all<Row>(
    `SELECT m.pubkey, m.name, state, since, at, roles, m.relays, c.name AS label,
       NOT coalesce(c.peer, 0) AND m.pubkey IN (SELECT pubkey FROM shut_out) AS shutOut
     FROM members m LEFT JOIN contacts c ON c.pubkey = m.pubkey AND name_key IS NOT NULL
     WHERE channel = ? ORDER BY since, m.pubkey`,
    channel,
  )
  return rows.map((row) => ({
    ...row,
    roles: JSON.parse(row.roles),
    relays: JSON.parse(row.relays),
    label: row.label ?? strangerLabel(row.name, row.pubkey),
    shutOut: Boolean(row.shutOut),
  }))
}

export async function findMember(db: Reader, channel: number, pubkey: string): Promise<NamedMember | undefined> {
  return (await listMembers(db, channel)).find((member) => member.pubkey === pubkey)
}

export function saveMember(tx: Transaction, channel: number, member: Member): Promise<void> {
  const { pubkey, name, state, since, at, roles, relays } = member
  return tx.run(
    'REPLACE INTO members VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
    ...[channel, pubkey, name, state, since, at, JSON.stringify(roles), JSON.stringify(relays)],
  )
}

export type Recipient = Pick<NamedMember, 'pubkey' | 'name' | 'label' | 'roles'>

/** The other machines that get what is written here now. */
export async function recipientsOf(db: Reader, channel: Channel, me: string): Promise<Recipient[]> {
  if (channel.peer) {
    const contact = await getContact(db, channel.peer)
    return contact?.peer ? [{ pubkey: contact.pubkey, name: contact.name, label: contact.name, roles: [] }] : []
  }
  const members = await listMembers(db, channel.id)
  return members.filter(({ pubkey, state, shutOut }) => state === 'joined' && pubkey !== me && !shutOut)
}

/**
 * Where a contact is, or else a fellow member. The relays that every channel lists for them are used together, so one
 * channel's creator cannot divert the messages of another channel.
 */
export async function routeToAnyone(db: Reader, pubkey: string): Promise<Route | undefined> {
  const [route, claims] = await Promise.all([
    routeTo(db, pubkey),
    db.all<{ relays: string }>(
      `SELECT relays, max(channel) AS latest FROM members JOIN channels c ON c.id = channel
       WHERE pubkey = ?1 AND c.state != 'invited' AND NOT EXISTS (SELECT 1 FROM contacts WHERE pubkey = ?1 AND name_key IS NOT NULL)
       GROUP BY relays ORDER BY min(c.state != 'open'), latest DESC LIMIT 4`,
      pubkey,
    ),
  ])
  if (claims.length === 0) return route
  const known = route?.relays ?? []
  const claimed = new Set(claims.flatMap(({ relays }) => JSON.parse(relays) as string[]))
  for (const { url } of known) claimed.delete(url)
  return { relays: [...known, ...[...claimed].map((url) => ({ url, trusted: false }))], unmined: true }
}
