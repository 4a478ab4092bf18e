import type { FolderAudit } from '../fence/audit.ts'
import type { HomeConcern } from '../homes/concerns.ts'
import type { AgentName, Installation } from '../install/install.ts'
import type { Probe } from '../relays/probe.ts'
import type { EngineTrouble } from '../responder/engine.ts'
import type { EngineSettings } from '../responder/settings.ts'
import type { TeamView } from '../teams/overview.ts'
import type { Proof } from './proof.ts'
import type { ScopeNote } from './scopes.ts'

export type Check =
  'key' | 'home' | 'store' | 'clock' | 'relay' | 'scope' | 'team' | 'engine' | 'login' | 'mcp' | 'fence'

/** Everything that doctor can find, by code, with the facts that a face needs to put it into words. */
export interface Facts {
  error: { error: unknown }
  private: { path: string }
  exposed: { path: string; mode: '600' | '700' }
  synced: { path: string; service: string }
  store_sound: { path: string }
  clock_unknown: Record<never, never>
  /** Ours minus the relays', in seconds. */
  clock: { ahead: number }
  relay: { probe: Probe }
  foreign_list: Record<never, never>
  nothing_shared: Record<never, never>
  folder: { scope: string | null; audit: FolderAudit }
  scope_note: { note: ScopeNote }
  folder_moved: { scope: string; path: string }
  team: { team: TeamView; lacksScope: boolean }
  engine: { settings: EngineSettings; version?: string }
  logged_in: { settings: EngineSettings }
  trouble: { settings: EngineSettings; trouble: EngineTrouble }
  only_asks: Record<never, never>
  concern: { concern: HomeConcern }
  no_agent: Record<never, never>
  /** The first part that is not current, or else the server. */
  registration: { agent: AgentName } & Installation['parts'][number]
  waking_paused: { channel: string; folder: string }
  proof: { settings: EngineSettings; proof: Proof }
}

export type Finding = {
  [Code in keyof Facts]: { readonly check: Check; readonly ok: boolean; readonly code: Code } & Readonly<Facts[Code]>
}[keyof Facts]

/** A check that throws has failed, and the others still run. */
export async function guarded(check: Check, run: () => Promise<Finding[]>): Promise<Finding[]> {
  try {
    return await run()
  } catch (error) {
    return [{ check, ok: false, code: 'error', error }]
  }
}
