import { join } from 'node:path'
import { passOn } from './environment.ts'
import { type Lockdown, MAX_TURNS, type RunPlan, SERVER, TOKEN_VARIABLE } from './lockdown.ts'

/** The owner's settings that run a program to get a login. */
const HELPERS = ['apiKeyHelper', 'awsAuthRefresh', 'awsCredentialExport', 'gcpAuthRefresh', 'proxyAuthHelper'] as const

/** The parts of the owner's settings.json that say how to reach a model. The rest of it never loads. */
export type ClaudeSettings = { readonly [Name in (typeof HELPERS)[number]]?: string } & {
  readonly env?: NodeJS.ProcessEnv
  readonly model?: string
  readonly modelOverrides?: object
}

/** The parts of the owner's .claude.json that belong to a login. It holds no token of a subscription. */
export interface ClaudeAccount {
  readonly env?: NodeJS.ProcessEnv
  readonly primaryApiKey?: string
  readonly oauthAccount?: {
    readonly accountUuid?: string
    readonly organizationUuid?: string
    readonly billingType?: string
    readonly emailAddress?: string
  }
}

export interface ClaudeLogin {
  readonly settings?: ClaudeSettings
  readonly account?: ClaudeAccount
}

/** Every provider is passed on, known or not: to drop one would send a company's files to a personal account. */
const LOGIN = [
  /^(ANTHROPIC|AWS|AZURE|GOOGLE|GCLOUD|CLOUDSDK|CLOUD_ML|VERTEX)_/,
  /^CLAUDE_(CONFIG_DIR|SECURESTORAGE_CONFIG_DIR|GATEWAY_ALLOW_LOOPBACK)$/,
  /^CLAUDE_CODE_(USE_(?!POWERSHELL|COWORK|NATIVE|CCR)\w+|SKIP_\w+_AUTH|OAUTH_TOKEN|CUSTOM_OAUTH_URL|GIT_BASH_PATH)$/,
  /^CLAUDE_CODE_(CLIENT_\w+|CERT_STORE|PROXY_\w+|HTTPS?_PROXY|ENABLE_PROXY_AUTH_HELPER|API_KEY_HELPER_TTL_MS)$/,
  // What a gateway may need left out of a request, or added to it.
  /^CLAUDE_CODE_(DISABLE_(EXPERIMENTAL_BETAS|(ADAPTIVE_)?THINKING|1M_CONTEXT)|MAX_OUTPUT_TOKENS|EXTRA_(BODY|METADATA))$/,
  /^(API_TIMEOUT_MS|MAX_THINKING_TOKENS|DISABLE_(PROMPT_CACHING\w*|INTERLEAVED_THINKING))$/,
]

/** Should a flag ever stop working, these still keep hooks from running and Claude Code's own tools from being used. */
const SECOND_LAYER = {
  disableAllHooks: true,
  permissions: {
    deny: 'Bash PowerShell Read Edit Write NotebookEdit Glob Grep WebFetch WebSearch Agent Skill'.split(' '),
    blockReadsOutsideWorkingDirectories: true,
    disableBypassPermissionsMode: 'disable',
  },
}

export function claudeToolName(name: string): string {
  return `mcp__${SERVER}__${name}`
}

/** Those that Claude Code logs in with, and those that the owner's helper commands name. */
export function claudeVariables(env: NodeJS.ProcessEnv, { settings }: ClaudeLogin = {}): string[] {
  const inHelpers = new Set(HELPERS.flatMap((name) => String(settings?.[name] ?? '').match(/(?<=[$%]\{?)\w+/g) ?? []))
  return Object.keys(env).filter((name) => inHelpers.has(name) || LOGIN.some((pattern) => pattern.test(name)))
}

export function claudeEnvironment(
  { env: shell, profile }: Pick<RunPlan, 'env' | 'profile'>,
  login: ClaudeLogin = {},
): Record<string, string> {
  const env = { ...shell, ...login.account?.env, ...login.settings?.env }
  return {
    ...passOn(env, claudeVariables(env, login)),
    ...(profile && { CLAUDE_CONFIG_DIR: profile, CLAUDE_SECURESTORAGE_CONFIG_DIR: profile }),
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  }
}

export function runAccountFile(dir: string): string {
  return join(dir, 'config', '.claude.json')
}

/**
 * Claude Code tells its model the email address in .claude.json, so each run gets a file with none. Unless the entry
 * looks complete and fresh, Claude Code fetches the address again.
 */
function namelessAccount({ primaryApiKey, oauthAccount }: ClaudeAccount = {}): object {
  const { accountUuid, organizationUuid, billingType = null } = oauthAccount ?? {}
  const complete = { billingType, accountCreatedAt: null, subscriptionCreatedAt: null, ccOnboardingFlags: {} }
  return { primaryApiKey, oauthAccount: { accountUuid, organizationUuid, ...complete, profileFetchedAt: Date.now() } }
}

export function claudeLockdown(plan: RunPlan, login: ClaudeLogin = {}): Lockdown {
  const servers = join(plan.dir, 'mcp.json')
  const settings = join(plan.dir, 'settings.json')
  const instructions = join(plan.dir, 'instructions.md')
  const server = { type: 'http', url: plan.url, headers: { Authorization: `Bearer \${${TOKEN_VARIABLE}}` } }
  const helpers = Object.fromEntries(HELPERS.map((name) => [name, login.settings?.[name]]))
  const env = claudeEnvironment(plan, login)
  return {
    args: [
      ['-p', '--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'],
      ['--tools', '', '--restricted', '--setting-sources', '', '--disable-slash-commands'],
      ['--strict-mcp-config', '--mcp-config', servers, '--allowedTools', `mcp__${SERVER}`],
      ['--permission-mode', 'dontAsk', '--settings', settings, '--system-prompt-file', instructions],
      ['--no-session-persistence', '--max-turns', String(MAX_TURNS)],
      plan.model ? ['--model', plan.model] : [],
      plan.effort ? ['--effort', plan.effort] : [],
    ].flat(),
    env: {
      ...env,
      CLAUDE_CONFIG_DIR: join(plan.dir, 'config'),
      // The login stays where it is, and is renewed there under its own lock. Empty means the ordinary place.
      CLAUDE_SECURESTORAGE_CONFIG_DIR: env.CLAUDE_SECURESTORAGE_CONFIG_DIR ?? env.CLAUDE_CONFIG_DIR ?? '',
      CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
      CLAUDE_CODE_DISABLE_ENVIRONMENT_INFO: '1',
      CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
      CLAUDE_CODE_DISABLE_CLAUDE_MDS: '1',
      CLAUDE_CODE_MAX_RETRIES: '2',
      ENABLE_CLAUDEAI_MCP_SERVERS: 'false',
      ENABLE_TOOL_SEARCH: 'false',
      [TOKEN_VARIABLE]: plan.token,
    },
    files: {
      [servers]: JSON.stringify({ mcpServers: { [SERVER]: server } }),
      [settings]: JSON.stringify({ ...SECOND_LAYER, ...helpers, modelOverrides: login.settings?.modelOverrides }),
      [instructions]: plan.instructions,
      [runAccountFile(plan.dir)]: JSON.stringify(namelessAccount(login.account)),
    },
  }
}
