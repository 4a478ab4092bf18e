// Wires the courier to the features. The heavy parts load only in the process that turns out to be the courier.
import { fetchOffers } from './channels/files/fetching.ts'
import { routeToAnyone } from './channels/members.ts'
import { courierDuty } from './courier/duty.ts'
import { BridgeError } from './errors.ts'
import { keepNotifying } from './events/notifier.ts'
import type { Home } from './home.ts'
import type { Running } from './store/duty.ts'

/** Makes this process the courier whenever no other is. One that is not `brief` also fetches files and notifies. */
export function startCourier(home: Home, { brief = false } = {}): Running {
  if (!home.hasIdentity) throw new BridgeError('no_identity', {})
  const lasting = brief ? [] : [fetchOffers(home), keepNotifying(home)]
  const duty = courierDuty.standBy(home.store, (report) => {
    const lan = import('./pairing/lan.ts').then(({ serveLan }) => serveLan(home))
    const courier = Promise.all([import('./courier/courier.ts'), import('./handlers.ts'), lan]).then(
      ([{ Courier }, { handlersFor }]) => new Courier(home, handlersFor(home), routeToAnyone, report),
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
