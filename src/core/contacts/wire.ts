// The two rumor kinds of our own. docs/protocol.md specifies both.
import { EXTENSION_KIND } from '../courier/wire.ts'
import { createRumor, type Draft, type Rumor } from '../crypto/event.ts'
import type { Keys } from '../crypto/keys.ts'
import { toSeconds } from '../time.ts'
import { ACCEPTS_TAG } from './accepts.ts'

/** Permissions and tickets. AgentBridge 0.4 drops a message with an unknown field, so all that we add goes in tags. */
export const TICKET_KIND = 8059

export interface WireMessage {
  readonly type: string
  readonly [field: string]: unknown
}

/** The same message and time always give the same draft, which is how a reply is sent again. */
export function ticketDraft(message: WireMessage, tags: string[][] = [], time: number = Date.now()): Draft {
  const content = JSON.stringify({ v: 1, ...message })
  return { kind: TICKET_KIND, tags: [ACCEPTS_TAG, ...tags], content, created_at: toSeconds(time) }
}

export function ticketRumor(keys: Keys, message: WireMessage, tags?: string[][], time?: number): Rumor {
  return createRumor(keys.pubkey, ticketDraft(message, tags, time))
}

export function extensionRumor(keys: Keys, message: WireMessage, tags: string[][] = []): Rumor {
  return createRumor(keys.pubkey, { kind: EXTENSION_KIND, tags, content: JSON.stringify(message) })
}

/** Every message that concerns a team names the version of its roster that the sender has. */
export function teamTag({ id, version }: { readonly id: string; readonly version: number }): string[] {
  return ['team', id, String(version)]
}
