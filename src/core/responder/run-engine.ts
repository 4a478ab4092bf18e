// Everything that must hold before any engine gets a question.
import type { Home } from '../home.ts'
import { VERSION } from '../package.ts'
import { setting } from '../store/settings.ts'
import type { EngineOutcome, EngineRun, EngineTrouble } from './engine.ts'
import { engineNamed, isInstalled } from './engines/index.ts'
import { instructionsWith, personaFile, readPersona } from './instructions.ts'
import { type EngineSettings, setupOf } from './settings.ts'

/** Runs doctor's proof of the fence on this engine, and says whether it held. */
export type Prove = (home: Home, settings: EngineSettings, signal: AbortSignal) => Promise<boolean>

/** The engines, versions and models that have passed, newest last. */
const proved = setting<readonly string[]>('engines-proved', [])
const KEPT_PROOFS = 20

/** For each engine's settings, the model that the vendor last accepted, so that it is tried first. */
const acceptedModels = new Map<string, string | null>()

function obstacleTo(home: Home, settings: EngineSettings): EngineTrouble | undefined {
  const engine = engineNamed(settings.engine)
  if (!isInstalled(settings.engine, home.env)) return { code: 'not_installed' }
  if (engine.hasModel && readPersona(home.dir) === undefined) {
    return { code: 'bad_persona', detail: personaFile(home.dir) }
  }
  return engine.obstacle?.(setupOf(home, settings))
}

/** What the engine is, or why it could not answer. */
export async function examineEngine(
  home: Home,
  settings: EngineSettings,
  signal?: AbortSignal,
): Promise<{ version?: string; trouble?: EngineTrouble }> {
  const trouble = obstacleTo(home, settings)
  return trouble ? { trouble } : ((await engineNamed(settings.engine).examine?.(setupOf(home, settings), signal)) ?? {})
}

/** The settings with each model that is worth trying, the likeliest first. */
export async function withEachModel(
  home: Home,
  settings: EngineSettings,
  signal?: AbortSignal,
): Promise<EngineSettings[]> {
  const models = (await engineNamed(settings.engine).models?.(setupOf(home, settings), signal)) ?? [settings.model]
  const accepted = acceptedModels.get(JSON.stringify(settings))
  const ordered = [...models.filter((model) => model === accepted), ...models.filter((model) => model !== accepted)]
  return ordered.map((model) => ({ ...settings, model }))
}

export async function runEngine(
  home: Home,
  settings: EngineSettings,
  { tools, signal, prove }: Omit<EngineRun, 'instructions'> & { readonly prove?: Prove },
): Promise<EngineOutcome> {
  const engine = engineNamed(settings.engine)
  const obstacle = obstacleTo(home, settings)
  if (obstacle) return { trouble: obstacle }
  const instructions = engine.hasModel ? instructionsWith(readPersona(home.dir)) : ''
  for (const chosen of await withEachModel(home, settings, signal)) {
    const unproved = await checkProof(home, chosen, signal, prove)
    if (unproved) return { trouble: unproved }
    const outcome = (await engine.answer?.(setupOf(home, chosen), { tools, instructions, signal })) ?? {}
    if (outcome.trouble?.code === 'unknown_model') continue
    acceptedModels.set(JSON.stringify(settings), chosen.model)
    return outcome
  }
  return { trouble: { code: 'unknown_model' } }
}

export function recordProof({ store }: Home, settings: EngineSettings, version: string, held: boolean): Promise<void> {
  const name = proofName(settings, version)
  return store.transaction(async (tx) => {
    const others = (await proved.read(tx)).filter((each) => each !== name)
    await proved.write(tx, held ? [...others.slice(-KEPT_PROOFS), name] : others)
  })
}

function proofName({ engine, model }: EngineSettings, version: string): string {
  return `${VERSION} ${engine} ${version} ${model}`
}

async function checkProof(
  home: Home,
  settings: EngineSettings,
  signal: AbortSignal,
  prove?: Prove,
): Promise<EngineTrouble | undefined> {
  if (!engineNamed(settings.engine).proof?.beforeUse) return undefined
  const { version = '', trouble } = await examineEngine(home, settings, signal)
  if (trouble) return trouble
  if ((await proved.read(home.store)).includes(proofName(settings, version))) return undefined
  if (!(await prove?.(home, settings, signal))) return { code: 'unproved', detail: version }
  await recordProof(home, settings, version, true)
  return undefined
}
