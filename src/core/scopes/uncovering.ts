// A folder that is shared by itself is free of some rules that held over it as part of a larger one.
import { below } from '../fence/gate/disk.ts'
import type { Gate } from '../fence/gate/gate.ts'
import { candidate, Pace, walk } from '../fence/gate/walk.ts'
import { openGate } from '../fence/opening.ts'
import type { Scope, Surroundings } from '../fence/types.ts'

/** A folder that is too large to go through in time is taken to open more. */
async function opensMore(folder: string, before: Gate, after: Gate): Promise<boolean> {
  const pace = new Pace()
  const { top, files } = await walk(after, { path: '', real: folder, kind: 'folder' }, pace)
  const paths = files.map((relative) => candidate(top, relative).real)
  return pace.late || paths.some((real) => before.closes(real, false) && !after.closes(real, false))
}

/** The folders that lay inside a shared one before a change, and in which it opens a file that was closed. */
export async function uncoveredFolders(before: Scope, after: Scope, surroundings: Surroundings): Promise<string[]> {
  const inner = after.folders.filter((folder) => before.folders.some((outer) => below(outer, folder)))
  if (inner.length === 0) return []
  const [was, is] = [await openGate(before, surroundings), await openGate(after, surroundings)]
  const uncovered: string[] = []
  for (const folder of inner) if (await opensMore(folder, was, is)) uncovered.push(folder)
  return uncovered
}
