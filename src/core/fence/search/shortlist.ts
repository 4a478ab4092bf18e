// Chooses the files worth ranking. ripgrep counts words on disk, secrets and closed files included, so its counts serve
// only as upper bounds that say which file to open next. The choice itself rests on masked, open text alone: it is the
// one that we would make had we read every file.
import { isDocument } from '../documents/contents.ts'
import type { Gate } from '../gate/gate.ts'
import { byPath, type Candidate, candidate, type Pace, type Tree } from '../gate/walk.ts'
import { MASK } from '../mask/secrets.ts'
import type { Term } from '../ranking/words.ts'
import { matchesIn } from './ripgrep.ts'
import type { Skipped } from './types.ts'

export interface Text {
  readonly path: string
  readonly text: string
}

/** How often each term occurs in a file. */
type Counts = readonly number[]

interface Entry extends Candidate {
  counts: Counts
  /** It is opened whatever it holds, so to name it confirms no guess at that. */
  readonly blind: boolean
  verified: boolean
  text?: string
}

/** Up to this many files, reading them all is quicker than starting ripgrep. */
const FEW_FILES = 48
const BEST_OVERALL = 32
const BEST_PER_TERM = 12
/** What a term in the path is worth, in occurrences. */
const IN_PATH = 8
const KEPT_CHARACTERS = 16_000_000
const KNOWN_MATCHES = 500

class Counter {
  readonly source: string
  readonly none: Counts
  readonly #any: RegExp
  readonly #known = new Map<string, Counts>()

  constructor(private readonly terms: readonly Term[]) {
    // A phrase takes the rest of its line along. If it did not, a right guess at the end of a secret could use up the
    // start of the next word, and lower the bound for that word.
    const phrases = terms.filter((term) => term.literal).map((term) => `${term.source}.*`)
    this.source = [...phrases, ...terms.filter((term) => !term.literal).map((term) => term.source)].join('|')
    this.none = terms.map(() => 0)
    this.#any = new RegExp(this.source, 'gi')
  }

  /** One match can stand for several terms, as a phrase does for its words. */
  add(counts: Counts, matches: readonly string[] | null, worth = 1): Counts {
    if (!matches) return counts
    const sum = counts.slice()
    for (const match of matches) {
      const inside = this.#known.get(match) ?? this.terms.map((term) => match.match(term.pattern)?.length ?? 0)
      if (this.#known.size < KNOWN_MATCHES) this.#known.set(match, inside)
      for (let index = 0; index < sum.length; index++) sum[index] = (sum[index] ?? 0) + (inside[index] ?? 0) * worth
    }
    return sum
  }

  inPath(path: string): Counts {
    return this.add(this.none, path.match(this.#any), IN_PATH)
  }

  inFile({ path, text }: Text): Counts {
    return this.add(this.inPath(path), text.replaceAll(MASK, '\n').match(this.#any))
  }
}

async function boundsIn(tree: Tree, counter: Counter): Promise<Entry[]> {
  const found = new Map<string, Counts>()
  const few = tree.files.length <= FEW_FILES
  if (!few)
    await matchesIn(tree, counter.source, (path, matches) =>
      found.set(path, counter.add(counter.none, matches.split('\n'))),
    )
  const unknown = counter.none.map(() => Number.MAX_SAFE_INTEGER)
  const entries: Entry[] = []
  for (const relative of tree.files) {
    const named = counter.inPath(tree.top.path + relative)
    const blind = few || isDocument(relative)
    const inside = blind ? unknown : found.get(relative)
    const counts = named === counter.none ? inside : named.map((count, index) => count + (inside?.[index] ?? 0))
    if (!counts) continue
    const { path, real } = candidate(tree.top, relative)
    entries.push({ path, real, counts, blind, verified: false })
  }
  return entries
}

/** The best files for all the terms together, and for each alone, so that a rare word is never crowded out. */
export async function* shortlist(
  gate: Gate,
  trees: readonly Tree[],
  terms: readonly Term[],
  pace: Pace,
  onSkipped: (file: Skipped) => void,
): AsyncGenerator<Text> {
  const counter = new Counter(terms)
  const entries = (await Promise.all(trees.map((tree) => boundsIn(tree, counter)))).flat()
  let room = KEPT_CHARACTERS

  async function verify(entry: Entry): Promise<void> {
    const { text, problem } = (await gate.contents(entry.real)) ?? {}
    if (entry.blind && problem && problem !== 'binary') onSkipped({ path: entry.path, problem })
    entry.counts = text === undefined ? counter.none : counter.inFile({ path: entry.path, text })
    entry.verified = true
    if (entry.counts === counter.none) return
    room -= text?.length ?? 0
    if (room > 0) entry.text = text
  }

  async function best(limit: number, score: (counts: Counts) => number): Promise<Entry[]> {
    type Scored = { entry: Entry; score: number }
    const order = (one: Scored, other: Scored): number => other.score - one.score || byPath(one.entry, other.entry)
    const bounds = entries.map((entry) => ({ entry, score: score(entry.counts) })).filter((bound) => bound.score > 0)
    let top: Scored[] = []
    for (const bound of bounds.sort(order)) {
      const last = top[limit - 1]
      if (last && order(last, bound) < 0) break
      if (!bound.entry.verified && (await pace.goOn())) await verify(bound.entry)
      const actual = bound.entry.verified ? score(bound.entry.counts) : 0
      if (actual > 0) top = [...top, { entry: bound.entry, score: actual }].sort(order).slice(0, limit)
    }
    return top.map(({ entry }) => entry)
  }

  const chosen = new Set(
    await best(BEST_OVERALL, (counts) => counts.reduce((sum, count) => sum + count / (count + 1), 0)),
  )
  if (terms.length > 1) {
    for (const index of terms.keys())
      for (const entry of await best(BEST_PER_TERM, (counts) => counts[index] ?? 0)) chosen.add(entry)
  }
  for (const { path, real, text: kept } of [...chosen].sort(byPath)) {
    const text = kept ?? (await gate.contents(real))?.text
    if (text !== undefined) yield { path, text }
    await pace.goOn()
  }
}
