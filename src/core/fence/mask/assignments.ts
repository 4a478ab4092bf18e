// Values that a sign gives to their name, in any language: `password = "…"`, `token: …`, `?key=…`.
import { listAt, literalAt, matchAt, wrappedLiteralAt } from './literals.ts'
import {
  bareSpans,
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
import { nearbySpans, phraseSpans } from './phrases.ts'
import { siblingLiteral } from './siblings.ts'
import { isCode, isGenerated, isMixed, isSentence, JUDGED, looksLikeKey, type Span } from './values.ts'

const CLOSER = /(?:\\?["'`]|&quot;|\*\*|__)?\]?(?:\[\w{0,20}\])?/.source
const TYPE = /(?:(?:\??: ?[\w&][\w&'.<>[\]|? ]{0,40}?| (?:as )?string| \{ get;[\w; ]{0,20}\})(?= =))?/.source
const SIGN = /[\t\p{Zs}]{0,60}([!=]==?|[:?+|]{1,2}=|=>|<-|->(?= )|[=：＝]|:(?!:))(?:\*\*|__)?[\t\p{Zs}]{0,60}/u.source
const ASSIGNMENT = new RegExp(`(?:${PURPOSE})?${CLOSER}${TYPE}${SIGN}`, 'iuy')

/** From a variable or a condition to the literal that stands in for it. */
const FALLBACK =
  /[^\n"',;]{0,80}?(?:["'][\w.-]{1,80}["'][\])]{0,2})?(?:(?:\|\||\?\?|\?:| or | \? )\s*|\.(?:unwrap_or|orElse|getOrElse)\()/y
const LOOKUP = /[\w.:]{0,40}(?:env|get|fetch|config|property)\w{0,20}\(["'][\w.-]{1,80}["'], ?/iy
const START_OF_REST = new RegExp(`.{0,${JUDGED}}`, 'y')
/** ODBC quotes a value in braces. A template names its variable there. */
const BRACED = /^\{(?!\w*(?:pass|pwd|secret))((?:[^}]|\}\})+)\}/i
/** In a properties file, a backslash carries a value on to the next line. */
const CONTINUED = /(?:(?<=[^\s\\]\\)\r?\n.+){1,100}/y
const DECLARED = /\b(?:const|let|var|val|readonly|type|my) \$?$|\(/

/** Where a value with no quotes ends, by what it stands in. */
const ENDS = {
  fallback: /\}|$/gm,
  address: /[&#\s"'`<>)]|$/g,
  connection: /[;"'`<]|$/gm,
  setting: /[ \t]#|[ \t]\/\/|$/gm,
  word: /[,;]?(?:\s|$)|["'`][,;)}\]]{0,9}(?:\s|$)|\\n|;[\w ]{1,30}=|["'`],|<\//g,
}

function surroundingsOf({ before, dialect }: NameMention, rest: string, sign: string): keyof typeof ENDS {
  if (before.endsWith('${')) return 'fallback'
  if (/[?&](?:amp;)?$/.test(before)) return 'address'
  if (before.includes('=') && (sign === '=' || dialect !== 'code') && /; ?(?:\w+ )?$/.test(before)) return 'connection'
  const standsAlone = /^[\s*#>+-]*(?:[\p{L}\d]+[ .] ?){0,3}$/u.test(before)
  const isShellWord = sign === '=' && (dialect !== 'settings' || /^\S+ +[\w-]+=/.test(rest))
  return standsAlone && !isShellWord && (dialect === 'settings' || !isSentence(rest)) ? 'setting' : 'word'
}

/** Inside a string or a comment, even code has bare literals. */
function isEmbedded({ before, name }: NameMention, rest: string, sign: string): boolean {
  if (sign === ':') return /^\s*(?:#|\/\/) ?$/.test(before) && /^[a-z\d]+\s*$/.test(rest)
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
  return isRunningText && !looksLikeKey(value) && !isMixed(value)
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
  const value = rest.slice(skipped, endIn(rest, skipped)).trimEnd()
  const isText =
    !['setting', 'word'].includes(surroundings) || (dialect !== 'settings' && isEmbedded(mention, rest, sign))
  if (isText ? isCode(value, 'prose') : isCode(dialect === 'settings' ? value : rest.replace(/\)$/, ''), dialect))
    return []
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

  const direct = wrappedLiteralAt(text, position)
  const isTuple =
    direct && sign === ' = ' && /^\s*(?:[$\w.]+, ?)+$/.test(before) && matchAt(/, ?["']/y, text, direct.next)
  if (direct) return isTuple ? [] : quotedSpans(mention, direct)
  if (/^[!=]=/.test(sign)) return []

  const below = literalAfter(LINE_BREAK, text, position)
  const isDocstring = dialect === 'code' && sign === ':' && below && below.next - below.end === 3
  const fallback = literalAfter(LOOKUP, text, position) ?? literalAfter(FALLBACK, text, position)
  return [
    ...quotedSpans(mention, below && !isKey(text, below) && !isDocstring ? below : undefined),
    ...quotedSpans(mention, fallback),
    ...quotedSpans(mention, fallback && literalAfter(/ : /y, text, fallback.next)),
    ...nextLineSpans(mention, position),
    ...unquotedSpans(mention, position, sign),
  ]
}

function followingSpans(mention: NameMention): Span[] {
  const [assignment, bareSign = ''] = matchAt(ASSIGNMENT, mention.text, mention.end) ?? []
  // In `a ? "password" : "text"`, the colon assigns nothing.
  const isChoice = bareSign === ':' && /\? ?["'`]?[\w.]*$/.test(mention.before)
  if (assignment === undefined || isChoice) return phraseSpans(mention)
  // A shell allows no space around its sign, which tells it from a settings file.
  const sign = bareSign === '=' && /\s=|=\s/.test(assignment) ? ' = ' : bareSign
  return valueSpans(mention, mention.end + assignment.length, sign)
}

/** For each name: the value that follows it, or else one beside it, or else a likely one near it. */
export function* namedSpans(text: string, dialect: Dialect): Generator<Span> {
  let maskedTo = 0
  for (const mention of mentionsIn(text, dialect)) {
    if (mention.end < maskedTo) continue
    const following = followingSpans(mention)
    maskedTo = following.at(-1)?.end ?? maskedTo
    const found = following.length > 0 ? following : quotedSpans(mention, siblingLiteral(mention))
    yield* found.length > 0 ? found : nearbySpans(mention)
  }
}
