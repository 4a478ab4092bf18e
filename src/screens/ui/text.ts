// Rows of styled text. Whatever a screen shows is cut or wrapped first, and both make it inert.
import stringWidth from 'string-width'
import { inert } from '../../core/text.ts'

type StateTone = 'dim' | 'bold' | 'accent' | 'good' | 'warn' | 'bad'
type ProseTone = 'heading' | 'italic' | 'struck' | 'link' | 'literal' | 'keyword' | 'name'
export type Tone = StateTone | ProseTone | 'picture' | 'match' | 'currentMatch' | 'cursor'

export interface Cell {
  readonly text: string
  readonly tone?: Tone
  /** In a list, the most columns that it may take. */
  readonly max?: number
  /** A margin or a line number, which a search passes over. */
  readonly gutter?: boolean
}

/** One line, cut to fit. */
export type Row = readonly Cell[]

export interface Area {
  readonly width: number
  readonly height: number
}

const toned =
  (tone: Tone) =>
  (text: string): Cell => ({ text, tone })
export const [dim, bold, accent] = [toned('dim'), toned('bold'), toned('accent')]
export const [good, warn, bad] = [toned('good'), toned('warn'), toned('bad')]
export const gutter = (text: string): Cell => ({ text, tone: 'dim', gutter: true })

/** Terminals disagree on the width of joiners, variation selectors, skin tones and stray or piled-up marks. */
const UNEVEN = /[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Cs}\p{Emoji_Modifier}]/gu
const STRAY_MARKS = /(?<=^|\s|\p{M}{3})\p{M}+/gu
/** Each of these takes one column, and measuring them properly is slow. */
const NARROW = /^[ -~\u00a0-\u00ac\u00ae-\u024f\u2500-\u259f‘’“”–—…•←→↑↓↪↵▸›◆●○✓✗]*$/
/** What a terminal draws as one: a flag, or a character with its marks. */
export const GLYPH = /\p{Regional_Indicator}{2}|\P{M}\p{M}*|\p{M}+/gu

const isNarrow = (text: string): boolean => NARROW.test(text)

export function drawable(text: string): string {
  if (isNarrow(text)) return text
  return inert(text).replace(UNEVEN, '').replace(STRAY_MARKS, '').normalize().replaceAll('\t', '  ')
}

const glyphWidths = new Map<string, number>()

function glyphWidth(glyph: string): number {
  if (glyphWidths.size > 20_000) glyphWidths.clear()
  const width = glyphWidths.get(glyph) ?? stringWidth(drawable(glyph))
  glyphWidths.set(glyph, width)
  return width
}

export function widthOf(text: string): number {
  if (isNarrow(text)) return text.length
  return (text.match(GLYPH) ?? []).reduce((sum, glyph) => sum + glyphWidth(glyph), 0)
}

/** How much of the start of `text`, in UTF-16 units, fits in `width` columns. */
export function fitting(text: string, width: number): number {
  if (isNarrow(text.slice(0, width + 1))) return Math.min(width, text.length)
  let used = 0
  for (const { 0: glyph, index } of text.matchAll(GLYPH)) {
    used += glyphWidth(glyph)
    if (used > width) return index
  }
  return text.length
}

function cut(text: string, width: number): string {
  const line = drawable(text.slice(0, width * 4 + 16).replace(/\s*[\r\n]\s*/g, ' '))
  return widthOf(line) <= width ? line : `${line.slice(0, fitting(line, width - 1))}…`
}

export const padTo = (text: string, width: number): string => text + ' '.repeat(Math.max(0, width - widthOf(text)))
export const rowWidth = (row: Row): number => row.reduce((sum, { text }) => sum + widthOf(text), 0)
export const textOf = (row: Row): string => row.map(({ text }) => text).join('')

export function cutRow(row: Row, width: number): Row {
  let room = width
  return row.flatMap(({ text, tone }) => {
    const shown = room > 0 ? cut(text, room) : ''
    room -= widthOf(shown)
    return shown ? { text: shown, tone } : []
  })
}

/** The part of a row between two offsets in its text. */
export function sliceRow(row: Row, from: number, to = Infinity): Row {
  let offset = 0
  return row.flatMap((cell) => {
    const text = cell.text.slice(Math.max(0, from - offset), Math.max(0, to - offset))
    offset += cell.text.length
    return text ? { ...cell, text } : []
  })
}

/** Lines up every cell but each row's last. */
export function align(rows: readonly Row[], width: number): Row[] {
  const texts = rows.map((row) => row.slice(0, -1).map(({ text, max = width }) => cut(text, Math.min(max, width))))
  const widest = (column: number): number => Math.max(...texts.map((row) => widthOf(row[column] ?? '')))
  const widths = Array.from({ length: Math.max(0, ...texts.map((row) => row.length)) }, (_, column) => widest(column))
  const gap = width < 78 ? 1 : 2
  return rows.map((row, index) =>
    row.map((cell, column) => {
      const text = texts[index]?.[column]
      if (text === undefined) return cell
      return { text: padTo(text, (widths[column] ?? 0) + gap), tone: cell.tone }
    }),
  )
}
