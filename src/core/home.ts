import { existsSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import { identityFile, readIdentity } from './crypto/identity.ts'
import type { Keys } from './crypto/keys.ts'
import { BridgeError, type NoDetails } from './errors.ts'
import { userFolder } from './platform.ts'
import { DEFAULT_RELAYS, parseRelays } from './relays/url.ts'
import { setting } from './store/settings.ts'
import { type Reader, Store, storeFile } from './store/store.ts'

declare module './errors.ts' {
  interface ErrorDetails {
    no_identity: NoDetails
  }
}

export const savedRelays = setting<readonly string[]>('relays', DEFAULT_RELAYS)

/** No Windows shell expands a tilde, and no other does in `--home=~/x`. */
export function homeDir(chosen?: string, env: NodeJS.ProcessEnv = process.env): string {
  return resolve((chosen || env.AGENTBRIDGE_HOME || '~/.agentbridge').replace(/^~(?=$|[/\\])/, () => userFolder(env)))
}

/** One identity's folder. Local channels need no identity, so it may not have one yet. */
export class Home {
  #keys?: Keys

  private constructor(
    readonly dir: string,
    readonly store: Store,
    readonly env: NodeJS.ProcessEnv,
  ) {}

  static async open(dir: string, env: NodeJS.ProcessEnv = process.env): Promise<Home> {
    // SQLite would take an emptied file for a new one, and start again with no contacts.
    const isEmptied = statSync(storeFile(dir), { throwIfNoEntry: false })?.size === 0
    if (isEmptied && existsSync(identityFile(dir))) throw new BridgeError('store_damaged', { path: storeFile(dir) })
    return new Home(dir, await Store.open(dir), env)
  }

  get hasIdentity(): boolean {
    this.#keys ??= readIdentity(this.dir)
    return this.#keys !== undefined
  }

  get keys(): Keys {
    if (!this.hasIdentity) throw new BridgeError('no_identity', {})
    return this.#keys as Keys
  }

  /** Where my wraps arrive. The environment beats the saved list, which beats the defaults. */
  async relays(db: Reader = this.store): Promise<readonly string[]> {
    return this.env.AGENTBRIDGE_RELAYS?.trim() ? parseRelays(this.env.AGENTBRIDGE_RELAYS) : savedRelays.read(db)
  }

  close(): Promise<void> {
    return this.store.close()
  }
}
