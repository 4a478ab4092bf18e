// The agents that we can register with. Another is one more row.
import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { userFolder } from '../platform.ts'
import type { SettingsTable } from './json-edits.ts'
import { OUR_VARIABLES, ourVariables } from './variables.ts'

export interface McpClient {
  /** Its command, which shows that it is on this machine, as `folder` does. */
  readonly program: string
  readonly folder: string
  /** The file that lists its servers, and the key under which it does. */
  readonly file: string
  readonly key: string
  /** The rest of our entry. */
  readonly defaults: SettingsTable
  /** It takes the program and its arguments as one list. */
  readonly oneList?: true
  readonly skills?: string
}

export const AGENTS = ['claude', 'codex', 'cursor', 'vscode', 'gemini', 'opencode', 'claude-desktop'] as const

export type AgentName = (typeof AGENTS)[number]

export function clientFor(
  name: AgentName,
  env: NodeJS.ProcessEnv,
  platform: NodeJS.Platform = process.platform,
): McpClient {
  const user = userFolder(env, platform)
  const config = env.XDG_CONFIG_HOME || join(user, '.config')
  const applications: Partial<Record<NodeJS.Platform, string>> = {
    darwin: join(user, 'Library', 'Application Support'),
    win32: env.APPDATA || join(user, 'AppData', 'Roaming'),
  }
  const app = applications[platform] ?? config
  const claude = resolve(env.CLAUDE_CONFIG_DIR || join(user, '.claude'))
  const opencode = join(config, 'opencode')
  // A program that is started from the desktop has none of the shell's variables.
  const variables = ourVariables(env)
  const carried = Object.keys(variables).length > 0 ? { env: variables } : {}
  const inFolder = (folder: string, file: string) => ({
    folder: resolve(folder),
    file: resolve(folder, file),
    skills: resolve(folder, 'skills'),
  })

  const clients: Record<AgentName, McpClient> = {
    claude: {
      program: 'claude',
      ...inFolder(claude, join(env.CLAUDE_CONFIG_DIR ? claude : user, '.claude.json')),
      key: 'mcpServers',
      defaults: { type: 'stdio' },
    },
    codex: {
      program: 'codex',
      ...inFolder(env.CODEX_HOME || join(user, '.codex'), 'config.toml'),
      key: 'mcp_servers',
      // It hands a server only the variables that are named exactly, and gives up on a call after a minute.
      defaults: { env_vars: OUR_VARIABLES, tool_timeout_sec: 630 },
    },
    cursor: { program: 'cursor', ...inFolder(join(user, '.cursor'), 'mcp.json'), key: 'mcpServers', defaults: carried },
    vscode: {
      program: 'code',
      ...inFolder(join(app, 'Code', 'User'), 'mcp.json'),
      skills: join(user, '.copilot', 'skills'),
      key: 'servers',
      defaults: { type: 'stdio', ...carried },
    },
    gemini: {
      program: 'gemini',
      ...inFolder(join(env.GEMINI_CLI_HOME || user, '.gemini'), 'settings.json'),
      key: 'mcpServers',
      defaults: {},
    },
    opencode: {
      program: 'opencode',
      ...inFolder(opencode, existsSync(join(opencode, 'opencode.jsonc')) ? 'opencode.jsonc' : 'opencode.json'),
      key: 'mcp',
      defaults: { type: 'local' },
      oneList: true,
    },
    'claude-desktop': {
      program: 'claude-desktop',
      ...inFolder(join(app, 'Claude'), 'claude_desktop_config.json'),
      skills: undefined,
      key: 'mcpServers',
      defaults: carried,
    },
  }
  return clients[name]
}
