import type { Cli } from './cli.ts'

/** Gets the parsed options, the arguments in order, then the parser. It may resolve to an exit code; anything else means 0. */
export type Action = (cli: Cli, options: never, ...args: never[]) => Promise<unknown>

/** An option's help, alone or with how it is parsed. */
export type OptionSpec = string | { readonly about: string; readonly repeats?: true; readonly required?: true }

/** A command as data, for the parser, the help and shell completion. Its code loads only when it runs. */
export interface CommandSpec {
  /** Such as `config set <key> <value>`. A parent, here `config`, comes first and has no `load`. */
  readonly usage: string
  readonly about: string
  /** What follows `agentbridge` in the help's example. */
  readonly example: string
  readonly alias?: string
  /** `--home`, `--json` and `--offline` are on every command already. */
  readonly options?: Readonly<Record<string, OptionSpec>>
  readonly load?: () => Promise<Action>
  /** In place of `load`: another face runs it, and main.ts loads that. */
  readonly inOtherFace?: true
}

export const isRunnable = (spec?: CommandSpec): boolean => Boolean(spec?.load ?? spec?.inOtherFace)

export const EXIT = { done: 0, failed: 1, bug: 2, pending: 3, busy: 4, secret: 5 } as const
