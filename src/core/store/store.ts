import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { LONGEST_TIMER, SECOND } from '../time.ts'
import type { SqliteConnection } from './connection.ts'
import { Database, type Transaction } from './database.ts'
import { Doorbell } from './doorbell.ts'
import { migrations } from './migrations/index.ts'
import { openMigrated } from './opening.ts'

export type { Reader, Transaction } from './database.ts'

export interface WaitOptions {
  readonly timeout?: number
  readonly signal?: AbortSignal
}

const LEISURE = SECOND / 4

/** A home's database. Every commit rings the doorbell, so do not start a transaction just to look. */
export class Store extends Database {
  readonly doorbell: Doorbell
  #lastCheck?: { readonly rings: number; readonly done: Promise<void> }

  private constructor(
    readonly dir: string,
    reader: SqliteConnection,
  ) {
    super(storeFile(dir), migrations.length, reader)
    this.doorbell = new Doorbell(join(dir, 'doorbell'))
  }

  static override async open(dir: string): Promise<Store> {
    mkdirSync(dir, { recursive: true, mode: 0o700 })
    return new Store(dir, await openMigrated(storeFile(dir), migrations))
  }

  override async transaction<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result> {
    const result = await super.transaction(work)
    this.doorbell.ring()
    return result
  }

  /**
   * Runs `look` now and after every change, never twice at once. Returns how to stop, which waits for a look in
   * progress and so must not be awaited from inside one. After an upgrade `onError` gets `store_moved_on` instead.
   */
  follow(look: () => Promise<void>, onError: (error: unknown) => void): () => Promise<void> {
    let running: Promise<void> | undefined
    let again = false
    const loop = async (): Promise<void> => {
      while (again) {
        again = false
        await this.#checkAfterOthers().then(look).catch(onError)
      }
      running = undefined
    }
    const wake = (): void => {
      again = true
      running ??= Promise.resolve().then(loop)
    }
    const unlisten = this.doorbell.listen(wake)
    wake()
    return async () => {
      unlisten()
      again = false
      await running
    }
  }

  /** For work that is not urgent. It looks a moment after each change, to stay out of the way of questions and messages. */
  followAtLeisure(look: () => Promise<void>, onError: (error: unknown) => void): () => Promise<void> {
    const stopping = new AbortController()
    let isFirst = true
    const stop = this.follow(async () => {
      const mayLook = isFirst || (await sleep(LEISURE, true, { signal: stopping.signal }).catch(() => false))
      isFirst = false
      if (mayLook) await look()
    }, onError)
    return () => {
      stopping.abort()
      return stop()
    }
  }

  /** Only another process can have migrated the store, so all followers share one check for each of their rings. */
  #checkAfterOthers(): Promise<void> {
    const rings = this.doorbell.outsideRings
    if (this.#lastCheck?.rings !== rings) this.#lastCheck = { rings, done: this.checkVersion() }
    return this.#lastCheck.done
  }

  /** Waits until `look` finds something. Gives undefined when the time runs out or the signal aborts. */
  async until<Found>(
    look: () => Promise<Found | undefined | false>,
    { timeout, signal }: WaitOptions = {},
  ): Promise<Found | undefined> {
    let found: Found | undefined
    let finish = (): void => {}
    let fail = (_error: unknown): void => {}
    const finished = new Promise<void>((resolve, reject) => {
      finish = resolve
      fail = reject
    })
    let timer: NodeJS.Timeout | undefined
    const stop = this.follow(async () => {
      found ??= (await look()) || undefined
      if (found !== undefined || signal?.aborted) finish()
      // Started after the first look, so that even a zero timeout gets one.
      else if (timeout !== undefined) timer ??= setTimeout(finish, Math.min(timeout, LONGEST_TIMER))
    }, fail)
    signal?.addEventListener('abort', finish)
    try {
      await finished
    } finally {
      signal?.removeEventListener('abort', finish)
      await stop()
      clearTimeout(timer)
    }
    return found
  }
}

export function storeFile(dir: string): string {
  return join(dir, 'state.db')
}
