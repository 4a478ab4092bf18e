import type { Cell } from '../ui/text.ts'
import type { DetailPane } from './detail.ts'
import type { PaneName } from './layout.ts'
import type { List } from './list.ts'
import type { Snapshot } from './snapshot.ts'

export interface DashboardOptions {
  readonly demo?: boolean
  readonly offline?: boolean
}

/** What is known, and where the owner is looking. */
export interface View extends DashboardOptions {
  readonly lists: Record<PaneName, List>
  readonly detail: DetailPane
  snapshot: Snapshot
  focus: PaneName
  /** The detail has the keys. */
  reading: boolean
  /** The detail has the keys, and the whole screen. */
  zoomed: boolean
  notice?: Cell
  /** Why the snapshot is out of date. */
  trouble?: Cell
}
