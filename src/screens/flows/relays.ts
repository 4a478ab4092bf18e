import { setUp, takes } from '../../core/api/contacts.ts'
import { parseRelays } from '../../core/api/delivery.ts'
import { dialogWords } from '../../i18n/screens/dialogs.ts'
import { startWords } from '../../i18n/start.ts'
import type { Context } from '../stage.ts'
import { warn } from '../ui/text.ts'

export async function changeRelays({ home, dialogs }: Context): Promise<string> {
  const words = dialogWords().relays
  const body = [words.how, home.env.AGENTBRIDGE_RELAYS?.trim() ? warn(startWords().envWins) : undefined]
  const relays = await dialogs.type(
    { title: words.title, body, initial: (await home.relays()).join(', ') },
    parseRelays,
  )
  const others = (await setUp(home, { relays })).filter((contact) => !takes(contact, '8060')).map(({ name }) => name)
  if (others.length > 0) await dialogs.show({ title: words.title, body: [startWords().needNewLink(others)] })
  return words.done
}
