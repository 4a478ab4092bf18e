import fc from 'fast-check'
import { expect, test } from 'vitest'
import { describeChanges } from '../../src/core/cases/changes.ts'
import { keyOf, latest } from '../../src/core/cases/history.ts'
import { countConflicts, merge } from '../../src/core/cases/merge.ts'

/** One line for each word. */
const text = (words) => words.replace(/(\S+) ?/g, '$1\n')
const words = (merged) =>
  merged
    .replace(/^([<=>])\1{6}.*/gm, '$1')
    .trim()
    .replaceAll('\n', ' ')

test.each([
  ['edits far apart', 'a b c', 'A b c', 'a b C', 'A b C'],
  ['edits of neighbouring lines', 'a b', 'A b', 'a B', 'A B'],
  ['additions at the same place', 'a z', 'a x z', 'a y z', 'a x y z'],
  ['the same addition twice', 'a z', 'A x z', 'A x z !', 'A x z !'],
  ['additions that begin alike', 'a z', 'a x y z', 'a x w z', 'a x y w z'],
  ['two blocks of code at the same place', 'a', 'a ``` x ```', 'a ``` y ```', 'a ``` x ``` ``` y ```'],
  ['an addition beside an edit', 'a b', 'a B', 'a x b y', 'a x B y'],
  ['an addition beside a deletion', 'a b c', 'a c', 'a b x c', 'a x c'],
  ['runs of edits that agree where they overlap', 'a b c', 'A B c', 'a B C', 'A B C'],
  ['two edits of one line', 'a b c', 'A B1 c', 'a B2 C', 'A < B1 = B2 > C'],
  ['an edit of a deleted line', 'a b c', 'a c', 'a B c', 'a < = B > c'],
  ['an addition inside a deleted passage', 'a b c d', 'a d', 'a b x c d', 'a x d'],
  ['an addition inside a rewritten passage', 'a b c d', 'a B d', 'a b x c d', 'a < B = b x c > d'],
  ['an edit of a line that was moved', 'a b c d', 'b c d a', 'A b c d', 'b c d A'],
  ['a deletion of a line that was moved', 'a b c d', 'b c d a', 'b c d', 'b c d'],
  ['two moves of one line', 'a b c d e', 'b c d e a', 'b c d a e', 'b c d e a'],
])('merging %s', (_, base, one, other, expected) => {
  expect(words(merge(text(base), text(one), text(other)))).toBe(expected)
})

test('a merge keeps every line that either side added, even among repeated lines', () => {
  const lines = (own) => fc.array(fc.constantFrom('a\n', 'b\n', '\n', ...own), { maxLength: 12 }).map((l) => l.join(''))
  const count = (within, line) => within.split(line).length - 1
  fc.assert(
    fc.property(lines([]), lines(['x\n']), lines(['y\n']), (base, one, other) => {
      const merged = merge(base, one, other)
      expect([count(merged, 'x\n'), count(merged, 'y\n')]).toEqual([count(one, 'x\n'), count(other, 'y\n')])
    }),
    { seed: 7, numRuns: 500 },
  )
})

test('texts too different to compare line by line are both kept', () => {
  const [base, one, other] = ['\n', 'x\n\n', '\ny\n'].map((lines) => lines.repeat(80_000))
  const merged = merge(base, one, other)
  expect(countConflicts(merged)).toBe(1)
  expect(merged.match(/^[xy]$/gm)).toHaveLength(160_000)
})

test('changes are shown with their line and heading, and no unchanged text', () => {
  const older = '# Bug\n\n## Findings\n- a\n\n## Next\n- b\n'
  const newer = '# Bug\n\n## Findings\n- a\n- c\n\n## Next\n- d\n'
  expect(describeChanges(older, newer)).toBe('@@ 5 ## Findings\n+- c\n@@ 8 ## Next\n-- b\n+- d\n')
})

test('600 edits a side in 10,000 lines all merge', () => {
  const lines = Array.from({ length: 10_000 }, (_, index) => `row ${index}\n`)
  const edited = (...offsets) =>
    lines.map((line, at) => (at < 9600 && offsets.includes(at % 16) ? `done ${line}` : line)).join('')
  expect(merge(edited(), edited(0), edited(8))).toBe(edited(0, 8))
})

