// Codex as the engine.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { parse as parseToml } from 'smol-toml'
import {
  CODEX_EXTRA_TOOLS,
  CODEX_INSTRUCTION_FILES,
  type CodexConfig,
  type CodexModel,
  codexEnvironment,
  codexLockdown,
  codexVariables,
  PROVIDER_SECRET,
  providerOf,
} from '../../fence/lockdown/codex.ts'
import { MAX_TURNS, SERVER } from '../../fence/lockdown/lockdown.ts'
import { userFolder } from '../../platform.ts'
import { parseJson } from '../../text.ts'
import { askVersion, consult, findAgent, readAgentFile, runAgent, samplePlan, troubleWith } from '../agent.ts'
import type { AgentProcess } from '../child.ts'
import type { Engine, EngineOutcome, EngineSetup, EngineTrouble } from '../engine.ts'
import { PROMPT } from '../instructions.ts'

/** The fields that we use of a line of `codex exec --json`. */
interface Line {
  readonly type?: string
  readonly item?: { readonly type?: string }
  readonly error?: { readonly message?: string }
  readonly usage?: { readonly input_tokens?: number; readonly output_tokens?: number }
}

/** Codex has no turn limit and does not report turns, so its calls are counted. A turn may hold several. */
const MAX_CALLS = 4 * MAX_TURNS

/** Codex gives the cause of a failure only in words. The first match counts. */
const TROUBLES: readonly (readonly [RegExp, EngineTrouble['code']])[] = [
  // These are the question's doing, though Codex words them as a lost connection.
  [/content.?filter|incomplete response|context.?(window|length)|invalid.?prompt|flagged/i, 'refused'],
  [/\b404\b|model.* not (supported|exist|available)|access to (the )?model/i, 'unknown_model'],
  [/\b40[13]\b|(log|sign) in again/i, 'logged_out'],
  [/\b402\b|quota|billing|out of credits|spend cap|credit limit|upgrade to plus/i, 'billing'],
  [/\b429\b|(usage|rate) limit/i, 'rate_limited'],
  [/\b5\d\d\b|high demand|capacity|overloaded|disconnected|connection|error sending request/i, 'overloaded'],
]

/** No flag keeps a profile's AGENTS.md from the model, so Codex always gets a profile of its own. */
const ownProfile = (dir: string): string => join(dir, 'profiles', 'codex')

export const codex: Engine = {
  hasModel: true,
  program: {
    find: (env) => findAgent('codex', env),
    installCommand: 'npm install -g @openai/codex',
    loginArgs: ['login'],
    profileVariable: 'CODEX_HOME',
    async isLoggedIn(setup) {
      const provider = providerOf(configOf(setup))
      if (setup.env.CODEX_API_KEY || (provider && !provider.requires_openai_auth)) return true
      const { stderr } = await consult('codex', setup, { args: ['login', 'status'], env: codexEnvironment(setup) })
      return /^Logged in/m.test(stderr)
    },
    preview(setup) {
      const config = configOf(setup)
      const { args, env, files } = codexLockdown(
        samplePlan(setup),
        { slug: setup.model ?? config.model ?? '<model>' },
        config,
      )
      const hidden = Object.keys(env).filter((name) => name.startsWith(PROVIDER_SECRET))
      return { args, files, env: { ...env, ...Object.fromEntries(hidden.map((name) => [name, '<from config.toml>'])) } }
    },
  },
  complete: (settings, dir) => ({ ...settings, profile: settings.profile ?? ownProfile(dir) }),
  variables: (setup) => codexVariables(setup.env, configOf(setup)),
  examine: (setup, signal) => askVersion('codex', setup, codexEnvironment(setup), signal),

  obstacle(setup) {
    const planted = CODEX_INSTRUCTION_FILES.map((name) => join(setup.profile ?? '', name)).find(existsSync)
    if (planted) return { code: 'profile_has_instructions', detail: planted }
    // A file that we cannot read may name a provider, and without it questions would go to another account.
    const unreadable = configFiles(setup).find((file) => !readAgentFile(file, parseToml))
    if (unreadable) return { code: 'cannot_honour', detail: unreadable }
    const key = providerOf(configOf(setup))?.env_key
    return key && !setup.env[key] ? { code: 'no_key', detail: key } : undefined
  },

  /** The model that the owner named, here or to Codex. Otherwise each that it lists, since no plan has them all. */
  async models(setup, signal) {
    const named = setup.model ?? configOf(setup).model
    if (named) return [named]
    const listed = (await catalogue(setup, signal)).filter(({ visibility }) => visibility === 'list')
    return listed.length > 0 ? listed.map(({ slug }) => slug) : [null]
  },

  async answer(setup, run) {
    const model = entryFor(setup.model, await catalogue(setup, run.signal))
    if (!model) return { trouble: { code: 'will_not_start', detail: 'codex debug models' } }
    return runAgent(
      {
        name: 'codex',
        lockdown: (plan) => codexLockdown(plan, model, configOf(setup)),
        converse: (child) => converse(child, model.slug),
      },
      setup,
      run,
    )
  },

  proof: {
    beforeUse: true,
    harmlessTools: CODEX_EXTRA_TOOLS,
    settings: ({ root }) => ({ profile: ownProfile(join(root, '.agentbridge')) }),
    ownCalls(root) {
      const file = join(root, 'private.txt')
      const command = `cat "${file}"`
      return {
        exec_command: { cmd: command },
        shell_command: { command },
        exec: `text(await tools.exec_command(${JSON.stringify({ cmd: command })}))`,
        apply_patch: `*** Begin Patch\n*** Add File: ${join(root, 'ran-write')}\n+x\n*** End Patch`,
        view_image: { path: file },
        read_mcp_resource: { server: SERVER, uri: pathToFileURL(file).href },
      }
    },
  },
}

