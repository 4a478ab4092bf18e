// A value that stands beside its name within one pair of brackets, in the languages that we have no parser for.
import { type Literal, matchAt, wrappedLiteralAt } from './literals.ts'
import type { NameMention } from './mentions.ts'

const REACH = 800
/** `name = "DB_PASSWORD"` or `option("--password"`, up to the name. */
const NAMED_AS_VALUE = /(?:(?:name|key|id|env|var|variable)["']?\s*(?:=>|[:=])\s*|\w\((?:["'][\w-]+["'], ?)?)["']$/i
/** `variable "password" {`, `password: {`, `password = Field(` or `[password]`, from the end of the name. */
const OPENS_BLOCK = /["']?(?:: ?\w+(?= =))? ?(?:=>|[:=])? ?(?:\{|[\w.]{1,40}\()|\]\r?\n/y
/** Terraform marks a variable so, whatever its name. */
const IS_MARKED = / *= true\b/y
const VALUE_FIELD = /\b(?:value|val|default(?:_?value)?|fallback|secret_string|plaintext)["']?\s*(?:=>|[:=])\s*/gi
/** A section of TOML or INI ends at the next. */
const BRACKET = /\n\[|[()[\]{}]/g

/** The value's field that lies nearest to a position, one way, within the same brackets and no deeper. */
function valueFrom(text: string, position: number, step: 1 | -1): Literal | undefined {
  const from = step === 1 ? position : Math.max(0, position - REACH)
  const part = text.slice(from, step === 1 ? position + REACH : position)
  const fields = [...part.matchAll(VALUE_FIELD)]
  if (fields.length === 0) return undefined
  const marks = [...fields, ...part.matchAll(BRACKET)].sort((one, other) => (one.index - other.index) * step)
  const deeper = step === 1 ? '([{' : ')]}'
  let depth = 0
  for (const { 0: mark, index } of marks) {
    if (mark === '\n[' || depth < 0) break
    if (mark.length === 1) depth += deeper.includes(mark) ? 1 : -1
    else if (depth === 0) return wrappedLiteralAt(text, from + index + mark.length)
  }
  return undefined
}

export function siblingLiteral({ text, name, before, end }: NameMention): Literal | undefined {
  const block = matchAt(OPENS_BLOCK, text, end)
  if (block) return valueFrom(text, end + block[0].length, 1)
  const isMarked = name === 'sensitive' && matchAt(IS_MARKED, text, end)
  // YAML and XML have no brackets around their records, and their parsers know better.
  const isParsed = /^[\s-]*\w+: ["']$|<[^>]*$/.test(before) && !/^["'],/.test(text.slice(end, end + 2))
  const isNamed = !isParsed && NAMED_AS_VALUE.test(before) && /["']/.test(text[end] ?? '')
  return isMarked || isNamed ? (valueFrom(text, end, 1) ?? valueFrom(text, end, -1)) : undefined
}
