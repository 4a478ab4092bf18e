// Binds a fence to one ticket. Whatever an engine is shown is recorded first.
import { BridgeError } from '../errors.ts'
import type { Fence } from '../fence/fence.ts'
import { maskSecrets } from '../fence/mask/secrets.ts'
import type { Lines } from '../fence/types.ts'
import { clip } from '../text.ts'
import type { Answer, Citation, Step } from '../tickets/types.ts'
import { checkAnswer, fitAnswer, MAX_CITATIONS, MAX_SOURCE, tidyText } from '../tickets/wire.ts'
import { ShownLines } from './citations.ts'

/** It does not say who asks: the owner's name for a contact is private, and a model repeats what it is told. */
export interface Question {
  readonly text: string
  /** The same contact's earlier questions in this thread, oldest first. */
  readonly earlier: readonly { readonly question: string; readonly answer: string | null }[]
  /** The paths of what the asker attached. */
  readonly attachments?: readonly string[]
}

export interface Reply {
  readonly answer: string
  readonly confidence: Answer['confidence']
  /** Best first. */
  readonly citations?: readonly Lines[]
}

export type HistoryTools = Pick<Fence, 'log' | 'show' | 'blame'>

/** They are all that an engine gets. */
export interface Tools extends Pick<Fence, 'list' | 'search' | 'read'> {
  question(): Promise<Question>
  reply(reply: Reply): Promise<void>
  /** Only where the owner shares it. */
  readonly history?: HistoryTools
}

export interface ToolBinding {
  readonly fence: Fence
  readonly withHistory?: boolean
  /** The source of an answer that has no verified citation. */
  readonly source: string
  readonly signal: AbortSignal
  question(): Promise<Question>
  /** Awaited before the engine is shown anything. */
  onStep(step: Step): Promise<void>
  /** Called at most once. */
  onAnswer(answer: Answer): Promise<void>
}

const MAX_RECORDED_PATH = 300

/** The tools stop working once the signal aborts or the reply is in. */
export function bindTools({ fence, withHistory, source, signal, question, onStep, onAnswer }: ToolBinding): Tools {
  const shown = new ShownLines()
  let replied = false
  const ensureOpen = (): void => {
    if (replied || signal.aborted) throw new Error('The ticket is closed')
  }

  /** Runs a tool. The owner also sees what the engine reached for in vain. */
  async function use<Result>({ path }: { path?: string }, work: () => Promise<Result>): Promise<Result> {
    ensureOpen()
    const result = await work().catch(async (error) => {
      const problem = path && refusalIn(error)
      if (problem) await onStep({ tool: 'refused', path: clip(path, MAX_RECORDED_PATH), problem })
      throw error
    })
    ensureOpen()
    return result
  }

  const history: HistoryTools = {
    async log(request) {
      const log = await use(request, () => fence.log(request))
      const paths = [...new Set(log.commits.flatMap(({ files }) => files))]
      await onStep({ tool: 'log', path: request.path, query: request.query, paths })
      return log
    },
    async show(request) {
      const page = await use({ path: request.path ?? request.commit }, () => fence.show(request))
      await onStep({ tool: 'show', commit: page.commit, paths: [...new Set([...page.shown, ...page.files])] })
      return page
    },
    async blame(request) {
      const blame = await use(request, () => fence.blame(request))
      // It shows its commits' messages, which rest on every file that they touch being open.
      const paths = [...new Set(blame.commits.flatMap(({ files }) => files))]
      await onStep({ tool: 'blame', ...rangeOf(blame), paths })
      shown.add(blame)
      return blame
    },
  }

  return {
    ...(withHistory && { history }),
    async question() {
      ensureOpen()
      return question()
    },
    async list(request) {
      const listing = await use(request, () => fence.list(request))
      await onStep({ tool: 'list', path: listing.path })
      return listing
    },
    async search(request) {
      const found = await use(request, () => fence.search(request))
      await onStep({ tool: 'search', query: request.query, hits: found.hits.map(rangeOf) })
      for (const hit of found.hits) shown.add(hit)
      return found
    },
    async read(request) {
      const page = await use(request, () => fence.read(request))
      await onStep({ tool: 'read', ...rangeOf(page) })
      shown.add(page)
      return page
    },
    async reply(reply) {
      const answer = fitAnswer(await toAnswer(reply, { fence, shown, source }))
      checkAnswer(answer)
      ensureOpen()
      replied = true
      await onAnswer(answer)
    },
  }
}

export function rangeOf({ path, from, to }: Lines): Lines {
  return { path, from, to }
}

function refusalIn(error: unknown): string | undefined {
  if (!(error instanceof BridgeError)) return undefined
  if (error.code === 'unreadable_file') return (error as BridgeError<'unreadable_file'>).details.problem
  return error.code === 'not_found' ? error.code : undefined
}

async function toAnswer(
  reply: Reply,
  { fence, shown, source }: { fence: Fence; shown: ShownLines; source: string },
): Promise<Answer> {
  const checked = await Promise.all((reply.citations ?? []).slice(0, MAX_CITATIONS).map((lines) => shown.cite(lines)))
  const cited = checked.filter((citation) => citation !== undefined)
  const verified = cited.filter((citation) => citation.verified)
  // Only for lines that were shown: the commit of any others would say something of a file that was not read.
  const withCommit = async (citation: Citation): Promise<Citation> => {
    const commit = citation.verified ? await fence.commitOf(rangeOf(citation)) : undefined
    return commit === undefined ? citation : { ...citation, commit }
  }
  const revision = await fence.revision(verified.map(({ path }) => path))
  return {
    text: await maskSecrets(tidyText(reply.answer)),
    confidence: reply.confidence,
    source: clip(verified.map(({ path, from, to }) => `${path}:${from}-${to}`).join(', '), MAX_SOURCE) || source,
    citations: await Promise.all(cited.map(withCommit)),
    ...(revision && { revision }),
  }
}
