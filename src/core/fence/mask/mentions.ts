// The places where a text has a name that means a secret, and what the rules for them share.
import { type Literal, literalAt, matchAt, wrappedLiteralAt } from './literals.ts'
import { type Dialect, type Meaning, meaningOf, NAME_HINT } from './names.ts'
import { isCode, isSecretLiteral, type Span } from './values.ts'

export interface NameMention {
  readonly text: string
  readonly dialect: Dialect
  readonly name: string
  readonly meaning: Meaning
  /** The start of its line, up to the name. */
  readonly before: string
  /** Where that begins. */
  readonly beforeAt: number
  /** Where the name ends. */
  readonly end: number
}

const STEM = new RegExp(NAME_HINT.replaceAll('(?:[^a-z]|$)', '(?![a-z])'), 'gi')
const NAME_CHARACTER = /[\p{L}\p{M}\p{N}_.-]/u
/** Chinese and Japanese put no space before "is". */
const REST_OF_NAME = /(?:(?![是为は])[\p{L}\p{M}\p{N}_]|[.-](?=[\p{L}\p{N}])){0,80}/uy
/** The words of a label such as "Admin API key", at the start of a line, a cell or a string. */
const LEADING_WORDS = /(?:^ *|["'|>*#-] ?)((?:\p{L}{1,30} ){1,3})$/u
/** And those that end one, as in "Password staging:" or "Password #2:". */
const TRAILING_WORDS = /(?: [#[]?[\p{L}\d]{1,20}\]?){1,2}(?=[*_]{0,2} ?:(?:\s|\*))/uy
const LABEL_START = /^[\s*#>+-]*(?:[\p{L}\d]+[ .] ?){0,2}$/u
const IN_BASE64 = /^(?=.*\d)(?=.*[A-Z]{2})[A-Za-z\d+/]{60}[+/]$/
const CONTEXT = 120

/** What may follow a name to say which one it is: "(staging)", or "for the wiki". */
export const PURPOSE =
  / ?\([^()\n]{1,40}\)(?=[*"']{0,2} ?[:=]| is )| (?:for|of|to|on|at|del?|d[aou]|para|für|pour|per|voor|от|для) [^\n:=,;"']{1,40}?/u
    .source
export const LINE_BREAK = /\\?\r?\n\s{0,200}/y
const JOINER = /\s{0,80}[+.\\]?\s{0,80}/y
/** In `"password: " + x + "."`, what looks like a string is the code between two strings. */
const BETWEEN_STRINGS = /^\s*[+,.)].*[+,.(]\s*$|^\s*[,)]|^ % /s
/** It may stand in a block of code, in a quotation, or under a heading's underline. */
const LONE_WORD =
  /(?:(?:```\w{0,20}|[-=]{4,80})\r?\n\s{0,80}|[>:-] )?([^\s:=#[<"'`-][^\s:=]{0,300})(?=[ \t]*(?:\r?\n|$))/y

export function* mentionsIn(text: string, dialect: Dialect): Generator<NameMention> {
  const meanings = new Map<string, Meaning | undefined>()
  let end = 0
  for (const { 0: stem, index } of text.matchAll(STEM)) {
    if (index < end) continue
    let start = index
    while (start > Math.max(0, index - CONTEXT) && NAME_CHARACTER.test(text[start - 1] as string)) start--
    end = index + stem.length + (matchAt(REST_OF_NAME, text, index + stem.length)?.[0].length ?? 0)
    const context = text.slice(Math.max(0, start - CONTEXT), start)
    const before = context.slice(context.lastIndexOf('\n') + 1)
    // A few letters turn up in any long run of base64.
    if (IN_BASE64.test(text.slice(Math.max(0, end - 60), end + 1))) continue
    const mayBeLabel = dialect !== 'code' && before.endsWith(' ') && text[start] !== '-'
    const name = ((mayBeLabel && LEADING_WORDS.exec(before)?.[1]) || '') + text.slice(start, end)
    if (!meanings.has(name)) meanings.set(name, meaningOf(name, dialect))
    const meaning = meanings.get(name)
    if (!meaning) continue
    const mention = { text, dialect, name, meaning, before, beforeAt: start - before.length, end }
    yield mention
    yield* withTrailingWords(mention)
  }
}

/** The longer label that a name begins, if there is one. */
function withTrailingWords(mention: NameMention): NameMention[] {
  const { text, dialect, name, meaning, before, end } = mention
  const mayGoOn = dialect === 'prose' && meaning === 'secret' && LABEL_START.test(before)
  const words = mayGoOn ? matchAt(TRAILING_WORDS, text, end)?.[0] : undefined
  if (!words || meaningOf(name + words, dialect) !== 'secret') return []
  return [{ ...mention, name: name + words, meaning: 'likely', end: end + words.length }]
}

/** Only an assignment is enough to make a plain word the value of a name such as `salt` or `token`. */
export function inDoubt(mention: NameMention): NameMention {
  return mention.meaning === 'likely' ? { ...mention, meaning: 'maybe' } : mention
}

/** The string that follows what a sticky pattern matches at a position. */
export function literalAfter(pattern: RegExp, text: string, position: number): Literal | undefined {
  const lead = matchAt(pattern, text, position)
  return lead ? wrappedLiteralAt(text, position + lead[0].length) : undefined
}

export const isKey = (text: string, { next }: Literal): boolean => /^\s*[:=]/.test(text.slice(next, next + 3))

/** The span of a value with no quotes, if it is a secret under this name. */
export function bareSpans({ text, dialect, name, meaning }: NameMention, value: string, start: number): Span[] {
  // A shell would expand `PASSWORD=$other`, but nothing expands `password: $unshine`.
  const isExpanded = dialect === 'prose' && /^\$[a-z]+$/i.test(value) && /\w="?$/.test(text.slice(start - 3, start))
  if (isExpanded) return []
  return isSecretLiteral(name, value, meaning) ? [{ kind: 'password', start, end: start + value.length }] : []
}

/** The same for a string, and any strings that are joined to it. */
export function quotedSpans(mention: NameMention, first: Literal | undefined): Span[] {
  if (!first || BETWEEN_STRINGS.test(first.value.slice(0, 300))) return []
  const { text } = mention
  const spans = bareSpans(mention, first.value, first.start)
  let last = first
  while (spans.length > 0) {
    const joined = literalAt(text, last.next + (matchAt(JOINER, text, last.next)?.[0].length ?? 0))
    if (!joined || isKey(text, joined) || joined.value.includes('\n')) break
    spans.push({ kind: 'password', start: joined.start, end: joined.end })
    last = joined
  }
  return spans
}

/** The same for a word that stands alone on the line after a position. */
export function nextLineSpans(mention: NameMention, position: number): Span[] {
  const lineBreak = mention.dialect === 'code' ? null : matchAt(LINE_BREAK, mention.text, position)
  const lone = lineBreak && matchAt(LONE_WORD, mention.text, position + lineBreak[0].length)
  const word = lone?.[1]
  if (!lone || !word || isCode(word, 'prose')) return []
  return bareSpans(mention, word, lone.index + lone[0].length - word.length)
}
