// Globs as models write them: `*.ts`, `src/**/*.{js,ts}`, `!test/**`. No regular expression is built from one, since a
// few stars would make it take for ever.
import { BridgeError } from '../../errors.ts'
import { normalize } from '../../unicode.ts'

const MAX_LENGTH = 200
const MAX_ALTERNATIVES = 32

/** A glob with no slash matches a name at any depth. One with a slash matches from the top, or from `folder`. */
export function globMatcher(glob: string, folder: string): (path: string) => boolean {
  if (glob.length > MAX_LENGTH) throw new BridgeError('bad_query', { problem: 'too_long' })
  const negated = glob.startsWith('!')
  const patterns = expandBraces(glob.slice(Number(negated))).flatMap((each) => {
    const pattern = each.trim().replaceAll('\\', '/').replace(/\/$/, '/**')
    return pattern.includes('/') ? [pattern, `${folder}/${pattern}`] : [`**/${pattern}`]
  })
  const parted = patterns.map(partsOf)
  return (path) => {
    const names = partsOf(path)
    return negated !== parted.some((parts) => matches(parts, names, '**', nameMatches))
  }
}

function partsOf(path: string): string[] {
  return normalize(path)
    .toLowerCase()
    .split('/')
    .filter((part) => part && part !== '.')
}

function expandBraces(glob: string): string[] {
  const [whole, choices = ''] = /\{([^{}]*)\}/.exec(glob) ?? []
  if (!whole) return [glob]
  const expanded: string[] = []
  for (const choice of choices.split(',')) {
    expanded.push(...expandBraces(glob.replace(whole, () => choice)))
    if (expanded.length > MAX_ALTERNATIVES) throw new BridgeError('bad_query', { problem: 'too_long' })
  }
  return expanded
}

function nameMatches(pattern: string, name: string): boolean {
  return matches(pattern, name, '*', (wanted, letter) => wanted === '?' || wanted === letter)
}

/** On a mismatch, the last star takes one item more. That is enough, so there is no deeper backtracking. */
function matches(
  pattern: ArrayLike<string>,
  items: ArrayLike<string>,
  star: string,
  fits: (wanted: string, item: string) => boolean,
): boolean {
  let place = 0
  let lastStar: { place: number; item: number } | undefined
  for (let item = 0; item < items.length; ) {
    const wanted = pattern[place]
    if (wanted === star) lastStar = { place: ++place, item }
    else if (wanted !== undefined && fits(wanted, items[item] as string)) {
      place++
      item++
    } else if (lastStar) {
      place = lastStar.place
      item = ++lastStar.item
    } else return false
  }
  while (pattern[place] === star) place++
  return place === pattern.length
}
