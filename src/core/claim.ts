// One home speaks for an identity: it answers, receives and decides. Any other, such as a CI job's, only asks.
import { BridgeError, type NoDetails } from './errors.ts'
import { setting } from './store/settings.ts'
import type { Reader } from './store/store.ts'

declare module './errors.ts' {
  interface ErrorDetails {
    only_asks: NoDetails
  }
}

/** False in a home imported from a key bundle, and in one whose identity another home has claimed. */
export const claimed = setting('answering', true)

/** For each use case that receives or decides. Here it would have no effect on the home that answers. */
export async function requireClaim(db: Reader): Promise<void> {
  if (!(await claimed.read(db))) throw new BridgeError('only_asks', {})
}
