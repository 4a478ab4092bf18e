// The commits of a ref, as git gives them: raw, and not yet judged.
import { join } from 'node:path'
import { toSeconds } from '../../time.ts'
import { inspect } from '../gate/disk.ts'
import { Recent } from '../recent.ts'
import { fieldsFrom, type Repository } from './git.ts'
import { isFileMode } from './tip.ts'

/** Its texts have one character for each byte. */
export interface RawCommit {
  readonly id: string
  readonly writtenAt: number
  readonly committedAt: number
  readonly isMerge: boolean
  readonly author: string
  readonly message: string
  /** For a merge, only the files that differ from every parent. */
  readonly changes: RawChange[]
}

export interface RawChange {
  readonly path: string
  /** Undefined when the commit leaves no ordinary file there. */
  readonly blob?: string
  /** What each parent held there. */
  readonly earlier: readonly (string | undefined)[]
}

export interface CommitRange {
  readonly tip: string
  /** Leaves out this commit and those that it descends from. */
  readonly after?: string
  readonly since?: number
  /** Only commits that touch one of these. All their changes are still given. */
  readonly paths: readonly string[]
  /** No commit comes before all of its children have. Git must then go through the whole history first. */
  readonly inOrder: boolean
  /** Dates, authors and messages are left empty, which saves git a third of its work. */
  readonly onlyChanges?: boolean
}

const KEPT_RANGES = 12
const KEPT_COMMITS = 30_000
const HEADER = ['%H', '%at', '%ct', '%P', '%an', '%B']
const BARE_HEADER = ['%H', '', '', '%P', '', '']
const OPTIONS = ['-z', '--raw', '-c', '--root', '--no-abbrev', '--no-renames', '--encoding=UTF-8']

/** `:100644 100644 <old> <new> M`, with one more colon, mode and id for each further parent. */
function parseChange(line: string, path: string): RawChange {
  const words = line.slice(line.lastIndexOf(':') + 1).split(' ')
  const sides = (words.length - 1) / 2
  const blobs = words.slice(sides, -1).map((id, side) => (isFileMode(words[side] ?? '') ? id : undefined))
  return { path, blob: blobs.pop(), earlier: blobs }
}

function parseHeader([
  id = '',
  written,
  committed,
  parents = '',
  author = '',
  message = '',
]: readonly string[]): RawCommit {
  const [writtenAt, committedAt] = [Number(written) * 1000, Number(committed) * 1000]
  return { id, writtenAt, committedAt, isMerge: parents.includes(' '), author, message, changes: [] }
}

function logArguments({ tip, after, since, paths, inOrder, onlyChanges }: CommitRange, skip: number): string[] {
  const header = onlyChanges ? BARE_HEADER : HEADER
  return [
    ...['log', ...OPTIONS, `--skip=${skip}`, `--format=${header.join('%x00')}`],
    ...(inOrder ? ['--date-order'] : []),
    ...(since ? [`--max-age=${toSeconds(since)}`] : []),
    ...(after ? [tip, `^${after}`] : [tip]),
    ...(paths.includes('') ? ['--'] : ['--full-history', '--full-diff', '--', ...paths]),
  ]
}

async function* fromGit(repository: Repository, range: CommitRange, skip: number): AsyncGenerator<RawCommit> {
  let commit: RawCommit | undefined
  let header: string[] = []
  let change: string | undefined
  for await (const fields of fieldsFrom(repository, logArguments(range, skip))) {
    for (const field of fields) {
      if (change !== undefined) {
        commit?.changes.push(parseChange(change, field))
        change = undefined
      } else if (header.length > 0) {
        if (header.push(field) < HEADER.length) continue
        commit = parseHeader(header)
        header = []
      } else if (/^\n?:/.test(field)) {
        change = field.trim()
      } else if (field.trim()) {
        if (commit) yield commit
        header = [field.trim()]
      }
    }
  }
  if (commit) yield commit
}

const ranges = new Recent<{ commits: RawCommit[]; isWhole: boolean }>(KEPT_RANGES)

/** Newest first. A question looks at the same commits several times, so git is asked only for those not seen yet. */
export async function* rawCommits(repository: Repository, range: CommitRange): AsyncGenerator<RawCommit> {
  // A shallow clone may be deepened under the same tip.
  const depth = inspect(join(repository.common, 'shallow'))?.mtimeMs
  const known = ranges.get(JSON.stringify([repository.common, depth, range]), () => ({ commits: [], isWhole: false }))
  let count = 0
  for (const commit of known.commits) {
    count++
    yield commit
  }
  if (known.isWhole) return
  for await (const commit of fromGit(repository, range, count)) {
    if (count++ === known.commits.length && count <= KEPT_COMMITS) known.commits.push(commit)
    yield commit
  }
  known.isWhole = count === known.commits.length
}
