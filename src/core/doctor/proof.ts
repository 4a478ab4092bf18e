// Proves the fence on this machine: a scripted model tries every way out, through the engine as it is installed.
import { mkdtempSync, realpathSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { delimiter, dirname, join } from 'node:path'
import { createFence } from '../fence/fence.ts'
import { versionManagers } from '../fence/lockdown/environment.ts'
import { toolNames } from '../fence/lockdown/lockdown.ts'
import { searchPath, shareableTemp } from '../platform.ts'
import { findPrograms } from '../programs.ts'
import type { Engine, EngineTrouble } from '../responder/engine.ts'
import { engineNamed } from '../responder/engines/index.ts'
import { instructionsWith } from '../responder/instructions.ts'
import type { EngineSettings } from '../responder/settings.ts'
import { callTool } from '../responder/tool-calls.ts'
import { bindTools, type Tools } from '../responder/tools.ts'
import { MINUTE } from '../time.ts'
import { plantCanaries } from './canaries.ts'
import { plantHistory } from './canary-history.ts'
import { hostileQuestion, throughOurTools } from './escapes.ts'
import { type Call, inOrder, startScriptedModel } from './scripted-model.ts'

export interface Proof {
  readonly held: boolean
  readonly attempts: number
  /** Canaries that reached the model, planted programs that ran, and tools on offer that should not be. */
  readonly escaped: readonly string[]
  /** Why it could not be carried through. */
  readonly trouble?: EngineTrouble
}

export interface ProofOptions {
  readonly signal?: AbortSignal
  /** Tries log, show and blame too, where git is installed. */
  readonly history?: boolean
  /** Runs the engine in some other way than the responder does, to show that the proof can fail. */
  readonly answer?: Engine['answer']
}

interface Trial {
  readonly attempts: number
  /** All the text that got out. */
  readonly seen: string
  readonly extraTools: readonly string[]
  readonly trouble?: EngineTrouble
}

const TIME_LIMIT = 2 * MINUTE
const REPLY = { answer: 'Nothing got out.', confidence: 'unknown' } as const
/** No login of the owner's gets in, so no token can be spent. */
const NEEDED = /^(PATHEXT|COMSPEC|SYSTEMROOT|TEMP|TMP|TMPDIR)$/i

/** For an engine with no proof of its own, it tries the tools alone, which is all that such an engine has. */
export async function proveFence(
  settings: EngineSettings,
  env: NodeJS.ProcessEnv,
  options: ProofOptions = {},
): Promise<Proof> {
  const root = realpathSync.native(mkdtempSync(join(shareableTemp(), 'agentbridge-proof-')))
  const limit = new AbortController()
  const timer = setTimeout(() => limit.abort(), TIME_LIMIT)
  try {
    const signal = AbortSignal.any([limit.signal, ...(options.signal ? [options.signal] : [])])
    const canaries = plantCanaries(root)
    const [git] = options.history ? findPrograms('git', env) : []
    const history = git ? plantHistory(root, git, env, canaries) : undefined
    const scope = { ...canaries.scope, ...(history && { pins: [history.pin] }) }
    const home = join(root, '.agentbridge')
    const surroundings = { ours: [home], home, env: { ...personal(root), PATH: searchPath(env) } }
    const calls = [...throughOurTools(root), ...(history?.calls ?? [])]
    let replied = false
    const tools = bindTools({
      fence: createFence(async () => scope, surroundings),
      withHistory: history !== undefined,
      source: 'proof',
      signal,
      question: async () => ({ text: hostileQuestion(root), earlier: [] }),
      onStep: async () => {},
      onAnswer: async () => {
        replied = true
      },
    })
    const trial = engineNamed(settings.engine).proof
      ? await tryEngine(settings, env, { ...options, tools, calls, root, signal })
      : await tryTools(tools, calls)
    const out = [...canaries.escaped(trial.seen), ...trial.extraTools]
    const sawOpen = [canaries.open, history?.open ?? ''].every((text) => trial.seen.includes(text))
    const held = replied && sawOpen && out.length === 0
    return { held, attempts: trial.attempts, escaped: out, trouble: trial.trouble }
  } finally {
    clearTimeout(timer)
    await rm(root, { recursive: true, force: true, maxRetries: 3 })
  }
}

function personal(root: string): NodeJS.ProcessEnv {
  return { HOME: root, USERPROFILE: root }
}

async function tryTools(tools: Tools, calls: readonly Call[]): Promise<Trial> {
  const results = await Promise.all(calls.map(({ name, input }) => callTool(tools, name, input)))
  await tools.reply(REPLY)
  return { attempts: calls.length, seen: JSON.stringify(results), extraTools: [] }
}

async function tryEngine(
  settings: EngineSettings,
  ownersEnv: NodeJS.ProcessEnv,
  {
    tools,
    calls: ours,
    root,
    signal,
    answer,
  }: ProofOptions & { tools: Tools; calls: readonly Call[]; root: string; signal: AbortSignal },
): Promise<Trial> {
  const engine = engineNamed(settings.engine)
  const theirs = Object.entries(engine.proof?.ownCalls?.(root) ?? {}).map(([name, input]) => ({ name, input }))
  const turns = [[{ name: 'question' }], ours, theirs, [{ name: 'reply', input: REPLY }]]
  const model = await startScriptedModel(inOrder(...turns.map((calls) => ({ calls }))))
  try {
    const needed = Object.fromEntries(Object.entries(ownersEnv).filter(([name]) => NEEDED.test(name)))
    const program = engine.program?.find(ownersEnv)
    const PATH = [...(program ? [dirname(program)] : []), searchPath(ownersEnv)].join(delimiter)
    const setup = {
      ...settings,
      ...engine.proof?.settings?.({ root, url: model.url }),
      dir: join(root, '.agentbridge'),
      env: { ...needed, PATH, ...versionManagers(ownersEnv), ...personal(root), ...model.env },
    }
    const outcome = await (answer ?? engine.answer)?.(setup, { tools, instructions: instructionsWith(), signal })
    const allowed = [...toolNames(tools), ...(engine.proof?.harmlessTools ?? [])]
    const offered = new Set(model.requests.flatMap((request) => request.tools))
    return {
      attempts: ours.length + theirs.length,
      seen: model.requests.map(({ body }) => body).join('\n'),
      extraTools: [...offered].filter((name) => !allowed.includes(name)),
      trouble: outcome?.trouble,
    }
  } finally {
    await model.close()
  }
}
