export interface Scope {
  readonly name: string
  /** Real, absolute paths. */
  readonly folders: readonly string[]
  /** The owner confirmed sharing their personal folder, which `folders` then holds. */
  readonly personal: boolean
  /** Patterns in .gitignore syntax. */
  readonly exclude: readonly string[]
  /** The places that exclusions were meant for, as absolute patterns. These stay closed however the folders change. */
  readonly anchors?: readonly Anchor[]
  /** Noted at sharing, since no later call could find them: links with the vault's names, and what a variable had moved. */
  readonly vaulted?: readonly string[]
  /** The folders that are shared with a ref or with history. */
  readonly pins?: readonly Pin[]
}

export interface Anchor {
  readonly exclusion: string
  readonly pattern: string
}

/** Ties a shared folder to one branch or tag, by name, whatever is checked out later. */
export interface Pin {
  readonly folder: string
  /** The top of the repository's working tree. */
  readonly repository: string
  /** In full, such as `refs/heads/main`. */
  readonly ref: string
  readonly files: 'ref' | 'working'
  readonly history: boolean
  /** History starts here, in milliseconds since the epoch. */
  readonly since?: number
}

/** What an answer was read from. */
export interface Revision {
  readonly commit: string
  readonly branch: string
  /** Some open file differs from that commit. */
  readonly dirty: boolean
}

/** What the path of an attached file starts with. */
export const ASKER_PREFIX = 'asker:'

/** A text that the asker attached to their question. */
export interface AskerFile {
  readonly name: string
  readonly text: string
}

/** Lines of a file, counted from 1 and inclusive. The path is as a contact sees it, never absolute. */
export interface Lines {
  readonly path: string
  readonly from: number
  readonly to: number
}

export interface Passage extends Lines {
  /** Exactly those lines, with secrets masked. */
  readonly text: string
  /** The line of column titles, when the passage starts inside a table below it. */
  readonly titles?: string
}

/** What the vault needs to know of this machine, beyond the names fixed in code. */
export interface Surroundings {
  /** Our own home, and every engine profile. */
  readonly ours: readonly string[]
  /** For the personal folder, and variables such as CLAUDE_CONFIG_DIR. */
  readonly env: NodeJS.ProcessEnv
  /** Our own home. Without it, no ref or history can be read. */
  readonly home?: string
}

/** Why something inside a shared folder is closed. Only the owner is ever told. */
export type Withheld =
  | 'vault'
  | 'excluded'
  | 'gitignore'
  | 'agentbridgeignore'
  | 'copy'
  | 'outside'
  | 'hard_link'
  | 'link_in_ref'
  | 'special'
  | 'no_access'

/** Why an open file gives no text. */
export type Unreadable = 'binary' | 'encoding' | 'format' | 'too_large' | 'damaged' | 'no_text'
