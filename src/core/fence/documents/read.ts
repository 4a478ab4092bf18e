import { BridgeError } from '../../errors.ts'
import { clip } from '../../text.ts'
import { fitting, RESULT_BYTES } from '../budget.ts'
import type { Gate } from '../gate/gate.ts'
import { enter, notFound } from '../gate/places.ts'
import type { Passage, Unreadable } from '../types.ts'
import { linesOf } from './contents.ts'

declare module '../../errors.ts' {
  interface ErrorDetails {
    unreadable_file: { path: string; problem: Unreadable | 'folder' }
  }
}

export interface ReadRequest {
  readonly path: string
  readonly from?: number
  readonly to?: number
}

export interface Page extends Passage {
  /** More than `to` when the file goes on. */
  readonly totalLines: number
}

const MAX_PAGE_LINES = 2000
/** Room for the number that a face may put before each line. */
const LINE_OVERHEAD = 8

export async function read(gate: Gate, { path, from = 1, to = Number.POSITIVE_INFINITY }: ReadRequest): Promise<Page> {
  const place = enter(gate, path)
  const contents = place.kind === 'folder' ? { problem: 'folder' as const } : await gate.contents(place.real)
  if (!contents) throw notFound(path)
  if (contents.problem) throw new BridgeError('unreadable_file', { path: place.path, problem: contents.problem })
  const lines = linesOf(contents.text)
  const first = Math.max(1, Math.floor(from))
  if (!(first <= Math.max(1, lines.length) && to >= first))
    throw new BridgeError('bad_query', { problem: 'range', lines: lines.length })
  const wanted = lines.slice(first - 1, Math.min(to, first - 1 + MAX_PAGE_LINES))
  const whole = fitting(wanted, LINE_OVERHEAD)
  // A character takes at most six bytes of JSON.
  const shown = whole.length ? whole : [clip(wanted[0] ?? '', RESULT_BYTES / 6)]
  return {
    path: place.path,
    from: first,
    to: first + shown.length - 1,
    text: shown.join('\n'),
    totalLines: lines.length,
  }
}
