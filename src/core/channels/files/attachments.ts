// Reads the files that go with a message.
import { closeSync, createReadStream, openSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { basename, relative, sep } from 'node:path'
import { BridgeError, hasCode } from '../../errors.ts'
import type { Home } from '../../home.ts'
import { openAttachable, projectsAmong } from '../../scopes/attaching.ts'
import { bodyFromBytes } from '../bodies.ts'
import { mayForward } from '../messages.ts'
import { type FileBytes, MAX_FILE, MAX_FILES, MAX_RELAYED, Staged } from './shelf.ts'

declare module '../../errors.ts' {
  interface ErrorDetails {
    files_too_large: { max: number; count: number }
  }
}

/** Refuses what is no file, or too large, before any of it is read. */
export function sizeOf(paths: readonly string[], max: number = MAX_FILE): number {
  let total = 0
  for (const path of paths) {
    const stats = statSync(path, { throwIfNoEntry: false })
    if (!stats?.isFile()) throw new BridgeError('not_attachable', { path, problem: 'not_a_file' })
    total += stats.size
    if (total > MAX_FILE) throw new BridgeError('not_attachable', { path, problem: 'too_large', max: MAX_FILE })
  }
  if (paths.length > MAX_FILES || total > max)
    throw new BridgeError('files_too_large', { max: MAX_RELAYED, count: MAX_FILES })
  return total
}

export interface AttachingCare {
  /** Refuses what is closed: vault files, hard links, and what `.agentbridgeignore` names. */
  readonly guarded: boolean
  /** The projects in one of which each must really lie. It implies `guarded`. */
  readonly within?: string | readonly string[]
}

interface OpenedFile {
  readonly fd: number
  /** It is not closed, so its copy in the home may be forwarded. */
  readonly forwardable: boolean
}

async function openFile(home: Home, path: string, { guarded, within }: AttachingCare): Promise<OpenedFile> {
  try {
    return { fd: await openGuarded(home, path, within), forwardable: true }
  } catch (error) {
    if (guarded || within !== undefined || !hasCode(error, 'holds_secret', 'not_attachable')) throw error
    return { fd: openSync(path, 'r'), forwardable: false }
  }
}

/** A local channel takes any file, and a copy that it keeps must stay as closed as its original. */
export async function isClosedCopy(home: Home, realPath: string): Promise<boolean> {
  const [top, shelf = '', name] = relative(realpathSync.native(home.dir), realPath).split(sep)
  return top === 'files' && !(await mayForward(home.store, shelf.replace(/\.txt$/, ''), name))
}

async function openGuarded(home: Home, path: string, within: AttachingCare['within']): Promise<number> {
  const projects = within === undefined ? undefined : await projectsAmong(home, [within].flat())
  const { fd, realPath } = await openAttachable(home, path, { maxBytes: MAX_FILE, projects })
  if (!(await isClosedCopy(home, realPath))) return fd
  closeSync(fd)
  throw new BridgeError('holds_secret', { kind: 'vault', place: path })
}

/** Makes private copies, a piece at a time. */
export async function stageAttachments(
  home: Home,
  files: readonly FileBytes[],
  paths: readonly string[],
  care: AttachingCare,
): Promise<Staged> {
  sizeOf(paths)
  const staged = new Staged(home.dir)
  try {
    for (const file of files) staged.add(file)
    for (const path of paths) {
      const { fd, forwardable } = await openFile(home, path, care)
      // `end` stops a file that keeps growing.
      await staged.copy(basename(path), createReadStream('', { fd, end: MAX_FILE - 1 }), forwardable)
    }
    return staged
  } catch (error) {
    staged.discard()
    throw error
  }
}

export async function readBody(home: Home, path: string, care: AttachingCare): Promise<string> {
  // UTF-16 takes up to twice the room.
  if (sizeOf([path]) > 2 * MAX_RELAYED) throw new BridgeError('message_too_large', { max: MAX_RELAYED })
  const { fd } = await openFile(home, path, care)
  try {
    return bodyFromBytes(readFileSync(fd), path)
  } finally {
    closeSync(fd)
  }
}
