import { writeFileSync } from 'node:fs'
import { stripVTControlCharacters } from 'node:util'
import fc from 'fast-check'
import { render } from 'ink-testing-library'
import stringWidth from 'string-width'
import { expect, test } from 'vitest'
import { listTickets } from '../../src/core/api/tickets.ts'
import { Choices } from '../../src/screens/dialogs/Choices.tsx'
import { TextDraft } from '../../src/screens/editor/draft.ts'
import { Field } from '../../src/screens/editor/Field.tsx'
import { DraftRows } from '../../src/screens/editor/rows.ts'
import { Keyboard } from '../../src/screens/terminal/keyboard.ts'
import { rowWidth, textOf } from '../../src/screens/ui/text.ts'
import { introduce, person } from '../support/people.ts'
import { DOWN, dashboard, ENTER, ESC, show, UP } from './screen.ts'

const [LEFT, DELETE, ALT_BACKSPACE, UNDO] = ['\x1b[D', '\x1b[3~', '\x1b\x7f', '\x1f']
const FAMILY = '👩‍👩‍👧'

/** What a field, or the editor, holds after these writes and Enter. */
function typed(kind: 'field' | 'editor', writes: readonly string[]) {
  const screen = show(async ({ dialogs }) =>
    kind === 'field'
      ? dialogs.type({ title: '' }, (text) => text)
      : dialogs.write({ title: '', draft: '', done: '' }, (text) => text),
  )
  for (const write of [...writes, ENTER]) void screen.press(write)
  return screen.ended
}

test.each([
  ['an input method', ['v', 'i', 'e', '\x7fê', 't', '\x7f\x7fệt', ' ', 'd', '\bđ', 'i'], 'việt đi'],
  ['fast typing, with a correction in the same write', ['hell', 'o wprl\x7f\x7f\x7forld'], 'hello world'],
  ['wide characters', ['漢字', LEFT, 'か'], '漢か字'],
  ['Backspace, on whole characters', [`a${FAMILY}e\u0301🇪🇸`, '\x7f', '\x7f', '\x7f'], 'a'],
  ['Delete, forwards', [`a${FAMILY}b`, LEFT, LEFT, DELETE], 'ab'],
  ['Option+Backspace', ['one two-three', ALT_BACKSPACE], 'one two-'],
  ['Option+Backspace, split between two writes', ['one two', '\x1b', '\x7f'], 'one '],
  ['Ctrl+W, Ctrl+A and Ctrl+Y', ['one two', '\x17', '\x01', '\x19'], 'twoone '],
  ['Alt+B, Ctrl+K and Ctrl+E', ['one two three', '\x1bb', '\x0b', '\x01', '\x05', '!'], 'one two !'],
  ['Ctrl+Left, Alt+D and Ctrl+T', ['ab cd ef', '\x1b[1;5D', '\x1bd', '\x7f', '\x14'], 'ab dc'],
  ['Ctrl+U, undone', ['a long thought', '\x15', UNDO], 'a long thought'],
  ['undo and redo, a word at a time', [...'one two', UNDO, UNDO, '\x12'], 'one'],
  ['keys that mean nothing here', ['ok', '\x1bq', '\x1b[15~', '\x1bOP', '\x0f', '\x1b[2~'], 'ok'],
  ['Ctrl+J, Alt+Enter and Shift+Enter', ['a', '\n', 'b', '\x1b\r', 'c', '\x1b[13;2u', 'd'], 'a\nb\nc\nd'],
  ['a paste split anywhere', ['\x1b[2', '00~a\r', '\x03\tb\x1b[31m\x1b[20', '1~'], 'a\n\tb'],
  ['lines pasted with no marks', ['a\rb\r'], 'a\nb\n'],
])('a field and the editor both take %s', async (_what, writes, expected) => {
  expect([await typed('field', writes), await typed('editor', writes)]).toEqual([expected, expected])
})

test('up and down keep their column in the editor, over a shorter line', async () => {
  expect(await typed('editor', ['first line\nx\n漢字 line', LEFT, UP, UP, '^', DOWN, DOWN, '!'])).toBe(
    'first li^ne\nx\n漢字 line!',
  )
})

