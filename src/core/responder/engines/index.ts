// The registry. `status` loads it, so an engine keeps its heavy code behind `await import()`.
import type { Engine } from '../engine.ts'
import { api } from './api.ts'
import { claude } from './claude.ts'
import { codex } from './codex.ts'
import { excerpts } from './excerpts.ts'

const REGISTRY = {
  claude,
  codex,
  api,
  excerpts,
  manual: { hasModel: false },
} as const satisfies Record<string, Engine>

export type EngineName = keyof typeof REGISTRY

export const ENGINES = Object.keys(REGISTRY) as readonly EngineName[]

/** Until the owner chooses, the first of these that is installed answers. */
export const DEFAULT_ENGINES: readonly EngineName[] = ['claude', 'excerpts']

/** A name that another version saved answers nobody: no other engine may stand in for the one that the owner chose. */
export function engineNamed(name: EngineName): Engine {
  if (Object.hasOwn(REGISTRY, name)) return REGISTRY[name]
  const trouble = { code: 'unknown_engine' } as const
  return { hasModel: false, obstacle: () => trouble, answer: async () => ({ trouble }) }
}

export function isInstalled(name: EngineName, env: NodeJS.ProcessEnv): boolean {
  const { program } = engineNamed(name)
  return !program || program.find(env) !== undefined
}
