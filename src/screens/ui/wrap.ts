// Wrapping by offsets, which the editor's cursor and styled text both need.
import { drawable, fitting, type Row, sliceRow, textOf } from './text.ts'

/** Where the row that starts at `start` ends: after its last space, or else at the edge. */
export function rowEnd(line: string, start: number, width: number): number {
  const rest = line.slice(start)
  const fits = fitting(rest, Math.max(2, width)) || Math.min(1, rest.length)
  if (fits === rest.length) return line.length
  // The space that ends a row may hang over the edge.
  const space = rest.lastIndexOf(' ', fits)
  const afterWord = space > 0 && rest.slice(0, space).trim() !== ''
  return start + (afterWord ? space + 1 : fits)
}

/** The start and end of each row. All but the first are `later` columns wide. */
export function rowSpans(line: string, width: number, later = width): [number, number][] {
  const spans: [number, number][] = []
  let start = 0
  do {
    const end = rowEnd(line, start, start === 0 ? width : later)
    spans.push([start, end])
    start = end
  } while (start < line.length)
  return spans
}

export function wrapRow(row: Row, width: number, later = width): Row[] {
  const cells = row.map((cell) => ({ ...cell, text: drawable(cell.text) }))
  const line = textOf(cells)
  return rowSpans(line, width, later).map(([start, end]) =>
    sliceRow(cells, start, start + line.slice(start, end).trimEnd().length),
  )
}
