// Offer, join, done, end: docs/protocol-pairing.md.
import { expectInvitation, inviteToChannel } from '../channels/membership.ts'
import { parseLabel, parseRole } from '../channels/names.ts'
import { requireClaim } from '../claim.ts'
import { config } from '../config.ts'
import { BASE_CAPABILITIES } from '../contacts/accepts.ts'
import { type Contact, chooseName, getContact, noteAccepts } from '../contacts/contacts.ts'
import { meetAt } from '../courier/meeting-relays.ts'
import { createCode, parseCode } from '../crypto/code.ts'
import { BridgeError, type NoDetails } from '../errors.ts'
import type { Home } from '../home.ts'
import { DEFAULT_RELAYS, usableRelays } from '../relays/url.ts'
import type { Transaction } from '../store/store.ts'
import { MINUTE, SECOND } from '../time.ts'
import { Meeting, type PairingNote } from './meeting.ts'
import { addPeer, removePeer } from './peers.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    code_wrong: NoDetails
    code_used: NoDetails
    code_expired: NoDetails
    code_own: NoDetails
    host_silent: NoDetails
    joiner_left: NoDetails
  }
}

const CODE_LIFETIME = 15 * MINUTE

export const PAIRING_TIMING = {
  /** The host prints the code before its offer is on a relay, and one relay may be slower than another. */
  offer: 4 * SECOND,
  /** For the other side's next note. */
  reply: 30 * SECOND,
  /** A host that was stalled reads a join and its withdrawal one after the other. */
  settle: 0.2 * SECOND,
  /** For a last note, which may fail. */
  parting: 2 * SECOND,
}

interface Side {
  readonly as?: string
  /** The reader who takes `role` in the shared channel. */
  readonly reader: string
  readonly role?: string
  readonly signal?: AbortSignal
}

export interface HostSide extends Side {
  /** A channel to share with whoever joins. */
  readonly channel?: string
  /** The address of this machine's own relay. */
  readonly lan?: string
}

export interface JoinSide extends Side {
  readonly relay?: string
}

export interface Paired {
  readonly contact: Contact
  /** The id of the channel that the two now share. */
  readonly channel?: string
  /** False if the other side is my peer, but never said that I am theirs. */
  readonly confirmed: boolean
}

export interface Hosting {
  readonly code: string
  readonly expiresAt: number
  /** Resolves to undefined if the signal aborts first. */
  readonly paired: Promise<Paired | undefined>
}

/** Gives a code at once, and waits for the other side: on `lan` if given, and otherwise on my relays. */
export async function hostPairing(home: Home, side: HostSide): Promise<Hosting> {
  const { keys, store } = home
  await requireClaim(store)
  // Checked before anyone is kept waiting. Who will join is not known yet, so the name must be free.
  if (side.as !== undefined) await chooseName(store, '', { as: side.as })
  if (side.role !== undefined) parseRole(side.role)
  if (side.channel !== undefined) parseLabel('channel', side.channel)
  const me = { name: await config.name.read(store), relays: [...(await home.relays())] }
  const code = createCode()
  const expiresAt = Date.now() + CODE_LIFETIME

  const wait = async (meeting: Meeting): Promise<Paired | undefined> => {
    await meeting.write({ type: 'pair_offer', ...me, expiresAt })
    const first = (): PairingNote<'pair_join'> | undefined =>
      meeting.notes('pair_join').find(({ sender }) => sender !== keys.pubkey)
    const join = await meeting.until(first, expiresAt - Date.now(), side.signal)
    const withdraw = (): Promise<void> =>
      meeting.write({ type: 'pair_done', peer: null }, PAIRING_TIMING.parting).catch(() => {})
    try {
      // The clock is read again because a timer stands still while the machine sleeps.
      if (!side.signal?.aborted && (!join || Date.now() > expiresAt)) throw new BridgeError('code_expired', {})
      if (join) return await conclude(meeting, join)
    } catch (error) {
      await withdraw()
      throw error
    }
    await withdraw()
    return undefined
  }
  /** Whoever turns out not to have joined is no peer here either. */
  const conclude = async (meeting: Meeting, join: PairingNote<'pair_join'>): Promise<Paired> => {
    const end = (): PairingNote<'pair_end'> | undefined =>
      meeting.notes('pair_end').find(({ sender }) => sender === join.sender)
    if (await meeting.until(end, PAIRING_TIMING.settle)) throw new BridgeError('joiner_left', {})
    const wasPeer = (await getContact(store, join.sender))?.peer
    const paired = await store.transaction((tx) => admit(tx, join))
    try {
      await meeting.write({ type: 'pair_done', peer: join.sender, channel: paired.channel }, PAIRING_TIMING.reply)
      // 1.0 confirms nothing, and waits only so long.
      if (!join.confirms) return { ...paired, confirmed: Date.now() - join.at < PAIRING_TIMING.reply }
      const ended = await meeting.until(end, PAIRING_TIMING.reply, side.signal)
      if (ended?.joined === false) throw new BridgeError('joiner_left', {})
      return { ...paired, confirmed: Boolean(ended) }
    } catch (error) {
      if (!wasPeer) await store.transaction((tx) => removePeer(tx, home, join.sender))
      throw error
    }
  }
  const admit = async (tx: Transaction, join: PairingNote<'pair_join'>): Promise<Omit<Paired, 'confirmed'>> => {
    const contact = await savePeer(tx, join, side.as, join.meets ? join.via : undefined)
    if (side.lan) await meetAt(tx, contact.pubkey, side.lan)
    const { channel, reader, role } = side
    if (channel === undefined) return { contact }
    return {
      contact,
      channel: await inviteToChannel(tx, home, { channel, pubkey: contact.pubkey, reader, role, theirRole: join.role }),
    }
  }
  return { code, expiresAt, paired: meet(home, code, side.lan ? [side.lan] : me.relays, wait) }
}

