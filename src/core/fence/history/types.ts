import type { Passage } from '../types.ts'

export interface CommitEntry {
  readonly commit: string
  /** When it was written, in ISO form. */
  readonly date: string
  /** A name, never an address. */
  readonly author: string
  /** Null when the commit also touches something that is not open, or quotes another's message. */
  readonly message: string | null
  /** The first of the open files that it changes. */
  readonly files: readonly string[]
  readonly moreFiles?: number
  readonly tags: readonly string[]
}

export interface LogRequest {
  readonly path?: string
  /** Words that the message must hold. */
  readonly query?: string
  /** A date or a tag. */
  readonly since?: string
  readonly author?: string
  readonly limit?: number
  readonly skip?: number
}

export interface CommitLog {
  /** Newest first. */
  readonly commits: readonly CommitEntry[]
  /** The `skip` of the next page. */
  readonly next?: number
  /** Time ran out before the end of the history. */
  readonly truncated: boolean
}

export interface ShowRequest {
  /** At least seven characters of its id, or a tag. */
  readonly commit: string
  readonly path?: string
  /** A line of the diff, counted from 1. */
  readonly from?: number
}

export interface CommitPage extends CommitEntry {
  readonly diff: string
  /** Every file that this page shows lines of. */
  readonly shown: readonly string[]
  /** The `from` of the next page. */
  readonly next?: number
}

export interface BlameRequest {
  readonly path: string
  readonly from?: number
  readonly to?: number
}

export interface BlameRun {
  readonly from: number
  readonly to: number
  /** Null for lines that are not committed, or are `older`. */
  readonly commit: string | null
  /** They come from before the history that is shared, or that there was time to go through. */
  readonly older?: true
}

export interface Blame extends Passage {
  readonly totalLines: number
  readonly runs: readonly BlameRun[]
  /** Those that the runs name. */
  readonly commits: readonly CommitEntry[]
}
