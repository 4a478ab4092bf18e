// Finds words in wrapped rows, whatever their case and accents, and also across a row's end.
import { fold } from '../../core/text.ts'
import { type Row, sliceRow, type Tone, textOf } from './text.ts'

/** A stretch of one row's text. */
export interface Stretch {
  readonly row: number
  readonly from: number
  readonly to: number
}

/** One stretch for each row that it touches. */
export type Found = readonly Stretch[]

/** Spaces are left out, since wrapping adds and removes them. */
export const searchable = (text: string): string => fold(text).replace(/\s/g, '')

/** `wanted` is `searchable`, and not empty. */
export function findIn(rows: readonly Row[], wanted: string): Found[] {
  let text = ''
  const origins: Stretch[] = []
  rows.forEach((cells, row) => {
    let from = 0
    for (const cell of cells) {
      for (const character of cell.text) {
        const folded = cell.gutter ? '' : searchable(character)
        text += folded
        while (origins.length < text.length) origins.push({ row, from, to: from + character.length })
        from += character.length
      }
    }
  })

  const found: Found[] = []
  for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + wanted.length)) {
    const byRow = new Map<number, Stretch>()
    for (const origin of origins.slice(at, at + wanted.length)) {
      byRow.set(origin.row, { ...origin, from: byRow.get(origin.row)?.from ?? origin.from })
    }
    found.push([...byRow.values()])
  }
  return found
}

export function marked(row: Row, { from, to }: Stretch, tone: Tone): Row {
  return [...sliceRow(row, 0, from), { text: textOf(row).slice(from, to), tone }, ...sliceRow(row, to)]
}
