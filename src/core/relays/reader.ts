import type { Keys } from '../crypto/keys.ts'
import { Connection, type ConnectionOptions, type Listener } from './connection.ts'
import { type Cursor, readHistory, wrapsFor } from './history.ts'
import type { Failure, Inbox, ReadingState, RelayAddress, Subscription } from './types.ts'

/** Keeps one relay's wraps coming: live first, so that nothing falls in a gap, and then the history. */
export class RelayReader implements Subscription {
  connection?: Connection
  trouble?: Failure
  state: ReadingState = 'reading'
  #closed = false
  #stale = false
  #redialling = false
  /** The round of authentication in which the wraps were last asked for. A later one may show more. */
  #round?: number
  readonly #cursor: Cursor = {}
  #live?: Listener
  #failures = 0
  #wake = (): void => {}

  constructor(
    readonly relay: RelayAddress,
    private readonly inbox: Inbox,
    private readonly options: ConnectionOptions & { readonly identity: Keys },
  ) {
    queueMicrotask(() => void this.#run())
  }

  get clockOffset(): number | null {
    return this.connection?.isOpen ? this.connection.clockOffset : null
  }

  rescan(): void {
    this.#stale = true
    this.#wake()
  }

  async flush(): Promise<void> {
    const { connection } = this
    const filter = { ...wrapsFor(this.options.identity.pubkey), limit: 1 }
    const result = await connection?.request(filter, { onEvent: (event) => this.inbox.onEvent(event) })
    if (result && !result.ok) connection?.close(result)
  }

  /** Starts again on a new socket, which brings the relay's date anew. */
  redial(): void {
    this.#failures = 0
    this.#redialling = true
    this.#enter('reading')
    this.connection?.close()
    this.#wake()
  }

  /** After sleep or a change of network: tests the socket, or dials without waiting out the pause. */
  revive(): void {
    this.#failures = 0
    if (this.connection?.isOpen) this.connection.check()
    else this.#wake()
  }

  close(): void {
    this.#closed = true
    this.connection?.close()
    this.#wake()
  }

  async #run(): Promise<void> {
    const { timing, onChange } = this.options
    while (!this.#closed) {
      const started = performance.now()
      this.#redialling = false
      const connection: Connection = new Connection(this.relay, {
        ...this.options,
        onChange: () => {
          if (this.#redialling) return
          if (connection.ended) this.trouble = connection.ended
          else if (connection.isOpen && this.trouble?.trouble === 'unreachable') this.trouble = undefined
          // One that was read and then dropped may well come straight back, with what it took meanwhile.
          if (connection.ended) this.#enter(this.state === 'read' ? 'reading' : 'failed')
          if (connection.ended || connection.auth.round > (this.#round ?? 0)) this.#wake()
          onChange?.()
        },
      })
      this.connection = connection
      await this.#follow(connection)
      if (performance.now() - started > timing.maxPause) this.#failures = 0
      if (!this.#redialling) await this.#pause()
    }
  }

  /** Resolves when the connection has ended. */
  async #follow(connection: Connection): Promise<void> {
    const { identity, timing, onChange } = this.options
    const { auth } = connection
    this.#round = undefined
    while (!connection.ended) {
      if (this.#round === undefined || this.#wasLetIn()) {
        this.#round = auth.round
        this.#stale = true
        if (this.state === 'read') this.#enter('reading')
        await this.#listen(connection)
        await auth.answer()
      } else if (this.#stale || this.#cursor.until !== undefined) {
        // Wraps are back-dated, so one that came while we were away may lie in the part already read.
        if (this.#cursor.until === undefined) this.#stale = false
        const result = await readHistory(connection, identity.pubkey, this.inbox, this.#cursor)
        await auth.answer()
        if (connection.ended || this.#wasLetIn() || (result.ok && this.#stale)) continue
        this.#round = auth.round
        this.trouble = result.ok ? undefined : result
        this.#enter(result.ok ? 'read' : 'failed')
        onChange?.()
        if (result.ok) this.inbox.onCaughtUp()
        else {
          // A page that did not come is asked for again, while new wraps still arrive.
          this.#stale ||= this.#cursor.until === undefined
          await this.#pause()
        }
      } else {
        await this.#sleep(timing.renew)
        if (auth.round > this.#round) this.#round = undefined
        else if (!this.#stale) await this.#listen(connection)
      }
    }
  }

  #enter(state: ReadingState): void {
    if (state === this.state || this.#closed) return
    this.state = state
    this.inbox.onState?.()
  }

  /** Opens the live subscription, and only then closes the one before it. */
  async #listen(connection: Connection): Promise<void> {
    const before = this.#live
    this.#live = { onEvent: (event) => this.inbox.onEvent(event), onEnd: (why) => connection.close(why) }
    const result = await connection.request({ ...wrapsFor(this.options.identity.pubkey), limit: 1 }, this.#live)
    if (before) connection.cancel(before)
    if (!result.ok && result.trouble !== 'timeout') connection.close(result)
  }

  /** Until it knew who we are, the relay may have been holding wraps back in silence. */
  #wasLetIn(): boolean {
    return this.#round === 0 && (this.connection?.auth.round ?? 0) > 0
  }

  #pause(): Promise<void> {
    const { pause, maxPause } = this.options.timing
    return this.#sleep(Math.min(pause * 2 ** this.#failures++, maxPause) * (0.5 + Math.random() / 2))
  }

  #sleep(delay: number): Promise<void> {
    if (this.#closed) return Promise.resolve()
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, delay)
      this.#wake = () => resolve(clearTimeout(timer))
    })
  }
}
