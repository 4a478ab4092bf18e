import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { type AddressInfo, createServer, type Socket } from 'node:net'
import { onTestFinished } from 'vitest'
import { sign, throwawayKeys } from '../../src/core/crypto/curve.ts'
import type { SignedEvent } from '../../src/core/crypto/event.ts'
import { createPool } from '../../src/core/relays/pool.ts'
import { TIMING, type Timing } from '../../src/core/relays/timing.ts'
import type { RelayHealth } from '../../src/core/relays/types.ts'
import { toSeconds } from '../../src/core/time.ts'

export const QUICK = { ...TIMING, pause: 10, throttled: 10, maxPause: 200 }

export const own = ({ url }: { url: string }) => ({ url, trusted: true })

const stranger = throwawayKeys()

/** A signed kind 1059 with random content: relays and the pool never look inside. */
export function wrapFor(pubkey: string, { size = 32, created_at = toSeconds(), tags = [] as string[][] } = {}) {
  const content = randomBytes(size / 2).toString('hex')
  return sign(stranger, { kind: 1059, tags: [['p', pubkey], ...tags], content, created_at })
}

/** The same with no true id or signature, which is much quicker to make. */
export function unsignedFor(pubkey: string, created_at = toSeconds()) {
  return {
    id: randomBytes(32).toString('hex'),
    pubkey,
    kind: 1059,
    tags: [['p', pubkey]],
    content: '',
    created_at,
    sig: '',
  }
}

/** A pool with a new identity, and what it has been handed. */
export function client(timing: Partial<Timing> = {}, env = {}) {
  const keys = throwawayKeys()
  const health = new Map<string, RelayHealth>()
  const troubles = new Set<string | null>()
  const onHealth = (each: RelayHealth) => {
    health.set(each.url, each)
    troubles.add(each.trouble)
  }
  const pool = createPool({ keys, env, onHealth, timing: { ...QUICK, ...timing } })
  onTestFinished(() => pool.close())
  const me = {
    keys,
    pubkey: keys.pubkey,
    pool,
    health,
    troubles,
    got: new Set<string>(),
    caughtUp: 0,
    read: (relay: { url: string }, ready = async () => {}) =>
      pool.subscribe(own(relay), {
        onEvent: (event) => me.got.add((event as SignedEvent)?.id),
        ready,
        onCaughtUp: () => me.caughtUp++,
      }),
    write: (relay: { url: string }, event = wrapFor(stranger.pubkey), bulk = false) =>
      pool.publish(own(relay), event, { bulk }),
  }
  return me
}

/** A bare TCP listener on loopback. */
export async function listener(onSocket: (socket: Socket) => void = () => {}) {
  const sockets: Socket[] = []
  const server = createServer((socket) => {
    sockets.push(socket.on('error', () => {}))
    onSocket(socket)
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy()
    server.close()
  })
  const { port } = server.address() as AddressInfo
  return { url: `ws://127.0.0.1:${port}`, port, sockets }
}
