// Finds what each line of source defines. Languages differ little in how a definition begins, so there is no parser.

export interface Definition {
  readonly name: string
  /** A type beats a function, which beats a value: of several with one name, that is the one that people mean. */
  readonly strength: number
}

const STRENGTH = { type: 1, function: 0.85, value: 0.7, member: 0.55, assigned: 0.4, prototype: 0.35 }
const LONGEST_LINE = 240
const LONGEST_SIGNATURE = 12

export const TYPE_KEYWORDS =
  'class|interface|trait|struct|enum|union|type|typealias|module|defmodule|defprotocol|object|protocol|record|actor|data|newtype|message|service|table|view'
export const FUNCTION_KEYWORDS =
  'def|defp|defmacrop?|defguard|defn|defun|fn|func|fun|function|sub|proc|procedure|macro_rules!'
export const VALUE_KEYWORDS = 'const|let|var|val|static|define|alias'
const MODIFIERS = `
  export default declare pub public private fileprivate protected internal static final abstract sealed open partial async
  unsafe extern inline override virtual suspend readonly case enum data value local typedef const constexpr create or
  replace class fun annotation inner expect actual operator infix lateinit mutating nonisolated indirect implicit lazy
`
  .trim()
  .replace(/\s+/g, '|')

/** A name may follow its owner, as in `app.use`, `List<T>::add` or SQL's `"shop"."orders"`. */
const NAME = String.raw`(?:[\w$@"\x60[\]]+(?:<[^()=]{1,60}>)?\??(?:\.|::?))*["\x60[]?([\p{L}_$][\p{L}\p{N}_$]*)`
const LEAD = String.raw`^\s*[(#@]?(?:template ?<.*> )?(?:(?:${MODIFIERS}|@\w+)(?:[([][\w ]*[)\]])?\s+)*`
/** Go's receiver, Kotlin's type parameters, SQL's condition and C++'s export macro stand between keyword and name. */
const BETWEEN = String.raw`[\s*]+(?:\([^()]*\)\s*|<[^()]*?>\s+|if not exists\s+|mut\s+|\w+_(?:export|api)\s+)?`
/** Prose in a comment goes on with another word, where a definition has a bracket, a sign or nothing. */
const AFTER = String.raw`[?!]?(?![\w$.@]|\s+(?!extends|implements|do\b|where|struct|interface|func|map|as\b|when|final)[a-z]+\s)`
/** As in Swift's `class func load` and Kotlin's `fun interface Loader`. */
const NO_KEYWORD = String.raw`(?!(?:func|var|interface) \w)`

