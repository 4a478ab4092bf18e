import { text as collect } from 'node:stream/consumers'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { post } from '../../src/core/channels/post.ts'
import { setLanguage } from '../../src/i18n/catalogue.ts'
import { code, markdown } from '../../src/screens/formats/formats.ts'
import { Pager } from '../../src/screens/ui/pager.ts'
import { allRows } from '../../src/screens/ui/paragraphs.ts'
import { rowWidth, textOf } from '../../src/screens/ui/text.ts'
import { introduce, person } from '../support/people.ts'
import { fillMessages, fillTickets } from './history.ts'
import { LONG_ANSWER } from './long-answer.ts'
import { ACTIVE, dashboard, ENTER, ESC, expectWhole } from './screen.ts'

const rendered = async (text: string, width = 60) =>
  allRows(await markdown(text, ''), width).map((row) => textOf(row).trimEnd())

async function answered(text = LONG_ANSWER) {
  const home = await person('olga')
  await introduce(await person('ana'), home)
  await fillTickets(home, 1, text)
  return home
}

test('Markdown is reflowed, with its lists, tables, quotations and the real address of a link', async () => {
  const rows = (await rendered(LONG_ANSWER)).join('\n')
  expect(rows).toContain(`A read is retried three times, with a pause that doubles
each time. The policy is in reader/retry.ts, and the runbook
<https://wiki.example/runbook> says when to change it.`)
  expect(rows).toContain(`
Terminal   │ Timeout │ When it is offline
───────────┼─────────┼──────────────────────────────────────
Countertop │    30 s │ Queues the payment, and sends it once
           │         │ the line is back
Mobile     │    45 s │ Declines
Kiosk 漢字 │   120 s │ Asks for another card

│ Never raise a timeout above two minutes.

• Transient errors
  • a busy gateway`)
  expect(rows).toContain('\n 9. Check gateway number 9.\n10. Check')
  expect((await rendered(LONG_ANSWER, 24)).join('\n')).toContain('Terminal: Mobile\nTimeout: 45 s')
  expect(await rendered('[https://bank.example](https://evil.example) <!-- hidden -->', 80)).toEqual([
    'https://bank.example <https://evil.example> <!-- hidden -->',
  ])
})

test('code is highlighted, keeps its lines and indents, and marks a line that goes on', async () => {
  expect((await rendered(LONG_ANSWER)).join('\n')).toContain(`
      } catch (error) {
        if (attempt === attempts || !isTransient(error))
        ↪ throw new ReadFailed('The card could not be read',
        ↪ { cause: error })
        await sleep(2 ** attempt * 100)`)
  const cells = allRows(await markdown(LONG_ANSWER), 200).flat()
  expect(cells).toContainEqual({ text: 'export', tone: 'keyword' })
  expect(cells).toContainEqual({ text: "'The card could not be read'", tone: 'good' })
  const diff = allRows(await code('@@ -1 +1 @@\n-old\n+new', 'diff'), 40)
  expect(diff.map((row) => row.at(-1)?.tone)).toEqual(['accent', 'bad', 'good'])
  expect(allRows(await code('a\nb', 'txt', 9), 40).map(textOf)).toEqual(['▎  9  a', '▎ 10  b'])
})

test("an excerpt of a file keeps its lines and its markup's characters, and is numbered", async () => {
  expect(await rendered('pkg/__init__.py:9-11\n> # set up\n>\n> def __init__(*args, **rest):')).toEqual([
    'pkg/__init__.py:9-11',
    ' 9  # set up',
    '10',
    '11  def __init__(*args, **rest):',
  ])
})

test('a long text loses no line, and stays code, where it is cut into pieces', async () => {
  const lines = Array.from({ length: 3000 }, (_, line) => (line % 7 ? `*line* ${line}` : ''))
  const rows = await rendered(['```', 'first', ...lines, '```', '*after*'].join('\n'))
  expect(rows.map((row) => row.trim())).toEqual(['first', ...lines, '', 'after'])
})

test('no Markdown gets a control to the terminal, or a row past the margin and the edge', async () => {
  const parts = [
    '\x1b[2J',
    '\x1b]8;;x\x07',
    '&#27;[1m',
    '&#x202e;',
    '\u202e',
    '\n',
    '\n\n',
    '> ',
    '- ',
    '```js\n',
    '|a|漢|\n|-|-|\n',
  ]
  const more = ['[a](', ')', '**', '`', '<b>', '# ', 'word ', '\t', '    ', '1. ', '\x0e', '\x0f', 'e\u0301\u0301']
  const texts = fc.array(fc.constantFrom(...parts, ...more), { maxLength: 40 })
  const property = fc.asyncProperty(texts, fc.integer({ min: 16, max: 50 }), async (text, width) => {
    for (const row of allRows(await markdown(text.join('')), width)) {
      expect(textOf(row)).toMatch(/^▎ /)
      expect(textOf(row)).not.toMatch(ACTIVE)
      expect(rowWidth(row)).toBeLessThanOrEqual(width)
    }
  })
  await fc.assert(property, { seed: 19, numRuns: 200 })
})

