// Values that follow their name, in any language: `password = "…"`, `--token …`, "the password is …".
import { type Literal, listAt, literalAt, matchAt, wrappedLiteralAt } from './literals.ts'
import { type Dialect, type Meaning, meaningOf, NAME_HINT } from './names.ts'
import { siblingLiteral } from './siblings.ts'
import { isCode, isGenerated, isMixed, isSecretLiteral, isSentence, looksLikeKey, type Span } from './values.ts'

/** One place where a name with a meaning stands. */
interface Mention {
  readonly text: string
  readonly dialect: Dialect
  readonly name: string
  readonly meaning: Meaning
  /** The start of its line, up to the name. */
  readonly before: string
  readonly end: number
}

type Range = Pick<Span, 'start' | 'end'>

const STEM = new RegExp(NAME_HINT.replaceAll('(?:[^a-z]|$)', '(?![a-z])'), 'gi')
const NAME_CHARACTER = /[\p{L}\p{M}\p{N}_.-]/u
const REST_OF_NAME = /(?:[\p{L}\p{M}\p{N}_]|[.-](?=[\p{L}\p{N}])){0,80}/uy
/** The words of a label such as "Admin API key", at the start of a line, a cell or a string. */
const LEADING_WORDS = /(?:^|["'|>*#-])\s*((?:\p{L}+ ){1,3})$/u
const CONTEXT = 120

const source = (...parts: RegExp[]): RegExp => new RegExp(parts.map((part) => part.source).join(''), 'iuy')
const PURPOSE =
  /(?<purpose> ?\([^()\n]{1,40}\)(?=[*"']{0,2} ?[:=])| (?:for|of|to|del?|d[aou]|para|für|pour) [^\n:=,;"']{1,40}?)?/u
const CLOSER = /(?:\\?["'`]|&quot;|\*\*|__)?\]?(?:\[\w{0,20}\])?/
const TYPE = /(?:\??: ?[\w&][\w&'.<>[\]|? ]{0,40}?(?= =)| (?:as )?string(?= =))?/
const SIGN = /[ \t\xa0]{0,60}(?<sign>[!=]==?|[:?+|]{1,2}=|=>|<-|->(?= )|[=：＝]|:(?!:))(?:\*\*|__)?[ \t\xa0]{0,60}/
const ASSIGNMENT = source(PURPOSE, CLOSER, TYPE, SIGN)
const SAYING = source(
  PURPOSE,
  /(?: (?:is(?: now)?|was|es|é|è|ist|lautet|est|(?:changed|set|reset) to):? |[是为は] ?)\*{0,2}/u,
)

const LINE_BREAK = /\\?\r?\n\s{0,200}/y
const JOINED = /\s{0,80}[+.\\]?\s{0,80}/y
/** From a variable to the literal that stands in when it is not set. */
const FALLBACK =
  /[^\n"']{0,80}?(?:["'][\w.-]{1,80}["'][\])]{0,2})?(?: ?(?:\|\||\?\?|\?:| or )\s*|\.(?:unwrap_or|orElse|getOrElse)\()/y
const LOOKUP = /[\w.:]{0,40}(?:env|get|fetch|config|property)\w{0,20}\(["'][\w.-]{1,80}["'], ?/iy
const NEARBY = /[^\p{L}\p{N}]{1,60}?(?![=:])(?<value>[^\s"'`”»,;<>|&]{8,300})/duy
const WORD = /[^\s"'`]+/y
const REST_OF_LINE = /[^\r\n]*/y

function* mentionsIn(text: string, dialect: Dialect): Generator<Mention> {
  const meanings = new Map<string, Meaning | undefined>()
  let end = 0
  for (const { 0: stem, index } of text.matchAll(STEM)) {
    if (index < end) continue
    let start = index
    while (start > Math.max(0, index - CONTEXT) && NAME_CHARACTER.test(text[start - 1] as string)) start--
    end = index + stem.length + (matchAt(REST_OF_NAME, text, index + stem.length)?.[0].length ?? 0)
    const context = text.slice(Math.max(0, start - CONTEXT), start)
    const before = context.slice(context.lastIndexOf('\n') + 1)
    const leading =
      dialect !== 'code' && before.endsWith(' ') && text[start] !== '-' ? (LEADING_WORDS.exec(before)?.[1] ?? '') : ''
    const name = leading + text.slice(start, end)
    if (!meanings.has(name)) meanings.set(name, meaningOf(name, dialect))
    const meaning = meanings.get(name)
    if (meaning) yield { text, dialect, name, meaning, before, end }
  }
}

/** A string, with any that are joined to it. */
function quoted({ text, name, meaning }: Mention, first: Literal | undefined): Range[] {
  // In `"password: " + x + "."`, what looks like a string is the code between two strings.
  if (!first || /^\s*[+,.)].*[+,.(]\s*$|^\s*[,)]/s.test(first.value.slice(0, 300))) return []
  if (!isSecretLiteral(name, first.value, meaning)) return []
  const parts: Literal[] = []
  for (let part: Literal | undefined = first; part; ) {
    parts.push(part)
    const next: Literal | undefined = literalAt(text, part.next + (matchAt(JOINED, text, part.next)?.[0].length ?? 0))
    part =
      next && !/^\s*[:=]/.test(text.slice(next.next, next.next + 3)) && !next.value.includes('\n') ? next : undefined
  }
  return parts
}

function literalAfter(pattern: RegExp, text: string, position: number): Literal | undefined {
  const lead = matchAt(pattern, text, position)
  return lead ? wrappedLiteralAt(text, position + lead[0].length) : undefined
}

/** Where a value with no quotes ends depends on what it stands in. */
function bareValue({ before, dialect }: Mention, rest: string, sign: string): string {
  const upTo = (end: RegExp): string => rest.slice(0, rest.search(end)).trimEnd()
  if (/\$\{$/.test(before)) return upTo(/\}|$/)
  if (/[?&](?:amp;)?$/.test(before)) return upTo(/[&#\s"'`<>)]|$/)
  if (/=[^;]*; ?(?:\w+ )?$/.test(before)) return upTo(/[;"'`<]|$/)
  const standsAlone = /^[\s*#>+-]*(?:[\p{L}\d]+[ .] ?){0,3}$/u.test(before)
  const isShellWord = sign === '=' && (dialect !== 'settings' || /^\S+ +[\w-]+=/.test(rest))
  if (standsAlone && !isShellWord && (dialect === 'settings' || !isSentence(rest))) return upTo(/\s#|\s\/\/|$/)
  return upTo(/[,;]?(?:\s|$)|["'`][,;)}\]]*(?:\s|$)|\\n|;[\w ]+=|["'`],|<\//)
}

function bare(mention: Mention, position: number, sign: string): Range[] {
  const { text, name, meaning, before, dialect } = mention
  const rest = matchAt(REST_OF_LINE, text.slice(position, position + 20_000), 0)?.[0] ?? ''
  // ODBC quotes a value in braces.
  const braced = /; ?$/.test(before) ? /^\{(?!\w*(?:pass|pwd|secret))((?:[^}]|\}\})+)\}/i.exec(rest)?.[1] : undefined
  if (braced && isSecretLiteral(name, braced, meaning))
    return [{ start: position + 1, end: position + 1 + braced.length }]

  const isDefault = /\$\{$/.test(before)
  if (isDefault && rest.startsWith('?')) return []
  const skipped = isDefault && rest.startsWith('-') ? 1 : 0
  const value = bareValue(mention, rest.slice(skipped), sign)
  // Inside a string, an address or a comment, even code has bare literals.
  const isEmbedded = isDefault || (sign === '=' && /(?:[?&]|=[^;]*;|["'](?:--)?)$/.test(before))
  if (isEmbedded ? isCode(value, 'prose') : isCode(dialect === 'settings' ? value : rest, dialect)) return []
  if (!isEmbedded && dialect !== 'settings' && !isGenerated(value)) {
    const isDeclared =
      /\b(?:const|let|var|val|readonly|type|my) \$?$|\(.*$/.test(before) || /^(?:this|self)\./.test(name)
    const isRunningText = sign.trim() === ':' && (isSentence(rest) || before.split(' ').filter(Boolean).length > 4)
    const isRenamed = sign !== '=' && /^[a-z]+(?:[A-Z_][a-z]+)+$/.test(value) && meaningOf(value, 'code') !== undefined
    if (isDeclared || isRenamed || (isRunningText && !looksLikeKey(value) && !isMixed(value))) return []
  }
  const start = position + skipped
  const end =
    value.length < 19_000 ? start + value.length : start + (matchAt(REST_OF_LINE, text, start)?.[0].length ?? 0)
  return isSecretLiteral(name, value, meaning) ? [{ start, end }] : []
}

/** A word that stands alone on the line after its name. */
function onNextLine(mention: Mention, position: number): Range[] {
  const { text, name, meaning, dialect } = mention
  const start = position + (matchAt(LINE_BREAK, text, position)?.[0].length ?? Number.NaN)
  const word =
    dialect !== 'code' && start >= 0
      ? matchAt(/[^\s:=#[<"'`-][^\s:=]{0,300}(?=[ \t]*(?:\r?\n|$))/y, text, start)?.[0]
      : undefined
  return word && !isCode(word, 'prose') && isSecretLiteral(name, word, meaning)
    ? [{ start, end: start + word.length }]
    : []
}

function assigned(mention: Mention, position: number, sign: string): Range[] {
  const { text, dialect } = mention
  if (text[position] === '[') {
    const items = listAt(text, position)?.items ?? []
    const listed = items.flatMap(({ start }) => quoted(mention, literalAt(text, start)))
    if (listed.length > 0) return listed
  }
  const direct = wrappedLiteralAt(text, position)
  const isTuple = direct && /^\s*(?:[$\w.]+, ?)+$/.test(mention.before) && matchAt(/, ?["']/y, text, direct.next)
  if (direct) return isTuple ? [] : quoted(mention, direct)
  if (/^[!=]=/.test(sign.trim())) return []
  const onNext = literalAfter(LINE_BREAK, text, position)
  const isNextKey = onNext && /^(?:\s*[:=]|""$)/.test(text.slice(onNext.next, onNext.next + 2))
  const isDocstring = dialect === 'code' && sign === ':' && onNext && onNext.next - onNext.end === 3
  return [
    ...quoted(mention, isNextKey || isDocstring ? undefined : onNext),
    ...quoted(mention, literalAfter(LOOKUP, text, position) ?? literalAfter(FALLBACK, text, position)),
    ...onNextLine(mention, position),
    ...bare(mention, position, sign),
  ]
}

/** With no sign between them: a call, a flag, a directive or a sentence. */
function unsigned(mention: Mention): Range[] {
  const { text, name, meaning, before, end, dialect } = mention
  const isSetter = text[end] === '(' && meaningOf(name.replace(/.*\./, ''), dialect) !== undefined
  const isFirstArgument = /\w[([]\s*["']$/.test(before)
  const literal =
    (isSetter ? literalAfter(/\(\s*(?=[bL@]?(["'])(?:(?!\1).){1,300}\1(?:\.\w+\(\))?\s*\))/y, text, end) : undefined) ??
    (name.endsWith('.equals') ? literalAfter(/\(/y, text, end) : undefined) ??
    (isFirstArgument ? literalAfter(/["'],\s*(?=[^\n,]{1,300}\))/y, text, end) : undefined) ??
    (/(?:^|\s)(?:--?|\w+ +)?$/.test(before) && !/["'`]/.test(before) && !/(?:^| )pass$/.test(name)
      ? literalAfter(/[ \t]+(?=["'])/y, text, end)
      : undefined) ??
    (/^--/.test(name) ? literalAfter(/["'],\s*(?=["'][^-])/y, text, end) : undefined) ??
    literalAfter(SAYING, text, end) ??
    literalAfter(/(?:["'][\])]{1,2})? ?(?:\|\||\?\?) ?|["'][\])]{1,2} or /y, text, end)
  if (literal) return quoted(mention, literal)

  const saying = matchAt(SAYING, text, end)?.[0]
  const gap = saying ?? matchAt(/[ \t]+/y, text, end)?.[0]
  if (gap === undefined)
    return /^[\s#*]*(?:\p{L}+ ){0,2}$/u.test(before) && /^\p{Lu}\P{Lu}|\p{Lo}/u.test(name)
      ? onNextLine(mention, end)
      : []
  const start = end + gap.length
  const word = (matchAt(WORD, text, start)?.[0] ?? '').replace(/[.,;*。]{1,3}$/, '')
  const endsLine = /^;?[ \t]*(?:\r?\n|$)/.test(text.slice(start + word.length, start + word.length + 40))
  const isFlag = /^--?\p{L}/u.test(name) && /(?:^|\s)$/.test(before) && !/^-|^[A-Z_]+$/.test(word) && gap === ' '
  const isDirective =
    endsLine && /^\s*(?:ENV |ARG |setx? |setenv )?$|\blogin \S+ $/.test(before) && !/^\p{Lu}\p{Ll}+$/u.test(name)
  const isCertain = dialect !== 'code' && !saying && (isFlag || isDirective) && !isSentence(` ${word}`)
  const isLikely =
    looksLikeKey(word) || (saying !== undefined && word.length >= 6 && (isMixed(word) || /^\d+$/.test(word)))
  const isSecret = isCertain || (isLikely && (saying !== undefined || isGenerated(word)))
  return isSecret && !isCode(word, 'prose') && isSecretLiteral(name, word, meaning)
    ? [{ start, end: start + word.length }]
    : []
}

/** A generated value is masked whatever stands between it and its name. */
function nearby({ text, name, end }: Mention): Range[] {
  if (/(?:keys?|pin|salt|auth)$/i.test(name) && !/api|secret/i.test(name)) return []
  const [start = 0, stop = 0] = matchAt(NEARBY, text, end)?.indices?.groups?.value ?? []
  const value = text.slice(start, stop).replace(/[.)}\]]{1,3}$/, '')
  return isGenerated(value) && isSecretLiteral(name, value, 'maybe') ? [{ start, end: start + value.length }] : []
}

export function* assignmentSpans(text: string, dialect: Dialect): Generator<Span> {
  let maskedTo = 0
  for (const mention of mentionsIn(text, dialect)) {
    if (mention.end < maskedTo) continue
    const assignment = matchAt(ASSIGNMENT, text, mention.end)
    const sign =
      assignment?.[0].endsWith(' =') || assignment?.[0].endsWith('= ') ? ' = ' : (assignment?.groups?.sign ?? '')
    // In `a ? "password" : "text"`, the colon assigns nothing.
    const isChoice = sign === ':' && /\? ?["'`]?[\w. ]*$/.test(mention.before)
    const own =
      assignment && !isChoice ? assigned(mention, mention.end + assignment[0].length, sign) : unsigned(mention)
    const beside = own.length > 0 ? own : quoted(mention, siblingLiteral(text, mention.before, mention.end))
    for (const { start, end } of beside.length > 0 ? beside : nearby(mention)) {
      if (start >= mention.end) maskedTo = own.length > 0 ? end : maskedTo
      yield { kind: 'password', start, end }
    }
  }
}
