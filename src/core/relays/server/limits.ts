import { DAY } from '../../time.ts'

const MB = 1024 * 1024

export const LIMITS = {
  /** Of one event's frame. A frame of twice this size closes the socket. */
  eventBytes: 128 * 1024,
  /** Frames from one address: the sustained rate, and how many may come at once. */
  perSecond: 1000,
  burst: 10_000,
  connections: 1000,
  /** Loopback is exempt, since behind a reverse proxy everyone comes from there. */
  connectionsPerAddress: 100,
  subscriptions: 20,
  filters: 10,
  /** Events for one filter. */
  results: 5000,
  /** When either is full, new wraps are refused. What was accepted is never dropped early. */
  mailboxBytes: 256 * MB,
  storageBytes: 4096 * MB,
  /** For a wrap that names no earlier expiration. It is as long as a note that guards a restore asks to be kept. */
  retention: 90 * DAY,
  /** What may wait for a client that does not read, before it is disconnected. */
  backlogBytes: 32 * MB,
}

export type Limits = Readonly<typeof LIMITS>

/** A token bucket for each address. */
export class Rates {
  readonly #buckets = new Map<string, { tokens: number; at: number }>()

  constructor(private readonly limits: Limits) {}

  allows(address: string): boolean {
    const tokens = this.#tokens(address)
    this.#buckets.set(address, { tokens: tokens >= 1 ? tokens - 1 : tokens, at: performance.now() })
    return tokens >= 1
  }

  sweep(): void {
    for (const address of this.#buckets.keys()) {
      if (this.#tokens(address) === this.limits.burst) this.#buckets.delete(address)
    }
  }

  #tokens(address: string): number {
    const { burst, perSecond } = this.limits
    const bucket = this.#buckets.get(address)
    return bucket ? Math.min(burst, bucket.tokens + ((performance.now() - bucket.at) / 1000) * perSecond) : burst
  }
}
