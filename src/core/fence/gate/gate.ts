// The one place that decides what a contact may see. A gate lasts for one call, so it never acts on an old scope.
import { closeSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import type { Ignore } from 'ignore'
import { type Contents, contentsOf } from '../documents/contents.ts'
import type { Scope, Surroundings, Withheld } from '../types.ts'
import { below, inspect, openExactly, openFile, realPath } from './disk.ts'
import { Ignores, rulesFrom } from './ignores.ts'
import type { OpenFile } from './source.ts'
import { vaultOf } from './vault.ts'

export interface Root {
  readonly folder: string
  readonly name: string
  /** What its paths start with: nothing, or in a scope of several folders its name and a slash. */
  readonly prefix: string
  readonly ignores: readonly Ignores[]
}

export interface Place {
  /** As a contact spells it. */
  readonly path: string
  readonly real: string
  readonly kind: 'file' | 'folder'
  readonly withheld?: Withheld
}

const MAX_PATH = 4096
const WINDOWS_TRAP = /[:*?"<>|]|[. ]$|^(?:con|prn|aux|nul|conin\$|conout\$|com[\d¹²³]|lpt[\d¹²³]) *(?:\.|$)/i

/** The names in a contact's path, or undefined if it is anything but a way down from the top of the scope. */
export function parsePath(path: string, platform: NodeJS.Platform = process.platform): string[] | undefined {
  if (path === '/') return []
  if (path.length > MAX_PATH || /^(?:[/\\]|~(?:[/\\]|$)|[a-z]:[/\\])|\0/i.test(path)) return undefined
  const names = path.split(/[/\\]/).filter((name) => name !== '' && name !== '.')
  return names.some((name) => name === '..' || (platform === 'win32' && WINDOWS_TRAP.test(name))) ? undefined : names
}

function rootsOf(folders: readonly string[]): Root[] {
  const taken = new Set<string>()
  return folders.map((folder) => {
    const own = basename(folder).normalize() || 'root'
    let name = own
    for (let count = 2; taken.has(name); count++) name = `${own}-${count}`
    taken.add(name)
    const ignores = [new Ignores('agentbridgeignore', folder), new Ignores('gitignore', folder)]
    return { folder, name, prefix: folders.length > 1 ? `${name}/` : '', ignores }
  })
}

export class Gate {
  readonly roots: readonly Root[]
  readonly #vaulted: (real: string) => boolean
  readonly #exclude: Ignore
  /** The exclusions that may start with a shared folder's own name. */
  readonly #excludeNamed: Ignore
  readonly #folders = new Map<string, Withheld | undefined>()

  constructor(scope: Scope | undefined, surroundings: Surroundings) {
    this.roots = rootsOf(scope?.folders ?? [])
    this.#vaulted = vaultOf(surroundings)
    const { exclude = [] } = scope ?? {}
    this.#exclude = rulesFrom(exclude)
    this.#excludeNamed = rulesFrom(exclude.filter((pattern) => /.\/./.test(pattern)))
  }

  /** Whether a path means the top of a scope that is no single folder, and so has no place on disk. */
  isTop(path: string): boolean {
    return this.roots.length !== 1 && parsePath(path)?.length === 0
  }

  /** Judges a path by its names alone. Where shared folders overlap, each must allow it. */
  closes(path: string, isFolder: boolean): Withheld | undefined {
    if (isFolder && this.#folders.has(path)) return this.#folders.get(path)
    const roots = this.roots.filter((root) => below(root.folder, path) !== undefined)
    let verdict: Withheld | undefined = roots.length === 0 ? 'outside' : this.#vaulted(path) ? 'vault' : undefined
    for (const root of roots) verdict ??= this.#closesIn(root, path, isFolder)
    if (isFolder) this.#folders.set(path, verdict)
    return verdict
  }

  #closesIn(root: Root, path: string, isFolder: boolean): Withheld | undefined {
    if (path === root.folder) return undefined
    const above = this.closes(dirname(path), true)
    if (above) return above
    // It lists the very names that it hides.
    if (basename(path).toLowerCase() === '.agentbridgeignore') return 'agentbridgeignore'
    const relative = `${below(root.folder, path)?.normalize()}${isFolder ? '/' : ''}`
    if (this.#exclude.ignores(relative) || this.#excludeNamed.ignores(`${root.name}/${relative}`)) return 'excluded'
    return root.ignores.find((ignores) => ignores.closes(path, isFolder))?.kind
  }

  /** What is at a contact's path, open or not. An accent may be typed in either Unicode form. */
  find(path: string): Place | undefined {
    const places = [...new Set([path, path.normalize('NFC'), path.normalize('NFD')])].flatMap((form) => {
      const names = parsePath(form)
      const root = names && this.roots.find(({ prefix }) => prefix === '' || prefix === `${names[0]?.normalize()}/`)
      return (root && this.#descend(root, names.slice(root.prefix ? 1 : 0))) ?? []
    })
    return places.find((place) => !place.withheld) ?? places[0]
  }

  /** The same, for an absolute path that the owner gave. */
  findLocal(path: string): Place | undefined {
    for (const spelling of [path, realPath(path) ?? path]) {
      const root = this.roots.find(({ folder }) => below(folder, spelling) !== undefined)
      if (root) return this.find(root.prefix + below(root.folder, spelling))
    }
    return undefined
  }

  /** Each step must be open, so a link that leaves the scope cannot be used to probe for a way back in. */
  #descend(root: Root, names: readonly string[]): Place | undefined {
    let place = this.#judge(root.prefix.slice(0, -1), root.folder)
    for (const name of names) {
      if (!place) return undefined
      place = place.withheld ? { ...place, path: `${place.path}/${name}`.replace(/^\//, '') } : this.child(place, name)
    }
    return place
  }

  child(folder: Place, name: string): Place | undefined {
    return this.#judge(folder.path ? `${folder.path}/${name}` : name, join(folder.real, name))
  }

  /** A link must be open under its own name and under its target's. */
  #judge(path: string, spelled: string): Place | undefined {
    const own = inspect(spelled)
    if (!own) return undefined
    const real = realPath(spelled)
    const stats = real === spelled ? own : real === undefined ? undefined : inspect(real)
    if (real === undefined || !stats) return { path, real: spelled, kind: 'file', withheld: 'no_access' }
    const isFolder = stats.isDirectory()
    const withheld =
      this.closes(spelled, isFolder) ??
      (real === spelled ? undefined : this.closes(real, isFolder)) ??
      (isFolder ? undefined : !stats.isFile() ? 'special' : stats.nlink > 1 ? 'hard_link' : undefined)
    return { path, real, kind: isFolder ? 'folder' : 'file', withheld }
  }

  /** Gives undefined unless this is the real path of an open file, and still is once the file has been opened. */
  open(real: string): OpenFile | undefined {
    return this.closes(real, false) ? undefined : openFile(real)
  }

  /** Gives undefined unless this is the real path of an open file, and still is once the file has been opened. */
  async contents(real: string): Promise<Contents | undefined> {
    const file = this.closes(real, false) ? undefined : openExactly(real)
    if (!file) return undefined
    if (file.stats.isFile() && file.stats.nlink === 1) return contentsOf(file, real)
    closeSync(file.fd)
    return undefined
  }
}
