import { type Contact, findContact } from '../contacts/contacts.ts'
import { BridgeError } from '../errors.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { fold, oneLine } from '../text.ts'
import { MAX_LABEL, parseLabel } from './names.ts'
import { CHANNEL, type ChannelEvent, type ChannelState } from './states.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    unknown_channel: { name: string }
    channel_ended: { name: string; state: ChannelState }
    not_a_peer: { name: string }
    conflicting_flags: { one: string; other: string }
  }
}

export interface Channel {
  /** On this machine only. */
  readonly id: number
  readonly kind: 'local' | 'direct' | 'shared'
  readonly state: ChannelState
  readonly name: string
  /** The other side of a direct channel. */
  readonly peer: string | null
  /** With `uid`, what a shared channel is known by among its members. */
  readonly creator: string | null
  readonly uid: string | null
  /** Of its roster. It only rises, and is a date, so that a restored creator does not use one twice. */
  readonly version: number
  readonly closedAt: number | null
  readonly lastSeq: number
  readonly thread: string | null
}

/** For a query that joins `channels c` to `contacts p`. */
export const CHANNEL_NAME = "coalesce('@' || p.name, c.name)"
/** Leaves out invitations, and the channels of removed contacts, whose names may have gone to others. */
export const LISTED = 'coalesce(p.name_key, c.name_key) IS NOT NULL'

export function selectChannels(db: Reader, where: string, ...values: (string | number)[]): Promise<Channel[]> {
  return db.all(
    `SELECT c.id, kind, state, ${CHANNEL_NAME} AS name, c.peer, creator, uid, version, closed_at AS closedAt,
     last_seq AS lastSeq, thread
     FROM channels c LEFT JOIN contacts p ON p.pubkey = c.peer WHERE ${where}`,
    ...values,
  )
}

export async function getChannel(db: Reader, id: number): Promise<Channel> {
  return (await selectChannels(db, 'c.id = ?', id))[0] as Channel
}

export async function sharedChannel(db: Reader, creator: string, uid: string): Promise<Channel | undefined> {
  return (await selectChannels(db, 'uid = ? AND creator = ?', uid, creator))[0]
}

export const isDirect = (name: string): boolean => name.trim().startsWith('@')

const contactOf = (db: Reader, direct: string): Promise<Contact> => findContact(db, direct.trim().slice(1))

/** The other side of a direct channel, if it can be written to. */
export async function peerOf(db: Reader, direct: string): Promise<Contact> {
  const contact = await contactOf(db, direct)
  if (!contact.peer) throw new BridgeError('not_a_peer', { name: contact.name })
  return contact
}

/** Undefined if nothing has been written there yet. */
export async function lookUpChannel(db: Reader, name: string): Promise<Channel | undefined> {
  if (!isDirect(name)) return (await selectChannels(db, 'c.name_key = ?', fold(parseLabel('channel', name))))[0]
  return (await selectChannels(db, 'c.peer = ?', (await contactOf(db, name)).pubkey))[0]
}

export async function findChannel(db: Reader, name: string): Promise<Channel> {
  const channel = await lookUpChannel(db, name)
  if (!channel) throw new BridgeError('unknown_channel', { name: oneLine(name) })
  return channel
}

export async function directChannel(tx: Transaction, pubkey: string): Promise<Channel> {
  const [known] = await selectChannels(tx, 'c.peer = ?', pubkey)
  if (known) return known
  await tx.run("INSERT INTO channels (kind, peer, active_at) VALUES ('direct', ?, ?)", pubkey, Date.now())
  return directChannel(tx, pubkey)
}

/** The channel to write to, created if need be. */
export async function openChannel(tx: Transaction, name: string): Promise<Channel> {
  if (isDirect(name)) return directChannel(tx, (await peerOf(tx, name)).pubkey)
  const known = await lookUpChannel(tx, name)
  if (known) return stillOpen(known)
  const label = parseLabel('channel', name)
  const sql = "INSERT INTO channels (kind, name, name_key, active_at) VALUES ('local', ?, ?, ?)"
  await tx.run(sql, label, fold(label), Date.now())
  return findChannel(tx, label)
}

/** Moves it by the table in states.ts, and gives it as it then stands. */
export async function moveChannel(tx: Transaction, id: number, event: ChannelEvent): Promise<Channel> {
  const channel = await getChannel(tx, id)
  const state = CHANNEL[channel.state][event]
  if (state) await tx.run('UPDATE channels SET state = ? WHERE id = ?', state, id)
  return { ...channel, state: state ?? channel.state }
}

export function stillOpen(channel: Channel): Channel {
  if (channel.state !== 'open') throw new BridgeError('channel_ended', { name: channel.name, state: channel.state })
  return channel
}

/** The name that a channel would get now. */
export async function freeName(db: Reader, { id, name }: Pick<Channel, 'id' | 'name'>): Promise<string> {
  for (let copy = 1; ; copy++) {
    const candidate = copy === 1 ? name : `${name.slice(0, MAX_LABEL - 6)}-${copy}`
    if (!(await db.get('SELECT 1 FROM channels WHERE name_key = ? AND id != ?', fold(candidate), id))) return candidate
  }
}
