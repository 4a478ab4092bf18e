import { BridgeError } from '../../errors.ts'
import { clip } from '../../text.ts'
import { RESULT_BYTES, sizeOf } from '../budget.ts'
import { linesOf } from '../documents/contents.ts'
import { notFound } from '../gate/places.ts'
import { Pace } from '../gate/walk.ts'
import { entryOf, MAX_MESSAGE, tagsIn } from './entries.ts'
import { changesAt, commitOfTag, facing, pastsAt } from './log.ts'
import type { OpenChange, OpenCommit, Past, PinnedView } from './past.ts'
import type { CommitPage, ShowRequest } from './types.ts'
import { matchLines, versionOf } from './versions.ts'

const LIMITS = { message: MAX_MESSAGE, files: 30 }
const CONTEXT = 3
const MAX_LINE = 1000

interface DiffLine {
  readonly text: string
  /** How many lines of each version come before it. */
  readonly old: number
  readonly now: number
}

function compare(before: readonly string[], after: readonly string[]): DiffLine[] {
  const lines: DiffLine[] = []
  const matches = matchLines(before, after)
  let [old, now] = [0, 0]
  const catchUp = (oldEnd: number, nowEnd: number): void => {
    for (; old < oldEnd; old++) lines.push({ text: `-${before[old]}`, old, now })
    for (; now < nowEnd; now++) lines.push({ text: `+${after[now]}`, old, now })
  }
  for (const [index, match] of matches.entries()) {
    if (match < 0) continue
    catchUp(match, index)
    lines.push({ text: ` ${after[index]}`, old: old++, now: now++ })
  }
  catchUp(before.length, after.length)
  return lines
}

/** A unified diff's hunks: each run of changes, with a few lines around it. */
function hunksOf(lines: readonly DiffLine[]): string[] {
  const spans: { from: number; to: number }[] = []
  for (const [index, { text }] of lines.entries()) {
    if (text.startsWith(' ')) continue
    const last = spans.at(-1)
    if (last && index - CONTEXT <= last.to) last.to = index + CONTEXT + 1
    else spans.push({ from: Math.max(0, index - CONTEXT), to: index + CONTEXT + 1 })
  }
  return spans.flatMap(({ from, to }) => {
    const hunk = lines.slice(from, to)
    const range = (start = 0, otherSide: string): string => {
      const count = hunk.filter(({ text }) => !text.startsWith(otherSide)).length
      return `${count > 0 ? start + 1 : start},${count}`
    }
    return [`@@ -${range(hunk[0]?.old, '+')} +${range(hunk[0]?.now, '-')} @@`, ...hunk.map(({ text }) => text)]
  })
}

/** A merge is compared with its first parent. No blob's id is shown, since it would confirm a guess at the raw text. */
async function diffOf({ repository }: Past, { path, real, blob, earlier: [old] }: OpenChange): Promise<string[]> {
  const [before, after] = [await versionOf(repository, real, old), await versionOf(repository, real, blob)]
  const heading = [`--- ${old ? `a/${path}` : '/dev/null'}`, `+++ b/${path}`]
  if (before.problem || after.problem) return [...heading, '(one of the two versions cannot be read as text)']
  const hunks = hunksOf(compare(linesOf(before.text), linesOf(after.text)))
  return heading.concat(hunks.length > 0 ? hunks : '(no visible line changed)')
}

/** An id is only ever compared with those of the commits that exist for this contact. It never goes to git. */
async function find(
  view: PinnedView,
  { commit: typed, path }: ShowRequest,
): Promise<{ past: Past; commit: OpenCommit; changes: OpenChange[] }> {
  const { pasts, real } = pastsAt(view, path)
  const pace = new Pace()
  for (const past of pasts) {
    const named = typed.trim() === 'HEAD' ? past.commit : await commitOfTag(past, typed)
    const id = named ?? typed.trim().toLowerCase()
    if (!/^[0-9a-f]{7,64}$/.test(id)) continue
    for await (const commit of past.commits({}, pace)) {
      if (commit.isOlder || !commit.raw.id.startsWith(id)) continue
      const changes = changesAt(commit, real)
      if (changes.length === 0) throw notFound(typed)
      return { past, commit: facing(commit, real), changes }
    }
  }
  throw notFound(typed)
}

export async function show(view: PinnedView, request: ShowRequest): Promise<CommitPage> {
  const { past, commit, changes } = await find(view, request)
  const entry = await entryOf(view, commit, await tagsIn(past), LIMITS)
  const from = Math.max(1, Math.floor(request.from || 1))
  const page: string[] = []
  const shown = new Set<string>()
  const result = (next?: number): CommitPage => ({
    ...entry,
    diff: page.join('\n'),
    shown: [...shown],
    ...(next && { next }),
  })
  let room = RESULT_BYTES - sizeOf(entry)
  let number = 0
  for (const change of changes) {
    for (const whole of await diffOf(past, change)) {
      if (++number < from) continue
      const line = clip(whole, MAX_LINE)
      room -= sizeOf(line) + (shown.has(change.path) ? 0 : sizeOf(change.path))
      if (room < 0 && page.length > 0) return result(number)
      page.push(line)
      shown.add(change.path)
    }
  }
  if (page.length === 0) throw new BridgeError('bad_query', { problem: 'range', lines: number })
  return result()
}
