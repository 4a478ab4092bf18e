// One kind of ignore file over one shared folder. As in git, the nearest file with an opinion decides.
import { dirname, join } from 'node:path'
import { decodeText } from '../../decode.ts'
import { userFolder } from '../../platform.ts'
import { Recent } from '../recent.ts'
import { below, DISK, foldersAbove } from './disk.ts'
import { ignoreListsOf, repositoryAt, repositoryTopOf } from './git-files.ts'
import { type IgnoreRule, RuleList, type RuleOrigin, type WrittenRule } from './rules.ts'
import type { Source } from './source.ts'
import { loosely, meaningsOf } from './spellings.ts'
import { agentWorktreeOf } from './vault.ts'

export type IgnoreKind = 'gitignore' | 'agentbridgeignore'

/**
 * A path is closed if either reading closes it. `exact` is git's own, byte for byte. `loose` is what the author meant:
 * it overlooks letter case, Unicode forms, stray spaces, other line ends and UTF-16.
 */
const READINGS = {
  exact: (path: string): string => (/^[ -~]*$/.test(path) ? path : Buffer.from(path).toString('latin1')),
  loose: loosely,
}
type Reading = keyof typeof READINGS

interface Layer {
  readonly folder: string
  readonly exact?: RuleList
  readonly loose: RuleList
}

const KEPT_LAYERS = 64

/** By the file's very bytes, which are read anew for each gate. */
const parsed = new Recent<Layer>(KEPT_LAYERS)

const isRule = (line: string): boolean => line !== '' && !line.startsWith('#')

/** Git drops the spaces at the end of a line, unless a backslash comes before one. */
function withoutTrailingSpaces(line: string): string {
  let end = line.length
  while (line[end - 1] === ' ') end--
  let backslashes = 0
  while (line[end - 1 - backslashes] === '\\') backslashes++
  return line.slice(0, end + (backslashes % 2))
}

function exactRules(bytes: Buffer, file: string, asGit: boolean): WrittenRule[] {
  const lines = bytes.toString('latin1').replace(/^\xef\xbb\xbf/, '')
  return lines.split('\n').flatMap((line, index) => {
    const pattern = withoutTrailingSpaces(line.replace(/\r$/, '').split('\0', 1)[0] ?? '')
    const text = decodeText(Buffer.from(pattern, 'latin1')).text
    return isRule(pattern) ? { pattern, origin: { text, file, line: index + 1, asGit } } : []
  })
}

function looseRules(bytes: Buffer, file: string, patternsOf: (line: string) => string[]): WrittenRule[] {
  const lines = decodeText(bytes).text.split(/\r\n?|\n/)
  return lines.flatMap((line, index) => {
    const origin = { text: line.trim(), file, line: index + 1 }
    if (!isRule(origin.text)) return []
    // A byte that is not UTF-8 is most likely an accented letter in some other encoding.
    return patternsOf(origin.text.replaceAll('\ufffd', '?')).map((pattern) => ({ pattern, origin }))
  })
}

/** The same folder in the main working tree, for one that lies in an agent's worktree. */
function inMainWorktree(folder: string): string | undefined {
  const top = agentWorktreeOf(folder)
  const repository = top && repositoryAt(top)
  return repository && join(dirname(repository.common), below(top, folder) ?? '')
}

export class Ignores {
  readonly #layers = new Map<string, readonly Layer[]>()
  /** The owner named the shared folder, so a catch-all above it that would close it whole does not count. */
  readonly #setAside = new Set<IgnoreRule>()

