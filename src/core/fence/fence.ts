import { isDeepStrictEqual } from 'node:util'
import { type Page, type ReadRequest, read } from './documents/read.ts'
import { Gate } from './gate/gate.ts'
import { type ListRequest, list } from './search/list.ts'
import { type SearchRequest, search } from './search/search.ts'
import type { Hits, Listing } from './search/types.ts'
import type { AskerFile, Scope, Surroundings } from './types.ts'

/**
 * The only way to files for a contact. Each result stays under about 30 KB. A failure is a BridgeError whose details
 * hold nothing from outside the scope: `not_found` (closed and missing alike), `unreadable_file` or `bad_query`.
 */
export interface Fence {
  list(request: ListRequest): Promise<Listing>
  search(request: SearchRequest): Promise<Hits>
  read(request: ReadRequest): Promise<Page>
}

/** The scope is read before each call and again after it, so that narrowing it stops even a search under way. */
export function createFence(
  scope: () => Promise<Scope | undefined>,
  surroundings: Surroundings,
  attachments: readonly AskerFile[] = [],
): Fence {
  async function guarded<Result>(work: (gate: Gate) => Promise<Result>): Promise<Result> {
    const before = structuredClone(await scope())
    const result = work(new Gate(before, surroundings, { attachments }))
    // A failure is held back too, since it may say that a file exists or how long it is.
    await result.catch(() => {})
    return isDeepStrictEqual(before, structuredClone(await scope())) ? result : guarded(work)
  }
  return {
    list: (request) => guarded((gate) => list(gate, request)),
    search: (request) => guarded((gate) => search(gate, request)),
    read: (request) => guarded((gate) => read(gate, request)),
  }
}
