// ripgrep cannot read git's objects, so a ref that is searched is written out in our own home, once for each commit.
// The copy only tells search which files are worth opening. What is shown is always read from git, through the gate.
import { createHash } from 'node:crypto'
import { mkdirSync, mkdtempSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { BridgeError } from '../../errors.ts'
import { MINUTE } from '../../time.ts'
import { isBinary, MAX_TEXT_BYTES } from '../documents/formats.ts'
import { attempt, below, entriesOf, inspect } from '../gate/disk.ts'
import { putInPlace, type Repository, workshopOf } from './git.ts'
import { readBlob } from './objects.ts'

interface Copied {
  readonly repository: Repository
  readonly commit: string
  readonly folder: string
  readonly files: ReadonlyMap<string, { readonly id: string; readonly size: number }>
}

/** Longer than any question, so that no search loses the copy that it is using. */
const KEPT_FOR = 30 * MINUTE
const BATCH = 16

const writing = new Map<string, Promise<void>>()

function copiesOf(workshop: string, folder: string): string {
  return join(workshop, 'copies', createHash('sha256').update(folder).digest('hex').slice(0, 16))
}

export function forgetRawCopies(home: string, folder: string): void {
  rmSync(copiesOf(workshopOf(home), folder), { recursive: true, force: true })
}

function sweep(copies: string): void {
  for (const { name } of entriesOf(copies) ?? []) {
    const lastUsed = inspect(join(copies, name))?.mtimeMs ?? 0
    if (Date.now() - lastUsed > KEPT_FOR) rmSync(join(copies, name), { recursive: true, force: true })
  }
}

async function write({ repository, folder, files }: Copied, copy: string): Promise<void> {
  mkdirSync(dirname(copy), { recursive: true, mode: 0o700 })
  sweep(dirname(copy))
  const draft = mkdtempSync(join(dirname(copy), 'draft-'))
  const writeOne = async ([real, { id, size }]: [string, { id: string; size: number }]): Promise<void> => {
    const path = join(draft, below(folder, real) ?? '')
    mkdirSync(dirname(path), { recursive: true })
    const isSearched = size <= MAX_TEXT_BYTES && !isBinary(real)
    if (!isSearched) return
    const blob = await readBlob(repository, id)
    if (!blob) throw new BridgeError('history_unreadable', {})
    writeFileSync(path, blob.bytes, { mode: 0o600, flag: 'wx' })
  }
  // A failure waits for the rest of its batch, which would otherwise write into the draft once it is removed.
  const writeAll = async (batch: Parameters<typeof writeOne>[0][]): Promise<void> => {
    const writes = batch.map(writeOne)
    await Promise.allSettled(writes)
    await Promise.all(writes)
  }
  try {
    const all = [...files]
    for (let at = 0; at < all.length; at += BATCH) await writeAll(all.slice(at, at + BATCH))
    putInPlace(draft, copy)
  } finally {
    rmSync(draft, { recursive: true, force: true })
  }
}

/** Undefined when no copy can be written, as on a full disk. Search then opens every file. */
export async function rawCopyOf(tip: Copied): Promise<string | undefined> {
  const copy = join(copiesOf(tip.repository.workshop, tip.folder), tip.commit)
  if (!inspect(copy)) {
    const written = writing.get(copy) ?? write(tip, copy).catch(() => {})
    writing.set(copy, written)
    await written
    writing.delete(copy)
  }
  attempt(() => utimesSync(copy, new Date(), new Date()))
  return inspect(copy) && copy
}
