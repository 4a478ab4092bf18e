// Another person's text in Markdown, as code: there it makes no link, image, heading or HTML.
import { inert, oneLine } from '../core/text.ts'

/** Longer than any run of backticks in the text, so that the text cannot close it. */
function ticks(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least))
}

export function codeSpan(text: string): string {
  const line = oneLine(text)
  const padded = line.includes('`') ? ` ${line} ` : line
  return line && ticks(line, 1) + padded + ticks(line, 1)
}

export function codeBlock(text: string): string {
  const lines = inert(text).trimEnd()
  return `${ticks(lines, 3)}text\n${lines}\n${ticks(lines, 3)}`
}
