import type { Home } from '../home.ts'
import { readEngineSettings } from '../responder/settings.ts'
import { checkEngine, checkFence } from './engine.ts'
import { type Check, type Finding, guarded } from './finding.ts'
import { checkConcerns, checkHome, checkKey, checkRegistrations, checkScopes, checkStore } from './local.ts'
import { checkNotifying } from './notifying.ts'
import { checkRelays } from './relays.ts'
import { checkScopeContents } from './scopes.ts'
import { checkTeams } from './teams.ts'
import { checkWaking } from './waking.ts'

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
}

/** Runs every check. It mends nothing, and spends no tokens. */
export async function diagnose(home: Home, options: DoctorOptions = {}): Promise<Finding[]> {
  const { profile, share, offline, onFinding, signal } = options
  const settings = await readEngineSettings(home, { profile })
  const checks: [Check, () => Promise<Finding[]>][] = [
    ['key', () => checkKey(home.dir)],
    ['home', () => checkHome(home.dir)],
    ['home', () => checkConcerns(home)],
    ['home', () => checkNotifying(home)],
    ['store', () => checkStore(home)],
    ['relay', async () => (offline ? [] : checkRelays(home, signal))],
    ['scope', () => checkScopes(home, settings, share)],
    ['scope', () => checkScopeContents(home)],
    ['team', () => checkTeams(home)],
    ['engine', () => checkEngine(home, settings, signal)],
    ['mcp', () => checkRegistrations(home)],
    ['mcp', () => checkWaking(home)],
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
