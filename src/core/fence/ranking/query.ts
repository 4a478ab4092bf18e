// Works out what someone is looking for, from a few words, a question, or an error with its stack trace.
import type { Needle } from '../search/types.ts'
import { FUNCTION_KEYWORDS, TYPE_KEYWORDS, VALUE_KEYWORDS } from './outline.ts'
import { ENGLISH, escapeRegex, FRAMING, plain, SPANISH, stem, type Term, termFor, wordsIn } from './words.ts'

/** A name that the query seems to take from source. */
export interface QuerySymbol {
  readonly name: string
  /** What is wanted is its definition, and it is not just mentioned. */
  readonly sought: boolean
}

/** A person's question on how to do something, one that says it is about the source, or just words to look up. */
export type QueryKind = 'howTo' | 'source' | 'words'

export interface Query {
  readonly text: string
  /** Longest first, so that in an alternation a word wins over its own beginning. */
  readonly terms: readonly Term[]
  readonly symbols: readonly QuerySymbol[]
  /** Patterns for lines that may define a symbol, so that its file is not crowded out by those that use it. */
  readonly definitions: readonly Needle[]
  readonly asks: QueryKind
}

const MAX_WORDS = 24
const MAX_LITERALS = 10
const MAX_SYMBOLS = 3
const MAX_LITERAL_LENGTH = 120
/** The names in a stack trace say less than its message does. */
const IN_FRAME = 0.4
const IN_FRAMING = 0.3
const FRAMING_STEMS = new Set([...FRAMING].map(stem))

const IDENTIFIER = /[\p{L}\p{N}]+(?:(?:[_./:-]+|(?<=\p{Ll})(?=\p{Lu}))[\p{L}\p{N}]+)+/gu
/** What nobody types by chance: ERR_NO_FUNDS, ECONNRESET, E4012, PAY-4012, retryCount, retry_count. */
const CODE = /^(?:[A-Z]{7,}|[A-Za-z]+-?\d{3,}\w*|\w*(?:[a-z][A-Z]|[a-zA-Z\d]_[a-zA-Z\d])\w*)$/
const BRAND = /^(?:i|mac|[A-Z][a-z]+)[A-Z][A-Za-z]*(?<!Error|Exception)$/
const NAME = String.raw`[\p{L}_$][\p{L}\p{N}_$]*(?:(?:\.|::|#|\\)[\p{L}_$][\p{L}\p{N}_$]*)*`
const KIND =
  'function|method|class|type|interface|struct|enum|trait|module|constant|variable|macro|función|clase|método|tipo|constante'
const NAMED = `(?:(?:the|la|el) )?(?:(?:${KIND}) )?(${NAME})`
const SEEKS_DEFINITION = [
  `^(${NAME})$`,
  `^(?:${KIND}|def|func|fn) (${NAME})$`,
  `\\b(?:is|are|s) ${NAMED}(?: (?:${KIND}))? (?:defined|declared|implemented)`,
  `\\b${NAMED}(?: (?:${KIND}))? (?:is )?(?:defined|declared|definition)$`,
  `\\b(?:definition of|declaration of|defines?|declares?|declara|definid[oa]|definición de) ${NAMED}`,
  `^(?:where is|what is|what does|dónde está|qué es|qué hace) ${NAMED}(?: (?:${KIND}|do))?$`,
].map((source) => new RegExp(source, 'iu'))
/** "What is retryCount?" is answered by its definition, but "What is Puma?" by a sentence that says "Puma is a". */
const WHAT_IS_WORD = /^¿?(?:[Ww]hat is|[Qq]ué es) (?:(?:an?|una?) )?(\p{L}\p{Ll}+) ?\??$/u
const IS_A = ['is a', 'is an', 'is the', 'es un', 'es una']

const ASKS_HOW_TO = /\?|¿|\b(?:I|we|you|my|our)\b/
const ASKS_FOR_SOURCE =
  /\b(?:implement\w*|internal\w*|(?:which|what) (?:function|method|class))\b|\bin the (?:code|source)\b/i

