// An answer may wait for a review, or for the relays. It leaves only if all that it was read from is still open.
import type { Scope } from '../fence/types.ts'
import type { Home } from '../home.ts'
import type { Reader } from '../store/store.ts'
import { surroundings } from './surroundings.ts'

export interface Provenance {
  /** The scope that the engine had. The paths mean nothing without its folders. */
  readonly scope: Scope
  /** As the engine saw them. */
  readonly paths: readonly string[]
  /** It saw these by name alone, or the message of a commit that changed them. */
  readonly named?: readonly string[]
  /** It used log, show or blame. */
  readonly history?: boolean
}

/** The paths that `now` does not open, by its folders, its exclusions, or the ignore files as they are today. */
export async function closedSince(
  home: Home,
  db: Reader,
  provenance: Provenance,
  now: Scope | undefined,
): Promise<string[]> {
  if (provenance.paths.length === 0 && !provenance.named?.length) return []
  const { closedAmong } = await import('./recheck.ts')
  return closedAmong(provenance.paths, provenance, now, await surroundings(home, db))
}
