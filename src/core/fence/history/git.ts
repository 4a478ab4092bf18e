// Runs git on a shared repository's objects, from a private and empty repository. The shared one's configuration,
// attributes and hooks are never loaded, so none of the programs that they name can run, and nothing is fetched.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { BridgeError, type NoDetails } from '../../errors.ts'
import { findPrograms } from '../../programs.ts'
import { SECOND } from '../../time.ts'
import { attempt, inspect } from '../gate/disk.ts'
import { type GitFolders, repositoryAt, settingsIn } from '../gate/git-files.ts'
import type { Surroundings } from '../types.ts'

export type RepositoryProblem =
  'no_git' | 'no_repository' | 'no_ref' | 'two_refs' | 'no_branch' | 'not_in_ref' | 'damaged'

declare module '../../errors.ts' {
  interface ErrorDetails {
    /** For the owner. */
    repository_unreadable: { folder: string; problem: RepositoryProblem; ref?: string }
    /** For an engine, which must not learn where the repository lies. */
    history_unreadable: NoDetails
  }
}

export interface Repository extends GitFolders {
  readonly program: string
  /** Where we keep what git needs of us, inside our own home. */
  readonly workshop: string
  /** The private repository that git runs in. */
  readonly empty: string
  readonly hash: 'sha1' | 'sha256'
  readonly hasReftable: boolean
}

const TIME_LIMIT = 45 * SECOND

export const workshopOf = (home: string): string => join(home, 'git')

export function makeEmptyRepository(workshop: string, extensions: Readonly<Record<string, string>>): string {
  mkdirSync(workshop, { recursive: true, mode: 0o700 })
  const folder = mkdtempSync(join(workshop, 'draft-'))
  const lines = Object.entries(extensions).map(([name, value]) => `${name} = ${value}\n`)
  mkdirSync(join(folder, 'refs'))
  writeFileSync(join(folder, 'HEAD'), 'ref: refs/heads/none\n')
  writeFileSync(
    join(folder, 'config'),
    `[core]\nrepositoryformatversion = 1\nbare = true\n[extensions]\n${lines.join('')}`,
  )
  return folder
}

/** Another process may be making the same folder, so it appears whole or not at all. */
export function putInPlace(draft: string, folder: string): void {
  attempt(() => renameSync(draft, folder))
  rmSync(draft, { recursive: true, force: true })
}

export function openRepository(top: string, { home, env }: Surroundings): Repository {
  const folders = repositoryAt(top)
  if (!folders || !home || !inspect(join(folders.common, 'objects')))
    throw new BridgeError('repository_unreadable', { folder: top, problem: 'no_repository' })
  const [program] = findPrograms('git', env)
  if (!program) throw new BridgeError('repository_unreadable', { folder: top, problem: 'no_git' })
  const settings = new Map(settingsIn(join(folders.common, 'config'), top).map(({ key, value }) => [key, value]))
  const hash = settings.get('extensions.objectformat') === 'sha256' ? 'sha256' : 'sha1'
  const workshop = workshopOf(home)
  const empty = join(workshop, hash)
  if (!inspect(empty)) putInPlace(makeEmptyRepository(workshop, hash === 'sha1' ? {} : { objectformat: hash }), empty)
  const hasReftable = settings.get('extensions.refstorage') === 'reftable'
  return { ...folders, program, workshop, empty, hash, hasReftable }
}

/** No argument may be another person's text. They are our own options, ids in hex, and real paths after `--`. */
export function startGit(repository: Repository, args: readonly string[]): ChildProcessWithoutNullStreams {
  const { program, empty, common, own } = repository
  const env = {
    GIT_DIR: empty,
    GIT_OBJECT_DIRECTORY: join(common, 'objects'),
    GIT_SHALLOW_FILE: join(common, 'shallow'),
    GIT_INDEX_FILE: join(own, 'index'),
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_ATTR_NOSYSTEM: '1',
    GIT_LITERAL_PATHSPECS: '1',
    GIT_OPTIONAL_LOCKS: '0',
    GIT_FLUSH: '0',
  }
  const child = spawn(program, args, { cwd: empty, env, windowsHide: true })
  // Its errors name real paths and closed files. A failure shows in how it ends.
  child.stderr.resume()
  child.stdin.on('error', () => {})
  return child.on('error', () => {})
}

/** The output's NUL-separated fields, a batch at a time, with one character for each byte. Leaving early ends git. */
export async function* fieldsFrom(repository: Repository, args: readonly string[]): AsyncGenerator<string[]> {
  const child = startGit(repository, args)
  const exitCode = new Promise((resolve) => child.on('close', resolve))
  const timer = setTimeout(() => child.kill(), TIME_LIMIT)
  child.stdin.end()
  try {
    let rest = ''
    for await (const chunk of child.stdout.setEncoding('latin1')) {
      const fields = chunk.split('\0')
      fields[0] = rest + fields[0]
      rest = fields.pop()
      yield fields
    }
    if ((await exitCode) !== 0) throw new BridgeError('history_unreadable', {})
    if (rest) yield [rest]
  } finally {
    clearTimeout(timer)
    child.kill()
  }
}

export async function allFieldsFrom(repository: Repository, args: readonly string[]): Promise<string[]> {
  const batches: string[][] = []
  for await (const fields of fieldsFrom(repository, args)) batches.push(fields)
  return batches.flat()
}
