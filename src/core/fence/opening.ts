// Opens a gate over the disk, and over the tips of the scope's pinned refs. Git's code loads only when there is one.
import { isDeepStrictEqual } from 'node:util'
import { hasCode } from '../errors.ts'
import { Gate } from './gate/gate.ts'
import type { PinnedView } from './history/past.ts'
import type { AskerFile, Pin, Scope, Surroundings } from './types.ts'

type Pinned = PinnedView['pinned']

/** Leaves out the pins that cannot be read. `doctor` tells the owner why. */
async function resolvePins(pins: readonly Pin[] = [], surroundings: Surroundings): Promise<Pinned> {
  if (pins.length === 0) return []
  const { tipOf } = await import('./history/pins.ts')
  const pinned: Pinned[number][] = []
  for (const pin of pins) {
    try {
      pinned.push({ pin, tip: await tipOf(pin, surroundings) })
    } catch (error) {
      if (!hasCode(error, 'repository_unreadable')) throw error
    }
  }
  return pinned
}

function viewOf(
  scope: Scope | undefined,
  surroundings: Surroundings,
  pinned: Pinned,
  attachments?: readonly AskerFile[],
): Omit<PinnedView, 'named'> {
  const tips = new Map(pinned.map(({ pin, tip }) => [pin.folder, tip]))
  return { gate: new Gate(scope, surroundings, { tips, attachments }), pinned }
}

/** A gate for one look by the owner. */
export async function openGate(scope: Scope | undefined, surroundings: Surroundings): Promise<Gate> {
  return viewOf(scope, surroundings, await resolvePins(scope?.pins, surroundings)).gate
}

export interface FenceGuard {
  /** The scope is read before the work and again after it, so that narrowing it stops even a search under way. */
  guarded<Result>(work: (view: PinnedView) => Promise<Result>): Promise<Result>
  /** One question sees each ref as it stood when it was first looked at. */
  tipsFor(scope: Scope | undefined): Promise<Pinned>
  readonly named: ReadonlySet<string>
}

export function guardOver(
  scope: () => Promise<Scope | undefined>,
  surroundings: Surroundings,
  attachments: readonly AskerFile[],
): FenceGuard {
  const resolved = new Map<string, Promise<Pinned>>()
  const named = new Set<string>()

  function tipsFor(now: Scope | undefined): Promise<Pinned> {
    const key = JSON.stringify(now?.pins ?? [])
    const tips = resolved.get(key) ?? resolvePins(now?.pins, surroundings)
    resolved.set(key, tips)
    return tips
  }

  async function guarded<Result>(work: (view: PinnedView) => Promise<Result>): Promise<Result> {
    const before = structuredClone(await scope())
    const result = work({ ...viewOf(before, surroundings, await tipsFor(before), attachments), named })
    // A failure is held back too, since it may say that a file exists or how long it is.
    await result.catch(() => {})
    return isDeepStrictEqual(before, structuredClone(await scope())) ? result : guarded(work)
  }

  return { guarded, tipsFor, named }
}
