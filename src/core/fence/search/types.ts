import type { Passage, Unreadable } from '../types.ts'

export interface Listing {
  readonly path: string
  /** Each name is a path below the listed folder. */
  readonly entries: readonly { readonly name: string; readonly kind: 'file' | 'folder' }[]
  readonly truncated: boolean
}

export interface Hit extends Passage {
  /** The functions, classes or headings that it stands in, outermost first. */
  readonly within?: string
  /** The lines that were too long, of which only the part around the match is shown. */
  readonly cut?: readonly number[]
  /** How much of a plain query this passage, its headings and its path account for, from 0 to 1. Rare words weigh more. */
  readonly coverage?: number
}

export interface Hits {
  /** Best first. */
  readonly hits: readonly Hit[]
  readonly truncated: boolean
  /** Some of the open files that gave the search no text, or only part of theirs. */
  readonly skipped?: readonly Skipped[]
}

export interface Skipped {
  readonly path: string
  readonly problem: Exclude<Unreadable, 'binary'> | 'stray_lines'
}

/** Something to look for, with a pattern that means the same to JavaScript and to ripgrep. */
export interface Needle {
  readonly source: string
  /** Global, and blind to case and accents. It never matches a line's end or a NUL. */
  readonly pattern: RegExp
  /** It may span several words, and so hold other needles. */
  readonly literal: boolean
}

/** A file's masked text. */
export interface MaskedFile {
  readonly path: string
  readonly text: string
}
