import { type Home, savedRelays } from '../home.ts'
import { setting } from '../store/settings.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { DAY } from '../time.ts'
import { meetingRelays } from './meeting-relays.ts'

/** Long enough for every contact to have heard, and for what they sent before that to be read. */
const OVERLAP = 9 * DAY

/** When to stop listening on each relay that I have left. */
const formerRelays = setting<Record<string, number>>('former-relays', {})

/** Whether NIP-17 clients may look up my relays. It is on once the owner has a peer. */
export const advertised = setting('advertised', false)

/** The relays in a list that another client published for my key. It is left as it is. */
export const foreignList = setting<readonly string[] | null>('foreign-relay-list', null)

/** Where wraps may arrive: my relays, those that I left lately, and those on which I meet a peer. */
export async function myRelays(home: Home, db: Reader = home.store): Promise<string[]> {
  const [current, former, meeting] = await Promise.all([home.relays(db), formerRelays.read(db), meetingRelays.read(db)])
  return [...new Set([...current, ...Object.keys(former), ...Object.values(meeting)])]
}

/** With `overlap`, the relays that I leave are still read for a while. */
export async function replaceRelays(tx: Transaction, relays: readonly string[], overlap: boolean): Promise<void> {
  const left = overlap ? (await savedRelays.read(tx)).map((url) => [url, Date.now() + OVERLAP] as const) : []
  const former = [...Object.entries(await formerRelays.read(tx)), ...left]
  await formerRelays.write(tx, Object.fromEntries(former.filter(([url]) => !relays.includes(url))))
  await savedRelays.write(tx, relays)
}

/** Only once the relays have been read, or an absence would cost what was sent to the old ones. */
export async function forgetFormerRelays(tx: Transaction, now: number): Promise<void> {
  const former = Object.entries(await formerRelays.read(tx))
  const recent = former.filter(([, until]) => until > now)
  if (recent.length < former.length) await formerRelays.write(tx, Object.fromEntries(recent))
}
