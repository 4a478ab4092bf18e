// Wires the courier to the features. The heavy parts load only in the process that turns out to be the courier.
import { fetchOffers } from './channels/files/fetching.ts'
import { routeToAnyone } from './channels/members.ts'
import { getContact, routeTo, updateContact } from './contacts/contacts.ts'
import { courierDuty } from './courier/duty.ts'
import type { Handler, RelayList } from './courier/handler.ts'
import { BridgeError } from './errors.ts'
import { keepNotifying } from './events/notifier.ts'
import type { Home } from './home.ts'
import type { Running } from './store/duty.ts'
import type { Transaction } from './store/store.ts'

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

export async function handlersFor(home: Home): Promise<Handler[]> {
  const [homes, teams, tickets, contacts, channels, cases, courier] = await Promise.all([
    import('./homes/handler.ts'),
    import('./teams/handler.ts'),
    import('./tickets/handler.ts'),
    import('./contacts/handler.ts'),
    import('./channels/handler.ts'),
    import('./cases/handler.ts'),
    import('./courier/own-handler.ts'),
  ])
  const features = [
    homes.homesHandler(home),
    teams.teamsHandler(home),
    tickets.ticketsHandler(home),
    contacts.contactsHandler(home),
    channels.channelsHandler(home, cases.caseListeners),
    { receive: async () => false, listed: followRelayList },
  ]
  return [...features, courier.courierHandler(home, features, routeToAnyone)]
}

/** Makes this process the courier whenever no other is. One that is not `brief` also fetches files and notifies. */
export function startCourier(home: Home, { brief = false } = {}): Running {
  if (!home.hasIdentity) throw new BridgeError('no_identity', {})
  const lasting = brief ? [] : [fetchOffers(home), keepNotifying(home)]
  const duty = courierDuty.standBy(home.store, (report) => {
    const lan = import('./pairing/lan.ts').then(({ serveLan }) => serveLan(home))
    const courier = Promise.all([import('./courier/courier.ts'), handlersFor(home), lan]).then(
      ([{ Courier }, handlers]) => new Courier(home, handlers, routeToAnyone, report),
    )
    return {
      async stop() {
        await (await courier).stop()
        await (await lan).stop()
      },
    }
  })
  return { stop: async () => void (await Promise.all([...lasting, duty].map((each) => each.stop()))) }
}

/** For a long-lived process that is useful without an identity, and outlives the setup that creates one. */
export function startCourierWhenSetUp(home: Home, onError: (error: unknown) => void): Running {
  const stopping = new AbortController()
  const courier = home.store
    .until(async () => home.hasIdentity, { signal: stopping.signal })
    .then((ready) => ready && startCourier(home), onError)
  return {
    async stop() {
      stopping.abort()
      await ((await courier) || undefined)?.stop()
    },
  }
}
