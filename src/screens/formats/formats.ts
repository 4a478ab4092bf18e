// Markdown, code and diffs as paragraphs. The parsers are loaded only when a text needs them.
import { inert } from '../../core/text.ts'
import { MARGIN, type Paragraph } from '../ui/paragraphs.ts'
import { codeRows, loadHighlighter } from './code.ts'
import { promptly } from './promptly.ts'

export { languageOf } from './code.ts'

/** A long text is cut into pieces of about this size, and only the pieces in view are parsed. */
const PIECE = 8192
/** A line that is longer than any piece counts as several. */
const LINES = new RegExp(`.{1,${2 * PIECE}}|^$`, 'gmu')
const FENCE = /^\s*(`{3,}|~{3,})([^`]*)$/

interface Piece {
  readonly text: string
  /** How many lines come before it. */
  readonly after: number
  readonly fence?: string
}

/** The code fence that is open after `line`, given the one that was open before it. */
function fenceAfter(line: string, open?: string): string | undefined {
  const [, marks, info = ''] = FENCE.exec(line.slice(0, 200)) ?? []
  if (!marks) return open
  if (!open) return marks + info
  const opening = FENCE.exec(open)?.[1] ?? ''
  return marks.startsWith(opening) && !info.trim() ? undefined : open
}

/** Cuts at an empty line outside code where it can, and otherwise at twice the size. */
function pieces(text: string): Piece[] {
  const lines = inert(text).match(LINES) ?? []
  const all: Piece[] = []
  let [after, size] = [0, 0]
  let [fence, open]: (string | undefined)[] = []
  lines.forEach((line, index) => {
    size += line.length + 1
    open = fenceAfter(line, open)
    const atBreak = size > PIECE && !open && !line.trim()
    if (!atBreak && size <= 2 * PIECE && index < lines.length - 1) return
    all.push({ text: lines.slice(after, index + 1).join('\n'), after, fence })
    ;[after, size, fence] = [index + 1, 0, open]
  })
  return all
}

export async function markdown(text: string, margin = MARGIN): Promise<Paragraph[]> {
  const [{ markdownRows }] = await Promise.all([
    import('./markdown.ts'),
    /```|~~~|:[\d-]+\n>/.test(text) && loadHighlighter(),
  ])
  return pieces(text.trimEnd()).map(({ text, fence }) => ({ text, fence, margin, format: markdownRows }))
}

const asCode: Paragraph['format'] = (paragraph, width) =>
  promptly(paragraph.text, () => codeRows(paragraph, width)) ?? codeRows({ ...paragraph, language: undefined }, width)

/** `language` is a name or a file's extension. With `firstLine`, the lines are numbered. */
export async function code(text: string, language?: string, firstLine?: number): Promise<Paragraph[]> {
  if (language && language !== 'diff') await loadHighlighter()
  return pieces(text.replace(/\n$/, '')).map(({ text, after }) => ({
    text,
    language,
    firstLine: firstLine && firstLine + after,
    margin: MARGIN,
    format: asCode,
  }))
}
