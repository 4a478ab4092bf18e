import { around, fitting } from '../budget.ts'
import { isDocument, linesOf } from '../documents/contents.ts'
import type { Gate } from '../gate/gate.ts'
import { byPath, type Candidate, candidate, type Pace, type Tree } from '../gate/walk.ts'
import { SECRET_HINT } from '../mask/secrets.ts'
import { filesMatching, linesMatching } from './ripgrep.ts'
import type { Hit, Hits } from './types.ts'

const MAX_HITS = 100
const LINE_LENGTH = 400
const BATCH_CHARACTERS = 2_000_000
const FEW_FILES = 64
/** An accent saved apart from its letter matches only once the text is normalised. */
const DECOMPOSED = '[\u0300-\u036f]'

/**
 * Every file that might hold a secret is a candidate, whether or not it matches on disk. Otherwise a pattern such as
 * `password=[^a]`, which matches the mask, would be reported or not according to the value behind it.
 */
async function candidatesIn(tree: Tree, pattern: string): Promise<Candidate[]> {
  const patterns = [pattern, SECRET_HINT, DECOMPOSED]
  const matching = tree.files.length > FEW_FILES ? await filesMatching(tree, patterns) : undefined
  return tree.files
    .filter((path) => !matching || matching.has(path) || isDocument(path))
    .map((path) => candidate(tree.top, path))
}

/** Matching lines in the order of their paths. ripgrep runs the pattern, in linear time, over the masked text. */
export async function grep(gate: Gate, trees: readonly Tree[], pattern: string, pace: Pace): Promise<Hits> {
  const candidates = (await Promise.all(trees.map((tree) => candidatesIn(tree, pattern)))).flat().sort(byPath)
  const hits: Hit[] = []
  let next = 0
  do {
    const batch: { path: string; first: number; lines: string[] }[] = []
    let input = ''
    let first = 0
    while (next < candidates.length && input.length < BATCH_CHARACTERS && (await pace.goOn())) {
      const { path, real } = candidates[next++] as Candidate
      const lines = linesOf((await gate.contents(real))?.text ?? '')
      if (lines.length === 0) continue
      batch.push({ path, first, lines })
      input += `${lines.join('\n')}\n`
      first += lines.length
    }
    for (const { line, byte } of await linesMatching(input, pattern, MAX_HITS + 1 - hits.length)) {
      const file = batch.findLast((each) => each.first <= line)
      if (!file) continue
      const from = line - file.first + 1
      const text = file.lines[from - 1] ?? ''
      hits.push({
        path: file.path,
        from,
        to: from,
        text: around(text, Buffer.from(text).toString('utf8', 0, byte).length, LINE_LENGTH),
      })
    }
  } while (next < candidates.length && hits.length <= MAX_HITS && !pace.late)
  const shown = fitting(hits.slice(0, MAX_HITS))
  return { hits: shown, truncated: shown.length < hits.length || pace.late }
}