const pattern = (source: string, flags = 'u'): RegExp => new RegExp(source, flags)
const TYPE = pattern(`${LEAD}(?:${TYPE_KEYWORDS})${BETWEEN}${NO_KEYWORD}${NAME}${AFTER}`, 'iu')
const FUNCTION = pattern(`${LEAD}(?:${FUNCTION_KEYWORDS})${BETWEEN}${NAME}${AFTER}`, 'iu')
/** In C's `static int count`, what follows the keyword is only the type. */
const VALUE = pattern(`${LEAD}(?:${VALUE_KEYWORDS})${BETWEEN}${NAME}(?![\\w$]|\\s*\\*|\\s+\\w+\\s*[(=;])`)
const ASSIGNED = pattern(String.raw`^\s*${NAME}\s*(?::[^=]*)?(?:=(?![=>])|:\s*(?=async|function)|::\s|<-)`)
const FIELD = pattern(String.raw`^\s*(?:(?:${MODIFIERS})\s+)+(?:[\w<>[\].,?]+[\s*]+){1,3}\$?${NAME}\s*(?:[=;{[]|$)`)
/** `int main(`, `public Foo bar(` or a method's bare `render(`, with the words before the name apart. */
const SIGNATURE = pattern(String.raw`^\s*((?:[\w<>[\].,?:]+[\s*&]+){0,6})${NAME}\s*(?:<[^()=]*>)?\(`)
/** C's `typedef int (*name)(`, `typedef int name;` and `} name;`, and `using name =`. */
const TYPEDEF = /^\s*typedef\b[^(]*\(\*(\w+)\)|^(?:\s*typedef\b.*[\s*]|\}\s*)(\w+);|^\s*using (\w+) =/
/** Haskell's and Elm's `name first second =`. */
const EQUATION = /^([a-z]\w*)(?: [\w@]+| \([^()=]*\))+ =(?: |$)/
const ENUM_MEMBER = /^\s*(?:case\s+)?(\w+)\s*(?:[,;({=]|\/[/*]|$)/

/** In C, `struct point *origin` only uses the type. */
const USES_TYPE = /\b(?:struct|union|enum) \w+(?:\s*\*|\s+\w+\s*[,;=()[])/
const DECLARES_TYPE = /^\s*(?:class|struct) \w+;$/
const STATEMENT =
  /^(?:if|else|elif|for|foreach|while|switch|match|case|when|catch|return|new|await|yield|throw|raise|assert|with|using|lock|defer|go|not|and|or|in|function|func|super|print|echo|synchronized|import|from)\b/
const IS_FUNCTION = /[=:]\s*(?:async\s*)?(?:function\b|lambda\b|(?:<[^=]*>)?\([^()]*(?:\)[^=()]*=>|$)|\w+\s*=>)/
const IS_IMPORT =
  /=\s*(?:await\s+)?(?:require|@?import)\b|^\s*(?:(?:export\s+)?type\s+\w+,|(?:alias|export default) [\w.]+;?)$/
const COMMENT = /^\s*(?:\/\/|\/?\*|#(?!\s*define)|--|;)/

/** Not a field, nor the mere announcement of what is defined elsewhere. */
export function isMajor({ strength }: Definition): boolean {
  return strength >= STRENGTH.value
}

export function indentOf(line: string): number {
  return line.length - line.trimStart().length
}

export function definitionAt(lines: readonly string[], index: number): Definition | undefined {
  const line = (lines[index] ?? '').slice(0, LONGEST_LINE).trimEnd()
  if (line.length < 4 || COMMENT.test(line) || IS_IMPORT.test(line)) return undefined
  return typeIn(line) ?? functionIn(line) ?? signatureAt(line, lines, index) ?? valueIn(line)
}

/** What a line defines, given that it stands directly inside the `parent` line. */
export function memberIn(line: string, parent: string): Definition | undefined {
  const name = /\benum\b/.test(parent) ? ENUM_MEMBER.exec(line)?.[1] : undefined
  return name ? { name, strength: STRENGTH.member } : undefined
}

function typeIn(line: string): Definition | undefined {
  const byKeyword = TYPE.exec(line)?.[1]
  const isUse = byKeyword && USES_TYPE.test(line.split('{')[0] ?? '')
  const name = byKeyword && !isUse ? byKeyword : TYPEDEF.exec(line)?.slice(1).find(Boolean)
  if (!name) return undefined
  if (DECLARES_TYPE.test(line)) return { name, strength: STRENGTH.prototype }
  return { name, strength: /^\s+(?:@?type|using)\b/.test(line) ? STRENGTH.member : STRENGTH.type }
}

function functionIn(line: string): Definition | undefined {
  const name = FUNCTION.exec(line)?.[1]
  return name ? { name, strength: line.endsWith(';') ? STRENGTH.prototype : STRENGTH.function } : undefined
}

/** A call looks much the same, but has no type before it and no block after it. */
function signatureAt(line: string, lines: readonly string[], index: number): Definition | undefined {
  const [head = '', before = '', name] = (line.includes('(') && SIGNATURE.exec(line)) || []
  const isCall = before ? /[:,]\s*$/.test(before) : head.includes('.')
  if (!name || isCall || STATEMENT.test(line.trim())) return undefined

  // The parameters may go on for several lines.
  const rest = lines.slice(index + 1, index + LONGEST_SIGNATURE)
  let whole = line
  while (/[(,]$/.test(whole) && rest.length > 0) {
    whole += rest.shift()?.slice(0, LONGEST_LINE).trim()
  }
  const next = rest[0]?.trim() ?? ''
  if (before && /\)\s*=>/.test(whole)) return { name, strength: STRENGTH.function }
  if (whole.endsWith(';')) return before ? { name, strength: STRENGTH.prototype } : undefined
  const opensBlock = /\)[^()]*\{(?:.*\})?$/.test(whole) || (whole.includes(')') && /^(?:\{|: \w+\()/.test(next))
  const takesCallback = /['"`]|\bfunction\b|=> \{$/.test(whole)
  const isDefinition = before ? opensBlock || whole !== line : opensBlock && !takesCallback
  return isDefinition ? { name, strength: STRENGTH.function } : undefined
}

function valueIn(line: string): Definition | undefined {
  const field = FIELD.exec(line)?.[1]
  const name = field ?? VALUE.exec(line)?.[1] ?? ASSIGNED.exec(line)?.[1] ?? EQUATION.exec(line)?.[1]
  if (!name) return undefined
  if (IS_FUNCTION.test(line)) return { name, strength: STRENGTH.function }
  if (indentOf(line) === 0 || /^[A-Z][A-Z\d_]+$/.test(name)) return { name, strength: STRENGTH.value }
  if (field && !/^\s*(?:const|local)\b/.test(line)) return { name, strength: STRENGTH.member }
  return /^[A-Z]/.test(name) ? { name, strength: STRENGTH.assigned } : undefined
}
