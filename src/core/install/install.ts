import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { BridgeError } from '../errors.ts'
import { userFolder } from '../platform.ts'
import { findAgent } from '../responder/agent.ts'
import { fold } from '../text.ts'
import { type InstallPlace, type Launcher, lastingLauncher, launcherFor } from './launcher.ts'
import { hookPart, NAME, type Part, serverPart, skillPart } from './parts.ts'
import { jsonFile, tomlFile } from './settings-file.ts'

export type AgentName = 'claude' | 'codex'

export const AGENTS: readonly AgentName[] = ['claude', 'codex']

export interface Installation {
  readonly agent: AgentName
  /** The agent seems to be on this machine: it is on the PATH, or has settings. */
  readonly present: boolean
  /** Every part is current. */
  readonly installed: boolean
  readonly parts: readonly Pick<Part, 'part' | 'path' | 'state'>[]
}

export interface InstallChange extends Installation {
  readonly changed: readonly Part['part'][]
  /** Where the program was copied, to outlast npx's cache. */
  readonly copy: string | null
}

/** Codex hands a server only the variables that are named, and gives up on a call after a minute. */
const CODEX_SERVER = {
  env_vars: ['AGENTBRIDGE_RELAYS', 'AGENTBRIDGE_LANG', 'HTTPS_PROXY', 'ALL_PROXY', 'NO_PROXY', 'NODE_EXTRA_CA_CERTS'],
  tool_timeout_sec: 630,
}

export function parseAgent(value: string): AgentName {
  const agent = AGENTS.find((each) => each === fold(value).replace(/[- ]code$/, ''))
  if (!agent) throw new BridgeError('invalid_value', { name: '<agent>', value, expected: AGENTS.join(', ') })
  return agent
}

function settingsFolder(agent: AgentName, env: NodeJS.ProcessEnv): string {
  return resolve((agent === 'claude' ? env.CLAUDE_CONFIG_DIR : env.CODEX_HOME) || join(userFolder(env), `.${agent}`))
}

function partsOf(agent: AgentName, env: NodeJS.ProcessEnv, launcher: Launcher): Part[] {
  const folder = settingsFolder(agent, env)
  const skill = skillPart(join(folder, 'skills', NAME), launcher)
  if (agent === 'codex') {
    const file = tomlFile(join(folder, 'config.toml'), 'mcp_servers', NAME)
    return [serverPart(file, 'mcp_servers', CODEX_SERVER, launcher), skill]
  }
  const file = jsonFile(join(env.CLAUDE_CONFIG_DIR ? folder : userFolder(env), '.claude.json'))
  const hook = hookPart(jsonFile(join(folder, 'settings.json')), launcher)
  return [serverPart(file, 'mcpServers', { type: 'stdio' }, launcher), skill, hook]
}

/** Only reads. It throws if the agent's settings cannot be understood. */
export function readInstallation(place: InstallPlace, agent: AgentName): Installation {
  const parts = partsOf(agent, place.env, launcherFor(place))
  return {
    agent,
    present: Boolean(findAgent(agent, place.env)) || existsSync(settingsFolder(agent, place.env)),
    installed: parts.every(({ state }) => state === 'current'),
    parts: parts.map(({ part, path, state }) => ({ part, path, state })),
  }
}

/** Everything is checked before anything is written, so a refusal leaves the agent as it was. */
export function install(place: InstallPlace, agent: AgentName): InstallChange {
  const { present } = readInstallation(place, agent)
  const launcher = lastingLauncher(place)
  const parts = partsOf(agent, place.env, launcher).filter(({ state }) => state !== 'current')
  const taken = parts.find(({ state }) => state === 'foreign')
  if (taken) throw new BridgeError('name_in_use', { part: taken.part, path: taken.path })
  for (const step of parts.map((part) => part.add())) step()
  return { ...readInstallation(place, agent), present, changed: parts.map(({ part }) => part), copy: launcher.copy }
}

export function uninstall(place: InstallPlace, agent: AgentName): InstallChange {
  const ours = ({ state }: Part): boolean => state === 'current' || state === 'stale'
  const parts = partsOf(agent, place.env, launcherFor(place)).filter(ours)
  for (const step of parts.map((part) => part.remove())) step()
  return { ...readInstallation(place, agent), changed: parts.map(({ part }) => part), copy: null }
}
