import { type Contact, listContacts } from '../../core/api/contacts.ts'
import { askTeam, listTeams, type TeamQuestion, type TeamView, withdrawTeamQuestion } from '../../core/api/teams.ts'
import { ask, type QuestionOptions, readQuestionFiles, type Ticket, withdrawQuestion } from '../../core/api/tickets.ts'
import { dialogWords } from '../../i18n/screens/dialogs.ts'
import { teamScreenWords } from '../../i18n/screens/teams.ts'
import { editorOf } from '../editor/external.ts'
import type { Context } from '../stage.ts'
import { quoted } from '../ui/paragraphs.ts'
import { dim } from '../ui/text.ts'
import { attaching } from './attaching.ts'
import { mindingSecrets } from './secrets.ts'

interface QuestionPage {
  readonly title: string
  readonly how: string
  readonly draft: string
}

function writeQuestion(
  context: Context,
  { how, ...page }: QuestionPage,
  send: (question: string, options: QuestionOptions) => Promise<unknown>,
) {
  const { home, dialogs } = context
  const keys = attaching(context, (paths) => readQuestionFiles(home, paths))
  const editing = { ...page, body: [dim(how)], done: dialogWords().ask.send, external: editorOf(context), keys }
  return dialogs.write(editing, async (question, { attached }) => {
    const files = await readQuestionFiles(home, attached)
    await mindingSecrets(context, (decision) => send(question, { files, ...decision }))
  })
}

export async function askContact(
  context: Context,
  { name, pubkey }: Pick<Contact, 'name' | 'pubkey'>,
  followUp?: string,
): Promise<string> {
  const words = dialogWords().ask
  const page = {
    title: followUp ? words.followUp(name) : words.title(name),
    how: words.how,
    draft: `question ${pubkey} ${followUp ?? ''}`,
  }
  await writeQuestion(context, page, (question, options) =>
    ask(context.home, pubkey, question, { followUp, ...options }),
  )
  return words.asked(name)
}

export async function askWholeTeam(context: Context, { id, name }: TeamView): Promise<string> {
  const words = teamScreenWords()
  const page = { title: words.ask(name), how: words.askHow, draft: `question ${id}` }
  await writeQuestion(context, page, (question, options) => askTeam(context.home, id, question, options))
  return dialogWords().ask.asked(name)
}

/** A follow-up goes to one of those who answered. */
export async function followUpTeam(context: Context, { answers }: TeamQuestion): Promise<string> {
  const options = answers.map((value) => ({ value, label: value.contact }))
  const { id, contact, pubkey } = await context.dialogs.choose({ title: dialogWords().ask.whom }, options)
  return askContact(context, { name: contact, pubkey }, id)
}

export async function askSomeone(context: Context): Promise<string | undefined> {
  const { home, dialogs } = context
  const words = dialogWords().ask
  const [contacts, teams] = [await listContacts(home), await listTeams(home)]
  const options = [
    ...teams
      .filter(({ members }) => members.some(({ me, answers }) => answers && !me))
      .map((team) => ({ value: () => askWholeTeam(context, team), label: teamScreenWords().whoever(team.name) })),
    ...contacts
      .filter(({ iAsk }) => iAsk === 'approved')
      .map((contact) => ({
        value: () => askContact(context, contact),
        label: [{ text: contact.name }, dim(`  ${contact.about}`)],
      })),
  ]
  if (options[0]) return (options[1] ? await dialogs.choose({ title: words.whom }, options) : options[0].value)()
  const pending = contacts.filter(({ iAsk }) => iAsk === 'pending').map(({ name }) => name)
  await dialogs.show({ title: words.whom, body: [pending.length > 0 ? words.stillPending(pending) : words.nobody] })
  return undefined
}

export async function withdraw(
  { home, dialogs }: Context,
  { id, questionId, toTeam, question }: Ticket,
): Promise<string> {
  const words = dialogWords().withdraw
  await dialogs.confirm({ title: words.title, body: [words.consequence, '', quoted(question)] }, words.yes)
  await (toTeam ? withdrawTeamQuestion(home, questionId) : withdrawQuestion(home, id))
  return words.done
}
