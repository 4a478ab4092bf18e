// Opening a home, its settings, and following its changes.
import { existsSync } from 'node:fs'
import { claimed } from '../claim.ts'
import { config, findOption, type Language, readConfig, setConfig } from '../config.ts'
import { Home } from '../home.ts'
import { outdatedDuties } from '../store/outdated.ts'
import { storeFile, type WaitOptions } from '../store/store.ts'

export { parseName } from '../config.ts'
export { homeDir } from '../home.ts'
export type { Running } from '../store/duty.ts'
export type { Home, Language }

export const SETTING_NAMES = Object.keys(config)

export function openHome(dir: string, env?: NodeJS.ProcessEnv): Promise<Home> {
  return Home.open(dir, env)
}

export function hasStore(dir: string): boolean {
  return existsSync(storeFile(dir))
}

/** Whether another home answers, receives and decides for this identity. */
export async function onlyAsks(home: Home): Promise<boolean> {
  return !(await claimed.read(home.store))
}

/** What processes of version 1.0 still hold here, unable to work. The owner must restart them. */
export function outdatedProcesses(home: Home): Promise<string[]> {
  return outdatedDuties(home.dir)
}

/** Runs `look` now and after every change by any process, never twice at once. Returns how to stop. */
export function followChanges(
  home: Home,
  look: () => Promise<void>,
  onError: (error: unknown) => void,
): () => Promise<void> {
  return home.store.follow(look, onError)
}

/** Waits until `look` finds something. Gives undefined when the time runs out or the signal aborts. */
export function waitUntil<Found>(
  home: Home,
  look: () => Promise<Found | undefined | false>,
  options?: WaitOptions,
): Promise<Found | undefined> {
  return home.store.until(look, options)
}

export function savedLanguage(home: Home): Promise<Language | null> {
  return config.language.read(home.store)
}

export function listSettings(home: Home): Promise<Record<string, unknown>> {
  return readConfig(home.store)
}

export function getSetting(home: Home, key: string): Promise<unknown> {
  return findOption(key).read(home.store)
}

/** Takes the value as it was typed, and gives it as it was saved. */
export function setSetting(home: Home, key: string, text: string): Promise<unknown> {
  return setConfig(home.store, key, text)
}
