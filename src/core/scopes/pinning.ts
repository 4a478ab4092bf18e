// Ties a scope's folders to a branch or tag. All its folders in one repository get the same pin.
import { BridgeError } from '../errors.ts'
import { repositoryTopOf } from '../fence/gate/git-files.ts'
import { parseDate } from '../fence/history/dates.ts'
import { openRepository, type Repository, type RepositoryProblem } from '../fence/history/git.ts'
import { tipOf } from '../fence/history/pins.ts'
import { currentBranch, readRefs } from '../fence/history/refs.ts'
import type { Pin, Scope, Surroundings } from '../fence/types.ts'
import { shortRef } from '../text.ts'

/** As the owner typed it. What is left out stays as it is. */
export interface PinChoice {
  /** False goes back to the working tree. */
  readonly ref?: string | false
  readonly history?: boolean
  readonly historySince?: string
}

export interface RepositoryRefs {
  /** The one that is checked out, if any is. */
  readonly branch?: string
  readonly refs: readonly string[]
}

const KINDS = ['refs/heads', 'refs/remotes', 'refs/tags']

async function allRefs(repository: Repository): Promise<Map<string, string>> {
  const lists = await Promise.all(KINDS.map((kind) => readRefs(repository, kind)))
  return new Map(lists.flatMap((list) => [...list]))
}

export async function refsAround(folder: string, surroundings: Surroundings): Promise<RepositoryRefs> {
  const repository = openRepository(repositoryTopOf(folder) ?? folder, surroundings)
  const refs = [...(await allRefs(repository))].filter(([, target]) => !target.startsWith('ref:')).map(([name]) => name)
  const branch = await currentBranch(repository)
  return { branch: branch && refs.includes(branch) ? shortRef(branch) : undefined, refs: refs.map(shortRef) }
}

/** `HEAD` and `origin/HEAD` move by themselves, so they are pinned as the branch that they stand for now. */
async function fullName(repository: Repository, typed: string): Promise<string> {
  const fail = (problem: RepositoryProblem): never => {
    throw new BridgeError('repository_unreadable', { folder: repository.top, problem, ref: typed })
  }
  if (typed === 'HEAD') return (await currentBranch(repository)) ?? fail('no_branch')
  const refs = await allRefs(repository)
  const spellings = [typed, `refs/${typed}`, ...KINDS.map((kind) => `${kind}/${typed}`)]
  const [name, other] = spellings.filter((each) => refs.has(each))
  if (!name || other) return fail(other ? 'two_refs' : 'no_ref')
  return /^ref: *(refs\/\S+)/.exec(refs.get(name) ?? '')?.[1] ?? name
}

function parseSince(typed: string): number {
  const since = parseDate(typed)
  if (since === undefined)
    throw new BridgeError('invalid_value', { name: '--history-since', value: typed, expected: '2026-01-31' })
  return since
}

type Terms = Omit<Pin, 'folder'>

async function termsFor(
  top: string,
  had: Terms | undefined,
  choice: PinChoice,
  surroundings: Surroundings,
): Promise<Terms | undefined> {
  const { ref: typed, historySince } = choice
  const files = typed === undefined ? (had?.files ?? 'working') : typed === false ? 'working' : 'ref'
  const history = choice.history ?? (historySince !== undefined || Boolean(had?.history))
  if (files === 'working' && !history) return undefined
  const keptSince = choice.history === undefined ? had?.since : undefined
  const since = historySince === undefined ? keptSince : parseSince(historySince)
  // A ref that is pinned stays, whatever has been checked out since.
  const ref =
    typeof typed !== 'string' && had
      ? had.ref
      : await fullName(openRepository(top, surroundings), typeof typed === 'string' ? typed.trim() : 'HEAD')
  return { repository: top, ref, files, history, ...(history && since !== undefined && { since }) }
}

/** The ref that every folder of a scope is shared by, if there is one. */
function commonRef({ folders, pins = [] }: Scope): string | undefined {
  const byRef = pins.filter((pin) => pin.files === 'ref')
  return byRef.length === folders.length ? byRef[0]?.ref : undefined
}

/**
 * A ref or history that is asked for applies to the repositories of the `added` folders, or with none to all. Turning
 * history off always applies to all. A new repository in a scope that is shared by a ref gets that ref, or is refused.
 */
export async function pinFolders(
  before: Scope | undefined,
  { pins: _, ...scope }: Scope,
  added: readonly string[],
  choice: PinChoice,
  surroundings: Surroundings,
): Promise<Scope> {
  const earlier = before?.pins ?? []
  const topOf = (folder: string): string | undefined =>
    earlier.find((pin) => pin.folder === folder)?.repository ?? repositoryTopOf(folder)
  const named = added.length > 0 ? added : scope.folders
  const turnsOn = typeof choice.ref === 'string' || choice.history || choice.historySince !== undefined
  const plain = named.filter((folder) => !topOf(folder))
  if (turnsOn && plain[0] && (added.length > 0 || plain.length === named.length))
    throw new BridgeError('repository_unreadable', { folder: plain[0], problem: 'no_repository' })

  const pins: Pin[] = []
  for (const top of new Set(scope.folders.flatMap((folder) => topOf(folder) ?? []))) {
    const had = earlier.find((pin) => pin.repository === top)
    const isNamed = named.some((folder) => topOf(folder) === top)
    const isNew = before && !before.folders.some((folder) => topOf(folder) === top)
    const own: PinChoice = isNamed ? choice : { history: choice.history === false ? false : undefined }
    const ref = own.ref ?? (isNew ? commonRef(before) : undefined)
    const terms = await termsFor(top, had, { ...own, ref }, surroundings)
    for (const folder of scope.folders) if (terms && topOf(folder) === top) pins.push({ folder, ...terms })
  }
  // Narrowing must work even while a repository cannot be read.
  for (const pin of pins)
    if (added.includes(pin.folder) || (turnsOn && named.includes(pin.folder))) await tipOf(pin, surroundings)
  return pins.length > 0 ? { ...scope, pins } : scope
}
