// How another program starts this agentbridge later, with no shell, no PATH and no `.cmd` launcher in between.
import { cpSync, existsSync, readFileSync, realpathSync, renameSync, rmSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import type { Home } from '../home.ts'
import { packagePath } from '../package.ts'
import { userFolder } from '../platform.ts'
import { findPrograms } from '../programs.ts'
import { shellWord } from '../text.ts'

export interface Launcher {
  /** The absolute path of Node. */
  readonly command: string
  /** Our script, and `--home` unless it is the default. The subcommand goes after these. */
  readonly args: readonly string[]
  /** Where the program is kept, if it is running from npx's cache. */
  readonly copy: string | null
}

export type InstallPlace = Pick<Home, 'dir' | 'env'>

const SCRIPT = packagePath('bin/agentbridge.js')

/** Undefined unless this program runs from npx's cache. */
const NPX_CACHE = /^.*[\\/]_npx[\\/][^\\/]+/.exec(SCRIPT)?.[0]

/** Only computes it. Before registering it anywhere, use `lastingLauncher`. */
export function launcherFor({ dir, env }: InstallPlace): Launcher {
  const copy = NPX_CACHE ? join(dir, 'program') : null
  const home = dir === join(userFolder(env), '.agentbridge') ? [] : ['--home', dir]
  const script = NPX_CACHE && copy ? join(copy, relative(NPX_CACHE, SCRIPT)) : SCRIPT
  return { command: nodePath(env), args: [script, ...home], copy }
}

/** npx may clear its cache at any time, so a program that runs from there is first copied into the home. */
export function lastingLauncher(place: InstallPlace): Launcher {
  const launcher = launcherFor(place)
  const { copy, args } = launcher
  if (!NPX_CACHE || !copy || buildOf(SCRIPT) === buildOf(args[0] ?? '')) return launcher
  const [draft, old] = [`${copy}.new`, `${copy}.old`]
  for (const path of [draft, old]) rmSync(path, { recursive: true, force: true })
  cpSync(NPX_CACHE, draft, { recursive: true, verbatimSymlinks: true })
  // Windows refuses while the old copy runs. A refused move leaves it whole, and a refused removal would not.
  if (existsSync(copy)) renameSync(copy, old)
  renameSync(draft, copy)
  rmSync(old, { recursive: true, force: true })
  return launcher
}

/** The entry file names every other by its hash, so it tells one build from another. */
function buildOf(script: string): string | undefined {
  const entry = join(dirname(script), '../dist/main.js')
  return existsSync(entry) ? readFileSync(entry, 'utf8') : undefined
}

/** A link such as Homebrew's outlives an upgrade of the Node behind it. fnm's lasts only as long as its shell. */
function nodePath(env: NodeJS.ProcessEnv): string {
  const lasting = findPrograms('node', env).filter((link) => !/fnm_multishells|node_modules/.test(link))
  return lasting.find((link) => realpathSync(link) === process.execPath) ?? process.execPath
}

/** Whether a registered command, as words or as one line, is some agentbridge's launcher and then this subcommand. */
export function launches(entry: unknown, subcommand: string): boolean {
  const { command, args } = (entry ?? {}) as { command?: unknown; args?: unknown }
  const line = [command, args ?? []].flat().join(' ')
  return /[\\/]bin[\\/]agentbridge\.js['"]? /.test(line) && line.endsWith(` ${subcommand}`)
}

/**
 * The launcher as a line for a shell. On Windows that may be Git Bash, PowerShell or cmd, which agree only on a program
 * with no quotes, on forward slashes, and on arguments in double quotes.
 */
export function shellLine({ command, args }: Launcher, platform: NodeJS.Platform = process.platform): string {
  if (platform !== 'win32') return [command, ...args].map(shellWord).join(' ')
  const isPlain = (word: string): boolean => /^[\w:/.-]+$/.test(word)
  const [node = '', ...words] = [command, ...args].map((word) => word.replaceAll('\\', '/'))
  return [isPlain(node) ? node : 'node', ...words.map((word) => (isPlain(word) ? word : `"${word}"`))].join(' ')
}
