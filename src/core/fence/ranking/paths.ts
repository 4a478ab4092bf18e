// What a file's path says about it.
import { isDocument } from '../documents/formats.ts'
import type { Query } from './query.ts'
import { stem, type Term, wordsIn } from './words.ts'

const PROSE = /\.(?:mdx?|markdown|txt|rst|adoc|org|tex)$|(?:^|\/)[^./]+$/i
const DATA = /\.(?:jsonc?|jsonl|ya?ml|toml|ini|cfg|conf|xml|[ct]sv|log|stderr|out|properties|svg|mod)$/i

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
    path: /(?:^|\/)(?:_*tests?_*|test[-_]\w+|\w+[-_]tests?|testing|testdata|specs?|e2e|fixtures|_*mocks_*)\/|(?:^|\/)(?:test_[^/]*|conftest\.py)$|(?:[._-](?:tests?|spec)|[a-z](?:Tests?|Spec))\.\w+$/,
    asked: /\b(?:test(?:s|ed|ing)?|specs?|fixtures?|mocks?|pruebas?)\b/i,
    prior: 0.35,
    sourceOnly: true,
  },
  {
    path: /(?:^|\/)(?:_?examples?|samples?|demos?|bench(?:es|marks?)?)\//i,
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
/** Prose and data, when the query asks how something is built and not how to use it. */
const NOT_CODE = 0.65
const LONGEST_NAME = 200

export function isProse(path: string): boolean {
  return PROSE.test(path) || isDocument(path)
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
  return (isCode(path) || query.asksHowTo ? 1 : NOT_CODE) * sidePriorOf(path, query)
}

export interface NameMatch {
  /** For each term, from 0 to 1. */
  readonly inName: readonly number[]
  readonly inFolders: readonly number[]
  /** The share of the name that the query spells out. */
  readonly named: number
}

/** Names are abbreviated and run together, so a word also counts when it begins a term, or holds one. */
function likeness(word: string, { text, literal }: Term): number {
  if (literal) return Number(word === text.replace(/[^\p{L}\p{N}]/gu, ''))
  const root = stem(word)
  if (root === text) return 1
  if (root.length >= 3 && text.startsWith(root)) return root.length >= 5 ? 0.8 : 0.5
  return text.length >= 4 && (word.startsWith(text) || word.endsWith(text)) ? 0.6 : 0
}

export function matchName(path: string, terms: readonly Term[]): NameMatch {
  const folders = path.split('/')
  const file = (folders.pop() ?? '').replace(/\.\w+$/, '').slice(0, LONGEST_NAME)
  const name = ENTRY_POINT.test(file) ? `${file} ${folders.at(-1) ?? ''}` : file
  const words = wordsIn(name)
  const among = (candidates: readonly string[]): number[] =>
    terms.map((term) => Math.max(0, ...candidates.map((word) => likeness(word, term))))
  const joined = words.join('')
  const spelled = words.map((word) =>
    Math.min(
      1,
      terms.reduce((sum, term) => sum + likeness(word, term), 0),
    ),
  )
  const isWhole = terms.some((term) => likeness(joined, term) === 1)
  return {
    inName: among([...words, joined]),
    inFolders: among(wordsIn(folders.slice(-3).join(' '))),
    named: isWhole ? 1 : spelled.reduce((sum, each) => sum + each, 0) / (words.length || 1),
  }
}
