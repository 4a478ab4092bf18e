import type { TerminalSize } from '../stage.ts'
import type { Drawn } from '../ui/draw.tsx'

const CSI = '\x1b['
const COLOUR = new RegExp(`${CSI.replace('[', '\\[')}(?:[349]|10)\\d(?:;\\d+)*m`, 'g')

/** Takes whole frames, and rewrites only the rows that changed, each at its own place, so nothing flickers. */
export class Painter {
  #frame: readonly string[] = []
  #shown: readonly string[] = []

  constructor(private readonly colour: boolean) {}

  take(frame: Drawn): void {
    this.#frame = frame.map((line) => (this.colour ? line : line.replace(COLOUR, '')).trimEnd())
  }

  /** For when the screen may hold anything. */
  forget(): void {
    this.#shown = []
  }

  /** What to write to bring the screen up to date; nothing, if it is. */
  changes({ rows }: TerminalSize): string {
    const wanted = Array.from({ length: rows }, (_, row) => this.#frame[row] ?? '')
    const writes = wanted.map((line, row) => (line === this.#shown[row] ? '' : `${CSI}${row + 1}H${CSI}2K${line}`))
    this.#shown = wanted
    const text = writes.join('')
    return text && `${CSI}?2026h${text}${CSI}?2026l`
  }
}
