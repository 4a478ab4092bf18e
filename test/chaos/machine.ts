// One person's machine: a home, a clock, and the processes that run there.
import { AsyncLocalStorage } from 'node:async_hooks'
import { cpSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import pLimit from 'p-limit'
import writeFileAtomic from 'write-file-atomic'
import { awaitCaughtUp } from '../../src/core/courier/duty.ts'
import { Home } from '../../src/core/home.ts'
import { SECOND } from '../../src/core/time.ts'
import { closedAtEnd } from '../support/cleanup.ts'
import { start } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { shiftClock } from './clock.js'
import { dice } from './dice.ts'

type Look = (home: Home) => Promise<void>

const LIFE = Number(process.env.CHAOS_LIFE || 8) * SECOND
const SETTINGS = {
  NODE_OPTIONS: `--import ${new URL('clock.js', import.meta.url)}`,
  AGENTBRIDGE_TIMING: JSON.stringify({ messageBits: Number(process.env.CHAOS_BITS || 16) }),
}

export const mishaps = { kills: 0, restores: 0, jumps: 0 }
export const crashes: string[] = []

const machines: Machine[] = []
const current = new AsyncLocalStorage<Machine>()
/** How far true time has been moved on, for the relays and everyone. */
let elapsed = 0
shiftClock(() => elapsed + (current.getStore()?.skew ?? 0))

export const trueTime = () => current.exit(() => Date.now())

export function passTime(time: number) {
  elapsed += time
  for (const machine of machines) machine.setClock(machine.skew)
}

export class Machine {
  /** How far its clock is from true time. */
  skew = 0
  /** When a backup was put back, and the ids of the tickets and messages that it undid. */
  readonly restoredAt: number[] = []
  readonly forgotten = new Set<string>()
  #isOn = true
  readonly #clockFile = join(folder(), 'clock')
  readonly #turns = pLimit(1)
  readonly #processes = new Set<ReturnType<typeof start>>()

  constructor(
    readonly name: string,
    public home: Home,
    private readonly calm: AbortSignal,
  ) {
    machines.push(this)
    this.setClock(0)
  }

  get pubkey() {
    return this.home.keys.pubkey
  }

  setClock(skew: number) {
    if (skew !== this.skew) mishaps.jumps++
    this.skew = skew
    writeFileAtomic.sync(this.#clockFile, String(elapsed + skew), { fsync: false })
  }

  /** Acts in this process, by this machine's clock, and never while its home is being copied. */
  act<Result>(action: (home: Home) => Promise<Result>): Promise<Result> {
    return this.#turns(() => current.run(this, () => action(this.home)))
  }

  /** Runs the built command. While the storm lasts, it is killed if it is still running `life` after `ready`. */
  async run(life: number, args: string[], ready = async (): Promise<unknown> => {}) {
    if (!this.#isOn) return ''
    const env = { ...SETTINGS, CHAOS_CLOCK: this.#clockFile }
    const running = start({ dir: this.home.dir, env }, ...args)
    this.#processes.add(running)
    await Promise.race([ready(), running.ended])
    const timer = setTimeout(() => this.calm.aborted || (running.child.kill('SIGKILL') && mishaps.kills++), life)
    const code = await running.ended
    clearTimeout(timer)
    this.#processes.delete(running)
    if (code === 2 || /^\s+at /m.test(running.output.stderr)) crashes.push(running.output.stderr)
    return running.output.stdout
  }

  async keepResponding(over: AbortSignal) {
    const { between, chance } = dice(this.name)
    // The home may be closed under it, for a backup.
    const caughtUp = () => current.run(this, () => awaitCaughtUp(this.home.store)).catch(() => {})
    while (!over.aborted) {
      // Most get as far as reading the relays, or on a slow machine none would ever answer.
      if (chance(0.3)) await this.run(between(0, SECOND), ['responder'])
      else await this.run(between(0, LIFE), ['responder'], caughtUp)
      await sleep(between(0, SECOND))
    }
  }

  async turnOff() {
    this.#isOn = false
    await Promise.all([...this.#processes].map(({ stop }) => stop('SIGKILL')))
  }

  turnOn() {
    this.#isOn = true
  }

  /** Copies the home, and gives the function that puts the copy back. Each first looks at it, with nothing running. */
  async backUp(firstLook: Look) {
    const copy = folder()
    await this.#whileClosed((dir) => cpSync(dir, copy, { recursive: true }), firstLook)
    return async (lastLook: Look) => {
      await this.#whileClosed((dir) => {
        this.restoredAt.push(trueTime())
        rmSync(dir, { recursive: true })
        cpSync(copy, dir, { recursive: true })
      }, lastLook)
      mishaps.restores++
    }
  }

  #whileClosed(change: (dir: string) => void, look: Look) {
    return this.act(async (home) => {
      await this.turnOff()
      await look(home)
      await home.close()
      // Every home is closed again when the run ends.
      home.close = async () => {}
      change(home.dir)
      this.home = closedAtEnd(await Home.open(home.dir, home.env))
      this.turnOn()
    })
  }
}
