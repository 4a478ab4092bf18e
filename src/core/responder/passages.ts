// Turns a question into a search of the owner's files, with no model.
import type { Fence } from '../fence/fence.ts'
import { RELEVANT } from '../fence/ranking/rank.ts'
import { MAX_QUERY } from '../fence/search/search.ts'
import type { Hits } from '../fence/search/types.ts'
import { ASKER_PREFIX } from '../fence/types.ts'
import { clip } from '../text.ts'
import type { Question } from './tools.ts'

/** What the asker attached always matches their question, and is never the answer to it. */
export function ownersFiles({ attachments }: Question): string | undefined {
  return attachments && `!${ASKER_PREFIX}*`
}

/** A long paste has its point at its start or at its end. */
function queryFor(text: string): string {
  const half = MAX_QUERY / 2 - 1
  return text.length <= MAX_QUERY ? text : `${text.slice(0, half)}\n${text.slice(-half)}`
}

export function isRelevant({ hits }: Hits): boolean {
  return hits.some(({ coverage = 1 }) => coverage >= RELEVANT)
}

/** A follow-up such as "and on staging?" names its subject only in the question before it. */
export async function findPassages(
  { search }: Pick<Fence, 'search'>,
  question: Question,
  room?: number,
): Promise<Hits & { readonly query: string }> {
  const { text, earlier } = question
  const find = async (query: string): Promise<Hits & { query: string }> => ({
    ...(await search({ query, room, glob: ownersFiles(question) })),
    query,
  })
  const previous = earlier.at(-1)?.question
  const inThread = previous ? await find(`${clip(text, 2000)}\n${clip(previous, 1000)}`) : undefined
  return inThread && isRelevant(inThread) ? inThread : find(queryFor(text))
}
