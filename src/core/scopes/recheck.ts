import { join } from 'node:path'
import { parsePath, prefixesOf } from '../fence/gate/gate.ts'
import { openGate } from '../fence/opening.ts'
import { ASKER_PREFIX, type Scope, type Surroundings } from '../fence/types.ts'
import { accessTo, coversHistory, filesFrom } from './gains.ts'

/** One is enough to stop an answer, and a listing may hold hundreds. */
const MAX_TOLD = 10

/** Where a contact's path lay under that scope. The top of a scope of several folders stands for each of them. */
function locate(scope: Scope, path: string): readonly string[] {
  const names = parsePath(path) ?? []
  if (names.length === 0) return scope.folders
  const prefixes = prefixesOf(scope.folders)
  const index = prefixes.findIndex((prefix) => prefix === '' || prefix === `${names[0]}/`)
  const folder = scope.folders[index]
  return folder ? [join(folder, ...names.slice(prefixes[index] ? 1 : 0))] : []
}

/**
 * A file that is gone counts as closed: moving it away is one of the ways in which an owner closes it.
 * That does not hold for one that was only named, since any scratch file may have been listed.
 */
export async function closedAmong(
  paths: readonly string[],
  { scope: then, named = [], history }: { scope: Scope; named?: readonly string[]; history?: boolean },
  now: Scope | undefined,
  surroundings: Surroundings,
): Promise<string[]> {
  const gate = await openGate(now, surroundings)
  // A commit's message is shown only while all its files are open, and an older ticket has only the first of those.
  const hasNewExclusion = now?.exclude.some((each) => !each.startsWith('!') && !then.exclude.includes(each))
  const isClosed = (place: string, wasRead: boolean): boolean => {
    const [was, is] = [accessTo(then, place), accessTo(now, place)]
    if (!is || filesFrom(was?.pin) !== filesFrom(is.pin)) return true
    if (wasRead && history && (hasNewExclusion || !coversHistory(is.pin, was?.pin))) return true
    const root = gate.rootOf(place)
    const seen = root?.source.look(place)
    // Where the whole folder is out of reach, as on a drive that is unplugged, only the name can be judged.
    if (wasRead && (!seen || seen.flaw) && root?.source.look(root.folder)) return true
    const { real = place, kind = 'file' } = seen ?? {}
    return [place, real].some((each) => gate.closes(each, kind === 'folder'))
  }
  const read = new Set(paths)
  const owners = [...new Set([...paths, ...named])].filter((path) => !path.startsWith(ASKER_PREFIX))
  const closed = owners.filter((path) => locate(then, path).some((place) => isClosed(place, read.has(path))))
  return closed.slice(0, MAX_TOLD)
}
