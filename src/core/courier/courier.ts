import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '../errors.ts'
import type { Home } from '../home.ts'
import { createPool } from '../relays/pool.ts'
import type { RelayPool } from '../relays/types.ts'
import type { Running } from '../store/duty.ts'
import { HOUR, MINUTE } from '../time.ts'
import { advertise } from './advertise.ts'
import { ClockWatch, coarseTime, recoverFromFastClock, recoverFromSlowClock, wasClockPutBack } from './clock.ts'
import { anyCameDue, anySetAside, forgetSetAside, retrySetAside } from './dispatch.ts'
import { type CourierHealth, readingsWanted } from './duty.ts'
import type { Directory, Handler } from './handler.ts'
import { Intake } from './intake.ts'
import { Listening } from './listening.ts'
import { advertised, forgetFormerRelays, myRelays } from './my-relays.ts'
import { Publisher } from './publisher.ts'
import { expireRows } from './rows.ts'
import { rescans, trimSeen } from './seen.ts'
import { Sender } from './sender.ts'
import { pauseAfterFailure } from './states.ts'
import { COURIER_TIMING } from './timing.ts'

/** What other processes ask of the courier, by changing the store. */
interface Wishes {
  readonly rescans: number
  readonly readings: number
  /** The relays to advertise; empty for none. */
  readonly list: string
}

/** Outbox to relays, relays to handlers. It knows no feature. */
export class Courier implements Running {
  readonly #pool: RelayPool
  readonly #sender: Sender
  readonly #intake: Intake
  readonly #listening: Listening
  readonly #clock = new ClockWatch()
  readonly #timers = new Set<NodeJS.Timeout>()
  readonly #stopping = new AbortController()
  readonly #stopFollowing: () => Promise<void>
  #wishes?: Wishes
  /** What the quicker relays held is stored. It is reported once the work that waited for it is done too. */
  #historyIsStored = false
  #caughtUp = false
  #clockMayBeBack = true
  #tidiedAt?: number
  #drops = { count: 0, at: 0, waiting: false }
  #error?: { readonly text: string; readonly at: number }

