// What an engine has been shown, and so which of its citations are true.

import { posix, win32 } from 'node:path'
import type { Page } from '../fence/documents/read.ts'
import { maskSecrets } from '../fence/mask/secrets.ts'
import type { Hit } from '../fence/search/types.ts'
import type { Lines } from '../fence/types.ts'
import { clip, withoutInvisibles } from '../text.ts'
import type { Citation } from '../tickets/types.ts'
import { normalize } from '../unicode.ts'

/** A line that is too long for one result is shown in parts, and counts only once they reach its end. */
interface ShownLine {
  readonly text: string
  readonly whole: boolean
  /** Where the next part must start, while the parts so far run from its first column. */
  readonly nextColumn?: number
}

interface ShownFile {
  readonly path: string
  readonly lines: Map<number, ShownLine>
}

const MAX_CITED_PATH = 1024
const MAX_LINE = 1e9
const MAX_QUOTE = 8000

/** Two spellings of a path that differ only invisibly name one file. */
function keyOf(path: string): string {
  const visible = withoutInvisibles(normalize(path, 'NFKC'))
  return posix.normalize(visible.replaceAll('\\', '/'))
}

export class ShownLines {
  readonly #files = new Map<string, ShownFile>()

  add({ path, from, text, cut = [], column, nextColumn }: Hit & Partial<Page>): void {
    const file = this.#files.get(path) ?? { path, lines: new Map() }
    this.#files.set(path, file)
    for (const [index, part] of text.split('\n').entries()) {
      const number = from + index
      const before = file.lines.get(number)
      if (column === undefined && !cut.includes(number)) file.lines.set(number, { text: part, whole: true })
      else if (before?.whole || column === undefined) continue
      else if (column === 1) file.lines.set(number, { text: part, whole: !nextColumn, nextColumn })
      else if (before?.nextColumn && column <= before.nextColumn) {
        file.lines.set(number, { text: before.text, whole: !nextColumn, nextColumn })
      }
    }
  }

  /** Undefined for what cannot be lines of a shared file. */
  async cite({ path, from, to }: Lines): Promise<Citation | undefined> {
    if (from < 1 || to < from || to >= MAX_LINE || path.length > MAX_CITED_PATH) return undefined
    const key = keyOf(path)
    const file = this.#files.get(path) ?? [...this.#files.values()].find((each) => keyOf(each.path) === key)
    if (!file) {
      const outside = win32.isAbsolute(path) || /^(~|\.\.?(\/|$))/.test(key)
      return outside ? undefined : { path: await maskSecrets(path), from, to, verified: false }
    }
    const quoted: string[] = []
    for (let number = from; number <= to; number++) {
      const line = file.lines.get(number)
      if (!line?.whole) return { path: file.path, from, to, verified: false }
      quoted.push(line.text)
    }
    return { path: file.path, from, to, verified: true, quote: clip(quoted.join('\n'), MAX_QUOTE) }
  }
}
