import { answerByHand, CONFIDENCES, type Confidence, findTicket, type Ticket } from '../../core/api/tickets.ts'
import { dialogWords } from '../../i18n/screens/dialogs.ts'
import { ticketWords } from '../../i18n/tickets.ts'
import { editorOf } from '../editor/external.ts'
import { placeOf, sourceLines } from '../panes/answer.ts'
import type { Context } from '../stage.ts'
import { quoted, spaced } from '../ui/paragraphs.ts'
import { bold, dim } from '../ui/text.ts'
import { mindingSecrets } from './secrets.ts'

const draftName = (id: string): string => `answer ${id}`

/** Shows all that will leave, as it was written, since rendering it could hide a part. Then `y` sends it. */
async function confirmAndSend(context: Context, { id, contact, answer: draft }: Ticket, text: string): Promise<string> {
  const { home, dialogs } = context
  const words = dialogWords().answer
  const edited = text !== draft?.text
  const canKeep = edited && Boolean(draft?.citations.length)
  // An edit starts without them, since they may quote just what was taken out.
  let keepCitations = !edited
  let confidence: Confidence = edited ? 'likely' : draft.confidence
  for (;;) {
    const cited = keepCitations ? draft : null
    const citations = cited?.citations ?? []
    const summary = [
      bold(words.leaves(citations.length, citations.filter(({ quote }) => quote).length)),
      citations.length > 0 && dim(citations.map(placeOf).join(', ')),
      ticketWords().confidenceLine(ticketWords().confidence[confidence]),
    ]
    const body = spaced(summary, [quoted(text)], cited ? await sourceLines(cited) : [])
    const key = await dialogs.keys(
      { title: words.release(contact), body, size: draft && edited ? 'full' : undefined },
      [
        { key: 'y', label: words.send },
        { key: 'c', label: words.confidence },
        canKeep && { key: 's', label: keepCitations ? words.dropCitations : words.keepCitations },
      ],
    )
    if (key === 'y') break
    if (key === 's') keepCitations = !keepCitations
    else confidence = CONFIDENCES[(CONFIDENCES.indexOf(confidence) + 1) % CONFIDENCES.length] ?? confidence
  }
  const word = edited ? { text, confidence, keepCitations } : { confidence }
  await mindingSecrets(context, (decision) => answerByHand(home, id, { ...word, ...decision }))
  return words.done(contact)
}

export async function writeAnswer(context: Context, id: string): Promise<string> {
  const words = dialogWords().answer
  const ticket = await findTicket(context.home, id)
  const page = {
    title: words.title(ticket.contact),
    body: [quoted(ticket.question)],
    draft: draftName(id),
    initial: ticket.answer?.text,
    size: ticket.answer ? ('full' as const) : undefined,
    done: words.review,
    external: editorOf(context),
  }
  return context.dialogs.write(page, (text) => confirmAndSend(context, ticket, text))
}

export async function releaseDraft(context: Context, id: string): Promise<string> {
  // An edit that was left for later may take out just what must not leave.
  if (context.dialogs.hasDraft(draftName(id))) return writeAnswer(context, id)
  const ticket = await findTicket(context.home, id)
  return confirmAndSend(context, ticket, ticket.answer?.text ?? '')
}

export async function declineTicket(context: Context, id: string): Promise<string> {
  const { home, dialogs } = context
  const words = dialogWords().answer
  const { contact, question } = await findTicket(home, id)
  const page = { title: words.declineTitle(contact), body: [words.declining(contact), '', quoted(question)] }
  const key = await dialogs.keys(page, [
    { key: 'y', label: words.decline },
    { key: 'e', label: words.withReason },
  ])
  const decline = (text?: string): Promise<unknown> =>
    mindingSecrets(context, (decision) => answerByHand(home, id, { decline: true, text, ...decision }))
  const reasonPage = { title: page.title, body: [words.reason(contact)], draft: `reason ${id}`, done: words.decline }
  await (key === 'y' ? decline() : dialogs.write(reasonPage, decline))
  return words.declined(contact)
}
