// Puts one sender's messages in order. What comes early is held, and only what is in the log is acknowledged.
import type { Rumor } from '../../crypto/event.ts'
import type { Home } from '../../home.ts'
import { withOverrides } from '../../overrides.ts'
import type { Reader, Transaction } from '../../store/store.ts'
import { LIFETIME, MINUTE, SECOND } from '../../time.ts'
import { logNotice } from '../announcements.ts'
import { accept, type MessageSource, manifestOf, sourceOf } from '../arrivals.ts'
import { getChannel } from '../channels.ts'
import { prunedBefore } from '../history.ts'
import type { Listeners } from '../listeners.ts'
import { outcomeOf } from '../messages.ts'
import type { ChannelWire } from '../schemas.ts'
import { type Position, readPosition, shortIdOf } from '../wire.ts'
import { type Assembled, firstWhole, hold, holdsHeader, takeWhole, UNNAMED_MESSAGE, waitingSince } from './held.ts'
import { acknowledgeAll, answerSync, type Receipt, reviseGaps } from './reports.ts'
import { type IncomingStream, isMissing, loadStream, noteArrival, reopen, saveStream, skipTo } from './stream.ts'

/** How long later messages wait for one of which no part arrives. */
const GAP_PATIENCE = withOverrides({ gap: MINUTE }).gap

export type StreamMessage = ChannelWire<'chunk' | 'sync'> | { readonly type: 'chat' }

export async function receiveInStream(
  tx: Transaction,
  source: MessageSource,
  rumor: Rumor,
  message: StreamMessage,
  { stream: id, n, floor }: Position,
): Promise<void> {
  const stream = await loadStream(tx, source, id)
  stream.floor = Math.max(stream.floor, floor)
  const wasNext = n === stream.next
  if (message.type === 'sync') await answerSync(tx, stream, { floor, last: n, awaited: message.awaited })
  else {
    const receipts = await (message.type === 'chat'
      ? takeHeader(tx, stream, rumor, n)
      : takeChunk(tx, stream, rumor, message, n))
    await report(tx, stream, receipts)
    const holdsMore = stream.held > 0 || n >= stream.next
    // A sign of the message that the others wait for starts their minute again.
    if (wasNext) stream.releaseAt = holdsMore ? Date.now() + GAP_PATIENCE : null
    else if (n >= stream.next) stream.releaseAt ??= Date.now() + GAP_PATIENCE
  }
  // The sender will not send those again, so once the relays have been read there is nothing to wait for.
  if (stream.floor > stream.next) stream.releaseAt = 0
  await saveStream(tx, stream)
}

async function report(tx: Transaction, stream: IncomingStream, receipts: Receipt[]): Promise<void> {
  await acknowledgeAll(tx, stream, receipts)
  await reviseGaps(tx, stream, receipts)
}

/** For a number that has passed. It is mostly a repeat, but may fill a gap, or come from a restored sender. */
async function earlierOutcome(
  tx: Transaction,
  stream: IncomingStream,
  rumor: Rumor,
  n: number,
  id: string,
): Promise<'kept' | 'refused' | undefined> {
  const { channel, sender } = stream.source
  const outcome = await outcomeOf(tx, channel.id, sender, id)
  if (outcome || isMissing(stream, n)) return outcome
  const wasPruned = rumor.created_at * SECOND < (await prunedBefore(tx))
  return wasPruned ? 'kept' : undefined
}

async function takeHeader(tx: Transaction, stream: IncomingStream, rumor: Rumor, n: number): Promise<Receipt[]> {
  const id = shortIdOf(rumor.id)
  const earlier = n < stream.next && (await earlierOutcome(tx, stream, rumor, n, id))
  if (earlier) {
    noteArrival(stream, n, earlier === 'kept')
    return [{ n, id, kept: earlier === 'kept' }]
  }
  const chunks = manifestOf(rumor)?.chunks ?? 0
  if (chunks === 0 && n <= stream.next) {
    const receipt = await logWhole(tx, stream, n, { rumor })
    return [receipt, ...(stream.held > 0 ? await logHeld(tx, stream, stream.next) : [])]
  }
  await hold(tx, stream, { n, message: id, part: 0, chunks, data: Buffer.from(JSON.stringify(rumor)) })
  return logHeld(tx, stream, n)
}

async function takeChunk(
  tx: Transaction,
  stream: IncomingStream,
  rumor: Rumor,
  { of, part, data }: ChannelWire<'chunk'>,
  n: number,
): Promise<Receipt[]> {
  if (n < stream.next) {
    const isWanted = of
      ? !(await earlierOutcome(tx, stream, rumor, n, of))
      : isMissing(stream, n) || (await holdsHeader(tx, stream, n))
    if (!isWanted) return []
  }
  await hold(tx, stream, { n, message: of ?? UNNAMED_MESSAGE, part, chunks: 0, data: Buffer.from(data, 'base64') })
  return logHeld(tx, stream, n)
}

