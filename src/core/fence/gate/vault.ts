import { basename, delimiter, join, resolve } from 'node:path'
import { userFolder } from '../../platform.ts'
import { fold } from '../../text.ts'
import type { Surroundings } from '../types.ts'
import { entriesOf, foldersAbove, inspect, realPath } from './disk.ts'
import { NAMES, PARENTS, PLACES, STORE_MARKS, SYSTEM, VARIABLES } from './vault-names.ts'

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

const escapeRegex = (text: string): string => text.replace(/[$.]/g, '\\$&')

const CLOSED = new RegExp(`/(?:${[...NAMES, ...PLACES.map((place) => escapeRegex(canonical(place)))].join('|')})/`)

/** Agents put their git worktrees inside their own folders, which are in the vault. */
const AGENT_WORKTREES = /\/\.(?:claude|codex|cursor|gemini)\/worktrees(?=\/[^/])/g
const AGENT_FOLDER = /\/\.(?:claude|codex|cursor|gemini)\/$/

/** The top of the agent's worktree that this folder lies in, if it lies in one. */
export function agentWorktreeOf(folder: string): string | undefined {
  if (!/worktrees/i.test(folder)) return undefined
  return [folder, ...foldersAbove(folder)].find(
    (each) => canonical(each).search(AGENT_WORKTREES) >= 0 && inspect(join(each, '.git'))?.isFile(),
  )
}

export function isVersionStore(path: string): boolean {
  return STORE_MARKS.some(
    ({ folder, holds }) => (!folder || folder === basename(path)) && holds.every((name) => inspect(join(path, name))),
  )
}

export function personalFolder(env: NodeJS.ProcessEnv): string {
  const folder = resolve(userFolder(env))
  return realPath(folder) ?? folder
}

/** Dotfile managers keep the real thing elsewhere, so what a place or its entries link to is closed too. */
function targetsOf(place: string): string[] {
  const real = inspect(place) && realPath(place)
  if (!real) return []
  const links = entriesOf(real)?.filter((entry) => entry.kind === 'link') ?? []
  return [real, ...links.flatMap((link) => realPath(join(real, link.name)) ?? [])]
}

/** The links in a folder that have one of the vault's names, as a project's `.env` often does. */
function vaultLinksIn(folder: string): string[] {
  const links = entriesOf(folder)?.filter((entry) => entry.kind === 'link' && isVaultName(entry.name)) ?? []
  return links.map((link) => join(folder, link.name))
}

/** Where variables such as KUBECONFIG have moved places of the vault. */
export function movedPlaces(env: NodeJS.ProcessEnv): string[] {
  const expand = (path: string): string => resolve(path.replace(/^~(?=[/\\])/, () => personalFolder(env)))
  return [
    ...VARIABLES.flatMap((name) => env[name]?.split(delimiter).filter(Boolean) ?? []),
    ...Object.entries(PARENTS).flatMap(([name, entries]) =>
      env[name] ? entries.map((entry) => join(env[name] ?? '', entry)) : [],
    ),
  ].map(expand)
}

/** The places of the vault that only this machine knows: ours, what a variable has moved, and what a link leads to. */
function localPlaces({ ours, env }: Surroundings, chosen: readonly string[]): string[] {
  const home = personalFolder(env)
  const moved = [...ours.map((path) => resolve(path)), ...movedPlaces(env)]
  const names = new Set(entriesOf(home)?.map((entry) => entry.name))
  const usual = [
    ...PLACES.filter((place) => names.has(place.split('/')[0] ?? '')).map((place) => join(home, place)),
    ...vaultLinksIn(home),
  ]
  const behindLinks = chosen.flatMap(vaultLinksIn).flatMap((link) => realPath(link) ?? [])
  const places = [...SYSTEM, ...moved, ...[...moved, ...usual].flatMap(targetsOf), ...behindLinks]
  return places.map((path) => `${canonical(path)}/`)
}

/**
 * The vault as this machine is now. It answers for real paths. Where one of the `chosen` folders lies in an agent's
 * worktree, that worktree is judged as if it lay anywhere else.
 */
export function vaultOf(surroundings: Surroundings, chosen: readonly string[] = []): (real: string) => boolean {
  const prefixes = localPlaces(surroundings, chosen)
  const worktrees = chosen.flatMap((folder) => agentWorktreeOf(folder) ?? []).map((top) => `${canonical(top)}/`)
  return (real) => {
    const path = `${canonical(real)}/`
    const within = prefixes.filter((prefix) => path.startsWith(prefix))
    const worktree = worktrees.find((top) => path.startsWith(top))
    if (!worktree) return within.length > 0 || CLOSED.test(path)
    const asIfElsewhere = worktree.replace(AGENT_WORKTREES, '') + path.slice(worktree.length)
    return CLOSED.test(asIfElsewhere) || within.some((prefix) => !AGENT_FOLDER.test(prefix))
  }
}

/** Judges a file's own name, wherever it lies. */
export function isVaultName(name: string): boolean {
  return CLOSED.test(`/${canonical(name)}/`)
}

export function isVaulted(realPath: string, surroundings: Surroundings): boolean {
  return vaultOf(surroundings)(realPath)
}
