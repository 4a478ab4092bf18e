// What the parsers write with. All of them give text in the manner of Markdown.
import { MAX_TEXT_BYTES } from '../formats.ts'

export class TooLarge extends Error {}

/** Counts what a parser holds, so that a small file which expands without end is given up early. */
export class TextBudget {
  #left = MAX_TEXT_BYTES

  /** Even an empty piece takes memory. */
  spend(text: string): string {
    this.#left -= Math.max(text.length, 4)
    if (this.#left < 0) throw new TooLarge()
    return text
  }
}

export function tableRow(cells: readonly string[]): string {
  return `| ${cells.map((cell) => cell.replace(/\s+/g, ' ').trim().replaceAll('|', '\\|')).join(' | ')} |`
}
