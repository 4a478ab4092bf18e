import type { Tokens } from 'marked'
import { gutter, type Row, rowWidth } from '../ui/text.ts'
import { inlineCells, proseRows } from './inline.ts'

const BETWEEN = ' │ '
/** A column that would have to be narrower than this cannot be read. */
const NARROWEST = 8

/** Narrows the widest columns until all fit, or gives undefined. */
function fitColumns(natural: readonly number[], width: number): number[] | undefined {
  const room = width - BETWEEN.length * (natural.length - 1)
  for (let limit = room; limit >= NARROWEST; limit--) {
    const widths = natural.map((each) => Math.min(each, limit))
    if (widths.reduce((sum, each) => sum + each, 0) <= room) return widths
  }
  return undefined
}

function aligned(row: Row, width: number, align: Tokens.Table['align'][number] | undefined): Row {
  const spare = Math.max(0, width - rowWidth(row))
  const before = align === 'right' ? spare : align === 'center' ? spare >> 1 : 0
  return [{ text: ' '.repeat(before) }, ...row, { text: ' '.repeat(spare - before) }]
}

export function tableRows(table: Tokens.Table, width: number): Row[] {
  const header = table.header.map(({ tokens }) => inlineCells(tokens, 'bold'))
  const records = table.rows.map((cells) => cells.map(({ tokens }) => inlineCells(tokens)))
  const natural = header.map((title, column) =>
    Math.max(1, rowWidth(title), ...records.map((record) => rowWidth(record[column] ?? []))),
  )
  const widths = fitColumns(natural, width)
  if (!widths) return asRecords(header, records, width)

  const draw = (record: readonly Row[]): Row[] => {
    const wrapped = widths.map((room, column) => proseRows(record[column] ?? [], room))
    const height = Math.max(...wrapped.map((rows) => rows.length))
    return Array.from({ length: height }, (_, line) =>
      widths.flatMap((room, column) => [
        gutter(column > 0 ? BETWEEN : ''),
        ...aligned(wrapped[column]?.[line] ?? [], room, table.align[column]),
      ]),
    )
  }
  const rule = gutter(widths.map((room) => '─'.repeat(room)).join('─┼─'))
  return [...draw(header), [rule], ...records.flatMap(draw)]
}

/** Too wide for columns, so each value stands on a line of its own, after its title. */
function asRecords(header: readonly Row[], records: readonly Row[][], width: number): Row[] {
  return (records.length > 0 ? records : [[]]).flatMap((record, index) => [
    ...(index > 0 ? [[]] : []),
    ...header.flatMap((title, column) => proseRows([...title, { text: ': ' }, ...(record[column] ?? [])], width)),
  ])
}
