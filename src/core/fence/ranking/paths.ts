// What a file's path says about it.
import { isDocument } from '../documents/formats.ts'
import type { Query, QueryKind } from './query.ts'
import { sum } from './sum.ts'
import { stem, type Term, wordsIn } from './words.ts'

/** A manual page ends in the number of its section. */
const PROSE = /\.(?:mdx?|markdown|txt|rst|adoc|org|tex|rdoc|pod|[1-8])$|(?:^|\/)[^./]+$/i
/** Source that has no extension. */
const SCRIPT = /(?:^|\/)(?:(?:s?bin|libexec|scripts?)\/[a-z][^./]*|[A-Z][a-z]+file)$/
const DATA =
  /\.(?:jsonc?|jsonl|ya?ml|toml|ini|cfg|conf|xml|[ct]sv|log|stderr|out|properties|svg|mod|plist|resx|po|\w+proj|sln|api|patch|diff)$/i

interface SideFile {
  readonly path: RegExp
  readonly asked: RegExp
  readonly prior: number
  /** Prose in a folder called `specs` or `samples` is what it says, and no test. */
  readonly sourceOnly?: boolean
}

/** Files that repeat the words of the real thing without being it, and the words with which a query asks for them. */
const SIDE_FILES: readonly SideFile[] = [
  {
    path: /(?:^|\/)(?:_*tests?_*|test[-_]\w+|[\w.-]+[-_.]tests?|[\w.]*Tests?|testing|testdata|specs?|e2e|regress|fixtures|_*mocks_*)\/|(?:^|\/)(?:test_[^/]*|conftest\.py|tests?\.rs)$|(?:[._-](?:tests?|spec)|[a-z](?:Tests?|Spec))\.\w+$/,
    asked: /\b(?:test(?:s|ed|ing)?|specs?|fixtures?|mocks?|pruebas?)\b/i,
    prior: 0.35,
    sourceOnly: true,
  },
  {
    path: /(?:^|[/_.-])(?:examples?|samples?|demos?|bench(?:es|marks?)?)\/(?<!\b(?:com|org)\/example\/)/i,
    asked: /\b(?:examples?|samples?|demos?|benchmarks?|ejemplos?)\b/i,
    prior: 0.4,
    sourceOnly: true,
  },
  {
    path: /(?:^|\/)_?(?:compat|legacy|deprecated|vendor|third[-_]party|node_modules|generated)[/.]/i,
    asked: /\b(?:compat\w*|legacy|deprecated|vendor\w*|generated)\b/i,
    prior: 0.4,
  },
  {
    // A copy of a library, or a script that upgrades to that version.
    path: /\d\.\d+\.\d[^/]*$/,
    asked: /\d\.\d|\b(?:upgrad\w+|migra\w+|versions?|versi[oó]n)\b/i,
    prior: 0.5,
    sourceOnly: true,
  },
  {
    path: /\.(?:lock|map|snap|min\.\w+|d\.ts|pb\.\w+)$|(?:-lock\.\w+|go\.sum)$/i,
    asked: /\b(?:lock\w*|versions?|types?|versi[oó]n)\b/i,
    prior: 0.5,
  },
  {
    path: /(?:^|\/)(?:change(?:log|s)|history|news|releases)(?:\.(?:md|rst|txt))?$/i,
    asked: /\b(?:chang\w+|releas\w+|versions?|since|when|new|cambi\w+|versi[oó]n)\b/i,
    prior: 0.6,
  },
]

/** Such a file is known by its folder's name. */
const ENTRY_POINT = /^(?:index|mod|lib|main|__init__|readme)$/i
/** Where `XMLParser` and `Sha256Digest` part. */
const AFTER_ACRONYM = /(?<=[A-Z\d])(?=[A-Z][a-z]{2})/g
/** Documents say how to use something, and source how it is built. The kind that was not asked for counts less. */
const KIND_PRIORS: Record<QueryKind, { code: number; other: number }> = {
  howTo: { code: 0.8, other: 1 },
  source: { code: 1, other: 0.35 },
  words: { code: 1, other: 0.55 },
}
const LONGEST_NAME = 200

export function isProse(path: string): boolean {
  return (PROSE.test(path) && !SCRIPT.test(path)) || isDocument(path)
}

export function isCode(path: string): boolean {
  return !isProse(path) && !DATA.test(path)
}

/** Under 1 for a test, an example or the like, unless the query asks for those. */
export function sidePriorOf(path: string, { text }: Query): number {
  const sides = isProse(path) ? SIDE_FILES.filter(({ sourceOnly }) => !sourceOnly) : SIDE_FILES
  return sides.find((side) => side.path.test(path) && !side.asked.test(text))?.prior ?? 1
}

/** What a file is worth by its kind, from 0 to 1. */
export function priorOf(path: string, query: Query): number {
  const { code, other } = KIND_PRIORS[query.asks]
  return (isCode(path) ? code : other) * sidePriorOf(path, query)
}

export interface NameMatch {
  /** For each term, from 0 to 1. */
  readonly inName: readonly number[]
  readonly inFolders: readonly number[]
  /** The share of the name that the query spells out. */
  readonly named: number
  /** How many of the name's words the query lacks. */
  readonly unasked: number
}

/** Names are abbreviated and run together, so a word also counts when it begins a term, or holds one. */
function likeness(word: string, { text, literal }: Term): number {
  if (literal) return Number(word === text.replace(/[^\p{L}\p{N}]/gu, ''))
  const root = stem(word)
  if (root === text) return 1
  if (root.length >= 3 && text.startsWith(root)) return root.length >= 5 ? 0.8 : 0.5
  const holdsTerm = text.length >= 4 && (word.startsWith(text) || word.endsWith(text))
  return holdsTerm ? 0.6 : 0
}

export function matchName(path: string, terms: readonly Term[]): NameMatch {
  const folders = path.split('/')
  const file = (folders.pop() ?? '').replace(/\.\w+$/, '').slice(0, LONGEST_NAME)
  const name = (ENTRY_POINT.test(file) && folders.at(-1)) || file
  const words = wordsIn(name.replace(AFTER_ACRONYM, ' '))
  const joined = words.join('')
  const among = (candidates: readonly string[]): number[] =>
    terms.map((term) => Math.max(0, ...candidates.map((word) => likeness(word, term))))
  const spelled = (word: string): number => Math.min(1, sum(terms.map((term) => likeness(word, term))))
  const isWhole = terms.some((term) => likeness(joined, term) === 1)
  const asked = isWhole ? words.length : sum(words.map(spelled))
  return {
    inName: among([...words, joined, file.toLowerCase()]),
    inFolders: among(wordsIn(folders.slice(-3).join(' '))),
    named: asked / (words.length || 1),
    unasked: words.length - asked,
  }
}
