// What any process can learn from, or ask of, whichever one is the courier.
import type { RelayHealth } from '../relays/types.ts'
import { Duty } from '../store/duty.ts'
import { setting } from '../store/settings.ts'
import type { Reader, Store, WaitOptions } from '../store/store.ts'
import { COURIER_TIMING } from './timing.ts'

export interface CourierHealth {
  /** What waited on the quicker relays is in the store, or no relay could be read. */
  readonly caughtUp: boolean
  /** Some relay has been read to its end, and is still connected. */
  readonly listening: boolean
  /**
   * All that the relays held at this time is in the store: one was read to its end, and the rest ended or failed. Null
   * while that does not hold, as after a lost connection.
   */
  readonly readAt: number | null
  /**
   * A time that has certainly come: the clock's recent reading, when a relay's date agrees with it or, where none gives
   * one, it has run for a day with no jump. Otherwise null.
   */
  readonly confirmedTime: number | null
  /** The relays have been read with nothing let go, and the clock is confirmed. */
  readonly mayGiveUp: boolean
  /** Each relay that is listened on. */
  readonly relays: readonly RelayHealth[]
  /** The last thing that went wrong on this machine, such as a full disk, for a minute afterwards. */
  readonly error: string | null
}

export const courierDuty = new Duty<CourierHealth>('courier', true)

/** When each relay was last known to be read to its end, by any courier. */
export const relaysReadAt = setting<Readonly<Record<string, number>>>('relays-read-at', {})

/** Rises each time that some process wants proof that nothing waits on the relays. */
export const readingsWanted = setting('readings-wanted', 0)

/** Null if no relay has ever been read. */
export async function lastReadAt(db: Reader): Promise<number | null> {
  const times = Object.values(await relaysReadAt.read(db)).filter((time) => time <= Date.now())
  return times.length > 0 ? Math.max(...times) : null
}

/** Waits a limited time for the courier to read what waited on the relays. False if it could read none. */
export async function awaitCaughtUp(store: Store): Promise<boolean> {
  const caughtUp = async (): Promise<CourierHealth | undefined> => {
    const health = await courierDuty.health(store)
    return health?.caughtUp ? health : undefined
  }
  return (await store.until(caughtUp, { timeout: COURIER_TIMING.catchUp }))?.listening ?? false
}

/** Waits until all that the relays held at `since` is in the store. With every relay down it waits on. */
export async function awaitRelaysRead(store: Store, since: number, options?: WaitOptions): Promise<boolean> {
  let askedAfter: number | undefined
  const isRead = async (): Promise<boolean> => {
    const readAt = (await courierDuty.health(store))?.readAt
    if (!readAt) return false
    // A time that has not come yet is from a clock that was put back.
    const isRecent = askedAfter === undefined ? readAt >= since && readAt <= Date.now() : readAt !== askedAfter
    if (isRecent && (readAt >= since || since > Date.now())) return true
    if (askedAfter === readAt) return false
    askedAfter = readAt
    await store.transaction(async (tx) => readingsWanted.write(tx, (await readingsWanted.read(tx)) + 1))
    return false
  }
  return Boolean(await store.until(isRead, options))
}

/**
 * Whether this time has passed for certain, since the clock itself may have jumped a moment ago. It is known before the
 * relays' history is read, so a handler may ask.
 */
export async function hasSurelyPassed(store: Store, time: number): Promise<boolean> {
  return time < Date.now() && time < ((await courierDuty.health(store))?.confirmedTime ?? 0)
}
