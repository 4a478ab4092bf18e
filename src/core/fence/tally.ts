// Counts the files that each of the owner's own rules closes, so that one that misses its mark is noticed.
import { join } from 'node:path'
import type { Gate, Root } from './gate/gate.ts'
import type { RuleOrigin } from './gate/rules.ts'
import { Pace } from './gate/walk.ts'

export interface RuleTally {
  /** An exclusion, or a line of an .agentbridgeignore in a shared folder. */
  readonly rule: RuleOrigin
  /** Some may be closed by another rule too. */
  readonly files: number
  /** It matches no file and no folder. */
  readonly idle: boolean
  /** The count stopped early, so there may be more. */
  readonly partial: boolean
}

interface Visit {
  readonly root: Root
  readonly folder: string
  /** The keys of the rules that match it, or a folder above it. */
  readonly under: readonly string[]
}

const MAX_ENTRIES = 200_000

const keyOf = ({ file = '', line = 0, text }: RuleOrigin): string => `${file}:${line}:${text}`
const ownIgnores = (root: Root): Root['ignores'] => root.ignores.filter(({ kind }) => kind === 'agentbridgeignore')

function matching(root: Root, path: string, isFolder: boolean): string[] {
  const lists = path === root.folder ? [root.exclusions] : [root.exclusions, ...ownIgnores(root)]
  return lists.flatMap((list) => list?.matching(path, isFolder) ?? []).map(keyOf)
}

export async function tallyRules(gate: Gate, exclude: readonly string[]): Promise<RuleTally[]> {
  const closing = exclude.filter((text) => !text.startsWith('!')).map((text): RuleOrigin => ({ text }))
  const rules = new Map(closing.map((rule) => [keyOf(rule), rule]))
  const counts = new Map<string, number>()
  const count = (keys: readonly string[], files: number): void => {
    for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + files)
  }
  const pace = new Pace()
  const visited = new Set<string>()
  // Open folders go first: a closed one may be a node_modules that uses up the limit.
  const open = gate.roots.map(
    (root): Visit => ({ root, folder: root.folder, under: matching(root, root.folder, true) }),
  )
  const closed: Visit[] = []
  let seen = 0
  while (seen < MAX_ENTRIES && (await pace.goOn())) {
    const visit = open.pop() ?? (rules.size > 0 ? closed.pop() : undefined)
    if (!visit) break
    const { root, folder, under } = visit
    if (visited.has(folder)) continue
    visited.add(folder)
    if (!gate.closes(folder, true))
      for (const rule of ownIgnores(root).flatMap((ignores) => ignores.writtenIn(folder))) rules.set(keyOf(rule), rule)
    if (gate.closes(folder, true) === 'vault') continue
    for (const { name, kind } of gate.entries(folder)) {
      seen++
      const path = join(folder, name)
      const isFolder = kind === 'folder'
      const reason = gate.closes(path, isFolder)
      const keys = reason ? [...new Set([...under, ...matching(root, path, isFolder)])] : []
      count(keys, isFolder ? 0 : 1)
      if (isFolder) (reason ? closed : open).push({ root, folder: path, under: keys })
    }
  }
  const partial = seen >= MAX_ENTRIES || pace.late
  return [...rules].map(([key, rule]) => ({
    rule,
    files: counts.get(key) ?? 0,
    idle: !counts.has(key) && !partial,
    partial,
  }))
}