test('outside a field, a write of several keys may be a paste, and so each is doubtful', async () => {
  const got: string[] = []
  const keys = { opened: () => 0, ready: async () => {}, typing: () => false, insert: () => expect.unreachable() }
  const press = (key: string, doubtful: boolean) => got.push(`${key}${doubtful ? '?' : ''}`) > 0 && key !== 'a'
  const keyboard = new Keyboard({ ...keys, press }, {})
  for (const write of ['jj', '\x1b[B\x1bOB', '\x1b[200~y\x1b[201~', 'ay\r', '\x1bq', '.']) keyboard.feed(write)
  await expect.poll(() => got).toEqual(['j?', 'j?', 'down', 'down', 'a?', 'esc', 'q', '.'])
})

test('whatever is typed and pressed, the editor shows one cursor within its area, and undo returns to the start', () => {
  const keys = fc.constantFrom(
    'left',
    'right',
    'backspace',
    'delete',
    'ctrl+j',
    'ctrl+w',
    'alt+b',
    'ctrl+k',
    'ctrl+t',
    'home',
  )
  const texts = fc.constantFrom(FAMILY, '漢字', ' ', 'word ', 'averylongwordindeed', '\t', 'e\u0301')
  const steps = fc.array(fc.oneof(keys, texts, fc.integer({ min: -3, max: 3 })), { maxLength: 60 })
  const property = fc.property(steps, (steps) => {
    const draft = new TextDraft('start')
    const view = new DraftRows(draft)
    for (const step of steps) {
      if (typeof step === 'number') view.moveBy(step)
      else if (!draft.press(step)) draft.insert(step)
      const { rows } = view.show(12, 3)
      expect(rows.length).toBeLessThanOrEqual(3)
      expect(rows.flat().filter(({ tone }) => tone === 'cursor')).toHaveLength(1)
      for (const row of rows) expect(rowWidth([{ text: textOf(row).trimEnd() }])).toBeLessThanOrEqual(12)
      expect(draft.text).not.toMatch(/\p{Cs}/u)
    }
    for (const _ of steps) draft.press('ctrl+_')
    expect(draft.text).toBe('start')
  })
  fc.assert(property, { seed: 19, numRuns: 60 })
})

test('a field slides to keep its cursor in view, and a list marks its choice', () => {
  const shown = (node) => stripVTControlCharacters(render(node).lastFrame() ?? '')
  const draft = new TextDraft(`start ${'漢字'.repeat(20)} end`)
  expect(shown(<Field label="›" draft={draft} width={20} />)).toBe('› …漢字漢字漢字 end')
  draft.press('home')
  expect(shown(<Field label="›" draft={draft} width={20} />)).toMatch(/^› start 漢字.*…$/)
  expect(stringWidth(shown(<Field label="›" draft={draft} width={20} />))).toBeLessThanOrEqual(20)
  const rows = [[{ text: 'One' }], [{ text: 'Two' }]]
  expect(shown(<Choices rows={rows} selected={1} width={20} />).trimEnd()).toBe('  One\n▸ Two')
})

test('a draft survives Esc, Ctrl+C and an editor that fails, and is gone once it is sent', async () => {
  const [home, ana] = [await person('olga'), await person('ana')]
  await introduce(home, ana)
  home.env.EDITOR = 'my-editor'
  const screen = await dashboard(home, { columns: 40, rows: 14 })
  const question = `${'a👍bñ漢 0123456789 '.repeat(30)}the end`
  await screen.press('n')
  await screen.press(question, 'the end')
  for (const leave of [ESC, '\x03']) {
    await screen.press(leave, 'q quit')
    await screen.press('n', 'the end')
  }
  screen.events.onLend = async ({ args }) => writeFileSync(args.at(-1) as string, '') ?? false
  await screen.press('\x05', /the end.*Your editor failed/)
  await screen.press('\x1b[1;5H')
  await screen.press('>', '› >a')
  await screen.press(ENTER, 'Asked ana')
  expect(await listTickets(home)).toMatchObject([{ question: `>${question}` }])
  await screen.press('n', /Ask ana.*› ┗/)
})
