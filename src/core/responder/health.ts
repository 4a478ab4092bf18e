// The responder's troubles, and telling the owner and other processes how it is doing.
import { isDeepStrictEqual } from 'node:util'
import { MINUTE } from '../time.ts'
import type { ResponderHealth } from './duty.ts'
import type { EngineTrouble } from './engine.ts'

export type HealthEvent = {
  readonly type: 'ready' | 'paused' | 'trouble' | 'recovered'
  readonly health: ResponderHealth
}

const LONGEST_PAUSE = 5 * MINUTE
/** Each report wakes every process, so the busy count of a question that takes an instant is never reported. */
const REPORT_DELAY = 150

/** After a trouble no question is taken for a while. The pause doubles each time that the trouble is still there. */
export class Setback {
  trouble?: EngineTrouble
  #count = 0
  #timer?: NodeJS.Timeout

  constructor(
    private readonly firstPause: number,
    private readonly onResume: () => void,
  ) {}

  get resting(): boolean {
    const left = (this.trouble?.resumesAt ?? 0) - Date.now()
    // Unless the vendor named the time, a longer wait than we set is from a clock that has been put back.
    return left > 0 && (left <= Math.max(LONGEST_PAUSE, this.firstPause) || this.trouble?.code === 'rate_limited')
  }

  suffer(trouble: EngineTrouble): void {
    // Questions that were running side by side meet the same trouble.
    if (this.resting) return
    const pause = Math.min(this.firstPause * 2 ** this.#count++, LONGEST_PAUSE)
    this.trouble = { ...trouble, resumesAt: Math.max(Date.now() + pause, trouble.resumesAt ?? 0) }
    // A longer wait, or a timer that fires a moment early, is left to the doorbell's slow poll.
    clearTimeout(this.#timer)
    this.#timer = setTimeout(this.onResume, pause + 10)
  }

  recover(): void {
    this.trouble = undefined
    this.#count = 0
    clearTimeout(this.#timer)
  }
}

export class HealthReporter {
  last?: ResponderHealth
  #timer?: NodeJS.Timeout

  constructor(
    private readonly report: (health: ResponderHealth) => void,
    private readonly onEvent?: (event: HealthEvent) => void,
  ) {}

  publish(health: ResponderHealth): void {
    const { last } = this
    if (isDeepStrictEqual(health, last)) return
    this.last = health
    const tell = (type: HealthEvent['type']): void => this.onEvent?.({ type, health })
    if (health.engine !== last?.engine || health.paused !== last.paused) tell(health.paused ? 'paused' : 'ready')
    if (!isDeepStrictEqual(health.trouble, last?.trouble ?? null)) tell(health.trouble ? 'trouble' : 'recovered')

    const onlyBusyChanged = isDeepStrictEqual({ ...last, busy: health.busy }, health)
    if (!onlyBusyChanged) this.report(health)
    else {
      this.#timer ??= setTimeout(() => {
        this.#timer = undefined
        this.report(this.last ?? health)
      }, REPORT_DELAY)
    }
  }

  stop(): void {
    clearTimeout(this.#timer)
  }
}
