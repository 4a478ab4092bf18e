// Choosing an engine, and running the responder. The responder's own code loads only when it starts.
import { BridgeError } from '../errors.ts'
import type { Lockdown } from '../fence/lockdown/lockdown.ts'
import type { Home } from '../home.ts'
import type { Launch } from '../responder/child.ts'
import { type ResponderHealth, responderDuty, responderPaused } from '../responder/duty.ts'
import type { ResponderOptions } from '../responder/responder.ts'
import { type EngineName, installedEngines, readEngineSettings } from '../responder/settings.ts'
import type { Running, Work } from '../store/duty.ts'

export type { Trouble as EngineTrouble } from '../responder/engine.ts'
export type { ResponderEvent } from '../responder/responder.ts'
export {
  EFFORTS,
  ENGINES,
  type EngineChoice,
  type EngineName,
  type EngineSettings,
  readEngineSettings,
  saveEngineSettings,
} from '../responder/settings.ts'
export type { Launch, Lockdown, ResponderHealth, Running }

export type ResponderStart = Pick<ResponderOptions, 'onEvent' | 'profile'>

/** Those that can be chosen on this machine, the default first. */
export function availableEngines(home: Home): EngineName[] {
  return installedEngines(home.env)
}

/** True for an engine that needs no login. It costs no tokens. */
export async function isEngineLoggedIn(home: Home): Promise<boolean> {
  const { isLoggedIn } = await import('../responder/agent.ts')
  return isLoggedIn(await readEngineSettings(home), home.env)
}

/** What starts the engine's own login, to be run in the terminal. Undefined for an engine that has none. */
export async function engineLoginCommand(home: Home): Promise<Launch | undefined> {
  const { loginCommand } = await import('../responder/agent.ts')
  return loginCommand(await readEngineSettings(home), home.env)
}

/** Undefined when no process is the responder. */
export function responderHealth(home: Home): Promise<ResponderHealth | undefined> {
  return responderDuty.health(home.store)
}

export function isResponderPaused(home: Home): Promise<boolean> {
  return responderPaused.read(home.store)
}

export function setResponderPaused(home: Home, paused: boolean): Promise<void> {
  return home.store.transaction((tx) => responderPaused.write(tx, paused))
}

/** Makes this process the responder, or throws `responder_running`. */
export async function startResponder(home: Home, options: ResponderStart = {}): Promise<Running> {
  // Bad input must fail here, and not later as a trouble in the log.
  await Promise.all([home.keys, home.relays(), readEngineSettings(home, { profile: options.profile })])
  const running = await responderDuty.take(home.store, await loadWork(home, options))
  if (!running) throw new BridgeError('responder_running', {})
  return running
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
