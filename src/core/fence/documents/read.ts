import { BridgeError } from '../../errors.ts'
import { fitting, RESULT_BYTES, sizeOf } from '../budget.ts'
import type { Gate } from '../gate/gate.ts'
import { enter, notFound } from '../gate/places.ts'
import type { Passage, Unreadable } from '../types.ts'
import { linesOf } from './contents.ts'
import { columnTitles } from './titles.ts'

declare module '../../errors.ts' {
  interface ErrorDetails {
    unreadable_file: { path: string; problem: Unreadable | 'folder' }
  }
}

export interface ReadRequest {
  readonly path: string
  readonly from?: number
  readonly to?: number
  /** Where to start within line `from`, counted from 1. */
  readonly column?: number
}

export interface Page extends Passage {
  /** More than `to` when the file goes on. */
  readonly totalLines: number
  /** Where the text starts, if it is only a part of one long line, and where that line goes on. */
  readonly column?: number
  readonly nextColumn?: number
}

const MAX_PAGE_LINES = 2000
/** Room for the number that a face may put before each line. */
const LINE_OVERHEAD = 8

/** As much of a line, from a column on, as fits in one result. It splits no surrogate pair. */
function partOf(line: string, column: number): Pick<Page, 'text' | 'column' | 'nextColumn'> {
  let text = line.slice(column - 1, column - 1 + RESULT_BYTES)
  while (sizeOf(text) > RESULT_BYTES - LINE_OVERHEAD) text = text.slice(0, Math.floor(text.length * 0.9))
  text = text.replace(/(?<=.)[\ud800-\udbff]$/s, '')
  const next = column + text.length
  return { text, column, ...(next <= line.length && { nextColumn: next }) }
}

export async function read(gate: Gate, request: ReadRequest): Promise<Page> {
  const { path, from = 1, to = Number.POSITIVE_INFINITY } = request
  const place = enter(gate, path)
  const contents = place.kind === 'folder' ? { problem: 'folder' as const } : await gate.contents(place.real)
  if (!contents) throw notFound(path)
  if (contents.problem) throw new BridgeError('unreadable_file', { path: place.path, problem: contents.problem })
  const lines = linesOf(contents.text)
  const first = Math.max(1, Math.floor(from))
  const column = Math.max(1, Math.floor(request.column ?? 1))
  const firstLine = lines[first - 1] ?? ''
  if (!(first <= Math.max(1, lines.length) && to >= first && column <= Math.max(1, firstLine.length)))
    throw new BridgeError('bad_query', { problem: 'range', lines: lines.length })

  const titles = columnTitles(place.path, lines, first)
  const page = { path: place.path, from: first, totalLines: lines.length, ...(titles && { titles }) }
  const whole = fitting(lines.slice(first - 1, Math.min(to, first - 1 + MAX_PAGE_LINES)), LINE_OVERHEAD)
  if (column > 1 || (whole.length === 0 && firstLine)) return { ...page, to: first, ...partOf(firstLine, column) }
  return { ...page, to: first + Math.max(1, whole.length) - 1, text: whole.join('\n') }
}
