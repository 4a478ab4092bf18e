// An answer, as its ticket and the dialogs that send it show it.
import type { Answer, Citation } from '../../core/api/tickets.ts'
import { oneLine } from '../../core/text.ts'
import { ticketWords } from '../../i18n/tickets.ts'
import { code, languageOf, markdown } from '../formats/formats.ts'
import { type Body, spaced } from '../ui/paragraphs.ts'
import { accent, dim, warn } from '../ui/text.ts'

export const placeOf = ({ path, from, to }: Citation): string => oneLine(`${path}:${from}-${to}`)

async function citationLines(citation: Citation): Promise<Body> {
  const words = ticketWords()
  const { path, from, verified, quote, commit } = citation
  const marks = [
    verified ? `✓ ${words.verified}` : `? ${words.unverified}`,
    commit === null ? words.uncommitted : commit?.slice(0, 8),
  ]
  const heading = (verified ? accent : warn)(oneLine(`${placeOf(citation)} ${marks.filter(Boolean).join(' · ')}`))
  return [heading, ...(quote ? await code(quote, languageOf(path), from) : [])]
}

/** The revision, and each citation with its quote. */
export async function sourceLines({ revision, citations }: Answer): Promise<Body> {
  const revised = revision && ticketWords().revision(revision.branch, revision.commit.slice(0, 8), revision.dirty)
  return [revised && dim(oneLine(revised)), ...(await Promise.all(citations.map(citationLines))).flat()].filter(Boolean)
}

/** An answer that is made of excerpts shows each quote already, as `path:1-2` and lines behind `>`. */
function withoutRepeat(citation: Citation, text: string): Citation {
  const { path, from, to, quote = '' } = citation
  const place = from === to ? `${path}:${from}` : placeOf(citation)
  const excerpt = [place, ...quote.split('\n').map((line) => `> ${line}`.trimEnd())].join('\n')
  return `\n${text}\n`.includes(`\n${excerpt}\n`) ? { ...citation, quote: undefined } : citation
}

export async function answerLines(answer: Answer): Promise<Body> {
  const words = ticketWords()
  const { text, confidence, source, citations, by } = answer
  return spaced(await markdown(text), [
    words.confidenceLine(words.confidence[confidence]),
    by === 'person' && words.byPerson,
    citations.length > 0 ? words.sources : words.uncited(oneLine(source)),
    ...(await sourceLines({ ...answer, citations: citations.map((each) => withoutRepeat(each, text)) })),
  ])
}
