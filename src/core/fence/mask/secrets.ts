import { BridgeError } from '../../errors.ts'
import { COLUMN_HINT, columnSpans } from './secret-columns.ts'
import { RULE_HINT, ruleSpans, type SecretKind, type Span } from './secret-rules.ts'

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

/** Some line of any text that holds a secret matches this, ignoring case. It is valid for ripgrep too. */
export const SECRET_HINT = `${RULE_HINT}|${COLUMN_HINT}|${TOKEN_HINT}`

const mayHoldToken = new RegExp(TOKEN_HINT)

/** No word is left half masked, so none that is searched for can lie partly in a secret. */
function toWholeWords(text: string, { kind, start, end }: Span): Span {
  const joins = (position: number): boolean => /^[\p{L}\p{N}\p{M}]{2}$/u.test(text.slice(position - 1, position + 1))
  while (joins(start)) start--
  while (joins(end)) end++
  return { kind, start, end }
}

/** In order, and with no overlaps. */
async function secretSpans(text: string): Promise<Span[]> {
  const tokens = mayHoldToken.test(text) ? await (await import('./secretlint.ts')).tokenSpans(text) : []
  const merged: Span[] = []
  const spans = [...tokens, ...ruleSpans(text), ...columnSpans(text)].map((span) => toWholeWords(text, span))
  for (const span of spans.sort((one, other) => one.start - other.start)) {
    const last = merged.at(-1)
    if (last && span.start <= last.end) merged[merged.length - 1] = { ...last, end: Math.max(last.end, span.end) }
    else merged.push(span)
  }
  return merged
}

/** Every line keeps its number, and a mask says nothing of the length of what it hides. */
export async function maskSecrets(text: string): Promise<string> {
  let masked = ''
  let position = 0
  for (const { start, end } of await secretSpans(text)) {
    masked += text.slice(position, start) + text.slice(start, end).replace(/\S[^\r\n]*/g, MASK)
    position = end
  }
  return masked + text.slice(position)
}

export async function findSecrets(text: string): Promise<{ kind: SecretKind; line: number }[]> {
  let line = 1
  let position = 0
  return (await secretSpans(text)).map(({ kind, start }) => {
    line += text.slice(position, start).split('\n').length - 1
    position = start
    return { kind, line }
  })
}

/** `place` is `question`, `message`, `answer`, `note` or `case`, which the faces translate, or else a file's name. */
export async function refuseSecrets(text: string, place: string): Promise<void> {
  const [found] = await findSecrets(text)
  if (found) throw new BridgeError('holds_secret', { ...found, place })
}
