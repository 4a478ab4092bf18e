import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { requireClaim } from '../../claim.ts'
import { BridgeError } from '../../errors.ts'
import type { Home } from '../../home.ts'
import { userFolder } from '../../platform.ts'
import { responderDuty } from '../../responder/duty.ts'
import { readEngineSettings } from '../../responder/settings.ts'
import { SECOND } from '../../time.ts'
import { type InstallPlace, lastingLauncher, launcherFor } from '../launcher.ts'
import { registration, serviceDuty } from './duty.ts'
import { carry } from './environment.ts'
import { launchd } from './launchd.ts'
import { logFile } from './log.ts'
import type { ServiceJob, ServiceManager } from './manager.ts'
import { schtasks } from './schtasks.ts'
import { systemd } from './systemd.ts'

declare module '../../errors.ts' {
  interface ErrorDetails {
    service_unwritable: { text: string }
  }
}

export interface ServiceStatus {
  readonly manager: ServiceManager['kind']
  readonly name: string
  readonly path: string
  readonly installed: boolean
  readonly running: boolean
  readonly answering: boolean
  /** What it was registered to run, and is no longer there. */
  readonly missing: readonly string[]
  readonly log: string
}

export interface ServiceNotes {
  /** Where the program was copied, to outlast npx's cache. */
  readonly copy: string | null
  readonly withheld: readonly string[]
}

const PATIENCE = 15 * SECOND

/** Each home has a service of its own. On Windows, all users share one list of tasks. */
export function managerFor({ dir, env }: InstallPlace, platform: NodeJS.Platform = process.platform): ServiceManager {
  const id = `agentbridge-${createHash('sha256').update(dir).digest('hex').slice(0, 8)}`
  if (platform === 'win32') return schtasks(id, env)
  const plain = dir === join(userFolder(env, platform), '.agentbridge')
  return (platform === 'darwin' ? launchd : systemd)(plain ? 'agentbridge' : id, env)
}

export async function readService(home: Home, manager: ServiceManager = managerFor(home)): Promise<ServiceStatus> {
  const health = await serviceDuty.health(home.store)
  const needs = (await registration.read(home.store))?.needs ?? []
  return {
    manager: manager.kind,
    name: manager.name,
    path: manager.path,
    installed: existsSync(manager.path),
    running: Boolean(health),
    answering: Boolean(health?.answering),
    missing: needs.filter((path) => !existsSync(path)),
    log: logFile(home.dir),
  }
}

/** Replaces any earlier service of this home. If the manager refuses it, none is left. */
export async function installService(home: Home, manager: ServiceManager = managerFor(home)): Promise<ServiceNotes> {
  // What would make the service fail at each start must fail here.
  const [settings] = await Promise.all([readEngineSettings(home), home.keys, home.relays(), requireClaim(home.store)])
  const { env, withheld } = carry(home, settings)
  manager.check()
  const { command, args, copy } = launcherFor(home)
  const job: ServiceJob = { words: [command, ...args, 'service', 'run'], env }
  const text = [...job.words, ...Object.values(env)].find((each) => /\p{Cc}/u.test(each))
  if (text) throw new BridgeError('service_unwritable', { text: JSON.stringify(text) })

  await uninstallService(home, manager)
  try {
    // Only now, since the old service may have been running from the old copy.
    lastingLauncher(home)
    for (const [path, content] of Object.entries(manager.files(job))) {
      mkdirSync(dirname(path), { recursive: true })
      writeFileSync(path, content, { mode: 0o600 })
    }
    await home.store.transaction((tx) => registration.write(tx, { at: Date.now(), needs: job.words.slice(0, 2) }))
    manager.start()
  } catch (error) {
    await uninstallService(home, manager)
    throw error
  }
  return { copy, withheld }
}

/** False if there was none. */
export async function uninstallService(home: Home, manager: ServiceManager = managerFor(home)): Promise<boolean> {
  if (!existsSync(manager.path) && !(await registration.read(home.store))) return false
  await manager.stop()
  await home.store.transaction((tx) => registration.write(tx, null))
  await home.store.until(async () => !(await serviceDuty.health(home.store)), { timeout: PATIENCE })
  for (const path of Object.keys(manager.files({ words: [], env: {} }))) rmSync(path, { force: true })
  return true
}

/** Waits until the service runs, and it or another process is the responder. */
export async function awaitService({ store }: Home): Promise<void> {
  await store.until(async () => (await responderDuty.health(store)) && serviceDuty.health(store), { timeout: PATIENCE })
}
