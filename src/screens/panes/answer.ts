// An answer, as its ticket and the dialogs that send it show it.
import type { Answer, Citation } from '../../core/api/tickets.ts'
import { oneLine } from '../../core/text.ts'
import { ticketWords } from '../../i18n/tickets.ts'
import { markdown } from '../formats/formats.ts'
import { type Body, indented, spaced } from '../ui/paragraphs.ts'

export const placeOf = ({ path, from, to }: Citation): string => oneLine(`${path}:${from}-${to}`)

export async function citationLines({ citations }: Answer): Promise<Body> {
  const words = ticketWords()
  return citations.map((citation) => {
    const { verified } = citation
    const mark = verified ? `✓ ${words.verified}` : `? ${words.unverified}`
    return indented(`${placeOf(citation)} ${mark}`, verified ? undefined : 'warn')
  })
}

export async function answerLines(answer: Answer): Promise<Body> {
  const words = ticketWords()
  const { text, confidence, source, citations } = answer
  const sources =
    citations.length > 0 ? [words.sources, ...(await citationLines(answer))] : [words.uncited(oneLine(source))]
  return spaced(await markdown(text), [words.confidenceLine(words.confidence[confidence]), ...sources])
}
