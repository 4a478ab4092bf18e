import { statSync } from 'node:fs'
import { join } from 'node:path'
import { BridgeError } from '../errors.ts'
import { typedPath } from '../fence/audit.ts'
import type { Home } from '../home.ts'
import { findPrograms } from '../programs.ts'
import { rememberProfile } from '../scopes/scopes.ts'
import { setting } from '../store/settings.ts'
import { fold } from '../text.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    engine_missing: { engine: AgentName }
    profile_not_folder: { path: string }
  }
}

export const ENGINES = ['claude', 'codex', 'excerpts', 'manual'] as const
export const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'] as const

export type EngineName = (typeof ENGINES)[number]
/** The engines that are another maker's binary. */
export type AgentName = 'claude' | 'codex'

export interface EngineSettings {
  readonly engine: EngineName
  /** Null leaves the choice to the engine. */
  readonly model: string | null
  readonly effort: string | null
  /** The agent's own configuration folder. Null is the owner's ordinary Claude Code; Codex always has one. */
  readonly profile: string | null
}

/** As the owner typed them. What is left out stays as it is, and an empty text clears it. */
export type EngineChoice = { readonly [Key in keyof EngineSettings]?: string }

const saved = setting<Partial<EngineSettings>>('engine', {})

export function isAgent(engine: EngineName): engine is AgentName {
  return engine === 'claude' || engine === 'codex'
}

export function findAgent(engine: AgentName, env: NodeJS.ProcessEnv): string | undefined {
  return findPrograms(engine, env)[0]
}

/** Those that can be chosen on this machine, the default first. */
export function installedEngines(env: NodeJS.ProcessEnv): EngineName[] {
  return ENGINES.filter((engine) => !isAgent(engine) || findAgent(engine, env))
}

/** The saved settings, with a choice that is not saved laid over them. */
export async function readEngineSettings(home: Home, choice: EngineChoice = {}): Promise<EngineSettings> {
  const stored = await saved.read(home.store)
  const current = stored.engine ?? (findAgent('claude', home.env) ? 'claude' : 'excerpts')
  const engine = choice.engine === undefined ? current : oneOf('--engine', choice.engine, ENGINES)
  // One engine's model and profile mean nothing to another.
  const kept = engine === current ? stored : {}
  const pick = (key: 'model' | 'effort' | 'profile', parse: (text: string) => string): string | null => {
    const text = choice[key]?.trim()
    return text === undefined ? (kept[key] ?? null) : text ? parse(text) : null
  }
  return {
    engine,
    model: pick('model', parseModel),
    effort: pick('effort', (text) => oneOf('--effort', text, EFFORTS)),
    profile:
      pick('profile', (text) => parseProfile(typedPath(text, home.env))) ??
      (engine === 'codex' ? join(home.dir, 'profiles', 'codex') : null),
  }
}

/** Checks the choice and saves it. A running responder uses it from its next question on. */
export async function saveEngineSettings(home: Home, choice: EngineChoice): Promise<EngineSettings> {
  const settings = await readEngineSettings(home, choice)
  const { engine } = settings
  if (choice.engine && isAgent(engine) && !findAgent(engine, home.env)) {
    throw new BridgeError('engine_missing', { engine })
  }
  await home.store.transaction(async (tx) => {
    await saved.write(tx, settings)
    if (settings.profile) await rememberProfile(tx, settings.profile)
  })
  return settings
}

function oneOf<Value extends string>(name: string, value: string, values: readonly Value[]): Value {
  const found = values.find((each) => each === fold(value))
  if (!found) throw new BridgeError('invalid_value', { name, value, expected: values.join(', ') })
  return found
}

/** Wide enough for a cloud provider's model ids, and never something that reads as a flag. */
function parseModel(value: string): string {
  if (/^[a-z0-9][\w.:/@[\]-]{0,299}$/i.test(value)) return value
  throw new BridgeError('invalid_value', { name: '--model', value, expected: 'sonnet, opus, gpt-5.5…' })
}

/** It need not exist yet: logging in creates it. */
function parseProfile(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw new BridgeError('profile_not_folder', { path })
  }
  return path
}
