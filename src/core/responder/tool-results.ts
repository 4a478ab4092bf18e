// What a model reads of each result.
import { BridgeError } from '../errors.ts'
import type { Page } from '../fence/documents/read.ts'
import type { Hits, Listing } from '../fence/search/types.ts'
import type { Passage } from '../fence/types.ts'
import { clip } from '../text.ts'

/** Any other failure may quote an absolute path, so the model learns nothing of it. */
const FAILURES: Readonly<Record<string, string>> = {
  not_found: 'There is no such shared file or folder.',
  unreadable_file: 'That file cannot be read as text.',
  bad_query: 'The query or the range of lines is not valid.',
  empty_answer: 'Not sent: the answer is empty. Call reply again.',
  answer_too_long: 'Not sent: the answer is too long. Call reply again with a shorter one.',
}

export function failureText(error: unknown): string {
  const known = error instanceof BridgeError && FAILURES[error.code]
  return known ? `${known} ${JSON.stringify(error.details)}` : 'The tool failed.'
}

export function listingText({ entries, truncated }: Listing): string {
  const names = entries.map(({ name, kind }) => (kind === 'folder' ? `${name}/` : name))
  return [...names, ...(truncated ? ['(There is more. Use search.)'] : [])].join('\n') || '(Empty.)'
}

export function hitsText(found: Hits): string {
  const more = found.truncated ? ['(There is more. Narrow the search.)'] : []
  const skipped = (found.skipped ?? []).map(({ path, problem }) => `\n(Not searched: ${clip(path, 200)}: ${problem}.)`)
  return ([...found.hits.map(passage), ...more].join('\n\n') || '(Nothing found.)') + skipped.join('')
}

export function pageText(read: Page): string {
  const more = read.to < read.totalLines ? `\n(The file goes on to line ${read.totalLines}.)` : ''
  return passage(read) + more
}

/** Numbered, since a model that must count lines cites the wrong ones. */
function passage({ path, from, to, text }: Passage): string {
  const lines = text.split('\n').map((each, index) => `${from + index}\t${each}`)
  return [`${path}:${from}-${to}`, ...lines].join('\n')
}
