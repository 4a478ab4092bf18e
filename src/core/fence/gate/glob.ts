// Git's wildcards, as https://git-scm.com/docs/gitignore describes them. Matching keeps the set of positions that the
// pattern has reached, so no pattern can make it backtrack.

const STAR = Symbol('anything within one name')
const FOLDERS = Symbol('any number of folders')
const REST = Symbol('anything at all')

/** A string is literal text, and an expression stands for one character. */
type Token = string | RegExp | typeof STAR | typeof FOLDERS | typeof REST
export type Glob = readonly Token[]

const CLASSES: Readonly<Record<string, string>> = {
  alnum: '0-9A-Za-z',
  alpha: 'A-Za-z',
  blank: ' \\t',
  cntrl: '\\0-\\x1f\\x7f',
  digit: '0-9',
  graph: '!-~',
  lower: 'a-z',
  print: ' -~',
  punct: '!-/:-@[-`{-~',
  space: ' \\t\\n\\r',
  upper: 'A-Z',
  xdigit: '0-9A-Fa-f',
}

/** One member of a bracket: a class, or a character with perhaps the end of its range. */
const MEMBER = /\[:([^\]]*):\]|(?:\\(.)|([^\\]))(?:-(?:\\(.)|([^\\\]])))?/sy
const hex = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`

/** Reads the bracket that opens at `start`. */
function bracketAt(pattern: string, start: number): { token: RegExp; end: number } | undefined {
  const negated = pattern[start + 1] === '!' || pattern[start + 1] === '^'
  let at = start + (negated ? 2 : 1)
  let members = ''
  do {
    MEMBER.lastIndex = at
    const [whole, name, escaped, plain, escapedLast, plainLast] = MEMBER.exec(pattern) ?? []
    if (!whole || (name !== undefined && !Object.hasOwn(CLASSES, name))) return undefined
    const first = escaped ?? plain ?? ''
    const last = escapedLast ?? plainLast ?? first
    members += name ? CLASSES[name] : last > first ? `${hex(first)}-${hex(last)}` : hex(first)
    at += whole.length
  } while (pattern[at] !== ']')
  return { token: new RegExp(`(?!/)[${negated ? '^' : ''}${members}]`), end: at + 1 }
}

const PIECE = /\*+|\\.|[^*?[\\]+|./sy

/**
 * Gives undefined for a pattern that git would never match, such as one with an open bracket. Older versions of git
 * let the stars of `a**` span folders, as they do after a slash; `wide` reads them that way.
 */
export function parseGlob(pattern: string, wide: boolean): Glob | undefined {
  const tokens: Token[] = []
  const firstWildcard = pattern.search(/[*?[\\]/)
  for (let at = 0; at < pattern.length; ) {
    PIECE.lastIndex = at
    const piece = PIECE.exec(pattern)?.[0] ?? ''
    let end = at + piece.length
    if (piece === '\\') return undefined
    if (piece === '[') {
      const bracket = bracketAt(pattern, at)
      if (!bracket) return undefined
      tokens.push(bracket.token)
      end = bracket.end
    } else if (piece.startsWith('*')) {
      const spansFolders = piece.length > 1 && (at === 0 || pattern[at - 1] === '/' || (wide && at === firstWildcard))
      if (spansFolders && pattern[end] === '/') {
        tokens.push(FOLDERS)
        end++
      } else tokens.push(spansFolders && end === pattern.length ? REST : STAR)
    } else tokens.push(piece === '?' ? /[^/]/ : piece.replace(/^\\/, ''))
    at = end
  }
  return tokens
}

/** Where a token can end, in rising order, given where it can start. */
function advance(token: Token, text: string, starts: readonly number[]): number[] {
  if (typeof token === 'string') return starts.filter((at) => text.startsWith(token, at)).map((at) => at + token.length)
  if (token instanceof RegExp) return starts.filter((at) => token.test(text.charAt(at))).map((at) => at + 1)
  if (token === REST) return [text.length]
  const ends: number[] = []
  let next = 0
  for (let at = starts[0] ?? 0; at <= text.length; at++) {
    const isStart = starts[next] === at
    if (isStart) next++
    const afterSlash = text[at - 1] === '/'
    const goesOn = token === FOLDERS ? afterSlash : !afterSlash && ends.at(-1) === at - 1
    if (isStart || goesOn) ends.push(at)
  }
  return ends
}

export function matchesGlob(glob: Glob, text: string): boolean {
  let ends = [0]
  for (const token of glob) {
    ends = advance(token, text, ends)
    if (ends.length === 0) return false
  }
  return ends.at(-1) === text.length
}

/** Pieces of text that every match holds. */
export function literalsOf(glob: Glob): string[] {
  return glob.filter((token) => typeof token === 'string')
}

/** The pattern that matches this very path. */
export function escapeGlob(path: string): string {
  return path.replace(/[*?[\]\\]|^[!#]| $/g, '\\$&')
}
