// For a network with no internet: one side runs the embedded relay, and both listen on it.
import { join } from 'node:path'
import pLimit from 'p-limit'
import { type Contact, findContact, updateContact } from '../contacts/contacts.ts'
import { meetAt, meetingRelays } from '../courier/meeting-relays.ts'
import { BridgeError, hasCode, type NoDetails } from '../errors.ts'
import type { Home } from '../home.ts'
import { localUrl, outwardUrls } from '../relays/server/addresses.ts'
import type { Relay } from '../relays/server/server.ts'
import { normalizeRelay } from '../relays/url.ts'
import { Duty, type Running, type Work } from '../store/duty.ts'
import { setting } from '../store/settings.ts'
import { SECOND } from '../time.ts'
import { listPeers } from './peers.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    no_lan_peer: NoDetails
    several_lan_peers: { names: string[] }
  }
}

export interface LanBinding {
  readonly host: string
  readonly port: number
}

export interface Lan extends Running {
  /** What this machine dials. */
  readonly url: string
  /** What the other side may dial, likeliest first. */
  readonly addresses: readonly string[]
}

const EVERYWHERE = '0.0.0.0'
const LAN_PORT = 7778

const binding = setting<LanBinding | null>('lan', null)
const lanDuty = new Duty<{ readonly serving: boolean }>('lan')

const urlOf = ({ host, port }: LanBinding): string => localUrl(host, port)

async function listen(home: Home, where: LanBinding): Promise<Relay> {
  return (await import('../relays/server/server.ts')).startRelay({ file: join(home.dir, 'lan.db'), ...where })
}

/** Serves on the saved port, and keeps trying while something else has it. */
function serving(home: Home, where: LanBinding, started?: Relay): Work<{ serving: boolean }> {
  return (report) => {
    const inTurn = pLimit(1)
    let relay = started
    const ensure = (): Promise<void> =>
      inTurn(async () => {
        relay ??= await listen(home, where).catch(() => undefined)
        report({ serving: Boolean(relay) })
      })
    const timer = setInterval(ensure, 10 * SECOND)
    void ensure()
    return {
      async stop() {
        clearInterval(timer)
        await inTurn(() => relay?.close())
      },
    }
  }
}

/** For a new pairing. Peers know the port, so once chosen it stays. */
export async function startLan(home: Home, wanted: Partial<LanBinding> = {}): Promise<Lan> {
  const saved = await binding.read(home.store)
  let where = { host: wanted.host ?? saved?.host ?? EVERYWHERE, port: wanted.port ?? saved?.port ?? LAN_PORT }
  let running: Running
  if (saved && (await lanDuty.health(home.store))?.serving) {
    where = saved
    running = lanDuty.standBy(home.store, serving(home, where))
  } else {
    const relay = await listen(home, where).catch((error) => {
      if (saved || wanted.port !== undefined || !hasCode(error, 'cannot_listen')) throw error
      return listen(home, { ...where, port: 0 })
    })
    where = { ...where, port: relay.port }
    await home.store.transaction((tx) => binding.write(tx, where))
    running = (await lanDuty.take(home.store, serving(home, where, relay))) ?? { stop: () => relay.close() }
  }
  return { url: urlOf(where), addresses: outwardUrls(where.host, where.port), stop: () => running.stop() }
}

/** Keeps a LAN host serving for as long as a peer depends on it. On any other machine it does nothing. */
export async function serveLan(home: Home): Promise<Running> {
  const { store } = home
  let running: Running | undefined
  const look = async (): Promise<void> => {
    const where = await binding.read(store)
    if (where && Object.values(await meetingRelays.read(store)).includes(urlOf(where))) {
      running ??= lanDuty.standBy(store, serving(home, where))
    } else {
      await running?.stop()
      running = undefined
    }
  }
  await look()
  // The courier dials this relay next, so it must be listening by then.
  if (running) await store.until(() => lanDuty.health(store), { timeout: 2 * SECOND })
  const stopFollowing = store.followAtLeisure(look, () => {})
  return {
    async stop() {
      await stopFollowing()
      await running?.stop()
    },
  }
}

/** Takes `192.168.1.5`, `box.local:7778` or a whole relay address. */
export function parseLanAddress(typed: string, port: string | number = LAN_PORT): string {
  const text = typed.trim().replace(/^http/i, 'ws').replace(/\/+$/, '')
  const url = normalizeRelay(/^\w+:\/\//.test(text) ? text : `ws://${text}${/:\d+$/.test(text) ? '' : `:${port}`}`)
  if (!url) throw new BridgeError('invalid_relay', { url: typed })
  return url
}

/** Follows a LAN host to its new address. */
export function resume(home: Home, address: string, name?: string): Promise<Contact> {
  return home.store.transaction(async (tx) => {
    const [met, mine] = [await meetingRelays.read(tx), await binding.read(tx)]
    const peers = name === undefined ? await listPeers(tx) : [await findContact(tx, name)]
    const hosts = peers.filter(({ pubkey }) => met[pubkey] && met[pubkey] !== (mine && urlOf(mine)))
    if (hosts.length > 1) throw new BridgeError('several_lan_peers', { names: hosts.map((each) => each.name) })
    if (!hosts[0]) throw new BridgeError('no_lan_peer', {})
    const { pubkey } = hosts[0]
    const url = parseLanAddress(address, new URL(met[pubkey] ?? '').port || LAN_PORT)
    await meetAt(tx, pubkey, url)
    return updateContact(tx, pubkey, { trustedRelays: [url] })
  })
}
