// The checks that ask the relays.
import { foreignList } from '../courier/my-relays.ts'
import type { Home } from '../home.ts'
import { probeRelay } from '../relays/probe.ts'
import { MAX_CLOCK_OFFSET } from '../relays/timing.ts'
import { SECOND } from '../time.ts'
import type { Finding } from './finding.ts'
import { checkKey } from './local.ts'

export async function checkRelays(home: Home, signal?: AbortSignal): Promise<Finding[]> {
  // The key's own check has already said why.
  if (!(await checkKey(home.dir).catch(() => undefined))) return []
  const urls = await home.relays()
  const probes = await Promise.all(
    urls.map((url) => probeRelay({ url, trusted: true }, home.keys, home.env, { signal })),
  )
  const relays = probes.map((probe): Finding => ({ check: 'relay', ok: !probe.trouble, code: 'relay', probe }))
  const published = await foreignList.read(home.store)
  if (published && !published.some((url) => urls.includes(url)))
    relays.push({ check: 'relay', ok: true, code: 'foreign_list' })
  // The median, since one relay's own clock may be wrong.
  const offsets = probes.flatMap(({ clockOffset }) => clockOffset ?? []).sort((a, b) => Math.abs(a) - Math.abs(b))
  const offset = offsets[Math.floor((offsets.length - 1) / 2)]
  if (offset === undefined) return [...relays, { check: 'clock', ok: true, code: 'clock_unknown' }]
  const ahead = Math.round(-offset / SECOND)
  return [...relays, { check: 'clock', ok: Math.abs(offset) < MAX_CLOCK_OFFSET, code: 'clock', ahead }]
}
