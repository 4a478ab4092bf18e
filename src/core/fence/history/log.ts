import { BridgeError } from '../../errors.ts'
import { fold } from '../../text.ts'
import { fitting } from '../budget.ts'
import { below } from '../gate/disk.ts'
import { parsePath } from '../gate/gate.ts'
import { enter, notFound } from '../gate/places.ts'
import { Pace } from '../gate/walk.ts'
import { MASK } from '../mask/secrets.ts'
import { parseDate } from './dates.ts'
import { authorOf, decoded, entryOf, messageOf, tagsIn } from './entries.ts'
import { allFieldsFrom } from './git.ts'
import { type OpenChange, type OpenCommit, Past, type PinnedView } from './past.ts'
import type { CommitLog, LogRequest } from './types.ts'

declare module '../../errors.ts' {
  interface ErrorDetails {
    bad_history_query: { problem: 'since' }
  }
}

const DEFAULT_LIMIT = 20
const MAX_LIMIT = 100
const LIMITS = { message: 1000, files: 10 }

/** The histories that a contact's path lies in, and its real path unless it is the top of the scope. */
export function pastsAt(view: PinnedView, path = ''): { pasts: Past[]; real?: string } {
  const pasts = Past.allIn(view)
  if (pasts.length === 0) throw notFound(path)
  if (parsePath(path)?.length === 0) return { pasts }
  const { real } = enter(view.gate, path)
  return { pasts: pasts.filter((past) => past.holds(real)), real }
}

/** A tag exists only if it points at a commit of the shared history. */
export async function commitOfTag(past: Past, typed: string): Promise<string | undefined> {
  const commit = (await tagsIn(past)).get(typed.trim().replace(/^(?:refs\/)?tags\//, ''))
  if (!commit) return undefined
  const git = (...args: string[]): Promise<string[]> => allFieldsFrom(past.repository, args)
  const isReached = await git('merge-base', '--is-ancestor', commit, past.commit).then(
    () => true,
    () => false,
  )
  const dates = isReached && past.since > 0 ? await git('log', '-1', '--format=%at%x00%ct', commit, '--') : []
  return isReached && dates.every((seconds) => Number(seconds) * 1000 >= past.since) ? commit : undefined
}

const wordsOf = (typed = ''): string[] => fold(typed).replaceAll('"', ' ').split(/\s+/).filter(Boolean)

/**
 * Only the text that would be shown can match, and not the mask itself. The raw text is looked at first merely to save
 * the masking: what it does not hold, the shown text cannot.
 */
async function holds(words: readonly string[], raw: string, shown: () => Promise<string | null>): Promise<boolean> {
  if (words.length === 0) return true
  const holdsAll = (text: string): boolean => words.every((word) => text.includes(word))
  return holdsAll(fold(decoded(raw) ?? '')) && holdsAll(fold((await shown())?.replaceAll(MASK, '\n') ?? ''))
}

function filterFor({ query, author }: LogRequest, notBefore: number): (commit: OpenCommit) => Promise<boolean> {
  const [inMessage, inAuthor] = [wordsOf(query), wordsOf(author)]
  return async (commit) =>
    !commit.isOlder &&
    commit.raw.writtenAt >= notBefore &&
    (await holds(inMessage, commit.raw.message, () => messageOf(commit))) &&
    (await holds(inAuthor, commit.raw.author, () => authorOf(commit.raw)))
}

/** Where a history starts: after a tag's commit, or at a date. */
interface HistoryStart {
  readonly past: Past
  readonly after?: string
  readonly date?: number
}

async function startsOf(pasts: readonly Past[], since = ''): Promise<HistoryStart[]> {
  if (!since.trim()) return pasts.map((past) => ({ past }))
  const tagged = await Promise.all(pasts.map(async (past) => ({ past, after: await commitOfTag(past, since) })))
  if (tagged.some(({ after }) => after)) return tagged.filter(({ after }) => after)
  const date = parseDate(since)
  if (date === undefined) throw new BridgeError('bad_history_query', { problem: 'since' })
  return pasts.map((past) => ({ past, date }))
}

export function changesAt({ changes }: OpenCommit, real?: string): OpenChange[] {
  return changes.filter((change) => !real || below(real, change.real) !== undefined)
}

/** Puts the changes at the path that was asked about first, so that a long list still names them. */
export function facing(commit: OpenCommit, real?: string): OpenCommit {
  return { ...commit, changes: [...new Set([...changesAt(commit, real), ...commit.changes])] }
}

async function firstCommits(
  { past, after, date = 0 }: HistoryStart,
  request: LogRequest,
  real: string | undefined,
  count: number,
  pace: Pace,
): Promise<OpenCommit[]> {
  const isWanted = filterFor(request, date)
  // To search messages, each commit must be judged with all of its files from the start.
  const within = real && !request.query?.trim() ? [real] : undefined
  const found: OpenCommit[] = []
  for await (const commit of past.commits({ within, after }, pace))
    if (changesAt(commit, real).length > 0 && (await isWanted(commit)) && found.push(commit) >= count) break
  return within ? [...(await past.completed(found, pace)).values()] : found
}

export async function log(view: PinnedView, request: LogRequest): Promise<CommitLog> {
  const limit = Math.min(Math.max(1, Math.floor(request.limit || DEFAULT_LIMIT)), MAX_LIMIT)
  const skip = Math.max(0, Math.floor(request.skip || 0))
  const { pasts, real } = pastsAt(view, request.path)
  const pace = new Pace()
  const found: { commit: OpenCommit; tags: Map<string, string> }[] = []
  for (const start of await startsOf(pasts, request.since)) {
    const tags = await tagsIn(start.past)
    // One more than the page says whether another follows.
    for (const commit of await firstCommits(start, request, real, skip + limit + 1, pace)) found.push({ commit, tags })
  }
  if (pasts.length > 1) found.sort((one, other) => other.commit.raw.committedAt - one.commit.raw.committedAt)
  const page = found.slice(skip, skip + limit)
  const commits = fitting(
    await Promise.all(page.map(({ commit, tags }) => entryOf(view, facing(commit, real), tags, LIMITS))),
  )
  const next = skip + commits.length
  return { commits, ...(next < found.length && commits.length > 0 && { next }), truncated: pace.late }
}
