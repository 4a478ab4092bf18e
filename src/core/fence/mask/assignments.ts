// Values that a sign gives to their name, in any language: `password = "…"`, `token: …`, `?key=…`.
import { entrySpans } from './collections.ts'
import { type Literal, listAt, literalAt, matchAt, wrappedLiteralAt } from './literals.ts'
import {
  bareSpans,
  inDoubt,
  isKey,
  LINE_BREAK,
  literalAfter,
  mentionsIn,
  type NameMention,
  nextLineSpans,
  PURPOSE,
  quotedSpans,
} from './mentions.ts'
import { type Dialect, meaningOf } from './names.ts'
import { nearbySpans, phraseSpans, precedingSpans } from './phrases.ts'
import { isStatedWord } from './sentences.ts'
import { siblingLiteral } from './siblings.ts'
import { isCode, isGenerated, isMixed, isSentence, JUDGED, looksLikeKey, type Span } from './values.ts'

const CLOSER = /(?:\\?["'`]|&quot;|\*\*?|__|<\/\w{1,6}>(?=:))?\]?(?:\[\w{0,20}\])?(?: ?\/\*[^\n]{0,100}?\*\/)?/.source
const TYPE =
  /(?:(?:\??: ?[\w&][\w&'.<>[\]|? ]{0,40}?| (?:as )?string| n?(?:var)?char\(\w+\)| for \S{1,80}| \{ get;[\w; ]{0,20}\})(?= =))?/
    .source
const SIGN =
  /[\t\p{Zs}]{0,60}([!=]==?|[:?+|]{1,2}=|=>|<-|(?:->|::)(?= )|[=：＝→]|:(?!:))(?:\*\*|__|<\/\w{1,6}>| ?\*\/)?[\t\p{Zs}]{0,60}/u
    .source
const ASSIGNMENT = new RegExp(`(?:${PURPOSE})?${CLOSER}${TYPE}${SIGN}`, 'iuy')

/** From a variable or a condition to the literal that stands in for it. */
const FALLBACK =
  /[^\n"',;]{0,80}?(?:["'][\w.-]{1,80}["'][\])]{0,2})?(?:(?:\|\||\?\?|\?:| or | \? )\s*|\.(?:unwrap_or|orElse|getOrElse)\()/y
/** The same in `${OUTSIDE:-fallback}` and `{{ outside | default('fallback') }}`. */
const TEMPLATE_FALLBACK =
  /["']?(?:\$\{[\w.]{1,80}:[-=]?(?![?+-])([^\s{}$"']{1,300})\}|\{\{[^\n}]{1,200}?default[( ]["']([^\n"']{1,300})["'])/dy
/** From one choice to the other, in `a ? "one" : "other"` or `"one" if a else "other"`. */
const OTHERWISE = / : | if [^\n]{1,120}? else /y
const LOOKUP = /[\w.:]{0,40}(?:env|get|fetch|config|property)\w{0,20}\(["'][\w.-]{1,80}["'], ?/iy
const START_OF_REST = new RegExp(`.{0,${JUDGED}}`, 'y')
/** ODBC quotes a value in braces. A template names its variable there. */
const BRACED = /^\{(?!\w*(?:pass|pwd|secret))((?:[^}]|\}\})+)\}/i
/** In a properties file, a backslash carries a value on to the next line. */
const CONTINUED = /(?:(?<=[^\s\\]\\)\r?\n.+){1,100}/y
/** A string of several lines that has been opened, and not yet closed. */
const OPEN_STRING = /[=(] ?(?:`\\?\r?\n[^`]*|[rf]?"""\\?\r?\n(?:(?!""")[\s\S])*)$/
const STRING_REACH = 1000
const DECLARED = /\b(?:const|let|var|val|readonly|type|my) \$?$|(?<![a-z] )\(|function \(/

/** Where a value with no quotes ends, by what it stands in. */
const ENDS = {
  fallback: /\}|$/gm,
  address: /[&#\s"'`<>)]|$/g,
  connection: /[;"'`<]|$/gm,
  setting: /[ \t]#|[ \t]\/\/|$/gm,
  word: /[,;]?(?:\s|$)|["'`][,;)}\]]{0,9}(?:\s|$)|\\n|;[\w ]{1,30}=|["'`],|<\/|<br/g,
}

/** A word with a remark after it: "hunter2 (expires in May)", "hunter2, ask Ana" or "hunter2 / Host: db". */
const REMARKED = /^[^\s(]+(?:[,.] | [-–—/|] | \()/

function surroundingsOf({ before, dialect }: NameMention, rest: string, sign: string): keyof typeof ENDS {
  if (before.endsWith('${')) return 'fallback'
  if (/[?&](?:amp;)?$/.test(before)) return 'address'
  if (before.includes('=') && (sign === '=' || dialect !== 'code') && /; ?(?:\w+ )?$/.test(before)) return 'connection'
  if (dialect === 'prose' && REMARKED.test(rest)) return 'word'
  const standsAlone = /^[\s*#>+-]*(?:[\p{L}\d]+[ .] ?){0,3}$/u.test(before)
  const isShellWord = sign === '=' && (dialect !== 'settings' || /^\S+ +[\w-]+=/.test(rest))
  return standsAlone && !isShellWord && (dialect === 'settings' || !isSentence(rest)) ? 'setting' : 'word'
}

/** Inside a string or a comment, even code has bare literals. */
function isEmbedded({ text, before, name, end }: NameMention, rest: string, sign: string): boolean {
  const isLastWord = /^[a-z\d]+\s*$/i.test(rest)
  const startsLine = before.trim() === ''
  if (isLastWord && startsLine && OPEN_STRING.test(text.slice(Math.max(0, end - STRING_REACH), end))) return true
  if (sign === ':') return /(?:^|\s)(?:#|\/\/) ?(?:\w+ ){0,2}$/.test(before) && /^[a-z\d]+\s*$/.test(rest)
  const isInString = ['"', "'"].some((quote) => before.split(quote).length % 2 === 0) && before.length < 100
  const isShellLine = before === '' && /^[A-Z_\d]+$/.test(name) && /^[a-z\d]+\s*$/.test(rest)
  return sign === '=' && (isInString || isShellLine)
}

/** In prose, a plain word after a name may also be a variable, or the start of a sentence. */
function isNoValue({ before, name }: NameMention, rest: string, value: string, sign: string): boolean {
  if (DECLARED.test(before) || /^(?:this|self)\./.test(name)) return !looksLikeKey(value)
  if (sign !== '=' && /^[a-z]+(?:[A-Z_][a-z]+)+$/.test(value) && meaningOf(value, 'code')) return true
  const isRunningText =
    sign === ':' && (isSentence(rest) || (before.trim().split(/ +/).length > 4 && rest.includes(' ')))
  const isRemarkedOn = REMARKED.test(rest) && isStatedWord(name, value)
  return isRunningText && !isRemarkedOn && !looksLikeKey(value) && !isMixed(value)
}

function unquotedSpans(mention: NameMention, position: number, sign: string): Span[] {
  const { text, before, dialect } = mention
  const rest = matchAt(START_OF_REST, text, position)?.[0] ?? ''
  const braced = /; ?$/.test(before) ? BRACED.exec(rest)?.[1] : undefined
  if (braced) return bareSpans(mention, braced, position + 1)

  const surroundings = surroundingsOf(mention, rest, sign)
  if (surroundings === 'fallback' && rest.startsWith('?')) return []
  const skipped = surroundings === 'fallback' && rest.startsWith('-') ? 1 : 0
  const endIn = (whole: string, from: number): number => matchAt(ENDS[surroundings], whole, from)?.index ?? whole.length
  const written = rest.slice(skipped, endIn(rest, skipped)).trimEnd()
  // As in "(password: hunter2)."
  const value =
    dialect === 'prose' && /\([\p{L} ]*$/u.test(before) && sign === ':' ? written.replace(/\)\.$/, '') : written
  const isText =
    !['setting', 'word'].includes(surroundings) || (dialect !== 'settings' && isEmbedded(mention, rest, sign))
  // Code does not write a name as "Password", so what follows the word there is a remark and no expression.
  const isLabelled = dialect === 'prose' && sign === ':' && /(?:^| )\p{Lu}\p{Ll}+(?: |$)/u.test(mention.name)
  const judged =
    isText || dialect === 'settings' || (isLabelled && REMARKED.test(rest)) ? value : rest.replace(/\)\.?$|<br.*/, '')
  if (isCode(judged, isText ? 'prose' : dialect)) return []
  if (!isText && dialect !== 'settings' && !isGenerated(value) && isNoValue(mention, rest, value, sign)) return []
  const start = position + skipped
  const spans = bareSpans(mention, value, start)
  const continued = surroundings === 'setting' && matchAt(CONTINUED, text, start + value.length)
  if (continued) return spans.map((span) => ({ ...span, end: span.end + continued[0].length }))
  const isCut = rest.length === JUDGED && endIn(rest, skipped) >= JUDGED - 10
  return isCut ? spans.map((span) => ({ ...span, end: endIn(text, start) })) : spans
}

function valueSpans(mention: NameMention, position: number, sign: string): Span[] {
  const { text, before, dialect } = mention
  const items = text[position] === '[' ? (listAt(text, position)?.items ?? []) : []
  const listed = items.flatMap(({ start }) => quotedSpans(mention, literalAt(text, start)))
  if (listed.length > 0) return listed

  const [start, end] = matchAt(TEMPLATE_FALLBACK, text, position)?.indices?.findLast(Boolean) ?? []
  if (start) return bareSpans(mention, text.slice(start, end), start)

  const direct = wrappedLiteralAt(text, position)
  const isTuple =
    direct && sign === ' = ' && /^\s*(?:[$\w.]+, ?)+$/.test(before) && matchAt(/, ?["']/y, text, direct.next)
  const choices = (first?: Literal): Span[] =>
    [first, first && literalAfter(OTHERWISE, text, first.next)].flatMap((each) => quotedSpans(mention, each))
  if (direct) return isTuple ? [] : choices(direct)
  if (/^[!=]=/.test(sign)) return []

  const below = literalAfter(LINE_BREAK, text, position)
  const isDocstring = dialect === 'code' && sign === ':' && below && below.next - below.end === 3
  const fallback = literalAfter(LOOKUP, text, position) ?? literalAfter(FALLBACK, text, position)
  return [
    ...quotedSpans(mention, below && !isKey(text, below) && !isDocstring ? below : undefined),
    ...choices(fallback),
    ...nextLineSpans(mention, position),
    ...unquotedSpans(mention, position, sign),
  ]
}

function followingSpans(mention: NameMention): Span[] {
  const [assignment, bareSign = ''] = matchAt(ASSIGNMENT, mention.text, mention.end) ?? []
  // In `a ? "password" : "text"`, the colon assigns nothing.
  const isChoice = bareSign === ':' && /\? ?["'`]?[\w.]*$/.test(mention.before)
  const isConstant = /^[A-Z]+_[A-Z_]+$/.test(mention.name)
  if (assignment === undefined || isChoice) return phraseSpans(isConstant ? mention : inDoubt(mention))
  // A shell allows no space around its sign, which tells it from a settings file.
  const sign = bareSign === '=' && /\s=|=\s/.test(assignment) ? ' = ' : bareSign
  const isComparison = /^[!=]=/.test(sign)
  return valueSpans(isComparison ? inDoubt(mention) : mention, mention.end + assignment.length, sign)
}

/** For each name: the value that follows it, or else one beside it, or else a likely one near it. */
export function* namedSpans(text: string, dialect: Dialect): Generator<Span> {
  let maskedTo = 0
  for (const mention of mentionsIn(text, dialect)) {
    if (mention.end < maskedTo) continue
    const following = followingSpans(mention)
    maskedTo = following.at(-1)?.end ?? maskedTo
    const found = following.length > 0 ? following : quotedSpans(mention, siblingLiteral(mention))
    yield* found.length > 0 ? found : [...entrySpans(mention), ...precedingSpans(mention), ...nearbySpans(mention)]
  }
}
