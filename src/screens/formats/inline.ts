import type { MarkedToken, Token } from 'marked'
import { type Cell, dim, type Row, type Tone, textOf } from '../ui/text.ts'
import { wrapRow } from '../ui/wrap.ts'

const TONES = { strong: 'bold', em: 'italic', del: 'struck' } as const
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', nbsp: ' ' }

/** A line that is indented, or starts with `name: `, is a trace's or a record's, and stays a line. */
const SOFT_BREAK = /\n(?!\s|[\w-]+: )/g

function cellsOf(token: MarkedToken, tone?: Tone): Row {
  switch (token.type) {
    case 'strong':
    case 'em':
    case 'del': {
      const cells = inlineCells(token.tokens, TONES[token.type])
      // Few terminals strike text through, and without that it would say the opposite.
      return token.type === 'del' ? [dim('~~'), ...cells, dim('~~')] : cells
    }
    case 'codespan':
      return [{ text: token.text, tone: 'literal' }]
    case 'link':
    case 'image': {
      const address: Cell = { text: token.href, tone: 'link' }
      const label = inlineCells(token.tokens, tone)
      return textOf(label) === token.href ? [address] : [...label, dim(' <'), address, dim('>')]
    }
    case 'br':
      return [{ text: '\n' }]
    case 'escape':
      return [{ text: token.text, tone }]
    case 'text': {
      if (token.tokens) return inlineCells(token.tokens, tone)
      const text = token.raw.replace(/&(amp|lt|gt|quot|nbsp);/g, (_, name) => ENTITIES[name] ?? '')
      return [{ text: text.replace(SOFT_BREAK, ' '), tone }]
    }
    default:
      // HTML is shown as it was written, so nothing hides in a comment.
      return [{ text: token.raw, tone }]
  }
}

export function inlineCells(tokens: readonly Token[], tone?: Tone): Row {
  return tokens.flatMap((token) => cellsOf(token as MarkedToken, tone))
}

export function proseRows(cells: Row, width: number): Row[] {
  const lines: Cell[][] = [[]]
  for (const cell of cells) {
    const [first = '', ...others] = cell.text.split('\n')
    lines.at(-1)?.push({ ...cell, text: first })
    lines.push(...others.map((text) => [{ ...cell, text }]))
  }
  return lines.flatMap((line) => wrapRow(line, width))
}
