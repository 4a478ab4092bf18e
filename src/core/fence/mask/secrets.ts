import { withOriginals } from '../gate/copies.ts'
import { namedSpans } from './assignments.ts'
import { CALL_HINT, callSpans } from './calls.ts'
import { fileSpans, secretNameOf } from './collections.ts'
import { dialectOf, NAME_HINT, NAMES_SECRET, SHEET } from './names.ts'
import { SHAPE_HINT, shapeSpans } from './shapes.ts'
import { isGenerated, type SecretKind, type Span } from './values.ts'

declare module '../../errors.ts' {
  interface ErrorDetails {
    /** The first hit, and then all of them. A file that is refused for where it lies has no `hits`. */
    holds_secret: { kind: SecretKind | 'vault' | 'hard_link'; place: string; line?: number; hits?: SecretHit[] }
  }
}

export interface FoundSecret {
  readonly kind: SecretKind
  readonly line?: number
}

export interface SecretHit extends FoundSecret {
  readonly place: string
  /** False in a label, and in a file that is not plain text. */
  readonly maskable: boolean
}

export type { SecretKind }

export const MASK = '[masked]'

/** How each token that secretlint knows begins. A text with none of these does not pay for loading it. */
const TOKEN_HINT =
  '(?:A3T|AKIA|AGPA|AIDA|AROA|AIPA|ANPA|ANVA|ASIA|npm_|xox[a-z]-|xapp-|gsk_|hf_|lin_api_|ntn_|SG[.]|shp[a-z]{2}_|gh[pousr]_|' +
  'github_pat_|glpat-|glc_|glsa_|ops_ey|hv[sbr][.]|vc[piark]_|dapi|dckr_pat_|figd_|sk-)[A-Za-z0-9_+/.-]{12}|hooks[.]slack[.]com'

/**
 * Nothing is masked in a file unless one of its lines matches this, ignoring case, or it `isNamedAsSecret`. It is
 * valid for ripgrep too, which so finds every other file that may have a mask.
 */
export const SECRET_HINT = [NAME_HINT, SHAPE_HINT, CALL_HINT, TOKEN_HINT].join('|')

export const isNamedAsSecret = (file: string): boolean => withOriginals(file).some(secretNameOf)

const MAY_HOLD_TOKEN = new RegExp(TOKEN_HINT)
const MAY_LOG_IN = new RegExp(CALL_HINT, 'i')
const INSIDE_WORD = /^[\p{L}\p{N}\p{M}]{2}$/u
const MAX_REPEATED = 200
/** With and without the punctuation that may be part of a secret, or of the sentence around it. */
const WORDS = [/[\w+-]{4,200}/g, /[^\s"'`]{4,200}/g]

/** Each kind of rule runs only behind its part of the hint. */
async function ruleSpans(text: string, file: string): Promise<Span[]> {
  const dialect = dialectOf(file)
  const found: Iterable<Span>[] = [shapeSpans(text), fileSpans(text, file)]
  if (MAY_HOLD_TOKEN.test(text)) found.unshift(await (await import('./secretlint.ts')).tokenSpans(text))
  const namesSecret = NAMES_SECRET.test(text)
  if (namesSecret) {
    const { structureSpans } = await import('./parsers.ts')
    found.push(namedSpans(text, dialect), await structureSpans(text, file, dialect))
  }
  if (namesSecret || MAY_LOG_IN.test(text)) found.push(callSpans(text))
  return found.flatMap((spans) => [...spans])
}

/** A copy such as `secrets.yml.bak` is masked as its original would be, too. One name of each kind is enough. */
function namesToMaskBy(file: string): string[] {
  const kindOf = (name: string): string => [dialectOf(name), SHEET.test(name), secretNameOf(name)].join()
  return [...new Map(withOriginals(file).map((name) => [kindOf(name), name])).values()]
}

const valuesOf = (text: string, spans: readonly Span[]): string[] =>
  spans.map(({ start, end }) => text.slice(start, Math.min(end, start + MAX_REPEATED + 1)))

/** Where the text repeats a known secret with no name. */
function repeats(text: string, known: readonly string[]): Span[] {
  const secrets = new Set(known)
  const again: Span[] = []
  for (const pattern of secrets.size > 0 ? WORDS : [])
    for (const { 0: word, index } of text.matchAll(pattern))
      if (secrets.has(word)) again.push({ kind: 'password', start: index, end: index + word.length })
  return again
}

/** In order, and with no overlaps. No word is left half masked, so none that is searched for can lie partly in a secret. */
async function secretSpans(text: string, file: string, source = ''): Promise<Span[]> {
  // Old Macs end a line with a lone CR. A LF in its place keeps every position.
  const lines = text.replace(/\r(?!\n)/g, '\n')
  const spans = (await Promise.all(namesToMaskBy(file).map((name) => ruleSpans(lines, name)))).flat()
  // To mask every use of a plain word would give it away, so only a generated one is followed through its own text.
  const known = valuesOf(text, spans)
    .filter(isGenerated)
    .concat(valuesOf(source, await ruleSpans(source, file)))
  const splitsWord = (position: number): boolean => INSIDE_WORD.test(text.slice(position - 1, position + 1))
  const merged: { kind: SecretKind; start: number; end: number }[] = []
  for (const span of spans.concat(repeats(text, known)).sort((one, other) => one.start - other.start)) {
    const last = merged.at(-1)
    let { start, end } = span
    if (last && end <= last.end) continue
    while (start > (last?.end ?? 0) && splitsWord(start)) start--
    while (splitsWord(end)) end++
    if (last && start <= last.end) last.end = end
    else merged.push({ kind: span.kind, start, end })
  }
  return merged
}

/**
 * Every line keeps its number, and a mask says nothing of the length of what it hides. The name of the file, if there
 * is one, says whether a bare word is a literal or a variable. If the text was extracted from a `source`, such as HTML,
 * what is secret there is masked here too.
 */
export async function maskSecrets(text: string, file = '', source = ''): Promise<string> {
  let masked = ''
  let position = 0
  for (const { start, end } of await secretSpans(text, file, source)) {
    masked += text.slice(position, start) + text.slice(start, end).replace(/\S[^\r\n]*/g, MASK)
    position = end
  }
  return masked + text.slice(position)
}

export async function findSecrets(text: string, file = ''): Promise<{ kind: SecretKind; line: number }[]> {
  let line = 1
  let position = 0
  return (await secretSpans(text, file)).map(({ kind, start }) => {
    line += text.slice(position, start).split('\n').length - 1
    position = start
    return { kind, line }
  })
}
