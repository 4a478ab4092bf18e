// All that the courier hands messages to.
import { caseListeners } from './cases/handler.ts'
import { channelsHandler } from './channels/handler.ts'
import { routeToAnyone } from './channels/members.ts'
import { getContact, routeTo, updateContact } from './contacts/contacts.ts'
import { contactsHandler } from './contacts/handler.ts'
import type { Handler, RelayList } from './courier/handler.ts'
import { courierHandler } from './courier/own-handler.ts'
import type { Home } from './home.ts'
import { homesHandler } from './homes/handler.ts'
import type { Transaction } from './store/store.ts'
import { teamsHandler } from './teams/handler.ts'
import { ticketsHandler } from './tickets/handler.ts'

/** A contact's newer NIP-17 list says where they now are. */
async function followRelayList(tx: Transaction, list: RelayList): Promise<void> {
  const contact = await getContact(tx, list.pubkey)
  if (!contact || contact.removed || list.at <= contact.relaysAt) return
  // Someone who runs this program may use the same key in another client, whose relays their agentbridge does not read.
  if ((await routeTo(tx, list.pubkey))?.unmined && !list.fromThisProgram) return
  // Relays from a link have no date, so the list may be the older of the two.
  const undated = contact.relaysAt === 0 ? contact.relays : []
  await updateContact(tx, list.pubkey, { relays: [...new Set([...list.relays, ...undated])], relaysAt: list.at })
}

export function handlersFor(home: Home): Handler[] {
  const features = [
    homesHandler(home),
    teamsHandler(home),
    ticketsHandler(home),
    contactsHandler(home),
    channelsHandler(home, caseListeners),
    { receive: async () => false, listed: followRelayList },
  ]
  return [...features, courierHandler(home, features, routeToAnyone)]
}
