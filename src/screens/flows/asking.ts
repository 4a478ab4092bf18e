import { type Contact, checkAddress, checkName, connect, listContacts, shortKey } from '../../core/api/contacts.ts'
import { ask } from '../../core/api/tickets.ts'
import { contactWords } from '../../i18n/contacts.ts'
import { dialogWords } from '../../i18n/screens/dialogs.ts'
import { editorOf } from '../editor/external.ts'
import type { Context } from '../stage.ts'
import type { Body } from '../ui/paragraphs.ts'
import { dim } from '../ui/text.ts'
import { mindingSecrets } from './secrets.ts'

export async function askSomeone(context: Context): Promise<string | undefined> {
  const words = dialogWords().ask
  const contacts = await listContacts(context.home)
  const askable = contacts.filter(({ iAsk }) => iAsk === 'approved')
  if (askable[0] && askable.length === 1) return askContact(context, askable[0])
  if (askable.length > 0) {
    const options = askable.map((contact) => ({ value: contact, label: contact.name }))
    return askContact(context, await context.dialogs.choose({ title: words.whom }, options))
  }
  const pending = contacts.filter(({ iAsk }) => iAsk === 'pending').map(({ name }) => name)
  await context.dialogs.show({
    title: words.whom,
    body: [pending.length > 0 ? words.stillPending(pending) : words.nobody],
  })
  return undefined
}

export function askContact(context: Context, { name, pubkey }: Contact, followUp?: string): Promise<string> {
  const words = dialogWords().ask
  const title = followUp ? words.followUp(name) : words.title(name)
  const draft = `question ${pubkey} ${followUp ?? ''}`
  const page = { title, draft, body: () => [dim(words.how)], done: words.send, external: editorOf(context) }
  return context.dialogs.write(page, async (question) => {
    await mindingSecrets(context, (decision) => ask(context.home, pubkey, question, { followUp, ...decision }))
    return words.asked(name)
  })
}

/** With `optional`, an empty link skips it. */
export async function connectTo({ home, dialogs }: Context, optional?: Body): Promise<string | undefined> {
  const words = dialogWords().connect
  const { title } = words
  return dialogs.type({ title, body: optional ?? [words.link] }, async (link) => {
    if (optional && !link.trim()) return undefined
    const { pubkey } = await checkAddress(home, link)
    const as = await dialogs.type({ title, body: [words.name] }, (name) =>
      name.trim() ? checkName(home, pubkey, { as: name }) : '',
    )
    const { name, iAsk } = await dialogs.type({ title, body: [words.note] }, (note) =>
      connect(home, link, { note, as: as || undefined }),
    )
    return iAsk === 'approved' ? contactWords().alreadyApproved(name) : words.done(name, shortKey(home.keys.pubkey))
  })
}
