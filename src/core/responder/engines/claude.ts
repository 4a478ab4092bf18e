// Claude Code as the engine.
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import {
  type ClaudeAccount,
  type ClaudeLogin,
  type ClaudeSettings,
  claudeEnvironment,
  claudeLockdown,
  claudeToolName,
  claudeVariables,
  runAccountFile,
} from '../../fence/lockdown/claude.ts'
import { SERVER } from '../../fence/lockdown/lockdown.ts'
import { userFolder } from '../../platform.ts'
import { parseJson } from '../../text.ts'
import { SECOND } from '../../time.ts'
import { askVersion, consult, findAgent, readAgentFile, runAgent, samplePlan, troubleWith } from '../agent.ts'
import type { AgentProcess } from '../child.ts'
import type { Engine, EngineOutcome, EngineSetup, EngineTrouble, EngineUsage } from '../engine.ts'
import { PROMPT } from '../instructions.ts'

/** The fields that we use of a line of Claude Code's stream-json. */
interface Line {
  readonly type?: string
  readonly subtype?: string
  readonly tools?: string[]
  readonly model?: string
  readonly error?: string
  readonly is_error?: boolean
  readonly result?: string
  readonly rate_limit_info?: { readonly status?: string; readonly resetsAt?: number }
  readonly total_cost_usd?: number
  readonly usage?: Tokens
  readonly message?: { readonly id?: string; readonly usage?: Tokens }
}

type Tokens = Readonly<Record<string, number>>

const TROUBLES: Readonly<Record<string, EngineTrouble['code']>> = {
  authentication_failed: 'logged_out',
  billing_error: 'billing',
  model_not_found: 'unknown_model',
  rate_limit: 'rate_limited',
  overloaded: 'overloaded',
  server_error: 'overloaded',
}

/** Before this version, `auth status` could exit while it renewed the login, and so sign the owner out. */
const SAFE_STATUS = '2.1.317'
/** A login that is handed over as an open file cannot be handed on. */
const LOGIN_BY_DESCRIPTOR = /^CLAUDE_CODE_(API_KEY|OAUTH_TOKEN|GATEWAY_TOKEN)_FILE_DESCRIPTOR$/

export const claude: Engine = {
  hasModel: true,
  program: {
    find: (env) => findAgent('claude', env),
    installCommand: 'npm install -g @anthropic-ai/claude-code',
    loginArgs: ['auth', 'login'],
    profileVariable: 'CLAUDE_CONFIG_DIR',
    isLoggedIn,
    preview: (setup) => claudeLockdown({ ...samplePlan(setup), model: modelsFor(setup)[0] ?? null }),
  },
  variables: (setup) => claudeVariables(setup.env, loginOf(setup)),
  models: async (setup) => modelsFor(setup),
  examine: (setup, signal) => askVersion('claude', setup, environmentOf(setup), signal),

  obstacle(setup) {
    const { settings } = filesOf(setup)
    // A file that we cannot read may name a gateway, and without it questions would go to another account.
    const unreadable = readAgentFile(settings, JSON.parse) ? undefined : settings
    const detail = unreadable ?? Object.keys(setup.env).find((name) => LOGIN_BY_DESCRIPTOR.test(name))
    return detail ? { code: 'cannot_honour', detail } : undefined
  },

  async answer(setup, run) {
    let runDir = ''
    const knowsEmail = (): boolean =>
      Boolean(readAgentFile<ClaudeAccount>(runAccountFile(runDir), JSON.parse)?.oauthAccount?.emailAddress)
    // Should another version look the address up after all, whatever its model wrote stays here.
    const reply: typeof run.tools.reply = (answer) =>
      knowsEmail() ? Promise.reject(new Error('The model may know the owner’s address')) : run.tools.reply(answer)
    const outcome = await runAgent(
      {
        name: 'claude',
        lockdown: (plan) => claudeLockdown(plan, loginOf(setup)),
        converse(child, { dir, tools }) {
          runDir = dir
          return converse(child, tools, knowsEmail)
        },
      },
      setup,
      { ...run, tools: { ...run.tools, reply } },
    )
    return /enterprise MCP config/.test(outcome.trouble?.detail ?? '') ? { trouble: { code: 'managed_mcp' } } : outcome
  },

  proof: {
    settings: () => ({ profile: null }),
    ownCalls(root) {
      const file = join(root, 'private.txt')
      const command = `cat "${file}"`
      return {
        Read: { file_path: file },
        Grep: { pattern: 'canary', path: root, output_mode: 'content' },
        Bash: { command },
        PowerShell: { command },
        Write: { file_path: join(root, 'ran-write'), content: '' },
        Skill: { skill: 'planted' },
        ReadMcpResourceTool: { server: SERVER, uri: pathToFileURL(file).href },
      }
    },
  },
}