const FRAME =
  /^\s*(?:at\s+\S+(?: \S+){0,3}$|at [\w.<>`+]+\(|File ".*", line \d|from \S+:\d|#?\d+[:\s]+\S*(?:::|\.\w+[(:]|0x)|\S+\.\w+:\d+(?::in\b| \+0x|$)|[\w./]+\.[\w(*).]+\(.*\)$)/
const FOREIGN =
  /node_modules|\bnode:|site-packages|\/usr\/(?:local\/)?(?:lib|go)|\/gems\/|\bat (?:javax?|jdk|sun|org\.spring\w+|System|Microsoft)\./
/** What a runtime prints around every trace. */
const FURNITURE =
  /^\s*(?:Traceback \(most|goroutine \d|[Ss]tack (?:back)?trace:|\.\.\. \d+ more|--- End of |note: .*RUST_BACKTRACE)/
/** A trace may be pasted on one line, and Ruby puts its message on the line of the first frame. */
const BETWEEN_LINES = /\r?\n|(?<!\s)\s+(?=at \S+(?: \S+)? ?\(\S+:\d)|(?<=:\d+:in [`'][^'\n]{1,100}'): /

/** Parts a pasted error from its stack trace, and drops the frames of libraries, which are nobody's shared files. */
function splitTrace(query: string): { message: string; frames: string } {
  const lines = query.split(BETWEEN_LINES)
  if (lines.length === 1) return { message: query, frames: '' }
  const message: string[] = []
  const frames: string[] = []
  for (const [index, line] of lines.entries()) {
    // Python repeats a frame's source below it.
    const frame = /^\s*File "/.test(lines[index - 1] ?? '') && /^\s/.test(line) ? `${lines[index - 1]} ${line}` : line
    const isFrame = FRAME.test(frame)
    // A message may name a library too, and is still the message.
    const isSentence = !isFrame && /\S \S+ \S/.test(line)
    if (FURNITURE.test(line) || (FOREIGN.test(frame) && !isSentence)) continue
    if (isFrame) frames.push(line.replace(/[^\s("]*[\\/]|:\d+|, line \d+|^\s*(?:at|File)\b/g, ' '))
    else message.push(line)
  }
  return frames.length > 0 || message.length > 0
    ? { message: message.join('\n'), frames: frames.join('\n') }
    : { message: query, frames: '' }
}

function stemsIn(text: string): string[] {
  const words = wordsIn(text).filter((word) => word.length <= MAX_LITERAL_LENGTH)
  const count = (list: ReadonlySet<string>): number => words.filter((word) => list.has(word)).length
  const common = count(SPANISH) > count(ENGLISH) ? SPANISH : ENGLISH
  const telling = words.filter((word) => !common.has(word))
  return [...new Set((telling.length > 0 ? telling : words).map(stem))]
}

function codesIn(text: string): string[] {
  return (text.match(/\w+(?:-\d+)?/g) ?? []).filter((token) => CODE.test(token))
}

function soughtIn(message: string): string | undefined {
  const bare = message
    .replace(/[`"'’“”¿?]|\(\)/g, ' ')
    .replace(/\s+/g, ' ')
    .replace(/\.$/, '')
    .trim()
  const found = SEEKS_DEFINITION.map((pattern) => pattern.exec(bare.slice(0, 300))?.[1])
  return found.find((name) => name && (name === bare || !ENGLISH.has(name)))
}

function kindOf(message: string): QueryKind {
  if (ASKS_FOR_SOURCE.test(message)) return 'source'
  return ASKS_HOW_TO.test(message) ? 'howTo' : 'words'
}

/** Like any needle, these match neither a line's end nor a NUL. */
function definitionNeedles(names: readonly string[]): Needle[] {
  const name = `(?:${names.map(escapeRegex).join('|')})`
  const keyword = `(?:${TYPE_KEYWORDS}|${FUNCTION_KEYWORDS}|${VALUE_KEYWORDS})`
  const receiver = String.raw`(?:\([a-z0-9_ *\[\],]*\) )?(?:[a-z0-9_]+\.){0,4}`
  const typed = String.raw`(?:public|private|protected|internal|static|void|async)(?: [a-z0-9_<>,.?\[\]*&]+){0,3}`
  return [
    String.raw`${keyword}[ \t*]+${receiver}${name}(?:[ \t\r(<{:=;\[?!]|$)`,
    String.raw`(?:${typed}[ *&]+${name} ?[(<=]|[ \t*&:]${name} ?\([^;(\n\x00]*\{|${name} ?(?:=[^=\n\x00]|: ?(?:async|function)))`,
  ].map((source) => ({ source, pattern: new RegExp(source, 'gim'), literal: true }))
}

export function parseQuery(text: string): Query {
  const { message, frames } = splitTrace(text)
  const toExplain = WHAT_IS_WORD.exec(message.trim())?.[1]
  const sought = toExplain ? undefined : soughtIn(message)
  const lastPart = (name: string): string => name.split(/\.|::|#|\\/).at(-1) ?? ''
  // In "Where is X defined?", only X is in the answer. "Where is the refund policy defined?" is an ordinary question.
  const subject = sought ?? message

  const quoted = [...subject.matchAll(/["“«`]([^"”»`]+)["”»`]/g)].map(([, phrase = '']) => phrase)
  const entire = subject.trim().replace(/^[¿"“«`]+|(?<=[\p{L}\p{N}])[?"”»`]{1,3}$/gu, '')
  const tidy = (phrase: string): string =>
    plain(phrase)
      .replace(/[\s\p{Cc}\p{Cs}]+/gu, ' ')
      .trim()
  const codes = codesIn(subject)
  const stems = stemsIn(subject).slice(0, MAX_WORDS)
  const words = wordsIn(subject)

  const literals = new Map<string, Term>()
  const addLiteral = (phrase: string, traits: Partial<Term>): void => {
    const folded = tidy(phrase)
    const isWord = words.includes(folded) && !traits.exact
    if (!folded || isWord || folded.length > MAX_LITERAL_LENGTH || literals.size === MAX_LITERALS) return
    if (!literals.has(folded)) literals.set(folded, { ...termFor(folded, true), ...traits })
  }
  addLiteral(entire, { whole: true, ...(codes.includes(entire) && { exact: true }) })
  for (const isA of toExplain ? IS_A : []) addLiteral(`${toExplain} ${isA}`, { whole: true })
  for (const code of codes) addLiteral(code, { exact: true, isCode: frames !== '' || !BRAND.test(code) })
  for (const phrase of [...quoted, ...(subject.match(IDENTIFIER) ?? [])]) addLiteral(phrase, {})
  for (const code of codesIn(frames)) addLiteral(code, { exact: true, isCode: true, weight: IN_FRAME })
  const frameStems = stemsIn(frames).filter((each) => each.length > 2 && !stems.includes(each))
  const terms = [
    ...literals.values(),
    ...stems.map((each) => ({ ...termFor(each, false), weight: FRAMING_STEMS.has(each) ? IN_FRAMING : 1 })),
    ...frameStems
      .slice(0, (MAX_WORDS - stems.length) / 2)
      .map((each) => ({ ...termFor(each, false), weight: IN_FRAME })),
  ]

  const capitalised = message.match(/(?<=[\p{Ll},] )\p{Lu}\p{Ll}+\b(?![.:]\S)/gu) ?? []
  const qualified = message.match(/\b[A-Z]\w+(?:(?:\.|::|\\)[A-Z]\w+)+/g) ?? []
  const mentioned = sought ? [sought] : [...codes, ...quoted, ...qualified, ...capitalised, ...codesIn(frames)]
  const names = [...new Set(mentioned.map(lastPart))].filter((name) => /^[\p{L}\p{N}_$]{2,80}$/u.test(name))
  const symbols = names.slice(0, MAX_SYMBOLS).map((name) => ({ name, sought: sought !== undefined }))
  // A lone word in lower case is seldom a name from source, and looking for definitions slows a search down.
  const isLoneWord = sought === text.trim() && /^\p{Ll}+$/u.test(sought)
  return {
    text,
    terms: terms.sort((one, other) => other.text.length - one.text.length),
    symbols,
    definitions: symbols.length > 0 && !isLoneWord ? definitionNeedles(symbols.map(({ name }) => name)) : [],
    asks: sought ? 'words' : kindOf(message),
  }
}
