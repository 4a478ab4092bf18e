// Chooses the files worth ranking. ripgrep counts words on disk, secrets and closed files included, so its counts serve
// only as upper bounds that say which file to open next. The choice itself rests on masked, open text alone: it is the
// one that we would make had we read every file.
import { ESCAPE_HINT, isDocument, isJson } from '../documents/formats.ts'
import { byPath, type Candidate, candidate, type Pace, type Tree } from '../gate/walk.ts'
import { MASK } from '../mask/secrets.ts'
import { matchesIn } from './ripgrep.ts'
import type { MaskedTexts } from './texts.ts'
import type { MaskedFile, Needle } from './types.ts'

export interface ShortlistRequest {
  readonly needles: readonly Needle[]
  /** What a file is worth by its path alone, from 0 to 1. */
  priorOf(path: string): number
}

/** How often each needle occurs. */
type Counts = readonly number[]

interface Entry extends Candidate {
  readonly inPath: Counts
  /** An upper bound, until it is `verified` against the masked text. */
  inText: Counts
  verified: boolean
  prior?: number
  text?: string
}

const BEST_OVERALL = 32
const BEST_PER_NEEDLE = 12
/** What a needle in the path is worth: among all the needles, and in occurrences of one alone. */
const IN_PATH = { overall: 1, alone: 8 }
const KEPT_CHARACTERS = 16_000_000
const KNOWN_MATCHES = 500
const ESCAPE = new RegExp(ESCAPE_HINT)

class Counter {
  readonly source: string
  readonly none: Counts
  readonly unknown: Counts
  readonly #any: RegExp
  readonly #known = new Map<string, Counts>()

  constructor(private readonly needles: readonly Needle[]) {
    // A phrase takes the rest of its line along. If it did not, a right guess at the end of a secret could use up the
    // start of the next word, and lower the bound for that word.
    const phrases = needles.filter(({ literal }) => literal).map(({ source }) => `(?:${source}).*`)
    const words = needles.filter(({ literal }) => !literal).map(({ source }) => source)
    this.source = [...phrases, ...words].join('|')
    this.none = needles.map(() => 0)
    this.unknown = needles.map(() => Number.MAX_SAFE_INTEGER)
    this.#any = new RegExp(this.source, 'gim')
  }

  /** One match can stand for several needles, as a phrase does for its words. */
  sum(matches: readonly string[] | null): Counts {
    if (!matches) return this.none
    const sum = this.none.slice()
    for (const match of matches) {
      const inside = this.#known.get(match) ?? this.needles.map(({ pattern }) => match.match(pattern)?.length ?? 0)
      if (this.#known.size < KNOWN_MATCHES) this.#known.set(match, inside)
      for (let index = 0; index < sum.length; index++) sum[index] = (sum[index] ?? 0) + (inside[index] ?? 0)
    }
    return sum
  }

  /** No needle matches a NUL, so whatever is counted here is also in the raw bytes. */
  in(text: string): Counts {
    return this.sum(text.replaceAll(MASK, '\0').match(this.#any))
  }
}

async function boundsIn(tree: Tree, counter: Counter): Promise<Entry[]> {
  const bounds = new Map<string, Counts>()
  const scanned = tree.raw !== undefined
  if (scanned) {
    // JSON's escapes hide words from ripgrep, so a file that has one must be opened to know.
    const source = tree.files.some(isJson) ? `${counter.source}|${ESCAPE_HINT}.*` : counter.source
    await matchesIn(tree, source, (path, matches) => {
      const isEscaped = ESCAPE.test(matches) && isJson(path)
      bounds.set(path, isEscaped ? counter.unknown : counter.sum(matches.split('\n')))
    })
  }
  const entries: Entry[] = []
  for (const relative of tree.files) {
    const inPath = counter.in(tree.top.path + relative)
    const inText = (!scanned || isDocument(relative) ? counter.unknown : bounds.get(relative)) ?? counter.none
    if (inPath === counter.none && inText === counter.none) continue
    const { path, real } = candidate(tree.top, relative)
    entries.push({ path, real, inPath, inText, verified: false })
  }
  return entries
}

/** The best files for all the needles together, and for each alone, so that a rare word is never crowded out. */
export async function* shortlist(
  texts: MaskedTexts,
  trees: readonly Tree[],
  { needles, priorOf }: ShortlistRequest,
  pace: Pace,
): AsyncGenerator<MaskedFile> {
  const counter = new Counter(needles)
  const entries = (await Promise.all(trees.map((tree) => boundsIn(tree, counter)))).flat()
  let room = KEPT_CHARACTERS

  async function verify(entry: Entry): Promise<void> {
    const text = await texts.of(entry)
    entry.verified = true
    entry.inText = counter.in(text ?? '')
    entry.prior = text === undefined ? 0 : priorOf(entry.path)
    if (entry.inText === counter.none) return
    room -= text?.length ?? 0
    if (room > 0) entry.text = text
  }

  /** Opens files in the order of their bounds, until no bound can beat the last of the best. */
  async function best(limit: number, weigh: (entry: Entry) => number): Promise<Entry[]> {
    type Scored = { entry: Entry; score: number }
    const order = (one: Scored, other: Scored): number => other.score - one.score || byPath(one.entry, other.entry)
    const scored = (entry: Entry): Scored => ({ entry, score: weigh(entry) * (entry.prior ?? 1) })
    const bounds = entries.map(scored).filter(({ score }) => score > 0)
    let top: Scored[] = []
    for (const bound of bounds.sort(order)) {
      const { entry } = bound
      const last = top[limit - 1]
      if (last && order(last, bound) < 0) break
      entry.prior ??= priorOf(entry.path)
      if (last && order(last, scored(entry)) < 0) continue
      if (!entry.verified && (await pace.goOn())) await verify(entry)
      const actual = scored(entry)
      if (entry.verified && actual.score > 0) top = [...top, actual].sort(order).slice(0, limit)
    }
    return top.map(({ entry }) => entry)
  }

  const overall = ({ inText, inPath }: Entry): number =>
    inText.reduce((sum, count, index) => sum + count / (count + 1) + (inPath[index] ? IN_PATH.overall : 0), 0)
  const chosen = new Set(await best(BEST_OVERALL, overall))
  for (const index of needles.length > 1 ? needles.keys() : []) {
    const alone = ({ inText, inPath }: Entry): number => (inText[index] ?? 0) + IN_PATH.alone * (inPath[index] ?? 0)
    for (const entry of await best(BEST_PER_NEEDLE, alone)) chosen.add(entry)
  }
  for (const entry of [...chosen].sort(byPath)) {
    const text = entry.text ?? (await texts.of(entry))
    if (text !== undefined) yield { path: entry.path, text }
    await pace.goOn()
  }
}
