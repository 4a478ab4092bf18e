// What the vault needs to know of this home.
import { resolve } from 'node:path'
import type { Surroundings } from '../fence/types.ts'
import type { Home } from '../home.ts'
import { setting } from '../store/settings.ts'
import type { Reader, Transaction } from '../store/store.ts'

const profiles = setting<readonly string[]>('vaulted-profiles', [])

/** A profile holds a login and past conversations, so it stays in the vault after the owner moves on to another. */
export async function rememberProfile(tx: Transaction, dir: string): Promise<void> {
  await profiles.write(tx, [...new Set([...(await profiles.read(tx)), resolve(dir)])])
}

export async function surroundings(home: Home, db: Reader = home.store): Promise<Surroundings> {
  return { ours: [home.dir, ...(await profiles.read(db))], env: home.env, home: home.dir }
}
