// Finds what each line of source defines. Languages differ little in how a definition begins, so there is no parser.

export interface Definition {
  readonly name: string
  /** A type beats a function, which beats a value: of several with one name, that is the one that people mean. */
  readonly strength: number
}

const STRENGTH = { type: 1, function: 0.9, value: 0.7, member: 0.45, prototype: 0.35 }
const LONGEST_LINE = 240

export const TYPE_KEYWORDS =
  'class|interface|trait|struct|enum|union|type|typealias|module|defmodule|defprotocol|object|protocol|record|actor|data|newtype|message|service|table|view'
export const FUNCTION_KEYWORDS =
  'def|defp|defmacrop?|defguard|defn|defun|fn|func|fun|function|sub|proc|procedure|macro_rules!'
export const VALUE_KEYWORDS = 'const|let|var|val|static|define'
const MODIFIERS =
  'export|default|declare|pub|public|private|protected|internal|static|final|abstract|sealed|open|partial|async|unsafe|extern|inline|override|virtual|suspend|readonly|case|enum|data|value|local|typedef|const|create|or|replace'

const NAME = String.raw`(?:[\w$]+(?:\.|::?))*([\p{L}_$][\p{L}\p{N}_$]*)`
const LEAD = String.raw`^\s*[(#]?(?:(?:${MODIFIERS}|@\w+)(?:\([\w ]*\))?\s+)*`
/** Go's receiver, Kotlin's type parameters, and SQL's condition stand between the keyword and the name. */
const BETWEEN = String.raw`[\s*]+(?:\([^()]*\)\s*|<[^<>]*>\s*|if not exists\s+|mut\s+)?`
/** Prose in a comment goes on with another word, where a definition has a bracket, a sign or nothing. */
const AFTER = String.raw`[?!]?(?![\w$.]|\s+(?!extends|implements|do\b|where|struct|interface|func|map|as\b|when)[a-z]+\s)`

const pattern = (source: string, flags = 'u'): RegExp => new RegExp(source, flags)
const TYPE = pattern(`${LEAD}(?:${TYPE_KEYWORDS})${BETWEEN}${NAME}${AFTER}`, 'iu')
const FUNCTION = pattern(`${LEAD}(?:${FUNCTION_KEYWORDS})${BETWEEN}${NAME}${AFTER}`, 'iu')
const VALUE = pattern(`${LEAD}(?:${VALUE_KEYWORDS})${BETWEEN}${NAME}(?![\\w$]|\\s+\\w+\\s*[(=;])`)
const ASSIGNED = pattern(String.raw`^\s*${NAME}\s*(?::[^=]*)?(?:=(?![=>])|:\s*(?=async|function)|::\s|<-)`)
const FIELD = pattern(String.raw`^\s*(?:(?:${MODIFIERS})\s+)+[\w<>[\].,?]+\s+\$?${NAME}\s*[=;{]`)
/** `int main(`, `public Foo bar(` or a method's bare `render(`, with the words before the name apart. */
const SIGNATURE = pattern(String.raw`^\s*((?:[\w<>[\].,?:]+[\s*&]+){0,6})${NAME}\s*(?:<[^()=]*>)?\(`)
const TYPEDEF = /^(?:typedef\b.*[\s*]|\}\s*)(\w+);/

const STATEMENT =
  /^(?:if|else|elif|for|foreach|while|switch|match|case|when|catch|return|new|await|yield|throw|raise|assert|with|using|lock|defer|go|not|and|or|in|function|func|super|print|echo|synchronized|import|from)\b/
const IS_FUNCTION = /[=:]\s*(?:async\s*)?(?:function\b|lambda\b|(?:<[^=]*>)?\([^()]*(?:\)[^=()]*=>|$)|\w+\s*=>)/
const IS_IMPORT = /=\s*(?:await\s+)?(?:require|@?import)\b|^\s*(?:export\s+)?type\s+\w+,\s*$/
const COMMENT = /^\s*(?:\/\/|\/?\*|#(?!\s*define)|--|;)/

export function indentOf(line: string): number {
  return line.length - line.trimStart().length
}

export function definitionAt(lines: readonly string[], index: number): Definition | undefined {
  const line = (lines[index] ?? '').slice(0, LONGEST_LINE).trimEnd()
  if (line.length < 4 || COMMENT.test(line) || IS_IMPORT.test(line)) return undefined
  const isTop = indentOf(line) === 0

  // In C, `struct point *origin` only uses the type.
  const type = /^[^{]*\b(?:struct|union|enum) \w+[\s*]+\w+\s*[,;=()]/.test(line) ? undefined : TYPE.exec(line)?.[1]
  const typeName = type ?? TYPEDEF.exec(line)?.[1]
  if (typeName) return { name: typeName, strength: isTop || !/^\s*type\b/.test(line) ? STRENGTH.type : STRENGTH.member }
  const named = FUNCTION.exec(line)?.[1]
  if (named) return { name: named, strength: line.endsWith(';') ? STRENGTH.prototype : STRENGTH.function }

  const signature = signatureAt(line, lines[index + 1]?.trim() ?? '')
  if (signature) return signature

  const value = VALUE.exec(line)?.[1] ?? FIELD.exec(line)?.[1] ?? ASSIGNED.exec(line)?.[1]
  if (!value) return undefined
  if (IS_FUNCTION.test(line)) return { name: value, strength: STRENGTH.function }
  if (isTop || /^[A-Z][A-Z\d_]+$/.test(value)) return { name: value, strength: STRENGTH.value }
  return /^[A-Z]/.test(value) || FIELD.test(line) ? { name: value, strength: STRENGTH.member } : undefined
}

/** A call looks much the same, but has no type before it and no block after it. */
function signatureAt(line: string, next: string): Definition | undefined {
  const [head = '', before = '', name] = SIGNATURE.exec(line) ?? []
  const isCall = before ? /[:,]\s*$/.test(before) : head.includes('.')
  if (!name || isCall || STATEMENT.test(line.trim())) return undefined
  if (line.endsWith(';')) return before ? { name, strength: STRENGTH.prototype } : undefined
  const opensBlock = /\)[^()]*\{(?:.*\})?$/.test(line) || (line.endsWith(')') && next === '{')
  const takesCallback = /['"`]|\bfunction\b|=> \{$/.test(line)
  const isDefinition = before ? opensBlock || /[(,]$|\)\s*=>/.test(line) : opensBlock && !takesCallback
  return isDefinition ? { name, strength: STRENGTH.function } : undefined
}