/** What the other side types. Unless the host waits on a default relay, they must be told where. */
export function joinLine(code: string, relays: readonly string[]): string {
  const usual = relays.some((url) => DEFAULT_RELAYS.includes(url))
  return `agentbridge join ${code}${usual ? '' : ` --relay ${relays[0]}`}`
}

/** `relay` is where the host waits, if that is not on a relay of mine. Both sides then keep listening there. */
export async function joinPairing(home: Home, typed: string, side: JoinSide): Promise<Paired> {
  const { keys, store } = home
  const { reader, signal } = side
  await requireClaim(store)
  const code = parseCode(typed)
  const role = side.role === undefined ? undefined : parseRole(side.role)
  const mine = await home.relays()
  const relay = side.relay && !mine.includes(side.relay) ? side.relay : undefined

  return meet(home, code, relay ? [relay] : mine, async (meeting) => {
    await meeting.read(signal)
    const offer = await meeting.until(() => meeting.notes('pair_offer')[0], PAIRING_TIMING.offer, signal)
    if (!offer) throw new BridgeError('code_wrong', {})
    if (offer.sender === keys.pubkey) throw new BridgeError('code_own', {})
    if (Date.now() > offer.expiresAt) throw new BridgeError('code_expired', {})
    if (side.as !== undefined) await chooseName(store, offer.sender, { as: side.as })
    const verdicts = (): PairingNote<'pair_done'>[] =>
      meeting.notes('pair_done').filter(({ sender }) => sender === offer.sender)
    // A withdrawal beats the verdict that came before it.
    const verdict = (): PairingNote<'pair_done'> | undefined =>
      verdicts().find(({ peer }) => peer === null) ?? verdicts()[0]
    const myEnd = meeting.notes('pair_end').find(({ sender }) => sender === keys.pubkey)
    if (myEnd) throw new BridgeError(myEnd.joined ? 'code_used' : 'code_expired', {})

    // A verdict that is there already may still be mine to collect, if an earlier try was cut off.
    if (verdict()?.peer && (await getContact(store, offer.sender))?.peer) throw new BridgeError('code_used', {})
    const relays = usableRelays(relay ? [relay, ...mine] : mine)
    const join = { name: await config.name.read(store), relays, meets: Boolean(relay), role, confirms: true }
    const sayEnd = (joined: boolean): Promise<void> =>
      meeting.write({ type: 'pair_end', joined }, PAIRING_TIMING.parting).catch(() => {})
    try {
      if (!verdict()) await meeting.write({ type: 'pair_join', ...join })
      const done = await meeting.until(verdict, PAIRING_TIMING.reply, signal)
      if (!done) throw new BridgeError('host_silent', {})
      if (done.peer === null) throw new BridgeError('code_expired', {})
      // Two hosts on one code means that someone else has it.
      const rival = meeting.notes('pair_offer').some(({ sender }) => sender !== offer.sender)
      if (done.peer !== keys.pubkey || rival) throw new BridgeError('code_used', {})
      const contact = await store.transaction(async (tx) => {
        const saved = await savePeer(tx, offer, side.as, relay)
        if (relay) await meetAt(tx, saved.pubkey, relay)
        if (done.channel) await expectInvitation(tx, home, { creator: saved.pubkey, id: done.channel, reader, role })
        return saved
      })
      await sayEnd(true)
      return { contact, channel: done.channel, confirmed: true }
    } catch (error) {
      if (!verdict() || verdict()?.peer === keys.pubkey) await sayEnd(false)
      throw error
    }
  })
}

async function meet<Result>(
  home: Home,
  code: string,
  relays: readonly string[],
  talk: (meeting: Meeting) => Promise<Result>,
): Promise<Result> {
  const meeting = await Meeting.open(home, code, relays)
  return talk(meeting).finally(() => meeting.close())
}

async function savePeer(
  tx: Transaction,
  note: PairingNote<'pair_offer' | 'pair_join'>,
  as?: string,
  meetingRelay?: string,
): Promise<Contact> {
  const changes = { relays: note.relays, trustedRelays: meetingRelay ? [meetingRelay] : undefined }
  const contact = await addPeer(tx, note.sender, { as, claimed: note.name }, changes)
  return (await noteAccepts(tx, note.sender, [...BASE_CAPABILITIES, ...note.accepts])) ?? contact
}
