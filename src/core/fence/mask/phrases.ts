// Values that follow their name with no sign between: in a call, a flag or a directive.
import { type Literal, matchAt } from './literals.ts'
import { bareSpans, literalAfter, type NameMention, nextLineSpans, quotedSpans } from './mentions.ts'
import { meaningOf } from './names.ts'
import { statedFirstSpans, statedSpans } from './sentences.ts'
import { isCode, isGenerated, isSentence, looksLikeKey, type Span } from './values.ts'

const SOLE_ARGUMENT = /[({]\s*(?=[bL@]?(["'])(?:(?!\1).){1,300}\1(?:\.\w+\(\))?\s*[)}])/y
const SECOND_OF_TWO = /["'],\s*(?!["'](?:user(?:name)?|e-?mail|name|text|login)["'])(?=[^\n,]{1,300}[)\]}])/y
/** After a name in full, such as "smtp_password", a string that is not the next name in a list. */
const NEXT_IN_LIST = /["'], ?(?=["'][^\s"'_.]{1,300}["'])/y
/** A browser's test fills in the field, Kotlin pairs it, and Go's tag gives its default. */
const GIVEN = /\]?["'](?:\)\.(?:fill|type|send_?keys)\(| to |, with: )| string `[^`\n]{0,200}?default:| by lazy \{ /iy
/** A string and then its name: in a comparison, or in a comment that labels it. */
const STRING_BEFORE = /(["'])([^\s"']{4,100})\1(?: [!=]==? \$?|[,;]? +(?:\/\/|#) (?:the )?(?:\w+ )?)$/d
const OR_ELSE = /(?:["'][\])]{1,2})? ?(?:\|\||\?\?) ?|["'][\])]{1,2} (?:or |\{ )/y
const COMMAND_BEFORE =
  /^\s*(?:ENV |ARG |setenv )?$|\b(?:login \S+|setx?(?: -\w+)?|git config(?: --\w+)?|(?:mysqladmin|nmcli) .*) $/
/** YAML that its parser cannot take, because it is commented out or badly indented. */
const VALUE_BELOW = /["']?[ \t]{0,40}\r?\n[\s#/*>]{0,80}value: ["']?/y
const SPACES = /[ \t]+(?:[0-9] |\\\r?\n[ \t]*)?/y
const WORD = /[^\s"'`]+/y
const LINE_END = /;?[ \t]*(?:\r?\n|$| # )/y
const NEARBY = /[^\p{L}\p{N}]{1,60}?(?![=:])([^\s"'`”»,;<>|&]{8,300})/uy

/** What may stand between this name and its string. */
function leadsAfter({ text, name, before, end, dialect }: NameMention): RegExp[] {
  const leads = [OR_ELSE, GIVEN]
  // setPassword("…"), but not password.split("…"), nor a test's pass("…").
  const isCalled = /[({]/.test(text[end] ?? '') && meaningOf(name.replace(/.*\./, ''), dialect) === 'secret'
  if (isCalled && name !== 'pass') leads.push(SOLE_ARGUMENT)
  if (name.endsWith('.equals')) leads.push(/\(/y)
  // put("password", "…"), and Go's flag.String("password", "…", help).
  const isFirstArgument = /(?:[({]|\w\[)\s*["']#?$/.test(before) && !/\d{3}$/.test(name)
  if (isFirstArgument) leads.push(/String\("$/.test(before) ? /", /y : SECOND_OF_TWO)
  if (/(?:\(|(?:\d|values ?\(.*), ?)["']$/i.test(before) && /[a-z][_.][a-z]/i.test(name)) leads.push(NEXT_IN_LIST)
  if (/\.of\((?:[^,()]+, [^,()]+, )+"$/.test(before)) leads.push(/", /y)
  if (/str(?:n?cpy|n?cmp)\($|^\s*\{$/.test(before)) leads.push(/, /y)
  if (/\/\* ?$/.test(before)) leads.push(/ ?\*\/ ?/y)
  if (name.startsWith('--')) leads.push(/["'],\s*(?=["'][^-])/y)
  if (before.endsWith('set :')) leads.push(/, /y)
  // #define PASSWORD "…", but not "pass 'ignore' to skip errors" or 'a secret "master" key'.
  const isInSentence = /(?:^| )pass$/i.test(name) || /\b(?:a secret|the token)$/.test(before + name.replace(/.* /, ''))
  if (/(?:^|\s|set\(|[{ ]:)$/.test(before) && !/["'`]/.test(before) && !isInSentence) leads.push(/[ \t]+(?=["'])/y)
  return leads
}

/** After a flag or a directive, any word is the value. */
function wordSpans(mention: NameMention, gap: string): Span[] {
  const { text, name, before, end, dialect } = mention
  const start = end + gap.length
  const word = (matchAt(WORD, text, start)?.[0] ?? '').replace(/[.,;*。]{1,3}$/, '')
  const isNextWord = gap === ' ' || gap.includes('\\')
  const isFlag = /^--?\p{L}/u.test(name) && /(?:^|\s)$/.test(before) && isNextWord && !/^-|^[A-Z_]+$/.test(word)
  const startsDirective = COMMAND_BEFORE.test(before) || (dialect === 'settings' && /^[\w -]*$/.test(before))
  const isDirective =
    startsDirective && matchAt(LINE_END, text, start + word.length) && !/^\p{Lu}\p{Ll}+(?: |$)/u.test(name)
  const isValue = dialect !== 'code' && (isFlag || isDirective) && !isSentence(` ${word}`)
  return isValue && !isCode(word, 'prose') ? bareSpans(mention, word, start) : []
}

export function phraseSpans(mention: NameMention): Span[] {
  const { text, name, before, end } = mention
  let literal: Literal | undefined
  for (const lead of leadsAfter(mention)) literal ??= literalAfter(lead, text, end)
  if (literal) return quotedSpans(mention, literal)
  const below = /name: ["']?$/.test(before) ? matchAt(VALUE_BELOW, text, end)?.[0] : undefined
  const value = below && matchAt(WORD, text, end + below.length)?.[0]
  if (below && value) return isCode(value, 'prose') ? [] : bareSpans(mention, value, end + below.length)
  const stated = statedSpans(mention)
  if (stated.length > 0) return stated
  const remark = matchAt(/ \([^()\n]{1,40}\)(?=\r?\n)/y, text, end)?.[0] ?? ''
  const gap = remark ? null : matchAt(SPACES, text, end)
  if (gap) return wordSpans(mention, gap[0])
  const isHeading = /^[\s#*]*(?:\p{L}+ ){0,2}$/u.test(before) && /^\p{Lu}\P{Lu}|\p{Lo}/u.test(name)
  return isHeading ? nextLineSpans(mention, end + remark.length) : []
}

/** The value that stands before its name. */
export function precedingSpans(mention: NameMention): Span[] {
  const { text, before, beforeAt, end, meaning } = mention
  if (meaning !== 'secret') return []
  const string = matchAt(/[):]|[ \t]*(?:\r?\n|$)/y, text, end) && STRING_BEFORE.exec(before)
  return string
    ? bareSpans(mention, string[2] ?? '', beforeAt + (string.indices?.[2]?.[0] ?? 0))
    : statedFirstSpans(mention)
}

/** A value that looks like a key is masked whatever punctuation stands between it and its name. */
export function nearbySpans(mention: NameMention): Span[] {
  const { text, name, end, meaning, dialect } = mention
  if (/(?:keys?|pin|salt|auth)$/i.test(name) && !/api|secret/i.test(name)) return []
  if (mention.before.endsWith('://')) return []
  const [all = '', whole = ''] = matchAt(NEARBY, text, end) ?? []
  const value = whole.replace(/[.)}\]]{1,3}$/, '')
  const isLikely = meaning === 'secret' && dialect === 'prose' ? looksLikeKey(value) : isGenerated(value)
  return isLikely ? bareSpans(mention, value, end + all.length - whole.length) : []
}
