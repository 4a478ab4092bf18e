// Ink spends time on every cell of a frame, changed or not: an empty one of 200×60 already uses up a key press's time.
// So Ink draws a piece at a time, each piece is kept, and a key press renders only the pieces that are new.
import { stripVTControlCharacters } from 'node:util'
import { renderToString } from 'ink'
import type { ReactNode } from 'react'
import { FrameEdge, type FrameLook } from './Frame.tsx'
import { Line } from './Line.tsx'
import { type Area, type Cell, cutRow, type Row, rowWidth, textOf, widthOf } from './text.ts'

/** Drawn rows, all of one width. */
export type Drawn = readonly string[]

const MAX_KEPT = 4000
const kept = new Map<string, string>()

export const blank = (width: number): string => ' '.repeat(Math.max(0, width))
const padded = (line: string, width: number): string => line + blank(width - widthOf(stripVTControlCharacters(line)))

/** `needs` is how many columns Ink must lay out; the rest is padding. */
export function draw(node: ReactNode, width: number, needs = width): Drawn {
  return renderToString(node, { columns: Math.max(1, needs) })
    .split('\n')
    .map((line) => padded(line, width))
}

function remembered(key: string, drawIt: () => Drawn): string {
  if (kept.size > MAX_KEPT) kept.clear()
  const line = kept.get(key) ?? drawIt()[0] ?? ''
  kept.set(key, line)
  return line
}

/** Ink may take a cluster for wider than a terminal does, and must never wrap a row. */
const SLACK = 8

function drawCell(cell: Cell): string {
  const { text, tone } = cell
  // Text with no style is already what Ink would make of it.
  if (!tone) return text
  return remembered(`${tone} ${text}`, () => draw(<Line row={[cell]} />, widthOf(text), widthOf(text) + SLACK))
}

export function drawRow(row: Row, width: number, selected = false): string {
  const cells = cutRow(row, width)
  if (!selected) return cells.map(drawCell).join('') + blank(width - rowWidth(cells))
  return remembered(`bar ${width} ${textOf(cells)}`, () => draw(<Line row={cells} bar={width} />, width, width + SLACK))
}

export const drawRows = (rows: readonly Row[], width: number): Drawn => rows.map((row) => drawRow(row, width))

/** One row, with `right` against the far edge. `left` gives way. */
export function drawBar(width: number, left: Row, right: Row = []): string {
  const rightWidth = rowWidth(cutRow(right, width - 2))
  const gap = rightWidth > 0 ? 1 : 0
  return ` ${drawRow(left, width - 2 - rightWidth - gap)}${blank(gap)}${drawRow(right, rightWidth)} `
}

/** The room within a frame. */
export function inside({ width, height }: Area): Area {
  return { width: Math.max(2, width - 4), height: Math.max(1, height - 2) }
}

export function filled(lines: Drawn, { width, height }: Area): Drawn {
  return Array.from({ length: height }, (_, row) => lines[row] ?? blank(width))
}

interface Framing extends FrameLook, Area {
  /** For a screen reader: the title and the text, with no lines to read out. */
  readonly plain?: boolean
  /** The rows take the place of the padding too. */
  readonly flush?: boolean
}

export function drawFrame(
  { title, footer = '', focused, open, plain, flush, ...area }: Framing,
  content: Drawn,
): Drawn {
  const { width } = area
  const room = inside(area)
  const lines = filled(content, { ...room, width: room.width + (flush ? 2 : 0) })
  if (plain) return [drawRow([{ text: title }], width), ...lines, drawRow([{ text: footer }], width)]

  const edge = (edge: 'top' | 'sides' | 'bottom', label?: string, columns = width): string => {
    const props = { edge, label, focused, open, width: columns }
    return remembered(JSON.stringify(props), () => draw(<FrameEdge {...props} />, columns))
  }
  const [left, right] = open ? [' ', ' '] : edge('sides', undefined, 3).split(' ')
  const padding = flush ? '' : ' '
  const sided = lines.map((line) => `${left}${padding}${line}${padding}${right}`)
  return [edge('top', title), ...sided, edge('bottom', footer)]
}

export function beside(left: Drawn, right: Drawn): Drawn {
  return left.map((line, row) => line + (right[row] ?? ''))
}
