// BM25 over passages, with headings and the path as fields, and the file as a whole as context. Its statistics come
// from the masked text of the shortlist and nothing else.
import { around, fitting } from '../budget.ts'
import { linesOf } from '../documents/contents.ts'
import { byPath } from '../gate/walk.ts'
import { MASK } from '../mask/secrets.ts'
import type { Text } from '../search/shortlist.ts'
import type { Hit, Hits } from '../search/types.ts'
import { openingOf, sectionsOf } from './passages.ts'
import { plain, stem, synonymsOf, type Term } from './words.ts'

const MAX_HITS = 10
const HITS_PER_FILE = 3
const LINE_LENGTH = 2400
/** Of one enormous file, only so many matching passages compete. */
const PASSAGES_PER_FILE = 2000
const K1 = { passage: 1.2, file: 2.5 }
const B = { passage: 0.5, file: 0.75 }
/** In a question, the rarest word is often just the asker's own turn of phrase. */
const RARITY_DAMPING = 0.75
/** Words of the query that stand within so many characters of each other are probably about the same thing. */
const CLOSE = 40
/** Imagined texts that match nothing. Without them, in a tiny scope every absent word would seem decisive. */
const PRIOR = { passages: 200, files: 10 }
const WEIGHT = { heading: 1, path: 0.5, opening: 2.5, file: 1.2, literal: 1.5, exact: 3 }
/** What a near miss is worth, in occurrences. */
const NEAR = { synonym: 0.4, prefix: 0.4, inner: 0.05, together: 0.8 }

interface Found extends Hit {
  /** Occurrences of each term. */
  readonly body: readonly number[]
  readonly headings: readonly number[]
  /** For each term, the others that stand close to it. */
  readonly neighbours: readonly (readonly number[])[]
}

interface File {
  readonly length: number
  readonly sections: number
  readonly path: readonly number[]
  readonly opening: readonly number[]
  readonly found: readonly Found[]
}

const sum = (numbers: readonly number[]): number => numbers.reduce((total, number) => total + number, 0)
const variety = (counts: readonly number[]): number => counts.filter((count) => count > NEAR.inner).length
const LETTER = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d]/u

/** A form of the same word counts in full, a longer word less, and the inside of another word hardly at all. */
function occurrences(text: string, term: Term): { same: number[]; near: number } {
  const count = { same: [] as number[], near: 0 }
  for (const { 0: match, index } of text.matchAll(term.pattern)) {
    const before = text[index - 1] ?? ''
    const starts = !LETTER.test(before) || !LETTER.test(match) || /^\p{Ll}\p{Lu}/u.test(before + match)
    const after = text.slice(index + match.length, index + match.length + 24)
    const rest =
      (/\p{Ll}$/u.test(match) ? /^[\p{Ll}\d]*/u : /^(?:\p{Lu}(?!\p{Ll})|[\p{Ll}\d])*/u).exec(after)?.[0] ?? ''
    if (starts && (rest === '' || (!term.literal && stem(term.text + plain(rest)) === term.text)))
      count.same.push(index)
    else count.near += starts && term.text.length > 3 ? NEAR.prefix : NEAR.inner
  }
  return count
}

/** Near misses never add up to the word itself. */
function frequency(text: string, term: Term, synonyms: readonly Term[]): number {
  const { same, near } = occurrences(text, term)
  const others = sum(synonyms.map((synonym) => occurrences(text, synonym).same.length))
  return same.length + Math.min(NEAR.together, near + NEAR.synonym * others)
}

function neighboursIn(text: string, terms: readonly Term[], body: readonly number[]): number[][] {
  const held = terms.map((term, index) => !term.literal && (body[index] ?? 0) >= 1)
  if (held.filter(Boolean).length < 2) return []
  const places = terms
    .flatMap((term, index) => (held[index] ? occurrences(text, term).same.map((at) => ({ at, index })) : []))
    .sort((one, other) => one.at - other.at)
  const last = new Map<number, number>()
  const close = terms.map(() => new Set<number>())
  for (const { at, index } of places) {
    for (const [other, before] of last) {
      if (other === index || at - before > CLOSE) continue
      close[index]?.add(other)
      close[other]?.add(index)
    }
    last.set(index, at)
  }
  return close.map((others) => [...others])
}

function measure({ path, text }: Text, terms: readonly Term[], synonyms: readonly Term[][]): File {
  const inFile = (term: Term): boolean => `${path}\n${text}`.search(term.pattern) >= 0
  const present = terms.map((term, index) => ({ own: inFile(term), others: synonyms[index]?.filter(inFile) ?? [] }))
  const count = (part: string): number[] => {
    const visible = part.replaceAll(MASK, '\n')
    return terms.map((term, index) => {
      const { own, others = [] } = present[index] ?? {}
      return own || others.length > 0 ? frequency(visible, term, others) : 0
    })
  }
  const lines = linesOf(text)
  const sections = sectionsOf(path, lines)
  const found: Found[] = []
  for (const section of sections) {
    const own = lines.slice(section.from, section.to)
    const body = count(own.join('\n'))
    // A file that matches by name alone is shown by its opening.
    if (sum(body) === 0 && section !== sections[0]) continue
    const first = terms.find((_, index) => (body[index] ?? 0) >= 1) ?? terms.find((_, index) => body[index])
    const shown = own.map((line) => around(line, first ? line.search(first.pattern) : 0, LINE_LENGTH)).join('\n')
    const neighbours = neighboursIn(own.join('\n').replaceAll(MASK, '\n'), terms, body)
    const headings = count(section.headings)
    found.push({ path, from: section.from + 1, to: section.to, text: shown, body, headings, neighbours })
  }
  return {
    length: text.length,
    sections: sections.length,
    path: count(path.replace(/\.\w+$/, '')),
    opening: count(openingOf(text)),
    found:
      found.length > PASSAGES_PER_FILE
        ? found.sort((a, b) => variety(b.body) - variety(a.body)).slice(0, PASSAGES_PER_FILE)
        : found,
  }
}

