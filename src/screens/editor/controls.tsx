// The one-line field and the multi-line editor.
import { dialogWords } from '../../i18n/screens/dialogs.ts'
import type { Control, ControlReply } from '../dialogs/control.ts'
import { draw, drawRow } from '../ui/draw.tsx'
import type { Hint } from '../ui/hints.ts'
import { accent, cutRow, textOf, widthOf } from '../ui/text.ts'
import type { TextDraft } from './draft.ts'
import { Field } from './Field.tsx'
import { DraftRows } from './rows.ts'

/** `enter` when the text is finished, or one of the editor's other keys. */
type Ending = ControlReply<string>

export interface FieldOptions {
  readonly label?: string
  onChange?(text: string): void
  /** What Tab makes of the text. */
  complete?(text: string): string
}

export function field(draft: TextDraft, { label = '›', onChange, complete }: FieldOptions, reply: Ending): Control {
  const words = dialogWords()
  const telling = <Result,>(change: () => Result): Result => {
    const before = draft.text
    const result = change()
    if (draft.text !== before) onChange?.(draft.text)
    return result
  }
  return {
    wants: () => 1,
    draw({ width }) {
      const shortLabel = textOf(cutRow([{ text: label }], width >> 1))
      return { lines: draw(<Field label={shortLabel} draft={draft} width={width} />, width, width + 4).slice(0, 1) }
    },
    hints: () => [
      { key: 'enter', label: words.accept },
      Boolean(complete) && { key: 'tab', label: words.complete },
      { key: 'ctrl+u', label: words.clear },
    ],
    insert: (text) => telling(() => draft.insert(text)),
    press(key) {
      if (key === 'enter') reply(key)
      else if (key === 'tab' && complete) draft.replaceAll(complete(draft.text))
      else return telling(() => draft.press(key))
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
  let inView = 1
  // As in a shell, Ctrl+E goes to the line's end. From there it opens the owner's editor.
  const externalKey = (): string => (draft.cursor === draft.lineEnd ? 'ctrl+e' : 'ctrl+g')
  return {
    // Measured on a view of its own, so that the real one does not scroll.
    wants: ({ width, height }) => new DraftRows(draft).show(width - widthOf(leadFor(width)), height).rows.length,
    draw({ width, height }) {
      inView = height
      const lead = leadFor(width)
      const { rows, above, below } = view.show(width - widthOf(lead), height)
      const margin = (index: number): string => (index === 0 ? lead : ' '.repeat(widthOf(lead)))
      const lines = rows.map((row, index) => drawRow([accent(margin(index)), ...row], width))
      return { lines, footer: `${above ? '↑' : ''}${below ? '↓' : ''}` }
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
