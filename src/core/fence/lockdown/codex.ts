import { join } from 'node:path'
import { cloudLogins, passOn, versionManagers } from './environment.ts'
import { type Lockdown, type RunPlan, SERVER, TOKEN_VARIABLE } from './lockdown.ts'

/** One entry of `codex debug models`. */
export interface CodexModel {
  readonly slug: string
  readonly [field: string]: unknown
}

export interface CodexProvider {
  readonly env_key?: string
  readonly env_http_headers?: Readonly<Record<string, string>>
  readonly http_headers?: Readonly<Record<string, string>>
  readonly experimental_bearer_token?: string
  readonly requires_openai_auth?: boolean
}

/** The parts of the owner's config.toml that say how to reach a model. The rest of it never loads. */
export interface CodexConfig {
  readonly model?: string
  readonly model_provider?: string
  readonly model_providers?: Readonly<Record<string, CodexProvider>>
  readonly openai_base_url?: string
  readonly chatgpt_base_url?: string
  readonly profile?: string
  readonly profiles?: Readonly<Record<string, CodexConfig>>
}

/** Variables that carry a secret from the provider's table begin so. */
export const PROVIDER_SECRET = 'AGENTBRIDGE_PROVIDER_'

/** Codex adds these to any MCP server's tools. Ours has no resources, so they reach nothing. */
export const CODEX_EXTRA_TOOLS = ['list_mcp_resources', 'list_mcp_resource_templates', 'read_mcp_resource']

/** No flag keeps these from the model, so a profile that holds one cannot be used. */
export const CODEX_INSTRUCTION_FILES = ['AGENTS.md', 'AGENTS.override.md']

const LOGIN = /^(CODEX_(API_KEY|CA_CERTIFICATE|OSS_\w+)|OPENAI_(ORGANIZATION|PROJECT|BASE_URL))$/
const CLOUD = /^(AWS|AZURE|GOOGLE|CLOUDSDK)_/

const DISABLED = `shell_tool unified_exec view_image apps plugins hooks memories goals multi_agent image_generation
  browser_use computer_use sleep_tool tool_suggest shell_snapshot skill_mcp_dependency_install daemon_auto_start
  unbounded_connection_retries`.split(/\s+/)

const CONFIG = {
  web_search: 'disabled',
  project_doc_max_bytes: 0,
  'skills.include_instructions': false,
  'skills.bundled.enabled': false,
  include_environment_context: false,
  'agents.enabled': false,
  'tools.experimental_request_user_input.enabled': false,
  'analytics.enabled': false,
  approval_policy: 'never',
  check_for_update_on_startup: false,
}

/** The flags alone leave `exec` and `apply_patch`, whose errors quote files. Only the model's own entry removes them. */
const BARE_MODEL = {
  apply_patch_tool_type: null,
  shell_type: 'disabled',
  tool_mode: 'direct',
  multi_agent_version: null,
  supports_search_tool: false,
  experimental_supported_tools: [],
}

/** Undefined for OpenAI itself. A provider that Codex has built in has no table, so it is empty. */
export function providerOf({ model_provider: name, model_providers: tables }: CodexConfig): CodexProvider | undefined {
  return name && name !== 'openai' ? (tables?.[name] ?? {}) : undefined
}

/** Those that Codex logs in with, and those that the owner's provider names. */
export function codexVariables(env: NodeJS.ProcessEnv, config: CodexConfig = {}): string[] {
  const provider = providerOf(config)
  const named = [provider?.env_key, ...Object.values(provider?.env_http_headers ?? {})]
  return Object.keys(env).filter((name) => LOGIN.test(name) || named.includes(name) || (provider && CLOUD.test(name)))
}

/** The profile is also the personal folder, where Codex would otherwise find the owner's skills. */
export function codexEnvironment(
  { env, profile }: Pick<RunPlan, 'env' | 'profile'>,
  config: CodexConfig = {},
): Record<string, string> {
  const passed = passOn(env, codexVariables(env, config))
  if (!profile) return passed
  const cloud = providerOf(config) ? cloudLogins(env) : {}
  return { ...cloud, ...passed, ...versionManagers(env), CODEX_HOME: profile, HOME: profile, USERPROFILE: profile }
}

/** The owner's provider as settings and variables. Its secrets go in variables, since other users can read arguments. */
function providerSettings(config: CodexConfig): { settings: Record<string, unknown>; env: Record<string, string> } {
  const provider = providerOf(config)
  if (!provider) return { settings: {}, env: {} }
  const { experimental_bearer_token: token, http_headers: headers = {}, ...table } = provider
  const env: Record<string, string> = {}
  const asVariable = (value: string): string => {
    const name = `${PROVIDER_SECRET}${Object.keys(env).length}`
    env[name] = value
    return name
  }
  const moved = Object.entries(headers).map(([header, value]) => [header, asVariable(value)])
  const safe = {
    ...table,
    ...(token && !table.env_key && { env_key: asVariable(token) }),
    ...(moved.length > 0 && { env_http_headers: { ...Object.fromEntries(moved), ...table.env_http_headers } }),
  }
  const name = config.model_provider as string
  const tables = Object.keys(safe).length > 0 && { model_providers: { [name]: safe } }
  return { settings: { model_provider: name, ...tables }, env }
}

/** A value in TOML, on one line. npm's `codex.cmd` would take the escaped marks in a path for its own. */
function toToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(toToml).join(',')}]`
  if (typeof value === 'object' && value !== null) {
    const entries = Object.entries(value).map(([key, each]) => `${toToml(key)}=${toToml(each)}`)
    return `{${entries.join(',')}}`
  }
  return JSON.stringify(value).replace(/[&|<>^%]/g, (mark) => `\\u00${mark.charCodeAt(0).toString(16)}`)
}

export function codexLockdown(plan: RunPlan, model: CodexModel, owners: CodexConfig = {}): Lockdown {
  const catalog = join(plan.dir, 'models.json')
  const instructions = join(plan.dir, 'instructions.md')
  const provider = providerSettings(owners)
  const baseUrl = owners.openai_base_url ?? plan.env.OPENAI_BASE_URL
  const config = {
    ...CONFIG,
    model_catalog_json: catalog,
    model_instructions_file: instructions,
    [`mcp_servers.${SERVER}.url`]: plan.url,
    [`mcp_servers.${SERVER}.bearer_token_env_var`]: TOKEN_VARIABLE,
    [`mcp_servers.${SERVER}.required`]: true,
    [`mcp_servers.${SERVER}.default_tools_approval_mode`]: 'approve',
    ...(plan.effort && { model_reasoning_effort: plan.effort }),
    ...(baseUrl && { openai_base_url: baseUrl }),
    ...(owners.chatgpt_base_url && { chatgpt_base_url: owners.chatgpt_base_url }),
    ...provider.settings,
  }
  return {
    args: [
      ['exec', '--json', '--skip-git-repo-check', '--ephemeral', '--ignore-user-config', '--ignore-rules'],
      ['--sandbox', 'read-only', '--model', model.slug],
      DISABLED.flatMap((feature) => ['--disable', feature]),
      Object.entries(config).flatMap(([key, value]) => ['-c', `${key}=${toToml(value)}`]),
      ['-'],
    ].flat(),
    env: { ...codexEnvironment(plan, owners), ...provider.env, [TOKEN_VARIABLE]: plan.token },
    files: {
      [catalog]: JSON.stringify({ models: [{ ...model, ...BARE_MODEL }] }),
      [instructions]: plan.instructions,
    },
  }
}
