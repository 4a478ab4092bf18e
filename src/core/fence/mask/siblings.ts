// A value that stands beside its name within one pair of brackets, in the languages that we have no parser for.
import { type Literal, matchAt, wrappedLiteralAt } from './literals.ts'

const REACH = 800
/** `name = "DB_PASSWORD"` or `option("--password"`, up to the name. */
const NAMED_AS_VALUE = /(?:(?:name|key|id|env|var|variable)["']?\s*(?:=>|[:=])\s*|\w\((?:["']-\w["'], ?)?)["']$/i
/** `variable "password" {`, `password: {`, `password = Field(` or `[password]`, from the end of the name. */
const OPENS_BLOCK = /["']?(?:: ?\w+(?= =))? ?(?:=>|[:=])? ?(?:\{|[\w.]{1,40}\()|\]\r?\n/y
const VALUE_FIELD = /\b(?:value|val|default(?:_?value)?|secret_string|plaintext)["']?\s*(?:=>|[:=])\s*/iy

/** How far the bracket around a position reaches, one way. A section of TOML or INI counts as one. */
function edge(text: string, position: number, step: 1 | -1): number {
  const [opening, closing] = step === 1 ? ['([{', ')]}'] : [')]}', '([{']
  let depth = 0
  let at = position
  for (; text[at] !== undefined && Math.abs(at - position) < REACH; at += step) {
    const character = text[at] as string
    if (character === '[' && (text[at - 1] ?? '\n') === '\n') break
    if (opening.includes(character)) depth++
    else if (closing.includes(character) && --depth < 0) break
  }
  return at
}

function valueBetween(text: string, from: number, to: number): Literal | undefined {
  let depth = 0
  for (let at = from; at < to; at++) {
    const character = text[at] as string
    if ('([{'.includes(character)) depth++
    else if (')]}'.includes(character)) depth = Math.max(0, depth - 1)
    const field = depth === 0 && 'vdspVDSP'.includes(character) ? matchAt(VALUE_FIELD, text, at) : null
    if (field) return wrappedLiteralAt(text, at + field[0].length)
  }
  return undefined
}

/** `before` is the start of the name's line, and `end` is where the name ends. */
export function siblingLiteral(text: string, before: string, end: number): Literal | undefined {
  const block = matchAt(OPENS_BLOCK, text, end)
  if (block) {
    const inside = end + block[0].length
    return valueBetween(text, inside, edge(text, inside, 1))
  }
  if (!NAMED_AS_VALUE.test(before)) return undefined
  const [from, to] = [edge(text, end, -1), edge(text, end, 1)]
  // With no bracket around it, this is YAML or XML, whose parsers know better.
  if (!'([{'.includes(text[from] ?? ' ')) return undefined
  return valueBetween(text, end, to) ?? valueBetween(text, from + 1, end)
}
