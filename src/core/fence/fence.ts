import { posix } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { BridgeError } from '../errors.ts'
import { clip } from '../text.ts'
import { placesIn, topPlaces } from './browse.ts'
import { fitting, RESULT_BYTES } from './budget.ts'
import { linesOf } from './documents/contents.ts'
import { Gate, type Place } from './gate/gate.ts'
import { byPath, Pace, walk } from './gate/walk.ts'
import { rank } from './ranking/rank.ts'
import { termsOf } from './ranking/words.ts'
import { grep } from './search/grep.ts'
import { shortlist } from './search/shortlist.ts'
import type { Fence, Hits, Listing, Page, Scope, Skipped, Surroundings, Unreadable } from './types.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    not_found: { path: string }
    unreadable_file: { path: string; problem: Unreadable | 'folder' }
    bad_query: { problem: 'empty' | 'too_long' | 'regex' | 'too_slow' | 'unavailable' | 'range'; lines?: number }
  }
}

const MAX_QUERY = 4000
const MAX_SKIPPED = 5
const MAX_PAGE_LINES = 2000
/** Room for the number that a face may put before each line. */
const LINE_OVERHEAD = 8

/** Closed and missing are one answer, which repeats nothing but what was asked. */
const notFound = (path: string): BridgeError => new BridgeError('not_found', { path: clip(path, 200) })

function enter(gate: Gate, path: string): Place {
  const place = gate.find(path)
  if (!place || place.withheld) throw notFound(path)
  return place
}

const open = (places: readonly Place[]): Place[] => places.filter((place) => !place.withheld)

async function list(gate: Gate, path: string): Promise<Listing> {
  const place = gate.isTop(path) ? undefined : enter(gate, path)
  const places = open(!place ? topPlaces(gate) : place.kind === 'file' ? [place] : await placesIn(gate, place))
  const all = places.map((each) => ({ name: posix.basename(each.path), kind: each.kind }))
  const entries = fitting(all)
  return { path: place?.path || '.', entries, truncated: entries.length < all.length }
}

async function read(gate: Gate, path: string, from = 1, to = Number.POSITIVE_INFINITY): Promise<Page> {
  const place = enter(gate, path)
  const contents = place.kind === 'folder' ? { problem: 'folder' as const } : await gate.contents(place.real)
  if (!contents) throw notFound(path)
  if (contents.problem) throw new BridgeError('unreadable_file', { path: place.path, problem: contents.problem })
  const lines = linesOf(contents.text)
  const first = Math.max(1, Math.floor(from))
  if (!(first <= Math.max(1, lines.length) && to >= first))
    throw new BridgeError('bad_query', { problem: 'range', lines: lines.length })
  const wanted = lines.slice(first - 1, Math.min(to, first - 1 + MAX_PAGE_LINES))
  const whole = fitting(wanted, LINE_OVERHEAD)
  // A character takes at most six bytes of JSON.
  const shown = whole.length ? whole : [clip(wanted[0] ?? '', RESULT_BYTES / 6)]
  return {
    path: place.path,
    from: first,
    to: first + shown.length - 1,
    text: shown.join('\n'),
    totalLines: lines.length,
  }
}

async function search(gate: Gate, query: string, regex: boolean, path: string): Promise<Hits> {
  if (!query.trim()) throw new BridgeError('bad_query', { problem: 'empty' })
  if (query.length > MAX_QUERY) throw new BridgeError('bad_query', { problem: 'too_long' })
  if (regex && query.includes('\0')) throw new BridgeError('bad_query', { problem: 'regex' })
  const pace = new Pace()
  const starts = gate.isTop(path) ? open(topPlaces(gate)) : [enter(gate, path)]
  const trees = await Promise.all(starts.map((start) => walk(gate, start, pace)))
  if (regex) return grep(gate, trees, query.normalize(), pace)
  const terms = termsOf(query)
  if (terms.length === 0) return { hits: [], truncated: false }
  const skipped: Skipped[] = []
  const texts = shortlist(gate, trees, terms, pace, (file) => skipped.push(file))
  const { hits, truncated } = await rank(texts, terms)
  const named = skipped.sort(byPath).slice(0, MAX_SKIPPED)
  return { hits, truncated: truncated || pace.late, ...(named.length > 0 && { skipped: named }) }
}

/** The scope is read before each call and again after it, so that narrowing it stops even a search under way. */
export function createFence(scope: () => Promise<Scope | undefined>, surroundings: Surroundings): Fence {
  async function guarded<Result>(work: (gate: Gate) => Promise<Result>): Promise<Result> {
    const before = structuredClone(await scope())
    const result = work(new Gate(before, surroundings))
    // A failure is held back too, since it may say that a file exists or how long it is.
    await result.catch(() => {})
    return isDeepStrictEqual(before, structuredClone(await scope())) ? result : guarded(work)
  }
  return {
    list: ({ path = '' }) => guarded((gate) => list(gate, path)),
    search: ({ query, regex = false, path = '' }) => guarded((gate) => search(gate, query, regex, path)),
    read: ({ path, from, to }) => guarded((gate) => read(gate, path, from, to)),
  }
}
