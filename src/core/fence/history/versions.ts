// Versions of a file are masked whole, and only then compared. So no comparison can confirm a guess at a secret.
import { diffArrays } from 'diff'
import { SECOND } from '../../time.ts'
import { type Contents, contentsFrom } from '../documents/contents.ts'
import type { Repository } from './git.ts'
import { readBlob } from './objects.ts'

const TIME_LIMIT = 2 * SECOND

/** One version as a contact may see it. Where there was no file, it is empty. */
export async function versionOf(repository: Repository, real: string, id: string | undefined): Promise<Contents> {
  if (!id) return { text: '' }
  const blob = await readBlob(repository, id)
  return blob ? contentsFrom({ name: real, size: blob.size, key: id, bytes: () => blob.bytes }) : { problem: 'damaged' }
}

/** For each line of `after`, its index in `before`, or -1 if it is new. */
export function matchLines(before: readonly string[], after: readonly string[]): Int32Array {
  const matches = new Int32Array(after.length).fill(-1)
  let start = 0
  let [beforeEnd, afterEnd] = [before.length, after.length]
  for (; start < beforeEnd && start < afterEnd && before[start] === after[start]; start++) matches[start] = start
  while (beforeEnd > start && afterEnd > start && before[beforeEnd - 1] === after[afterEnd - 1])
    matches[--afterEnd] = --beforeEnd

  // A line that only one side holds cannot match. Leaving those out keeps a rewrite quick to compare.
  const middles = [before.slice(start, beforeEnd), after.slice(start, afterEnd)] as const
  const shared = (lines: readonly string[], other: readonly string[]): { line: string; index: number }[] => {
    const others = new Set(other)
    return lines.flatMap((line, offset) => (others.has(line) ? { line, index: start + offset } : []))
  }
  const [old, now] = [shared(middles[0], middles[1]), shared(middles[1], middles[0])]
  if (old.length === 0) return matches
  const parts = diffArrays(old, now, { comparator: (one, other) => one.line === other.line, timeout: TIME_LIMIT }) ?? []
  let position = 0
  for (const { added, removed, value } of parts) {
    if (!added && !removed)
      for (const [offset, { index }] of value.entries()) matches[index] = old[position + offset]?.index ?? -1
    if (!added) position += value.length
  }
  return matches
}
