// Which commit an answer was read from. Only open files count, so that `dirty` says nothing of closed ones.
import { createHash } from 'node:crypto'
import { shortRef } from '../../text.ts'
import { linesOf } from '../documents/contents.ts'
import { foldersAbove } from '../gate/disk.ts'
import type { Gate } from '../gate/gate.ts'
import type { OpenFile } from '../gate/source.ts'
import { candidate, Pace, walk } from '../gate/walk.ts'
import { Recent } from '../recent.ts'
import type { Lines, Revision } from '../types.ts'
import type { PinnedView } from './past.ts'
import type { Tip, TipFile } from './tip.ts'
import { matchLines, versionOf } from './versions.ts'

/** A larger file is compared by its size alone. */
const MAX_HASHED_BYTES = 32 * 1024 * 1024
const KEPT_COMPARISONS = 100_000

const comparisons = new Recent<Promise<boolean>>(KEPT_COMPARISONS)

async function isSameAs(file: OpenFile, committed: TipFile, hash: string): Promise<boolean> {
  if (file.size > MAX_HASHED_BYTES) return file.size === committed.size
  const bytes = await file.bytes()
  // Git may have checked it out with Windows' line ends.
  const stored =
    bytes.length > committed.size ? Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1') : bytes
  return createHash(hash).update(`blob ${stored.length}\0`).update(stored).digest('hex') === committed.id
}

async function differs(gate: Gate, tip: Tip, real: string): Promise<boolean> {
  const file = gate.open(real)
  if (!file) return false
  try {
    const committed = tip.files.get(real)
    if (!committed) return ![real, ...foldersAbove(real)].some((each) => tip.links.has(each))
    return !(await comparisons.get(file.version + committed.id, () => isSameAs(file, committed, tip.repository.hash)))
  } finally {
    file.close()
  }
}

async function isDirty(gate: Gate, tip: Tip): Promise<boolean> {
  const pace = new Pace()
  const { top, files } = await walk(gate, { path: '', real: tip.folder, kind: 'folder' }, pace)
  const present = new Set(files.map((relative) => candidate(top, relative).real))
  for (const real of tip.files.keys()) if (!present.has(real) && !gate.closes(real, false)) return true
  for (const real of present) if (!(await pace.goOn()) || (await differs(gate, tip, real))) return true
  return false
}

function pinnedAt({ gate, pinned }: PinnedView, path: string): PinnedView['pinned'][number] | undefined {
  const place = gate.find(path)
  const root = place && !place.withheld ? gate.rootOf(place.real) : undefined
  return pinned.find(({ pin }) => pin.folder === root?.folder)
}

/** In a scope of several repositories, it is that of the first cited file that has one. */
export async function revisionOf(view: PinnedView, cited: readonly string[]): Promise<Revision | undefined> {
  const chosen = cited.flatMap((path) => pinnedAt(view, path) ?? [])[0] ?? view.pinned[0]
  if (!chosen) return undefined
  let dirty = false
  for (const { pin, tip } of view.pinned)
    if (pin.repository === chosen.pin.repository && pin.files === 'working') dirty ||= await isDirty(view.gate, tip)
  return { commit: chosen.tip.commit, branch: shortRef(chosen.pin.ref), dirty }
}

/** The tip of the pinned ref, if it holds these lines as they are shown. */
export async function commitOf(view: PinnedView, { path, from, to }: Lines): Promise<string | null> {
  const pinned = pinnedAt(view, path)
  const real = view.gate.find(path)?.real
  const committed = real && pinned?.tip.files.get(real)
  if (!pinned || !real || !committed) return null
  const lines = linesOf((await view.gate.contents(real))?.text ?? '')
  if (from < 1 || to > lines.length) return null
  if (pinned.pin.files === 'ref') return pinned.tip.commit
  const atTip = linesOf((await versionOf(pinned.tip.repository, real, committed.id)).text ?? '')
  const matches = matchLines(atTip, lines).subarray(from - 1, to)
  return matches.every((index) => index >= 0) ? pinned.tip.commit : null
}
