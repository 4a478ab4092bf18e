// Counts a query's terms in each passage of a file's masked text.
import { around } from '../budget.ts'
import { linesOf } from '../documents/contents.ts'
import { MASK } from '../mask/secrets.ts'
import { hitOf } from '../search/hit.ts'
import type { Hit, MaskedFile } from '../search/types.ts'
import { isMajor } from './outline.ts'
import { openingOf, type Section, sectionsOf, withinOf } from './passages.ts'
import { isProse, matchName, type NameMatch } from './paths.ts'
import type { Query } from './query.ts'
import { sum } from './sum.ts'
import { plain, stem, type Term } from './words.ts'

/** Each list of numbers has one for each term. */
export interface MeasuredPassage {
  readonly hit: Hit
  readonly body: readonly number[]
  /** In its headings, or in the names that it defines and stands in. */
  readonly headings: readonly number[]
  /** For each term, the others that stand close to it. */
  readonly neighbours: readonly (readonly number[])[]
  /** How surely it defines one of the query's symbols, from 0 to 1. */
  readonly defines: number
}

export interface MeasuredFile extends NameMatch {
  readonly path: string
  readonly length: number
  readonly sections: number
  readonly opening: readonly number[]
  /** In the names of the types, functions and constants that it defines. */
  readonly outline: readonly number[]
  readonly passages: readonly MeasuredPassage[]
}

const LINE_LENGTH = 2400
/** Of one enormous file, only so many matching passages compete. */
const PASSAGES_PER_FILE = 2000
/** Words of the query that stand within so many characters of each other are probably about the same thing. */
const CLOSE = 40
/** What a near miss is worth, in occurrences. */
const NEAR = { synonym: 0.4, prefix: 0.4, inner: 0.05, together: 0.8 }
/** A definition whose name differs in case, as `parser` does from `Parser`. */
const OTHER_CASE = 0.5
const LETTER = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d]/u

const variety = ({ body, defines }: MeasuredPassage): number =>
  body.filter((count) => count > NEAR.inner).length + defines

/** A form of the same word counts in full, a longer word less, and the inside of another word hardly at all. */
export function occurrences(text: string, term: Term): { same: number[]; near: number } {
  const count = { same: [] as number[], near: 0 }
  for (const { 0: match, index } of text.matchAll(term.pattern)) {
    const before = text[index - 1] ?? ''
    const after = text.slice(index + match.length, index + match.length + 24)
    const isHump = /^\p{Ll}\p{Lu}|^\p{Lu}\p{Lu}\p{Ll}/u.test(before + match)
    const starts = !LETTER.test(before) || !LETTER.test(match) || isHump
    const restOfWord = /\p{Ll}$/u.test(match) ? /^[\p{Ll}\d]*/u : /^(?:\p{Lu}(?!\p{Ll})|[\p{Ll}\d])*/u
    const rest = restOfWord.exec(after)?.[0] ?? ''
    const isSameWord = rest === '' || (!term.literal && stem(term.text + plain(rest)) === term.text)
    // ERR_TIMEOUT is not found in ERR_TIMEOUT_SOFT, nor getUser in getUserName.
    const isPartOfName = term.exact && (/\w/.test(before) || /^\w/.test(after))
    if (starts && isSameWord && !isPartOfName) count.same.push(index)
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

/** Where each word of the query stands, in order. */
function placesIn(text: string, terms: readonly Term[]): { at: number; index: number }[] {
  return terms
    .flatMap((term, index) => occurrences(text, term).same.map((at) => ({ at, index })))
    .sort((one, other) => one.at - other.at)
}

function neighboursIn(text: string, terms: readonly Term[], body: readonly number[]): number[][] {
  const held = terms.map((term, index) => !term.literal && (body[index] ?? 0) >= 1)
  if (held.filter(Boolean).length < 2) return []
  const last = new Map<number, number>()
  const close = terms.map(() => new Set<number>())
  for (const { at, index } of placesIn(text, terms).filter((place) => held[place.index])) {
    for (const [other, before] of last) {
      if (other === index || at - before > CLOSE) continue
      close[index]?.add(other)
      close[other]?.add(index)
    }
    last.set(index, at)
  }
  return close.map((others) => [...others])
}

/** Cuts a long line to the part where the query's terms stand closest, of which the rare ones count most. */
export function cutAround(line: string, terms: readonly Term[], length: number): string {
  if (line.length <= length) return line
  const places = placesIn(line, terms)
  const totals = terms.map((_, index) => places.filter((place) => place.index === index).length)
  let best = { at: Math.max(0, ...terms.map(({ pattern }) => line.search(pattern))), worth: 0 }
  for (const [first, { at }] of places.entries()) {
    const near = places.slice(first, first + 2 * terms.length).filter((place) => place.at - at < length / 4)
    const worth = sum([...new Set(near.map(({ index }) => index))].map((index) => 1 + 2 / (totals[index] ?? 1)))
    if (worth > best.worth) best = { at, worth }
  }
  return around(line, best.at, length)
}

function definesSymbol({ defines }: Section, { symbols }: Query): number {
  const strengths = defines.flatMap(({ name, strength }) =>
    symbols.map((symbol) => {
      if (symbol.name === name) return strength
      return symbol.name.toLowerCase() === name.toLowerCase() ? strength * OTHER_CASE : 0
    }),
  )
  return Math.max(0, ...strengths)
}

export function measure({ path, text }: MaskedFile, query: Query, synonyms: readonly Term[][]): MeasuredFile {
  const { terms } = query
  const inFile = (term: Term): boolean => text.search(term.pattern) >= 0
  const present = terms.map((term, index) => ({ own: inFile(term), others: synonyms[index]?.filter(inFile) ?? [] }))
  const count = (part: string): number[] =>
    terms.map((term, index) => {
      const { own, others = [] } = present[index] ?? {}
      return own || others.length > 0 ? frequency(part, term, others) : 0
    })
  const visible = (part: string): string => part.replaceAll(MASK, '\n')

  const lines = linesOf(text)
  const sections = sectionsOf(path, lines)
  const passages: MeasuredPassage[] = []
  for (const section of sections) {
    const own = lines.slice(section.from, section.to)
    const words = visible(own.join('\n'))
    const body = count(words)
    // A file that matches by name alone is shown by its opening.
    if (sum(body) === 0 && section !== sections[0]) continue
    const cut = own.flatMap((line, index) => (line.length > LINE_LENGTH ? section.from + index + 1 : []))
    const shown = own.map((line) => cutAround(line, terms, LINE_LENGTH))
    const hit = hitOf({ path, lines, from: section.from + 1, shown, cut, within: withinOf(section.trail) })
    const names = [...section.trail, ...section.defines.map(({ name }) => name), hit.titles ?? '']
    const headings = count(visible(names.join('\n')))
    const neighbours = neighboursIn(words, terms, body)
    passages.push({ hit, body, headings, neighbours, defines: definesSymbol(section, query) })
  }
  if (passages.length > PASSAGES_PER_FILE) passages.sort((one, other) => variety(other) - variety(one))
  const outline = sections.flatMap(({ defines }) => defines.filter(isMajor).map(({ name }) => name))
  return {
    ...matchName(path, terms),
    path,
    length: text.length,
    sections: sections.length,
    // Source opens with its licence and its imports, which say what it uses and not what it is.
    opening: count(isProse(path) ? visible(openingOf(text)) : ''),
    outline: count(visible(outline.join('\n'))),
    passages: passages.slice(0, PASSAGES_PER_FILE),
  }
}
