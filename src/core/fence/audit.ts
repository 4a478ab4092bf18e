import { statSync } from 'node:fs'
import { join, resolve, sep } from 'node:path'
import { BridgeError } from '../errors.ts'
import { attempt, below, entriesOf, realPath } from './gate/disk.ts'
import { unquoted } from './gate/spellings.ts'
import { isVaultName, isVersionStore, personalFolder, vaultOf } from './gate/vault.ts'
import { Pace } from './gate/walk.ts'
import type { Surroundings } from './types.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    folder_refused: {
      path: string
      problem: 'missing' | 'not_a_folder' | 'personal' | 'holds_ours' | 'vault' | 'spread_pattern'
    }
  }
}

export type FolderWarningKind =
  'git' | 'credentials' | 'symlinks' | 'node_modules' | 'agent_config' | 'unreadable' | 'too_deep' | 'too_large'

export interface FolderWarning {
  readonly kind: FolderWarningKind
  readonly count: number
  /** The first few, relative to the folder. */
  readonly examples: readonly string[]
}

export interface FolderAudit {
  /** Its real path. */
  readonly folder: string
  readonly warnings: readonly FolderWarning[]
  /** The links in it that have one of the vault's names, as a project's `.env` often does. */
  readonly vaultLinks?: readonly string[]
}

const LIMITS = { depth: 20, entries: 50_000 }
const EXAMPLES = 3
const AGENT_CONFIG =
  /^(?:\.claude|\.codex|\.gemini|\.cursor|\.cursorrules|\.mcp\.json|(?:claude|agents|gemini)(?:\.local)?\.md)$/i
const CREDENTIALS =
  /(?:^|[^a-z])(?:secrets?|secretos?|credentials?|credenciales|passwords?|passwd|contrase(?:ñ|n\p{M}?)as?|claves|tokens?|api[-_]?keys?|service[-_]?account|wallet)(?:[^a-z]|$)|\.(?:env|tfvars|ovpn)$/iu

/** A path as people type or paste it: in quotes, with stray spaces, or starting with a tilde that no shell expanded. */
export function typedPath(input: string, env: NodeJS.ProcessEnv): string {
  if (realPath(input)) return resolve(input)
  const path = resolve(unquoted(input.trim()).replace(/^~(?=$|[/\\])/, () => personalFolder(env)))
  // A path that is dragged onto a terminal arrives escaped for a shell.
  const unescaped = path.replace(/\\(\W)/g, '$1')
  return sep === '/' && !realPath(path) && realPath(unescaped) ? unescaped : path
}

/** Gives the real path of a folder that may be shared, and throws for any other. */
export function admit(input: string, surroundings: Surroundings): string {
  const path = typedPath(input, surroundings.env)
  const refuse = (problem: BridgeError<'folder_refused'>['details']['problem']): BridgeError =>
    new BridgeError('folder_refused', { path: input.trim() && path, problem })
  const folder = input.trim() && realPath(path)
  if (!folder) throw refuse('missing')
  if (!attempt(() => statSync(folder))?.isDirectory()) throw refuse('not_a_folder')
  const holds = (other: string): boolean => below(folder, realPath(other) ?? other) !== undefined
  if (holds(personalFolder(surroundings.env))) throw refuse('personal')
  if (surroundings.ours.some(holds)) throw refuse('holds_ours')
  if (vaultOf(surroundings, [folder])(folder) || isVersionStore(folder)) throw refuse('vault')
  return folder
}

/** Refuses a folder that must not be shared, and names what the owner should know about any other. It creates nothing. */
export async function auditFolder(input: string, surroundings: Surroundings, limits = LIMITS): Promise<FolderAudit> {
  const folder = admit(input, surroundings)
  const vaulted = vaultOf(surroundings, [folder])
  const found = new Map<FolderWarningKind, string[]>()
  const note = (kind: FolderWarningKind, path: string): void => {
    if (!found.get(kind)?.push(path)) found.set(kind, [path || '.'])
  }
  const vaultLinks: string[] = []
  const pace = new Pace()
  const queue = [{ path: '', depth: 0 }]
  let seen = 0
  for (const { path, depth } of queue) {
    const entries = entriesOf(join(folder, path))
    seen += entries?.length ?? 0
    if (seen > limits.entries || !(await pace.goOn())) {
      note('too_large', '')
      break
    }
    if (!entries) note('unreadable', path)
    for (const entry of entries ?? []) {
      const inner = path ? `${path}/${entry.name}` : entry.name
      if (entry.kind === 'link' && isVaultName(entry.name)) vaultLinks.push(join(folder, inner))
      if (entry.name === '.git') note('git', inner)
      else if (entry.name === 'node_modules') note('node_modules', inner)
      else if (AGENT_CONFIG.test(entry.name)) note('agent_config', inner)
      else if (entry.kind === 'link') note('symlinks', inner)
      else if (CREDENTIALS.test(entry.name) || vaulted(join(folder, inner))) note('credentials', inner)
      else if (entry.kind === 'folder' && depth >= limits.depth) note('too_deep', inner)
      else if (entry.kind === 'folder') queue.push({ path: inner, depth: depth + 1 })
    }
  }
  return {
    folder,
    warnings: [...found].map(([kind, paths]) => ({ kind, count: paths.length, examples: paths.slice(0, EXAMPLES) })),
    ...(vaultLinks.length > 0 && { vaultLinks }),
  }
}
