// Receiving what roster.ts sends. Each function gives false for what it cannot place yet, which is then read again.
import { getContact } from '../contacts/contacts.ts'
import type { Incoming } from '../courier/handler.ts'
import { acknowledge } from '../courier/notices.ts'
import type { OutboxKey } from '../courier/outbox.ts'
import { reconsiderStrangers } from '../courier/seen.ts'
import { isPubkey } from '../crypto/keys.ts'
import type { Home } from '../home.ts'
import type { Transaction } from '../store/store.ts'
import { LIFETIME, MINUTE } from '../time.ts'
import { announceNewcomer } from './admissions.ts'
import { type Channel, getChannel, moveChannel, selectChannels, sharedChannel } from './channels.ts'
import { findMember, listMembers, MAX_MEMBERS, type Member, saveMember } from './members.ts'
import { enter } from './membership.ts'
import { noteOurProgram } from './peer-program.ts'
import { announce, dropMember, publishRoster, sendRoster, stopTelling } from './roster.ts'
import type { ChannelWire } from './schemas.ts'
import { type ChannelEvent, MEMBER } from './states.ts'

type Roster = ChannelWire<'roster'>

const MAX_INVITATIONS = 20

/** A member's latest statement wins, so one that is dated far ahead would beat all that they say afterwards. */
const plausible = (at: number): number => Math.min(at, Date.now() + 10 * MINUTE)

function isSound({ members }: Roster, creator: string): boolean {
  const keys = new Set(members.map(({ pubkey }) => pubkey))
  const hasValidKeys = keys.size === members.length && [...keys].every(isPubkey)
  const isWithinLimit = members.filter(({ state }) => state !== 'left').length <= MAX_MEMBERS
  // The roster that tells someone of their removal lists nobody.
  return hasValidKeys && isWithinLimit && (keys.size === 0 || keys.has(creator))
}

export async function receiveRoster(tx: Transaction, home: Home, incoming: Incoming, roster: Roster): Promise<boolean> {
  const creator = incoming.sender
  if (!(await getContact(tx, creator))?.peer || !isSound(roster, creator)) return false
  await noteOurProgram(tx, creator)
  const channel = (await sharedChannel(tx, creator, roster.id)) ?? (await addChannel(tx, creator, roster.id))
  if (!channel) return false
  if (roster.version > channel.version) await applyRoster(tx, home, channel, roster)
  return acknowledge(tx, home.keys, incoming, `roster:${channel.id}`)
}

/**
 * A channel that I hear of for the first time. It starts as `kicked`, and a roster that lists me then makes it an
 * invitation. If my removal arrives first, its version is kept, so the older invitation changes nothing.
 */
async function addChannel(tx: Transaction, creator: string, uid: string): Promise<Channel | undefined> {
  const unanswered = 'creator = ? AND c.name_key IS NULL AND active_at > ?'
  const waiting = await selectChannels(tx, unanswered, creator, Date.now() - LIFETIME)
  if (waiting.length >= MAX_INVITATIONS) return undefined
  const sql = "INSERT INTO channels (kind, state, creator, uid, active_at) VALUES ('shared', 'kicked', ?, ?, ?)"
  await tx.run(sql, creator, uid, Date.now())
  return sharedChannel(tx, creator, uid)
}

/** What a roster means for me, given my entry in it and the one that I had. */
function eventOf(entry: Member | undefined, known: Member | undefined, isClosed: boolean): ChannelEvent | undefined {
  if (!entry) return 'removal'
  if (isClosed) return 'closing'
  return entry.state !== 'left' && entry.since !== known?.since ? 'invitation' : undefined
}