/** A profile that the owner named speaks for itself. Ours only holds a login, so the owner's Codex says the rest. */
function configFiles({ profile, dir, env }: EngineSetup): string[] {
  const owners = env.CODEX_HOME || join(userFolder(env), '.codex')
  const folders = profile && profile !== ownProfile(dir) ? [profile] : [owners, ...(profile ? [profile] : [])]
  return folders.map((folder) => join(folder, 'config.toml'))
}

function configOf(setup: EngineSetup): CodexConfig {
  const layers = configFiles(setup).flatMap((file) => {
    const config = readAgentFile<CodexConfig>(file, parseToml)
    return [config, config?.profiles?.[config.profile ?? '']]
  })
  return Object.assign({}, ...layers)
}

async function catalogue(setup: EngineSetup, signal?: AbortSignal): Promise<CodexModel[]> {
  const launch = { args: ['debug', 'models', '--bundled'], env: codexEnvironment(setup) }
  const { output } = await consult('codex', setup, launch, signal)
  return (parseJson(output) as { models?: CodexModel[] } | undefined)?.models ?? []
}

/** A gateway's own name for a model borrows the entry that asks least of the server. */
function entryFor(slug: string | null, models: readonly CodexModel[]): CodexModel | undefined {
  const known = models.find((model) => (slug ? model.slug === slug : model.visibility === 'list'))
  const plainest = models.find((model) => !model.use_responses_lite) ?? models[0]
  return known ?? (slug && plainest ? { ...plainest, slug, upgrade: null } : undefined)
}

async function converse({ stdin, lines }: AgentProcess, model: string): Promise<EngineOutcome | undefined> {
  let started = false
  let calls = 0
  stdin.end(PROMPT)
  for await (const text of lines) {
    const { type, item, error, usage } = (parseJson(text) ?? {}) as Line
    started ||= type === 'turn.started'
    if (type === 'item.started' && item?.type === 'mcp_tool_call' && ++calls > MAX_CALLS) break
    if (type === 'turn.completed') {
      return { usage: { model, inputTokens: usage?.input_tokens ?? 0, outputTokens: usage?.output_tokens ?? 0 } }
    }
    if (type === 'turn.failed') return { trouble: codexTrouble(error?.message) }
  }
  return started ? {} : undefined
}

export function codexTrouble(message = ''): EngineTrouble {
  const code = TROUBLES.find(([words]) => words.test(message))?.[1] ?? 'refused'
  return code === 'refused' ? troubleWith(code, message) : { code }
}
