// Whether magic-wormhole may be used, and with which servers.
import type { Home } from '../../home.ts'
import { setting } from '../../store/settings.ts'

const SERVERS = ['WORMHOLE_RELAY_URL', 'WORMHOLE_TRANSIT_HELPER']

/** A service or an agent's MCP server does not get the owner's environment, and would dial the public servers. */
const savedServers = setting<Readonly<Record<string, string>>>('wormhole-servers', {})

/** Keeps the servers that this process's environment names, for the others. An empty value forgets one. */
export async function rememberServers({ env, store }: Home): Promise<void> {
  const named = SERVERS.flatMap((name) => (env[name] === undefined ? [] : [[name, env[name].trim()] as const]))
  if (named.length === 0) return
  const saved = await savedServers.read(store)
  if (named.every(([name, value]) => value === (saved[name] ?? ''))) return
  await store.transaction((tx) => savedServers.write(tx, { ...saved, ...Object.fromEntries(named) }))
}

/** Of the program's own variables it gets only the servers: WORMHOLE_ACCEPT_FILE would make it take a folder unasked. */
export async function wormholeEnvironment({ env, store }: Home): Promise<NodeJS.ProcessEnv> {
  const saved = await savedServers.read(store)
  const servers = SERVERS.map((name) => [name, env[name]?.trim() ?? saved[name]]).filter(([, value]) => value)
  const others = Object.entries(env).filter(([name]) => !/^WORMHOLE_/i.test(name))
  return Object.fromEntries([...others, ...servers])
}

/** magic-wormhole knows no proxy, and dials whatever addresses the other side gives it. */
export async function isBehindProxy({ env }: Home): Promise<boolean> {
  const { proxyFor } = await import('../../relays/proxy.ts')
  return proxyFor(new URL('wss://any-peer.invalid'), env) !== undefined
}
