import type { Passage, Unreadable } from '../types.ts'

export interface Listing {
  readonly path: string
  readonly entries: readonly { readonly name: string; readonly kind: 'file' | 'folder' }[]
  readonly truncated: boolean
}

export interface Hit extends Passage {
  /** How much of a plain query this passage, its headings and its path account for, from 0 to 1. Rare words weigh more. */
  readonly coverage?: number
}

export interface Hits {
  /** Best first. In a very long line, only the part around the match is kept. */
  readonly hits: readonly Hit[]
  readonly truncated: boolean
  /** Some of the files that a plain search opened and got no text from. */
  readonly skipped?: readonly Skipped[]
}

export interface Skipped {
  readonly path: string
  readonly problem: Exclude<Unreadable, 'binary'>
}
