export interface Scope {
  readonly name: string
  /** Real, absolute paths. */
  readonly folders: readonly string[]
  /** The owner confirmed sharing their personal folder, which `folders` then holds. */
  readonly personal: boolean
  /** Patterns in .gitignore syntax. */
  readonly exclude: readonly string[]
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
}

/** What the vault needs to know of this machine, beyond the names fixed in code. */
export interface Surroundings {
  /** Our own home, and every engine profile. */
  readonly ours: readonly string[]
  /** For the personal folder, and variables such as CLAUDE_CONFIG_DIR. */
  readonly env: NodeJS.ProcessEnv
}

/** Why something inside a shared folder is closed. Only the owner is ever told. */
export type Withheld =
  'vault' | 'excluded' | 'gitignore' | 'agentbridgeignore' | 'outside' | 'hard_link' | 'special' | 'no_access'

/** Why an open file gives no text. */
export type Unreadable = 'binary' | 'encoding' | 'too_large' | 'damaged' | 'no_text'
