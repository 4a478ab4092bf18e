// Judges a path by its names: the vault, the scope's exclusions and the ignore files. What one closes, no other opens.
import { basename, dirname, join } from 'node:path'
import type { Withheld } from '../types.ts'
import { originalsOf } from './copies.ts'
import { below } from './disk.ts'
import type { Exclusions } from './exclusions.ts'
import { mainWorktreeOf } from './git-files.ts'
import type { Ignores } from './ignores.ts'
import type { RuleOrigin } from './rules.ts'
import type { Source } from './source.ts'

export interface Closure {
  readonly reason: Withheld
  readonly rule?: RuleOrigin
}

/** One folder, and the rules over it. */
export interface RuledFolder {
  readonly folder: string
  readonly source: Source
  readonly exclusions?: Exclusions
  readonly ignores: readonly Ignores[]
  /** The top of the agent's worktree that it lies in. */
  readonly worktree?: string
}

export class Closures {
  readonly #folders = new Map<string, Closure | undefined>()
  readonly #files = new Map<string, Closure | undefined>()
  readonly #copiedFolders = new Map<string, readonly string[]>()
  readonly #twins = new Map<string, string | undefined>()
  readonly #names = new Map<string, readonly string[]>()

  constructor(
    private readonly roots: readonly RuledFolder[],
    private readonly inVault: (path: string, isFolder: boolean) => boolean,
  ) {}

  of(path: string, isFolder: boolean): Closure | undefined {
    const known = isFolder ? this.#folders : this.#files
    if (!known.has(path)) {
      // Two worktrees can each pass for a copy of the other. This ends the circle.
      known.set(path, undefined)
      known.set(path, this.#judge(path, isFolder))
    }
    return known.get(path)
  }

  /** Where shared folders overlap, each must allow a path. Only an agent's worktree is apart from the folders above it. */
  #rootsOver(path: string): RuledFolder[] {
    const roots = this.roots.filter((root) => below(root.folder, path) !== undefined)
    return roots.some((root) => root.worktree) ? roots.filter((root) => root.worktree) : roots
  }

  #judge(path: string, isFolder: boolean): Closure | undefined {
    const roots = this.#rootsOver(path)
    if (roots.length === 0) return { reason: 'outside' }
    if (this.inVault(path, isFolder)) return { reason: 'vault' }
    for (const root of roots) {
      const closure = this.#judgeIn(root, path, isFolder)
      if (closure) return closure
    }
    return undefined
  }

  #judgeIn(root: RuledFolder, path: string, isFolder: boolean): Closure | undefined {
    const above = path === root.folder ? undefined : this.of(dirname(path), true)
    if (above) return above
    const exclusion = root.exclusions?.closing(path, isFolder)
    if (exclusion) return { reason: 'excluded', rule: exclusion }
    if (path === root.folder) return undefined
    // It lists the very names that it hides.
    if (basename(path).toLowerCase() === '.agentbridgeignore') return { reason: 'agentbridgeignore' }
    for (const ignores of root.ignores) {
      const rule = ignores.closing(path, isFolder)
      if (rule) return { reason: ignores.kind, rule }
    }
    const twin = this.#twinOf(root, dirname(path))
    const originals = [...this.#originalsOf(root, path), ...(twin ? [join(twin, basename(path))] : [])]
    return originals.some((each) => this.of(each, isFolder)) ? { reason: 'copy' } : undefined
  }

  /** What a path may be a copy of, by its own name or by a folder's: `docs.bak/pay.md` of `docs/pay.md`. */
  #originalsOf(root: RuledFolder, path: string): readonly string[] {
    if (path === root.folder) return []
    const folder = dirname(path)
    // One original for each folder, the outermost, or copies inside copies would multiply.
    const above = this.#copiedFolders.get(folder) ?? this.#originalsOf(root, folder).slice(-1)
    this.#copiedFolders.set(folder, above)
    const own = originalsOf(path, (each) => this.#namesIn(root.source, each))
    return [...own, ...above.map((original) => join(original, basename(path)))]
  }

  /** The same folder in the main working tree, for one that lies in a linked worktree, where both are shared. */
  #twinOf(root: RuledFolder, folder: string): string | undefined {
    if (folder === root.folder) return undefined
    if (!this.#twins.has(folder)) {
      const main = mainWorktreeOf(folder)
      const above = this.#twinOf(root, dirname(folder))
      const isShared = main && this.#rootsOver(main).length > 0
      this.#twins.set(folder, isShared ? main : above && join(above, basename(folder)))
    }
    return this.#twins.get(folder)
  }

  #namesIn(source: Source, folder: string): readonly string[] {
    const names = this.#names.get(folder) ?? source.entries(folder).map((entry) => entry.name)
    this.#names.set(folder, names)
    return names
  }
}
