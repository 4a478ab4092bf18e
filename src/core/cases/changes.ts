// Comparing two texts by lines. Every bound counts steps, not time, so that all machines give the same result.
import { diffArrays } from 'diff'
import { clip } from '../text.ts'

/** Lines `from` up to `to` of the older text give way to `lines`. */
export interface LineChange {
  readonly from: number
  readonly to: number
  readonly lines: readonly string[]
}

/** A case's text is whole lines, each with its line end. */
export function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n/g) ?? []
}

/** Myers' algorithm costs lines times edits, so a text with more edits than this is first cut into stretches. */
const FEW_EDITS = 64
const MAX_EDITS = 2000
const STEPS = 30_000_000

export function changesBetween(older: readonly string[], newer: readonly string[]): LineChange[] {
  const few = shortestChanges(older, newer, FEW_EDITS)
  if (few.exact) return few.changes

  const maxEdits = Math.min(MAX_EDITS, Math.ceil(STEPS / (older.length + newer.length)))
  const changes: LineChange[] = []
  let next = { older: 0, newer: 0 }
  for (const anchor of [...anchorsOf(older, newer), { older: older.length, newer: newer.length }]) {
    const stretch = shortestChanges(
      older.slice(next.older, anchor.older),
      newer.slice(next.newer, anchor.newer),
      maxEdits,
    )
    for (const { from, to, lines } of stretch.changes)
      changes.push({ from: next.older + from, to: next.older + to, lines })
    next = { older: anchor.older + 1, newer: anchor.newer + 1 }
  }
  return changes
}

/** Past `maxEditLength`, all from the first difference to the last is one change, which is not `exact`. */
function shortestChanges(
  older: readonly string[],
  newer: readonly string[],
  maxEditLength: number,
): { changes: LineChange[]; exact: boolean } {
  const shorter = Math.min(older.length, newer.length)
  let start = 0
  let end = 0
  while (start < shorter && older[start] === newer[start]) start++
  while (start + end < shorter && older.at(-1 - end) === newer.at(-1 - end)) end++
  const before = older.slice(start, older.length - end)
  const after = newer.slice(start, newer.length - end)
  if (before.length + after.length === 0) return { changes: [], exact: true }

  const whole = [{ from: start, to: start + before.length, lines: after }]
  const inBefore = new Set(before)
  if (!after.some((line) => inBefore.has(line))) return { changes: whole, exact: true }
  const parts = diffArrays(before, after, { maxEditLength })
  if (!parts) return { changes: whole, exact: false }

  const changes: LineChange[] = []
  let at = start
  for (const { added, removed, value } of parts) {
    const to = added ? at : at + value.length
    if (added || removed) {
      const open = changes.at(-1)?.to === at ? changes.pop() : undefined
      changes.push({ from: open?.from ?? at, to, lines: (open?.lines ?? []).concat(added ? value : []) })
    }
    at = to
  }
  return { changes, exact: true }
}

/** The lines that occur once, in order, each with its index. */
export function uniqueLines(lines: readonly string[]): Map<string, number> {
  const seen = new Set<string>()
  const once = new Map<string, number>()
  for (const [index, line] of lines.entries()) {
    if (seen.has(line)) once.delete(line)
    else once.set(line, index)
    seen.add(line)
  }
  return once
}

interface Anchor {
  readonly older: number
  readonly newer: number
  readonly previous?: Anchor
}

/** As in patience diff: the most lines that occur once in each text, and in the same order in both. */
function anchorsOf(older: readonly string[], newer: readonly string[]): Anchor[] {
  const inNewer = uniqueLines(newer)
  // For each length, the run of that length which ends earliest in the newer text.
  const ends: Anchor[] = []
  for (const [line, index] of uniqueLines(older)) {
    const match = inNewer.get(line)
    if (match === undefined) continue
    let [low, high] = [0, ends.length]
    while (low < high) {
      const middle = (low + high) >> 1
      if ((ends[middle] as Anchor).newer < match) low = middle + 1
      else high = middle
    }
    ends[low] = { older: index, newer: match, previous: ends[low - 1] }
  }
  const run: Anchor[] = []
  for (let anchor = ends.at(-1); anchor; anchor = anchor.previous) run.push(anchor)
  return run.reverse()
}

const MAX_HEADING = 200

/** What changed, as `-` and `+` lines. Each group says where it now is, by line and heading, in place of context. */
export function describeChanges(older: string, newer: string): string {
  const before = linesOf(older)
  const after = linesOf(newer)
  let shift = 0
  let passed = 0
  let heading = ''
  const groups = changesBetween(before, after).map(({ from, to, lines }) => {
    const line = from + shift
    shift += lines.length - (to - from)
    for (const text of after.slice(passed, line))
      if (/^#+ /.test(text)) heading = ` ${clip(text.trimEnd(), MAX_HEADING)}`
    passed = line
    const marked = [...before.slice(from, to).map((text) => `-${text}`), ...lines.map((text) => `+${text}`)]
    return `@@ ${line + 1}${heading}\n${marked.join('')}`
  })
  return groups.join('')
}
