import { posix, win32 } from 'node:path'
import type { Fence } from '../fence/fence.ts'
import { maskSecrets } from '../fence/mask/secrets.ts'
import type { Lines } from '../fence/types.ts'
import { clip } from '../text.ts'
import type { Answer, Citation, Step } from '../tickets/tickets.ts'
import { linesShown } from '../tickets/view.ts'
import { checkAnswer, MAX_CITATIONS, MAX_SOURCE, tidyText } from '../tickets/wire.ts'

/** It does not say who asks: the owner's name for a contact is private, and a model repeats what it is told. */
export interface Question {
  readonly text: string
  /** The same contact's earlier questions in this thread, oldest first. */
  readonly earlier: readonly { readonly question: string; readonly answer: string | null }[]
}

export interface Reply {
  readonly answer: string
  readonly confidence: Answer['confidence']
  /** Best first. */
  readonly citations?: readonly Lines[]
}

/** The tools, bound to one ticket. They are all that an engine gets. */
export interface Tools extends Pick<Fence, 'list' | 'search' | 'read'> {
  question(): Promise<Question>
  reply(reply: Reply): Promise<void>
  readonly history?: undefined
}

/** What ties the tools to one ticket. */
export interface ToolBinding {
  readonly fence: Fence
  /** The source of an answer that has no verified citation. */
  readonly source: string
  readonly signal: AbortSignal
  question(): Promise<Question>
  /** Awaited before the engine is shown anything. */
  onStep(step: Step): Promise<void>
  /** Called at most once. */
  onAnswer(answer: Answer): Promise<void>
}

const MAX_CITED_PATH = 1024

/** The tools stop working once the signal aborts or the reply is in. */
export function bindTools({ fence, source, signal, question, onStep, onAnswer }: ToolBinding): Tools {
  const shown: Lines[] = []
  let replied = false
  const ensureOpen = (): void => {
    if (replied || signal.aborted) throw new Error('The ticket is closed')
  }
  const show = async <Result>(work: () => Promise<Result>, toStep: (result: Result) => Step): Promise<Result> => {
    ensureOpen()
    const result = await work()
    ensureOpen()
    const step = toStep(result)
    await onStep(step)
    shown.push(...linesShown([step]))
    return result
  }
  return {
    async question() {
      ensureOpen()
      return question()
    },
    list: (request) =>
      show(
        () => fence.list(request),
        ({ path }) => ({ tool: 'list', path }),
      ),
    search: (request) =>
      show(
        () => fence.search(request),
        ({ hits }) => ({ tool: 'search', query: request.query, hits: hits.map(rangeOf) }),
      ),
    read: (request) =>
      show(
        () => fence.read(request),
        (page) => ({ tool: 'read', ...rangeOf(page) }),
      ),
    async reply(reply) {
      const answer = await toAnswer(reply, shown, source)
      checkAnswer(answer)
      ensureOpen()
      replied = true
      await onAnswer(answer)
    },
  }
}

function rangeOf({ path, from, to }: Lines): Lines {
  return { path, from, to }
}

async function toAnswer(reply: Reply, shown: readonly Lines[], source: string): Promise<Answer> {
  const checked = await Promise.all((reply.citations ?? []).slice(0, MAX_CITATIONS).map((each) => cite(each, shown)))
  const citations = checked.filter((citation) => citation !== undefined)
  const verified = citations.filter((each) => each.verified).map(({ path, from, to }) => `${path}:${from}-${to}`)
  return {
    text: await maskSecrets(tidyText(reply.answer)),
    confidence: reply.confidence,
    source: clip(verified.join(', '), MAX_SOURCE) || source,
    citations,
  }
}

/** Undefined for what cannot be lines of a shared file. */
async function cite({ path, from, to }: Lines, shown: readonly Lines[]): Promise<Citation | undefined> {
  const tidy = (text: string): string => posix.normalize(text.replaceAll('\\', '/')).normalize()
  const ranges = shown.filter((range) => tidy(range.path) === tidy(path)).sort((a, b) => a.from - b.from)
  if (from < 1 || to < from || to >= 1e9 || path.length > MAX_CITED_PATH) return undefined
  if (!ranges[0]) {
    const outside = win32.isAbsolute(path) || /^(~|\.\.?(\/|$))/.test(tidy(path))
    return outside ? undefined : { path: await maskSecrets(path), from, to, verified: false }
  }
  const firstUnseen = ranges.reduce((line, range) => (range.from <= line ? Math.max(line, range.to + 1) : line), from)
  return { path: ranges[0].path, from, to, verified: firstUnseen > to }
}
