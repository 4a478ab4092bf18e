// A search's one way to a file's masked text. It also finds the open files that give none, or not all of theirs.
import { isBinary } from '../documents/formats.ts'
import type { Gate } from '../gate/gate.ts'
import { byPath, type Candidate, candidate, type Pace, type Tree } from '../gate/walk.ts'
import { plainFiles } from './ripgrep.ts'
import type { Skipped } from './types.ts'

const MAX_SKIPPED = 10

export class MaskedTexts {
  /** For each file that has been opened, by its real path. */
  readonly #problems = new Map<string, Skipped['problem'] | undefined>()

  constructor(private readonly gate: Gate) {}

  /** Undefined if the file is closed or has no text. */
  async of({ real }: Candidate): Promise<string | undefined> {
    const contents = await this.gate.contents(real)
    const problem = contents?.withheld?.length ? 'stray_lines' : contents?.problem
    this.#problems.set(real, problem === 'binary' ? undefined : problem)
    return contents?.text
  }

  /** No query has a say in which files are named, so to name one confirms no guess at its bytes. */
  async skipped(trees: readonly Tree[], pace: Pace): Promise<Skipped[]> {
    const doubtful = (await Promise.all(trees.map(doubtfulIn))).flat().sort(byPath)
    const skipped: Skipped[] = []
    for (const file of doubtful) {
      if (skipped.length === MAX_SKIPPED || !(await pace.goOn())) break
      if (!this.#problems.has(file.real)) await this.of(file)
      const problem = this.#problems.get(file.real)
      if (problem) skipped.push({ path: file.path, problem })
    }
    return skipped
  }
}

async function doubtfulIn(tree: Tree): Promise<Candidate[]> {
  const plain = tree.raw ? await plainFiles(tree) : new Set()
  return tree.files.filter((path) => !plain.has(path) && !isBinary(path)).map((path) => candidate(tree.top, path))
}
