import { resolve, sep } from 'node:path'
import { setImmediate as turn } from 'node:timers/promises'
import { SECOND } from '../../time.ts'
import type { Gate, Place } from './gate.ts'

/** A file that may be open. Only `Gate.open` can tell, so nothing may depend on one until that has. */
export interface Candidate {
  readonly path: string
  readonly real: string
}

export interface Tree {
  /** Where the walk began. A folder's two paths end in their separator. */
  readonly top: Candidate
  /** Paths below the top. Most files of a search are never looked at again, so they cost no more than that. */
  readonly files: readonly string[]
  /** Folders that were not entered, likewise. */
  readonly closed: readonly string[]
  /** How many folders were entered. */
  readonly entered: number
  /** A folder on disk with these files' raw bytes, for ripgrep to scan. Where there is none, every file must be opened. */
  readonly raw?: string
}

const TIME_LIMIT = 25 * SECOND
const SLICE = 20

/** Lets a long search give way to other work, and tells it when to stop. */
export class Pace {
  late = false
  readonly #deadline = performance.now() + TIME_LIMIT
  #rested = performance.now()

  async goOn(): Promise<boolean> {
    if (performance.now() - this.#rested > SLICE) {
      await turn()
      this.#rested = performance.now()
      this.late = this.#rested > this.#deadline
    }
    return !this.late
  }
}

/** Follows no link: what one leads to is either found under its own name, or closed. */
export async function walk(gate: Gate, start: Place, pace: Pace): Promise<Tree> {
  if (start.kind === 'file') return { top: start, files: [''], closed: [], entered: 0 }
  const top = { path: start.path && `${start.path}/`, real: start.real.endsWith(sep) ? start.real : start.real + sep }
  const files: string[] = []
  const closed: string[] = []
  const folders = ['']
  for (const folder of folders) {
    if (!(await pace.goOn())) break
    for (const entry of gate.entries(resolve(candidate(top, folder).real))) {
      const relative = folder + entry.name
      if (entry.kind === 'file') files.push(relative)
      else if (entry.kind !== 'folder') continue
      else if (gate.closes(candidate(top, relative).real, true)) closed.push(relative)
      else folders.push(`${relative}/`)
    }
  }
  return { top, files, closed, entered: folders.length, raw: await gate.rawFolder(start.real) }
}

export function candidate(top: Candidate, relative: string): Candidate {
  return { path: top.path + relative, real: top.real + (sep === '/' ? relative : relative.replaceAll('/', sep)) }
}

export function byPath(one: { readonly path: string }, other: { readonly path: string }): number {
  return one.path < other.path ? -1 : one.path > other.path ? 1 : 0
}
