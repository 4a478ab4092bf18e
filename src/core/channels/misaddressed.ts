// Posts that would succeed, and that nobody would hear.
import { BridgeError } from '../errors.ts'
import type { Home } from '../home.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { fold } from '../text.ts'
import { type Channel, isDirect, lookUpChannel, selectChannels } from './channels.ts'
import { isListening, watchPlace } from './locks.ts'
import { parseLabel, seatKey } from './names.ts'
import { isSeated } from './unread.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    meant_another_channel: { name: string; meant: string }
  }
}

/** For the name of a local channel, or of none: the channel with other people that is easily mistaken for it. */
export async function probablyMeant(db: Reader, name: string): Promise<string | undefined> {
  if (isDirect(name)) return undefined
  const channel = await lookUpChannel(db, name)
  if (channel && channel.kind !== 'local') return undefined
  const key = fold(parseLabel('channel', name))
  const [renamed] = await selectChannels(db, "offered_key = ? AND state = 'open' ORDER BY c.id DESC", key)
  if (renamed) return renamed.name
  const peer = await db.get<{ name: string }>('SELECT name FROM contacts WHERE name_key = ? AND peer', key)
  return peer && !(channel && (await isConversation(db, channel))) ? `@${peer.name}` : undefined
}

/** Two agents here already use it, so its name is no slip. */
async function isConversation(db: Reader, { id }: Channel): Promise<boolean> {
  const sql = "SELECT 1 FROM readers WHERE channel = ? AND key NOT LIKE ':%' AND NOT instr(key, char(10)) LIMIT 1, 1"
  return Boolean(await db.get(sql, id))
}

export async function refuseMistakenName(db: Reader, name: string, reader: string): Promise<void> {
  const meant = await probablyMeant(db, name)
  if (!meant) return
  const channel = await lookUpChannel(db, name)
  const sql = 'SELECT 1 FROM readers WHERE channel = ? AND key = ? AND means_local'
  if (channel && (await db.get(sql, channel.id, seatKey(reader)))) return
  throw new BridgeError('meant_another_channel', { name: parseLabel('channel', name), meant })
}

/** The reader has said that they mean the local channel, and is not asked again. */
export function noteMeansLocal(tx: Transaction, channel: number, reader: string): Promise<void> {
  return tx.run('UPDATE readers SET means_local = 1 WHERE channel = ? AND key = ?', channel, seatKey(reader))
}

/** Those of `roles` that nobody is known to have. In a shared channel the post is refused instead. */
export async function unheardRoles(
  { store, dir }: Home,
  channel: Channel,
  roles: readonly string[],
): Promise<string[]> {
  if (channel.kind === 'shared') return []
  const isPeers = async (role: string): Promise<boolean> =>
    fold(channel.name) === `@${role}` ||
    Boolean(
      await store.get("SELECT 1 FROM messages WHERE channel = ? AND origin = 'peer' AND role = ?", channel.id, role),
    )
  const isKnown = async (role: string): Promise<boolean> =>
    (await isSeated(store, channel.id, role)) ||
    (await isListening(dir, role)) ||
    (await isListening(dir, watchPlace(role, channel.id))) ||
    (channel.kind === 'direct' && (await isPeers(role)))
  const known = await Promise.all(roles.map(isKnown))
  return roles.filter((_, index) => !known[index])
}
