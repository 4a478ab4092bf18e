// marked only parses. The rows are made here, from its tokens, so no escape of the writer's can be among them.
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked'
import type { Paragraph } from '../ui/paragraphs.ts'
import { accent, type Cell, dim, gutter, type Row } from '../ui/text.ts'
import { codeRows, languageOf } from './code.ts'
import { inlineCells, proseRows } from './inline.ts'
import { promptly } from './promptly.ts'
import { tableRows } from './table.ts'

/** Lists and quotations are nested only while this much room is left. */
const NARROWEST = 12
/** A longer line of prose is hard to follow. Code and tables take all the room. */
const LONGEST_LINE = 120
const PLACE = /^(.+):(\d{1,9})(?:-(\d{1,9}))?$/
const CONFLICT = /^(<{7}|>{7})( |$)/m

function behind(first: Cell, others: Cell, rows: readonly Row[]): Row[] {
  return (rows.length > 0 ? rows : [[]]).map((row, index) => [index === 0 ? first : others, ...row])
}

function listRows({ items, ordered, start, loose }: Tokens.List, width: number): Row[] {
  const first = start === '' ? 1 : start
  const markerWidth = ordered ? `${first + items.length - 1}. `.length : 2
  return items.flatMap(({ tokens, task, checked }, index) => {
    const bullet = ordered ? `${first + index}. `.padStart(markerWidth) : '• '
    const marker = task && !loose ? `${bullet}[${checked ? 'x' : ' '}] ` : bullet
    const content = tokens.filter(({ type }) => type !== 'checkbox')
    const rows = blocksRows(content, width - marker.length, loose)
    return [...(loose && index > 0 ? [[]] : []), ...behind(accent(marker), gutter(' '.repeat(marker.length)), rows)]
  })
}

function blockRows(token: MarkedToken, width: number): Row[] {
  if (width < NARROWEST) return proseRows([{ text: token.raw.trimEnd() }], width)
  switch (token.type) {
    case 'heading': {
      const title = inlineCells(token.tokens, 'heading')
      return proseRows([{ text: `${'#'.repeat(token.depth)} `, tone: 'heading' }, ...title], width)
    }
    case 'paragraph':
    case 'text':
      return proseRows(
        PLACE.test(token.text) && !token.text.includes(' ')
          ? [accent(token.text)]
          : inlineCells(token.tokens ?? [token]),
        Math.min(width, LONGEST_LINE),
      )
    case 'code': {
      const language = token.lang?.split(/\s/)[0]?.toLowerCase()
      return behind(gutter('  '), gutter('  '), codeRows({ text: token.text, language }, width - 2))
    }
    case 'blockquote':
      return behind(gutter('│ '), gutter('│ '), blocksRows(token.tokens, width - 2))
    case 'list':
      return listRows(token, width)
    case 'table':
      return tableRows(token, width)
    case 'hr':
      return [[gutter('─'.repeat(Math.min(width, 40)))]]
    default:
      return proseRows([dim(token.raw.trimEnd())], width)
  }
}

/** A quotation under `path:12-20` is part of a file, and Markdown would eat the underscores and stars of its code. */
function excerptRows(token: MarkedToken, before: MarkedToken | undefined, width: number): Row[] | undefined {
  const [, path, from, to = from] = (before?.type === 'paragraph' && PLACE.exec(before.text)) || []
  if (!path || token.type !== 'blockquote' || width < 2 * NARROWEST) return undefined
  const text = token.raw.trimEnd().replace(/^> ?/gm, '')
  // A table's excerpt starts with its titles, which are none of those lines.
  const isExact = text.split('\n').length === Number(to) - Number(from) + 1
  return codeRows({ text, language: languageOf(path), firstLine: isExact ? Number(from) : undefined }, width)
}

function blocksRows(tokens: readonly Token[], width: number, apart = true): Row[] {
  const blocks = tokens.filter(({ type }) => type !== 'space') as MarkedToken[]
  return blocks.flatMap((token, index) => {
    const excerpt = excerptRows(token, blocks[index - 1], width)
    return excerpt ?? [...(apart && index > 0 ? [[]] : []), ...blockRows(token, width)]
  })
}

export function markdownRows(paragraph: Paragraph, width: number): Row[] | undefined {
  const { text, fence } = paragraph
  // A merge's marks would pass for a heading and a quotation.
  if (CONFLICT.test(text)) return undefined
  const rows = promptly(text, () => blocksRows(Lexer.lex(fence ? `${fence}\n${text}` : text), width))
  // A long text was cut at this empty line, which parts it from the next piece.
  return rows && text.endsWith('\n') ? [...rows, []] : rows
}
