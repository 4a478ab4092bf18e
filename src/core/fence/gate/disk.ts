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
import { dirname, join, sep } from 'node:path'
import { type FolderEntry, MAX_IGNORE_BYTES, type OpenFile, type Sighting, type Source } from './source.ts'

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
  if (!path.startsWith(prefix)) return undefined
  return sep === '/' ? path.slice(prefix.length) : path.slice(prefix.length).replaceAll(sep, '/')
}

/** The folders above a path, nearest first. */
export function foldersAbove(path: string): string[] {
  const parent = dirname(path)
  return parent === path ? [] : [parent, ...foldersAbove(parent)]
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
      : realPath(real) === real && isSameFile(stats, inspect(real), platform)
  if (same) return { fd, stats }
  closeSync(fd)
  return undefined
}

/** On Windows, some versions of Node give one file a different `dev` in `fstat` and in `lstat`. */
export function isSameFile(one: Stats, other: Stats | undefined, platform: NodeJS.Platform): boolean {
  if (one.ino !== other?.ino) return false
  return platform === 'win32' ? one.birthtimeMs === other.birthtimeMs : one.dev === other.dev
}

/** Windows lists every reparse point as a link, OneDrive's files included, so a link is looked at again. */
export function kindOf(folder: string, entry: Dirent): FolderEntry['kind'] {
  const known = entry.isSymbolicLink() ? (inspect(join(folder, entry.name)) ?? entry) : entry
  if (known.isFile()) return 'file'
  if (known.isDirectory()) return 'folder'
  return known.isSymbolicLink() ? 'link' : 'special'
}

export function entriesOf(folder: string): FolderEntry[] | undefined {
  const entries = attempt(() => readdirSync(folder, { withFileTypes: true }))
  return entries?.map((entry) => ({ name: entry.name, kind: kindOf(folder, entry) }))
}

function bytesIn({ fd, stats }: Opened): Buffer {
  const bytes = Buffer.allocUnsafe(stats.size)
  return bytes.subarray(0, readSync(fd, bytes, 0, bytes.length, 0))
}

/** Reads a file of settings, through links. It never waits on a FIFO or a device. */
export function readSmallFile(path: string, maxBytes = MAX_IGNORE_BYTES): Buffer | 'unreadable' | undefined {
  const own = inspect(path)
  if (!own || own.isDirectory()) return undefined
  const real = realPath(path)
  // The usual way to turn off git's global list.
  if (real === '/dev/null') return undefined
  const file = real && inspect(real)?.isFile() ? openExactly(real) : undefined
  if (!file) return 'unreadable'
  try {
    return file.stats.isFile() && file.stats.size <= maxBytes ? bytesIn(file) : 'unreadable'
  } finally {
    closeSync(file.fd)
  }
}

function look(path: string): Sighting | undefined {
  const own = inspect(path)
  if (!own) return undefined
  const real = realPath(path)
  const stats = real === path ? own : real && inspect(real)
  if (!real || !stats) return { real: path, kind: 'file', flaw: 'no_access' }
  if (stats.isDirectory()) return { real, kind: 'folder' }
  if (!stats.isFile()) return { real, kind: 'file', flaw: 'special' }
  // Nothing says where the other names of a hard link lie.
  return { real, kind: 'file', flaw: stats.nlink > 1 ? 'hard_link' : undefined }
}

function open(real: string): OpenFile | undefined {
  const opened = openExactly(real)
  if (!opened) return undefined
  const { fd, stats } = opened
  if (!stats.isFile() || stats.nlink !== 1) return void closeSync(fd)
  return {
    size: stats.size,
    version: [stats.dev, stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join(),
    bytes: async () => bytesIn(opened),
    close: () => closeSync(fd),
  }
}

export const DISK: Source = {
  look,
  entries: (folder) => entriesOf(folder) ?? [],
  open,
  ignoreFile: (path) => readSmallFile(path),
  rawFolder: async (real) => real,
}