  constructor(
    private readonly home: Home,
    private readonly handlers: readonly Handler[],
    private readonly directory: Directory,
    private readonly report: (health: CourierHealth) => void,
  ) {
    this.#pool = createPool({
      keys: home.keys,
      env: home.env,
      onHealth: (health) => this.#listening.noteHealth(health),
    })
    this.#intake = new Intake(home, handlers, directory, {
      onDropped: () => this.#rescanSoon(),
      onError: (error) => {
        this.#listening.forget()
        this.#fail(error)
      },
    })
    this.#listening = new Listening(home, this.#pool, this.#intake, {
      onChange: () => this.#onRelaysChanged(),
      onConnected: () => void this.#sender.retryFailed().catch(this.#fail),
      onHistory: (url) => {
        advertise(home, this.#pool, url).catch(this.#fail)
        this.#later(COURIER_TIMING.stragglers, () => this.#finishCatchingUp())
      },
    })
    this.#sender = new Sender(home, new Publisher(home, this.#pool, handlers, directory), handlers, {
      givesWay: () => this.#intake.hasBacklog,
      relaysAreRead: () => this.#listening.readAt !== null,
      onError: this.#fail,
    })
    this.#later(COURIER_TIMING.catchUp, () => this.#sender.startRepeating())
    this.#sender.retryFailed().catch(this.#fail)
    this.#stopFollowing = home.store.follow(() => this.#look(), this.#fail)
  }

  async stop(): Promise<void> {
    this.#stopping.abort()
    for (const timer of this.#timers) clearTimeout(timer)
    await this.#stopFollowing()
    // The last change may have come while it rested.
    await this.#tick().catch(this.#fail)
    await this.#intake.stop()
    await this.#sender.stop()
    await this.#pool.close()
    await this.#listening.save().catch(this.#fail)
  }

  get #stopped(): boolean {
    return this.#stopping.signal.aborted
  }

  readonly #fail = (error: unknown): void => {
    this.#error = { text: messageOf(error), at: performance.now() }
    this.#report()
  }

  #report(): void {
    const listening = this.#listening
    const reading = coarseTime()
    this.#noticeJump()
    this.report({
      // Not while every relay is being dialled again, or a command would say that it could not look.
      caughtUp: this.#caughtUp && (listening.anyIsRead || listening.allHaveEnded),
      listening: listening.anyIsRead,
      readAt: listening.readAt,
      confirmedTime: this.#clock.isConfirmed(listening.clockOffsets) ? reading : null,
      mayGiveUp: this.#mayGiveUp(),
      relays: listening.health,
      error: this.#error && performance.now() - this.#error.at < MINUTE ? this.#error.text : null,
    })
  }

  #later(delay: number, action: () => void): void {
    if (this.#stopped) return
    const timer = setTimeout(() => {
      this.#timers.delete(timer)
      action()
    }, delay)
    this.#timers.add(timer)
  }

  #onRelaysChanged(): void {
    if (this.#stopped) return
    if (this.#listening.allHaveEnded) this.#finishCatchingUp()
    this.#report()
  }

  #finishCatchingUp(): void {
    if (this.#historyIsStored) return
    void this.#intake.stored().then(() => {
      if (this.#historyIsStored || this.#stopped) return
      this.#historyIsStored = true
      this.home.store.doorbell.ring()
    })
  }

  /** After a jump or a sleep, neither the sockets nor the dates that they gave can be relied on. */
  #noticeJump(): void {
    if (!this.#clock.hasJumped()) return
    this.#clockMayBeBack = true
    this.#pool.redial()
  }

  /** Less soon each time: a full disk or a lasting flood would otherwise have the history read without a break. */
  #rescanSoon(): void {
    if (this.#drops.waiting) return
    const count = performance.now() - this.#drops.at > 10 * MINUTE ? 1 : this.#drops.count + 1
    this.#drops = { count, at: performance.now(), waiting: true }
    this.#later(pauseAfterFailure(count), () => {
      this.#drops.waiting = false
      this.#listening.rescan()
    })
  }

  /** Runs after every change to the store, and every few seconds. */
  async #look(): Promise<void> {
    this.#noticeJump()
    await this.#followWishes()
    try {
      await this.#recoverClock()
      await this.#admitDatedAhead()
      if (this.#historyIsStored) await this.#doTimedWork()
    } catch (error) {
      this.#fail(error)
    }
    if (this.#historyIsStored && !this.#caughtUp) {
      this.#caughtUp = true
      this.#sender.startRepeating()
    }
    this.#report()
    // One question makes a dozen changes, and none of this is urgent enough to run after each.
    if (this.#caughtUp) await sleep(COURIER_TIMING.rest, null, { signal: this.#stopping.signal }).catch(() => {})
  }

  async #followWishes(): Promise<void> {
    const { store } = this.home
    const [urls, rescanCount, readings, shown] = await Promise.all([
      myRelays(this.home),
      rescans.read(store),
      readingsWanted.read(store),
      advertised.read(store),
    ])
    const wishes = { rescans: rescanCount, readings, list: shown ? urls.join() : '' }
    const before = this.#wishes ?? wishes
    this.#wishes = wishes
    if (before.rescans !== wishes.rescans) this.#listening.rescan()
    if (before.readings !== wishes.readings) this.#listening.prove().catch(this.#fail)
    if (before.list !== wishes.list) {
      const known = this.#listening.health.filter(({ url }) => urls.includes(url))
      for (const { url } of known) advertise(this.home, this.#pool, url).catch(this.#fail)
    }
    await this.#listening.follow(urls)
  }

  async #recoverClock(): Promise<void> {
    if (!this.#clockMayBeBack) return
    const { store, keys } = this.home
    if (await wasClockPutBack(store)) {
      await store.transaction((tx) => recoverFromFastClock(tx, keys.pubkey, this.directory))
    }
    this.#clockMayBeBack = false
  }

  /** Their time comes by itself, or when one of the two clocks is put right. */
  async #admitDatedAhead(): Promise<void> {
    if (!(await anyCameDue(this.home.store))) return
    await this.home.store.transaction((tx) => retrySetAside(tx, this.handlers))
    this.#rescanSoon()
  }

  async #doTimedWork(): Promise<void> {
    const { store } = this.home
    // What failed before may work now, as after an update.
    if (!this.#caughtUp && (await anySetAside(store))) await store.transaction((tx) => retrySetAside(tx, this.handlers))
    await this.#tick()
    const isTimeToTidy = this.#tidiedAt === undefined || Math.abs(Date.now() - this.#tidiedAt) > HOUR
    if (isTimeToTidy && this.#mayGiveUp()) await this.#tidy()
  }

  async #tick(): Promise<void> {
    const { store } = this.home
    if (!this.#historyIsStored || !this.#listening.anyIsRead || this.#intake.hasBacklog) return
    for (const handler of this.handlers) {
      if (await handler.isDue?.(store)) await store.transaction(async (tx) => handler.tick?.(tx))
    }
  }

  /** Otherwise a question could be given up while its answer waits on a relay, or by a clock that is days fast. */
  #mayGiveUp(): boolean {
    this.#noticeJump()
    return this.#listening.isComplete && this.#clock.isConfirmed(this.#listening.clockOffsets)
  }

  async #tidy(): Promise<void> {
    const isFirst = this.#tidiedAt === undefined
    this.#tidiedAt = Date.now()
    if (!isFirst) this.#listening.prove().catch(this.#fail)
    await this.home.store.transaction(async (tx) => {
      // The clock can jump at any moment, so it is read once, and that reading is confirmed before it is used.
      const now = Date.now()
      if (!this.#mayGiveUp()) return
      await recoverFromSlowClock(tx, this.handlers, now)
      await expireRows(tx, this.handlers, now)
      for (const handler of this.handlers) await handler.tidy?.(tx, now)
      await forgetSetAside(tx, now)
      await forgetFormerRelays(tx, now)
      await trimSeen(tx)
    })
    await this.#listening.save()
  }
}
