import { existsSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs'
import writeFileAtomic from 'write-file-atomic'
import { attempt, hasCode } from '../errors.ts'
import { parseJson } from '../text.ts'
import { SECOND } from '../time.ts'
import { isLocked, type Lock, lockPath, tryLock } from './lock.ts'
import type { Store } from './store.ts'

export interface Running {
  stop(): Promise<void>
}

/** Starts the work. `report` publishes its health to every process. */
export type Work<Health> = (report: (health: Health) => void) => Running

const BEAT = 2 * SECOND
const STALE = 3 * BEAT

/** Work that one process per identity does, such as the courier, with a heartbeat that carries its health. */
export class Duty<Health> {
  /** With `coverSuspended`, others do the work while its holder is suspended, so the work must be safe to do twice. */
  constructor(
    private readonly name: string,
    private readonly coverSuspended = false,
  ) {}

  /** What the live holder last reported; undefined when nobody is doing the work. */
  async health({ dir }: Store): Promise<Health | undefined> {
    const file = [this.#beatFile(dir), this.#coverFile(dir)].find(isFresh)
    const health = file && attempt(() => parseJson(readFileSync(file, 'utf8')))
    return health && (await isLocked(dir, this.name)) ? (health as Health) : undefined
  }

  /** Whether its holder has stopped beating without letting go, as after Ctrl+Z. */
  async isSuspended({ dir }: Store): Promise<boolean> {
    const file = this.#beatFile(dir)
    return existsSync(file) && !isFresh(file) && isLocked(dir, this.name)
  }

  /** Does the work if nobody holds it; otherwise gives undefined. */
  async take(store: Store, work: Work<Health>): Promise<Running | undefined> {
    await store.checkVersion()
    const lock = await tryLock(store.dir, this.name)
    return lock && perform(store, this.#beatFile(store.dir), work, lock)
  }

  /** Does the work as soon as nobody else does. */
  standBy(store: Store, work: Work<Health>): Running {
    const beatFile = this.#beatFile(store.dir)
    let held: Running | undefined
    let cover: Running | undefined
    let suspect = false
    let checking: Promise<void> | undefined

    const check = async (): Promise<void> => {
      held = await this.take(store, work)
      // A holder that has only just taken the lock has no heartbeat yet, so a missing one must be seen twice.
      const suspended = !held && !isFresh(beatFile) && (suspect || existsSync(beatFile))
      suspect = !isFresh(beatFile)
      if (suspended && this.coverSuspended) cover ??= perform(store, this.#coverFile(store.dir), work)
      else {
        await cover?.stop()
        cover = undefined
      }
      if (held) rest()
    }
    const wake = (): void => {
      checking ??= check()
        .catch(() => {})
        .finally(() => {
          checking = undefined
        })
    }
    const timer = setInterval(wake, BEAT)
    // A holder that ends cleanly removes its heartbeat and rings.
    const unlisten = store.doorbell.listen(() => existsSync(beatFile) || wake())
    const rest = (): void => {
      clearInterval(timer)
      unlisten()
    }
    wake()
    return {
      async stop() {
        rest()
        await checking
        await Promise.all([held?.stop(), cover?.stop()])
      },
    }
  }

  #beatFile(dir: string): string {
    return lockPath(dir, `${this.name}.beat`)
  }

  #coverFile(dir: string): string {
    return lockPath(dir, `${this.name}.cover`)
  }
}

function perform<Health>(store: Store, file: string, work: Work<Health>, lock?: Lock): Running {
  let reported = 'null'
  let written = ''
  let stopped = false
  // By our clock, which is the one that judges it. A network's file system has its own.
  const touch = (): void => utimesSync(file, new Date(), new Date())
  const write = (): void => {
    writeFileAtomic.sync(file, reported, { mode: 0o600, fsync: false })
    touch()
    written = reported
  }
  // Windows refuses to replace a file that another process is reading, so a beat makes up for a failed write.
  const beat = (): void => (written === reported && existsSync(file) ? touch() : write())
  // A heartbeat that cannot be written, as on a full disk, must not stop the work.
  attempt(write)
  const timer = setInterval(() => {
    attempt(beat)
    // After an upgrade the duty must pass to a process of the new version.
    store.checkVersion().catch((error) => (hasCode(error, 'store_moved_on') ? stop() : undefined))
  }, BEAT)
  const running = work((health) => {
    const text = JSON.stringify(health)
    if (stopped || text === reported) return
    reported = text
    attempt(write)
    store.doorbell.ring()
  })
  const finish = async (): Promise<void> => {
    await running.stop()
    stopped = true
    clearInterval(timer)
    attempt(() => rmSync(file, { force: true }))
    await lock?.release()
    store.doorbell.ring()
  }
  let stopping: Promise<void> | undefined
  const stop = (): Promise<void> => {
    stopping ??= finish()
    return stopping
  }
  return { stop }
}

function isFresh(file: string): boolean {
  return Math.abs(Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0)) < STALE
}