async function applyRoster(tx: Transaction, home: Home, { id, closedAt }: Channel, roster: Roster): Promise<void> {
  const me = home.keys.pubkey
  const before = new Map((await listMembers(tx, id)).map((member) => [member.pubkey, member]))
  const myEntry = roster.members.find(({ pubkey }) => pubkey === me)
  const members = myEntry ? roster.members : []
  // Closing is final, whatever a later roster says.
  const closed = closedAt ?? (roster.closedAt === null ? null : plausible(roster.closedAt))
  // Until I accept, the channel goes by the creator's name for it.
  await tx.run(
    'UPDATE channels SET version = ?, closed_at = ?, name = iif(name_key IS NULL, ?, name) WHERE id = ?',
    ...[roster.version, closed, roster.name, id],
  )
  const event = eventOf(myEntry, before.get(me), closed !== null)
  const channel = event ? await moveChannel(tx, id, event) : await getChannel(tx, id)

  const listed = new Set(members.map(({ pubkey }) => pubkey))
  for (const pubkey of before.keys()) if (!listed.has(pubkey)) await dropMember(tx, id, pubkey)
  let hasNewcomer = false
  for (const member of members) {
    const known = before.get(member.pubkey)
    const isNewlyInvited = known?.since !== member.since
    hasNewcomer ||= isNewlyInvited
    if (member.pubkey === me) {
      // Only I speak for myself. A date of 0 records that I have not done so since this invitation.
      if (isNewlyInvited) await saveMember(tx, id, { ...member, at: 0 })
    } else if (isNewlyInvited || member.at > (known as Member).at) {
      await updateMember(tx, home, channel, known, { ...member, at: plausible(member.at) })
    }
  }
  if (channel.state === 'expected' && myEntry) await enter(tx, home, channel)
  else if (hasNewcomer) await reconsiderStrangers(tx)
}

async function updateMember(
  tx: Transaction,
  home: Home,
  channel: Channel,
  known: Member | undefined,
  member: Member,
): Promise<void> {
  const isNewlyInvited = known?.since !== member.since
  // Someone who is invited again was out in between, so what was written for them before must not leave.
  if (member.state === 'left' || (known && isNewlyInvited)) await stopTelling(tx, channel.id, member.pubkey)
  await saveMember(tx, channel.id, member)
  if (channel.state !== 'open' || member.state === 'left') return
  const hasJoined = member.state === 'joined' && (isNewlyInvited || known?.state !== 'joined')
  if (hasJoined) await announceNewcomer(tx, home, channel, member.pubkey)
  // Their roster may be older than my acceptance, and then they would write nothing to me.
  if (hasJoined || isNewlyInvited) await announce(tx, home, channel, [member.pubkey])
}

export async function receiveMember(
  tx: Transaction,
  home: Home,
  incoming: Incoming,
  said: ChannelWire<'member'>,
): Promise<boolean> {
  const channel = await sharedChannel(tx, said.creator, said.id)
  const known = channel && (await findMember(tx, channel.id, incoming.sender))
  if (!channel || !known || known.shutOut || said.since > known.since) return false
  const state = MEMBER[known.state][said.state]
  if (state && said.since === known.since && said.at > known.at) {
    const { name, roles } = said
    const relays = said.relays.length > 0 ? said.relays : known.relays
    await updateMember(tx, home, channel, known, { ...known, name, state, roles, relays, at: plausible(said.at) })
    // The creator passes it on: someone who declines tells nobody else, and an offline member may have missed it.
    if (channel.creator === home.keys.pubkey && state !== known.state) await publishRoster(tx, home, channel.id)
  }
  // A reply would dial an address from an invitation that I have not accepted.
  if (channel.state === 'invited') return true
  return acknowledge(tx, home.keys, incoming, `member:${channel.id}`)
}

/** A member who was away for a week must still learn who is out, or they would go on writing to them. */
export async function renewRoster(tx: Transaction, home: Home, expired: OutboxKey): Promise<void> {
  if (expired.topic !== 'roster') return
  const channel = await getChannel(tx, Number(expired.subject))
  const member = await findMember(tx, channel.id, expired.recipient)
  if (channel.state === 'open' && member?.state === 'joined') await sendRoster(tx, home, channel, [member.pubkey])
}

/** This is how fellow members who are not my contacts hear that my relays have changed. */
export async function announceChanges(tx: Transaction, home: Home): Promise<void> {
  const open = await selectChannels(tx, "kind = 'shared' AND state = 'open'")
  for (const channel of open) await announce(tx, home, channel)
}

/** An invitation that pairing promised, and that has not come in a week, never will. */
export async function forgetPromises(tx: Transaction, now: number): Promise<void> {
  const overdue = await selectChannels(tx, "state = 'expected' AND active_at < ?", now - LIFETIME)
  for (const { id } of overdue) await moveChannel(tx, id, 'expiry')
}
