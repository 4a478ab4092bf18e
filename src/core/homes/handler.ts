import { claimed } from '../claim.ts'
import type { Handler } from '../courier/handler.ts'
import { EXTENSION_KIND } from '../courier/wire.ts'
import type { Home } from '../home.ts'
import { responderDuty } from '../responder/duty.ts'
import { type DatedRestriction, hasUnsentRestrictions, learn, whileObeying } from '../restrictions.ts'
import type { Reader } from '../store/store.ts'
import { parseJson } from '../text.ts'
import { receivePresence } from './claim.ts'
import { announceRestrictions, renewNotes } from './narrowing.ts'
import { announcePresence, isPresenceDue, type Presence } from './presence.ts'

/** Only a holder of my key can write one. */
type Note = ({ type: 'home' } & Presence) | ({ type: 'narrowed' } & DatedRestriction)

export function homesHandler(home: Home): Handler {
  const mustSayItAnswers = async (db: Reader): Promise<boolean> =>
    (await isPresenceDue(db, home)) && (await claimed.read(db)) && Boolean(await responderDuty.health(home.store))
  return {
    async receive(tx, { sender, rumor }) {
      // A home that only asks leaves them unread, for the day when it is claimed.
      if (sender !== home.keys.pubkey || rumor.kind !== EXTENSION_KIND || !(await claimed.read(tx))) return false
      const note = parseJson(rumor.content) as Note | undefined
      if (note?.type === 'home') await receivePresence(tx, home, note)
      else if (note?.type !== 'narrowed') return false
      else if (await learn(tx, note)) {
        const { obey } = await import('./obeying.ts')
        await whileObeying(tx, () => obey(tx, home, note.restriction))
      }
      return true
    },
    isDue: async (db) => (await hasUnsentRestrictions(db)) || mustSayItAnswers(db),
    async tidy(tx) {
      if (await claimed.read(tx)) await renewNotes(tx)
    },
    async tick(tx) {
      await announceRestrictions(tx, home)
      if (await mustSayItAnswers(tx)) await announcePresence(tx, home)
    },
  }
}
