import { BridgeError } from '../../errors.ts'
import { normalize } from '../../unicode.ts'
import { fitting } from '../budget.ts'
import type { Gate, GateView } from '../gate/gate.ts'
import { treesAt } from '../gate/places.ts'
import { candidate, Pace, type Tree } from '../gate/walk.ts'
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
/** Up to this many files, reading them all is quicker than starting ripgrep. */
const FEW_FILES = 48
/**
 * Up to this many folders, a second pass to find the unreadable files costs next to nothing. Past it, only a vain search
 * pays that. Folders are counted because the walk has already left out the closed ones.
 */
const FEW_FOLDERS = 200

export async function search({ gate, named }: GateView, request: SearchRequest): Promise<Hits> {
  const { query, regex = false, path = '', glob, context = 0, room } = request
  if (!query.trim()) throw new BridgeError('bad_query', { problem: 'empty' })
  if (query.length > MAX_QUERY) throw new BridgeError('bad_query', { problem: 'too_long' })
  if (regex && query.includes('\0')) throw new BridgeError('bad_query', { problem: 'regex' })
  const pace = new Pace()
  const trees: Tree[] = []
  for (const whole of await treesAt(gate, path, pace)) {
    const tree = glob ? narrowed(whole, globMatcher(glob, path)) : whole
    trees.push((await hasFewFiles(gate, tree, pace)) ? { ...tree, raw: undefined } : tree)
  }

  const texts = new MaskedTexts(gate)
  const found = regex
    ? await grep(
        texts,
        trees,
        { pattern: normalize(query), context: Math.min(context, MAX_CONTEXT), enclosingOf },
        pace,
      )
    : await ranked(texts, trees, query, pace)
  const isSmall = trees.reduce((count, { entered }) => count + entered, 0) <= FEW_FOLDERS
  const foundLittle = !found.hits.some(({ coverage = 1 }) => coverage >= RELEVANT)
  const skipped = isSmall || foundLittle ? await texts.skipped(trees, pace) : []
  for (const file of skipped) named.add(file.path)
  const hits = fitting(found.hits, 1, room)
  const truncated = found.truncated || hits.length < found.hits.length || pace.late
  return { hits, truncated, ...(skipped.length > 0 && { skipped }) }
}

/** Only open files count. Otherwise a glob could bring a search to the limit, and then guess at the names of closed ones. */
async function hasFewFiles(gate: Gate, { top, files }: Tree, pace: Pace): Promise<boolean> {
  if (files.length <= FEW_FILES) return true
  let open = 0
  for (const path of files) {
    if (gate.isOpen(candidate(top, path).real)) open++
    if (open > FEW_FILES || !(await pace.goOn())) return false
  }
  return true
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
