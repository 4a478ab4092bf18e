// A ticket for a wiki or a chat. Others' text appears only as code, where Markdown makes no link, image or HTML of it.
import type { Answer, Ticket } from '../../core/api/tickets.ts'
import { localMinute, ticketSummary, ticketWords } from '../../i18n/tickets.ts'
import { codeBlock, codeSpan } from '../markdown.ts'
import { citationMarks } from './show.ts'

function answerParts({ text, confidence, source, citations, revision, by }: Answer): string[] {
  const words = ticketWords()
  const parts = [codeBlock(text), words.confidenceLine(words.confidence[confidence])]
  if (by === 'person') parts.push(words.byPerson)
  if (revision) parts.push(words.revision(codeSpan(revision.branch), revision.commit.slice(0, 8), revision.dirty))
  if (citations.length > 0) parts.push(words.sources)
  else if (by !== 'person') parts.push(words.uncited(codeSpan(source)))
  for (const citation of citations) {
    parts.push(`${codeSpan(`${citation.path}:${citation.from}-${citation.to}`)} (${citationMarks(citation)})`)
    if (citation.quote) parts.push(codeBlock(citation.quote))
  }
  return parts
}

export function ticketMarkdown(ticket: Ticket): string {
  const words = ticketWords()
  const { direction, contact, createdAt, question, files, note, answer, state } = ticket
  const parts = [
    `**${words.question}** ${direction === 'out' ? '→' : '←'} ${codeSpan(contact)}, ${localMinute(createdAt)}`,
    question && codeBlock(question),
    ...files.map(({ name, bytes }) => words.attached(codeSpan(name), bytes)),
    `**${words.answer}**`,
    ticketSummary(ticket),
    note && codeBlock(note),
    answer && state === 'held' && words.draft,
    ...(answer ? answerParts(answer) : []),
  ]
  return parts.filter(Boolean).join('\n\n')
}
