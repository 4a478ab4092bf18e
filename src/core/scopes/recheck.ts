import { join } from 'node:path'
import { parsePath, prefixesOf } from '../fence/gate/gate.ts'
import { openGate } from '../fence/opening.ts'
import { ASKER_PREFIX, type Scope, type Surroundings } from '../fence/types.ts'
import { accessTo, coversHistory, filesFrom } from './gains.ts'

/** Where a contact's path lay under that scope. The top of a scope of several folders stands for each of them. */
function locate(scope: Scope, path: string): readonly string[] {
  const names = parsePath(path) ?? []
  if (names.length === 0) return scope.folders
  const prefixes = prefixesOf(scope.folders)
  const index = prefixes.findIndex((prefix) => prefix === '' || prefix === `${names[0]}/`)
  const folder = scope.folders[index]
  return folder ? [join(folder, ...names.slice(prefixes[index] ? 1 : 0))] : []
}

/** A file that is gone counts as closed: moving it away is one of the ways in which an owner closes it. */
export async function closedAmong(
  paths: readonly string[],
  { scope: then, history }: { readonly scope: Scope; readonly history?: boolean },
  now: Scope | undefined,
  surroundings: Surroundings,
): Promise<string[]> {
  const gate = await openGate(now, surroundings)
  // A commit's message is shown only while all its files are open, and a long list of those is not recorded whole.
  const hasNewExclusion = now?.exclude.some((each) => !each.startsWith('!') && !then.exclude.includes(each))
  const isClosed = (place: string): boolean => {
    const [was, is] = [accessTo(then, place), accessTo(now, place)]
    if (!is || filesFrom(was?.pin) !== filesFrom(is.pin)) return true
    if (history && (hasNewExclusion || !coversHistory(is.pin, was?.pin))) return true
    const root = gate.rootOf(place)
    const seen = root?.source.look(place)
    // Where the whole folder is out of reach, as on a drive that is unplugged, only the name can be judged.
    if ((!seen || seen.flaw) && root?.source.look(root.folder)) return true
    const { real = place, kind = 'file' } = seen ?? {}
    return [place, real].some((each) => gate.closes(each, kind === 'folder'))
  }
  return [...new Set(paths)].filter((path) => !path.startsWith(ASKER_PREFIX) && locate(then, path).some(isClosed))
}
