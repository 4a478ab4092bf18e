// Turns what the terminal sends into keys and text. One write may hold part of a key, many keys, or a paste.
import { stripVTControlCharacters } from 'node:util'
import pLimit from 'p-limit'
import { inert } from '../../core/text.ts'
import { SECOND } from '../../core/time.ts'
import { ESC, isPrintable, KEYSTROKE, keyName } from './keys.ts'

const PASTE_START = `${ESC}[200~`
const PASTE_END = `${ESC}[201~`
const UNFINISHED = new RegExp(`${ESC}{1,2}(?:\\[[0-?]*|O)?$`)
/** How long the rest of an escape sequence may take, before it counts as the Esc key. */
const SEQUENCE_WAIT = 20

/** Where the keys go. */
export interface KeyTarget {
  /** Counts the dialogs that have opened, so that a key can be known to be older than one. */
  opened(): number
  /** Resolves once something is there to take a key. */
  ready(): Promise<void>
  /** A text field has the keyboard. */
  typing(): boolean
  insert(text: string): void
  /** A `doubtful` key may be pasted text, or older than its dialog. False if it was refused for that. */
  press(key: string, doubtful: boolean): boolean | Promise<boolean>
}

/** What the keys that never wait their turn do, by their names. */
export type Urgent = Readonly<Record<string, (() => void) | undefined>>

export class Keyboard {
  #buffer = ''
  #timer?: NodeJS.Timeout
  readonly #inTurn = pLimit(1)

  constructor(
    private readonly keys: KeyTarget,
    private readonly urgent: Urgent,
  ) {}

  feed(chunk: string): void {
    clearTimeout(this.#timer)
    this.#buffer += chunk
    this.#drain(false)
    if (!this.#buffer) return
    const wait = this.#buffer.includes(PASTE_START) ? SECOND : SEQUENCE_WAIT
    this.#timer = setTimeout(() => this.#drain(true), wait).unref()
  }

  #drain(overdue: boolean): void {
    for (let start = this.#buffer.indexOf(PASTE_START); start >= 0; start = this.#buffer.indexOf(PASTE_START)) {
      // The last end mark, since the pasted text may hold one of its own.
      const end = this.#buffer.lastIndexOf(PASTE_END)
      if (end < start && !overdue) return
      this.#typed(this.#buffer.slice(0, start))
      this.#pasted(this.#buffer.slice(start + PASTE_START.length, end < start ? undefined : end))
      this.#buffer = end < start ? '' : this.#buffer.slice(end + PASTE_END.length)
    }
    const keep = overdue ? '' : (UNFINISHED.exec(this.#buffer)?.[0] ?? '')
    this.#typed(this.#buffer.slice(0, this.#buffer.length - keep.length))
    this.#buffer = keep
  }

  #pasted(text: string): void {
    const plain = text.replaceAll(PASTE_START, '').replaceAll(PASTE_END, '').replace(/\r\n?/g, '\n')
    void this.#inTurn(async () => {
      await this.keys.ready()
      if (this.keys.typing()) this.keys.insert(inert(stripVTControlCharacters(plain)))
    })
  }

  #typed(chunk: string): void {
    const strokes: string[] = chunk.match(KEYSTROKE) ?? []
    const urgent = this.urgent[keyName(strokes.at(-1) ?? '')]
    if (urgent) strokes.pop()
    const opened = this.keys.opened()
    if (strokes.length > 0) void this.#inTurn(() => this.#deliver(strokes, opened))
    urgent?.()
  }

  async #deliver(strokes: string[], opened: number): Promise<void> {
    const { keys } = this
    // Several characters at once come from an input method, a slow line, or a terminal that does not mark a paste.
    const burst = strokes.filter((stroke) => !stroke.startsWith(ESC)).length > 1
    const hasLines = strokes.slice(0, -1).some((stroke) => /^[\r\n]/.test(stroke))
    for (let index = 0; index < strokes.length; index++) {
      await keys.ready()
      const stroke = strokes[index] as string
      if (!keys.typing()) {
        // Outside a field nothing takes Alt, so this was Esc and then a key.
        const names = /^.[^[O]$/su.test(stroke) && stroke.startsWith(ESC) ? [ESC, stroke.slice(1)] : [stroke]
        for (const each of names) {
          await keys.ready()
          if (!(await keys.press(keyName(each), burst || keys.opened() !== opened))) return
        }
      } else if (isPrintable(stroke)) {
        let text = stroke
        while (index + 1 < strokes.length && isPrintable(strokes[index + 1] as string)) text += strokes[++index]
        keys.insert(inert(text))
      } else if (hasLines && /^[\r\t]/.test(stroke)) keys.insert(stroke === '\t' ? stroke : '\n')
      else await keys.press(keyName(stroke), false)
    }
  }
}
