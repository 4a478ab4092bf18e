import { existsSync, type FSWatcher, readFileSync, watch, writeFileSync } from 'node:fs'
import { attempt } from '../errors.ts'
import { SECOND } from '../time.ts'

const POLL = 5 * SECOND

/** A watched file that says "look at the store again". It holds only who rang last, so a missed ring costs only time. */
export class Doorbell {
  readonly #listeners = new Set<() => void>()
  readonly #me = Math.random().toFixed(15)
  #watcher?: FSWatcher
  #poll?: NodeJS.Timeout
  /** Rises whenever another process may have changed the store. */
  outsideRings = 0

  constructor(private readonly file: string) {}

  ring(): void {
    this.#touch()
    this.#notify()
  }

  /** Calls the listener after every change by any process, and on a slow poll. Returns how to stop. */
  listen(listener: () => void): () => void {
    if (this.#listeners.size === 0) this.#start()
    this.#listeners.add(listener)
    return () => {
      this.#listeners.delete(listener)
      if (this.#listeners.size > 0) return
      this.#watcher?.close()
      clearInterval(this.#poll)
    }
  }

  #start(): void {
    this.outsideRings++
    this.#poll = setInterval(() => this.#hearOthers(), POLL)
    if (!existsSync(this.file)) this.#touch()
    try {
      this.#watcher = watch(this.file, () => this.#isEcho() || this.#hearOthers()).on('error', () => {})
    } catch {
      // Out of watches: the poll still works.
    }
  }

  /** If my ring was the last, the listeners have looked since anyone else's. */
  #isEcho(): boolean {
    return attempt(() => readFileSync(this.file, 'utf8')) === this.#me
  }

  #touch(): void {
    try {
      writeFileSync(this.file, this.#me, { mode: 0o600, flag: existsSync(this.file) ? 'r+' : 'w' })
    } catch {
      // The change is already committed, and the poll will find it.
    }
  }

  #hearOthers(): void {
    this.outsideRings++
    this.#notify()
  }

  #notify(): void {
    for (const listener of [...this.#listeners]) listener()
  }
}
