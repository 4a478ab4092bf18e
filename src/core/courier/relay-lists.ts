// Learns where a recipient has moved, from their NIP-17 relay list.
import pLimit from 'p-limit'
import type { SignedEvent } from '../crypto/event.ts'
import type { Home } from '../home.ts'
import { RELAY_LIST_KIND, type RelayAddress, type RelayPool } from '../relays/types.ts'
import { usableRelays } from '../relays/url.ts'
import { HOUR, MINUTE, SECOND } from '../time.ts'
import type { Handler, RelayList } from './handler.ts'
import { EXTENSION_KIND } from './wire.ts'

/** By this tag, a list says that this program wrote it, and so that files can come through the relays. */
export const OUR_LIST_TAG = ['accepts', String(EXTENSION_KIND)]

export const listFilter = (pubkey: string) => ({ kinds: [RELAY_LIST_KIND], authors: [pubkey], limit: 1 })

export function readRelayList({ pubkey, tags, created_at }: SignedEvent): RelayList {
  return {
    pubkey,
    relays: usableRelays(tags.flatMap(([name, url]) => (name === 'relay' && url ? [url] : []))),
    at: created_at * SECOND,
    fromThisProgram: tags.some((tag) => tag[0] === 'accepts' && tag.includes(String(EXTENSION_KIND))),
  }
}

/** Asks after each recipient once an hour at most. */
export class RelayLists {
  readonly #lookups = new Map<string, { readonly at: number; readonly done: Promise<unknown>[] }>()
  /** By relay, since each allows only so many requests at once. */
  readonly #turns = new Map<string, ReturnType<typeof pLimit>>()

  constructor(
    private readonly home: Home,
    private readonly pool: RelayPool,
    private readonly handlers: readonly Handler[],
  ) {}

  /** Gives a promise for each relay asked, which resolves once the features have seen its answer. */
  lookUp(pubkey: string, relays: readonly RelayAddress[]): Promise<unknown>[] {
    const last = this.#lookups.get(pubkey)
    if (last && Math.abs(Date.now() - last.at) < HOUR) return last.done
    // What could not be stored is asked for again.
    const done = relays.map((relay) => this.#ask(pubkey, relay).catch(() => this.#lookups.delete(pubkey)))
    this.#lookups.set(pubkey, { at: Date.now(), done })
    return done
  }

  async #ask(pubkey: string, relay: RelayAddress): Promise<void> {
    const turn = this.#turns.get(relay.url) ?? pLimit(4)
    this.#turns.set(relay.url, turn)
    const lists = (await turn(() => this.pool.query(relay, listFilter(pubkey)))).map(readRelayList)
    // One that is dated far ahead would outrank all that its author says afterwards.
    const usable = lists.filter(({ relays, at }) => relays.length > 0 && at < Date.now() + 10 * MINUTE)
    const [newest] = usable.sort((one, other) => other.at - one.at)
    if (!newest) return
    await this.home.store.transaction(async (tx) => {
      for (const handler of this.handlers) await handler.listed?.(tx, newest)
    })
  }
}
