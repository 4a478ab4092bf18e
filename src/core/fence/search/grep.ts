// Search by a regular expression. It runs over masked text alone; raw bytes only say which files can be left unopened.
import { around } from '../budget.ts'
import { linesOf } from '../documents/contents.ts'
import { ESCAPE_HINT, isBinary, isDocument } from '../documents/formats.ts'
import { STRAY_HINT } from '../documents/stray-lines.ts'
import { byPath, type Candidate, candidate, type Pace, type Tree } from '../gate/walk.ts'
import { isNamedAsSecret, SECRET_HINT } from '../mask/secrets.ts'
import { hitOf } from './hit.ts'
import { filesMatching, linesMatching } from './ripgrep.ts'
import type { MaskedTexts } from './texts.ts'
import type { Hit, Hits } from './types.ts'

export interface GrepRequest {
  readonly pattern: string
  readonly context: number
  /** For a file's masked lines, names the function or heading that each line stands in, counted from 0. */
  enclosingOf(path: string, lines: readonly string[]): (line: number) => string | undefined
}

/** A file among those that are handed to ripgrep as one text, in which it starts at line `first`. */
interface Batched {
  readonly path: string
  readonly first: number
  readonly lines: readonly string[]
  /** The byte at which the match starts, by line. */
  readonly matches: Map<number, number>
}

const MAX_MATCHES = 100
const LINE_LENGTH = 600
const BATCH_CHARACTERS = 2_000_000
/** A longer run of matches and their context is split, so that no one hit outgrows a result. */
const MAX_HIT_CHARACTERS = 4000
/** An accent saved apart from its letter matches only once the text is normalised. */
const DECOMPOSED = '[\u0300-\u036f]'

/**
 * Every file that might hold a secret is a candidate, whether or not it matches on disk. Otherwise a pattern such as
 * `password=[^a]`, which matches the mask, would be reported or not according to the value behind it.
 */
async function candidatesIn(tree: Tree, pattern: string): Promise<Candidate[]> {
  const patterns = [pattern, SECRET_HINT, STRAY_HINT, ESCAPE_HINT, DECOMPOSED]
  const matching = tree.raw ? await filesMatching(tree, patterns) : undefined
  return tree.files
    .filter((path) => !isBinary(path) && (!matching || matching.has(path) || isDocument(path) || isNamedAsSecret(path)))
    .map((path) => candidate(tree.top, path))
}

/** Matching lines in the order of their paths. ripgrep runs the pattern, in linear time, over the masked text. */
export async function grep(
  texts: MaskedTexts,
  trees: readonly Tree[],
  request: GrepRequest,
  pace: Pace,
): Promise<Hits> {
  const { pattern } = request
  const candidates = (await Promise.all(trees.map((tree) => candidatesIn(tree, pattern)))).flat().sort(byPath)
  const hits: Hit[] = []
  let matched = 0
  let next = 0
  do {
    const batch: Batched[] = []
    let input = ''
    let first = 0
    while (next < candidates.length && input.length < BATCH_CHARACTERS && (await pace.goOn())) {
      const file = candidates[next++] as Candidate
      const lines = linesOf((await texts.of(file)) ?? '')
      if (lines.length === 0) continue
      batch.push({ path: file.path, first, lines, matches: new Map() })
      input += `${lines.join('\n')}\n`
      first += lines.length
    }
    for (const { line, byte } of await linesMatching(input, pattern, MAX_MATCHES + 1 - matched)) {
      const file = batch.findLast((each) => each.first <= line)
      if (++matched <= MAX_MATCHES) file?.matches.set(line - file.first, byte)
    }
    for (const file of batch) if (file.matches.size > 0) hits.push(...hitsIn(file, request))
  } while (next < candidates.length && matched <= MAX_MATCHES && !pace.late)
  return { hits, truncated: matched > MAX_MATCHES }
}

/** Matches whose context overlaps make one hit. */
function hitsIn({ path, lines, matches }: Batched, { context, enclosingOf }: GrepRequest): Hit[] {
  const enclosing = enclosingOf(path, lines)
  const runs: { match: number; from: number; shown: string[]; cut: number[]; size: number }[] = []
  let unshown = 0
  for (const match of matches.keys()) {
    const start = Math.max(match - context, unshown)
    const end = Math.min(match + context + 1, lines.length)
    const touchesLast = context > 0 && start === unshown
    for (let index = start; index < end; index++) {
      const last = runs.at(-1)
      const goesOn = last && (index > start || touchesLast) && last.size < MAX_HIT_CHARACTERS
      const run = goesOn ? last : { match, from: index + 1, shown: [], cut: [], size: 0 }
      if (!goesOn) runs.push(run)
      const line = lines[index] ?? ''
      const column = Buffer.from(line).toString('utf8', 0, matches.get(index) ?? 0).length
      run.shown.push(around(line, column, LINE_LENGTH))
      run.size += Math.min(line.length, LINE_LENGTH)
      if (line.length > LINE_LENGTH) run.cut.push(index + 1)
    }
    unshown = end
  }
  return runs.map(({ match, from, shown, cut }) => hitOf({ path, lines, from, shown, cut, within: enclosing(match) }))
}
