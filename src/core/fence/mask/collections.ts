// Secrets that have no name of their own, and are gathered under one: a map or a heading called "passwords", or a file.
import { basename } from 'node:path'
import { listAt, literalAt, matchAt } from './literals.ts'
import type { NameMention } from './mentions.ts'
import { dialectOf, isPlural, type Meaning, meaningOf } from './names.ts'
import { isStatedWord } from './sentences.ts'
import { isCode, isSecretLiteral, type Span } from './values.ts'

/** Under a secret's name, these describe it. */
export const DESCRIBING = new RegExp(
  `^(?:${[
    'name|type|id|key|file|path|description|title|label|format|pattern|\\$ref|in|env|environment|user(?:name)?|login|email',
    'host|port|url|region|profile|mode|method|provider|source|driver|scope|owner|status|notes?|version|license|integrity|checksum',
    '.*(?:Name|Ref|Id|_name|_field|_text|_id)',
  ].join('|')})$`,
)

const OPENS_MAP = /["']?(?:: [\w<>[\], ]{1,40}(?= =))? ?(?::?=|=>|:) ?(?:(?:array|dict|map\[string\]string)?[({[])/y
const MAP_KEY = /([\w.@-]{1,80})["']?\s{0,20}(?:=>|[:=])\s{0,20}(?=["'])/g
const ENDS_HEADING = /[:*\]]{0,3}[ \t]*\r?\n(?:[-=]{4,80}\r?\n)?(?:[ \t]*\r?\n)?/y
const ENTRY_LINE =
  /[ \t]{0,40}(?:[-*] )?([\p{L}\d][\p{L}\d .@_-]{0,60}?)(?:: | ?= ?)["'`]?([^\s"'`]{4,200})["'`]?[ \t]*(?:\r?\n|$)/duy

function judged(name: string, meaning: Meaning, key: string, value: string, start: number): Span[] {
  const isSecret = !DESCRIBING.test(key.toLowerCase()) && isSecretLiteral(name, value, meaning)
  return isSecret ? [{ kind: 'password', start, end: start + value.length }] : []
}

/** `PASSWORDS = {"ana": "…"}`, in the languages that we have no parser for. */
function* mapEntries({ text, name, meaning, end }: NameMention): Generator<Span> {
  const inside = end + (matchAt(OPENS_MAP, text, end)?.[0].length ?? 0)
  const map = inside > end ? listAt(text, inside - 1) : undefined
  for (const { 0: lead, 1: key = '', index } of text.slice(inside, map?.next ?? inside).matchAll(MAP_KEY)) {
    const literal = literalAt(text, inside + index + lead.length)
    if (literal) yield* judged(name, meaning, key, literal.value, literal.start)
  }
}

/** The value in a line such as `- wiki: hunter2`. */
function lineSpans(name: string, line: RegExpExecArray | null): Span[] {
  const [, key = '', value = ''] = line ?? []
  const isValue = isStatedWord(name, value) && !isCode(value, 'prose')
  return isValue ? judged(name, 'likely', key, value, line?.indices?.[2]?.[0] ?? 0) : []
}

export function* entrySpans(mention: NameMention): Generator<Span> {
  const { text, name, meaning, dialect, before, end } = mention
  if (meaning === 'maybe' || !isPlural(name)) return
  yield* mapEntries(mention)
  const heading = dialect !== 'code' && /^[#*[ ]*(?:\p{L}+ ){0,2}$/u.test(before) && matchAt(ENDS_HEADING, text, end)
  let line = heading ? matchAt(ENTRY_LINE, text, end + heading[0].length) : null
  for (; line; line = matchAt(ENTRY_LINE, text, line.index + line[0].length)) yield* lineSpans(name, line)
}

/** The secret's name that a file has for its own, as `db_password.txt` and `secrets.yml` have. */
export function secretNameOf(file: string): string | undefined {
  const name = basename(file).replace(/\.(?:txt|ya?ml|ini|conf|properties)$/i, '')
  const isPlain = dialectOf(file) !== 'code' && !/.\./.test(name)
  return isPlain && (meaningOf(name, 'prose') ?? 'maybe') !== 'maybe' ? name : undefined
}

/** Such a file holds one secret and nothing else, or a list of them. */
export function* fileSpans(text: string, file: string): Generator<Span> {
  const name = secretNameOf(file)
  if (!name) return
  const whole = text.trim()
  if (!/\s/.test(whole)) yield* judged(name, 'secret', '', whole, text.indexOf(whole))
  if (!isPlural(name)) return
  for (const { index } of text.matchAll(/^/gm)) yield* lineSpans(name, matchAt(ENTRY_LINE, text, index))
}
