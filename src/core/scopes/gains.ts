// What a change to a scope opens that was closed before.
import { below } from '../fence/gate/disk.ts'
import type { Pin, Scope } from '../fence/types.ts'

export type Gain =
  | { readonly kind: 'folder' | 'working_tree'; readonly folder: string }
  | { readonly kind: 'ref'; readonly folder: string; readonly ref: string }
  | { readonly kind: 'history'; readonly folder: string; readonly ref: string; readonly since?: number }
  | { readonly kind: 'uncovered'; readonly folder: string; readonly example?: string }
  | { readonly kind: 'unexcluded'; readonly exclusion: string }

/** How a scope shares a path: undefined if it does not, or else with the pin of the deepest folder that holds it. */
export function accessTo(scope: Scope | undefined, path: string): { readonly pin?: Pin } | undefined {
  const holding = scope?.folders.filter((folder) => below(folder, path) !== undefined) ?? []
  const [deepest] = holding.sort((one, other) => other.length - one.length)
  return deepest === undefined ? undefined : { pin: scope?.pins?.find((pin) => pin.folder === deepest) }
}

/** The ref whose files are shared, or undefined for the working tree. */
export const filesFrom = (pin?: Pin): string | undefined => (pin?.files === 'ref' ? pin.ref : undefined)

/** Whether the first pin shares all the history that the second does. */
export function coversHistory(one: Pin | undefined, other: Pin | undefined): boolean {
  if (!other?.history) return true
  return Boolean(one?.history) && one?.ref === other.ref && (one.since ?? 0) <= (other.since ?? 0)
}

function gainsIn(folder: string, before: Scope | undefined, after: Scope): Gain[] {
  const [was, is] = [accessTo(before, folder), accessTo(after, folder)]
  if (!is) return []
  const gains: Gain[] = []
  const ref = filesFrom(is.pin)
  if (!was || filesFrom(was.pin) !== ref)
    gains.push(ref ? { kind: 'ref', folder, ref } : { kind: was ? 'working_tree' : 'folder', folder })
  if (is.pin && !coversHistory(was?.pin, is.pin))
    gains.push({ kind: 'history', folder, ref: is.pin.ref, since: is.pin.since })
  return gains
}

/** An exclusion that goes, or a `!` that is new or has moved past other exclusions. */
function unexcluded(before: readonly string[], after: readonly string[]): string[] {
  const isNegation = (exclusion: string): boolean => exclusion.startsWith('!')
  const dropped = before.filter((each) => !isNegation(each) && !after.includes(each))
  const overrulesMore = (negation: string, index: number): boolean =>
    !before.includes(negation) || after.slice(0, index).some((each) => before.indexOf(each) > before.indexOf(negation))
  return [...dropped, ...after.filter((each, index) => isNegation(each) && overrulesMore(each, index))]
}

export function gainsOf(before: Scope | undefined, after: Scope): Gain[] {
  const folders = new Set([...after.folders, ...(before?.folders ?? [])])
  const reopened = before ? unexcluded(before.exclude, after.exclude) : []
  return [
    ...[...folders].flatMap((folder) => gainsIn(folder, before, after)),
    ...reopened.map((exclusion): Gain => ({ kind: 'unexcluded', exclusion })),
  ]
}
