// Running the courier, and learning how sending and reading are going.
import { type CourierHealth, courierDuty, lastReadAt, awaitCaughtUp as whenCaughtUp } from '../courier/duty.ts'
import {
  countUnsent,
  type DeliveryProgress,
  type OutboxKey,
  progressOf,
  progressOfAll,
  unsentTo,
} from '../courier/outbox.ts'
import { COURIER_TIMING } from '../courier/timing.ts'
import type { Home } from '../home.ts'
import type { RelayHealth, RelayTrouble } from '../relays/types.ts'
import type { WaitOptions } from '../store/store.ts'

export { startCourier, startCourierWhenSetUp } from '../bridge.ts'
export { parseRelays } from '../relays/url.ts'
export type { OutboxKey, RelayHealth, RelayTrouble }
export { COURIER_TIMING }

export interface SendResult {
  /** A relay has each of them. */
  readonly sent: boolean
  /** Why one has reached no relay, if a try has failed. */
  readonly trouble: RelayTrouble | null
}

/** Why "nothing new" cannot be said: no relay is being read. */
export interface RelaysUnread {
  /** When one last was; null if never. */
  readonly since: number | null
}

/** Undefined while no process is the courier. */
export function courierHealth(home: Home): Promise<CourierHealth | undefined> {
  return courierDuty.health(home.store)
}

/** Waits, ten seconds at most, for a running courier to read the relays. Gives undefined if it could read one. */
export async function awaitCaughtUp(home: Home): Promise<RelaysUnread | undefined> {
  return (await whenCaughtUp(home.store)) ? undefined : { since: await lastReadAt(home.store) }
}

/** As things stand now, with no wait. Undefined while a relay is being read, and in a home with no identity. */
export async function relaysUnread(home: Home): Promise<RelaysUnread | undefined> {
  if (!home.hasIdentity || (await courierHealth(home))?.listening) return undefined
  return { since: await lastReadAt(home.store) }
}

/** Waits until a relay has each of these rows, or for ten seconds. */
export async function awaitSent(
  home: Home,
  keys: readonly OutboxKey[],
  { timeout = COURIER_TIMING.sendWait, signal }: WaitOptions = {},
): Promise<SendResult> {
  let trouble: RelayTrouble | null = null
  const allAreSent = async (): Promise<boolean> => {
    const unsent = (await progressOfAll(home.store, keys)).filter((row) => row?.sends === 0)
    trouble = unsent.find((row) => row?.trouble)?.trouble ?? null
    return unsent.length === 0
  }
  const sent = Boolean(await home.store.until(allAreSent, { timeout, signal }))
  return { sent, trouble }
}

/** Waits only until each of these rows has been tried once. True if a relay has them all. */
export async function awaitTried(home: Home, keys: readonly OutboxKey[]): Promise<boolean> {
  const unsent = async (): Promise<DeliveryProgress[]> =>
    (await progressOfAll(home.store, keys)).flatMap((row) => (row?.sends === 0 ? row : []))
  await home.store.until(async () => (await unsent()).every((row) => row.trouble), { timeout: COURIER_TIMING.sendWait })
  return (await unsent()).length === 0
}

/** Undefined once it has been delivered or withdrawn. */
export function deliveryProgress(home: Home, key: OutboxKey): Promise<DeliveryProgress | undefined> {
  return progressOf(home.store, key)
}

/** What no relay has yet for one person, but for the chunks of large files. */
export function unsentFor(home: Home, pubkey: string): Promise<OutboxKey[]> {
  return unsentTo(home.store, pubkey)
}

/** How many messages no relay has yet. */
export function unsentCount(home: Home): Promise<number> {
  return countUnsent(home.store)
}

/** Waits until the courier has connected to this relay, or has failed to. */
export function awaitRelay(home: Home, url: string, options?: WaitOptions): Promise<RelayHealth | undefined> {
  const hasVerdict = (relay: RelayHealth): boolean => relay.url === url && (relay.connected || relay.trouble !== null)
  return home.store.until(async () => (await courierHealth(home))?.relays.find(hasVerdict), options)
}
