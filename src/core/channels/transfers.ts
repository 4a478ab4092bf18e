// Files on their way, in either direction.
import { unsentParts } from '../courier/parts.ts'
import { tagValue } from '../crypto/event.ts'
import type { Reader } from '../store/store.ts'
import { parseJson } from '../text.ts'
import { safeName } from './files/names.ts'

export interface Transfer {
  readonly direction: 'in' | 'out'
  readonly channelId: number
  /** The message's. One that is coming in enters the log only when it is whole. */
  readonly id: string
  /** Its first file's, or empty for a long body. */
  readonly name: string
  /** From 0 to 1. */
  readonly done: number
}

type ChunkedTransfer = Pick<Transfer, 'channelId' | 'done'> & { readonly rumor: string }

function describeTransfer(direction: Transfer['direction'], { channelId, done, rumor }: ChunkedTransfer): Transfer {
  const header = parseJson(rumor) as { id: string; tags: string[][] }
  const name = tagValue(header, 'file')
  return { direction, channelId, id: header.id, name: name === undefined ? '' : safeName(name), done }
}

export async function listTransfers(db: Reader): Promise<Transfer[]> {
  const arriving = await db.all<ChunkedTransfer>(
    `SELECT channel AS channelId, CAST(data AS TEXT) AS rumor, min(1, 1.0 *
       (SELECT count(*) FROM parts o WHERE o.stream = h.stream AND o.n = h.n AND o.part > 0) / chunks) AS done
     FROM parts h INDEXED BY parts_headers JOIN in_streams ON key = stream WHERE part = 0 AND chunks > 0`,
  )
  const parcels = await db.all<{ id: string; channelId: number; rumor: string; parts: number }>(
    `SELECT id, channel AS channelId, rumor, (SELECT count(*) FROM deliveries WHERE parcel = id) * (chunks + 1) AS parts
     FROM parcels WHERE chunks > 0`,
  )
  const leaving = await Promise.all(
    parcels.map(async (parcel) => ({ ...parcel, done: 1 - (await unsentParts(db, parcel.id)).count / parcel.parts })),
  )
  const offered = await db.all<Transfer>(
    "SELECT 'in' AS direction, channel AS channelId, id, name, 1.0 * received / max(size, 1) AS done FROM offers",
  )
  return [
    ...arriving.map((each) => describeTransfer('in', each)),
    ...leaving.filter(({ done }) => done < 1).map((each) => describeTransfer('out', each)),
    ...offered,
  ]
}
