// What two sides did to a base, in the smallest pieces that can be merged apart.
import { changesBetween, type LineChange, linesOf, uniqueLines } from './changes.ts'

export interface SideEdit extends LineChange {
  readonly side: number
}

/** As many lines for as many are taken to be edits of one line each. Only a rewritten passage stays whole. */
function split(change: LineChange, moves: boolean): LineChange[] {
  const { from, to, lines } = change
  const each = (next: (index: number) => string[]): LineChange[] =>
    Array.from({ length: to - from }, (_, index) => ({ from: from + index, to: from + index + 1, lines: next(index) }))
  if (lines.length === 0) return each(() => [])
  if (moves) return [...each(() => []), { from: to, to, lines }]
  return lines.length === to - from ? each((index) => lines.slice(index, index + 1)) : [change]
}

/**
 * Three members can put the same additions in different orders, and a later merge then sees lines move. So what one side
 * did to a line follows it to where the other moved it; otherwise it would come back deleted, or twice.
 */
export function editsOf(base: readonly string[], texts: readonly [string, string]): SideEdit[] {
  const inBase = uniqueLines(base)
  const holders = texts.map(() => new Map<string, SideEdit>())
  const edits = texts.flatMap((text, side) => {
    const lines = linesOf(text)
    const inSide = uniqueLines(lines)
    const moved = (line: string): boolean => inBase.has(line) && inSide.has(line)
    const own = changesBetween(base, lines)
      .flatMap((change) => split(change, base.slice(change.from, change.to).some(moved) || change.lines.some(moved)))
      .map((change): SideEdit => ({ ...change, side }))
    for (const edit of own) for (const line of edit.lines.filter(moved)) holders[side]?.set(line, edit)
    return own
  })
  // By the edit that holds a moved line, what the other side made of that line.
  const followed = new Map<SideEdit, Map<string, readonly string[]>>()
  const staying = edits.filter(({ side, from, to, lines }) => {
    const line = base[from] ?? ''
    const holder = to === from + 1 ? holders[1 - side]?.get(line) : undefined
    if (!holder) return true
    followed.set(holder, (followed.get(holder) ?? new Map()).set(line, lines))
    // If both moved it, one of the two places must keep it.
    holders[side]?.delete(line)
    return false
  })
  return staying.map((edit) => ({
    ...edit,
    lines: edit.lines.flatMap((line) => followed.get(edit)?.get(line) ?? line),
  }))
}
