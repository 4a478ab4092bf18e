import { probeRelay } from './probe.ts'
import { RelayReader } from './reader.ts'
import { failure } from './refusal.ts'
import { Silence } from './silence.ts'
import { TIMING } from './timing.ts'
import type { Fetched, Filter, Inbox, PoolOptions, RelayAddress, RelayHealth, RelayPool } from './types.ts'
import { watchMachine } from './watch.ts'
import { Writer } from './writer.ts'

/** Reading and writing never share a socket, so a relay that learns who reads cannot tell who wrote. */
export function createPool({ keys, env, onHealth, ...options }: PoolOptions): RelayPool {
  const timing = { ...TIMING, ...options.timing }
  const readers = new Set<RelayReader>()
  const writers = new Map<string, Writer>()
  const reported = new Map<string, RelayHealth>()
  const membersOnly = new Set<string>()
  const closing = new AbortController()
  const { signal } = closing
  const silence = new Silence(timing, (relay) => probeRelay(relay, keys, env, { timing, signal }), report)

  const readerOf = (url: string): RelayReader | undefined => [...readers].find(({ relay }) => relay.url === url)
  // A socket opened for the owner must not carry a stranger's address past the guard.
  const keyOf = ({ url, trusted }: RelayAddress, named: boolean): string => `${trusted} ${named} ${url}`

  const stopWatching = watchMachine(timing.watch, () => {
    for (const reader of readers) reader.revive()
    for (const writer of writers.values()) writer.connection?.check()
  })

  function report(relay: RelayAddress): void {
    if (signal.aborted) return
    const { url } = relay
    const reader = readerOf(url)
    const writer = writers.get(keyOf(reader?.relay ?? relay, membersOnly.has(url)))
    const connection = (reader ?? writer)?.connection
    const connected = connection?.isOpen ?? false
    const writing = reader && connected && writer?.trouble?.trouble === 'unreachable' ? undefined : writer?.trouble
    const why =
      reader?.trouble ?? silence.troubleOf(url) ?? writing ?? (connection?.clockIsWrong ? failure('clock') : undefined)
    const latency = connected ? (connection?.latency ?? null) : null
    const health = { url, connected, latency, trouble: why?.trouble ?? null, detail: why?.detail || null }
    if (isNews(health, reported.get(url))) {
      reported.set(url, health)
      onHealth?.(health)
    }
  }

  function writerFor(relay: RelayAddress, named = false): Writer {
    const key = keyOf(relay, named)
    const writer: Writer =
      writers.get(key) ??
      new Writer(relay, {
        env,
        timing,
        identity: named ? keys : undefined,
        onChange: () => report(relay),
        onIdle: () => {
          writers.delete(key)
          writer.close()
          if (readerOf(relay.url)) report(relay)
          else reported.delete(relay.url)
        },
      })
    writers.set(key, writer)
    return writer
  }

  async function fetch(relay: RelayAddress, filter: Filter): Promise<Fetched> {
    return signal.aborted ? { result: failure('unreachable', 'closed'), events: [] } : writerFor(relay).fetch(filter)
  }

  return {
    async publish(relay, event, options) {
      if (signal.aborted) return failure('unreachable', 'closed')
      const result = await writerFor(relay, membersOnly.has(relay.url)).publish(event, options)
      if (result.ok || result.trouble !== 'auth_refused' || membersOnly.has(relay.url)) return result
      // A relay that we read from knows us already, so there alone we may sign in to write.
      if (!readerOf(relay.url) || signal.aborted) return result
      membersOnly.add(relay.url)
      return writerFor(relay, true).publish(event, options)
    },

    subscribe(relay, inbox) {
      const watched: Inbox = {
        ...inbox,
        onEvent(event) {
          silence.heard(relay.url)
          inbox.onEvent(event)
        },
      }
      silence.add(relay)
      const reader = new RelayReader(relay, watched, { env, timing, identity: keys, onChange: () => report(relay) })
      if (signal.aborted) reader.close()
      else readers.add(reader)
      return {
        get state() {
          return reader.state
        },
        get clockOffset() {
          return reader.clockOffset
        },
        flush: () => reader.flush(),
        rescan: () => reader.rescan(),
        close() {
          readers.delete(reader)
          silence.remove(relay.url)
          reader.close()
        },
      }
    },

    query: async (relay, filter) => (await fetch(relay, filter)).events,
    fetch,

    redial() {
      for (const reader of readers) reader.redial()
      for (const writer of writers.values()) writer.connection?.close()
    },

    async close() {
      closing.abort()
      silence.close()
      stopWatching()
      for (const each of [...readers, ...writers.values()]) each.close()
    },
  }
}

/** Latency wobbles with every ping, so only a large change is worth telling. */
function isNews(health: RelayHealth, last?: RelayHealth): boolean {
  if (health.connected !== last?.connected || health.trouble !== last.trouble) return true
  if (health.latency === null || last.latency === null) return health.latency !== last.latency
  return Math.abs(health.latency - last.latency) > 50 + last.latency / 2
}
