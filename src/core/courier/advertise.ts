// NIP-17's kind 10050 list, by which other clients find my relays.
import { sign } from '../crypto/curve.ts'
import type { Home } from '../home.ts'
import { RELAY_LIST_KIND, type RelayPool } from '../relays/types.ts'
import { setting } from '../store/settings.ts'
import { toSeconds } from '../time.ts'
import { advertised, foreignList, myRelays } from './my-relays.ts'
import { listFilter, OUR_LIST_TAG, readRelayList } from './relay-lists.ts'

/** The list that each relay was last given. */
const published = setting<Record<string, string>>('advertised-on', {})

/** A newer list replaces an older one everywhere, so none is published for a key that another client has listed. */
export async function advertise(home: Home, pool: RelayPool, url: string): Promise<void> {
  const { store, keys } = home
  if (!(await advertised.read(store))) return
  const relays = await home.relays()
  if ((await published.read(store))[url] === relays.join()) return

  const asked = [...new Set([url, ...(await myRelays(home))])]
  const answers = await Promise.all(
    asked.map((each) => pool.fetch({ url: each, trusted: true }, listFilter(keys.pubkey))),
  )
  if (!answers[0]?.result.ok) return
  const [newest] = answers.flatMap(({ events }) => events.map(readRelayList)).sort((one, other) => other.at - one.at)
  const theirs = newest && !newest.fromThisProgram ? newest.relays : await foreignList.read(store)
  if (theirs) return store.transaction((tx) => foreignList.write(tx, theirs))

  const tags = [...relays.map((relay) => ['relay', relay]), OUR_LIST_TAG]
  // Of two lists with one date, a relay may keep either.
  const isChange = newest && newest.relays.join() !== relays.join()
  const created_at = Math.max(toSeconds(), isChange ? toSeconds(newest.at) + 1 : 0)
  const list = sign(keys, { kind: RELAY_LIST_KIND, tags, content: '', created_at })
  if (!(await pool.publish({ url, trusted: true }, list)).ok) return
  await store.transaction(async (tx) => published.write(tx, { ...(await published.read(tx)), [url]: relays.join() }))
}
