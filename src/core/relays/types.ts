import type { Filter } from 'nostr-tools/filter'
import type { SignedEvent } from '../crypto/event.ts'
import type { Keys } from '../crypto/keys.ts'
import type { Timing } from './timing.ts'

export type { Filter }

/** NIP-42's answer to a challenge. */
export const AUTH_KIND = 22242
/** NIP-17's list of a person's relays. */
export const RELAY_LIST_KIND = 10050

export interface RelayAddress {
  readonly url: string
  /** The owner chose it, so it is exempt from the address guard. */
  readonly trusted: boolean
}

export type RelayTrouble =
  | 'unreachable'
  /** The recipient has no relay that we know of. */
  | 'no_address'
  | 'unsafe_address'
  | 'certificate'
  | 'timeout'
  | 'auth_refused'
  | 'rate_limited'
  | 'banned'
  | 'too_large'
  | 'too_old'
  | 'clock'
  | 'not_serving'
  | 'rubbish'
  | 'refused'

export interface RelayHealth {
  readonly url: string
  readonly connected: boolean
  /** In milliseconds. */
  readonly latency: number | null
  readonly trouble: RelayTrouble | null
  /** The relay's or the socket's own words: another person's text. */
  readonly detail: string | null
}

export interface Failure {
  readonly ok: false
  readonly trouble: RelayTrouble
  readonly detail: string
}

export type Published = { readonly ok: true } | Failure

export interface PublishOptions {
  /** Yields to other events. */
  readonly bulk?: boolean
  /** Takes the event back, unless it is already on the wire. */
  readonly signal?: AbortSignal
  /** Asked just before the event is written to the socket. False takes it back. */
  readonly mayLeave?: () => Promise<boolean>
}

export interface Inbox {
  /** When this relay was last read to its end, or 0 if never. History is read back to nine days before that. */
  lastReadAt?(): number
  /** Takes whatever the relay sent as an event, unchecked. */
  onEvent(event: unknown): void
  /** Awaited before each page of history, so that a slow reader is not buried. */
  ready(): Promise<void>
  /** The whole history has been handed over. It happens again after each reconnection. */
  onCaughtUp(): void
  /** The subscription's `state` has changed. */
  onState?(): void
}

/** `read` holds only while the connection on which the history ended is open. */
export type ReadingState = 'reading' | 'read' | 'failed'

export interface Fetched {
  readonly result: Published
  readonly events: SignedEvent[]
}

export interface Subscription {
  readonly state: ReadingState
  /** The relay's clock minus ours, if it gave its date. */
  readonly clockOffset: number | null
  /** Resolves when all that the relay had sent by now has been handed over, or the connection has ended. */
  flush(): Promise<void>
  /** Reads the history again. */
  rescan(): void
  close(): void
}

export interface PoolOptions {
  /** Whose wraps `subscribe` reads, and who answers a NIP-42 challenge in order to read them. */
  readonly keys: Keys
  /** For the proxy variables. */
  readonly env: NodeJS.ProcessEnv
  readonly onHealth?: (health: RelayHealth) => void
  readonly timing?: Partial<Timing>
}

/** Connections to many relays, opened on demand. No method throws because of what a relay does. */
export interface RelayPool {
  /** Resolves when the relay has answered for the event, or could not be made to. */
  publish(relay: RelayAddress, event: SignedEvent, options?: PublishOptions): Promise<Published>
  /** Delivers the wraps for `keys`, its history and then live, reconnecting until closed. */
  subscribe(relay: RelayAddress, inbox: Inbox): Subscription
  /** One page of verified events that match; empty if the relay does not answer. */
  query(relay: RelayAddress, filter: Filter): Promise<SignedEvent[]>
  /** `query`, for a caller who must tell silence from an empty answer. */
  fetch(relay: RelayAddress, filter: Filter): Promise<Fetched>
  /** Closes every socket, so that each is dialled afresh. */
  redial(): void
  close(): Promise<void>
}
