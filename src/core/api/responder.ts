// Choosing an engine, and running the responder. The responder's own code loads only when it starts.
import { requireClaim } from '../claim.ts'
import { BridgeError } from '../errors.ts'
import type { Lockdown } from '../fence/lockdown/lockdown.ts'
import type { Home } from '../home.ts'
import { createProfile } from '../responder/agent.ts'
import type { Launch } from '../responder/child.ts'
import { type ResponderHealth, responderDuty, responderPaused } from '../responder/duty.ts'
import type { CommonSettings, EngineTrouble } from '../responder/engine.ts'
import { DEFAULT_ENGINES, ENGINES, engineNamed, isInstalled } from '../responder/engines/index.ts'
import type { ResponderOptions } from '../responder/responder.ts'
import { type EngineName, readEngineSettings, requireInstalled, setupOf } from '../responder/settings.ts'
import type { Running, Work } from '../store/duty.ts'

export type { ResponderEvent } from '../responder/responder.ts'
export {
  choosesEngine,
  EFFORTS,
  ENGINES,
  type EngineChoice,
  type EngineName,
  type EngineSettings,
  readEngineSettings,
  saveEngineSettings,
} from '../responder/settings.ts'
export type { EngineTrouble, Lockdown, ResponderHealth }

export interface EngineFacts {
  readonly answersByHand: boolean
  /** The settings to ask the owner for when it is chosen. */
  readonly asksFor: readonly { readonly key: keyof CommonSettings; readonly required: boolean }[]
  /** These two are for an engine that is another maker's program. */
  readonly installCommand?: string
  readonly login?: { readonly command: string; readonly profileVariable: string }
}

export type ResponderStart = Pick<ResponderOptions, 'onEvent' | 'profile'>

/** Those that can be chosen on this machine, the default first. */
export function availableEngines(home: Home): EngineName[] {
  const installed = ENGINES.filter((name) => isInstalled(name, home.env))
  return [...new Set([...DEFAULT_ENGINES.filter((name) => installed.includes(name)).slice(0, 1), ...installed])]
}

/** What a face may need to know of an engine, so that none tests its name. */
export function describeEngine(name: EngineName): EngineFacts {
  const { answer, program, needs = [], ownSettings = {} } = engineNamed(name)
  const login = program && { command: [name, ...program.loginArgs].join(' '), profileVariable: program.profileVariable }
  const keys = new Set([...needs, ...(Object.keys(ownSettings) as (keyof CommonSettings)[])])
  const asksFor = [...keys].map((key) => ({ key, required: needs.includes(key) }))
  return { answersByHand: !answer, asksFor, installCommand: program?.installCommand, login }
}

/** Tries the chosen engine's program or server, as `doctor` does. */
export async function checkEngineNow(home: Home, signal?: AbortSignal): Promise<EngineTrouble | undefined> {
  const { examineEngine } = await import('../responder/run-engine.ts')
  return (await examineEngine(home, await readEngineSettings(home), signal)).trouble
}

/** True unless the engine says that it has no login. It costs no tokens. */
export async function isEngineLoggedIn(home: Home): Promise<boolean> {
  const settings = await readEngineSettings(home)
  requireInstalled(settings.engine, home.env)
  return (await engineNamed(settings.engine).program?.isLoggedIn(setupOf(home, settings))) !== false
}

/** What starts the engine's own login, to be run in the terminal. Undefined for an engine that has none. */
export async function engineLoginCommand(home: Home): Promise<Launch | undefined> {
  const { engine, profile } = await readEngineSettings(home)
  requireInstalled(engine, home.env)
  const { program } = engineNamed(engine)
  const command = program?.find(home.env)
  if (!program || !command) return undefined
  createProfile({ profile })
  const env = { ...home.env, ...(profile && { [program.profileVariable]: profile }) }
  return { command, args: program.loginArgs, env }
}

/** How the engine's binary is started, with stand-ins for what changes on each run. Null for an engine with none. */
export async function previewLockdown(home: Home): Promise<{ engine: EngineName; lockdown: Lockdown | null }> {
  const settings = await readEngineSettings(home)
  const { engine } = settings
  return { engine, lockdown: engineNamed(engine).program?.preview(setupOf(home, settings)) ?? null }
}

/** Undefined when no process is the responder. */
export function responderHealth(home: Home): Promise<ResponderHealth | undefined> {
  return responderDuty.health(home.store)
}

export function isResponderPaused(home: Home): Promise<boolean> {
  return responderPaused.read(home.store)
}

export function setResponderPaused(home: Home, paused: boolean): Promise<void> {
  return home.store.transaction(async (tx) => {
    await requireClaim(tx)
    await responderPaused.write(tx, paused)
  })
}

/** Makes this process the responder, or throws `responder_running`. */
export async function startResponder(home: Home, options: ResponderStart = {}): Promise<Running> {
  await requireClaim(home.store)
  // Bad input must fail here, and not later as a trouble in the log.
  await Promise.all([home.keys, home.relays(), readEngineSettings(home, { profile: options.profile })])
  const running = await responderDuty.take(home.store, await loadWork(home, options))
  if (running) return running
  throw new BridgeError('responder_running', { suspended: await responderDuty.isSuspended(home.store) })
}

/** Makes this process the responder as soon as no other is. `onTaken` is called then. */
export async function standByAsResponder(
  home: Home,
  { onTaken, ...options }: ResponderStart & { readonly onTaken?: () => void } = {},
): Promise<Running> {
  const work = await loadWork(home, options)
  return responderDuty.standBy(home.store, (report) => {
    onTaken?.()
    return work(report)
  })
}

async function loadWork(home: Home, options: ResponderStart): Promise<Work<ResponderHealth>> {
  const [{ responderWork }, { prove }] = await Promise.all([
    import('../responder/responder.ts'),
    import('../doctor/prove.ts'),
  ])
  return responderWork(home, { ...options, prove })
}
