// Whether a peer who was trusted by hand runs this program, as their relay list says.

import { acceptsIn, type Capability } from '../contacts/accepts.ts'
import { routeTo } from '../contacts/contacts.ts'
import { myRelays } from '../courier/my-relays.ts'
import { listFilter } from '../courier/relay-lists.ts'
import type { Home } from '../home.ts'
import type { RelayAddress } from '../relays/types.ts'
import { SECOND } from '../time.ts'
import { peerOf } from './channels.ts'
import { noteOurProgram, runsOurProgram } from './peer-program.ts'

/** For the peer of a direct channel. It dials only while that is not known. */
export async function discoverProgram(home: Home, direct: string): Promise<void> {
  const { pubkey } = await peerOf(home.store, direct)
  if (await runsOurProgram(home.store, pubkey)) return
  const { createPool } = await import('../relays/pool.ts')
  const [route, mine] = await Promise.all([routeTo(home.store, pubkey), myRelays(home)])
  const pool = createPool({ keys: home.keys, env: home.env })
  const timer = setTimeout(() => pool.close(), 3 * SECOND)
  const ask = async ({ url, trusted }: RelayAddress): Promise<Capability[]> => {
    const lists = await pool.query({ url, trusted: trusted || mine.includes(url) }, listFilter(pubkey))
    const accepts = lists.flatMap(acceptsIn)
    return accepts.includes('8060') ? accepts : Promise.reject()
  }
  // The first relay that says so is enough.
  const accepts = await Promise.any((route?.relays ?? []).map(ask)).catch(() => undefined)
  clearTimeout(timer)
  await pool.close()
  if (accepts) await home.store.transaction((tx) => noteOurProgram(tx, pubkey, accepts))
}
