import {
  aboutKey,
  type Contact,
  changeContact,
  listContacts,
  parseBudget,
  readAbout,
  setAbout,
  shortKey,
  viewContact,
} from '../../core/api/contacts.ts'
import type { QuestionOptions } from '../../core/api/tickets.ts'
import { contactWords, permissionsLine } from '../../i18n/contacts.ts'
import type { Cli } from '../cli.ts'
import { catchUp, deliver } from '../network.ts'
import { lookUpContact } from './look-up.ts'

/** Measuring text takes a while to load, and JSON does not need it. */
async function describe(cli: Cli, contacts: Contact[]): Promise<string> {
  if (cli.options.json) return ''
  const { table } = await import('../table.ts')
  return table(
    contacts.map((contact) => [
      contact.name,
      shortKey(contact.pubkey),
      permissionsLine(contact),
      contact.about && `"${contact.about}"`,
    ]),
  )
}

export async function contacts(cli: Cli): Promise<void> {
  const all = await listContacts(await catchUp(cli))
  cli.print(all.map(viewContact), await describe(cli, all))
  if (all.length === 0) cli.say(contactWords().noContacts)
}

interface ContactFlags {
  readonly as?: string
  readonly review?: boolean
  readonly questionsOpen?: string
  readonly questionsDaily?: string
  readonly tokensDaily?: string
}

export async function set(cli: Cli, flags: ContactFlags, name: string): Promise<void> {
  const home = await cli.home()
  const before = await lookUpContact(cli, name)
  const contact = await changeContact(home, name, {
    as: flags.as,
    review: flags.review,
    questionsOpen: parseBudget('--questions-open', flags.questionsOpen),
    questionsDaily: parseBudget('--questions-daily', flags.questionsDaily),
    tokensDaily: parseBudget('--tokens-daily', flags.tokensDaily),
  })
  cli.print(viewContact(contact), await describe(cli, [contact]))
  if (before.review && !contact.review && contact.asksMe === 'approved')
    cli.say(contactWords().unreviewed(contact.name))
}

export async function about(cli: Cli, choice: QuestionOptions, words: string[]): Promise<void> {
  const home = await cli.home()
  if (words.length === 0) {
    const about = await readAbout(home)
    cli.print({ about }, about)
    return about ? undefined : cli.say(contactWords().noAbout)
  }
  const { about, told } = await setAbout(home, await cli.text(words.join(' ')), choice)
  cli.print({ about }, about)
  if (told.length > 0) await deliver(cli, ...told.map(aboutKey))
}
