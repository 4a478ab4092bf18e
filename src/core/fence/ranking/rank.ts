// BM25 over passages, with headings and the path as fields, and the file as a whole as context. Its statistics come
// from the masked text of the shortlist and nothing else.
import { byPath } from '../gate/walk.ts'
import type { Hit, Hits, MaskedFile } from '../search/types.ts'
import { type MeasuredFile, type MeasuredPassage, measure } from './measure.ts'
import { isCode, priorOf } from './paths.ts'
import type { Query } from './query.ts'
import { sum } from './sum.ts'
import { synonymsOf, type Term } from './words.ts'

/** Below this coverage, a passage only happens to hold a word or two of the query. */
export const RELEVANT = 0.4

const MAX_HITS = 10
const K1 = { passage: 1.2, file: 2.5, outline: 2 }
const B = { passage: 0.5, file: 0.75 }
/** In a question, the rarest word is often just the asker's own turn of phrase. */
const RARITY_DAMPING = 0.75
/** Imagined texts that match nothing. Without them, in a tiny scope every absent word would seem decisive. */
const PRIOR = { passages: 200, files: 10 }
/** What a term adds, by where it stands. */
const WEIGHT = { heading: 1, near: 0.8, opening: 2.5, outline: 0.5, folder: 1.2, literal: 1.5 }
/**
 * Source has no opening that says what it is about. Its name does, and it returns to its subject, so its next best
 * passages lend `support`. In prose that would only favour long pages.
 */
const BY_KIND = {
  code: { name: 3, body: 0.4, support: 0.2 },
  other: { name: 1, body: 0.6, support: 0 },
}
const SUPPORTING_PASSAGES = 3
/** What a passage's score is multiplied by, beyond once. A few words stand together by chance, and many do not. */
const BOOST = { shortPhrase: 0.5, whole: 2, exact: 1, mentioned: 0.3, sought: 12 }
const SHORT_PHRASE = 3
/** What is left of a source file's score for each word of its name that the query lacks: `Route` beats `RouteGroup`. */
const UNASKED = { word: 0.92, most: 3 }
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

const weightsFor = ({ path }: MeasuredFile): typeof BY_KIND.code => (isCode(path) ? BY_KIND.code : BY_KIND.other)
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

/** The sum of a value for each term, by what the terms are worth. */
function weigh({ weights }: Statistics, value: (index: number) => number): number {
  return sum(weights.map((weight, index) => weight * value(index)))
}

/** What the file as a whole adds to each of its passages. */
function contextOf(file: MeasuredFile, { terms }: Query, statistics: Statistics): number {
  const norm = 1 - B.file + (B.file * file.length) / statistics.fileLength
  const kind = weightsFor(file)
  return weigh(statistics, (index) => {
    const count = sum(file.passages.map((each) => statistics.originality(each) * (each.body[index] ?? 0)))
    // A name that says only what the query says is a better match than one that says more besides.
    const likeness = has(file.inName, index) * (0.4 + 0.6 * file.named)
    // Every frame of a trace spells out a file's name, so that says little.
    const inName = likeness * (terms[index]?.weight ?? 1)
    return (
      kind.body * saturate(count / norm, K1.file) +
      WEIGHT.opening * has(file.opening, index) +
      WEIGHT.outline * saturate(file.outline[index] ?? 0, K1.outline) +
      Math.max(kind.name * inName, WEIGHT.folder * has(file.inFolders, index))
    )
  })
}

function matchOf(passage: MeasuredPassage, statistics: Statistics): number {
  const { hit, body, headings } = passage
  const norm = 1 - B.passage + (B.passage * hit.text.length) / statistics.passageLength
  const count = (index: number): number => (body[index] ?? 0) / norm + WEIGHT.heading * has(headings, index)
  return weigh(statistics, (index) => saturate(count(index), K1.passage)) * statistics.originality(passage)
}

/** A word gains what its neighbours weigh, and at most its own weight again. */
function nearnessOf(passage: MeasuredPassage, { weights, originality }: Statistics): number {
  const weightOf = (index: number): number => weights[index] ?? 0
  const gains = passage.neighbours.map((others, index) => Math.min(weightOf(index), sum(others.map(weightOf))))
  return WEIGHT.near * sum(gains) * originality(passage)
}

/** `held` are the terms that the passage holds. */
function boostOf(held: readonly Term[], defines: number, isSought: boolean): number {
  const whole = held.find((term) => term.whole)
  const isShort = whole && !whole.exact && whole.text.split(' ').length <= SHORT_PHRASE
  const forWhole = isShort ? BOOST.shortPhrase : BOOST.whole
  const exactness = Math.max(0, ...held.map(({ exact, weight }) => (exact ? weight : 0)))
  const forDefinition = isSought ? BOOST.sought * defines ** 2 : BOOST.mentioned * defines
  return (1 + (whole ? forWhole : 0) + BOOST.exact * exactness) * (1 + forDefinition)
}

function scoreFile(file: MeasuredFile, query: Query, statistics: Statistics): Scored[] {
  const passages = file.passages.filter(({ body }, _, all) => sum(body) > 0 || all.length === 1)
  const matches = passages.map((passage) => matchOf(passage, statistics))
  const nextBest = matches.toSorted((one, other) => other - one).slice(1, 1 + SUPPORTING_PASSAGES)
  const context = contextOf(file, query, statistics) + weightsFor(file).support * sum(nextBest)
  const unasked = isCode(file.path) ? Math.min(file.unasked, UNASKED.most) : 0
  const prior = priorOf(file.path, query) * UNASKED.word ** unasked
  const isSought = query.symbols.some(({ sought }) => sought)

  const scorePassage = (passage: MeasuredPassage, place: number): Scored => {
    const { hit, body, defines } = passage
    const held = query.terms.filter((_, index) => has(body, index) === 1)
    const own = (matches[place] ?? 0) + nearnessOf(passage, statistics)
    const covered = coverageOf(passage, file, statistics.shares)
    // A code or a name that is found to the letter is what was asked about, whatever was pasted around it.
    const pasted = Math.max(0, ...held.map((term) => (term.isCode ? term.weight : 0)))
    const isSure = held.some(({ whole }) => whole) || (isSought && defines > 0)
    const coverage = isSure ? 1 : covered + (pasted * (1 - covered)) / 2
    return { hit: { ...hit, coverage }, score: (own + context) * boostOf(held, defines, isSought) * prior }
  }
  return passages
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
