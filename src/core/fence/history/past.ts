// Decides which commits exist for a contact, and what of each. Only the files that are open today have a past.
import { join } from 'node:path'
import { below } from '../gate/disk.ts'
import type { Gate, GateView } from '../gate/gate.ts'
import { textOf } from '../gate/git-files.ts'
import type { Pace } from '../gate/walk.ts'
import type { Pin } from '../types.ts'
import { type CommitRange, type RawChange, type RawCommit, rawCommits } from './commits.ts'
import type { Repository } from './git.ts'
import { pathInRepository, realPathOf, type Tip } from './tip.ts'

/** A gate, with the commit that each pinned folder stands at. */
export interface PinnedView extends GateView {
  readonly pinned: readonly { readonly pin: Pin; readonly tip: Tip }[]
}

export interface OpenChange {
  /** As a contact spells it. */
  readonly path: string
  readonly real: string
  readonly blob: string
  /** What each parent held, or undefined where the file's past begins. */
  readonly earlier: readonly (string | undefined)[]
}

export interface OpenCommit {
  readonly raw: RawCommit
  readonly changes: readonly OpenChange[]
  /** It touches nothing else, so its message may be shown. */
  readonly isAllOpen: boolean
  /** It is from before the shared history. Only blame is told of it, so as not to credit its lines to another. */
  readonly isOlder: boolean
  /** A shallow clone lacks its parents. It seems to add every file, and what it really changed is not known. */
  readonly isCutOff: boolean
}

export interface PastRequest {
  /** Real paths. Git is much quicker with a few, but a change to any other file then counts as closed. */
  readonly within?: readonly string[]
  /** A commit whose own past is left out. */
  readonly after?: string
  readonly inOrder?: boolean
  readonly onlyChanges?: boolean
}

interface OpenToday {
  readonly path: string
  readonly real: string
  readonly blob: string
}

/** Beyond this, naming the files to git saves nothing. */
const MAX_NAMED_FILES = 50

/** The shared history of one repository. Its folders all have the same ref and the same first date. */
export class Past {
  readonly repository: Repository
  readonly commit: string
  readonly since: number
  readonly #folders: readonly string[]
  readonly #cutOff: ReadonlySet<string>
  readonly #today = new Map<string, OpenToday | undefined>()

  private constructor(
    private readonly gate: Gate,
    private readonly tips: readonly [Tip, ...Tip[]],
    pins: readonly Pin[],
  ) {
    this.repository = tips[0].repository
    this.commit = tips[0].commit
    this.since = Math.max(...pins.map((pin) => pin.since ?? 0))
    this.#folders = tips.map((tip) => tip.folder)
    this.#cutOff = new Set(textOf(join(this.repository.common, 'shallow')).split('\n'))
  }

  /** One for each repository whose history is shared. */
  static allIn({ gate, pinned }: PinnedView): Past[] {
    const shared = pinned.filter(({ pin }) => pin.history)
    return [...new Set(shared.map(({ pin }) => pin.repository))].flatMap((top) => {
      const group = shared.filter(({ pin }) => pin.repository === top)
      const [first, ...rest] = group.map(({ tip }) => tip)
      return first
        ? new Past(
            gate,
            [first, ...rest],
            group.map(({ pin }) => pin),
          )
        : []
    })
  }

  /** Whether a real path lies in one of its folders. */
  holds(real: string): boolean {
    return this.#folders.some((folder) => below(folder, real) !== undefined)
  }

  /** A file has a past if it is an ordinary file at the tip, and a contact can read it today under that very path. */
  openToday(real: string): OpenToday | undefined {
    const root = this.gate.rootOf(real)
    const blob = this.tips.find((tip) => tip.folder === root?.folder)?.files.get(real)?.id
    if (!root || !blob || this.gate.closes(real, false)) return undefined
    const seen = root.source.look(real)
    if (seen?.real !== real || seen.kind !== 'file' || seen.flaw) return undefined
    return { path: root.prefix + below(root.folder, real), real, blob }
  }

  #openAt(gitPath: string): OpenToday | undefined {
    if (!this.#today.has(gitPath)) {
      const real = realPathOf(this.repository, this.#folders, gitPath)
      this.#today.set(gitPath, real ? this.openToday(real) : undefined)
    }
    return this.#today.get(gitPath)
  }

