/** The MCP server's name, as the engine knows it. */
export const SERVER = 'agentbridge'
export const TOOL_NAMES = ['question', 'list', 'search', 'read', 'reply'] as const
/** Only for a scope whose history is shared. */
export const HISTORY_TOOL_NAMES = ['log', 'show', 'blame'] as const
/** The token travels in the environment, because other users of the machine can read arguments. */
export const TOKEN_VARIABLE = 'AGENTBRIDGE_TICKET_TOKEN'
export const MAX_TURNS = 24

/** Exactly the tools that a model must be offered. */
export function toolNames({ history }: { readonly history?: object }): string[] {
  return [...TOOL_NAMES, ...(history ? HISTORY_TOOL_NAMES : [])]
}

/** What one run of an agent binary is made from. Nothing here comes from the asker. */
export interface RunPlan {
  /** A private folder for the generated files. */
  readonly dir: string
  readonly url: string
  readonly token: string
  readonly instructions: string
  readonly model: string | null
  readonly effort: string | null
  readonly profile: string | null
  /** The owner's environment, of which only a login and a way to the vendor are passed on. */
  readonly env: NodeJS.ProcessEnv
}

/** How to start an agent binary so that it has our tools and nothing else. */
export interface Lockdown {
  readonly args: readonly string[]
  /** The whole environment. */
  readonly env: Readonly<Record<string, string>>
  /** Contents by path, to be written first. */
  readonly files: Readonly<Record<string, string>>
}