test.each([
  ['unclosed links', '[a]('],
  ['nested quotations', '>'],
  ['piled-up marks', '\u0301'],
])('a megabyte of %s is shown, with only the pieces in view laid out', async (_what, unit) => {
  const pieces = await markdown(`start ${'\n'}${unit.repeat(2 ** 20 / unit.length)}`)
  const parsed = new Set()
  const counted = pieces.map(({ format, ...piece }) => ({
    ...piece,
    format: (paragraph, width) => (parsed.add(paragraph) ? format?.(paragraph, width) : undefined),
  }))
  expect(textOf(new Pager(counted).show({ width: 80, height: 3 }).rows[0])).toContain('start')
  expect(pieces.length).toBeGreaterThan(50)
  expect(parsed.size).toBeLessThan(6)
})

test.each([
  ['en', 80, 24, 'z back', 'Copy what?'],
  ['es', 200, 50, 'z volver', '¿Qué copias?'],
] as const)(
  'in %s at %i×%i, a long answer is zoomed, searched and copied',
  async (language, columns, rows, back, what) => {
    setLanguage(language)
    const home = await answered()
    home.env.SSH_TTY = '/dev/pts/9'
    const screen = await dashboard(home, { columns, rows }, 'Retries for card reads')
    expectWhole(screen.frame(), columns, rows)
    await screen.press('z', back)
    expect(screen.frame()).not.toMatch(/Tickets|agentbridge|┃/)
    expectWhole(screen.frame(), columns, rows)
    await screen.press('/CONFIGURACION\r', /whole configuración.* 1\/1 /)
    await screen.press('g/gateway number 5\r', / 1\/8 /)
    await screen.press('N', /number 56.* 8\/8 /)
    await screen.press('nn', /number 50.* 2\/8 /)
    await screen.press('/pause that doubles each time\r', /Retries for card reads.* 1\/1 /)
    await screen.press('C', what)
    await screen.press(ENTER, 'OSC 52')
    await screen.press('C', what)
    await screen.press('2', 'OSC 52')
    expect(screen.events.offered).toEqual([LONG_ANSWER, 'payments/reader.md:40-62'])
    await screen.press('z', '3 Tickets')
  },
)

test('the pager and the clipboard get the text with no escape in it', async () => {
  const home = await answered('one\x1b[2J\ntwo')
  home.env.PAGER = 'my-pager'
  const screen = await dashboard(home, {}, 'one[2J two')
  const paged = new Promise((resolve) => {
    screen.events.onLend = async ({ input }) => resolve(await collect(input))
  })
  await screen.press('|')
  expect(await paged).toContain('▎ one[2J\n▎ two\n')
  expect(screen.events.lent[0].args.join(' ')).toContain('my-pager')
  await screen.press('C', 'Copy what?')
  await screen.press(ENTER, 'Copied to the clipboard')
  expect((await import('clipboardy')).default.write).toHaveBeenCalledWith('one[2J\ntwo')
  expect(screen.events.offered).toEqual([])
})

test('a long channel scrolls to its start, is filtered and searched, and shows a long message whole', async () => {
  const home = await person('olga')
  const { channelId } = await post(home, 'build', { reader: 'ci', body: 'the very first' })
  await fillMessages(home, channelId, 5000)
  await post(home, 'build', { reader: 'ci', body: `${'long '.repeat(4000)}tail` })
  const screen = await dashboard(home, { columns: 80, rows: 24 })
  await screen.press('5\r', 'long tail')
  await screen.press('g', /build · local.*the very first.* 2: Which/)
  await screen.press('\x1b[6~'.repeat(10), ' 66: Which')
  await screen.press('/', 'ctrl+u')
  await screen.enter('234: ', /build \/234: .* 234: .* 1234: .* 4234: /)
  await screen.press(ESC, 'long tail')
  await screen.press('z/777: \r', ' 4777: Which')
  await screen.press('N', ' 3777: Which')
  await screen.press('n', ' 4777: Which')
  await screen.press('z', 'esc back')
  await screen.press(ESC, '5 Channels')
  await screen.press('/very first\r', /the very first.*▸build/)
  expect(screen.text()).not.toContain('Which')
})

test('the focused pane grows, empty ones take one row, and rows that no pane needs list the keys', async () => {
  const home = await answered()
  const screen = await dashboard(home, { columns: 200, rows: 50 }, /\? Keys.*Follow up an answer/)
  const heightOf = (title: string) => {
    const lines = screen.frame().split('\n')
    return lines.slice(lines.findIndex((line) => line.includes(title))).findIndex((line) => /^[╰┗]/.test(line)) - 1
  }
  await fillTickets(home, 60)
  for (let count = 0; count < 30; count++) await post(home, `room${count}`, { reader: 'ci', body: 'hello' })
  await screen.sees('/30 ')
  expect(heightOf('2 Requests')).toBe(1)
  expect(heightOf('3 Tickets')).toBeGreaterThan(2 * heightOf('5 Channels'))
  await screen.press('5', '┏ 5 Channels')
  expect(heightOf('5 Channels')).toBeGreaterThan(2 * heightOf('3 Tickets'))
})

test('code that would take a grammar long is shown without colours', async () => {
  const tones = async (text: string) => allRows(await code(text, 'c'), 80).flatMap((row) => row.map(({ tone }) => tone))
  expect(await tones('return 1;')).toContain('keyword')
  expect(await tones(`return ${'a('.repeat(300)}`)).not.toContain('keyword')
  expect(await tones(`return ${'a\n'.repeat(600)}`)).not.toContain('keyword')
})
