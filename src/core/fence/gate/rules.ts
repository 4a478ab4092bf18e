// A list of rules in .gitignore syntax. The last rule that matches a path decides.
import { type Glob, literalsOf, matchesGlob, parseGlob } from './glob.ts'

/** Where a rule came from, so that the owner can be told. */
export interface RuleOrigin {
  /** As it was written. It is empty for a file that cannot be read, which closes its whole folder. */
  readonly text: string
  /** An exclusion has no file. */
  readonly file?: string
  readonly line?: number
  /** Git reads it the same way, and so ignores what it closes. */
  readonly asGit?: boolean
}

export interface IgnoreRule {
  readonly origin: RuleOrigin
  readonly position: number
  /** It starts with `!`. */
  readonly opens: boolean
  /** It ends in a bare `*`, and so matches whatever a folder holds. */
  readonly catchAll: boolean
  readonly foldersOnly: boolean
  /** It holds a slash, and so is matched against the whole path rather than the last name. */
  readonly wholePath: boolean
  readonly glob: Glob
}

export interface WrittenRule {
  readonly pattern: string
  readonly origin: RuleOrigin
}

function parseRule({ pattern, origin }: WrittenRule, position: number): IgnoreRule | undefined {
  const opens = pattern.startsWith('!')
  const foldersOnly = pattern.endsWith('/')
  const body = pattern.slice(opens ? 1 : 0, foldersOnly ? -1 : undefined)
  const wholePath = body.includes('/')
  const glob = body && parseGlob(body.replace(/^\//, ''), !opens)
  return glob
    ? { origin, position, opens, catchAll: /(?:^|\/)\*+$/.test(body), foldersOnly, wholePath, glob }
    : undefined
}

/** A trie. Each rule hangs under a piece of text that its matches must hold. */
interface Branch {
  readonly rules: IgnoreRule[]
  readonly next: Map<string, Branch>
}

const newBranch = (): Branch => ({ rules: [], next: new Map() })

/** A path is tried only against the rules whose rarest piece it holds, so a long list costs it no more than a short one. */
export class RuleList {
  readonly rules: readonly IgnoreRule[]
  readonly #index = newBranch()

  constructor(written: readonly WrittenRule[]) {
    this.rules = written.flatMap((each, position) => parseRule(each, position) ?? [])
    const pieces = this.rules.map((rule) => literalsOf(rule.glob))
    const uses = new Map<string, number>()
    for (const piece of pieces.flat()) uses.set(piece, (uses.get(piece) ?? 0) + 1)
    const byRarity = (one: string, other: string): number =>
      (uses.get(one) ?? 0) - (uses.get(other) ?? 0) || other.length - one.length
    for (const [index, rule] of this.rules.entries()) this.#hang(rule, pieces[index]?.sort(byRarity)[0] ?? '')
  }

  #hang(rule: IgnoreRule, piece: string): void {
    let branch = this.#index
    for (const character of piece.split('')) {
      const next = branch.next.get(character) ?? newBranch()
      branch.next.set(character, next)
      branch = next
    }
    branch.rules.push(rule)
  }

  /** The rules that match this path itself, the deciding one first. The folders above it are not looked at. */
  matching(path: string, isFolder: boolean): IgnoreRule[] {
    const candidates = new Set(this.#index.rules)
    for (let start = 0; start < path.length; start++) {
      let branch = this.#index.next.get(path.charAt(start))
      for (let at = start + 1; branch; branch = branch.next.get(path.charAt(at++)))
        for (const rule of branch.rules) candidates.add(rule)
    }
    if (candidates.size === 0) return []
    const name = path.slice(path.lastIndexOf('/') + 1)
    return [...candidates]
      .filter((rule) => (isFolder || !rule.foldersOnly) && matchesGlob(rule.glob, rule.wholePath ? path : name))
      .sort((one, other) => other.position - one.position)
  }
}
