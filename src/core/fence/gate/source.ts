// Where the gate's files come from: the disk, a git ref, or the asker. A source decides nothing.
import type { Withheld } from '../types.ts'

export interface Source {
  /** What is at a path, or undefined if nothing is. */
  look(path: string): Sighting | undefined
  /** Only a hint of what a folder holds: each entry is judged again before anything is said of it. */
  entries(folder: string): readonly FolderEntry[]
  /** Gives undefined unless this is the real path of an ordinary file. */
  open(real: string): OpenFile | undefined
  /** The bytes of an ignore file, or undefined if there is none. */
  ignoreFile(path: string): Buffer | 'unreadable' | undefined
  /** A folder on disk with the raw bytes of this one's files, for ripgrep to scan. */
  rawFolder(real: string): Promise<string | undefined>
}

export interface Sighting {
  /** Where the path leads, once links are followed. */
  readonly real: string
  readonly kind: 'file' | 'folder'
  /** Why it cannot be read, whatever its name. */
  readonly flaw?: Withheld
}

export interface FolderEntry {
  readonly name: string
  readonly kind: 'file' | 'folder' | 'link' | 'special'
}

/** A file that the gate has let through. Its bytes are raw: only masked text may go further. */
export interface OpenFile {
  readonly size: number
  /** The same for the same bytes, so it can be the key of a cache. It is never shown. */
  readonly version: string
  /** No more than `size`, however the file grows. */
  bytes(): Promise<Buffer>
  close(): void
}

export const MAX_IGNORE_BYTES = 8 * 1024 * 1024

/** Stands in for a ref that cannot be read, which must never fall back to the working tree. */
export const EMPTY_SOURCE: Source = {
  look: () => undefined,
  entries: () => [],
  open: () => undefined,
  ignoreFile: () => undefined,
  rawFolder: async () => undefined,
}
