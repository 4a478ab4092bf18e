// The service: registering it with the system, and being it.
import { statSync } from 'node:fs'
import { requireClaim } from '../claim.ts'
import { BridgeError } from '../errors.ts'
import type { Home } from '../home.ts'
import { registration, type ServiceHealth, serviceDuty } from '../install/service/duty.ts'
import { managerFor } from '../install/service/service.ts'
import { packagePath } from '../package.ts'
import { responderDuty } from '../responder/duty.ts'
import type { ResponderEvent } from '../responder/responder.ts'
import type { Work } from '../store/duty.ts'

export { ownVariables, variablesFile } from '../install/service/environment.ts'
export { appendLog, logFile } from '../install/service/log.ts'
export {
  awaitService,
  installService,
  readService,
  type ServiceStatus,
  uninstallService,
} from '../install/service/service.ts'

export interface ServiceRun {
  readonly signal: AbortSignal
  onEvent(event: ResponderEvent): void
  /** `standsBy`: another process is the responder for now. */
  onStarted(standsBy: boolean): void
}

/** An upgrade removes the parts that this process has yet to load, so it ends, and the manager starts the new one. */
async function versionOf({ store }: Home): Promise<string> {
  const built = statSync(packagePath('dist/main.js'), { throwIfNoEntry: false })?.mtimeMs
  return `${built} ${(await registration.read(store))?.at}`
}

/** Answers whenever no other process does, until the signal aborts or the program or its registration changes. */
export async function runService(home: Home, { signal, onEvent, onStarted }: ServiceRun): Promise<void> {
  const { store } = home
  const [{ startCourier }, { standByAsResponder }] = await Promise.all([
    import('../bridge.ts'),
    import('./responder.ts'),
  ])
  const [version] = await Promise.all([versionOf(home), home.keys, home.relays(), requireClaim(store)])
  const standsBy = Boolean(await responderDuty.health(store))
  const work: Work<ServiceHealth> = (report) => {
    report({ answering: false })
    const responder = standByAsResponder(home, { onEvent, onTaken: () => report({ answering: true }) })
    return { stop: async () => (await responder).stop() }
  }
  const service = await serviceDuty.take(store, work)
  if (!service) throw new BridgeError('responder_running', {})
  const courier = startCourier(home)
  try {
    onStarted(standsBy)
    await store.until(async () => (await versionOf(home)) !== version, { signal })
  } finally {
    await service.stop()
    await courier.stop()
  }
}

/** Runs this same command without `--detach`, in the background, and again whenever it ends. */
export async function superviseService(dir: string): Promise<void> {
  const { supervise } = await import('../install/service/supervisor.ts')
  const words = process.argv.slice(1).filter((word) => word !== '--detach')
  await supervise(words, managerFor({ dir, env: process.env }).path)
}
