import { common, createEmphasize, type Sheet } from 'emphasize'
import type { Cell, Row, Tone } from '../ui/text.ts'

const CLASSES: Partial<Record<Tone, string[]>> = {
  dim: ['comment', 'quote', 'meta'],
  keyword: ['keyword', 'selector-tag', 'doctag'],
  good: ['string', 'regexp'],
  literal: ['number', 'literal', 'symbol', 'bullet'],
  name: ['title', 'section', 'name', 'type', 'built_in', 'attr', 'attribute', 'selector-id', 'selector-class'],
}

/** The code is inert, so these controls can only be our own. */
const [OPEN, CLOSE] = ['\x0e', '\x0f']
const PARTS = new RegExp(`${OPEN}(\\w+) |${CLOSE}|\n|[^${OPEN}${CLOSE}\n]+`, 'g')

const sheet: Sheet = Object.fromEntries(
  Object.entries(CLASSES).flatMap(([tone, names]) =>
    names.map((name) => [name, (text: string) => `${OPEN}${tone} ${text}${CLOSE}`]),
  ),
)
const emphasize = createEmphasize(common)

/** One row for each line, or undefined for a language that is not known. */
export function highlight(code: string, language: string): Row[] | undefined {
  if (!emphasize.registered(language)) return undefined
  const rows: Cell[][] = [[]]
  const tones: Tone[] = []
  for (const [text, opened] of emphasize.highlight(language, code, sheet).value.matchAll(PARTS)) {
    if (opened) tones.push(opened as Tone)
    else if (text === CLOSE) tones.pop()
    else if (text === '\n') rows.push([])
    else rows.at(-1)?.push({ text, tone: tones.at(-1) })
  }
  return rows
}
