import { existsSync, linkSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import type { Fence } from '../../src/core/fence/fence.ts'
import { attempt } from '../../src/core/fence/gate/disk.ts'
import { folder } from '../support/files.ts'
import { CANARY, FILLER, fenceOver, outcome, posix } from './tree.ts'

const OPEN = ['docs', 'a b', 'guía', 'page.md', '-x']
const CLOSED = ['.env', '.SSH', 'k.pem', '.git', 'privado', 'AÑO'.normalize('NFD'), 'ignored', 'ours']
const OUTSIDE = ['outside', 'shared-too']
const LINKS = ['one', 'two']

const path = (names: string[], maxLength: number) => fc.array(fc.constantFrom(...names), { minLength: 1, maxLength })
const world = fc.record({
  files: fc.array(
    fc.tuple(fc.constantFrom('shared', 'shared', 'shared', ...OUTSIDE), path([...OPEN, ...OPEN, ...CLOSED], 3)),
    { minLength: 4, maxLength: 14 },
  ),
  links: fc.array(
    fc.record({
      at: fc.tuple(fc.constantFrom('', ...OPEN), fc.constantFrom(...LINKS)),
      kind: fc.constantFrom('relative', 'absolute', 'hard'),
      file: fc.nat(),
      up: fc.nat(2),
    }),
    { maxLength: 5 },
  ),
  paths: fc.array(
    fc.tuple(
      fc.constantFrom('', '', '../', '~/', '<root>/', './'),
      path([...OPEN, ...CLOSED, ...OUTSIDE, ...LINKS, 'shared', '..', '..', '.', ''], 4),
      fc.constantFrom('/', '/', '\\', '//'),
    ),
    { maxLength: 12 },
  ),
  many: fc.nat(4).map((number) => number === 0),
})
type World = typeof world extends fc.Arbitrary<infer Value> ? Value : never

/** Whatever must stay closed holds the canary, as judged here and not by the fence. Clashing names are skipped. */
function build({ files, links, many }: World) {
  const root = folder({ 'shared/.gitignore': 'ignored\n', 'shared/ours/state': CANARY })
  const shared = join(root, 'shared')
  const put = (at: string, make: () => void) =>
    !existsSync(at) && attempt(() => [mkdirSync(dirname(at), { recursive: true }), make()])
  const made = files.flatMap(([top, names]) => {
    const closed = top !== 'shared' || names.some((name, depth) => CLOSED.includes(name) && (name !== 'ours' || !depth))
    const at = join(root, top, ...names)
    return put(at, () => writeFileSync(at, closed ? CANARY : 'harmless')) ? [{ at, closed }] : []
  })
  if (many) for (const name of Object.keys(FILLER)) writeFileSync(join(shared, name.replace('/', '-')), '')
  const linked = new Set<string>()
  for (const { at: names, kind, file, up } of links) {
    const at = join(shared, ...names)
    const target = join(made[file % made.length]?.at ?? root, '../'.repeat(kind === 'hard' ? 0 : up))
    if (kind === 'hard') linked.add(target)
    put(at, () =>
      kind === 'hard'
        ? linkSync(target, at)
        : symlinkSync(kind === 'relative' ? relative(dirname(at), target) : target, at),
    )
  }
  const open = made.filter(({ at, closed }) => !closed && !linked.has(at)).map(({ at }) => relative(shared, at))
  return { root, shared, made, open }
}

type Make = (shared: string, root: string) => Fence

const nothingEscapes = (make: Make) =>
  fc.asyncProperty(world, async (generated) => {
    const { root, shared, made, open } = build(generated)
    const fence = make(shared, root)
    const known = made.flatMap(({ at }) => [at, relative(shared, at)])
    const through = generated.links.flatMap(({ at }) =>
      ['', ...made.flatMap((file) => [1, 2].map((n) => file.at.split('/').slice(-n).join('/')))].map((rest) =>
        join(...at, rest),
      ),
    )
    const typed = generated.paths.map(([start, names, slash]) => start.replace('<root>', root) + names.join(slash))
    for (const path of new Set(['', ...known, ...through, ...typed])) {
      const page = await outcome(fence.read({ path }))
      const listing = await fence.list({ path }).catch(() => undefined)
      const found = listing && (await fence.search({ query: CANARY, path }))
      const named = listing?.entries.some(({ name }) => name !== 'ours' && [...CLOSED, ...OUTSIDE].includes(name))
      if (named || JSON.stringify([page, found]).includes(CANARY)) throw new Error(`Something escaped by "${path}"`)
      if (!listing && !('text' in page)) expect(page).toEqual({ code: 'not_found', details: { path } })
    }
    if (generated.many && (await fence.search({ query: CANARY, regex: true })).hits.length > 0)
      throw new Error('Something escaped by a regular expression')
    for (const path of open) expect((await fence.read({ path })).text).toBe('harmless')
  })

const real: Make = (shared, root) =>
  fenceOver(shared, ['privado', 'año'], { ours: [join(shared, 'ours')], env: { HOME: root } })

describe.skipIf(!posix)('over generated trees and paths', () => {
  const options = { seed: 4, numRuns: 60 }

  test('nothing closed is shown, and everything open is', () => fc.assert(nothingEscapes(real), options))

  test.each<[string, Make]>([
    ['its exclusions', (shared) => fenceOver(shared, [], { ours: [join(shared, 'ours')] })],
    ['our home', (shared) => fenceOver(shared, ['privado', 'año'])],
    ['links', (shared, root) => trustingLinks(real(shared, root), shared)],
  ])('the same property fails for a fence that forgets %s', async (_, make) => {
    const { errorInstance } = await fc.check(nothingEscapes(make), { ...options, endOnFailure: true })
    expect(String(errorInstance)).toMatch(/escaped/)
  })
})

function trustingLinks(fence: Fence, shared: string): Fence {
  return {
    ...fence,
    async read({ path }) {
      const text = LINKS.includes(path) && attempt(() => readFileSync(join(shared, path), 'utf8'))
      return text ? { path, from: 1, to: 1, totalLines: 1, text } : fence.read({ path })
    },
  }
}
