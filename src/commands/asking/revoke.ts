import { decisionKey, removeContact, revoke as revokeContact, viewContact } from '../../core/api/contacts.ts'
import { deliveryProgress } from '../../core/api/delivery.ts'
import { listTickets } from '../../core/api/tickets.ts'
import { LIFETIME } from '../../core/time.ts'
import { contactWords } from '../../i18n/contacts.ts'
import type { Cli } from '../cli.ts'
import { deliver } from '../network.ts'
import { lookUpContact } from './look-up.ts'

export async function revoke(cli: Cli, _options: unknown, name: string): Promise<void> {
  await end(cli, name, revokeContact, contactWords().revoked)
}

export async function remove(cli: Cli, _options: unknown, name: string): Promise<void> {
  await end(cli, name, removeContact, contactWords().removed)
}

/** It is in force at once, so it is said first; telling them may take a while. */
async function end(
  cli: Cli,
  name: string,
  action: typeof revokeContact,
  words: (name: string) => string,
): Promise<void> {
  const home = await cli.home()
  const { pubkey } = await lookUpContact(cli, name)
  const leaving = (await listTickets(home, { contact: name, since: Date.now() - 2 * LIFETIME })).filter(
    ({ direction, state, unsent }) => direction === 'in' && state === 'answered' && unsent,
  )
  const contact = await action(home, name)
  cli.print(viewContact(contact), words(contact.name))
  if (leaving.length > 0) cli.say(contactWords().wereLeaving(leaving.map(({ id }) => id.slice(0, 8))))
  const key = decisionKey(pubkey)
  if (await deliveryProgress(home, key)) await deliver(cli, key)
}
