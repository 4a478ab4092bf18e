import { type Page, type ReadRequest, read } from './documents/read.ts'
import type { PinnedView } from './history/past.ts'
import type { Blame, BlameRequest, CommitLog, CommitPage, LogRequest, ShowRequest } from './history/types.ts'
import { guardOver } from './opening.ts'
import { type ListRequest, list } from './search/list.ts'
import { type SearchRequest, search } from './search/search.ts'
import type { Hits, Listing } from './search/types.ts'
import type { AskerFile, Lines, Revision, Scope, Surroundings } from './types.ts'

/**
 * The only way to files for a contact. Each result stays under about 30 KB. A failure is a BridgeError whose details
 * hold nothing from outside the scope, and closed and missing alike are `not_found`.
 */
export interface Fence {
  list(request: ListRequest): Promise<Listing>
  search(request: SearchRequest): Promise<Hits>
  read(request: ReadRequest): Promise<Page>
  /** Whether there is anything for `log`, `show` and `blame` to give. */
  hasHistory(): Promise<boolean>
  log(request: LogRequest): Promise<CommitLog>
  show(request: ShowRequest): Promise<CommitPage>
  blame(request: BlameRequest): Promise<Blame>
  /** A folder is shared by a ref that cannot be read, and so is empty. */
  unreadableRef(): Promise<boolean>
  /** Undefined when neither a ref nor history is shared. */
  revision(citedPaths: readonly string[]): Promise<Revision | undefined>
  /** Null for lines that are not committed, and undefined when there is no revision. */
  commitOf(lines: Lines): Promise<string | null | undefined>
  /** The paths that were listed or skipped so far, and all those of each commit whose message was shown. */
  pathsNamed(): string[]
}

/** A fence serves one question. `scope` is called before and after each use. */
export function createFence(
  scope: () => Promise<Scope | undefined>,
  surroundings: Surroundings,
  attachments: readonly AskerFile[] = [],
): Fence {
  const { guarded, tipsFor, named } = guardOver(scope, surroundings, attachments)

  async function ifPinned<Result>(work: (view: PinnedView) => Promise<Result>): Promise<Result | undefined> {
    if (!(await scope())?.pins) return undefined
    return guarded(async (view) => (view.pinned.length > 0 ? work(view) : undefined))
  }

  return {
    list: (request) => guarded((view) => list(view, request)),
    search: (request) => guarded((view) => search(view, request)),
    read: (request) => guarded(({ gate }) => read(gate, request)),
    hasHistory: async () => (await tipsFor(await scope())).some(({ pin }) => pin.history),
    log: (request) => guarded(async (view) => (await import('./history/log.ts')).log(view, request)),
    show: (request) => guarded(async (view) => (await import('./history/show.ts')).show(view, request)),
    blame: (request) => guarded(async (view) => (await import('./history/blame.ts')).blame(view, request)),
    async unreadableRef() {
      const now = await scope()
      const readable = (await tipsFor(now)).map(({ pin }) => pin.folder)
      return now?.pins?.some((pin) => pin.files === 'ref' && !readable.includes(pin.folder)) ?? false
    },
    revision: (cited) => ifPinned(async (view) => (await import('./history/revision.ts')).revisionOf(view, cited)),
    commitOf: (lines) => ifPinned(async (view) => (await import('./history/revision.ts')).commitOf(view, lines)),
    pathsNamed: () => [...named],
  }
}
