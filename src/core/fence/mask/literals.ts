// Reads quoted strings and bracketed lists, as most languages write them.

export interface Literal {
  readonly value: string
  readonly start: number
  readonly end: number
  /** Where the text goes on, past the closing quote. */
  readonly next: number
}

/** How far a string of several lines, or a list, is followed. */
const REACH = 20_000

const OPENING = /(?:[bruflLN@]{1,2}|r#)?("""|'''|\\"|&quot;|["'`“‘«])|<<[<~-]?["']?([A-Z]{2,20})["']?\r?\n/y
const CLOSING: Readonly<Record<string, string>> = { '“': '”', '‘': '’', '«': '»' }
const ONE_LINE = { '"': /(?:\\.|""(?=\w)|[^"\\\n]){0,20000}(?=")/y, "'": /(?:\\.|''(?=\w)|[^'\\\n]){0,20000}(?=')/y }

/** The match of a sticky pattern at a position, or of a global one from there on. */
export function matchAt(pattern: RegExp, text: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position
  return pattern.exec(text)
}

/** The quoted string, or here-document, that opens at this position. */
export function literalAt(text: string, position: number): Literal | undefined {
  const opening = matchAt(OPENING, text, position)
  if (!opening) return undefined
  const start = position + opening[0].length
  const quote = opening[1] ?? opening[2] ?? ''
  const closing = CLOSING[quote] ?? quote
  const escaped = quote === '"' || quote === "'" ? matchAt(ONE_LINE[quote], text, start) : null
  const length = escaped ? escaped[0].length : text.slice(start, start + REACH).indexOf(closing)
  const value = text.slice(start, start + length)
  const mayBreakLines = opening[2] !== undefined || /^(?:"""|'''|`)$/.test(quote)
  if (length < 0 || (!mayBreakLines && value.includes('\n'))) return undefined
  return { value, start, end: start + length, next: start + length + closing.length }
}

export interface ListItem {
  readonly start: number
  readonly text: string
}

const MAX_LIST = 2000
const MAX_DEPTH = 4
const LIST_MARK = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[()[\]{},]/g

/** The items of the list whose bracket opens at this position, and where the text goes on. */
export function listAt(text: string, position: number): { items: ListItem[]; next: number } | undefined {
  const inside = position + 1
  const items: ListItem[] = []
  let start = inside
  let depth = 0
  for (const { 0: mark, index } of text.slice(inside, inside + MAX_LIST).matchAll(LIST_MARK)) {
    if ('([{'.includes(mark) && ++depth > MAX_DEPTH) break
    if (depth === 0 && ',)]}'.includes(mark)) {
      const item = text.slice(start, inside + index).trimStart()
      items.push({ start: inside + index - item.length, text: item.trimEnd() })
      start = inside + index + 1
      if (mark !== ',') return { items, next: start }
    } else if (')]}'.includes(mark)) depth--
  }
  return undefined
}

/** What only converts the string inside it, such as `String::from(`, `[]byte(` or `Buffer.from(`. */
const WRAPPER =
  /(?:\(\s*|\{(?=(["'])[^"'\n]{1,300}\1\})|(?:new )?(?:md5|MD5|sha1|SHA1|crypt|\[\]byte|Some|String(?:::from)?|str|bytes|Buffer\.from|Secret\w{0,10}(?:::new|::from)?|sensitive|atob|ptr|aws\.String|_T|TEXT|ref|useState)\(\s*){0,3}/y

/** The string that is the whole value at this position, however it is wrapped. */
export function wrappedLiteralAt(text: string, position: number): Literal | undefined {
  return literalAt(text, position + (matchAt(WRAPPER, text, position)?.[0].length ?? 0))
}
