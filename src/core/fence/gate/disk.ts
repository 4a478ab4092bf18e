// The few system calls that the fence stands on. Nothing here decides what may be read.
import {
  closeSync,
  constants,
  type Dirent,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readlinkSync,
  readSync,
  realpathSync,
  type Stats,
} from 'node:fs'
import { sep } from 'node:path'
import type { OpenFile } from './source.ts'

export interface Opened {
  readonly fd: number
  readonly stats: Stats
}

/** macOS refuses a link in any part of the path with this flag, which Node does not name. */
const O_NOFOLLOW_ANY = 0x20000000

/** Gives undefined when the system refuses, so that its errors, which name real paths, go no further. */
export function attempt<Result>(call: () => Result): Result | undefined {
  try {
    return call()
  } catch (error) {
    if (!(error instanceof Error && 'code' in error)) throw error
    return undefined
  }
}

export function realPath(path: string): string | undefined {
  return attempt(() => realpathSync.native(path))
}

export function inspect(path: string): Stats | undefined {
  return attempt(() => lstatSync(path, { throwIfNoEntry: false }))
}

/** The part of `path` below `folder`, with forward slashes: empty for the folder itself, undefined if it lies elsewhere. */
export function below(folder: string, path: string): string | undefined {
  if (path === folder) return ''
  const prefix = folder.endsWith(sep) ? folder : folder + sep
  return path.startsWith(prefix) ? path.slice(prefix.length).replaceAll(sep, '/') : undefined
}

/** Opens a real path without blocking, and makes sure that no link was swapped in since it was resolved. */
export function openExactly(real: string, platform: NodeJS.Platform = process.platform): Opened | undefined {
  const noLinks = platform === 'darwin' ? O_NOFOLLOW_ANY : constants.O_NOFOLLOW
  const fd = attempt(() => openSync(real, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOCTTY | noLinks))
  if (fd === undefined) return undefined
  // In this order, a hard link that is removed to lower the count fails the check of the path.
  const stats = fstatSync(fd)
  const same =
    platform === 'linux'
      ? attempt(() => readlinkSync(`/proc/self/fd/${fd}`)) === real
      : realPath(real) === real && isSameFile(stats, inspect(real))
  if (same) return { fd, stats }
  closeSync(fd)
  return undefined
}

/** A regular file with one name. Nothing says where the other names of a hard link lie. */
export function openFile(real: string): OpenFile | undefined {
  const opened = openExactly(real)
  if (!opened) return undefined
  const { fd, stats } = opened
  if (!stats.isFile() || stats.nlink !== 1) return void closeSync(fd)
  return {
    size: stats.size,
    version: [stats.dev, stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join(),
    bytes: async () => {
      const bytes = Buffer.allocUnsafe(stats.size)
      return bytes.subarray(0, readSync(fd, bytes, 0, bytes.length, 0))
    },
    close: () => closeSync(fd),
  }
}

function isSameFile(one: Stats, other: Stats | undefined): boolean {
  return one.ino === other?.ino && one.dev === other.dev
}

/** Only a hint of what is there: each entry is judged again, by its own real path, before anything is said of it. */
export function entriesOf(folder: string): Dirent[] | undefined {
  return attempt(() => readdirSync(folder, { withFileTypes: true }))
}
