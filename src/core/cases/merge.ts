// A three-way merge by lines. Unlike diff3 it joins edits that only touch, since in a case two agents usually add to
// the end of one list, or fill in neighbouring rows of one table.
import { changesBetween, type LineChange, linesOf } from './changes.ts'
import { editsOf, type SideEdit } from './edits.ts'

const OPEN = '<<<<<<< conflict: keep what is right, and delete the three marks\n'
const MIDDLE = '=======\n'
const CLOSE = '>>>>>>> end of conflict\n'

export function countConflicts(text: string): number {
  return linesOf(text).filter((line) => line === OPEN).length
}

export const isMark = (line: string): boolean => [OPEN, MIDDLE, CLOSE].includes(line)

const conflict = (one: string, other: string): string => OPEN + one + MIDDLE + other + CLOSE

/** Lines `from` up to `to`, with these changes made. */
function apply(lines: readonly string[], from: number, to: number, changes: readonly LineChange[]): string {
  let text = ''
  let at = from
  for (const change of changes) {
    text += lines.slice(at, change.from).join('') + change.lines.join('')
    at = change.to
  }
  return text + lines.slice(at, to).join('')
}

interface Region {
  readonly from: number
  to: number
  readonly sides: [LineChange[], LineChange[]]
}

/** Groups the changes that share a line, or that insert at the same place. */
function regionsOf(changes: SideEdit[]): Region[] {
  const regions: Region[] = []
  for (const change of changes.sort((one, other) => one.from - other.from || one.to - other.to)) {
    const last = regions.at(-1)
    const joins = last && (change.from < last.to || change.to === last.from)
    const region: Region = joins ? last : { from: change.from, to: change.to, sides: [[], []] }
    region.to = Math.max(region.to, change.to)
    region.sides[change.side]?.push(change)
    if (!joins) regions.push(region)
  }
  return regions
}

/** Lines that both begin with are kept once: a working copy that outlived a restore adds again what it added before. */
function bothInsertions(first: string, second: string): string {
  const [ours, theirs] = [linesOf(first), linesOf(second)]
  let shared = 0
  while (shared < theirs.length && ours[shared] === theirs[shared]) shared++
  // A blank line or the opening of a code block belongs to what follows it.
  const isFrame = (line = ''): boolean => /^\s*(```|~~~|$)/.test(line)
  const isWhole = shared === ours.length || shared === theirs.length
  while (!isWhole && shared > 0 && isFrame(theirs[shared - 1])) shared--
  return first + theirs.slice(shared).join('')
}

export function merge(base: string, one: string, other: string): string {
  if (one === base || one === other) return other
  if (other === base) return one
  const lines = linesOf(base)
  const merged = regionsOf(editsOf(lines, [one, other])).map(({ from, to, sides }): LineChange => {
    if (sides.some((side) => side.length === 0)) return { from, to, lines: [apply(lines, from, to, sides.flat())] }
    const [first = '', second = ''] = sides.map((side) => apply(lines, from, to, side))
    if (first === second) return { from, to, lines: [first] }
    return { from, to, lines: [from === to ? bothInsertions(first, second) : conflict(first, second)] }
  })
  return apply(lines, 0, lines.length, merged)
}

/** Two texts begun apart: what only one has was added. */
export function mergeUnrelated(one: string, other: string): string {
  return mergeDifferences(one, other, (first, second) => (first && second ? conflict(first, second) : first + second))
}

/** Without the base, an addition cannot be told from a deletion, so every difference is marked. */
export function mergeWithoutBase(one: string, other: string): string {
  return mergeDifferences(one, other, conflict)
}

function mergeDifferences(one: string, other: string, join: (first: string, second: string) => string): string {
  const lines = linesOf(one)
  const joined = changesBetween(lines, linesOf(other)).map((change) => ({
    ...change,
    lines: [join(lines.slice(change.from, change.to).join(''), change.lines.join(''))],
  }))
  return apply(lines, 0, lines.length, joined)
}
