// The one-line field and the multi-line editor.
import { oneLine } from '../../core/text.ts'
import { dialogWords } from '../../i18n/screens/dialogs.ts'
import type { Control, ControlReply } from '../dialogs/control.ts'
import { draw, drawRow, drawRows } from '../ui/draw.tsx'
import type { Hint } from '../ui/hints.ts'
import { scrollMarks } from '../ui/pager.ts'
import { allRows } from '../ui/paragraphs.ts'
import { accent, cutRow, dim, textOf, widthOf } from '../ui/text.ts'
import type { TextDraft } from './draft.ts'
import { Field } from './Field.tsx'
import { DraftRows } from './rows.ts'

/** `enter` when the text is finished, or one of the editor's other keys. */
type Ending = ControlReply<string>

/** What Tab makes of a text and, where that is not yet one thing, what it may be. */
export interface Completed {
  readonly text: string
  readonly candidates?: readonly string[]
}

export interface FieldOptions {
  readonly label?: string
  onChange?(text: string): void
  complete?(text: string): Completed
}

export function field(draft: TextDraft, { label = '›', onChange, complete }: FieldOptions, reply: Ending): Control {
  const words = dialogWords()
  const telling = <Result,>(change: () => Result): Result => {
    const before = draft.text
    const result = change()
    if (draft.text !== before) onChange?.(draft.text)
    return result
  }
  let completion: Completed | undefined
  const candidateRows = (width: number) => {
    const candidates = completion?.text === draft.text && completion.candidates
    return candidates ? allRows([dim(oneLine(candidates.join(' · ')))], width) : []
  }
  return {
    wants: ({ width }) => 1 + candidateRows(width).length,
    draw({ width, height }) {
      const shortLabel = textOf(cutRow([{ text: label }], width >> 1))
      const [line = ''] = draw(<Field label={shortLabel} draft={draft} width={width} />, width, width + 4)
      return { lines: [line, ...drawRows(candidateRows(width).slice(0, height - 1), width)] }
    },
    hints: () => [
      { key: 'enter', label: words.accept },
      Boolean(complete) && { key: 'tab', label: words.complete },
      { key: 'ctrl+u', label: words.clear },
    ],
    insert: (text) => telling(() => draft.insert(text)),
    press(key) {
      if (key === 'enter') reply(key)
      else if (key === 'tab' && complete) {
        completion = complete(draft.text)
        draft.replaceAll(completion.text)
      } else return telling(() => draft.press(key))
      return true
    },
  }
}

export interface EditorOptions {
  readonly label?: string
  /** What finishing the text does, such as "send". */
  readonly done: string
  /** In a document, Enter breaks the line and Ctrl+S finishes. */
  readonly document?: boolean
  /** The owner has an editor of their own, which the reply `external` asks for. */
  readonly external?: boolean
  /** More keys that end it. */
  readonly keys?: readonly Hint[]
}

const ROW_KEYS: Record<string, number> = { up: -1, 'ctrl+p': -1, down: 1, 'ctrl+n': 1 }

export function editor(draft: TextDraft, options: EditorOptions, reply: Ending): Control {
  const { label = '›', done, document, external, keys = [] } = options
  const words = dialogWords()
  const view = new DraftRows(draft)
  const leadFor = (width: number): string => `${textOf(cutRow([{ text: label }], width >> 1))} `
  let [inView, scrolls] = [1, false]
  // As in a shell, Ctrl+E goes to the line's end. From there it opens the owner's editor.
  const externalKey = (): string => (draft.cursor === draft.lineEnd ? 'ctrl+e' : 'ctrl+g')
  return {
    // Measured on a view of its own, so that the real one does not scroll.
    wants: ({ width, height }) => new DraftRows(draft).show(width - widthOf(leadFor(width)), height).rows.length,
    draw({ width, height }) {
      inView = height
      const lead = leadFor(width)
      const shown = view.show(width - widthOf(lead), height)
      scrolls = shown.above || shown.below
      const margin = (index: number): string => (index === 0 ? lead : ' '.repeat(widthOf(lead)))
      const lines = shown.rows.map((row, index) => drawRow([accent(margin(index)), ...row], width))
      return { lines, footer: scrollMarks(shown) }
    },
    hints: () => [
      { key: document ? 'ctrl+s' : 'enter', label: done },
      !document && { key: 'ctrl+j', label: words.newLine },
      ...keys,
      Boolean(external) && { key: externalKey(), label: words.editor },
      { key: 'ctrl+_', label: words.undo },
      { key: 'ctrl+u', label: words.clear },
    ],
    insert: (text) => draft.insert(text),
    press(key) {
      // While all of the draft is in view, the page keys scroll the text above it.
      if (key.startsWith('page') && !scrolls) return false
      const rows = ROW_KEYS[key] ?? { pageUp: -inView, pageDown: inView }[key]
      if (rows) view.moveBy(rows)
      else if (key === 'enter' && document) draft.insert('\n')
      else if (key === 'enter' || key === 'ctrl+s') reply('enter')
      else if (key === 'tab') draft.insert('  ')
      else if (external && (key === externalKey() || key === 'ctrl+g')) reply('external')
      else if (keys.some((hint) => hint.key === key)) reply(key)
      else return draft.press(key)
      return true
    },
  }
}
