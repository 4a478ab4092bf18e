// What a terminal sends for each key, and our one name for it: `j`, `enter`, `shift+tab`, `ctrl+u`, `alt+backspace`.
export const ESC = '\x1b'

/** A control sequence, with or without Alt; Alt with a character; or any one character. */
export const KEYSTROKE = new RegExp(`${ESC}{1,2}(?:\\[[0-?]*[ -/]*[@-~]|O[@-~])|${ESC}[^${ESC}]|\r\n|[^]`, 'gu')
const SEQUENCE = /^[[O](\d*)(?:;(\d+))?(?:;(\d+))?([@-~])$/

const CHARACTERS: Record<string, string> = {
  '\r': 'enter',
  '\r\n': 'enter',
  '\t': 'tab',
  '\b': 'backspace',
  '\x7f': 'backspace',
  [ESC]: 'esc',
}
const LETTERS: Record<string, string> = {
  A: 'up',
  B: 'down',
  C: 'right',
  D: 'left',
  F: 'end',
  H: 'home',
  M: 'enter',
  Z: 'shift+tab',
}
const NUMBERS: Record<string, string> = {
  1: 'home',
  3: 'delete',
  4: 'end',
  5: 'pageUp',
  6: 'pageDown',
  7: 'home',
  8: 'end',
}

function sequenceName([, number = '', modifiers = '1', code, final = '']: RegExpExecArray): string {
  // Some terminals spell out a key that has no sequence of its own, such as Shift+Enter, by its character's code.
  const spelled = final === 'u' ? number : code
  const character = spelled && CHARACTERS[String.fromCharCode(Number(spelled))]
  const name = character || (final === '~' ? NUMBERS[number] : LETTERS[final])
  const held = Number(modifiers) - 1
  const prefix = held & 4 ? 'ctrl+' : held & 10 ? 'alt+' : held & 1 ? 'shift+' : ''
  return name ? prefix + name : 'unknown'
}

export function keyName(keystroke: string): string {
  const named = CHARACTERS[keystroke]
  if (named) return named
  if (keystroke.startsWith(ESC)) {
    const rest = keystroke.slice(1)
    const sequence = SEQUENCE.exec(rest)
    return sequence ? sequenceName(sequence) : `alt+${keyName(rest)}`
  }
  const code = keystroke.charCodeAt(0)
  return code < 32 ? `ctrl+${String.fromCharCode(code + 64).toLowerCase()}` : keystroke
}

export const isPrintable = (keystroke: string): boolean => !/^\p{Cc}/u.test(keystroke)
