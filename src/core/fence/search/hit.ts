import { columnTitles } from '../documents/titles.ts'
import type { Hit } from './types.ts'

export interface HitDraft {
  readonly path: string
  /** The whole file, masked. */
  readonly lines: readonly string[]
  readonly from: number
  /** The hit's lines, of which those numbered in `cut` are not whole. */
  readonly shown: readonly string[]
  readonly cut: readonly number[]
  readonly within?: string
}

export function hitOf({ path, lines, from, shown, cut, within }: HitDraft): Hit {
  const titles = columnTitles(path, lines, from)
  return {
    ...{ path, from, to: from + shown.length - 1, text: shown.join('\n') },
    ...(within && { within }),
    ...(titles && { titles }),
    ...(cut.length > 0 && { cut }),
  }
}
