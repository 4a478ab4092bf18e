import { closeSync } from 'node:fs'
import { dirname, join } from 'node:path'
import ignore, { type Ignore } from 'ignore'
import { bytesOf, decode } from '../documents/contents.ts'
import { below, inspect, openExactly, realPath } from './disk.ts'

export type IgnoreFile = 'gitignore' | 'agentbridgeignore'

interface Layer {
  readonly folder: string
  readonly rules: Ignore
}

const MAX_BYTES = 1024 * 1024

export function rulesFrom(patterns: readonly string[]): Ignore {
  return ignore({ allowRelativePaths: true }).add(
    patterns.map((pattern) => pattern.normalize().replace(/(?<!\\)\s+$/, '')),
  )
}

/** A file of rules that is there but cannot be read closes its whole folder. */
function readRules(path: string): Ignore | undefined {
  if (!inspect(path)) return undefined
  const real = realPath(path)
  const file = real && inspect(real)?.isFile() ? openExactly(real) : undefined
  if (!file) return rulesFrom(['*'])
  try {
    const text = file.stats.isFile() && file.stats.size <= MAX_BYTES ? decode(bytesOf(file)).text : undefined
    return rulesFrom((text ?? '*').split('\n'))
  } finally {
    closeSync(file.fd)
  }
}

/** The folders above this one, up to the top of its git repository, if it lies inside one. */
function repositoryAbove(root: string): string[] {
  const above: string[] = []
  for (let folder = root; !inspect(join(folder, '.git')); folder = dirname(folder)) {
    if (dirname(folder) === folder) return []
    above.push(dirname(folder))
  }
  return above
}

/** One kind of ignore file in one shared folder, as git reads them: the nearest file with an opinion decides. */
export class Ignores {
  readonly #layers = new Map<string, readonly Layer[]>()

  constructor(
    readonly kind: IgnoreFile,
    private readonly root: string,
  ) {}

  closes(real: string, isFolder: boolean): boolean {
    for (const { folder, rules } of this.#layersIn(dirname(real))) {
      const { ignored, unignored } = rules.test(`${below(folder, real)?.normalize()}${isFolder ? '/' : ''}`)
      if (ignored || unignored) return ignored
    }
    return false
  }

  #layersIn(folder: string): readonly Layer[] {
    let layers = this.#layers.get(folder)
    if (!layers) {
      layers = [...this.#own(folder), ...(folder === this.root ? this.#inherited() : this.#layersIn(dirname(folder)))]
      this.#layers.set(folder, layers)
    }
    return layers
  }

  #own(folder: string): Layer[] {
    const rules = readRules(join(folder, `.${this.kind}`))
    return rules ? [{ folder, rules }] : []
  }

  /** The owner chose this folder by name, so a file above that would close all of it does not count. */
  #inherited(): Layer[] {
    return repositoryAbove(this.root)
      .flatMap((folder) => this.#own(folder))
      .filter(({ folder, rules }) => !rules.ignores(`${below(folder, this.root)?.normalize()}/`))
  }
}
