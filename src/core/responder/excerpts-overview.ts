// No search finds what a folder is about, but its README opens with that.
import { posix } from 'node:path'
import type { Passage } from '../fence/types.ts'
import { clip } from '../text.ts'
import type { Tools } from './tools.ts'

const OPENING_LINES = 60
const MAX_LENGTH = 1400
/** Not a heading, a badge or markup, none of which starts with a letter. */
const SENTENCE = /^[>*_\s]*\p{L}(?:.{20}|.*:$)/u
const UNDERLINE = /^[=~*-]{3,}\s*$/
const MARKUP = /<\w|!\[|^\.\. /

/** The first paragraph of each shared folder's README. */
export async function introductions(tools: Tools, most: number): Promise<Passage[]> {
  const passages: Passage[] = []
  for (const path of (await readmes(tools)).slice(0, most)) {
    const page = await tools.read({ path, to: OPENING_LINES }).catch(() => undefined)
    const passage = firstParagraph(path, page?.text.split('\n') ?? [])
    if (passage) passages.push(passage)
  }
  return passages
}

async function readmes(tools: Tools): Promise<string[]> {
  const { entries } = await tools.list({ glob: '{readme,léeme,leeme}*', depth: 2 })
  const top = await tools.list({})
  // Among several shared folders, each has its README one level down.
  const depth = top.entries.some(({ kind }) => kind === 'file') ? 1 : 2
  const paths = entries
    .filter(({ kind, name }) => kind === 'file' && name.split('/').length === depth)
    .map(({ name }) => name)
  // README.md is the original, and README.es.md a translation.
  const byLength = paths.toSorted((one, other) => one.length - other.length)
  return paths.filter((path) => path === byLength.find((other) => posix.dirname(other) === posix.dirname(path)))
}

function firstParagraph(path: string, lines: readonly string[]): Passage | undefined {
  const sentence = lines.findIndex((line, index) => SENTENCE.test(line) && !UNDERLINE.test(lines[index + 1] ?? ''))
  if (sentence < 0) return undefined
  // After a colon, the paragraph goes on in the list below it.
  const ends = (line: string, index: number): boolean =>
    index > sentence && !line.trim() && !(lines[index - 1]?.endsWith(':') && /^\s*[-*\d]/.test(lines[index + 1] ?? ''))
  const blank = lines.findIndex(ends)
  const end = blank < 0 ? lines.length : blank
  const hasPlainTitle = sentence <= 3 && !lines.slice(0, sentence).some((line) => MARKUP.test(line))
  const start = hasPlainTitle ? 0 : sentence
  return { path, from: start + 1, to: end, text: clip(lines.slice(start, end).join('\n'), MAX_LENGTH) }
}
