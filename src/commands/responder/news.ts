import { listRequests } from '../../core/contacts/request-list.ts'
import { courierDuty } from '../../core/courier/duty.ts'
import type { Home } from '../../core/home.ts'
import { SECOND } from '../../core/time.ts'
import { relayTrouble } from '../../i18n/relays.ts'
import { responderWords } from '../../i18n/responder.ts'

export type Log = (event: object, line: string) => void

/** Logs what else the owner of an unattended responder must know. It polls, to stay out of the way of questions. */
export function logNews({ store }: Home, log: Log): () => Promise<void> {
  const words = responderWords()
  const relayStates = new Map<string, string | null>()
  let known = 0
  const look = async (): Promise<void> => {
    for (const { url, connected, trouble } of (await courierDuty.health(store))?.relays ?? []) {
      if (relayStates.get(url) === trouble || !(connected || trouble)) continue
      relayStates.set(url, trouble)
      const cause = trouble && relayTrouble(trouble)
      log({ type: 'relay', url, trouble }, cause ? `${url} ${cause.what}. ${cause.fix}` : words.relayUp(url))
    }
    const count = (await listRequests(store)).length
    if (count > known) log({ type: 'requests', count }, words.requests(count))
    known = count
  }
  let looking: Promise<void> | undefined
  const timer = setInterval(() => {
    // A store that cannot be read is reported by the responder itself.
    looking = look().catch(() => {})
  }, 3 * SECOND)
  return async () => {
    clearInterval(timer)
    await looking
  }
}
