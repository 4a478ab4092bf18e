// What channels give the courier: where each kind of rumor goes, and the housekeeping.

import { claimed } from '../claim.ts'
import { acceptsIn, type Capability } from '../contacts/accepts.ts'
import type { Handler, Incoming } from '../courier/handler.ts'
import { type Rumor, tagValue, wholeNumber } from '../crypto/event.ts'
import type { Home } from '../home.ts'
import type { Transaction } from '../store/store.ts'
import { receiveAck, repair } from './acknowledgements.ts'
import { receiveDecision } from './admissions.ts'
import { accept, diskUse, isInTime, logRumor, MAX_DISK, type MessageSource, sourceOfRumor } from './arrivals.ts'
import { expireDeliveries, noteSent, renewDeliveries, restartSync, streamsTo, streamTo } from './deliveries.ts'
import { safeName } from './files/names.ts'
import { receiveFetched, receiveOffer } from './files/offers.ts'
import { tidyFiles } from './files/tidying.ts'
import { prune } from './history.ts'
import type { Listeners } from './listeners.ts'
import { outcomeOf } from './messages.ts'
import { announceChanges, forgetPromises, receiveMember, receiveRoster, renewRoster } from './notices.ts'
import { noteOurProgram } from './peer-program.ts'
import { type ChannelWire, readChannelWire } from './schemas.ts'
import { announceReturn, receiveReturn } from './streams/absence.ts'
import { dropOverdue, hasGapDue, receiveInStream, releaseGaps, type StreamMessage } from './streams/ordering.ts'
import { CHAT_KIND, FILE_KIND, readPosition } from './wire.ts'

export function channelsHandler(home: Home, listeners: Listeners): Handler {
  return {
    receive: (tx, incoming) => receive(tx, home, listeners, incoming),
    sent: (tx, key) => noteSent(tx, home, key),
    expired: (tx, key) => renewRoster(tx, home, key),
    clockWasSlow: renewDeliveries,
    isDue: async (db) => (await hasGapDue(db)) && claimed.read(db),
    tick: (tx) => releaseGaps(tx, home, listeners),
    async tidy(tx, now) {
      await expireDeliveries(tx, home, now)
      await prune(tx, home, now)
      await tidyFiles(tx, home, now)
      if (!(await claimed.read(tx))) return
      await dropOverdue(tx, home, listeners, now)
      await announceChanges(tx, home)
      await announceReturn(tx, home)
      await forgetPromises(tx, now)
    },
  }
}

async function receive(tx: Transaction, home: Home, listeners: Listeners, incoming: Incoming): Promise<boolean> {
  const { sender, rumor } = incoming
  const isChat = rumor.kind === CHAT_KIND || rumor.kind === FILE_KIND
  const message = isChat ? ({ type: 'chat' } as const) : readChannelWire(rumor)
  if (!message) return false
  if (sender === home.keys.pubkey) return message.type === 'membership' && receiveDecision(tx, home, message)
  if (message.type === 'ack' || message.type === 'gaps') return receiveReport(tx, home, incoming, message)
  // A home that only asks must not acknowledge what the home that answers would then never get.
  if (!(await claimed.read(tx))) return false
  switch (message.type) {
    case 'membership':
      return false
    case 'roster':
      return receiveRoster(tx, home, incoming, message)
    case 'member':
      return receiveMember(tx, home, incoming, message)
    case 'returned':
      return receiveReturn(tx, home, sender, message)
    case 'fetched':
      return receiveFetched(tx, home, incoming, message)
    default:
      return receiveWritten(tx, home, listeners, rumor, message)
  }
}

async function receiveReport(
  tx: Transaction,
  home: Home,
  { sender, rumor }: Incoming,
  report: ChannelWire<'ack' | 'gaps'>,
): Promise<boolean> {
  const stream = await streamTo(tx, sender, report.stream)
  if (!stream) return false
  const namesIds = report.type === 'ack' && report.ids !== undefined
  await noteProgram(tx, home, sender, stream.channel, namesIds ? ['receipts'] : [])
  await (report.type === 'ack' ? receiveAck(tx, home, stream, report, rumor) : repair(tx, stream, report))
  return true
}

async function receiveWritten(
  tx: Transaction,
  home: Home,
  listeners: Listeners,
  rumor: Rumor,
  message: StreamMessage,
): Promise<boolean> {
  const source = await sourceOfRumor(tx, home, rumor)
  if (!source || (message.type !== 'sync' && !isInTime(source, rumor))) return false
  const position = rumor.kind === FILE_KIND ? undefined : readPosition(rumor, home.keys.pubkey)
  if (!position) return message.type === 'chat' && receivePlain(tx, source, rumor)
  if (source.channel.peer) await noteProgram(tx, home, source.sender, source.channel.id, acceptsIn(rumor))
  await receiveInStream(tx, { ...source, listeners }, rumor, message, position)
  return true
}

/** From any NIP-17 client: unnumbered, so it is logged as it comes, and known again by its id alone. */
async function receivePlain(tx: Transaction, source: MessageSource, rumor: Rumor): Promise<boolean> {
  const { channel, sender } = source
  if (channel.kind !== 'direct') return false
  if (await outcomeOf(tx, channel.id, sender, rumor.id)) return true
  if (rumor.kind === FILE_KIND) await logFileLink(tx, source, rumor)
  else if (!(await receiveOffer(tx, source, rumor))) {
    await accept(tx, source, { rumor, manifest: { chunks: 0, pieces: [], size: 0 } })
  }
  return true
}

/** NIP-17's file lies on a web server of the sender's choosing. It is never fetched, but its reader must know of it. */
async function logFileLink(tx: Transaction, source: MessageSource, rumor: Rumor): Promise<void> {
  if ((await diskUse(tx, source.sender)) > MAX_DISK) return
  const address = rumor.content
  const name = safeName(address.replace(/[?#].*/s, ''))
  const size = wholeNumber(tagValue(rumor, 'size')) ?? 0
  await logRumor(tx, source, rumor, { body: address, files: [{ name, size, path: null, problem: 'on_server' }] })
}

/** A peer who was trusted by hand turns out to run this program, so what I sent them can be asked after. */
async function noteProgram(
  tx: Transaction,
  home: Home,
  pubkey: string,
  channel: number,
  accepts: readonly Capability[],
): Promise<void> {
  if (!(await noteOurProgram(tx, pubkey, accepts))) return
  for (const stream of await streamsTo(tx, pubkey, channel)) await restartSync(tx, home, stream)
}
