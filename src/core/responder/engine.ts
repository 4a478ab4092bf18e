// What an engine is. Each one is a file in engines/, with a line in engines/index.ts.
import type { Lockdown } from '../fence/lockdown/lockdown.ts'
import type { Tools } from './tools.ts'

/** Settings that only one engine takes. Its file adds them to this interface. */
// biome-ignore lint/suspicious/noEmptyInterface: engines extend it
export interface OwnSettings {}

export interface CommonSettings extends OwnSettings {
  /** Null leaves the choice to the engine. */
  readonly model: string | null
  readonly effort: string | null
  /** The folder where an agent keeps its login. Null is the owner's ordinary one. */
  readonly profile: string | null
}

/** How the owner wants an engine run, and where. */
export interface EngineSetup extends CommonSettings {
  /** Our home. */
  readonly dir: string
  readonly env: NodeJS.ProcessEnv
}

export interface Engine {
  /** With a model, each read is saved before the engine sees it, since it may leave the machine at once. */
  readonly hasModel: boolean
  /** Tries one question. An engine without it leaves every question to the owner. */
  answer?(setup: EngineSetup, run: EngineRun): Promise<EngineOutcome>

  readonly ownSettings?: { readonly [Key in keyof OwnSettings]?: OwnSetting }
  /** The settings that have no default. */
  readonly needs?: readonly (keyof CommonSettings)[]
  /** Fills in its defaults. */
  complete?(settings: CommonSettings, dir: string): CommonSettings
  /** The models to try in turn, until the vendor knows one. By default, only the chosen one. */
  models?(setup: EngineSetup, signal?: AbortSignal): Promise<(string | null)[]>
  /** The variables of the owner's environment that say how it reaches its model. */
  variables?(setup: EngineSetup): string[]

  readonly program?: EngineProgram
  /** What keeps it from taking any question, as far as the disk and the environment show. */
  obstacle?(setup: EngineSetup): EngineTrouble | undefined
  /** Asks the program or the server what it is, for `doctor`. */
  examine?(setup: EngineSetup, signal?: AbortSignal): Promise<{ version?: string; trouble?: EngineTrouble }>
  /** Without it, the proof tries the tools alone. */
  readonly proof?: EngineProof
}

export interface OwnSetting {
  readonly flag: string
  parse(text: string): string
}

/** For an engine that is another maker's binary. */
export interface EngineProgram {
  find(env: NodeJS.ProcessEnv): string | undefined
  readonly installCommand: string
  readonly loginArgs: readonly string[]
  /** The variable that points it at a profile. */
  readonly profileVariable: string
  /** Undefined when it cannot safely be asked. It costs no tokens, so it cannot tell that a key was cancelled. */
  isLoggedIn(setup: EngineSetup): Promise<boolean | undefined>
  /** What `fence` shows, with stand-ins for all that changes on each run. */
  preview(setup: EngineSetup): Lockdown
}

/** A make-believe personal folder full of canaries, and a scripted model on loopback. */
export interface ProofStage {
  readonly root: string
  /** Its base for OpenAI's APIs. */
  readonly url: string
}

export interface EngineProof {
  /** What to change in the owner's settings, so that the engine runs on the stage. */
  settings?(stage: ProofStage): Partial<CommonSettings>
  /** Calls to the engine's own tools, by name, which the scripted model makes whether or not they are on offer. */
  ownCalls?(root: string): Record<string, object | string>
  /** Tools that may be on offer beside ours, since they reach nothing. */
  readonly harmlessTools?: readonly string[]
  /** Each version and model must pass before it gets a question, since the engine cannot list its tools. */
  readonly beforeUse?: boolean
}

/** One try at one ticket. */
export interface EngineRun {
  readonly tools: Tools
  /** What a model is told, the owner's standing instructions included. */
  readonly instructions: string
  readonly signal: AbortSignal
}

/** Only a call of `reply` means success, so this does not say. */
export interface EngineOutcome {
  readonly usage?: EngineUsage
  readonly trouble?: EngineTrouble
}

export interface EngineUsage {
  readonly model: string
  /** Cached ones included. */
  readonly inputTokens: number
  readonly outputTokens: number
  /** The agent's own estimate at API prices, where it gives one. */
  readonly costUsd?: number
}

/** What keeps an engine from answering anybody. It is the owner's to mend, so it costs the asker no try. */
export interface EngineTrouble {
  readonly code:
    | 'unknown_engine'
    | 'not_installed'
    | 'will_not_start'
    | 'cannot_honour'
    | 'managed_mcp'
    | 'logged_out'
    | 'no_key'
    | 'bad_key'
    | 'billing'
    | 'unknown_model'
    | 'calls_no_tools'
    | 'small_context'
    | 'rate_limited'
    | 'overloaded'
    | 'refused'
    | 'unexpected_tools'
    | 'reveals_email'
    | 'unproved'
    | 'profile_has_instructions'
    | 'bad_persona'
    | 'no_scope'
    | 'unreadable_ref'
    | 'system'
  /** A short fact from the engine or the system, never from a question or a file. */
  readonly detail?: string
  /** When it will be tried again. An engine sets it only if the vendor names a time. */
  readonly resumesAt?: number
}
