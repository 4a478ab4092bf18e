import type { Paragraph } from '../ui/paragraphs.ts'
import { drawable, gutter, type Row, type Tone, textOf } from '../ui/text.ts'
import { wrapRow } from '../ui/wrap.ts'

let highlight: typeof import('./highlight.ts').highlight | undefined

export async function loadHighlighter(): Promise<void> {
  highlight ??= (await import('./highlight.ts')).highlight
}

/** By its name, or else by its look, since a diff that came on stdin has no name. */
export function languageOf(path: string, text = ''): string | undefined {
  if (/\.(patch|diff)$/i.test(path) || /^@@ -\d+(,\d+)? \+\d+(,\d+)? @@/m.test(text)) return 'diff'
  return /\.(\w+)$/.exec(path)?.[1]?.toLowerCase()
}

function diffTone(line: string): Tone | undefined {
  if (/^(\+\+\+ |--- |diff )/.test(line)) return 'bold'
  return ({ '+': 'good', '-': 'bad', '@': 'accent' } as const)[line.charAt(0)]
}

/** A grammar may take the square of the time on a long line, or on a long run of bare words. Real code has neither. */
function isCostly(code: string): boolean {
  return code.split('\n').some((line) => line.length > 500) || code.split(/[^\w\s]/).some((run) => run.length > 1000)
}

function coloured(code: string, language?: string): Row[] {
  const isDiff = language === 'diff' || language === 'patch'
  const known = language && !isDiff && !isCostly(code) ? highlight?.(code, language) : undefined
  return known ?? code.split('\n').map((text) => [{ text, tone: isDiff ? diffTone(text) : undefined }])
}

/** A line that is too long goes on under its own indent, after a mark, so it never reads as a new line. */
export function codeRows({ text, language, firstLine }: Paragraph, width: number): Row[] {
  const lines = coloured(text, language)
  const digits = firstLine ? `${firstLine + lines.length - 1}`.length : 0
  const number = (index?: number): string =>
    firstLine ? `${index === undefined ? '' : firstLine + index}`.padStart(digits).concat('  ') : ''
  const room = width - number().length
  return lines.flatMap((line, index) => {
    const indent = /^ */.exec(drawable(textOf(line)).slice(0, room >> 1))?.[0]
    const goesOn = `${indent}↪ `
    const rows = wrapRow(line, room, room - goesOn.length)
    return rows.map((row, part) => [gutter(part === 0 ? number(index) : number() + goesOn), ...row])
  })
}
