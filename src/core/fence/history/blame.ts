// Follows each line back through the masked versions of its file. Git's own blame would compare the raw ones.
import { BridgeError } from '../../errors.ts'
import { clip } from '../../text.ts'
import { RESULT_BYTES, sizeOf } from '../budget.ts'
import { linesOf } from '../documents/contents.ts'
import { enter, notFound } from '../gate/places.ts'
import { Pace } from '../gate/walk.ts'
import { entryOf, tagsIn } from './entries.ts'
import { facing, pastsAt } from './log.ts'
import type { OpenCommit, Past, PinnedView } from './past.ts'
import type { Blame, BlameRequest, BlameRun, CommitEntry } from './types.ts'
import { matchLines, versionOf } from './versions.ts'

/** A line of today's file, and its index in the version that it has been followed to. */
interface Followed {
  readonly line: number
  readonly index: number
}

interface Version {
  readonly lines: readonly string[]
  followed: Followed[]
}

type Origin = OpenCommit | 'uncommitted' | 'older'

const MAX_LINES = 400
const LIMITS = { message: 300, files: 3 }
/** Room for the number and the commit that a face may put before each line. */
const LINE_OVERHEAD = 24
const RUN_BYTES = 110

async function originsOf(past: Past, real: string, today: Version, pace: Pace): Promise<Map<number, Origin>> {
  const origins = new Map<number, Origin>(today.followed.map(({ line }) => [line, 'older']))
  /** By blob id, the versions whose commit is still to come. */
  const pending = new Map<string, Version>()

  /** Hands a version's lines to an earlier one that holds them, and gives the rest. */
  async function handBack({ lines, followed }: Version, id: string | undefined): Promise<Followed[]> {
    if (!id || followed.length === 0) return followed
    const earlier = pending.get(id) ?? {
      lines: linesOf((await versionOf(past.repository, real, id)).text ?? ''),
      followed: [],
    }
    const matches = matchLines(earlier.lines, lines)
    const rest: Followed[] = []
    for (const each of followed) {
      const index = matches[each.index] ?? -1
      if (index < 0) rest.push(each)
      else earlier.followed.push({ line: each.line, index })
    }
    if (earlier.followed.length > 0) pending.set(id, earlier)
    return rest
  }

  for (const { line } of await handBack(today, past.openToday(real)?.blob)) origins.set(line, 'uncommitted')
  if (pending.size === 0) return origins
  for await (const commit of past.commits({ within: [real], inOrder: true }, pace)) {
    const change = commit.changes.find((each) => each.real === real)
    const version = change && pending.get(change.blob)
    if (!version) continue
    pending.delete(change.blob)
    for (const id of change.earlier) version.followed = await handBack(version, id)
    if (!commit.isOlder && !commit.isCutOff) for (const { line } of version.followed) origins.set(line, commit)
    if (pending.size === 0) break
  }
  return origins
}

function extend(runs: BlameRun[], line: number, origin: Origin): void {
  const commit = typeof origin === 'string' ? null : origin.raw.id
  const run: BlameRun = { from: line, to: line, commit, ...(origin === 'older' && { older: true }) }
  const last = runs.at(-1)
  if (last?.commit === commit && last.older === run.older) runs[runs.length - 1] = { ...last, to: line }
  else runs.push(run)
}

export async function blame(
  view: PinnedView,
  { path, from = 1, to = Number.POSITIVE_INFINITY }: BlameRequest,
): Promise<Blame> {
  const place = enter(view.gate, path)
  const contents = place.kind === 'folder' ? { problem: 'folder' as const } : await view.gate.contents(place.real)
  if (contents?.problem) throw new BridgeError('unreadable_file', { path: place.path, problem: contents.problem })
  const [past] = pastsAt(view, path).pasts
  if (!contents || !past) throw notFound(path)
  const lines = linesOf(contents.text)
  const first = Math.max(1, Math.floor(from))
  if (!(first <= lines.length && to >= first))
    throw new BridgeError('bad_query', { problem: 'range', lines: lines.length })

  const wanted = lines.slice(first - 1, Math.min(to, first - 1 + MAX_LINES))
  const followed = wanted.map((_, offset) => ({ line: first + offset, index: first + offset - 1 }))
  const pace = new Pace()
  const origins = await originsOf(past, place.real, { lines, followed }, pace)
  const whole = await past.completed(
    [...new Set(origins.values())].filter((origin) => typeof origin !== 'string'),
    pace,
  )
  const tags = await tagsIn(past)
  const shown: string[] = []
  const runs: BlameRun[] = []
  const commits = new Map<string, CommitEntry>()
  let room = RESULT_BYTES
  for (const [offset, line] of wanted.entries()) {
    const origin = origins.get(first + offset) ?? 'older'
    const entry =
      typeof origin !== 'string' &&
      !commits.has(origin.raw.id) &&
      (await entryOf(view, facing(whole.get(origin.raw.id) ?? origin, place.real), tags, LIMITS))
    room -= sizeOf(line) + LINE_OVERHEAD + (entry ? sizeOf(entry) : 0)
    if (room < RUN_BYTES * runs.length && shown.length > 0) break
    // A character takes at most six bytes of JSON.
    shown.push(room < 0 ? clip(line, RESULT_BYTES / 8) : line)
    extend(runs, first + offset, origin)
    if (entry) commits.set(entry.commit, entry)
  }
  const page = { path: place.path, from: first, to: first + shown.length - 1, text: shown.join('\n') }
  return { ...page, totalLines: lines.length, runs, commits: [...commits.values()] }
}
