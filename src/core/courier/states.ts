// The life of an outbox row. Everything that this program repeats until it is acknowledged goes through it.
import { DAY, LIFETIME, MINUTE } from '../time.ts'
import { COURIER_TIMING } from './timing.ts'

/**
 * - `once`: published until a relay has it.
 * - `again`: the same, for a reply that was asked for a second time, and so mined like any retry.
 * - `repeat`: published with growing pauses, until its feature gets a reply and withdraws it.
 * - `notice`: repeats until the recipient's `noted` names it.
 * - `announcement`: a notice that must outlast a long absence. It repeats slowly, for a year.
 * - `request`: repeats too, but more slowly, since each try costs 22 bits.
 */
export type Policy = 'once' | 'again' | 'repeat' | 'notice' | 'announcement' | 'request'

/** A row exists only while it is `unsent` or `awaiting`. Its feature is told of the other three. */
export type DeliveryState = 'unsent' | 'awaiting' | 'done' | 'vetoed' | 'expired'
export type DeliveryEvent = 'published' | 'noted' | 'veto' | 'expiry'

type Lifecycle = Readonly<Record<'unsent' | 'awaiting', Readonly<Partial<Record<DeliveryEvent, DeliveryState>>>>>

const ENDINGS = { veto: 'vetoed', expiry: 'expired' } as const
const UNTIL_PUBLISHED: Lifecycle = {
  unsent: { published: 'done', ...ENDINGS },
  awaiting: { published: 'done', ...ENDINGS },
}
const UNTIL_WITHDRAWN: Lifecycle = {
  unsent: { published: 'awaiting', ...ENDINGS },
  awaiting: { published: 'awaiting', ...ENDINGS },
}
const UNTIL_NOTED: Lifecycle = {
  // A relay can take it and never say so, so even one that seems unsent can be noted.
  unsent: { published: 'awaiting', noted: 'done', ...ENDINGS },
  awaiting: { published: 'awaiting', noted: 'done', ...ENDINGS },
}

const LIFECYCLES: Readonly<Record<Policy, Lifecycle>> = {
  once: UNTIL_PUBLISHED,
  again: UNTIL_PUBLISHED,
  repeat: UNTIL_WITHDRAWN,
  notice: UNTIL_NOTED,
  announcement: UNTIL_NOTED,
  request: UNTIL_WITHDRAWN,
}

interface Standing {
  readonly policy: Policy
  /** How many times a relay has taken it. */
  readonly sends: number
}

/** Where an event takes a row; undefined if it changes nothing. */
export function nextState({ policy, sends }: Standing, event: DeliveryEvent): DeliveryState | undefined {
  return LIFECYCLES[policy][sends === 0 ? 'unsent' : 'awaiting'][event]
}

/** Its recipient may have had it before, so it is mined, and gives way to what has never left. */
export function isRetry({ policy, sends }: Standing): boolean {
  return sends > 0 || policy === 'again'
}

/** How long a row keeps trying. */
export function lifetimeOf(policy: Policy): number {
  return policy === 'announcement' ? 365 * DAY : LIFETIME
}

const jitter = (pause: number): number => Math.round(pause * (0.75 + Math.random() / 2))

export function pauseAfterSend(policy: Policy, sends: number): number {
  const { repeat, maxRepeat, announce } = COURIER_TIMING
  const slowFirst: Partial<Record<Policy, number>> = { request: 10 * MINUTE, announcement: announce }
  const first = slowFirst[policy] ?? repeat
  const longest = policy in slowFirst ? DAY : maxRepeat
  return jitter(Math.min(first * 4 ** (sends - 1), longest))
}

export function pauseAfterFailure(failures: number): number {
  return jitter(Math.min(COURIER_TIMING.retry * 2 ** (failures - 1), COURIER_TIMING.maxRetry))
}
