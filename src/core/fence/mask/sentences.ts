// Secrets that a sentence states: "The password is sunshine", "Log in with the password hunter2".
import { matchAt } from './literals.ts'
import { bareSpans, literalAfter, type NameMention, PURPOSE, quotedSpans } from './mentions.ts'
import { meaningOf } from './names.ts'
import { isCode, isGenerated, isMixed, isSentence, looksLikeKey, type Span } from './values.ts'

const alternatives = (words: string): string => words.trim().split(/\s+/).join('|').replaceAll('_', ' ')

const CHANGED = alternatives('changed set reset updated rotated')
const IS = alternatives('is was will_be has_been remains stays es era será é è ist lautet est är jest')
const ADVERB = alternatives('now still currently just always simply ahora agora jetzt maintenant')
const VERB = `(?:${IS})(?: (?:${ADVERB}))?(?: (?:${CHANGED}) to)?|(?:${CHANGED}|defaults) to`
const GAP = String.raw`:?(?: |\s{0,3}\n\s{0,20})\*{0,2}`
const SAYING = new RegExp(`(?:${PURPOSE})?(?:(?: (?:${VERB})|['’]s)${GAP}|[是为は] ?)`, 'iuy')
const DASH = / [-–—] |[ .]{5,80}/y
/** "I changed the password to", on both sides of the name. */
const CHANGING = /\b(?:changed?|set|reset|updated?) (?!your )(?:[\p{L}'’]+ ){0,3}$/iu
const TO = new RegExp(`(?:${PURPOSE})? to${GAP}`, 'iuy')
/** "With the password" or "user ana, password", before the name. */
const USING =
  /\b(?:with |using |con |com |mit |avec |(?:user|username|usuario|as) \S+(?:, | and | y | \())(?:(?:the|la|a|dem|le) )?$/i
/** "Use X as the password" and "X is the password", before the name. */
const STATED_FIRST =
  /(?:^|\s)([Uu]s[ea] )?(["'`]?)([^\s"'`]{4,100})\2 (?:as|is|como|es) (?:the|your|our|my|la) (?:\p{L}+ )?$/du

const PASSWORD = /(?:password|passphrase|contraseña|senha|passwort|passe)$/i
const WORD = /[^\s"'`。，、\p{sc=Hiragana}]+/uy
const CLAUSE_END =
  /\*{0,2}(?:[.,;!)。](?:\s|$)|[ \t]*(?:\r?\n|$)| \|| (?:and|but|for|until|if|on|since|now|today|yesterday|y|e|und|et|[-–—])[ .]| \(|です)/y

/** What is said about a password, and so is not one: participles, adverbs, and the usual adjectives. */
const PREDICATE = new RegExp(
  `^(?:.{2,}(?:ed|ly|[ai]ble|less|ive|ful|[ai]d[oa]s?|ée?|mente|lich|ig)|.{4,}ing|ge.+t|(?:per|case|read|one|single|user)-.+|(?:in|un|non-?)?(?:${alternatives(`
    correct valid known safe secure set sent shown given chosen taken written forgotten lost kept built read met meant found done
    necessary sufficient important different present secret private public personal unique random mandatory temporary
    permanent blank wrong right weak strong short long new old bad good fine okay ready simple easy hard complex common clear
    plain plaintext same that this these those here there below above over out gone being what which why how not also only
    something anything nothing everything one mine yours ours enough stale equal identical similar opaque current absent
    confidential critical essential crucial vital static constant numeric alphanumeric due use login access instead again first somewhere elsewhere
    correct[oa] obligatori[oa] obrigatóri[oa] necesari[oa] segur[oa] débil fuerte larga corta nueva igual esta otra opcional
    falsch leer richtig sicher kurz lang obligatoire requis faux vide invalide errata`)}))$`,
  'iu',
)

/** Whether a plain word that follows a name is its value, and not a remark on it. */
export function isStatedWord(name: string, word: string): boolean {
  if (isGenerated(word)) return true
  const isRemark = PREDICATE.test(word) || isSentence(` ${word}`) || meaningOf(`password ${word}`, 'prose') !== 'secret'
  // A token is never a plain word, and an abbreviation such as JWT says what kind of thing it is.
  return word.length > 3 && !isRemark && !/tokens?$/i.test(name) && !/^[A-Z]{2,5}$/.test(word)
}

/** The names of hashes and encodings, and sizes. */
const TECHNICAL = /^(?:(?:argon|pbkdf|oauth|base|latin|uint|blake|sha|utf|aes)-?\d{1,3}[a-z]{0,2}|\d+-[a-z]+)$/i

/** A key, or a word with a number after it. */
const isChosen = (word: string): boolean => looksLikeKey(word) || /^\p{L}{4,}\d+[!@#$%&*]*$/iu.test(word)

function verbAfter({ text, dialect, before, end }: NameMention): RegExp | undefined {
  if (CHANGING.test(before) && matchAt(TO, text, end)) return TO
  if (dialect === 'prose' && matchAt(DASH, text, end)) return DASH
  return matchAt(SAYING, text, end) ? SAYING : undefined
}

/** The value that a sentence gives after its name. */
export function statedSpans(mention: NameMention): Span[] {
  const { text, name, before, end, dialect } = mention
  const verb = verbAfter(mention)
  const quoted = verb && literalAfter(verb, text, end)
  if (quoted) return quotedSpans(mention, quoted)

  const gap = matchAt(verb ?? / /y, text, end)?.[0]
  if (!gap) return []
  const start = end + gap.length
  const word = (matchAt(WORD, text, start)?.[0] ?? '').replace(/[.,;*)]{1,4}$/, '')
  if (TECHNICAL.test(word)) return []
  const isUsed = USING.test(before) && PASSWORD.test(name)
  const meaning = isUsed ? 'secret' : mention.meaning
  const isProse = dialect !== 'code' || /(?:^\s*\*|#|\/\/) /.test(before)
  const isStated = meaning === 'secret' && isProse

  const endsClause = matchAt(CLAUSE_END, text, start + word.length) !== null
  const isPlain = isStated && (verb !== undefined || isUsed) && endsClause && isStatedWord(name, word)
  const hasDigits = word.length >= 6 && (isMixed(word) || /^\d+$/.test(word))
  const isLikely = verb ? isChosen(word) || hasDigits : isStated && isChosen(word)
  return (isPlain || isLikely) && !isCode(word, 'prose') ? bareSpans({ ...mention, meaning }, word, start) : []
}

/** The value that a sentence gives before its name. */
export function statedFirstSpans(mention: NameMention): Span[] {
  const stated = STATED_FIRST.exec(mention.before)
  if (!stated || !matchAt(CLAUSE_END, mention.text, mention.end)) return []
  const [, use, quote, word = ''] = stated
  const isPlain = Boolean(use || quote) && isStatedWord(mention.name, word)
  return isPlain || isChosen(word) ? bareSpans(mention, word, mention.beforeAt + (stated.indices?.[3]?.[0] ?? 0)) : []
}
