import { claimed } from '../claim.ts'
import { config } from '../config.ts'
import { listContacts } from '../contacts/contacts.ts'
import { createIdentity } from '../crypto/identity.ts'
import { BridgeError } from '../errors.ts'
import { type Home, savedRelays } from '../home.ts'
import { beginHere } from '../homes/presence.ts'
import { engineToCarry, restoreEngine } from '../responder/settings.ts'
import { type OpenedBundle, sealBundle } from './bundle.ts'
import { collectState, insertState, upgradeState } from './state.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    other_identity: { dir: string }
  }
}

export interface Imported {
  readonly pubkey: string
  readonly name: string
  readonly contacts: number
  /** False if this identity was here already, and was left as it is. */
  readonly restored: boolean
}

export async function exportKey(home: Home, password: string): Promise<string> {
  const { keys, store } = home
  const state = await store.transaction(collectState)
  // The list in use may come from the environment. The last row for a key is the one that is restored.
  state.tables.preferences?.push({ key: 'relays', value: JSON.stringify(await home.relays()) })
  return sealBundle(keys, { ...state, engine: await engineToCarry(home) }, password)
}

/** A bundle's home only asks, since the one that exported it may still answer. It never replaces an identity. */
export async function importKey(home: Home, { keys, state }: OpenedBundle): Promise<Imported> {
  const { store, dir } = home
  const isOther = (): boolean => home.hasIdentity && home.keys.pubkey !== keys.pubkey
  const current = state && (await upgradeState(state, dir))
  // The key comes last: after a crash in between there is no identity, and importing again finishes the job.
  const restored = await store.transaction(async (tx) => {
    if (isOther()) throw new BridgeError('other_identity', { dir })
    const inUse = await tx.get('SELECT 1 FROM contacts LIMIT 1')
    if (home.hasIdentity && (inUse || !current)) return false
    if (!current) await savedRelays.write(tx, await home.relays(tx))
    else if (!inUse) await insertState(tx, current)
    if (state) await restoreEngine(tx, state.engine)
    await claimed.write(tx, !current)
    await beginHere(tx, home)
    return true
  })
  createIdentity(dir, keys.secretKey)
  if (isOther()) throw new BridgeError('other_identity', { dir })
  const contacts = (await listContacts(store)).length
  return { pubkey: keys.pubkey, name: await config.name.read(store), contacts, restored }
}
