// Some rules come with a folder or a ref, as its ignore files do. Taking that away can open files in what stays shared.
import { below } from '../fence/gate/disk.ts'
import type { Gate } from '../fence/gate/gate.ts'
import { candidate, Pace, walk } from '../fence/gate/walk.ts'
import { openGate } from '../fence/opening.ts'
import type { Pin, Scope, Surroundings } from '../fence/types.ts'
import type { Gain } from './gains.ts'

/** A folder that is too large to go through in time is taken to open more, with no example. */
async function uncoveredIn(folder: string, before: Gate, after: Gate): Promise<Gain | undefined> {
  const pace = new Pace()
  const { top, files } = await walk(after, { path: '', real: folder, kind: 'folder' }, pace)
  for (const example of files) {
    if (!(await pace.goOn())) break
    const { real } = candidate(top, example)
    if (before.closes(real, false) && !after.closes(real, false)) return { kind: 'uncovered', folder, example }
  }
  return pace.late ? { kind: 'uncovered', folder } : undefined
}

function takesAway(before: Scope, after: Scope): boolean {
  const keepsRef = ({ folder, ref }: Pin): boolean =>
    Boolean(after.pins?.some((pin) => pin.folder === folder && pin.ref === ref))
  return !before.folders.every((folder) => after.folders.includes(folder)) || !(before.pins ?? []).every(keepsRef)
}

/** A gain for each folder that was shared already, and in which the change opens a file that was closed. */
export async function uncoveredBy(before: Scope, after: Scope, surroundings: Surroundings): Promise<Gain[]> {
  const inner = after.folders.filter((folder) => before.folders.some((outer) => below(outer, folder)))
  const kept = takesAway(before, after) ? after.folders.filter((folder) => before.folders.includes(folder)) : []
  const folders = new Set([...inner, ...kept])
  if (folders.size === 0) return []
  const [was, is] = [await openGate(before, surroundings), await openGate(after, surroundings)]
  const gains: Gain[] = []
  for (const folder of folders) {
    const gain = await uncoveredIn(folder, was, is)
    if (gain) gains.push(gain)
  }
  return gains
}
