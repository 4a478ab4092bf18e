import type { Home } from '../home.ts'
import { probeRelay } from '../relays/probe.ts'
import { type Agent, agentFor, agentVersion, isLoggedIn, setupTrouble } from '../responder/agent.ts'
import { responderDuty } from '../responder/duty.ts'
import { recordCodexProof } from '../responder/engines/index.ts'
import { type EngineSettings, readEngineSettings } from '../responder/settings.ts'
import { MINUTE, SECOND } from '../time.ts'
import { type Check, type Finding, guarded } from './finding.ts'
import { checkConcerns, checkHome, checkKey, checkRegistrations, checkScopes, checkStore } from './local.ts'
import { proveFence } from './proof.ts'

export type { Finding }

export interface DoctorOptions {
  /** In place of the saved one. */
  readonly profile?: string
  /** A folder to check as if it were shared. */
  readonly share?: string
  /** Leaves out the relays and the clock. */
  readonly offline?: boolean
  /** Called as each one is ready, in the order of the result. */
  readonly onFinding?: (finding: Finding) => void
  readonly signal?: AbortSignal
  readonly platform?: NodeJS.Platform
}

/** Half of what makes others drop our messages. */
const CLOCK_TOLERANCE = 5 * MINUTE

/** Runs every check. It mends nothing, and spends no tokens. */
export async function diagnose(home: Home, options: DoctorOptions = {}): Promise<Finding[]> {
  const { profile, share, offline, onFinding, signal, platform = process.platform } = options
  const settings = await readEngineSettings(home, { profile })
  const checks: [Check, () => Promise<Finding[]>][] = [
    ['key', () => checkKey(home.dir, platform)],
    ['home', () => checkHome(home.dir, platform)],
    ['home', () => checkConcerns(home)],
    ['store', () => checkStore(home)],
    ['relay', async () => (offline ? [] : checkRelays(home, signal))],
    ['scope', () => checkScopes(home, settings, share)],
    ['engine', () => checkEngine(home, settings)],
    ['mcp', () => checkRegistrations(home)],
    ['fence', () => checkFence(home, settings, signal)],
  ]
  const findings: Finding[] = []
  for (const pending of checks.map(([check, run]) => guarded(check, run))) {
    for (const finding of await pending) {
      findings.push(finding)
      if (!signal?.aborted) onFinding?.(finding)
    }
  }
  return findings
}

async function checkRelays(home: Home, signal?: AbortSignal): Promise<Finding[]> {
  // The key's own check has already said why.
  if (!(await checkKey(home.dir, process.platform).catch(() => undefined))) return []
  const urls = await home.relays()
  const probes = await Promise.all(
    urls.map((url) => probeRelay({ url, trusted: true }, home.keys, home.env, { signal })),
  )
  const relays = probes.map((probe): Finding => ({ check: 'relay', ok: !probe.trouble, code: 'relay', probe }))
  // The median, since one relay's own clock may be wrong.
  const offsets = probes.flatMap(({ clockOffset }) => clockOffset ?? []).sort((a, b) => Math.abs(a) - Math.abs(b))
  const offset = offsets[Math.floor((offsets.length - 1) / 2)]
  if (offset === undefined) return [...relays, { check: 'clock', ok: true, code: 'clock_unknown' }]
  const ahead = Math.round(-offset / SECOND)
  return [...relays, { check: 'clock', ok: Math.abs(offset) < CLOCK_TOLERANCE, code: 'clock', ahead }]
}

async function checkEngine(home: Home, settings: EngineSettings): Promise<Finding[]> {
  const agent = agentFor(settings, home.env)
  const version = agent && (await agentVersion(agent))
  const loggedIn = await isLoggedIn(settings, home.env)
  // Only a real question meets a cancelled key or a spent quota, so ask the responder too.
  const met = (await responderDuty.health(home.store))?.trouble
  const trouble =
    (agent && (version ? setupTrouble(agent, home.dir) : ({ code: 'will_not_start' } as const))) ??
    (met && !['no_scope', 'unproved', ...(loggedIn ? [] : ['logged_out'])].includes(met.code) ? met : undefined)
  const engine: Finding = trouble
    ? { check: 'engine', ok: false, code: 'trouble', settings, trouble }
    : { check: 'engine', ok: true, code: 'engine', settings, version }
  if (!version) return [engine]
  const login: Finding = loggedIn
    ? { check: 'login', ok: true, code: 'logged_in', settings }
    : { check: 'login', ok: false, code: 'trouble', settings, trouble: { code: 'logged_out' } }
  return [engine, login]
}

async function checkFence(home: Home, settings: EngineSettings, signal?: AbortSignal): Promise<Finding[]> {
  let agent: Agent | undefined
  try {
    agent = agentFor(settings, home.env)
  } catch {
    // The engine's own check has already said that it is missing.
    return []
  }
  const version = agent?.engine === 'codex' && (await agentVersion(agent, signal))
  const proof = await proveFence(agent, { signal })
  if (agent && version && !signal?.aborted) await recordCodexProof(home, agent, version, proof.held)
  return [{ check: 'fence', ok: proof.held, code: 'proof', settings, proof }]
}
