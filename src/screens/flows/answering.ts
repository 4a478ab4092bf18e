import { type Answer, answerByHand, findTicket } from '../../core/api/tickets.ts'
import { dialogWords } from '../../i18n/screens/dialogs.ts'
import { editorOf } from '../editor/external.ts'
import { citationLines } from '../panes/answer.ts'
import type { Context } from '../stage.ts'
import { type Body, quoted, spaced } from '../ui/paragraphs.ts'
import { bold } from '../ui/text.ts'
import { mindingSecrets } from './secrets.ts'

/** All that will leave, as it was written: rendering it could hide a part. */
async function leaving(text: string, cited?: Answer): Promise<Body> {
  const words = dialogWords().answer
  const count = cited?.citations.length ?? 0
  return spaced([bold(words.leaves(count))], [quoted(text)], cited ? await citationLines(cited) : [])
}

export async function writeAnswer(context: Context, id: string): Promise<string> {
  const { home, dialogs } = context
  const words = dialogWords().answer
  const { contact, question, answer } = await findTicket(home, id)
  const page = {
    title: words.title(contact),
    body: () => [quoted(question)],
    draft: `answer ${id}`,
    initial: answer?.text,
    size: answer ? ('full' as const) : undefined,
    done: words.review,
    external: editorOf(context),
  }
  return dialogs.write(page, async (text) => {
    if (text === answer?.text) return releaseDraft(context, id)
    await dialogs.confirm({ title: words.release(contact), body: await leaving(text), size: page.size }, words.send)
    await mindingSecrets(context, (decision) => answerByHand(home, id, { text, ...decision }))
    return words.done(contact)
  })
}

export async function releaseDraft({ home, dialogs }: Context, id: string): Promise<string> {
  const words = dialogWords().answer
  const { contact, answer } = await findTicket(home, id)
  await dialogs.confirm(
    { title: words.release(contact), body: await leaving(answer?.text ?? '', answer ?? undefined) },
    words.send,
  )
  await answerByHand(home, id, {})
  return words.done(contact)
}

export async function declineTicket({ home, dialogs }: Context, id: string): Promise<string> {
  const words = dialogWords().answer
  const { contact, question } = await findTicket(home, id)
  const body = [words.declining(contact), '', quoted(question)]
  await dialogs.confirm({ title: words.declineTitle(contact), body }, words.decline)
  await answerByHand(home, id, { decline: true })
  return words.declined(contact)
}
