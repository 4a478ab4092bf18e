import { closeSync, readFileSync, realpathSync } from 'node:fs'
import { basename, delimiter, join, resolve } from 'node:path'
import { BridgeError } from '../../errors.ts'
import { userFolder } from '../../platform.ts'
import { fold } from '../../text.ts'
import { escapeRegex } from '../ranking/words.ts'
import type { Surroundings } from '../types.ts'
import { entriesOf, inspect, openExactly, realPath } from './disk.ts'
import { NAMES, PARENTS, PLACES, SYSTEM, VARIABLES } from './vault-names.ts'

declare module '../../errors.ts' {
  interface ErrorDetails {
    not_attachable: { path: string; problem: 'not_a_file' | 'too_large'; max?: number }
  }
}

/** One spelling for all that some file system takes as the same: case, Unicode forms, Windows' dots, spaces and streams. */
function canonical(path: string): string {
  const plain = /^[ -~]*$/.test(path)
    ? path
    : fold(path.replace(/\p{Default_Ignorable_Code_Point}/gu, '').toUpperCase())
  return plain
    .toLowerCase()
    .replaceAll('\\', '/')
    .replace(/:[^/]*/g, '')
    .replace(/[. ]+(?=\/|$)/g, '')
}

const CLOSED = new RegExp(`/(?:${[...NAMES, ...PLACES.map((place) => escapeRegex(canonical(place)))].join('|')})/`)

export function personalFolder(env: NodeJS.ProcessEnv): string {
  const folder = resolve(userFolder(env))
  return realPath(folder) ?? folder
}

/** Dotfile managers keep the real thing elsewhere, so what a place or its entries link to is closed too. */
function targetsOf(place: string): string[] {
  const real = inspect(place) && realPath(place)
  if (!real) return []
  const links = entriesOf(real)?.filter((entry) => entry.isSymbolicLink()) ?? []
  return [real, ...links.flatMap((link) => realPath(join(real, link.name)) ?? [])]
}

/** The vault as this machine is now. It answers for real paths. */
export function vaultOf({ ours, env }: Surroundings): (real: string) => boolean {
  const home = personalFolder(env)
  const expand = (path: string): string => resolve(path.replace(/^~(?=[/\\])/, () => home))
  const moved = [
    ...ours,
    ...VARIABLES.flatMap((name) => env[name]?.split(delimiter).filter(Boolean) ?? []),
    ...Object.entries(PARENTS).flatMap(([name, entries]) =>
      env[name] ? entries.map((entry) => join(env[name] ?? '', entry)) : [],
    ),
  ].map(expand)
  const present = entriesOf(home) ?? []
  const names = new Set(present.map((entry) => entry.name))
  const usual = [
    ...PLACES.filter((place) => names.has(place.split('/')[0] ?? '')),
    ...present
      .filter((entry) => entry.isSymbolicLink() && CLOSED.test(`/${canonical(entry.name)}/`))
      .map((entry) => entry.name),
  ].map((place) => join(home, place))
  const prefixes = [...SYSTEM, ...moved, ...[...moved, ...usual].flatMap(targetsOf)]
    .map((path) => `${canonical(path)}/`)
    .filter((prefix) => !CLOSED.test(prefix))
  return (real) => {
    const path = `${canonical(real)}/`
    return CLOSED.test(path) || prefixes.some((prefix) => path.startsWith(prefix))
  }
}

export function isVaulted(realPath: string, surroundings: Surroundings): boolean {
  return vaultOf(surroundings)(realPath)
}

export interface Attachment {
  readonly name: string
  /** Where the file really lies, for a caller with rules of its own. */
  readonly realPath: string
  readonly bytes: Buffer
}

/** Reads a file that the owner wants to send. A hard link is refused too: nothing says where its other names lie. */
export function readAttachment(path: string, surroundings: Surroundings, maxBytes: number): Attachment {
  const real = realpathSync.native(path)
  if ([resolve(path), real].some(vaultOf(surroundings)))
    throw new BridgeError('holds_secret', { kind: 'vault', place: path })
  const file = inspect(real)?.isFile() ? openExactly(real) : undefined
  try {
    if (!file?.stats.isFile()) throw new BridgeError('not_attachable', { path, problem: 'not_a_file' })
    if (file.stats.nlink > 1) throw new BridgeError('holds_secret', { kind: 'hard_link', place: path })
    if (file.stats.size > maxBytes)
      throw new BridgeError('not_attachable', { path, problem: 'too_large', max: maxBytes })
    return { name: basename(path), realPath: real, bytes: readFileSync(file.fd) }
  } finally {
    if (file) closeSync(file.fd)
  }
}
