// A scope's own exclusions, over one of its folders. They are matched against absolute paths.
import { userFolder } from '../../platform.ts'
import type { Scope } from '../types.ts'
import { foldersAbove } from './disk.ts'
import { escapeGlob } from './glob.ts'
import { RuleList, type RuleOrigin, type WrittenRule } from './rules.ts'
import { loosely, meaningsOf, withSlashes } from './spellings.ts'

/** A pattern with a slash before its end is tied to the folder that it applies to. Any other matches at every depth. */
export function anchoredIn(folder: string, pattern: string): string | undefined {
  const [, negation = '', body = ''] = /^(!?)\/?(.*)$/s.exec(pattern) ?? []
  if (!/\/./.test(pattern)) return undefined
  return `${negation}${escapeGlob(withSlashes(folder)).replace(/\/$/, '')}/${body}`
}

const spelled = (path: string): string => loosely(withSlashes(path)).replace(/^\//, '')

export class Exclusions {
  readonly #all: RuleList
  readonly #anchors: RuleList

  /** An exclusion may also start with the `prefix` of the folder's paths. */
  constructor(
    { exclude, anchors = [] }: Pick<Scope, 'exclude' | 'anchors'>,
    private readonly folder: string,
    prefix: string,
    env: NodeJS.ProcessEnv,
  ) {
    const all: WrittenRule[] = []
    const anchored: WrittenRule[] = []
    for (const text of exclude) {
      const origin = { text }
      const meanings = [folder, prefix].flatMap((each) => meaningsOf(text, each, userFolder(env)))
      const patterns = [...new Set(meanings)].map((pattern) => anchoredIn(loosely(folder), pattern) ?? pattern)
      const places = anchors.filter(({ exclusion }) => exclusion === text).map(({ pattern }) => loosely(pattern))
      all.push(...[...patterns, ...places].map((pattern) => ({ pattern, origin })))
      anchored.push(...places.map((pattern) => ({ pattern, origin })))
    }
    this.#all = new RuleList(all)
    this.#anchors = new RuleList(anchored)
  }

  /** The exclusion that closes this path itself. A shared folder is closed if it lies in a place that was excluded. */
  closing(path: string, isFolder: boolean): RuleOrigin | undefined {
    if (this.#all.rules.length === 0) return undefined
    const deciding =
      path === this.folder
        ? [path, ...foldersAbove(path)].map((each) => this.#anchors.matching(spelled(each), true)[0])
        : this.#all.matching(spelled(path), isFolder).slice(0, 1)
    return deciding.find((rule) => rule && !rule.opens)?.origin
  }

  /** For the owner: every exclusion that matches this path, whether or not it decides. */
  matching(path: string, isFolder: boolean): RuleOrigin[] {
    if (path === this.folder) return [this.closing(path, true) ?? []].flat()
    return this.#all.matching(spelled(path), isFolder).map((rule) => rule.origin)
  }
}
