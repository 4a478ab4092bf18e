// BM25 over passages, with headings and the path as fields, and the file as a whole as context. Its statistics come
// from the masked text of the shortlist and nothing else.
import { byPath } from '../gate/walk.ts'
import type { Hit, Hits, MaskedFile } from '../search/types.ts'
import { type MeasuredFile, type MeasuredPassage, measure, sum } from './measure.ts'
import { isCode, priorOf } from './paths.ts'
import type { Query } from './query.ts'
import { synonymsOf } from './words.ts'

/** Below this coverage, a passage only happens to hold a word or two of the query. */
export const RELEVANT = 0.4

const MAX_HITS = 10
const K1 = { passage: 1.2, file: 2.5 }
const B = { passage: 0.5, file: 0.75 }
/** In a question, the rarest word is often just the asker's own turn of phrase. */
const RARITY_DAMPING = 0.75
/** Imagined texts that match nothing. Without them, in a tiny scope every absent word would seem decisive. */
const PRIOR = { passages: 200, files: 10 }
/** What a term adds, by where it stands. */
const WEIGHT = { heading: 1, file: 1.2, opening: 2.5, folder: 0.7, literal: 1.5 }
/** Prose says what it is about in its opening. Source has only its name and the names that it defines. */
const BY_KIND = { code: { name: 2.5, outline: 1 }, other: { name: 1, outline: 0 } }
/** What a passage's score is multiplied by, beyond once. */
const BOOST = { whole: 2, exact: 1, mentioned: 0.5, sought: 12 }
/** Each further passage of a file counts for this much of the one before. */
const FURTHER = 0.5

interface Scored {
  readonly hit: Hit
  readonly score: number
}

interface Statistics {
  /** What each term is worth. */
  readonly weights: readonly number[]
  /** Each term's part in a passage's coverage. */
  readonly shares: readonly number[]
  readonly passageLength: number
  readonly fileLength: number
  /** One over the number of copies: a passage that is pasted into many files says little about any of them. */
  originality(passage: MeasuredPassage): number
}

const saturate = (count: number, k1: number): number => (count * (k1 + 1)) / (count + k1)
const has = (counts: readonly number[], index: number): number => Math.min(1, counts[index] ?? 0)

function statisticsOf(files: readonly MeasuredFile[], { terms }: Query): Statistics {
  const passages = files.flatMap((file) => file.passages)
  const sections = sum(files.map((file) => file.sections))
  const length = sum(files.map((file) => file.length)) || 1
  const copies = new Map<string, number>()
  for (const { hit } of passages) copies.set(hit.text, (copies.get(hit.text) ?? 0) + 1)
  const originality = ({ hit }: MeasuredPassage): number => 1 / (copies.get(hit.text) ?? 1)

  const hasWords = terms.some((term) => !term.literal)
  const weights: number[] = []
  const shares: number[] = []
  for (const [index, term] of terms.entries()) {
    const holds = ({ body }: MeasuredPassage): boolean => has(body, index) === 1
    const inPassages = Math.log((sections + PRIOR.passages) / (sum(passages.filter(holds).map(originality)) + 0.5))
    const inFiles = Math.log(
      (files.length + PRIOR.files) / (files.filter((file) => file.passages.some(holds)).length + 0.5),
    )
    weights.push((inPassages / 2 + inFiles) ** RARITY_DAMPING * (term.literal ? WEIGHT.literal : 1) * term.weight)
    // A phrase's words are terms too, and would be counted twice.
    shares.push(term.literal && hasWords ? 0 : inPassages * term.weight)
  }
  return { weights, shares, passageLength: length / (sections || 1), fileLength: length / files.length, originality }
}