const saturate = (count: number, k1: number): number => (count * (k1 + 1)) / (count + k1)
const has = (counts: readonly number[], index: number): number => Math.min(1, counts[index] ?? 0)

/** `share` is each term's part of the query. One word of several counts for half, unless the file dwells on it. */
function coverageOf({ body, headings }: Found, file: File, share: readonly number[]): number {
  const held = share.map(
    (part, index) => part && Math.max(has(body, index), has(headings, index), has(file.path, index)),
  )
  const only = held.indexOf(1)
  const mentions = sum(file.found.map((each) => each.body[only] ?? 0))
  const inPassing =
    share.filter(Boolean).length > 1 &&
    only === held.lastIndexOf(1) &&
    mentions + has(headings, only) + has(file.path, only) + has(file.opening, only) < 2
  const covered = sum(held.map((count, index) => count * (share[index] ?? 0))) / sum(share)
  return Math.round(covered * (inPassing ? 50 : 100)) / 100
}

function score(files: readonly File[], terms: readonly Term[]): { hit: Hit; score: number }[] {
  const passages = files.flatMap((file) => file.found)
  const sections = sum(files.map((file) => file.sections))
  const length = sum(files.map((file) => file.length))
  // A passage that is pasted into many files says little about any of them.
  const copies = new Map<string, number>()
  for (const { text } of passages) copies.set(text, (copies.get(text) ?? 0) + 1)
  const own = ({ text }: Found): number => 1 / (copies.get(text) ?? 1)

  const rarities = terms.map((_, index) => {
    const holds = ({ body }: Found): boolean => has(body, index) === 1
    return {
      inPassages: Math.log((sections + PRIOR.passages) / (sum(passages.filter(holds).map(own)) + 0.5)),
      inFiles: Math.log((files.length + PRIOR.files) / (files.filter(({ found }) => found.some(holds)).length + 0.5)),
    }
  })
  const weights = rarities.map(
    ({ inPassages, inFiles }, index) =>
      (inPassages / 2 + inFiles) ** RARITY_DAMPING * (terms[index]?.literal ? WEIGHT.literal : 1),
  )
  const weigh = (value: (index: number) => number): number => sum(weights.map((weight, index) => weight * value(index)))
  const hasWords = terms.some((term) => !term.literal)
  const share = rarities.map(({ inPassages }, index) => (terms[index]?.literal && hasWords ? 0 : inPassages))

  return files.flatMap((file) => {
    const fileNorm = 1 - B.file + (B.file * file.length * files.length) / (length || 1)
    const context = weigh(
      (index) =>
        WEIGHT.file * saturate(sum(file.found.map((each) => own(each) * (each.body[index] ?? 0))) / fileNorm, K1.file) +
        WEIGHT.path * has(file.path, index) +
        WEIGHT.opening * has(file.opening, index),
    )
    return file.found
      .filter(({ body }, _, all) => sum(body) > 0 || all.length === 1)
      .map((found) => {
        const { body, headings, neighbours, ...passage } = found
        const norm = 1 - B.passage + (B.passage * passage.text.length * sections) / length
        const match = weigh((index) =>
          saturate((body[index] ?? 0) / norm + WEIGHT.heading * has(headings, index), K1.passage),
        )
        // A word gains what its neighbours weigh, and at most its own weight again.
        const nearness = sum(
          neighbours.map((others, index) =>
            Math.min(weights[index] ?? 0, sum(others.map((other) => weights[other] ?? 0))),
          ),
        )
        const exact = terms[0]?.whole && has(body, 0) === 1
        const coverage = exact ? 1 : coverageOf(found, file, share)
        return {
          hit: { ...passage, coverage },
          score: ((match + nearness) * own(found) + context) * (exact ? WEIGHT.exact : 1),
        }
      })
  })
}

export async function rank(texts: AsyncIterable<Text>, terms: readonly Term[]): Promise<Hits> {
  const files: File[] = []
  const synonyms = synonymsOf(terms)
  for await (const text of texts) files.push(measure(text, terms, synonyms))
  const scored = score(files, terms).sort((one, other) => other.score - one.score || byPath(one.hit, other.hit))
  const taken = new Map<string, number>()
  const varied = scored.filter(({ hit }) => {
    taken.set(hit.path, (taken.get(hit.path) ?? 0) + 1)
    return (taken.get(hit.path) ?? 0) <= Math.max(HITS_PER_FILE, MAX_HITS / files.length)
  })
  const hits = fitting(varied.slice(0, MAX_HITS).map(({ hit }) => hit))
  return { hits, truncated: hits.length < scored.length }
}
