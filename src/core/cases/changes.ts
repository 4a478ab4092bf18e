import { diffArrays } from 'diff'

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

/** Diffing takes lines times edits. The bound counts steps, not time, so that every machine gives up at the same point. */
const STEPS = 20_000_000
const MAX_EDITS = 2000

export function changesBetween(older: readonly string[], newer: readonly string[]): LineChange[] {
  const shorter = Math.min(older.length, newer.length)
  let start = 0
  let end = 0
  while (start < shorter && older[start] === newer[start]) start++
  while (start + end < shorter && older.at(-1 - end) === newer.at(-1 - end)) end++
  const before = older.slice(start, older.length - end)
  const after = newer.slice(start, newer.length - end)
  const maxEditLength = Math.min(MAX_EDITS, Math.ceil(STEPS / (before.length + after.length + 1)))
  const parts = diffArrays(before, after, { maxEditLength })
  if (!parts) return [{ from: start, to: start + before.length, lines: after }]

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
  return changes
}

/** What changed, as `-` and `+` lines. Each group says where it now is, by line and heading, in place of context. */
export function describeChanges(older: string, newer: string): string {
  const before = linesOf(older)
  const after = linesOf(newer)
  let shift = 0
  const groups = changesBetween(before, after).map(({ from, to, lines }) => {
    const line = from + shift
    shift += lines.length - (to - from)
    const heading = after.findLast((text, index) => index < line && /^#+ /.test(text))
    const marked = [...before.slice(from, to).map((text) => `-${text}`), ...lines.map((text) => `+${text}`)]
    return `@@ ${line + 1}${heading ? ` ${heading}` : '\n'}${marked.join('')}`
  })
  return groups.join('')
}