/** One word of several counts for half, unless the file dwells on it. */
function coverageOf({ body, headings }: MeasuredPassage, file: MeasuredFile, shares: readonly number[]): number {
  const inPath = (index: number): number => Math.max(has(file.inName, index), has(file.inFolders, index))
  const held = shares.map((share, index) => share && Math.max(has(body, index), has(headings, index), inPath(index)))
  const only = held.indexOf(1)
  const mentions = sum(file.passages.map((each) => each.body[only] ?? 0))
  const stress = mentions + has(headings, only) + inPath(only) + has(file.opening, only)
  const inPassing = shares.filter(Boolean).length > 1 && only === held.lastIndexOf(1) && stress < 2
  const covered = sum(held.map((count, index) => count * (shares[index] ?? 0))) / sum(shares)
  return Math.round(covered * (inPassing ? 50 : 100)) / 100
}

function scoreFile(file: MeasuredFile, query: Query, statistics: Statistics): Scored[] {
  const { weights, shares, originality } = statistics
  const weigh = (value: (index: number) => number): number => sum(weights.map((weight, index) => weight * value(index)))
  const kind = isCode(file.path) ? BY_KIND.code : BY_KIND.other
  const fileNorm = 1 - B.file + (B.file * file.length) / statistics.fileLength
  const context = weigh((index) => {
    const count = sum(file.passages.map((each) => originality(each) * (each.body[index] ?? 0)))
    const inOutline = file.passages.some(({ headings }) => has(headings, index) === 1)
    // A name that says only what the query says is a better match than one that says more besides.
    const inName = (has(file.inName, index) * (1 + 4 * file.named)) / 5
    return (
      WEIGHT.file * saturate(count / fileNorm, K1.file) +
      WEIGHT.opening * has(file.opening, index) +
      kind.outline * Number(inOutline) +
      Math.max(kind.name * inName, WEIGHT.folder * has(file.inFolders, index))
    )
  })
  const prior = priorOf(file.path, query)
  const isSought = query.symbols.some(({ sought }) => sought)

  const scorePassage = (passage: MeasuredPassage): Scored => {
    const { hit, body, headings, neighbours, defines } = passage
    const norm = 1 - B.passage + (B.passage * hit.text.length) / statistics.passageLength
    const match = weigh((index) =>
      saturate((body[index] ?? 0) / norm + WEIGHT.heading * has(headings, index), K1.passage),
    )
    // A word gains what its neighbours weigh, and at most its own weight again.
    const nearness = sum(
      neighbours.map((others, index) => Math.min(weights[index] ?? 0, sum(others.map((other) => weights[other] ?? 0)))),
    )
    const held = query.terms.filter((_, index) => has(body, index) === 1)
    const isWhole = held.some(({ whole }) => whole)
    const exactness = Math.max(0, ...held.map(({ exact, weight }) => (exact ? weight : 0)))
    const boost =
      (1 + BOOST.whole * Number(isWhole) + BOOST.exact * exactness) *
      (1 + (isSought ? BOOST.sought * defines ** 2 : BOOST.mentioned * defines))
    const covered = coverageOf(passage, file, shares)
    // A code or a name that is found to the letter is what was asked about, whatever was pasted around it.
    const pasted = Math.max(0, ...held.map((term) => (term.isCode ? term.weight : 0)))
    const coverage = isWhole || (isSought && defines > 0) ? 1 : covered + (pasted * (1 - covered)) / 2
    return { hit: { ...hit, coverage }, score: ((match + nearness) * originality(passage) + context) * boost * prior }
  }
  return file.passages
    .filter(({ body }, _, all) => sum(body) > 0 || all.length === 1)
    .map(scorePassage)
    .sort((one, other) => other.score - one.score)
    .map(({ hit, score }, place) => ({ hit, score: score * FURTHER ** place }))
}

export async function rank(texts: AsyncIterable<MaskedFile>, query: Query): Promise<Hits> {
  const files: MeasuredFile[] = []
  const synonyms = synonymsOf(query.terms)
  for await (const text of texts) files.push(measure(text, query, synonyms))
  const statistics = statisticsOf(files, query)
  const scored = files
    .flatMap((file) => scoreFile(file, query, statistics))
    .sort((one, other) => other.score - one.score || byPath(one.hit, other.hit))
  return { hits: scored.slice(0, MAX_HITS).map(({ hit }) => hit), truncated: scored.length > MAX_HITS }
}
