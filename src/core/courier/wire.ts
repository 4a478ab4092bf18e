// The courier's own messages, which belong to no feature. docs/protocol.md specifies them.
import { createRumor, type Rumor } from '../crypto/event.ts'

/** The kind of all that only this program speaks. Unknown types and fields are ignored. */
export const EXTENSION_KIND = 8060

export type CourierMessage =
  /** The notice with this rumor id is stored. */
  | { readonly type: 'noted'; readonly id: string }
  /** One chunk of the parcel whose header has the id `of`. */
  | { readonly type: 'piece'; readonly of: string; readonly part: number; readonly data: string }
  /** Of that parcel, only the parts in the mask `have` have come. */
  | { readonly type: 'missing'; readonly of: string; readonly have: string }
  /** My clock was fast, and is now right: what I dated up to this second is already written. */
  | { readonly type: 'clock'; readonly until: number }

export function courierRumor(pubkey: string, message: CourierMessage, created_at?: number): Rumor {
  return createRumor(pubkey, { kind: EXTENSION_KIND, tags: [], content: JSON.stringify(message), created_at })
}
