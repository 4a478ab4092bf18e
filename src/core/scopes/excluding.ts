// Turns what the owner typed into an exclusion, and ties it to the places that it was meant for.
import { basename, dirname, join, resolve } from 'node:path'
import { below, inspect, realPath } from '../fence/gate/disk.ts'
import { anchoredIn } from '../fence/gate/exclusions.ts'
import { escapeGlob } from '../fence/gate/glob.ts'
import { loosely, unquoted, windowsToSlashes, withSlashes } from '../fence/gate/spellings.ts'
import { personalFolder } from '../fence/gate/vault.ts'
import type { Anchor, Scope } from '../fence/types.ts'

function cleaned(typed: string, env: NodeJS.ProcessEnv): string {
  if (inspect(typed)) return withSlashes(typed)
  const text = unquoted(typed.trim()).replace(/^~(?=[/\\])/, () => personalFolder(env))
  return windowsToSlashes(text)
}

/** A path with the links in its folders resolved, as far as it exists. Its own last name stays. */
function settled(path: string): string {
  const folder = dirname(path)
  return folder === path ? path : join(realPath(folder) ?? settled(folder), basename(path))
}

/** How an exclusion is stored and shown: `./private`, `private\notes` or a whole path, as a .gitignore pattern. */
function exclusionFrom(typed: string, folders: readonly string[], env: NodeJS.ProcessEnv): string {
  const text = cleaned(typed, env)
  const inside = folders.map((folder) => below(withSlashes(folder), text)).find(Boolean)
  const pattern = inside ? `/${inside}` : text.replace(/^\.\/(?=.)/, '/')
  const isFileName = [process.cwd(), ...folders].some((folder) => inspect(resolve(folder, text)))
  return isFileName ? escapeGlob(pattern) : pattern.replace(/^#/, '\\#')
}

/** The existing places that the text names, from here or from a shared folder, under their own and their real paths. */
function placesNamed(text: string, folders: readonly string[]): string[] {
  const paths = [resolve(text), ...folders.map((folder) => join(folder, text))].filter((path) => inspect(path))
  return paths.flatMap((path) => [settled(resolve(path)), realPath(path) ?? []].flat())
}

/** `./api/docs/*.csv`, or a file that does not exist yet, was meant from here if that leads into a shared folder. */
function patternFromHere(text: string, folders: readonly string[]): string[] {
  if (text.startsWith('!') || !/\/./.test(text)) return []
  const path = settled(resolve(text))
  // In `./api/*/drafts`, the wildcard may stand for the shared folder itself.
  const [, fixed, wildcards] = /^([^*?[]+)\/([^/]*[*?].*)$/.exec(text) ?? []
  const start = fixed && realPath(fixed)
  return folders.flatMap((folder) => {
    if (start && below(start, folder)) return anchoredIn(start, `/${wildcards}`) ?? []
    const inside = below(folder, path)
    return (inside && anchoredIn(folder, `/${inside}`)) || []
  })
}

function withAnchors(scope: Scope, added: readonly Anchor[]): Scope {
  const { anchors = [], ...rest } = scope
  const kept = [...anchors, ...added].filter(({ exclusion }) => scope.exclude.includes(exclusion))
  const unique = new Map(kept.map((anchor) => [`${anchor.exclusion}\n${anchor.pattern}`, anchor]))
  return unique.size > 0 ? { ...rest, anchors: [...unique.values()] } : rest
}

const placeAnchors = (exclusion: string, places: readonly string[]): Anchor[] =>
  places.map((place) => ({ exclusion, pattern: escapeGlob(withSlashes(place)) }))

/** One that the scope already has moves to the end, where it overrules any `!` before it. */
export function addExclusion(scope: Scope, typed: string, env: NodeJS.ProcessEnv): Scope {
  if (!typed.trim()) return scope
  const text = cleaned(typed, env)
  const exclusion = exclusionFrom(typed, scope.folders, env)
  const exclude = [...scope.exclude.filter((each) => each !== exclusion), exclusion]
  return withAnchors({ ...scope, exclude }, [
    ...placeAnchors(exclusion, placesNamed(text, scope.folders)),
    ...patternFromHere(text, scope.folders).map((pattern) => ({ exclusion, pattern })),
  ])
}

export function removeExclusion(scope: Scope, exclusion: string): Scope {
  return withAnchors({ ...scope, exclude: scope.exclude.filter((each) => each !== exclusion) }, [])
}

/** Call it before the folders change, so that each exclusion goes on closing what it closes now. */
export function anchorExclusions(scope: Scope): Scope {
  const anchors = scope.exclude.flatMap((exclusion) =>
    scope.folders.flatMap((folder) => {
      const ownName = `${basename(folder)}/`
      const startsWithName = loosely(exclusion).startsWith(loosely(ownName))
      const meanings = startsWithName ? [exclusion, `/${exclusion.slice(ownName.length)}`] : [exclusion]
      const patterns = meanings.flatMap((each) => anchoredIn(folder, each) ?? [])
      const named = join(folder, exclusion)
      return [
        ...patterns.map((pattern) => ({ exclusion, pattern })),
        ...placeAnchors(exclusion, inspect(named) && below(folder, named) ? [resolve(named)] : []),
      ]
    }),
  )
  return withAnchors(scope, anchors)
}

/** The exclusion that the owner means, typed as it was at first, as it is shown, or as the path of its place. */
export function findExclusion(scope: Scope, typed: string, env: NodeJS.ProcessEnv): string | undefined {
  const plain = (pattern: string): string => loosely(pattern).replace(/^\/|\/$|\\/g, '')
  const wanted = plain(exclusionFrom(typed, scope.folders, env))
  const places = placeAnchors('', placesNamed(cleaned(typed, env), scope.folders)).map(({ pattern }) => plain(pattern))
  const byName = scope.exclude.filter((each) => plain(each) === wanted)
  const byPlace = (scope.anchors ?? []).filter(({ pattern }) => places.includes(plain(pattern)))
  return byName[0] ?? byPlace[0]?.exclusion
}
