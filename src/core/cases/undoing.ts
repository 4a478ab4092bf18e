// An editor that still holds a working copy as it was before a merge will save over what the merge brought.
import { changesBetween, linesOf } from './changes.ts'
import { isMark } from './merge.ts'

/** One place where a merge changed the working copy. Blank lines are left out. */
export interface MergedIn {
  readonly added: readonly string[]
  readonly removed: readonly string[]
  /** In a conflict, the side that the working copy had already. */
  readonly own?: readonly string[]
}

const wordy = (lines: readonly string[]): string[] => lines.filter((line) => line.trim() && !isMark(line))

/** A conflict counts as one place, although the lines that it brings lie on both sides of the reader's own. */
export function mergedInto(before: string, after: string): MergedIn[] {
  const older = linesOf(before)
  const places: MergedIn[] = []
  let inConflict = false
  let passed = 0
  for (const { from, to, lines } of changesBetween(older, linesOf(after))) {
    const { added = [], removed = [], own = [] } = (inConflict && places.pop()) || {}
    places.push({
      added: [...added, ...wordy(lines)],
      removed: [...removed, ...wordy(older.slice(from, to))],
      own: inConflict ? [...own, ...wordy(older.slice(passed, from))] : undefined,
    })
    const lastMark = lines.findLast((line) => /^(<{7}|>{7}) /.test(line))
    if (lastMark) inConflict = lastMark.startsWith('<')
    passed = to
  }
  return places
}

function tally(lines: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>()
  for (const line of lines) counts.set(line, (counts.get(line) ?? 0) + 1)
  return counts
}

/**
 * If the step from `base` to `edited` takes back the merge, the lines concerned: `-` for one that it would delete, and
 * `+` for one that it would bring back. An edit that keeps any of the merge was made with the merge in view.
 */
export function undoneLines(merge: readonly MergedIn[], base: string, edited: string): string[] {
  const [inBase, inEdited] = [tally(linesOf(base)), tally(linesOf(edited))]
  const gain = (line: string): number => (inEdited.get(line) ?? 0) - (inBase.get(line) ?? 0)
  const newLines = [...inEdited.keys()].filter((line) => gain(line) > 0).join('')
  const isExtended = (line: string): boolean => {
    const start = line.trim()
    const at = newLines.indexOf(start)
    return at >= 0 && !/[\p{L}\p{N}]/u.test(newLines.charAt(at + start.length))
  }

  const undone: string[][] = []
  for (const { added, removed, own = [] } of merge) {
    const present = added.filter((line) => inBase.has(line))
    const restored = removed.filter((line) => gain(line) > 0)
    const isKept = (line: string): boolean => gain(line) >= 0 || (restored.length === 0 && isExtended(line))
    if (present.some(isKept)) return []
    // A conflict whose both sides are gone was settled in new words.
    if (own.length > 0 && own.every((line) => gain(line) < 0)) continue
    // Where the merge replaced lines and the old ones are not back, the new ones were reworded.
    if (removed.length > 0 && restored.length === 0) continue
    undone.push([...present.map((line) => `-${line}`), ...restored.map((line) => `+${line}`)])
  }
  return undone.flat().map((line) => line.trimEnd())
}
