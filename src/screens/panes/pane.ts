import { fold } from '../../core/text.ts'
import type { Snapshot } from '../dashboard/snapshot.ts'
import type { Context } from '../stage.ts'
import type { Hint } from '../ui/hints.ts'
import type { Body } from '../ui/paragraphs.ts'
import type { Row } from '../ui/text.ts'
import type { Copyable } from './copyable.ts'

export interface KeyAction extends Hint {
  /** It makes a ticket, which is then what to watch. */
  readonly asks?: boolean
  /** It may give a sentence that says what was done. */
  run(context: Context, flows: typeof import('../flows/index.ts')): Promise<string | undefined>
}

/** Which part of a conversation is needed. */
export interface ConversationWindow {
  /** A message's number: 0 for the start, and Infinity for the end. */
  readonly around: number
  /** How many messages on each side of it. */
  readonly reach: number
  readonly filter: string
}

/** A detail that may be too long to hold, and is read from its end. */
export interface Conversation {
  /** The number of the nearest message beyond `from` that holds the words. */
  find(words: string, from: number, direction: 1 | -1): Promise<number | undefined>
  /** For another program to page through. */
  whole(): AsyncIterable<Body>
}

export interface Item {
  /** The cursor follows this, and not a place in the list. */
  readonly key: string
  readonly row: Row
  /** A second row, for when there is room. */
  readonly more?: Row
  /** Its number, where the list holds only the part around the cursor. */
  readonly place?: string
  /** For the detail's frame. */
  readonly title?: string
  readonly conversation?: Conversation
  detail(window: ConversationWindow): Body | Promise<Body>
  copies?(): readonly Copyable[] | Promise<readonly Copyable[]>
  actions?(): readonly (KeyAction | false)[]
  /** Called while its detail is in view; of a conversation, its end. */
  seen?(): Promise<void>
}

export interface PaneQuery {
  readonly snapshot: Snapshot
  readonly home: Context['home']
  readonly filter: string
  /** The key of the item under the cursor, or one end of the list. */
  readonly around: string
  /** How many items are needed on each side of it. */
  readonly reach: number
}

export const FIRST = 'first'
export const LAST = 'last'

export interface Pane {
  title(): string
  /** How many things in it wait for the owner. */
  waiting?(snapshot: Snapshot): number
  /** What to do next, when it holds nothing. */
  empty(): string
  /** Its own keys, whatever it holds. */
  actions?(): readonly KeyAction[]
  /** At the top, the cursor takes each new item that arrives there. */
  readonly follows?: boolean
  items(query: PaneQuery): Item[] | Promise<Item[]>
}

export function matching(items: Item[], filter: string): Item[] {
  const wanted = fold(filter)
  return wanted
    ? items.filter(({ row, more = [] }) => fold([...row, ...more].map(({ text }) => text).join(' ')).includes(wanted))
    : items
}
