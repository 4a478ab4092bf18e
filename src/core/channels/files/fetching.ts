import { claimed } from '../../claim.ts'
import type { Home } from '../../home.ts'
import type { Running } from '../../store/duty.ts'
import { isLocked, tryLock } from '../../store/lock.ts'
import type { Reader } from '../../store/store.ts'
import { rememberServers } from './servers.ts'

export const nextOffer = (db: Reader): Promise<{ rumor: string } | undefined> =>
  db.get('SELECT rumor FROM offers ORDER BY rowid LIMIT 1')

export async function isUnattended(home: Home): Promise<boolean> {
  return Boolean(await nextOffer(home.store)) && !(await isLocked(home.dir, 'offers'))
}

/** Fetches offered files one at a time. A code works once, so this is only for a process that will stay to the end. */
export function fetchOffers(home: Home): Running {
  const stopping = new AbortController()
  let remembered: Promise<void> | undefined
  const look = async (): Promise<void> => {
    remembered ??= rememberServers(home).catch(() => {})
    await remembered
    const isWanted = (await nextOffer(home.store)) && (await claimed.read(home.store))
    const lock = isWanted && (await tryLock(home.dir, 'offers'))
    if (!lock) return
    try {
      const offer = await nextOffer(home.store)
      if (offer && !stopping.signal.aborted)
        await (await import('./download.ts')).download(home, JSON.parse(offer.rumor), stopping.signal)
    } finally {
      await lock.release()
    }
  }
  // On a full disk the offer stays, and is tried at the next look.
  const stopFollowing = home.store.followAtLeisure(look, () => {})
  return {
    stop() {
      stopping.abort()
      return stopFollowing()
    },
  }
}
