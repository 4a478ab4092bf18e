// A home that was restored from an old backup has lost messages which it once acknowledged, and which the relays may have
// dropped since. It cannot tell a restore from an absence, so after either it tells each sender how far it has come.
import { extensionRumor } from '../../contacts/wire.ts'
import { enqueue } from '../../courier/outbox.ts'
import type { Home } from '../../home.ts'
import { setting } from '../../store/settings.ts'
import type { Transaction } from '../../store/store.ts'
import { DAY } from '../../time.ts'
import { getChannel } from '../channels.ts'
import { floorOf, streamTo } from '../deliveries.ts'
import { recipientsOf } from '../members.ts'
import type { ChannelWire } from '../schemas.ts'
import { channelTags, positionTag } from '../wire.ts'

const ABSENCE = 3 * DAY

const lastPresent = setting<number | null>('streams-read-at', null)

/** Call it regularly, once the relays have been read. */
export async function announceReturn(tx: Transaction, home: Home): Promise<void> {
  const since = await lastPresent.read(tx)
  await lastPresent.write(tx, Date.now())
  if (since === null || Date.now() - since < ABSENCE) return
  const sql = 'SELECT id, pubkey, channel, next FROM in_streams'
  for (const stream of await tx.all<{ id: string; pubkey: string; channel: number; next: number }>(sql)) {
    const channel = await getChannel(tx, stream.channel)
    const members = channel.state === 'open' ? await recipientsOf(tx, channel, home.keys.pubkey) : []
    if (!members.some(({ pubkey }) => pubkey === stream.pubkey)) continue
    const rumor = extensionRumor(home.keys, { type: 'returned', stream: stream.id, next: stream.next })
    await enqueue(tx, { topic: 'returned', subject: stream.id, recipient: stream.pubkey, rumor, policy: 'once' })
  }
}

/** If they lack what is no longer sent, a sync's floor shows them the gap. While anything is awaited, one repeats anyway. */
export async function receiveReturn(
  tx: Transaction,
  home: Home,
  sender: string,
  returned: ChannelWire<'returned'>,
): Promise<boolean> {
  const stream = await streamTo(tx, sender, returned.stream)
  if (!stream) return false
  const isAwaiting = (await floorOf(tx, stream.id)) !== undefined
  if (isAwaiting || returned.next > stream.last) return true
  const position = { stream: stream.id, n: stream.last + 1, floor: stream.last + 1 }
  const tags = [...channelTags(await getChannel(tx, stream.channel)), positionTag(sender, position)]
  const rumor = extensionRumor(home.keys, { type: 'sync', awaited: [] }, tags)
  await enqueue(tx, { topic: 'floor', subject: stream.id, recipient: sender, rumor, policy: 'once' })
  return true
}
