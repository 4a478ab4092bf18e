// The mask cannot judge a line that holds an undecodable byte or a NUL. It is withheld, with every value that it could name.
import { MASK } from '../mask/secrets.ts'

const TAIL = String.raw`[\x80-\xBF]`
const CHARACTER = String.raw`[\x01-\x09\x0B-\x7F]|[\xC2-\xDF]${TAIL}|(?:\xE0[\xA0-\xBF]|\xED[\x80-\x9F]|[\xE1-\xEC\xEE\xEF]${TAIL})${TAIL}|(?:\xF0[\x90-\xBF]|\xF4[\x80-\x8F]|[\xF1-\xF3]${TAIL})${TAIL}{2}`
const CUT_SHORT = String.raw`(?:[\xC2-\xF4]|[\xE0-\xF4]${TAIL}|[\xF0-\xF4]${TAIL}{2})(?:[^\x80-\xBF\n]|$)`
const NEVER_VALID = String.raw`[\x00\xC0\xC1\xF5-\xFF]|\xE0[\x80-\x9F]|\xED[\xA0-\xBF]|\xF0[\x80-\x8F]|\xF4[\x90-\xBF]`

/** For ripgrep alone: it matches every such line on disk. U+FFFD is what ripgrep makes of broken UTF-16. */
export const STRAY_HINT = String.raw`(?-iu:${NEVER_VALID}|${CUT_SHORT}|(?:^|${CHARACTER})${TAIL})|\x{FFFD}`

const STRAY = /[\0\ufffd]/
const WORD = /[\p{L}\p{M}\p{N}_\0\ufffd]{1,200}/gu
/** A name that means a secret whatever words follow it. */
const STAND_IN = 'contrasena'
/** A line that ends by announcing a value. */
const ANNOUNCES = /[:=[{(|>\\,-][\s"'*\0\ufffd]{0,20}$/
/** Formats such as tar and SQLite start with a header of fields that are padded with NULs. */
const BINARY_HEADER = /^(?:[^\0\n]{0,500}\0{1,500}(?!\0)){4}/

const indentOf = (line: string): number => line.search(/\S|$/)

/** The lines after this one that may hold its value: the next, and all that are indented below it. */
function* linesNamedBy(lines: readonly string[], index: number): Generator<number> {
  const line = lines[index] ?? ''
  const words = line.trim().split(/\s+/, 4)
  const isLabel = words.length < 4 && STRAY.test(words.at(-1) ?? '') && !/[:=,;|\t]|^\0+$/.test(line.trim())
  if (!isLabel && !ANNOUNCES.test(line.slice(-30))) return
  const indent = indentOf(line)
  let isNext = true
  for (let below = index + 1; below < lines.length; below++) {
    const other = lines[below] ?? ''
    if (!other.trim()) continue
    const isInside = indentOf(other) > indent || (other.startsWith('- ', indent) && !line.startsWith('- ', indent))
    if (!isInside && !isNext) return
    yield below
    isNext = false
  }
}

type Withholding = { text: string; withheld: number[] } | { problem: 'binary' | 'encoding' }

/** `mask` must keep every line at its number. */
export async function withoutStrayLines(text: string, mask: (text: string) => Promise<string>): Promise<Withholding> {
  if (BINARY_HEADER.test(text)) return { problem: 'binary' }
  const lines = text.split('\n')
  const strays = [...lines.keys()].filter((index) => STRAY.test(lines[index] ?? ''))
  const filled = lines.filter((line) => line.trim()).length
  if (strays.length > filled / 2) return { problem: text.includes('\0') ? 'binary' : 'encoding' }

  // It is masked twice: as if the stray bytes were not there, and as if each word with one named a secret.
  const once = (await mask(text.replace(/[\0\ufffd]/g, ''))).split('\n')
  for (const index of strays)
    once[index] = lines[index]?.replace(WORD, (word) => (STRAY.test(word) ? STAND_IN : word)) ?? ''
  const shown = (await mask(once.join('\n'))).split('\n')
  let maskedTo = -1
  for (const index of strays) {
    shown[index] = MASK
    // A line inside a block that is withheld names nothing beyond it, unless it is the last.
    if (index < maskedTo) continue
    for (maskedTo of linesNamedBy(lines, index)) shown[maskedTo] = MASK
  }
  return { text: shown.join('\n'), withheld: strays.map((index) => index + 1) }
}
