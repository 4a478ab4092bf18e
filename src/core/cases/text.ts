// What a case's name and text may be, whether typed here or received.
import { BridgeError } from '../errors.ts'
import { clip, fold, inert } from '../text.ts'
import { normalize } from '../unicode.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    invalid_case_name: { name: string }
  }
}

export const MAX_CASE = 256 * 1024
/** Of a note, and of an ask. */
export const MAX_NOTE = 2000

/** It becomes a file name, and is typed into commands by the other side's agent. */
export const CASE_NAME = /^[\p{L}\p{N}][\p{L}\p{N}_-]{0,49}$/u

export function parseCaseName(typed: string): string {
  const name = normalize(fold(typed).replace(/\.md$/, '').replace(/\s+/g, '-'))
  if (!CASE_NAME.test(name)) throw new BridgeError('invalid_case_name', { name: clip(typed, 100) })
  return name
}

/** One form however an editor saved it, so that saving alone changes no line. Markdown's two-space break stays. */
export function tidyCase(text: string): string {
  const lines = normalize(inert(text.replace(/\r\n?/g, '\n')))
    .split('\n')
    .map(tidyLine)
  while (lines.at(-1) === '') lines.pop()
  return lines.map((line) => `${line}\n`).join('')
}

function tidyLine(line: string): string {
  const words = line.trimEnd()
  return words && line.endsWith('  ') ? `${words}  ` : words
}
