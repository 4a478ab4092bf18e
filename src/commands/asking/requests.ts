import { viewContact } from '../../core/contacts/contacts.ts'
import {
  approve as approveRequest,
  decisionKey,
  listRequests,
  reject as rejectRequest,
  type Terms,
} from '../../core/contacts/requests.ts'
import { responderDuty } from '../../core/responder/duty.ts'
import { readScope } from '../../core/scopes/scopes.ts'
import { contactWords } from '../../i18n/contacts.ts'
import type { Cli } from '../cli.ts'
import { catchingUpOn, catchUp, deliver } from '../network.ts'
import { table } from '../table.ts'

export async function requests(cli: Cli): Promise<void> {
  const pending = await listRequests((await catchUp(cli)).store)
  cli.print(pending, table(pending.map(({ id, name, note }) => [id, name, note && `"${note}"`])))
  cli.say(pending.length > 0 ? contactWords().decide : contactWords().noRequests)
}

export async function approve(cli: Cli, terms: Terms, id: string): Promise<void> {
  const contact = await catchingUpOn(cli, ['unknown_request'], (home) => approveRequest(home, id, terms))
  const { store } = await cli.home()
  const scope = await readScope(store, contact.scope ?? '')
  const sent = await deliver(cli, decisionKey(contact.pubkey, contact.theirRequestId ?? ''))
  const words = contactWords()
  cli.print(
    { ...viewContact(contact), sent },
    scope ? words.approved(contact.name, scope.folders) : words.approvedUnshared(contact.name),
  )
  if (scope && !(await responderDuty.health(store))) cli.say(words.startResponder)
}

export async function reject(cli: Cli, _options: unknown, id: string): Promise<void> {
  const { requestId, ...request } = await catchingUpOn(cli, ['unknown_request'], (home) => rejectRequest(home, id))
  const sent = await deliver(cli, decisionKey(request.pubkey, requestId))
  cli.print({ ...request, sent }, contactWords().rejected(request.id))
}
