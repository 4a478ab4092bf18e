// Staying to listen: one listener for each reader, watchers, and fetching the files that peers offer.
import { isUnattended, nextOffer } from '../channels/files/fetching.ts'
import { isListening, LISTEN, startListening as lockReader, watchPlace } from '../channels/locks.ts'
import type { Message } from '../channels/messages.ts'
import type { Home } from '../home.ts'
import type { Lock } from '../store/lock.ts'
import type { WaitOptions } from '../store/store.ts'

export { fetchOffers } from '../channels/files/fetching.ts'
export { WATCH_LOOP, type WatchEvent, watchChannel } from '../channels/watching.ts'
export { LISTEN }

/** Throws `listener_running` if another process listens as this reader. */
export const startListening = (home: Home, reader: string): Promise<Lock> => lockReader(home.dir, reader)

/** Whether some process would hand this reader a reply to the message. */
export async function isReplyAwaited({ dir }: Home, reader: string, { channelId, state }: Message): Promise<boolean> {
  const places = [reader, watchPlace(reader, channelId), ...(state === 'local' ? [] : [LISTEN])]
  return (await Promise.all(places.map((place) => isListening(dir, place)))).includes(true)
}

/** Whether an offered file waits, and no process is fetching. */
export const hasUnfetchedOffer = (home: Home): Promise<boolean> => isUnattended(home)

export async function awaitOffersFetched({ store }: Home, waiting: WaitOptions): Promise<void> {
  await store.until(async () => !(await nextOffer(store)), waiting)
}
