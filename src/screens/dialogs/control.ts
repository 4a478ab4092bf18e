import type { Drawn } from '../ui/draw.tsx'
import type { Hint } from '../ui/hints.ts'
import type { Area } from '../ui/text.ts'

/** The part of a dialog that takes the keys: a list of choices, a field, the editor, or a few letters. */
export interface Control {
  /** How many rows it would like, out of these. */
  wants(area: Area): number
  draw(area: Area): { readonly lines: Drawn; readonly footer?: string }
  hints(): readonly (Hint | false)[]
  /** False if the key is not one of its own. */
  press(key: string): boolean
  /** Only a control that is typed in has this. */
  insert?(text: string): void
}

/** A control calls it once, with what was chosen or typed. */
export type ControlReply<Value> = (value: Value) => void
