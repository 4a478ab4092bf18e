import { dialogWords } from '../../i18n/screens/dialogs.ts'
import { drawRow } from '../ui/draw.tsx'
import { type Hint, hintRow } from '../ui/hints.ts'
import type { Control, ControlReply } from './control.ts'

/** In a dialog of this many rows the hint bar is far away, so a decision's keys are shown under its text too. */
const TALL = 24

/** Replies with the key that was pressed, out of these. */
export function letters(keys: readonly Hint[], reply: ControlReply<string>): Control {
  const decides = keys.some(({ key }) => key === 'y')
  const cancel = { key: 'esc', label: dialogWords().cancel }
  let shown = false
  return {
    wants({ height }) {
      shown = decides && height >= TALL
      return shown ? 1 : 0
    },
    draw: ({ width }) => ({ lines: shown ? [drawRow(hintRow(keys, [cancel], width), width)] : [] }),
    hints: () => keys.map((hint) => Boolean(hint.label) && hint),
    press(name) {
      const offered = keys.some(({ key }) => key === name)
      if (offered) reply(name)
      return offered
    },
  }
}