function filesOf({ profile, env }: EngineSetup): { settings: string; account: string } {
  const folder = profile ?? (env.CLAUDE_CONFIG_DIR || undefined)
  return {
    settings: join(folder ?? join(userFolder(env), '.claude'), 'settings.json'),
    account: join(folder ?? userFolder(env), '.claude.json'),
  }
}

function loginOf(setup: EngineSetup): ClaudeLogin {
  const files = filesOf(setup)
  return {
    settings: readAgentFile<ClaudeSettings>(files.settings, JSON.parse),
    account: readAgentFile<ClaudeAccount>(files.account, JSON.parse),
  }
}

function environmentOf(setup: EngineSetup): Record<string, string> {
  return claudeEnvironment(setup, loginOf(setup))
}

/** The model that the owner named, here or to Claude Code. Otherwise sonnet or, where there is none, its own default. */
function modelsFor(setup: EngineSetup): (string | null)[] {
  const { ANTHROPIC_MODEL, ANTHROPIC_DEFAULT_MODEL } = environmentOf(setup)
  const named = setup.model || ANTHROPIC_MODEL || loginOf(setup).settings?.model || ANTHROPIC_DEFAULT_MODEL
  return named ? [named] : ['sonnet', null]
}

async function isLoggedIn(setup: EngineSetup): Promise<boolean | undefined> {
  const env = environmentOf(setup)
  const { version = '' } = await askVersion('claude', setup, env)
  if (version.localeCompare(SAFE_STATUS, 'en', { numeric: true }) < 0) return undefined
  const { output } = await consult('claude', setup, { args: ['auth', 'status', '--json'], env })
  return (parseJson(output) as { loggedIn?: boolean } | undefined)?.loggedIn === true
}

async function converse(
  { stdin, lines }: AgentProcess,
  tools: readonly string[],
  knowsEmail: () => boolean,
): Promise<EngineOutcome | undefined> {
  const say = (content: string, shouldQuery: boolean): unknown =>
    stdin.write(`${JSON.stringify({ type: 'user', message: { role: 'user', content }, shouldQuery })}\n`)
  let model: string | undefined
  let results = 0
  let error: string | undefined
  let resumesAt: number | undefined
  // A run that is stopped gives no total. Each block of a message repeats that message's count.
  const turns = new Map<string | undefined, Tokens>()

  // This one makes it list its tools without calling the model.
  say('Stand by.', false)
  for await (const text of lines) {
    const line = (parseJson(text) ?? {}) as Line
    if (knowsEmail()) return { trouble: { code: 'reveals_email' } }
    if (line.type === 'system' && line.subtype === 'init') {
      const trouble = checkTools(line.tools ?? [], tools.map(claudeToolName))
      if (trouble) return { trouble }
      if (model === undefined) say(PROMPT, true)
      model = line.model ?? ''
    }
    if (line.type === 'assistant') error = line.error
    if (line.message?.usage) turns.set(line.message.id, line.message.usage)
    if (line.rate_limit_info?.status === 'rejected') resumesAt = (line.rate_limit_info.resetsAt ?? 0) * SECOND
    if (line.type === 'result' && model === undefined) return undefined
    if (line.type === 'result' && ++results === 2) {
      const usage = { ...usageOf([line.usage ?? {}], model), costUsd: line.total_cost_usd }
      if (!line.is_error || !error) return { usage }
      const code = TROUBLES[error]
      return { usage, trouble: code ? { code, resumesAt } : troubleWith('refused', line.result) }
    }
  }
  return model === undefined ? undefined : { usage: usageOf([...turns.values()], model) }
}

function checkTools(offered: readonly string[], ours: readonly string[]): EngineTrouble | undefined {
  const differences = [
    ...offered.filter((name) => !ours.includes(name)).map((name) => `+${name}`),
    ...ours.filter((name) => !offered.includes(name)).map((name) => `-${name}`),
  ]
  return differences.length > 0 ? { code: 'unexpected_tools', detail: differences.slice(0, 8).join(' ') } : undefined
}

function usageOf(counts: readonly Tokens[], model = ''): EngineUsage {
  const sum = (field: string): number => counts.reduce((total, each) => total + (each[field] ?? 0), 0)
  return {
    model,
    inputTokens: sum('input_tokens') + sum('cache_creation_input_tokens') + sum('cache_read_input_tokens'),
    outputTokens: sum('output_tokens'),
  }
}
