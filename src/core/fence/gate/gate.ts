// The one place that decides what a contact may see. A gate lasts for one call, so it never acts on an old scope.
import { basename, join } from 'node:path'
import { BridgeError } from '../../errors.ts'
import { normalize } from '../../unicode.ts'
import { type Contents, contentsFrom } from '../documents/contents.ts'
import { ASKER_PREFIX, type AskerFile, type Scope, type Surroundings, type Withheld } from '../types.ts'
import { askerSource } from './asker-files.ts'
import { Closures, type RuledFolder } from './closures.ts'
import { below, DISK, realPath } from './disk.ts'
import { Exclusions } from './exclusions.ts'
import { Ignores } from './ignores.ts'
import type { RuleOrigin } from './rules.ts'
import { EMPTY_SOURCE, type FolderEntry, type OpenFile, type Source } from './source.ts'
import { asSeen } from './spellings.ts'
import { agentWorktreeOf, isVersionStore, vaultOf } from './vault.ts'

declare module '../../errors.ts' {
  interface ErrorDetails {
    ambiguous_path: { paths: readonly string[] }
  }
}

export interface Root extends RuledFolder {
  readonly prefix: string
}

export interface Place {
  /** As a contact spells it. */
  readonly path: string
  readonly real: string
  readonly kind: 'file' | 'folder'
  readonly withheld?: Withheld
  readonly rule?: RuleOrigin
}

/** What a tool works through. */
export interface GateView {
  readonly gate: Gate
  /** Gathers the paths that a result names, or rests on, without showing their lines. */
  readonly named: Set<string>
}

export interface OtherSources {
  /** For each pinned folder, the files at the tip of its ref. */
  readonly tips?: ReadonlyMap<string, Source>
  readonly attachments?: readonly AskerFile[]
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

/** What each folder's paths start with: nothing, or in a scope of several folders its name and a slash. */
export function prefixesOf(folders: readonly string[]): string[] {
  if (folders.length === 1) return ['']
  const taken = new Set<string>()
  for (const folder of folders) {
    const own = normalize(basename(folder)) || 'root'
    let name = own
    for (let count = 2; taken.has(`${name}/`); count++) name = `${own}-${count}`
    taken.add(`${name}/`)
  }
  return [...taken]
}

function rootsOf(scope: Scope, { env }: Surroundings, tips: OtherSources['tips']): Root[] {
  const prefixes = prefixesOf(scope.folders)
  return scope.folders.map((folder, index) => {
    const prefix = prefixes[index] ?? ''
    const tip = tips?.get(folder)
    const fromRef = scope.pins?.some((pin) => pin.folder === folder && pin.files === 'ref')
    const ignoresIn = (source: Source): Ignores[] => [
      new Ignores('agentbridgeignore', folder, source, env),
      new Ignores('gitignore', folder, source, env),
    ]
    return {
      folder,
      prefix,
      source: fromRef ? (tip ?? EMPTY_SOURCE) : DISK,
      exclusions: new Exclusions(scope, folder, prefix, env),
      ignores: (tip ? [DISK, tip] : [DISK]).flatMap(ignoresIn),
      worktree: agentWorktreeOf(folder),
    }
  })
}

export class Gate {
  readonly roots: readonly Root[]
  /** The deepest first. */
  readonly #byDepth: readonly Root[]
  readonly #closures: Closures
  readonly #attached: Source

  constructor(scope: Scope | undefined, surroundings: Surroundings, { tips, attachments = [] }: OtherSources = {}) {
    this.roots = scope ? rootsOf(scope, surroundings, tips) : []
    this.#byDepth = this.roots.toSorted((one, other) => other.folder.length - one.folder.length)
    const ours = [...surroundings.ours, ...(scope?.vaulted ?? [])]
    const vaulted = vaultOf({ ...surroundings, ours }, scope?.folders)
    this.#closures = new Closures(this.roots, (path, isFolder) => vaulted(path) || (isFolder && isVersionStore(path)))
    this.#attached = askerSource(attachments)
  }

  /** Whether a path means the top of a scope that is no single open folder, and so has no place on disk. */
  isTop(path: string): boolean {
    const [only, second] = this.roots
    return parsePath(path)?.length === 0 && (!only || Boolean(second) || this.closes(only.folder, true) === 'excluded')
  }

  /** Judges a real path by its names alone. */
  closes(real: string, isFolder: boolean): Withheld | undefined {
    return this.#closures.of(real, isFolder)?.reason
  }

