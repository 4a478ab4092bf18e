// Reads a repository's branches and tags from its files, since the git that we run never sees them.
import { cpSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { decodeText } from '../../decode.ts'
import { entriesOf, inspect } from '../gate/disk.ts'
import { textOf } from '../gate/git-files.ts'
import { allFieldsFrom, makeEmptyRepository, type Repository } from './git.ts'

const MAX_PACKED_BYTES = 256 * 1024 * 1024

function looseRefs(common: string, name: string): [string, string][] {
  const path = join(common, name)
  if (!inspect(path)) return []
  const inner = entriesOf(path)?.filter((entry) => !entry.name.endsWith('.lock'))
  return inner ? inner.flatMap((entry) => looseRefs(common, `${name}/${entry.name}`)) : [[name, textOf(path).trim()]]
}

function packedRefs(common: string): [string, string][] {
  const lines = textOf(join(common, 'packed-refs'), MAX_PACKED_BYTES).matchAll(/^([0-9a-f]+) (\S+)$/gm)
  return [...lines].map(([, id = '', name = '']) => [name, id])
}

/** Only git can read a reftable, so it gets a copy in a private repository. */
async function askReftable(repository: Repository, folder: string, args: readonly string[]): Promise<string[]> {
  const empty = makeEmptyRepository(repository.workshop, { objectformat: repository.hash, refstorage: 'reftable' })
  try {
    cpSync(join(folder, 'reftable'), join(empty, 'reftable'), { recursive: true })
    const [output = ''] = await allFieldsFrom({ ...repository, empty }, args)
    return decodeText(Buffer.from(output, 'latin1')).text.split('\n').filter(Boolean)
  } finally {
    rmSync(empty, { recursive: true, force: true })
  }
}

async function reftableRefs(repository: Repository): Promise<[string, string][]> {
  const format = '--format=%(refname) %(if)%(symref)%(then)ref: %(symref)%(else)%(objectname)%(end)'
  const lines = await askReftable(repository, repository.common, ['for-each-ref', format])
  return lines.map((line) => [line.slice(0, line.indexOf(' ')), line.slice(line.indexOf(' ') + 1)])
}

/** The ref of that full name, or all those below it. Each holds an id, or `ref: ` and another's name. */
export async function readRefs(repository: Repository, name: string): Promise<Map<string, string>> {
  // Loose ones first: packing writes the packed list before it removes them.
  const loose = repository.hasReftable ? await reftableRefs(repository) : looseRefs(repository.common, name)
  const all = [...packedRefs(repository.common), ...loose]
  return new Map(all.filter(([each]) => each === name || each.startsWith(`${name}/`)))
}

/** The full name of the branch that is checked out, if one is. */
export async function currentBranch(repository: Repository): Promise<string | undefined> {
  const [head = ''] = repository.hasReftable
    ? await askReftable(repository, repository.own, ['symbolic-ref', 'HEAD']).catch(() => [])
    : [textOf(join(repository.own, 'HEAD'))]
  return /^(?:ref: *)?(refs\/heads\/\S+)/.exec(head)?.[1]
}