  /** The versions that these changes replace, and that the same commit puts somewhere closed. */
  #movedAway({ changes }: RawCommit, wanted: readonly RawChange[]): Set<string | undefined> | undefined {
    if (changes.length === 1) return undefined
    const replaced = new Set(wanted.flatMap(({ earlier }) => earlier))
    const moved = changes.filter(({ path, blob }) => blob && replaced.has(blob) && !this.#openAt(path))
    return new Set(moved.map(({ blob }) => blob))
  }

  /**
   * A change is open if it made one of the `versions` that lead to today's file. So a file that once had the same name,
   * and was deleted or moved away, stays closed. `hasStray` says that such a change was met.
   */
  #judge(
    raw: RawCommit,
    isWanted: (gitPath: string) => boolean,
    versions: Map<OpenToday, Set<string>>,
  ): { commit: OpenCommit; hasStray: boolean } {
    const wanted = raw.changes.filter(({ path }) => isWanted(path))
    const movedAway = this.#movedAway(raw, wanted)
    const changes: OpenChange[] = []
    let hasStray = false
    for (const { path: gitPath, blob, earlier: parents } of wanted) {
      const today = this.#openAt(gitPath)
      if (!today || !blob) continue
      const leading = versions.get(today) ?? new Set([today.blob])
      versions.set(today, leading)
      if (!leading.has(blob)) {
        hasStray = true
        continue
      }
      // Where the old text went somewhere closed, it is a new file that took its name.
      const earlier = parents.map((old) => (movedAway?.has(old) ? undefined : old))
      for (const old of earlier) if (old) leading.add(old)
      changes.push({ path: today.path, real: today.real, blob, earlier })
    }
    const isCutOff = this.#cutOff.has(raw.id)
    // A merge's message speaks of all that it brings in, and of other branches.
    const isAllOpen = changes.length === raw.changes.length && !raw.isMerge && !isCutOff
    const isOlder = Math.min(raw.writtenAt, raw.committedAt) < this.since
    return { commit: { raw, changes, isAllOpen, isOlder, isCutOff }, hasStray }
  }

  /** The commits that change something open, newest first, for as long as `pace` allows. */
  async *commits(request: PastRequest, pace: Pace, given = new Set<string>()): AsyncGenerator<OpenCommit> {
    const { within, after, inOrder = false, onlyChanges } = request
    const paths = (within ?? this.#folders).map((each) => pathInRepository(this.repository, each))
    const starts = paths.map((path) => path && `${Buffer.from(path).toString('latin1')}/`)
    const isWanted = (gitPath: string): boolean => starts.some((start) => !start || `${gitPath}/`.startsWith(start))
    const range: CommitRange = { tip: this.commit, after, since: this.since, paths, inOrder, onlyChanges }
    const versions = new Map<OpenToday, Set<string>>()
    let isInDoubt = false
    for await (const raw of rawCommits(this.repository, range)) {
      if (!(await pace.goOn())) return
      const { commit, hasStray } = this.#judge(raw, isWanted, versions)
      // Git's quick order goes by dates, so a commit may come before the child that would vouch for it.
      isInDoubt = hasStray && !inOrder
      if (isInDoubt) break
      if (commit.changes.length === 0 || given.has(raw.id)) continue
      given.add(raw.id)
      yield commit
    }
    if (isInDoubt) yield* this.commits({ ...request, inOrder: true }, pace, given)
  }

  /**
   * Judges again, with all their files, those commits from a search `within` some paths that may be all open. It takes
   * every later commit to know that none of those files was deleted, and another given its name.
   */
  async completed(commits: readonly OpenCommit[], pace: Pace): Promise<Map<string, OpenCommit>> {
    const mayBeAllOpen = ({ raw, isAllOpen }: OpenCommit): boolean =>
      !isAllOpen && !raw.isMerge && raw.changes.every(({ path, blob }) => blob && this.#openAt(path))
    const unsure = commits.filter(mayBeAllOpen).map(({ raw }) => raw)
    const whole = new Map(commits.map((commit) => [commit.raw.id, commit]))
    if (unsure.length === 0) return whole
    const files = new Set(unsure.flatMap((raw) => raw.changes.flatMap(({ path }) => this.#openAt(path)?.real ?? [])))
    const within = files.size <= MAX_NAMED_FILES ? [...files] : undefined
    const waiting = new Set(unsure.map((raw) => raw.id))
    for await (const { raw, changes, isAllOpen } of this.commits({ within, onlyChanges: true }, pace)) {
      const known = waiting.delete(raw.id) && whole.get(raw.id)
      if (known) whole.set(raw.id, { ...known, changes, isAllOpen })
      if (waiting.size === 0) break
    }
    return whole
  }
}
