// What I tell a sender: which of their messages are in the log, and which parts I lack.
import { extensionRumor } from '../../contacts/wire.ts'
import { enqueue, type OutboxKey, type Policy, queuedRumor, revise, withdraw } from '../../courier/outbox.ts'
import { partsMask } from '../../courier/parts.ts'
import { COURIER_TIMING } from '../../courier/timing.ts'
import type { Rumor } from '../../crypto/event.ts'
import type { Transaction } from '../../store/store.ts'
import { outcomeOf } from '../messages.ts'
import { GAP_WINDOW, MAX_NAMED } from '../wire.ts'
import { heldBetween, UNNAMED_MESSAGE } from './held.ts'
import { type IncomingStream, isMissing, type NumberRange, runsOf, type SyncQuestion } from './stream.ts'

/** How many runs a sync from version 1.0 is told of at once. */
const MAX_RUNS = 10

/** The starts of messages' ids. */
interface NamedMessages {
  readonly kept: string[]
  readonly refused: string[]
}

/** A message that has come whole, or again. */
export interface Receipt {
  readonly n: number
  readonly id: string
  readonly kept: boolean
}

function keyOf({ key, source }: IncomingStream, topic: string, ...more: (string | number)[]): OutboxKey {
  return { topic, subject: [key, ...more].join(':'), recipient: source.sender }
}

/** Version 1.0 reads the numbers, and later ones read the ids. */
function queueAck(
  tx: Transaction,
  stream: IncomingStream,
  key: OutboxKey,
  [first, last]: NumberRange,
  ids: NamedMessages,
  policy: Policy,
): Promise<void> {
  const ack = { type: 'ack', stream: stream.id, first, last, refused: stream.refused, ids }
  return enqueue(tx, { ...key, rumor: extensionRumor(stream.source.home.keys, ack), policy })
}

/** Receipts are added to an acknowledgement that has yet to leave, so a whole batch costs one. */
export async function acknowledgeAll(tx: Transaction, stream: IncomingStream, receipts: Receipt[]): Promise<void> {
  const runs = runsOf(stream)
  const acks = new Map<string, { key: OutboxKey; run: NumberRange; ids: NamedMessages }>()
  for (const { n, id, kept } of receipts) {
    const run = runs.find(([, last]) => n <= last) ?? (runs.at(-1) as NumberRange)
    const key = keyOf(stream, 'ack', run[0], Math.floor(n / MAX_NAMED))
    const ack = acks.get(key.subject) ?? { key, run, ids: namedIn(await queuedRumor(tx, key)) }
    acks.set(key.subject, ack)
    const list = kept ? ack.ids.kept : ack.ids.refused
    if (!list.includes(id) && list.length < MAX_NAMED) list.push(id)
  }
  for (const { key, run, ids } of acks.values()) await queueAck(tx, stream, key, run, ids, 'once')
}

const namedIn = (ack: Rumor | undefined): NamedMessages =>
  ack ? JSON.parse(ack.content).ids : { kept: [], refused: [] }

export async function answerSync(tx: Transaction, stream: IncomingStream, sync: SyncQuestion): Promise<void> {
  const { channel, sender } = stream.source
  const ids: NamedMessages = { kept: [], refused: [] }
  const lacking: [number, string][] = []
  for (const [n, id] of sync.awaited ?? []) {
    const outcome = await outcomeOf(tx, channel.id, sender, id)
    if (outcome) ids[outcome].push(id)
    else lacking.push([n, id])
  }
  const all = runsOf(stream)
  const asked = sync.awaited ? [] : all.filter(([first, last]) => first <= last && last >= sync.floor)
  // The policy is `again`: if they had to ask, an acknowledgement may have been dropped for want of proof of work.
  for (const [index, run] of (asked.length > 0 ? asked.slice(0, MAX_RUNS) : all.slice(-1)).entries()) {
    await queueAck(tx, stream, keyOf(stream, 'ack', 'sync', index), run, ids, 'again')
  }

  stream.lastSync = sync.awaited ? { ...sync, awaited: lacking } : sync
  const gaps = await gapsRumor(tx, stream)
  if (!gaps) return withdrawGaps(tx, stream)
  // Like any repeat, it waits until the relays have been read: what seems to be missing may lie there.
  await enqueue(tx, { ...keyOf(stream, 'gaps'), rumor: gaps, policy: 'repeat', after: COURIER_TIMING.quiet })
}

async function withdrawGaps(tx: Transaction, stream: IncomingStream): Promise<void> {
  stream.lastSync = null
  await withdraw(tx, keyOf(stream, 'gaps'))
}

/** A sync can overtake what was sent before it, so the report is kept true, and held back while parts still come. */
export async function reviseGaps(tx: Transaction, stream: IncomingStream, receipts: Receipt[]): Promise<void> {
  if (!stream.lastSync) return
  const arrived = new Set(receipts.map(({ id }) => id))
  stream.lastSync = { ...stream.lastSync, awaited: stream.lastSync.awaited?.filter(([, id]) => !arrived.has(id)) }
  const gaps = await gapsRumor(tx, stream)
  await (gaps ? revise(tx, keyOf(stream, 'gaps'), gaps, COURIER_TIMING.quiet) : withdrawGaps(tx, stream))
}

/** The messages that the last sync asked after and that are not in the log, by number. Version 1.0 gives no ids. */
function lackingOf(stream: IncomingStream, { floor, last, awaited }: SyncQuestion): Map<number, string | undefined> {
  if (awaited) return new Map(awaited)
  const oldestMissing = stream.missing.find(([, end]) => end >= floor)?.[0] ?? stream.next
  const window = Array.from({ length: GAP_WINDOW }, (_, index) => Math.max(oldestMissing, floor) + index)
  const lacking = window.filter((n) => n <= last && (n >= stream.next || isMissing(stream, n)))
  return new Map(lacking.map((n) => [n, undefined]))
}

/** Undefined if nothing is lacking. */
async function gapsRumor(tx: Transaction, stream: IncomingStream): Promise<Rumor | undefined> {
  const lacking = lackingOf(stream, stream.lastSync as SyncQuestion)
  if (lacking.size === 0) return undefined
  const next = Math.min(...lacking.keys())
  const last = Math.min(Math.max(...lacking.keys()), next + GAP_WINDOW - 1)
  const held = new Map<number, number[]>()
  for (const { n, message, part } of await heldBetween(tx, stream, next, last)) {
    const wanted = lacking.get(n)
    if (wanted && message !== wanted && message !== UNNAMED_MESSAGE) continue
    held
      .set(n, held.get(n) ?? [])
      .get(n)
      ?.push(part)
  }
  // One in between that is in the log shows as having its part 0, so that it is not sent again.
  for (let n = next; n <= last; n++) if (!lacking.has(n)) held.set(n, [0])
  const have = Object.fromEntries([...held].map(([n, parts]) => [n, partsMask(parts)]))
  return extensionRumor(stream.source.home.keys, { type: 'gaps', stream: stream.id, next, last, have })
}
