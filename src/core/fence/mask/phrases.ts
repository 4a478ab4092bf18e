// Values that follow their name with no sign between: in a call, a flag, a directive or a sentence.
import { type Literal, matchAt } from './literals.ts'
import { bareSpans, literalAfter, type NameMention, nextLineSpans, PURPOSE, quotedSpans } from './mentions.ts'
import { meaningOf } from './names.ts'
import { isCode, isGenerated, isMixed, isSentence, looksLikeKey, type Span } from './values.ts'

const SAYING = new RegExp(
  String.raw`(?:${PURPOSE})?(?: (?:is(?: now)?|was|es|é|è|ist|lautet|est|(?:changed|set|reset) to):? |[是为は] ?)\*{0,2}`,
  'iuy',
)
const SOLE_ARGUMENT = /[({]\s*(?=[bL@]?(["'])(?:(?!\1).){1,300}\1(?:\.\w+\(\))?\s*[)}])/y
const SECOND_OF_TWO = /["'],\s*(?!["'](?:user(?:name)?|e-?mail|name|text|login)["'])(?=[^\n,]{1,300}[)\]])/y
const OR_ELSE = /(?:["'][\])]{1,2})? ?(?:\|\||\?\?) ?|["'][\])]{1,2} (?:or |\{ )/y
const COMMAND_BEFORE = /^\s*(?:ENV |ARG |setenv )?$|\b(?:login \S+|setx?) $/
/** YAML that its parser cannot take, because it is commented out or badly indented. */
const VALUE_BELOW = /["']?[ \t]{0,40}\r?\n[\s#/*>]{0,80}value: ["']?/y
const SPACES = /[ \t]+(?:[0-9] |\\\r?\n[ \t]*)?/y
const WORD = /[^\s"'`]+/y
const LINE_END = /;?[ \t]*(?:\r?\n|$)/y
const NEARBY = /[^\p{L}\p{N}]{1,60}?(?![=:])([^\s"'`”»,;<>|&]{8,300})/uy

/** What may stand between this name and its string. */
function leadsAfter({ text, name, before, end, dialect }: NameMention): RegExp[] {
  const leads = [SAYING, OR_ELSE]
  // setPassword("…"), but not password.split("…").
  if (/[({]/.test(text[end] ?? '') && meaningOf(name.replace(/.*\./, ''), dialect)) leads.push(SOLE_ARGUMENT)
  if (name.endsWith('.equals')) leads.push(/\(/y)
  // put("password", "…"), and Go's flag.String("password", "…", help).
  if (/(?:\(|\w\[)\s*["']#?$/.test(before)) leads.push(/String\("$/.test(before) ? /", /y : SECOND_OF_TWO)
  if (name.startsWith('--')) leads.push(/["'],\s*(?=["'][^-])/y)
  if (before.endsWith('set :')) leads.push(/, /y)
  // #define PASSWORD "…", but not "pass 'ignore' to skip errors".
  if (/(?:^|\s)$/.test(before) && !/["'`]/.test(before) && !/(?:^| )pass$/.test(name)) leads.push(/[ \t]+(?=["'])/y)
  return leads
}

/** After a flag or a directive any word is the value. In a sentence it must look like one. */
function wordSpans(mention: NameMention, gap: string, isSaid: boolean): Span[] {
  const { text, name, before, end, dialect } = mention
  const start = end + gap.length
  const word = (matchAt(WORD, text, start)?.[0] ?? '').replace(/[.,;*。]{1,3}$/, '')
  const isNextWord = gap === ' ' || gap.includes('\\')
  const isFlag = /^--?\p{L}/u.test(name) && /(?:^|\s)$/.test(before) && isNextWord && !/^-|^[A-Z_]+$/.test(word)
  const startsDirective = COMMAND_BEFORE.test(before) || (dialect === 'settings' && /^[\w -]*$/.test(before))
  const isDirective =
    startsDirective && matchAt(LINE_END, text, start + word.length) && !/^\p{Lu}\p{Ll}+(?: |$)/u.test(name)
  const isValue = isSaid
    ? looksLikeKey(word) || (word.length >= 6 && (isMixed(word) || /^\d+$/.test(word)))
    : dialect !== 'code' && (isFlag || isDirective) && !isSentence(` ${word}`)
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
  const saying = matchAt(SAYING, text, end)
  const gap = saying ?? matchAt(SPACES, text, end)
  if (gap) return wordSpans(mention, gap[0], saying !== null)
  const isHeading = /^[\s#*]*(?:\p{L}+ ){0,2}$/u.test(before) && /^\p{Lu}\P{Lu}|\p{Lo}/u.test(name)
  return isHeading ? nextLineSpans(mention, end) : []
}

/** A value that looks like a key is masked whatever punctuation stands between it and its name. */
export function nearbySpans(mention: NameMention): Span[] {
  const { text, name, end, meaning, dialect } = mention
  if (/(?:keys?|pin|salt|auth)$/i.test(name) && !/api|secret/i.test(name)) return []
  const [all = '', whole = ''] = matchAt(NEARBY, text, end) ?? []
  const value = whole.replace(/[.)}\]]{1,3}$/, '')
  const isLikely = meaning === 'secret' && dialect === 'prose' ? looksLikeKey(value) : isGenerated(value)
  return isLikely ? bareSpans(mention, value, end + all.length - whole.length) : []
}
