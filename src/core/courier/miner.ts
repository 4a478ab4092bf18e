import { setTimeout as sleep } from 'node:timers/promises'
import pLimit from 'p-limit'
import type { OutboxRow } from './rows.ts'
import { isRetry } from './states.ts'

/** After mining an announcement, it rests this many times as long. */
const REST = 9

/** Shares out proof of work, so that the owner's cores stay theirs. */
export class Miner {
  /** Apart, so that a request never holds up a message. */
  readonly #requests = pLimit(1)
  readonly #messages = pLimit(1)
  /** These join the messages one at a time, so what has never left waits for one of each at most. */
  readonly #retries = pLimit(1)
  readonly #announcements = pLimit(1)
  #restUntil = 0

  run<Result>(row: OutboxRow, signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    if (row.policy === 'request') return this.#requests(work)
    if (row.policy === 'announcement') return this.#announcements(() => this.#unhurried(signal, work))
    return isRetry(row) ? this.#retries(() => this.#messages(work)) : this.#messages(work)
  }

  /** There may be one for each of hundreds of contacts, and nobody waits for them. */
  async #unhurried<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    await sleep(Math.max(0, this.#restUntil - performance.now()), null, { signal })
    return this.#messages(async () => {
      const started = performance.now()
      const result = await work()
      this.#restUntil = performance.now() + REST * (performance.now() - started)
      return result
    })
  }
}
