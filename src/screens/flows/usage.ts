// What answering costs, and the limits on it.

import { type Contact, changeContact, listContacts, parseBudget } from '../../core/api/contacts.ts'
import { getSetting, setSetting } from '../../core/api/home.ts'
import { type ContactUsage, readUsage } from '../../core/api/tickets.ts'
import { dialogWords } from '../../i18n/screens/dialogs.ts'
import { ticketWords } from '../../i18n/tickets.ts'
import { orBack } from '../dialogs/dialogs.ts'
import type { Context } from '../stage.ts'
import type { Body } from '../ui/paragraphs.ts'
import { align, bold, dim, textOf } from '../ui/text.ts'

const PERIODS = [30, 7, 1]
const SETTINGS = {
  questionsOpen: 'questions-open',
  questionsDaily: 'questions-daily',
  tokensDaily: 'tokens-daily',
} as const
const BUDGETS = ['questionsOpen', 'questionsDaily', 'tokensDaily'] as const

export async function setBudget({ home, dialogs }: Context, contact: Contact): Promise<string> {
  const words = dialogWords().usage
  const options = BUDGETS.map(async (value) => {
    // The shared limit on tokens is on everyone's together.
    const usual = value === 'tokensDaily' ? words.noOwn : words.usual(`${await getSetting(home, SETTINGS[value])}`)
    return { value, label: [{ text: words.budgets[value] }, dim(`  ${contact[value] ?? usual}`)] }
  })
  const budget = await dialogs.choose({ title: contact.name }, await Promise.all(options))
  const page = { title: words.budgets[budget], body: [words.ownLimit], initial: `${contact[budget] ?? ''}` }
  await dialogs.type(page, (typed) =>
    changeContact(home, contact.pubkey, { [budget]: typed.trim() ? parseBudget(SETTINGS[budget], typed) : null }),
  )
  return words.saved
}

async function setSharedLimit({ home, dialogs }: Context): Promise<unknown> {
  const words = dialogWords().usage
  const options = BUDGETS.map(async (value) => ({
    value,
    label: [{ text: words.limits[value] }, dim(`  ${await getSetting(home, SETTINGS[value])}`)],
  }))
  const limit = await dialogs.choose({ title: words.everyone }, await Promise.all(options))
  const initial = `${await getSetting(home, SETTINGS[limit])}`
  return dialogs.type({ title: words.limits[limit], initial }, (typed) => setSetting(home, SETTINGS[limit], typed))
}

async function setSomeBudget(context: Context): Promise<unknown> {
  const askers = (await listContacts(context.home)).filter(({ asksMe }) => asksMe === 'approved')
  const options = [
    { value: undefined, label: dialogWords().usage.everyone },
    ...askers.map((value) => ({ value, label: value.name })),
  ]
  const contact = await context.dialogs.choose({ title: dialogWords().usage.whose }, options)
  return contact ? setBudget(context, contact) : setSharedLimit(context)
}

function usageTable(usage: readonly ContactUsage[]): Body {
  const words = ticketWords()
  const sum = (part: (each: ContactUsage) => number | null): number =>
    usage.reduce((total, each) => total + (part(each) ?? 0), 0)
  const total = {
    contact: words.total,
    questions: sum((each) => each.questions),
    tokens: sum((each) => each.tokens),
    costUsd: sum((each) => each.costUsd),
  }
  const cells = [...usage, total].map(({ contact, questions, tokens, costUsd }) => [
    contact,
    `${questions}`,
    `${tokens}`,
    costUsd ? `~US$${costUsd.toFixed(2)}` : '-',
  ])
  const rows = [words.usageColumns, ...cells].map((row) => row.map((text) => ({ text, max: 20 })))
  const lines = align(rows, 80).map(textOf)
  return lines.map((line, index) => (index === 0 || index === lines.length - 1 ? bold(line) : line))
}

export async function showUsage(context: Context): Promise<undefined> {
  const words = dialogWords().usage
  for (let period = 0; ; ) {
    const days = PERIODS[period % PERIODS.length] as number
    const usage = await readUsage(context.home, days)
    const body = usage.length > 0 ? usageTable(usage) : [ticketWords().noUsage(days)]
    const key = await context.dialogs.keys({ title: words.title(days), body }, [
      { key: 'enter', label: '' },
      { key: 'd', label: words.period },
      { key: 'b', label: words.setBudgets },
    ])
    if (key === 'enter') return
    if (key === 'd') period++
    else await orBack(setSomeBudget(context))
  }
}
