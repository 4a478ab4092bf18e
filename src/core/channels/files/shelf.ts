// Each message's files lie in a folder of their own, which is filled out of sight and then renamed into place.
import { createHash } from 'node:crypto'
import {
  closeSync,
  createReadStream,
  createWriteStream,
  existsSync,
  fsyncSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import type { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import type { FileToStore } from '../messages.ts'
import { safeNames } from './names.ts'

export const MB = 1024 * 1024
/** Through the relays: a message's files together, and its body. */
export const MAX_RELAYED = 5 * MB
export const MAX_FILE = 1024 * MB
export const MAX_FILES = 20

export interface FileBytes {
  readonly name: string
  readonly bytes: Uint8Array
}

export const shelfOf = (dir: string, id: string): string => join(dir, 'files', id.slice(0, 24))

export const bodyFileOf = (dir: string, id: string): string => `${shelfOf(dir, id)}.txt`

export const draftsOf = (dir: string): string => join(dir, 'files', '.drafts')

export function draftFolder(dir: string): string {
  mkdirSync(draftsOf(dir), { recursive: true, mode: 0o700 })
  return mkdtempSync(join(draftsOf(dir), 'draft-'))
}

export function discard(path: string): void {
  rmSync(path, { recursive: true, force: true })
}

/** What is acknowledged must outlast a power cut. Windows cannot open a folder, and has no need to. */
function syncFolder(folder: string): void {
  if (process.platform === 'win32') return
  const fd = openSync(folder, 'r')
  try {
    fsyncSync(fd)
  } finally {
    closeSync(fd)
  }
}

/** A folder that is there already holds the same files, whole, from a try that the store did not get to note. */
export function shelveDraft(dir: string, id: string, draft: string): string {
  const shelf = shelfOf(dir, id)
  if (existsSync(shelf)) return shelf
  syncFolder(draft)
  renameSync(draft, shelf)
  syncFolder(dirname(shelf))
  return shelf
}

export interface StagedFile {
  /** Harmless, and distinct within its message. */
  readonly name: string
  readonly givenName: string
  readonly path: string
  readonly forwardable: boolean
}

const PRIVATE = { mode: 0o600, flush: true }

/** One message's files, in a draft folder. Filling it is the slow part, and needs no transaction. */
export class Staged {
  readonly folder: string
  readonly files: StagedFile[] = []

  constructor(private readonly dir: string) {
    this.folder = draftFolder(dir)
  }

  add({ name, bytes }: FileBytes): void {
    writeFileSync(this.#place(name, true), bytes, { ...PRIVATE, flag: 'wx' })
  }

  copy(name: string, source: Readable, forwardable: boolean): Promise<void> {
    return pipeline(source, createWriteStream(this.#place(name, forwardable), { ...PRIVATE, flags: 'wx' }))
  }

  /** Takes a file over from another draft. */
  move({ name, path, forwardable }: StagedFile): void {
    renameSync(path, this.#place(name, forwardable))
  }

  rewrite(index: number, bytes: Uint8Array): void {
    writeFileSync((this.files[index] as StagedFile).path, bytes, PRIVATE)
  }

  shelve(id: string): FileToStore[] {
    const sized = this.files.map(({ name, path, forwardable }) => ({ name, size: statSync(path).size, forwardable }))
    const shelf = shelveDraft(this.dir, id, this.folder)
    return sized.map((file) => ({ ...file, path: join(shelf, file.name) }))
  }

  /** Harmless once it is shelved. */
  discard(): void {
    discard(this.folder)
  }

  #place(givenName: string, forwardable: boolean): string {
    const name = safeNames([...this.files.map((file) => file.givenName), givenName]).at(-1) as string
    const path = join(this.folder, name)
    this.files.push({ name, givenName, path, forwardable })
    return path
  }
}

export function shelve(dir: string, id: string, files: readonly FileBytes[]): FileToStore[] {
  if (files.length === 0) return []
  const staged = new Staged(dir)
  try {
    for (const file of files) staged.add(file)
    return staged.shelve(id)
  } finally {
    staged.discard()
  }
}

export async function sha256Of(file: string): Promise<string> {
  const hash = createHash('sha256')
  for await (const chunk of createReadStream(file)) hash.update(chunk)
  return hash.digest('hex')
}
