// A Jupyter notebook, in nbformat 4. What has another shape throws, and so counts as damaged.
import { stripVTControlCharacters } from 'node:util'
import { decodeText } from '../../../decode.ts'
import { htmlText } from './html.ts'

type Multiline = string | string[] | undefined

interface NotebookOutput {
  readonly text?: Multiline
  readonly data?: Record<string, Multiline>
  readonly ename?: string
  readonly evalue?: string
}

interface NotebookCell {
  readonly cell_type: string
  readonly source: Multiline
  readonly outputs?: readonly NotebookOutput[]
}

const joined = (text: Multiline): string => [text ?? ''].flat().join('').trimEnd()

/** A data frame's HTML keeps its columns apart, which its plain form may not. Pictures are left out. */
function outputText({ text, data = {}, ename, evalue }: NotebookOutput): string {
  const html = joined(data['text/html'])
  if (html.includes('<table')) return htmlText(html)
  const plain = ename ? `${ename}: ${evalue}` : joined(text ?? data['text/markdown'] ?? data['text/plain'])
  return stripVTControlCharacters(plain) || htmlText(html)
}

function cellText({ cell_type: type, source, outputs = [] }: NotebookCell): string {
  if (type !== 'code' || !joined(source)) return joined(source)
  const results = outputs.map(outputText).filter(Boolean)
  return ['```', joined(source), '```', ...results].join('\n')
}

export function notebookText(bytes: Uint8Array): string {
  const { cells }: { cells: NotebookCell[] } = JSON.parse(decodeText(bytes).text)
  return cells.map(cellText).join('\n\n')
}
