// What the engines that are another maker's binary share: finding it, consulting it, and running it locked down.
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { delimiter, dirname, join } from 'node:path'
import { decodeText } from '../decode.ts'
import { hasCode } from '../errors.ts'
import { type Lockdown, type RunPlan, toolNames } from '../fence/lockdown/lockdown.ts'
import { userFolder } from '../platform.ts'
import { findPrograms } from '../programs.ts'
import { clip, oneLine } from '../text.ts'
import { SECOND } from '../time.ts'
import { type AgentProcess, type Launch, runChild, startChild } from './child.ts'
import type { EngineOutcome, EngineRun, EngineSetup, EngineTrouble } from './engine.ts'

const PATIENCE = 30 * SECOND
/** Where the makers' own installers put an agent, often with only an alias or a line in a shell's profile. */
const INSTALLERS_FOLDERS = ['.local/bin', '.claude/local']

export function findAgent(name: string, env: NodeJS.ProcessEnv): string | undefined {
  const installed = INSTALLERS_FOLDERS.map((folder) => join(userFolder(env), folder))
  return findPrograms(name, env)[0] ?? findPrograms(name, { PATH: installed.join(delimiter) })[0]
}

/** Where each run gets its private folder. */
export function runsFolder(dir: string): string {
  return join(dir, 'runs')
}

export function createProfile({ profile }: Pick<EngineSetup, 'profile'>): void {
  if (profile) mkdirSync(profile, { recursive: true, mode: 0o700 })
}

/** Runs one of the agent's own subcommands. `env` is its whole environment. */
export function consult(
  name: string,
  setup: EngineSetup,
  { args, env }: Pick<Launch, 'args' | 'env'>,
  signal: AbortSignal = AbortSignal.timeout(PATIENCE),
): ReturnType<typeof runChild> {
  createProfile(setup)
  const command = findAgent(name, setup.env) ?? name
  return runChild({ command, args, env, cwd: setup.profile ?? userFolder(setup.env) }, signal)
}

export async function askVersion(
  name: string,
  setup: EngineSetup,
  env: NodeJS.ProcessEnv,
  signal?: AbortSignal,
): Promise<{ version?: string; trouble?: EngineTrouble }> {
  const { output, stderr } = await consult(name, setup, { args: ['--version'], env }, signal)
  const version = /\d+\.\d+\.\d+\S*/.exec(output)?.[0]
  return version ? { version } : { trouble: troubleWith('will_not_start', stderr) }
}

/** One of the agent's own settings files. Empty if it is missing, and undefined if it cannot be understood. */
export function readAgentFile<Settings>(path: string, parse: (text: string) => unknown): Partial<Settings> | undefined {
  try {
    const { text } = decodeText(readFileSync(path))
    return text.trim() ? (parse(text) ?? {}) : {}
  } catch (error) {
    return hasCode(error, 'ENOENT') ? {} : undefined
  }
}

/** The plan that `fence` shows. The owner's variables stand as their names, since they may be secret. */
export function samplePlan({ model, effort, profile, env }: EngineSetup): RunPlan {
  return {
    model,
    effort,
    profile,
    dir: '<run>',
    url: 'http://127.0.0.1:<port>/mcp',
    token: '<one-time token>',
    instructions: '<instructions and persona.md>',
    env: Object.fromEntries(Object.keys(env).map((name) => [name, `$${name}`])),
  }
}

export interface AgentSession {
  readonly name: string
  lockdown(plan: RunPlan): Lockdown
  /** Talks to the process. Undefined if that ended before it had started properly. */
  converse(child: AgentProcess, run: { dir: string; tools: readonly string[] }): Promise<EngineOutcome | undefined>
}

/** Runs the binary under a lockdown, in an empty folder, with the run's tools served to it. */
export async function runAgent(session: AgentSession, setup: EngineSetup, run: EngineRun): Promise<EngineOutcome> {
  const { tools, instructions, signal } = run
  createProfile(setup)
  mkdirSync(runsFolder(setup.dir), { recursive: true, mode: 0o700 })
  const server = await (await import('./server.ts')).serveTools(tools)
  let dir: string | undefined
  try {
    dir = mkdtempSync(join(runsFolder(setup.dir), 'run-'))
    const cwd = join(dir, 'empty')
    mkdirSync(cwd)
    const { args, env, files } = session.lockdown({ ...setup, dir, url: server.url, token: server.token, instructions })
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(path), { recursive: true })
      writeFileSync(path, content, { mode: 0o600 })
    }

    const child = startChild({ command: findAgent(session.name, setup.env) ?? session.name, args, env, cwd }, signal)
    const outcome = await session.converse(child, { dir, tools: toolNames(tools) }).finally(child.stop)
    if (outcome || signal.aborted) return outcome ?? {}
    return { trouble: troubleWith('will_not_start', (await child.stop()).stderr) }
  } finally {
    await server.close()
    if (dir) await rm(dir, { recursive: true, force: true, maxRetries: 3 })
  }
}

export function troubleWith(code: EngineTrouble['code'], words = ''): EngineTrouble {
  return { code, detail: clip(oneLine(words), 300) }
}
