// Opens a file that the owner, or their agent, wants to send.
import { closeSync, readFileSync } from 'node:fs'
import { basename, join, parse, resolve } from 'node:path'
import { BridgeError } from '../../errors.ts'
import type { Surroundings } from '../types.ts'
import { Closures } from './closures.ts'
import { below, DISK, inspect, openExactly, realPath } from './disk.ts'
import { Ignores } from './ignores.ts'
import { isVaultName, isVersionStore, vaultOf } from './vault.ts'

declare module '../../errors.ts' {
  interface ErrorDetails {
    not_attachable: { path: string; problem: 'not_a_file' | 'too_large' | 'closed'; max?: number }
    outside_project: { path: string; projects: readonly string[] }
  }
}

export interface AttachLimits {
  readonly maxBytes: number
  /** Real paths of the folders that the file must lie in. The owner's own commands have no such limit. */
  readonly projects?: readonly string[]
}

export interface OpenAttachment {
  readonly name: string
  readonly realPath: string
  readonly size: number
  /** The caller closes it. */
  readonly fd: number
}

/** The folders of our home that hold what was made to be passed on. */
const FORWARDABLE = ['files', 'reports']

function isForwardable(real: string, { home }: Surroundings): boolean {
  const ours = home && realPath(home)
  return Boolean(ours && FORWARDABLE.some((name) => below(join(ours, name), real)) && !isVaultName(basename(real)))
}

function refuseClosed(path: string, real: string, surroundings: Surroundings, projects?: readonly string[]): void {
  const vaulted = vaultOf(surroundings, projects ?? [process.cwd()])
  const tops = new Set([resolve(path), real].map((each) => parse(each).root))
  const roots = [...tops].map((folder) => ({
    folder,
    source: DISK,
    ignores: [new Ignores('agentbridgeignore', folder, DISK, surroundings.env)],
  }))
  // The folders above a worktree are in the vault. The file's own path is looked up there in their place.
  const holdsFile = (folder: string): boolean => [resolve(path), real].some((each) => below(folder, each))
  const inVault = (each: string, isFolder: boolean): boolean =>
    (vaulted(each) && !holdsFile(each)) || (isFolder && isVersionStore(each))
  const closures = new Closures(roots, inVault)
  const closure = closures.of(real, false) ?? closures.of(resolve(path), false)
  if (closure?.reason === 'vault') throw new BridgeError('holds_secret', { kind: 'vault', place: path })
  if (projects && !projects.some((project) => below(project, real)))
    throw new BridgeError('outside_project', { path, projects })
  if (closure) throw new BridgeError('not_attachable', { path, problem: 'closed' })
}

export function openAttachment(path: string, surroundings: Surroundings, limits: AttachLimits): OpenAttachment {
  const real = realPath(path)
  if (real && !isForwardable(real, surroundings)) refuseClosed(path, real, surroundings, limits.projects)
  const file = real && inspect(real)?.isFile() ? openExactly(real) : undefined
  try {
    if (!real || !file?.stats.isFile()) throw new BridgeError('not_attachable', { path, problem: 'not_a_file' })
    // Nothing says where the other names of a hard link lie.
    if (file.stats.nlink > 1) throw new BridgeError('holds_secret', { kind: 'hard_link', place: path })
    if (file.stats.size > limits.maxBytes)
      throw new BridgeError('not_attachable', { path, problem: 'too_large', max: limits.maxBytes })
    return { name: basename(path), realPath: real, size: file.stats.size, fd: file.fd }
  } catch (error) {
    if (file) closeSync(file.fd)
    throw error
  }
}

export interface ReadAttachment {
  readonly name: string
  readonly realPath: string
  readonly bytes: Buffer
}

export function readAttachment(path: string, surroundings: Surroundings, limits: AttachLimits): ReadAttachment {
  const { name, realPath, fd } = openAttachment(path, surroundings, limits)
  try {
    return { name, realPath, bytes: readFileSync(fd) }
  } finally {
    closeSync(fd)
  }
}
