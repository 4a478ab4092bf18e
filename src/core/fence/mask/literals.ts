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

/** The marks that open a string and are not the ones that close it. */
const CLOSING: Readonly<Record<string, string>> = {
  ...{ '“': '”', '„': '“', '‘': '’', '«': '»', '「': '」' },
  ...{ 'R"(': ')"', '%q(': ')', '%q{': '}', 'q(': ')', 'q{': '}', '<<"': '"' },
}
const PAIRED = Object.keys(CLOSING)
  .map((mark) => mark.replace(/[({]/, '\\$&'))
  .join('|')
const QUOTE = /"""|'''|''(?=\w+'')|\\"|&quot;|["'`]/.source
const HERE_DOCUMENT = /<<[<~-]?["']?([A-Z]{2,20})["']?\r?\n/.source
const OPENING = new RegExp(`(?:[bruflLN@]{1,2}|r#)?(${PAIRED}|${QUOTE})|${HERE_DOCUMENT}`, 'y')

const COMMENT = /\/\*(?:(?!\*\/)[\s\S]){0,300}\*\/|(?<=[\s,(])(?:\/\/|#|--) [^\n]{0,300}\n/.source
/** Any comments, with the spaces around them. */
export const COMMENTS = `(?:\\s{0,200}(?:${COMMENT})){0,9}\\s{0,200}`
const LEADING_COMMENTS = new RegExp(COMMENTS, 'y')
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
const LIST_MARK = new RegExp(String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|${COMMENT}|[()[\]{},]`, 'g')

/** Where the text goes on after any spaces and comments. */
function pastComments(text: string, position: number): number {
  return position + (matchAt(LEADING_COMMENTS, text, position)?.[0].length ?? 0)
}

/** The items of the list whose bracket opens at this position, and where the text goes on. */
export function listAt(text: string, position: number): { items: ListItem[]; next: number } | undefined {
  const inside = position + 1
  const items: ListItem[] = []
  let start = inside
  let depth = 0
  for (const { 0: mark, index } of text.slice(inside, inside + MAX_LIST).matchAll(LIST_MARK)) {
    if ('([{'.includes(mark) && ++depth > MAX_DEPTH) break
    if (depth === 0 && ',)]}'.includes(mark)) {
      const item = text.slice(pastComments(text, start), inside + index)
      items.push({ start: inside + index - item.length, text: item.trimEnd() })
      start = inside + index + 1
      if (mark !== ',') return { items, next: start }
    } else if (')]}'.includes(mark)) depth--
  }
  return undefined
}

/** What only converts the string inside it, such as `String::from(`, `[]byte(` or `Buffer.from(`. */
const WRAPPER =
  /(?:\(|<string>|\{(?=(["'])[^"'\n]{1,300}\1\})|(?:new )?(?:md5|MD5|sha1|SHA1|crypt|\[\]byte|Some|String(?:::from)?|str|bytes|Buffer\.from|Secret\w{0,10}(?:::new|::from)?|sensitive|atob|ptr|aws\.String|_T|TEXT|ref|useState)\(){0,3}/y

/** The string that is the whole value at this position, however it is wrapped, and whatever comments come first. */
export function wrappedLiteralAt(text: string, position: number): Literal | undefined {
  const start = /^(?:\/[/*]|#)/.test(text.slice(position, position + 2)) ? pastComments(text, position) : position
  const wrapper = matchAt(WRAPPER, text, start)?.[0] ?? ''
  return literalAt(text, wrapper ? pastComments(text, start + wrapper.length) : start)
}
