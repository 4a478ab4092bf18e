import { listRequests } from '../../core/api/contacts.ts'
import { courierHealth } from '../../core/api/delivery.ts'
import type { Home } from '../../core/api/home.ts'
import { readConcerns } from '../../core/api/status.ts'
import { SECOND } from '../../core/time.ts'
import { machineTrouble } from '../../i18n/errors/machine.ts'
import { describeConcern } from '../../i18n/homes.ts'
import { relayTrouble } from '../../i18n/relays.ts'
import { responderWords } from '../../i18n/responder.ts'

export type Log = (event: object, line: string) => void

/** Logs what else the owner of an unattended responder must know. It polls, to stay out of the way of questions. */
export function logNews(home: Home, log: Log): () => Promise<void> {
  const words = responderWords()
  const relayStates = new Map<string, string | null>()
  let known = 0
  let told = new Set<string>()
  const look = async (): Promise<void> => {
    const courier = await courierHealth(home)
    for (const { url, connected, trouble } of courier?.relays ?? []) {
      if (relayStates.get(url) === trouble || !(connected || trouble)) continue
      relayStates.set(url, trouble)
      const cause = trouble && relayTrouble(trouble)
      log({ type: 'relay', url, trouble }, cause ? `${url} ${cause.what}. ${cause.fix}` : words.relayUp(url))
    }
    const concerns = new Map(
      (await readConcerns(home)).map((each) => [each.code as string, describeConcern(each).join(' ')]),
    )
    if (courier?.error) concerns.set('machine', machineTrouble(courier.error))
    for (const [code, line] of concerns) if (!told.has(code)) log({ type: 'concern', code }, line)
    told = new Set(concerns.keys())
    const count = (await listRequests(home)).length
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
