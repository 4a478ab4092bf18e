// Answers and refusals as they travel. docs/protocol.md specifies the tags.

import { MAX_NOTE, withinLimit } from '../contacts/limits.ts'
import { ticketDraft } from '../contacts/wire.ts'
import type { OutboxKey } from '../courier/outbox.ts'
import { type Draft, fitsEnvelope, numberIn, type Rumor, tagValue } from '../crypto/event.ts'
import { BridgeError, type NoDetails } from '../errors.ts'
import { clip } from '../text.ts'
import { SECOND } from '../time.ts'
import { DETAILS } from './states.ts'
import type { Answer, Citation, Ticket } from './types.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    empty_answer: NoDetails
    answer_too_long: { max: number }
  }
}

export const MAX_QUESTION = 4000
export const MAX_ANSWER = 8000
export const MAX_SOURCE = 500
export const MAX_CITATIONS = 10
const MAX_PATH = 1024
const MAX_BRANCH = 255
/** A quote that would have to be shorter than this is left out. */
const SHORTEST_QUOTE = 40

const CONFIDENCE_ON_WIRE = { sure: 'seguro', likely: 'creo', unknown: 'no_se' } as const
const CONFIDENCE_FROM_WIRE = { seguro: 'sure', creo: 'likely', no_se: 'unknown' } as const
const UNCOMMITTED = 'uncommitted'
const isCommitId = (text = ''): boolean => /^[0-9a-f]{7,64}$/.test(text)

type Addressed = Pick<Ticket, 'pubkey' | 'questionId'>

export function ticketKey(
  topic: 'question' | 'receipt' | 'outcome' | 'withdrawal',
  { pubkey, questionId }: Addressed,
): OutboxKey {
  return { topic, subject: questionId, recipient: pubkey }
}

/** Text as it was meant, whatever typed or saved it. */
export function tidyText(text: string): string {
  return text.replace(/\r\n?/g, '\n').trim()
}

export function answerDraft(questionId: string, answer: Answer, time?: number): Draft {
  const { text, source, confidence, citations, revision, by } = answer
  const tags = citations.map(citationTag)
  if (revision) tags.push(['revision', revision.commit, revision.branch, revision.dirty ? 'dirty' : 'clean'])
  if (by) tags.push(['by', by])
  return ticketDraft(
    { type: 'answer', questionId, text, source, confidence: CONFIDENCE_ON_WIRE[confidence] },
    tags,
    time,
  )
}

function citationTag({ path, from, to, verified, commit, quote }: Citation): string[] {
  const tag = ['cite', path, String(from), String(to), verified ? 'verified' : 'unverified']
  if (commit !== undefined || quote !== undefined) tag.push(commit === null ? UNCOMMITTED : (commit ?? ''))
  return quote === undefined ? tag : [...tag, quote]
}

const fits = (answer: Answer): boolean => fitsEnvelope(answerDraft('0'.repeat(36), answer))

/** Throws unless the asker, whichever program they run, would accept this answer once its quotes are cut to fit. */
export function checkAnswer(answer: Answer): void {
  if (!answer.text.trim() || !answer.source.trim()) throw new BridgeError('empty_answer', {})
  const isShortEnough = withinLimit(answer.text, MAX_ANSWER) && withinLimit(answer.source, MAX_SOURCE)
  if (!isShortEnough || !fits(withQuotesUpTo(answer, 0))) throw new BridgeError('answer_too_long', { max: MAX_ANSWER })
}

/** Cuts the longest quotes until the answer fits its envelope. */
export function fitAnswer(answer: Answer): Answer {
  let length = Math.max(0, ...answer.citations.map(({ quote }) => quote?.length ?? 0))
  let fitted = answer
  while (length > 0 && !fits(fitted)) {
    length = Math.floor(length * 0.9)
    fitted = withQuotesUpTo(answer, length)
  }
  return fitted
}

function withQuotesUpTo(answer: Answer, length: number): Answer {
  const citations = answer.citations.map(({ quote, ...citation }) =>
    quote === undefined || length < SHORTEST_QUOTE ? citation : { ...citation, quote: clip(quote, length) },
  )
  return { ...answer, citations }
}

interface AnswerFields {
  readonly text: string
  readonly source: string
  readonly confidence: keyof typeof CONFIDENCE_FROM_WIRE
}

/** Tags that are malformed are left out. */
export function readAnswer({ text, source, confidence }: AnswerFields, rumor: Rumor): Answer {
  const citations = rumor.tags.flatMap((tag) => readCitation(tag) ?? []).slice(0, MAX_CITATIONS)
  const [, commit = '', branch = '', mark] = rumor.tags.find(([name]) => name === 'revision') ?? []
  return {
    text,
    confidence: CONFIDENCE_FROM_WIRE[confidence],
    source,
    citations,
    ...(isCommitId(commit) && { revision: { commit, branch: clip(branch, MAX_BRANCH), dirty: mark === 'dirty' } }),
    ...(tagValue(rumor, 'by') === 'person' && { by: 'person' }),
  }
}

function readCitation([name, path, from, to, mark, commit, quote]: string[]): Citation | undefined {
  const isLine = (text = ''): boolean => /^[1-9]\d{0,8}$/.test(text)
  if (name !== 'cite' || !path || path.length > MAX_PATH || !isLine(from) || !isLine(to)) return undefined
  const verified = mark === 'verified'
  return {
    path,
    from: Number(from),
    to: Number(to),
    verified,
    ...(verified && quote !== undefined && { quote }),
    ...(commit === UNCOMMITTED ? { commit: null } : isCommitId(commit) && { commit }),
  }
}

export type TicketRefusal = { readonly reason: NonNullable<Ticket['reason']> } & Partial<
  Pick<Ticket, 'detail' | 'note' | 'limit'>
>

export function refusalDraft(questionId: string, { reason, detail, note, limit }: TicketRefusal, time?: number): Draft {
  const tags: string[][] = []
  if (detail) tags.push(['detail', detail])
  if (note) tags.push(['note', note])
  if (limit) tags.push(['limit', String(limit.max), String(Math.ceil(limit.resetsAt / SECOND))])
  return ticketDraft({ type: 'rejected', questionId, reason }, tags, time)
}

export function readRefusal(reason: TicketRefusal['reason'], rumor: Rumor): TicketRefusal {
  const [max, resets] = [numberIn(rumor, 'limit'), numberIn(rumor, 'limit', 2)]
  return {
    reason,
    detail: DETAILS.find((known) => known === tagValue(rumor, 'detail')) ?? null,
    note: clip(tagValue(rumor, 'note') ?? '', MAX_NOTE) || null,
    limit: max !== undefined && resets !== undefined ? { max, resetsAt: resets * SECOND } : null,
  }
}
