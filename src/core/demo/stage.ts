// Throwaway homes that run the real code, over an embedded relay on loopback.
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { setUp } from '../api/contacts.ts'
import { standByAsResponder } from '../api/responder.ts'
import { startCourier } from '../bridge.ts'
import { dispatch } from '../courier/dispatch.ts'
import { type OutboxKey, queuedRumor, withdraw } from '../courier/outbox.ts'
import { REQUEST_BITS } from '../crypto/work.ts'
import { handlersFor } from '../handlers.ts'
import { Home, homeDir } from '../home.ts'
import { shareableTemp } from '../platform.ts'
import { startRelay } from '../relays/server/server.ts'
import { saveEngineSettings } from '../responder/settings.ts'
import { rememberProfile } from '../scopes/surroundings.ts'

export class DemoStage {
  readonly #cleanups: (() => unknown)[] = []
  relay = ''
  root = ''

  async open(): Promise<void> {
    this.root = await mkdtemp(join(shareableTemp(), 'agentbridge-demo-'))
    this.defer(() => rm(this.root, { recursive: true, force: true, maxRetries: 3 }))
    const relay = await startRelay({ file: join(this.root, 'relay.db') })
    this.defer(relay.close)
    this.relay = relay.url
  }

  async addPerson(name: string, engine = 'excerpts'): Promise<Home> {
    const home = await Home.open(join(this.root, name), { ...process.env, AGENTBRIDGE_RELAYS: this.relay })
    this.defer(() => home.close())
    await setUp(home, { name })
    await saveEngineSettings(home, { engine })
    // The user's real home stays closed here too.
    await home.store.transaction((tx) => rememberProfile(tx, homeDir()))
    return home
  }

  /** A folder that holds one page. */
  async addFolder(name: string, page: string): Promise<string> {
    const folder = join(this.root, 'folders', name)
    await mkdir(folder, { recursive: true })
    await writeFile(join(folder, `${name}.md`), page)
    return folder
  }

  /** Runs a home's courier and responder until the demo closes. */
  async bringOnline(home: Home): Promise<void> {
    this.defer(startCourier(home).stop)
    this.defer((await standByAsResponder(home)).stop)
  }

  /** Runs when the demo closes, latest first. */
  defer(cleanup: () => unknown): void {
    this.#cleanups.unshift(cleanup)
  }

  readonly close = async (): Promise<void> => {
    for (const cleanup of this.#cleanups.splice(0)) await cleanup()
  }
}

/** Carries a request across by hand, so that nobody waits for its proof of work. */
export async function handOver(from: Home, key: OutboxKey, to: Home): Promise<void> {
  const rumor = await queuedRumor(from.store, key)
  if (!rumor) return
  const handlers = handlersFor(to)
  await from.store.transaction((tx) => withdraw(tx, key))
  await to.store.transaction((tx) => dispatch(tx, handlers, { sender: rumor.pubkey, rumor, work: REQUEST_BITS }))
}
