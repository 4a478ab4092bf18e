// Reads the files that go with a message.
import { readFileSync, realpathSync, statSync } from 'node:fs'
import { basename } from 'node:path'
import { BridgeError } from '../../errors.ts'
import { decode } from '../../fence/documents/contents.ts'
import { below } from '../../fence/gate/disk.ts'
import { readAttachment } from '../../fence/gate/vault.ts'
import type { Home } from '../../home.ts'
import { surroundings } from '../../scopes/scopes.ts'
import { type FileBytes, MAX_FILE, MAX_FILES, MAX_RELAYED } from './shelf.ts'

declare module '../../errors.ts' {
  interface ErrorDetails {
    files_too_large: { max: number; count: number }
    not_text: { path: string }
    outside_folder: { path: string; folder: string }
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

export interface Care {
  /** Refuses vault files. */
  readonly guarded: boolean
  /** The projects in one of which each must really lie. It implies `guarded`. */
  readonly within?: string | readonly string[]
}

export async function readFiles(home: Home, paths: readonly string[], { guarded, within }: Care): Promise<FileBytes[]> {
  sizeOf(paths)
  if (!guarded && !within) return paths.map((path) => ({ name: basename(path), bytes: readFileSync(path) }))
  const around = await surroundings(home)
  return paths.map((path) => {
    const { name, bytes, realPath } = readAttachment(path, around, MAX_FILE)
    const projects = within && [within].flat()
    if (projects && !projects.some((project) => below(realpathSync.native(project), realPath) !== undefined))
      throw new BridgeError('outside_folder', { path, folder: projects.join(', ') })
    return { name, bytes }
  })
}

/** A body from a file, with no byte order mark and with plain line ends. */
export async function readText(home: Home, path: string, care: Care): Promise<string> {
  if (sizeOf([path]) > 2 * MAX_RELAYED) throw new BridgeError('message_too_large', { max: MAX_RELAYED })
  const [file] = await readFiles(home, [path], care)
  const { text } = decode(Buffer.from(file?.bytes ?? []))
  if (text === undefined) throw new BridgeError('not_text', { path })
  return text
}
