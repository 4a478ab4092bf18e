// Records what a change to a scope closed and opened, item by item, so that one yes lifts nothing else.
import { below } from '../fence/gate/disk.ts'
import type { Scope } from '../fence/types.ts'
import { decide } from '../restrictions.ts'
import type { Transaction } from '../store/store.ts'
import { fold } from '../text.ts'
import { type Gain, gainsOf } from './gains.ts'

const subjectOf = (scope: string, gain: Gain): string =>
  gain.kind === 'unexcluded' ? `excluded ${scope}\n${gain.exclusion}` : `folder ${scope}\n${gain.folder}`

export async function recordScopeChange(tx: Transaction, before: Scope | undefined, after: Scope): Promise<void> {
  const scope = fold(after.name)
  if (!before) await decide(tx, `scope ${scope}`, null)
  for (const gain of gainsOf(before, after)) await decide(tx, subjectOf(scope, gain), null)
  // What going back would gain is what this change took away.
  for (const loss of before ? gainsOf(after, before) : []) {
    if (loss.kind === 'unexcluded') {
      const { exclusion } = loss
      const anchors = (after.anchors ?? []).filter((anchor) => anchor.exclusion === exclusion)
      await decide(tx, subjectOf(scope, loss), { kind: 'excluded', scope, exclusion, anchors })
    } else {
      const { folder } = loss
      const kept = after.folders.filter((each) => below(folder, each) !== undefined)
      const pins = (after.pins ?? []).filter((pin) => kept.includes(pin.folder))
      await decide(tx, subjectOf(scope, loss), { kind: 'folder_narrowed', scope, folder, kept, pins })
    }
  }
}

export function recordScopeRemoval(tx: Transaction, name: string): Promise<void> {
  return decide(tx, `scope ${fold(name)}`, { kind: 'scope_removed', scope: fold(name) })
}