  constructor(
    readonly kind: IgnoreKind,
    root: string,
    private readonly source: Source,
    private readonly env: NodeJS.ProcessEnv,
  ) {
    // A .gitignore counts from the top of its repository, and an .agentbridgeignore from anywhere above.
    const top = kind === 'gitignore' ? (repositoryTopOf(root) ?? root) : undefined
    const wayDown = [root, ...foldersAbove(root)].filter((each) => !top || below(top, each) !== undefined).reverse()
    let layers: readonly Layer[] = []
    for (const folder of wayDown) {
      for (const reading of ['exact', 'loose'] as const) this.#setAsideCatchAlls(layers, reading, folder)
      layers = [...this.#ownLayers(folder), ...layers]
    }
    this.#layers.set(root, layers)
  }

  /** The rule that closes this path itself, which must lie below the root. */
  closing(path: string, isFolder: boolean): RuleOrigin | undefined {
    const layers = this.#layersIn(dirname(path))
    if (layers.length === 0) return undefined
    const exact = this.#deciding(layers, 'exact', path, isFolder)
    const rule = exact && !exact.opens ? exact : this.#deciding(layers, 'loose', path, isFolder)
    return rule && !rule.opens ? rule.origin : undefined
  }

  /** For the owner: every rule that matches this path, whether or not it decides. */
  matching(path: string, isFolder: boolean): RuleOrigin[] {
    return this.#layersIn(dirname(path))
      .flatMap(({ folder, loose }) => loose.matching(loosely(below(folder, path) ?? ''), isFolder))
      .map((rule) => rule.origin)
  }

  /** For the owner: the closing rules that are written in this folder. */
  writtenIn(folder: string): RuleOrigin[] {
    const own = this.#layersIn(folder).filter((layer) => layer.folder === folder)
    return [...new Set(own.flatMap(({ loose }) => loose.rules.flatMap((rule) => (rule.opens ? [] : rule.origin))))]
  }

  #deciding(layers: readonly Layer[], reading: Reading, path: string, isFolder: boolean): IgnoreRule | undefined {
    for (const layer of layers) {
      const rules = layer[reading]?.matching(READINGS[reading](below(layer.folder, path) ?? ''), isFolder)
      const rule = rules?.find((each) => !this.#setAside.has(each))
      if (rule) return rule
    }
    return undefined
  }

  /** Other rules need no setting aside: only paths below the root are ever judged. */
  #setAsideCatchAlls(layers: readonly Layer[], reading: Reading, folder: string): void {
    const matching = layers.flatMap(
      (layer) => layer[reading]?.matching(READINGS[reading](below(layer.folder, folder) ?? ''), true) ?? [],
    )
    for (const rule of matching) {
      if (rule.opens) return
      if (rule.catchAll) this.#setAside.add(rule)
    }
  }

  #layersIn(folder: string): readonly Layer[] {
    let layers = this.#layers.get(folder)
    if (!layers) {
      layers = [...this.#ownLayers(folder), ...this.#layersIn(dirname(folder))]
      this.#layers.set(folder, layers)
    }
    return layers
  }

  #ownLayers(folder: string): Layer[] {
    const repository = this.kind === 'gitignore' && this.source === DISK ? repositoryAt(folder) : undefined
    const lists = repository ? ignoreListsOf(repository, this.env) : []
    // An agent's worktree lacks the .agentbridgeignore files that were never committed.
    const twin = this.kind === 'agentbridgeignore' ? inMainWorktree(folder) : undefined
    const own = [folder, twin ?? []].flat().map((each) => ({ file: join(each, `.${this.kind}`), conditional: false }))
    const files = [...own, ...lists]
    return files.flatMap(({ file, conditional }) => this.#read(folder, file, conditional) ?? [])
  }

  #read(folder: string, file: string, conditional: boolean): Layer | undefined {
    const bytes = this.source.ignoreFile(file)
    if (!bytes) return undefined
    if (bytes === 'unreadable') {
      // It is no catch-all that could be set aside, since nobody knows what the file would have closed.
      const everything = new RuleList([{ pattern: '?*', origin: { text: '', file } }])
      return { folder, exact: everything, loose: everything }
    }
    const key = JSON.stringify([folder, file, conditional, userFolder(this.env)]) + bytes.toString('latin1')
    return parsed.get(key, () => this.#parse(folder, file, conditional, bytes))
  }

  #parse(folder: string, file: string, conditional: boolean, bytes: Buffer): Layer {
    if (this.kind === 'agentbridgeignore') {
      const rules = looseRules(bytes, file, (line) => meaningsOf(line, folder, userFolder(this.env)))
      return { folder, loose: new RuleList(rules) }
    }
    // A list that git may not be using can close, but not open.
    const listOf = (rules: WrittenRule[]): RuleList =>
      new RuleList(rules.filter(({ pattern }) => !conditional || !pattern.startsWith('!')))
    const loose = looseRules(bytes, file, (line) => [loosely(line)])
    return { folder, exact: listOf(exactRules(bytes, file, !conditional)), loose: listOf(loose) }
  }
}
