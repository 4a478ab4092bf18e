// The mailbox of a code's one-time key. Both sides read it, and each writes to it under their own identity.

import { EventEmitter, once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import * as z from 'zod/mini'
import { MAX_NAME } from '../config.ts'
import { ACCEPTS_TAG, acceptsIn, type Capability } from '../contacts/accepts.ts'
import { limited, relayList } from '../contacts/schemas.ts'
import { extensionRumor } from '../contacts/wire.ts'
import { reader } from '../courier/schemas.ts'
import { EXTENSION_KIND } from '../courier/wire.ts'
import { codeKeys } from '../crypto/code.ts'
import { open, screen, seal } from '../crypto/envelope.ts'
import type { Keys } from '../crypto/keys.ts'
import { BridgeError } from '../errors.ts'
import type { Home } from '../home.ts'
import { createPool } from '../relays/pool.ts'
import type { RelayPool } from '../relays/types.ts'
import { SECOND } from '../time.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    no_relay: { relays: readonly string[] }
  }
}

const MAX_NOTES = 100
const PATIENCE = 10 * SECOND

const who = { name: limited(MAX_NAME), relays: relayList }
const readNote = reader(
  EXTENSION_KIND,
  z.discriminatedUnion('type', [
    z.object({ type: z.literal('pair_offer'), ...who, expiresAt: z.int() }),
    z.object({
      type: z.literal('pair_join'),
      ...who,
      meets: z.boolean(),
      role: z.optional(limited(MAX_NAME)),
      confirms: z.optional(z.boolean()),
    }),
    z.object({ type: z.literal('pair_done'), peer: z.nullable(z.string()), channel: z.optional(limited(MAX_NAME)) }),
    z.object({ type: z.literal('pair_end'), joined: z.boolean() }),
  ]),
)

type Content = NonNullable<ReturnType<typeof readNote>>

export type PairingNote<Type extends Content['type'] = Content['type']> = Extract<Content, { type: Type }> & {
  readonly sender: string
  /** The relay on which it came first. */
  readonly via: string
  /** When it was written, by its sender's clock. */
  readonly at: number
  readonly accepts: readonly Capability[]
}

export class Meeting {
  readonly #notes = new Map<string, PairingNote>()
  readonly #changes = new EventEmitter()
  readonly #closed = new AbortController()
  readonly #pool: RelayPool
  #read = false

  private constructor(
    private readonly home: Home,
    private readonly keys: Keys,
    private readonly relays: readonly string[],
  ) {
    this.#pool = createPool({ keys, env: home.env })
    for (const url of relays) {
      this.#pool.subscribe(
        { url, trusted: true },
        {
          onEvent: (event) => this.#take(event, url),
          ready: async () => {},
          onCaughtUp: () => {
            this.#read = true
            this.#changes.emit('change')
          },
        },
      )
    }
  }

  static async open(home: Home, code: string, relays: readonly string[]): Promise<Meeting> {
    return new Meeting(home, await codeKeys(code), relays)
  }

  notes<Type extends Content['type']>(type: Type): PairingNote<Type>[] {
    return [...this.#notes.values()].filter((note) => note.type === type) as PairingNote<Type>[]
  }

  /** Waits until one relay has handed over what it holds. */
  async read(signal?: AbortSignal): Promise<void> {
    if (!(await this.until(() => this.#read, PATIENCE, signal)))
      throw new BridgeError('no_relay', { relays: this.relays })
  }

  /** Gives undefined when the time runs out or the signal aborts. */
  async until<Found>(look: () => Found | undefined, timeout: number, signal?: AbortSignal): Promise<Found | undefined> {
    const over = new AbortController()
    const end = (): void => over.abort()
    const timer = setTimeout(end, Math.max(0, timeout))
    signal?.addEventListener('abort', end)
    while (!look() && !over.signal.aborted && !signal?.aborted)
      await once(this.#changes, 'change', { signal: over.signal }).catch(() => {})
    clearTimeout(timer)
    signal?.removeEventListener('abort', end)
    return look()
  }

  /** Resolves once a relay serves the note back. The others are tried until the meeting closes. */
  async write(content: Content, patience: number = PATIENCE): Promise<void> {
    const rumor = extensionRumor(this.home.keys, content, [ACCEPTS_TAG])
    // A code lives for minutes, so back-dating would hide nothing.
    const wrap = await seal(this.home.keys, this.keys.pubkey, rumor, { recent: true })
    const { signal } = this.#closed
    for (const url of this.relays) {
      void (async () => {
        while (!signal.aborted && !(await this.#pool.publish({ url, trusted: true }, wrap)).ok) {
          await sleep(2 * SECOND, null, { signal }).catch(() => {})
        }
      })()
    }
    if (!(await this.until(() => this.#notes.has(rumor.id), patience)))
      throw new BridgeError('no_relay', { relays: this.relays })
  }

  close(): Promise<void> {
    this.#closed.abort()
    return this.#pool.close()
  }

  #take(event: unknown, via: string): void {
    const wrap = screen(event, this.keys.pubkey)
    const rumor = typeof wrap === 'string' ? wrap : open(this.keys, wrap)
    if (typeof rumor === 'string' || this.#notes.has(rumor.id) || this.#notes.size >= MAX_NOTES) return
    const content = readNote(rumor)
    if (!content) return
    this.#notes.set(rumor.id, {
      ...content,
      sender: rumor.pubkey,
      via,
      at: rumor.created_at * SECOND,
      accepts: acceptsIn(rumor),
    })
    this.#changes.emit('change')
  }
}
