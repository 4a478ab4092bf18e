import { BridgeError } from '../../errors.ts'
import type { Gate } from '../gate/gate.ts'
import { treesAt } from '../gate/places.ts'
import { byPath, Pace } from '../gate/walk.ts'
import { rank } from '../ranking/rank.ts'
import { termsOf } from '../ranking/words.ts'
import { grep } from './grep.ts'
import { shortlist } from './shortlist.ts'
import type { Hits, Skipped } from './types.ts'

declare module '../../errors.ts' {
  interface ErrorDetails {
    bad_query: { problem: 'empty' | 'too_long' | 'regex' | 'too_slow' | 'unavailable' | 'range'; lines?: number }
  }
}

export interface SearchRequest {
  readonly query: string
  readonly regex?: boolean
  readonly path?: string
}

const MAX_QUERY = 4000
const MAX_SKIPPED = 5

export async function search(gate: Gate, { query, regex = false, path = '' }: SearchRequest): Promise<Hits> {
  if (!query.trim()) throw new BridgeError('bad_query', { problem: 'empty' })
  if (query.length > MAX_QUERY) throw new BridgeError('bad_query', { problem: 'too_long' })
  if (regex && query.includes('\0')) throw new BridgeError('bad_query', { problem: 'regex' })
  const pace = new Pace()
  const trees = await treesAt(gate, path, pace)
  if (regex) return grep(gate, trees, query.normalize(), pace)
  const terms = termsOf(query)
  if (terms.length === 0) return { hits: [], truncated: false }
  const skipped: Skipped[] = []
  const texts = shortlist(gate, trees, terms, pace, (file) => skipped.push(file))
  const { hits, truncated } = await rank(texts, terms)
  const named = skipped.sort(byPath).slice(0, MAX_SKIPPED)
  return { hits, truncated: truncated || pace.late, ...(named.length > 0 && { skipped: named }) }
}
