// A relay in memory that misbehaves as public ones do. It shares no code with ours.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import type { AddressInfo } from 'node:net'
import { type Filter, matchFilter } from 'nostr-tools/filter'
import type { Event } from 'nostr-tools/pure'
import { type WebSocket, WebSocketServer } from 'ws'
import { closedAtEnd } from './cleanup.ts'

// biome-ignore lint/suspicious/noExplicitAny: a frame is whatever JSON the other side sent
export type Frame = any[]

export interface Visitor {
  readonly socket: WebSocket
  /** The keys that have authenticated since the last challenge. */
  readonly keys: Set<string>
  readonly subscriptions: Map<string, Filter>
  send(...frame: unknown[]): void
  challenge(): void
}

export interface Quirks {
  onConnect?(visitor: Visitor): void
  /** Sees each frame first. It calls `proceed` to have it handled as a good relay would. */
  onFrame?(frame: Frame, visitor: Visitor, proceed: () => void): void
  /** Sees each frame that is about to go out, and sends it by calling `proceed`. */
  onSend?(frame: Frame, proceed: () => void): void
  serves?(event: Event, visitor: Visitor): boolean
  /** Cuts each filter's results short, in silence. */
  cap?: number
  maxPayload?: number
  /** How far ahead its clock is, in milliseconds. */
  clockOffset?: number
  /** It sends no Date header. */
  undated?: boolean
}

export async function quirkyRelay(quirks: Quirks = {}) {
  const events = new Map<string, Event>()
  const visitors = new Set<Visitor>()
  /** Every key that has ever authenticated. */
  const met = new Set<string>()
  const now = () => Date.now() + (quirks.clockOffset ?? 0)
  const wanted = (filter: Filter, event: Event, visitor: Visitor) =>
    matchFilter(filter, event) && (quirks.serves?.(event, visitor) ?? true)

  function store(event: Event) {
    if (events.has(event.id)) return
    events.set(event.id, event)
    for (const visitor of visitors) {
      for (const [id, filter] of visitor.subscriptions) {
        if (wanted(filter, event, visitor)) visitor.send('EVENT', id, event)
      }
    }
  }

  function visit(socket: WebSocket) {
    let challenge = ''
    const visitor: Visitor = {
      socket,
      keys: new Set(),
      subscriptions: new Map(),
      send(...frame) {
        const proceed = () => socket.send(JSON.stringify(frame))
        quirks.onSend ? quirks.onSend(frame, proceed) : proceed()
      },
      challenge() {
        challenge = randomUUID()
        visitor.keys.clear()
        visitor.send('AUTH', challenge)
      },
    }
    const handle = ([type, first, filter]: Frame) => {
      if (type === 'CLOSE') visitor.subscriptions.delete(first)
      if (type === 'EVENT') {
        store(first)
        visitor.send('OK', first.id, true, '')
      }
      if (type === 'AUTH') {
        const valid = first.tags.flat().includes(challenge) && Math.abs(first.created_at - now() / 1000) < 600
        if (valid) for (const keys of [visitor.keys, met]) keys.add(first.pubkey)
        visitor.send('OK', first.id, valid, valid ? '' : 'invalid: bad answer')
      }
      if (type === 'REQ') {
        visitor.subscriptions.set(first, filter)
        const found = [...events.values()].filter((event) => wanted(filter, event, visitor))
        const limit = Math.min(filter.limit ?? Infinity, quirks.cap ?? Infinity)
        for (const event of found.sort((a, b) => b.created_at - a.created_at).slice(0, limit)) {
          visitor.send('EVENT', first, event)
        }
        visitor.send('EOSE', first)
      }
    }
    visitors.add(visitor)
    socket.on('error', () => {}).on('close', () => visitors.delete(visitor))
    socket.on('message', (data) => {
      const frame = JSON.parse(String(data))
      quirks.onFrame ? quirks.onFrame(frame, visitor, () => handle(frame)) : handle(frame)
    })
    quirks.onConnect?.(visitor)
  }

  async function listen(port: number) {
    const listening = new WebSocketServer({ host: '127.0.0.1', port, maxPayload: quirks.maxPayload })
    listening.on('connection', visit).on('headers', (headers) => {
      if (!quirks.undated) headers.push(`Date: ${new Date(now()).toUTCString()}`)
    })
    await once(listening, 'listening')
    return listening
  }

  let server = await listen(0)
  const { port } = server.address() as AddressInfo
  return closedAtEnd({
    url: `ws://127.0.0.1:${port}`,
    port,
    events,
    visitors,
    met,
    store,
    close() {
      for (const { socket } of visitors) socket.terminate()
      return new Promise((resolve) => server.close(resolve))
    },
    async start() {
      server = await listen(port)
    },
  })
}
