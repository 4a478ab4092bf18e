import { BridgeError } from '../../errors.ts'
import { normalize } from '../../unicode.ts'
import { fitting } from '../budget.ts'
import type { Gate } from '../gate/gate.ts'
import { treesAt } from '../gate/places.ts'
import { Pace, type Tree } from '../gate/walk.ts'
import { enclosingOf } from '../ranking/passages.ts'
import { sidePriorOf } from '../ranking/paths.ts'
import { parseQuery } from '../ranking/query.ts'
import { RELEVANT, rank } from '../ranking/rank.ts'
import { globMatcher } from './glob.ts'
import { grep } from './grep.ts'
import { shortlist } from './shortlist.ts'
import { MaskedTexts } from './texts.ts'
import type { Hits } from './types.ts'

declare module '../../errors.ts' {
  interface ErrorDetails {
    bad_query: { problem: 'empty' | 'too_long' | 'regex' | 'too_slow' | 'unavailable' | 'range'; lines?: number }
  }
}

export interface SearchRequest {
  readonly query: string
  readonly regex?: boolean
  readonly path?: string
  readonly glob?: string
  /** For a regular expression, the lines to show before and after each match. */
  readonly context?: number
  /** The room that the hits may take, in bytes. */
  readonly room?: number
}

export const MAX_QUERY = 4000
const MAX_CONTEXT = 20
/** Up to this many files, a second pass to find the unreadable ones costs next to nothing. Past it, only a vain search pays that. */
const SMALL_SCOPE = 2000

export async function search(gate: Gate, request: SearchRequest): Promise<Hits> {
  const { query, regex = false, path = '', glob, context = 0, room } = request
  if (!query.trim()) throw new BridgeError('bad_query', { problem: 'empty' })
  if (query.length > MAX_QUERY) throw new BridgeError('bad_query', { problem: 'too_long' })
  if (regex && query.includes('\0')) throw new BridgeError('bad_query', { problem: 'regex' })
  const pace = new Pace()
  const trees = (await treesAt(gate, path, pace)).map((tree) => (glob ? narrowed(tree, globMatcher(glob, path)) : tree))

  const texts = new MaskedTexts(gate)
  const found = regex
    ? await grep(
        texts,
        trees,
        { pattern: normalize(query), context: Math.min(context, MAX_CONTEXT), enclosingOf },
        pace,
      )
    : await ranked(texts, trees, query, pace)
  const isSmall = trees.reduce((count, { files }) => count + files.length, 0) <= SMALL_SCOPE
  const foundLittle = !found.hits.some(({ coverage = 1 }) => coverage >= RELEVANT)
  const skipped = isSmall || foundLittle ? await texts.skipped(trees, pace) : []
  const hits = fitting(found.hits, 1, room)
  const truncated = found.truncated || hits.length < found.hits.length || pace.late
  return { hits, truncated, ...(skipped.length > 0 && { skipped }) }
}

function narrowed(tree: Tree, isWanted: (path: string) => boolean): Tree {
  return { ...tree, files: tree.files.filter((file) => isWanted(tree.top.path + file)) }
}

async function ranked(texts: MaskedTexts, trees: readonly Tree[], text: string, pace: Pace): Promise<Hits> {
  const query = parseQuery(text)
  if (query.terms.length === 0) return { hits: [], truncated: false }
  const needles = [...query.definitions, ...query.terms]
  return rank(shortlist(texts, trees, { needles, priorOf: (path) => sidePriorOf(path, query) }, pace), query)
}