const made = (author, parents, text) => ({ ...keyOf(author, parents.counts, text, []), parents, text })
/** As 1.0 sends it, with counts and no tags. */
const version = (author, counts, content) => made(author, { counts, tags: {} }, text(content))
const merged = (versions) => latest({ versions, load: async (each) => each })
const current = async (...versions) => words((await merged(versions)).text)
const after = async (known, author, content) => made(author, (await merged(known)).parents, text(content))
const first = version('a', {}, 'one two')

test('a version replaces those that it includes, though the ones between have not arrived', async () => {
  expect(await current(first, version('c', { a: 1, b: 1 }, 'three'))).toBe('three')
})

test('until their base arrives, two versions keep every difference, marked', async () => {
  const both = [version('b', { a: 1 }, 'two'), version('c', { a: 1 }, 'one two three')]
  expect(await current(...both)).toBe('< = one > two < = three >')
  expect(await current(...both, first)).toBe('two three')
})

test('a case begun twice under one name has what each added', async () => {
  expect(await current(version('a', {}, 'title x end'), version('b', {}, 'title end y'))).toBe('title x end y')
})

test('a conflict that one member settles stays settled when the other edits elsewhere', async () => {
  const clash = [first, version('a', { a: 1 }, 'A two'), version('b', { a: 1 }, 'B two')]
  const marked = merge(first.text, clash[1].text, clash[2].text)
  const later = [
    version('a', { a: 2, b: 1 }, 'AB two'),
    made('b', { counts: { a: 2, b: 1 }, tags: {} }, `${marked}x\n`),
  ]
  expect(await current(...clash, ...later)).toBe('AB two x')
})

test('two versions that each claim to include the other are both kept', async () => {
  expect(await current(version('a', { b: 1 }, 'x'), version('b', { a: 1 }, 'y'))).toMatch(/x.*y/)
})

test('a version made after a restore merges with those that its author has forgotten', async () => {
  const lost = await after([first], 'a', 'one two lost')
  const theirs = await after([first, lost], 'b', 'one two lost theirs')
  const again = await after([first], 'a', 'ONE two')
  const further = await after([first, again], 'a', 'ONE TWO')
  expect(await current(first, again, further, theirs)).toBe('ONE TWO lost theirs')
  expect(await current(first, lost, theirs, again, further)).toBe('ONE TWO lost theirs')
  const settled = await after([first, again, further, theirs], 'a', 'all new')
  expect(await current(first, lost, theirs, again, further, settled)).toBe('all new')
})

test('when members add lines and delete their own, none is doubled or comes back unmarked', async () => {
  const step = fc.record({ who: fc.nat(2), at: fc.nat(3), deletes: fc.boolean(), hears: fc.nat(2) })
  const property = fc.asyncProperty(
    fc.array(step, { minLength: 10, maxLength: 30 }),
    fc.boolean(),
    async (steps, deleting) => {
      const start = version('a', {}, 'h0 h1 h2 h3 end')
      const known = [[start], [start], [start]]
      const own = [[], [], []]
      for (const [index, { who, at, deletes, hears }] of steps.entries()) {
        const { parents, text: before } = await merged(known[who])
        const gone = deleting && deletes && own[who].shift()
        const next = at === 3 ? 'end' : `h${at + 1}`
        if (!gone) own[who].push(`w${index}`)
        const after = gone ? before.replaceAll(`${gone}\n`, '') : before.replace(`${next}\n`, `w${index}\n${next}\n`)
        known[who] = [...new Set([...known[who], ...known[hears], made('abc'[who], parents, after)])]
      }
      const { text: result } = await merged([...new Set(known.flat())])
      const expected = [...own.flat(), 'h0', 'h1', 'h2', 'h3', 'end'].sort()
      const lines = result.trim().split('\n').sort()
      // A deletion beside an addition reads as a rewrite, which may conflict. Additions alone never do.
      expect(lines).toEqual(deleting && countConflicts(result) > 0 ? expect.arrayContaining(expected) : expected)
    },
  )
  await fc.assert(property, { seed: 7, numRuns: 600 })
})
