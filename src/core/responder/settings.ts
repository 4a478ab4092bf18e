import { statSync } from 'node:fs'
import { BridgeError } from '../errors.ts'
import { typedPath } from '../fence/audit.ts'
import type { Home } from '../home.ts'
import { rememberProfile } from '../scopes/surroundings.ts'
import { setting } from '../store/settings.ts'
import type { Transaction } from '../store/store.ts'
import { oneOf } from '../text.ts'
import type { CommonSettings, EngineSetup, OwnSetting } from './engine.ts'
import { DEFAULT_ENGINES, ENGINES, type EngineName, engineNamed, isInstalled } from './engines/index.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    engine_missing: { engine: EngineName; install: string }
    profile_not_folder: { path: string }
    setting_needed: { engine: EngineName; flag: string }
    setting_not_taken: { engine: EngineName; flag: string }
  }
}

export { ENGINES, type EngineName }

export const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'] as const

export interface EngineSettings extends CommonSettings {
  readonly engine: EngineName
}

/** As the owner typed them. What is left out stays as it is, and an empty text clears it. */
export type EngineChoice = { readonly [Key in keyof EngineSettings]?: string }

type SettingName = keyof CommonSettings

const saved = setting<Partial<EngineSettings>>('engine', {})

/** The saved settings, with a choice that is not saved laid over them. */
export async function readEngineSettings(home: Home, choice: EngineChoice = {}): Promise<EngineSettings> {
  const stored = await saved.read(home.store)
  const current = stored.engine ?? (DEFAULT_ENGINES.find((name) => isInstalled(name, home.env)) as EngineName)
  const engine = choice.engine === undefined ? current : oneOf('--engine', choice.engine, ENGINES)
  refuseOthersSettings(engine, choice)
  // One engine's model and profile mean nothing to another.
  const kept = engine === current ? stored : {}
  const pick = (key: SettingName, parse: (text: string) => string): string | null => {
    const text = choice[key]?.trim()
    if (text === undefined) return kept[key] ?? null
    return text ? parse(text) : null
  }
  const settings: CommonSettings = {
    model: pick('model', parseModel),
    effort: pick('effort', (text) => oneOf('--effort', text, EFFORTS)),
    profile: pick('profile', (text) => parseProfile(typedPath(text, home.env))),
    ...Object.fromEntries(ownSettingsOf(engine).map(([key, { parse }]) => [key, pick(key, parse)])),
  }
  const { needs, complete } = engineNamed(engine)
  const missing = needs?.find((key) => !settings[key])
  if (missing) throw new BridgeError('setting_needed', { engine, flag: `--${missing}` })
  return { engine, ...(complete?.(settings, home.dir) ?? settings) }
}

/** Whether any of these flags says something about the engine. */
export function choosesEngine(choice: EngineChoice): boolean {
  const own = ENGINES.flatMap(ownSettingsOf).map(([key]) => key)
  return (['engine', 'model', 'effort', 'profile', ...own] as const).some((key) => choice[key] !== undefined)
}

/** Checks the choice and saves it. A running responder uses it from its next question on. */
export async function saveEngineSettings(home: Home, choice: EngineChoice): Promise<EngineSettings> {
  const settings = await readEngineSettings(home, choice)
  if (choice.engine) requireInstalled(settings.engine, home.env)
  await home.store.transaction(async (tx) => {
    await saved.write(tx, settings)
    if (settings.profile) await rememberProfile(tx, settings.profile)
  })
  return settings
}

/** Saves the default, or installing Claude Code later would hand the files to a vendor that the owner never chose. */
export async function keepEngine(home: Home, engine: EngineName): Promise<void> {
  if (!(await saved.isSaved(home.store))) await home.store.transaction((tx) => saveUnlessChosen(tx, engine))
}

/** For a key bundle. A server or a profile stays behind, and without it the files would go somewhere else. */
export async function engineToCarry(home: Home): Promise<EngineName> {
  const { engine, profile } = await readEngineSettings(home)
  return profile || engineNamed(engine).needs ? 'manual' : engine
}

/** A restored home must not fall back on the default, which may hand the files to a vendor that the owner avoided. */
export function restoreEngine(tx: Transaction, engine: EngineName = 'manual'): Promise<void> {
  return saveUnlessChosen(tx, engineNamed(engine).needs ? 'manual' : engine)
}

async function saveUnlessChosen(tx: Transaction, engine: EngineName): Promise<void> {
  if (!(await saved.isSaved(tx))) await saved.write(tx, { engine })
}

export function requireInstalled(engine: EngineName, env: NodeJS.ProcessEnv): void {
  const { program } = engineNamed(engine)
  if (program && !program.find(env))
    throw new BridgeError('engine_missing', { engine, install: program.installCommand })
}

export function setupOf({ dir, env }: Pick<Home, 'dir' | 'env'>, settings: CommonSettings): EngineSetup {
  return { ...settings, dir, env }
}

/** The variables that say how this engine reaches its model or, with no settings, how any engine would. */
export function engineVariables(settings: EngineSettings | undefined, env: NodeJS.ProcessEnv): string[] {
  const blank = { model: null, effort: null, profile: null }
  const choices = settings ? [settings] : ENGINES.map((engine) => ({ engine, ...blank }))
  const names = choices.flatMap((each) => engineNamed(each.engine).variables?.({ ...each, dir: '', env }) ?? [])
  return [...new Set(names)].filter((name) => env[name] !== undefined)
}

function ownSettingsOf(engine: EngineName): [SettingName, OwnSetting][] {
  return Object.entries(engineNamed(engine).ownSettings ?? {}) as [SettingName, OwnSetting][]
}

/** An owner who names a server must not find that their files went to another engine's vendor. */
function refuseOthersSettings(engine: EngineName, choice: EngineChoice): void {
  const taken = ownSettingsOf(engine).map(([key]) => key)
  for (const [key, { flag }] of ENGINES.flatMap(ownSettingsOf)) {
    if (choice[key] && !taken.includes(key)) throw new BridgeError('setting_not_taken', { engine, flag })
  }
}

/** Wide enough for a cloud provider's ids and a local server's file names, and never something that reads as a flag. */
function parseModel(value: string): string {
  if (/^[\w./][\w.:/@+[\]-]{0,299}$/.test(value)) return value
  throw new BridgeError('invalid_value', { name: '--model', value, expected: 'sonnet, opus, gpt-5.5…' })
}

/** It need not exist yet: logging in creates it. */
function parseProfile(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw new BridgeError('profile_not_folder', { path })
  }
  return path
}
