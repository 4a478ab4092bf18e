import type { RelaysUnread, RelayTrouble } from '../core/api/delivery.ts'
import type { DATED_AHEAD } from '../core/courier/dispatch.ts'
import { catalogue } from './catalogue.ts'
import { relayTrouble } from './relays.ts'

function cause(trouble: RelayTrouble | null): string {
  if (!trouble) return ''
  const { what, fix } = relayTrouble(trouble)
  return `\n${deliveryWords().theirRelay} ${what}. ${fix}`
}

/** Why a message was set aside. Any cause but a wrong date is the failure's own text. */
export function setAsideCause(cause: string): string {
  return cause === ('dated_ahead' satisfies typeof DATED_AHEAD) ? deliveryWords().datedAhead : cause
}

export interface UnreadWarning {
  readonly code: 'relays_unread'
  readonly message: string
  readonly hint: string
  /** When a relay was last read, in ISO 8601; null if never. */
  readonly since: string | null
}

/** For any face that would otherwise say that nothing has come. */
export function unreadWarning({ since }: RelaysUnread): UnreadWarning {
  const words = deliveryWords()
  const time = since === null ? null : new Date(since).toISOString()
  const message = words.couldNotLook(time && `${time.slice(0, 16).replace('T', ' ')} UTC`)
  return { code: 'relays_unread', message, hint: words.checkRelays, since: time }
}

const millions = (tries: number): string => (tries / 1e6).toFixed(1)

export const deliveryWords = catalogue(
  {
    inOutbox: (trouble: RelayTrouble | null): string =>
      `No relay has it yet. It waits in the outbox, and leaves when agentbridge next runs with a relay in reach.${cause(trouble)}`,
    couldNotLook: (since: string | null) =>
      `Could not look for anything new: no relay has been read since ${since ?? 'this home was set up'}.`,
    checkRelays: 'Something may be waiting for you there. To see why: agentbridge doctor',
    theirRelay: 'Their relay',
    datedAhead: 'dated in the future, so it waits until then; their clock or this one is wrong',
    mining: 'A request carries a proof of work, which keeps spam out. This takes a few seconds.',
    mined: (tries: number) => `Proof of work: ${millions(tries)} million tries (4.2 on average)`,
  },
  {
    inOutbox: (trouble) =>
      `Todavía no lo tiene ningún relay. Queda en la bandeja de salida y saldrá cuando agentbridge vuelva a ejecutarse con un relay al alcance.${cause(trouble)}`,
    couldNotLook: (since) =>
      `No se ha podido mirar si hay algo nuevo: no se ha leído ningún relay desde ${since ?? 'que se configuró este equipo'}.`,
    checkRelays: 'Puede que haya algo esperándote. Para ver la causa: agentbridge doctor',
    theirRelay: 'Su relay',
    datedAhead: 'tiene fecha futura y espera hasta entonces; su reloj o el de este equipo está mal',
    mining: 'Cada solicitud lleva una prueba de trabajo, que frena el spam. Tarda unos segundos.',
    mined: (tries) => `Prueba de trabajo: ${millions(tries).replace('.', ',')} millones de intentos (4,2 de media)`,
  },
)
