// A live Ink root spends time on every cell of a frame, changed or not: at 200×60, twice what a key press may take,
// even with memoised rows. So Ink draws a piece at a time, and a key press renders only the pieces that are new.
import { stripVTControlCharacters } from 'node:util'
import { renderToString } from 'ink'
import type { ReactNode } from 'react'
import { AROUND_LABEL, type EdgeProps, FrameEdge, type FrameLook } from './Frame.tsx'
import { Line } from './Line.tsx'
import { type Area, type Cell, cutRow, type Row, rowWidth, textOf, widthOf } from './text.ts'

/** Drawn rows, all of one width. */
export type Drawn = readonly string[]

const MAX_KEPT = 1000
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

/** Stands for any text in a piece. No escape sequence holds it. */
const ANY_TEXT = '*'

function drawCell({ text, tone }: Cell): string {
  if (!tone) return text
  const styled = remembered(tone, () => draw(<Line row={[{ text: ANY_TEXT, tone }]} />, 1))
  return styled.replace(ANY_TEXT, () => text)
}

export function drawRow(row: Row, width: number, selected = false): string {
  const cells = cutRow(row, width)
  const padding = blank(width - rowWidth(cells))
  if (selected) return drawCell({ text: textOf(cells) + padding, tone: 'cursor' })
  return cells.map(drawCell).join('') + padding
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

  const look = { focused, open }
  const [left, right] = open ? [' ', ' '] : drawEdge({ ...look, edge: 'sides', width: 3 }).split(' ')
  const padding = flush ? '' : ' '
  return [
    drawLongEdge({ ...look, edge: 'top', label: title, width }),
    ...lines.map((line) => `${left}${padding}${line}${padding}${right}`),
    drawLongEdge({ ...look, edge: 'bottom', label: footer, width }),
  ]
}

function drawEdge(props: EdgeProps): string {
  return remembered(JSON.stringify(props), () => draw(<FrameEdge {...props} />, props.width))
}

/** Ink draws it just wide enough for its label, and its line is then made longer. */
function drawLongEdge(props: EdgeProps): string {
  const width = Math.min(props.width, widthOf(props.label ?? '') + AROUND_LABEL)
  const line = props.edge === 'top' ? /[─━](?=[^─━]*$)/ : /[─━]/
  return drawEdge({ ...props, width }).replace(line, (stroke) => stroke.repeat(1 + props.width - width))
}

export function beside(left: Drawn, right: Drawn): Drawn {
  return left.map((line, row) => line + (right[row] ?? ''))
}
