// A text being written, with its cursor and its undo. Every field and the editor share it, and so share their keys.
const segmenter = new Intl.Segmenter()
/** How far around the cursor a character or a word is looked for. */
const NEARBY = 256
const MAX_UNDO = 200

interface Version {
  readonly text: string
  readonly cursor: number
}

/** Edits of one kind in a row are undone together. */
type EditKind = 'typing' | 'erasing' | 'other'

export class TextDraft {
  text: string
  /** An offset in the text, never inside a character. */
  cursor: number
  /** The paths of the files that go with it. */
  attached: readonly string[] = []
  #undo: Version[] = []
  #redo: Version[] = []
  #lastEdit: EditKind = 'other'
  #killed = ''

  constructor(
    readonly initial = '',
    cursor = initial.length,
  ) {
    this.text = initial
    this.cursor = cursor
  }

  get isChanged(): boolean {
    return this.text !== this.initial || this.attached.length > 0
  }

  get lineStart(): number {
    return this.cursor === 0 ? 0 : this.text.lastIndexOf('\n', this.cursor - 1) + 1
  }

  get lineEnd(): number {
    const end = this.text.indexOf('\n', this.cursor)
    return end < 0 ? this.text.length : end
  }

  /** The start and end of the whole character at `offset`. */
  characterAt(offset: number): [number, number] {
    if (offset < 0 || offset >= this.text.length) return offset < 0 ? [0, 0] : [this.text.length, this.text.length]
    const from = Math.max(0, offset - NEARBY)
    const found = segmenter.segment(this.text.slice(from, offset + NEARBY)).containing(offset - from)
    const start = from + (found?.index ?? 0)
    return [start, start + (found?.segment.length ?? 1)]
  }

  moveTo(offset: number): void {
    this.cursor = this.characterAt(offset)[0]
    this.#lastEdit = 'other'
  }

  insert(text: string): void {
    // A new word is a new step to undo.
    if (/^\s/.test(text)) this.#lastEdit = 'other'
    this.#replace(this.cursor, this.cursor, text, text.length < 8 ? 'typing' : 'other')
  }

  replaceAll(text: string): void {
    this.#replace(0, this.text.length, text)
  }

  /** The keys of a shell's line editor. False for any other. */
  press(key: string): boolean {
    const target = this.#targetOf(key)
    if (target !== undefined) this.moveTo(target)
    else if (key === 'backspace' || key === 'shift+backspace') this.#erase(this.cursor - 1)
    else if (key === 'delete' || key === 'ctrl+d') this.#erase(this.cursor)
    else if (key === 'ctrl+w') this.#kill(this.#back(/[^\s/]*[\s/]*$/), this.cursor)
    else if (key === 'alt+backspace' || key === 'ctrl+backspace') this.#kill(this.#wordStart, this.cursor)
    else if (['alt+d', 'alt+delete', 'ctrl+delete'].includes(key)) this.#kill(this.cursor, this.#wordEnd)
    else if (key === 'ctrl+k') this.#kill(this.cursor, Math.max(this.lineEnd, this.cursor + 1))
    else if (key === 'ctrl+u') this.#kill(0, this.text.length)
    else if (key === 'ctrl+y') this.#replace(this.cursor, this.cursor, this.#killed)
    else if (key === 'ctrl+t') this.#transpose()
    else if (['ctrl+j', 'alt+enter', 'shift+enter'].includes(key)) this.insert('\n')
    else if (key === 'ctrl+_') this.#travel(this.#undo, this.#redo)
    else if (key === 'ctrl+r') this.#travel(this.#redo, this.#undo)
    else return false
    return true
  }

  #targetOf(key: string): number | undefined {
    if (key === 'left' || key === 'ctrl+b') return this.cursor - 1
    if (key === 'right' || key === 'ctrl+f') return this.characterAt(this.cursor)[1]
    if (key === 'home' || key === 'ctrl+a') return this.lineStart
    if (key === 'end' || key === 'ctrl+e') return this.lineEnd
    if (['alt+b', 'alt+left', 'ctrl+left'].includes(key)) return this.#wordStart
    if (['alt+f', 'alt+right', 'ctrl+right'].includes(key)) return this.#wordEnd
    if (key === 'ctrl+home' || key === 'alt+<') return 0
    if (key === 'ctrl+end' || key === 'alt+>') return this.text.length
    return undefined
  }

  get #wordStart(): number {
    return this.#back(/[\p{L}\p{M}\p{N}]*[^\p{L}\p{M}\p{N}]*$/u)
  }

  get #wordEnd(): number {
    const ahead = this.text.slice(this.cursor, this.cursor + NEARBY)
    const word = /^[^\p{L}\p{M}\p{N}]*[\p{L}\p{M}\p{N}]*/u.exec(ahead)?.[0] ?? ''
    return this.characterAt(this.cursor + word.length - 1)[1]
  }

  /** Where `pattern`, which ends at the cursor, starts. */
  #back(pattern: RegExp): number {
    const behind = this.text.slice(Math.max(0, this.cursor - NEARBY), this.cursor)
    return this.characterAt(this.cursor - (pattern.exec(behind)?.[0].length ?? 0))[0]
  }

  #erase(offset: number): void {
    this.#replace(...this.characterAt(offset), '', 'erasing')
  }

  #kill(from: number, to: number): void {
    this.#killed = this.text.slice(from, to) || this.#killed
    this.#replace(from, to, '')
  }

  /** Swaps the two characters around the cursor or, at a line's end, the last two. */
  #transpose(): void {
    const [middle, end] = this.characterAt(this.cursor === this.lineEnd ? this.cursor - 1 : this.cursor)
    const [start] = this.characterAt(middle - 1)
    if (middle > this.lineStart)
      this.#replace(start, end, this.text.slice(middle, end) + this.text.slice(start, middle))
  }

  #replace(from: number, to: number, text: string, kind: EditKind = 'other'): void {
    if (this.text.slice(from, to) === text) return
    if (kind === 'other' || kind !== this.#lastEdit) this.#undo.push({ text: this.text, cursor: this.cursor })
    // The oldest steps go, but never the text that it all began with.
    if (this.#undo.length > MAX_UNDO) this.#undo.splice(1, 1)
    this.#redo = []
    this.#lastEdit = kind
    this.text = this.text.slice(0, from) + text + this.text.slice(to)
    this.cursor = from + text.length
  }

  #travel(from: Version[], to: Version[]): void {
    const version = from.pop()
    if (!version) return
    to.push({ text: this.text, cursor: this.cursor })
    Object.assign(this, version)
    this.#lastEdit = 'other'
  }
}
