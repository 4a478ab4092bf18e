// The files of one shared folder at one commit, as a source for the gate.
import { basename, dirname, join } from 'node:path'
import { decodeText } from '../../decode.ts'
import { BridgeError } from '../../errors.ts'
import { normalize } from '../../unicode.ts'
import { below, foldersAbove } from '../gate/disk.ts'
import { parsePath } from '../gate/gate.ts'
import { type FolderEntry, MAX_IGNORE_BYTES, type OpenFile, type Sighting, type Source } from '../gate/source.ts'
import { Recent } from '../recent.ts'
import { allFieldsFrom, type Repository } from './git.ts'
import { readBlob } from './objects.ts'
import { rawCopyOf } from './raw-copy.ts'

export interface TipFile {
  readonly id: string
  readonly size: number
}

const IGNORE_FILES = ['.gitignore', '.agentbridgeignore']
const TREE_ENTRY = /^(\d+) \w+ ([0-9a-f]+) +(\S+)\t(.*)$/s
const MAX_NAME = 255
const KEPT_TIPS = 8

export const isFileMode = (mode: string): boolean => mode.startsWith('100')

/** A real path as git spells it. On macOS, git composes the accents that the disk keeps apart. */
export function pathInRepository({ top }: Repository, real: string): string {
  const path = below(top, real) ?? ''
  return process.platform === 'darwin' ? normalize(path) : path
}

/** Where a path of git's lies on this machine. Undefined for one that no contact could spell, such as one with `..`. */
export function realPathOf(repository: Repository, folders: readonly string[], bytes: string): string | undefined {
  const path = /^[ -~]*$/.test(bytes) ? bytes : decodeText(Buffer.from(bytes, 'latin1')).text
  const names = parsePath(path)
  if (names?.join('/') !== path || path.includes('\ufffd') || names.some((name) => name.length > MAX_NAME))
    return undefined
  for (const folder of folders) {
    const start = `${pathInRepository(repository, folder)}/`
    if (path.startsWith(start)) return join(folder, path.slice(start.length))
  }
  return join(repository.top, path)
}

export class Tip implements Source {
  /** By real path. */
  readonly files = new Map<string, TipFile>()
  /** Links and submodules. */
  readonly links = new Set<string>()
  readonly #folders = new Map<string, FolderEntry[]>()
  readonly #ignoreFiles = new Map<string, Buffer | 'unreadable'>()

  private constructor(
    readonly repository: Repository,
    readonly commit: string,
    readonly folder: string,
  ) {}

  static async load(repository: Repository, commit: string, folder: string): Promise<Tip> {
    const tip = new Tip(repository, commit, folder)
    const above = foldersAbove(folder).filter((each) => below(repository.top, each) !== undefined)
    const wanted = [folder, ...above.flatMap((each) => IGNORE_FILES.map((name) => join(each, name)))]
    const paths = folder === repository.top ? [] : wanted.map((each) => pathInRepository(repository, each))
    const entries = await allFieldsFrom(repository, ['ls-tree', '-r', '-l', '-z', commit, '--', ...paths])
    await Promise.all(entries.flatMap((entry) => tip.#add(entry) ?? []))
    return tip
  }

  /** Gives a promise when the entry is an ignore file, whose rules the gate will need without waiting. */
  #add(entry: string): Promise<void> | undefined {
    const [, mode = '', id = '', size, path = ''] = TREE_ENTRY.exec(entry) ?? []
    const real = realPathOf(this.repository, [this.folder], path)
    if (!real) return undefined
    if (below(this.folder, real)) {
      // A partial clone gives no size for what it lacks.
      if (isFileMode(mode)) this.files.set(real, { id, size: Number(size) })
      else this.links.add(real)
      this.#enter(real, isFileMode(mode) ? 'file' : 'link')
    }
    return IGNORE_FILES.includes(basename(real)) ? this.#loadIgnoreFile(real, isFileMode(mode) ? id : '') : undefined
  }

  #enter(real: string, kind: FolderEntry['kind']): void {
    const folder = dirname(real)
    if (!this.#folders.has(folder)) {
      this.#folders.set(folder, [])
      if (folder !== this.folder) this.#enter(folder, 'folder')
    }
    this.#folders.get(folder)?.push({ name: basename(real), kind })
  }

  async #loadIgnoreFile(real: string, id: string): Promise<void> {
    const blob = await readBlob(this.repository, id)
    this.#ignoreFiles.set(real, blob && blob.size <= MAX_IGNORE_BYTES ? blob.bytes : 'unreadable')
  }

  look(path: string): Sighting | undefined {
    if (this.#folders.has(path)) return { real: path, kind: 'folder' }
    if (this.links.has(path)) return { real: path, kind: 'file', flaw: 'link_in_ref' }
    const file = this.files.get(path)
    return file && { real: path, kind: 'file', flaw: Number.isNaN(file.size) ? 'no_access' : undefined }
  }

  entries(folder: string): readonly FolderEntry[] {
    return this.#folders.get(folder) ?? []
  }

  open(real: string): OpenFile | undefined {
    const file = this.files.get(real)
    if (!file || Number.isNaN(file.size)) return undefined
    const bytes = async (): Promise<Buffer> => {
      const blob = await readBlob(this.repository, file.id)
      if (!blob) throw new BridgeError('history_unreadable', {})
      return blob.bytes
    }
    return { size: file.size, version: file.id, bytes, close() {} }
  }

  ignoreFile(path: string): Buffer | 'unreadable' | undefined {
    return this.#ignoreFiles.get(path)
  }

  async rawFolder(real: string): Promise<string | undefined> {
    const copy = await rawCopyOf(this)
    return copy && join(copy, below(this.folder, real) ?? '')
  }
}

const tips = new Recent<Promise<Tip>>(KEPT_TIPS)

/** A commit never changes, so the last few are kept. */
export function tipAt(repository: Repository, commit: string, folder: string): Promise<Tip> {
  const key = [repository.workshop, folder, commit].join('\n')
  const tip = tips.get(key, () => Tip.load(repository, commit, folder))
  tip.catch(() => tips.forget(key))
  return tip
}