  /** The shared folder that a real path lies in. */
  rootOf(real: string): Root | undefined {
    return this.#byDepth.find((root) => below(root.folder, real) !== undefined)
  }

  #sourceOf(real: string): Source {
    return this.rootOf(real)?.source ?? DISK
  }

  /** The asker's files lie at the top of the scope. */
  attachmentsAt(path: string): Place[] {
    if (parsePath(path)?.length !== 0) return []
    return this.#attached.entries('').map(({ name }) => ({ path: name, real: name, kind: 'file' }))
  }

  /** What is at a contact's path, open or not. */
  find(path: string): Place | undefined {
    const attached = path.startsWith(ASKER_PREFIX) && this.attachmentsAt('').find((each) => each.path === path)
    if (attached) return attached
    const names = parsePath(path)
    const first = `${asSeen(names?.[0] ?? '')}/`
    const root = this.roots.find(({ prefix }) => prefix === '' || asSeen(prefix) === first)
    return names && root && this.#descend(root, names.slice(root.prefix ? 1 : 0))
  }

  /** The same, for an absolute path that the owner gave. */
  findLocal(path: string): Place | undefined {
    for (const spelling of [path, realPath(path) ?? path]) {
      const root = this.rootOf(spelling)
      if (root) return this.find(root.prefix + below(root.folder, spelling))
    }
    return undefined
  }

  /** Each step must be open, so a link that leaves the scope cannot be used to probe for a way back in. */
  #descend(root: Root, names: readonly string[]): Place | undefined {
    let place = this.#judge(root.prefix.slice(0, -1), root.folder)
    for (const name of names) {
      if (!place) return undefined
      place = place.withheld ? { ...place, path: `${place.path}/${name}`.replace(/^\//, '') } : this.#named(place, name)
    }
    return place
  }

  /** A name may be typed as it looks. Only open names count, so the result says nothing of closed ones. */
  #named(folder: Place, name: string): Place | undefined {
    const exact = this.child(folder, name)
    if (exact && !exact.withheld) return exact
    const typed = asSeen(name)
    const alike = this.entries(folder.real)
      .filter((entry) => asSeen(entry.name) === typed)
      .flatMap((entry) => this.child(folder, entry.name) ?? [])
    const open = alike.filter((place) => !place.withheld)
    if (open.length > 1) throw new BridgeError('ambiguous_path', { paths: open.map((place) => place.path) })
    return open[0] ?? exact ?? alike[0]
  }

  child(folder: Place, name: string): Place | undefined {
    return this.#judge(folder.path ? `${folder.path}/${name}` : name, join(folder.real, name))
  }

  /** A link must be open under its own name and under its target's. */
  #judge(path: string, spelled: string): Place | undefined {
    const source = this.#sourceOf(spelled)
    const seen = source.look(spelled)
    if (!seen) return undefined
    const { real, kind, flaw } = seen
    const closure = this.#closures.of(spelled, kind === 'folder') ?? this.#closures.of(real, kind === 'folder')
    // A link on disk must not lead into the working tree of a folder that is shared by its ref.
    const strays = this.#sourceOf(real) !== source
    return {
      path,
      real,
      kind,
      withheld: closure?.reason ?? flaw ?? (strays ? 'outside' : undefined),
      rule: closure?.rule,
    }
  }

  /** Only a hint of what a folder holds, open or not. */
  entries(real: string): readonly FolderEntry[] {
    return this.#sourceOf(real).entries(real)
  }

  /** A folder that holds one shared by its ref has none: on disk, that one's bytes are work in progress. */
  async rawFolder(real: string): Promise<string | undefined> {
    const source = this.#sourceOf(real)
    const isMixed = this.roots.some((root) => root.source !== source && below(real, root.folder))
    return isMixed ? undefined : source.rawFolder(real)
  }

  /** Gives undefined unless this is the real path of an open file, and still is once the file has been opened. */
  open(real: string): OpenFile | undefined {
    return this.#attached.open(real) ?? (this.closes(real, false) ? undefined : this.#sourceOf(real).open(real))
  }

  isOpen(real: string): boolean {
    const file = this.open(real)
    file?.close()
    return file !== undefined
  }

  /** The masked text of such a file, or why it gives none. */
  async contents(real: string): Promise<Contents | undefined> {
    const file = this.open(real)
    try {
      return file && (await contentsFrom({ name: real, size: file.size, key: file.version, bytes: file.bytes }))
    } finally {
      file?.close()
    }
  }
}