async function logWhole(tx: Transaction, stream: IncomingStream, n: number, whole: Assembled): Promise<Receipt> {
  const late = isMissing(stream, n) || undefined
  const kept = await accept(tx, stream.source, { ...whole, manifest: manifestOf(whole.rumor), late })
  noteArrival(stream, n, kept)
  await noteOvertaken(tx, stream, whole.rumor, n)
  return { n, id: shortIdOf(whole.rumor.id), kept }
}

/** Numbers cannot keep a restored sender's messages in order, so those that this one has passed will be marked late. */
async function noteOvertaken(tx: Transaction, stream: IncomingStream, rumor: Rumor, n: number): Promise<void> {
  const { home, channel, sender } = stream.source
  const { after, floor = n } = readPosition(rumor, home.keys.pubkey) ?? {}
  if (after && floor < n && !(await outcomeOf(tx, channel.id, sender, after))) reopen(stream, [floor, n - 1])
}

/** Logs the message `from` if it is whole and its turn has come, and then each one that waited for it. */
async function logHeld(tx: Transaction, stream: IncomingStream, from: number): Promise<Receipt[]> {
  const receipts: Receipt[] = []
  for (let n = from; n <= stream.next; n = stream.next) {
    const whole = await takeWhole(tx, stream, n)
    if (whole.length === 0) break
    for (const message of whole) receipts.push(await logWhole(tx, stream, n, message))
  }
  return receipts
}

/** Marks the gap before `n` in the log, and logs what waited behind it. */
async function releaseFrom(tx: Transaction, stream: IncomingStream, n: number): Promise<void> {
  const { channel, from, sender } = stream.source
  await logNotice(tx, channel.id, { kind: 'gap', name: from, pubkey: sender, count: n - stream.next })
  skipTo(stream, n)
  await report(tx, stream, await logHeld(tx, stream, n))
}

async function releaseDue(tx: Transaction, stream: IncomingStream): Promise<void> {
  stream.releaseAt = null
  for (;;) {
    const whole = await firstWhole(tx, stream, stream.next + 1)
    if (stream.floor > stream.next) await releaseFrom(tx, stream, Math.min(stream.floor, whole ?? Infinity))
    else if (whole === undefined) return
    else {
      const releaseAt = (await waitingSince(tx, stream, whole)) + GAP_PATIENCE
      if (releaseAt <= Date.now()) await releaseFrom(tx, stream, whole)
      else {
        stream.releaseAt = releaseAt
        return
      }
    }
  }
}

interface StreamOwner {
  readonly key: number
  readonly id: string
  readonly pubkey: string
  readonly channel: number
}

/** Runs `work` on a stream whose sender may still write there, and drops what is held of any other. */
async function withStream(
  tx: Transaction,
  home: Home,
  listeners: Listeners,
  { key, id, pubkey, channel }: StreamOwner,
  work: (stream: IncomingStream) => Promise<void>,
): Promise<void> {
  const source = await sourceOf(tx, home, pubkey, await getChannel(tx, channel), 2 * LIFETIME)
  if (!source) return tx.run('DELETE FROM in_streams WHERE key = ?', key)
  const stream = await loadStream(tx, { ...source, listeners }, id)
  await work(stream)
  await saveStream(tx, stream)
}

/** A time further off than the patience was set on a clock that has since been put back. */
const DUE = 'SELECT key, id, pubkey, channel FROM in_streams WHERE release_at <= ?1 OR release_at > ?1 + ?2'

export async function hasGapDue(db: Reader): Promise<boolean> {
  return Boolean(await db.get(`${DUE} LIMIT 1`, Date.now(), GAP_PATIENCE))
}

/** Call it only once the relays have been read: what seems to be missing may lie there. */
export async function releaseGaps(tx: Transaction, home: Home, listeners: Listeners): Promise<void> {
  for (const owner of await tx.all<StreamOwner>(DUE, Date.now(), GAP_PATIENCE)) {
    await withStream(tx, home, listeners, owner, (stream) => releaseDue(tx, stream))
  }
}

/** After a week the sender has given up, so a message that is still incomplete becomes a gap, and its parts go. */
export async function dropOverdue(tx: Transaction, home: Home, listeners: Listeners, now: number): Promise<void> {
  const overdue = now - LIFETIME
  const sql =
    'SELECT key, id, pubkey, channel, max(n) AS n FROM parts JOIN in_streams ON key = stream WHERE at < ? GROUP BY key'
  for (const owner of await tx.all<StreamOwner & { n: number }>(sql, overdue)) {
    await withStream(tx, home, listeners, owner, async (stream) => {
      stream.floor = Math.max(stream.floor, owner.n + 1)
      await releaseDue(tx, stream)
    })
    await tx.run('DELETE FROM parts WHERE stream = ? AND at < ?', owner.key, overdue)
  }
}
