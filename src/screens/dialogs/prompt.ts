// One open dialog: a text that scrolls, a control under it, and what was wrong with the last reply.
import { dialogWords } from '../../i18n/screens/dialogs.ts'
import { blank, type Drawn, drawBar, drawFrame, drawRows, inside } from '../ui/draw.tsx'
import { hintRow } from '../ui/hints.ts'
import { movement, nudge } from '../ui/keys.ts'
import { Pager, scrollMarks } from '../ui/pager.ts'
import { allRows, type Body, paragraphs } from '../ui/paragraphs.ts'
import type { Area } from '../ui/text.ts'
import type { Control } from './control.ts'

export interface DialogPage {
  readonly title: string
  readonly body?: Body
  /** `full` takes the whole screen, and `open` also has no sides. `inline` stands at the foot, under the panes. */
  readonly size?: 'full' | 'open' | 'inline'
  readonly problem?: Body
  /** What Esc does, where that is not to cancel. */
  readonly leave?: string
}

export class Prompt {
  /** Once answered it stays in view, deaf, until the next one. */
  answered = false
  readonly #pager: Pager
  #inView = 1
  #scrolls = false

  constructor(
    readonly page: DialogPage,
    readonly control: Control,
    readonly cancel: () => void,
  ) {
    this.#pager = new Pager(paragraphs(page.body ?? []))
  }

  say(body: Body): void {
    this.#pager.setText(paragraphs(body))
  }

  /** A doubtful key may move or back out, but never decide. */
  press(key: string, doubtful: boolean): boolean {
    const step = key === ' ' ? this.#inView : (movement(key, this.#inView) ?? nudge(key))
    if (doubtful && !step && key !== 'esc') return false
    if (this.control.press(key)) return true
    const saysNo = key === 'n' && this.control.hints().some((hint) => hint && hint.key === 'y')
    if (key === 'esc' || key === 'q' || saysNo) this.cancel()
    else if (step) this.#pager.scroll(step)
    return true
  }

  draw(area: Area, plain: boolean): Drawn {
    const { width, height } = inside(area)
    const problem = allRows(this.page.problem ?? [], width).slice(0, Math.floor(height / 2))
    const wanted = this.control.wants({ width, height })
    const reserved = wanted && Math.min(wanted, Math.ceil(height * 0.6)) + 1 + problem.length
    const text = this.#pager.show({ width, height: Math.max(0, height - reserved) })
    this.#inView = Math.max(1, text.rows.length)
    this.#scrolls = text.above || text.below
    const gap = text.rows.length > 0 && wanted > 0 ? [blank(width)] : []
    const rest = Math.max(1, height - text.rows.length - gap.length - problem.length)
    const { lines, footer } = this.control.draw({ width, height: rest })

    const { title, size } = this.page
    const look = { title, footer: footer || scrollMarks(text), open: size === 'open', focused: true, plain }
    return drawFrame({ ...area, ...look }, [
      ...drawRows(text.rows, width),
      ...gap,
      ...lines,
      ...drawRows(problem, width),
    ])
  }

  /** With no frame, and in no more rows than it needs. */
  drawInline({ width, height }: Area): Drawn {
    const room = { width: Math.max(2, width - 2), height }
    const { lines } = this.control.draw({ ...room, height: this.control.wants(room) })
    const notes = allRows([...(this.page.body ?? []), ...(this.page.problem ?? [])], room.width).slice(-height)
    return [...drawRows(notes, room.width), ...lines].map((line) => ` ${line} `)
  }

  /** After `draw`, which finds out whether the text fits. */
  drawHints(width: number, leave = this.page.leave ?? dialogWords().cancel): string {
    const offered = this.control.hints().filter((hint) => hint !== false)
    const scrolling = this.#scrolls ? [{ key: this.control.insert ? 'pgdn' : 'J K', label: dialogWords().scroll }] : []
    const hints = [...offered, ...scrolling]
    return drawBar(width, hintRow(hints, [{ key: 'esc', label: leave }], width))
  }
}
