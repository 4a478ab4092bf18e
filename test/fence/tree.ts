import { allPlaces, surveyOf } from '../../src/core/fence/browse.ts'
import { createFence, type Fence } from '../../src/core/fence/fence.ts'
import { openGate } from '../../src/core/fence/opening.ts'
import type { Scope, Surroundings } from '../../src/core/fence/types.ts'

export const CANARY = 'canaryfeather'
export const posix = process.platform !== 'win32'

export const scopeOf = (folders: string | string[], exclude: string[] = []): Scope => ({
  name: 'test',
  folders: [folders].flat(),
  personal: false,
  exclude,
})

export const around = (more: Partial<Surroundings> = {}) => ({ ours: [], env: process.env, ...more })

export const fenceOver = (folders: string | string[], exclude?: string[], surroundings?: Partial<Surroundings>) =>
  createFence(async () => scopeOf(folders, exclude), around(surroundings))

/** All that a scope opens and withholds. */
export async function survey(scope: Scope | undefined, surroundings: Surroundings) {
  const gate = await openGate(scope, surroundings)
  return surveyOf(gate, await allPlaces(gate))
}

/** A search reads a few files itself, and hands many to ripgrep. These make it many. */
export const FILLER = Object.fromEntries(Array.from({ length: 70 }, (_, n) => [`filler/${n}.txt`, 'Nothing here.\n']))
export const SIZES = [
  ['a few files', {}],
  ['many files', FILLER],
] as const

/** A result, or the failure as an engine is told it. */
export const outcome = (work: Promise<unknown>) => work.catch(({ code, details }) => ({ code, details }))

export const found = async (fence: Fence, query: string, regex = false) => [
  ...new Set((await fence.search({ query, regex })).hits.map((hit) => hit.path)),
]

export const names = async (fence: Fence, path?: string) =>
  (await fence.list({ path })).entries.map((entry) => entry.name)

/** What each tool says of a path. */
export const tryAll = (fence: Fence, path: string) =>
  Promise.all(
    [
      fence.read({ path }),
      fence.list({ path }),
      fence.search({ query: CANARY, path }),
      fence.search({ query: '.', regex: true, path }),
    ].map(outcome),
  )

export const missing = (path: string) => Array(4).fill({ code: 'not_found', details: { path } })
