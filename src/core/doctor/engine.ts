// The checks of the engine, its login and the fence.
import type { Home } from '../home.ts'
import { responderDuty } from '../responder/duty.ts'
import type { EngineTrouble } from '../responder/engine.ts'
import { engineNamed, isInstalled } from '../responder/engines/index.ts'
import { examineEngine, recordProof, withEachModel } from '../responder/run-engine.ts'
import { type EngineSettings, requireInstalled, setupOf } from '../responder/settings.ts'
import { listScopes } from '../scopes/scopes.ts'
import type { Finding } from './finding.ts'
import { proveFence } from './proof.ts'

/** Each of these has a check of its own. */
const CHECKED_ELSEWHERE: readonly EngineTrouble['code'][] = ['no_scope', 'unreadable_ref', 'unproved']

export async function checkEngine(home: Home, settings: EngineSettings, signal?: AbortSignal): Promise<Finding[]> {
  requireInstalled(settings.engine, home.env)
  const engine = engineNamed(settings.engine)
  const setup = setupOf(home, settings)
  const examined = await examineEngine(home, settings, signal)
  const loggedIn = examined.version ? await engine.program?.isLoggedIn(setup) : undefined

  // Only a real question meets a cancelled key or a spent quota, so ask the responder too.
  const met = (await responderDuty.health(home.store))?.trouble ?? undefined
  const isRepeat = met && (CHECKED_ELSEWHERE.includes(met.code) || (met.code === 'logged_out' && loggedIn === false))
  const trouble = examined.trouble ?? (isRepeat ? undefined : met)

  const findings: Finding[] = [
    trouble
      ? { check: 'engine', ok: false, code: 'trouble', settings, trouble }
      : { check: 'engine', ok: true, code: 'engine', settings, version: examined.version },
  ]
  if (loggedIn) findings.push({ check: 'login', ok: true, code: 'logged_in', settings })
  if (loggedIn === false) {
    findings.push({ check: 'login', ok: false, code: 'trouble', settings, trouble: { code: 'logged_out' } })
  }
  return findings
}

export async function checkFence(home: Home, settings: EngineSettings, signal?: AbortSignal): Promise<Finding[]> {
  // The engine's own check has already said that it is missing.
  if (!isInstalled(settings.engine, home.env)) return []
  const engine = engineNamed(settings.engine)
  const [chosen = settings] = await withEachModel(home, settings, signal)
  const examined = engine.proof?.beforeUse ? await examineEngine(home, chosen, signal) : undefined
  const history = (await listScopes(home.store)).some(({ pins }) => pins?.some((pin) => pin.history))
  const proof = await proveFence(chosen, home.env, { signal, history })
  if (examined?.version && !signal?.aborted) await recordProof(home, chosen, examined.version, proof.held)
  return [{ check: 'fence', ok: proof.held, code: 'proof', settings, proof }]
}
