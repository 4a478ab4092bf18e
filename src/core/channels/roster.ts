// Who is in a shared channel is the creator's to say. Each member says for themselves whether they are there, and as what.
import { config } from '../config.ts'
import { extensionRumor } from '../contacts/wire.ts'
import { meetingRelays } from '../courier/meeting-relays.ts'
import { enqueue, withdraw } from '../courier/outbox.ts'
import type { Home } from '../home.ts'
import { usableRelays } from '../relays/url.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { type Channel, getChannel } from './channels.ts'
import { stopSending } from './deliveries.ts'
import { listMembers, MAX_MEMBERS, MAX_ROLES, type Member, type NamedMember, saveMember } from './members.ts'
import { ownRole } from './names.ts'

/** Those who left stay listed for a while, so that their last messages are still let in. */
export const MAX_LISTED = 2 * MAX_MEMBERS

const bare = ({ pubkey, name, state, since, at, roles, relays }: Member): Member => ({
  pubkey,
  name,
  state,
  since,
  at,
  roles,
  relays,
})

export async function sendRoster(
  tx: Transaction,
  home: Home,
  channel: Channel,
  recipients: readonly string[],
): Promise<void> {
  const { uid: id, name, version, closedAt } = channel
  const listed = (await listMembers(tx, channel.id)).map(bare)
  for (const recipient of recipients) {
    // Someone who is out learns only that.
    const members = listed.some(({ pubkey }) => pubkey === recipient) ? listed : []
    const rumor = extensionRumor(home.keys, { type: 'roster', id, name, version, closedAt, members })
    await enqueue(tx, { topic: 'roster', subject: String(channel.id), recipient, rumor, policy: 'notice' })
  }
}

/** Members take the roster with the highest version. A count alone would repeat after a restore, and a date does not. */
export const nextVersion = ({ version }: Channel): number => Math.max(version + 1, Date.now())

/** Raises the version, and tells every member and those in `also`. */
export async function publishRoster(
  tx: Transaction,
  home: Home,
  id: number,
  also: readonly string[] = [],
): Promise<void> {
  await tx.run('UPDATE channels SET version = ? WHERE id = ?', nextVersion(await getChannel(tx, id)), id)
  const members = await listMembers(tx, id)
  const gone = members.filter(({ state }) => state === 'left').sort((one, other) => other.at - one.at)
  for (const { pubkey } of gone.slice(MAX_LISTED - MAX_MEMBERS)) await dropMember(tx, id, pubkey)
  await sendRoster(tx, home, await getChannel(tx, id), [...othersOf(members, home), ...also])
}

const othersOf = (members: readonly NamedMember[], home: Home): string[] =>
  members
    .filter(({ pubkey, state, shutOut }) => pubkey !== home.keys.pubkey && state !== 'left' && !shutOut)
    .map(({ pubkey }) => pubkey)

export async function describeSelf(
  db: Reader,
  home: Home,
  channel: Channel,
): Promise<Pick<Member, 'pubkey' | 'name' | 'roles' | 'relays'>> {
  const seats = await db.all<{ key: string; role: string | null }>(
    'SELECT key, role FROM readers WHERE channel = ? AND (public OR role IS NOT NULL) ORDER BY role IS NULL, key',
    channel.id,
  )
  const roles = [...new Set(seats.flatMap(({ key, role }) => role ?? ownRole(key) ?? []))].slice(0, MAX_ROLES)
  const meeting = (await meetingRelays.read(db))[channel.creator ?? '']
  const relays = usableRelays([...(meeting ? [meeting] : []), ...(await home.relays(db))])
  return { pubkey: home.keys.pubkey, name: await config.name.read(db), roles, relays }
}

/** Tells everyone if my name, state, roles or relays have changed, and otherwise only those in `also`. */
export async function announce(
  tx: Transaction,
  home: Home,
  channel: Channel,
  also: readonly string[] = [],
): Promise<void> {
  const members = await listMembers(tx, channel.id)
  const before = members.find(({ pubkey }) => pubkey === home.keys.pubkey)
  if (!before) return
  const state = channel.state === 'left' ? 'left' : 'joined'
  const now: Member = { ...before, ...(await describeSelf(tx, home, channel)), state }
  const hasSpoken = before.at !== 0
  const changed = !hasSpoken || JSON.stringify(now) !== JSON.stringify(before)
  const at = changed ? Math.max(Date.now(), before.at + 1) : before.at
  if (changed) await saveMember(tx, channel.id, { ...now, at })

  const creator = channel.creator as string
  const others = othersOf(members, home)
  let recipients = changed ? others : others.filter((pubkey) => also.includes(pubkey))
  // The creator learns that I am leaving even if I have shut them out, and is the only one to learn that I declined.
  if (state === 'left') recipients = hasSpoken ? [...new Set([creator, ...recipients])] : [creator]
  const { name, since, roles, relays } = now
  for (const recipient of recipients) {
    const rumor = extensionRumor(home.keys, {
      type: 'member',
      id: channel.uid,
      creator,
      name,
      since,
      at,
      state,
      roles,
      relays,
    })
    await enqueue(tx, { topic: 'member', subject: String(channel.id), recipient, rumor, policy: 'notice' })
  }
}

export async function stopTelling(tx: Transaction, channel: number, recipient: string): Promise<void> {
  await stopSending(tx, channel, recipient)
  for (const topic of ['roster', 'member']) await withdraw(tx, { topic, subject: String(channel), recipient })
}

/** What they sent and is not yet in the log never will be. */
export async function stopHearing(tx: Transaction, channel: number, pubkey: string): Promise<void> {
  const sql = 'UPDATE in_streams SET release_at = NULL WHERE pubkey = ? AND channel = ? RETURNING key'
  for (const { key } of await tx.all<{ key: number }>(sql, pubkey, channel)) {
    await tx.run('DELETE FROM parts WHERE stream = ?', key)
    await withdraw(tx, { topic: 'gaps', subject: String(key), recipient: pubkey })
  }
  await tx.run('DELETE FROM offers WHERE pubkey = ? AND channel = ?', pubkey, channel)
}

export async function dropMember(tx: Transaction, channel: number, pubkey: string): Promise<void> {
  await stopTelling(tx, channel, pubkey)
  await stopHearing(tx, channel, pubkey)
  await tx.run('DELETE FROM members WHERE channel = ? AND pubkey = ?', channel, pubkey)
}
